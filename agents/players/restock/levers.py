"""Menu, staff, marketing and happy hour, chosen by dynamic programming on the number of regulars.

A day that delights its guests wins regulars for the rest of the game, and every walkout loses some. So each day's
choice is worth its own profit, plus what the regulars that it leaves will earn on the days that remain.
"""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from agents.players.moves import Observation
from agents.players.restock import lore, menu
from agents.players.restock.lore import Floats
from agents.players.restock.memory import Memory

STAFF = (3, 5, 6, 7, 8)
# What marketing adds to arrivals.
LIFTS = (0.0, 0.15, 0.25, 0.3)
REGULARS = np.linspace(10, 310, 16)
# In a kitchen that can fall behind.
GUESTS_A_COOK, MOST_STAFF = 30, 15
GUESTS_LOST_BY_A_DISH_LESS = 0.05
# The share of today's buzz, as a logarithm, that is still there a day later.
BUZZ_LASTS = 0.92
USUAL_HAPPY_RUN = 2


class Choice(NamedTuple):
    menu: menu.Menu
    staff: int
    lift: float
    happy_hour: bool


@dataclass(frozen=True)
class Day:
    """A day of the game as it is expected to go."""

    day: int
    choice: Choice
    staff: int
    marketing: float
    guests: float
    covers: float
    regulars_after: float


@dataclass(frozen=True)
class Outcomes:
    """Every table is (regulars, choice)."""

    guests: Floats
    covers: Floats
    staff: Floats
    profit: Floats
    delight: Floats
    """The chance that the day wins regulars."""
    kept: Floats
    """The regulars that the day's walkouts leave."""
    won: Floats

    @property
    def regulars_after(self) -> Floats:
        return self.kept + self.delight * self.won

    def worth(self, later: Floats) -> Floats:
        """`later` is what the remaining days earn with each number of `REGULARS`."""
        grown, flat = (np.interp(regulars, REGULARS, later) for regulars in (self.kept + self.won, self.kept))
        return np.asarray(self.profit + self.delight * grown + (1 - self.delight) * flat)


class Restaurant:
    def __init__(self, observation: Observation, memory: Memory) -> None:
        self._observation, self._memory, self._today = observation, memory, observation["day"]
        self._menus = menu.WIDE_MENUS if memory.kitchen_limits else menu.SHORT_MENUS
        staff = (lore.FULL_STAFF,) if memory.kitchen_limits else STAFF
        self._choices = [Choice(*parts) for parts in product(self._menus, staff, LIFTS, (False, True))]
        self._staff, self._lift, self._happy = np.array([choice[1:] for choice in self._choices], float).T
        missing = np.array([len(lore.COOK_MINUTES) - len(choice.menu) for choice in self._choices])
        self._appeal = 1 - GUESTS_LOST_BY_A_DISH_LESS * missing * memory.kitchen_limits
        self._stocked = self._plates(dict.fromkeys(lore.COOK_MINUTES, 1))
        fair_share = self._pull(self._today) * lore.following(memory.regulars) / len(self._menus[0])
        held = menu.portions_in_stock(observation)
        self._as_held = self._plates({dish: min(1, count / float(fair_share)) for dish, count in held.items()})
        empty = np.array([sum(not held[dish] for dish in choice.menu) for choice in self._choices])
        # Listing a dish that cannot be made would push guests to dearer ones, and the player does not do that.
        self._barred_today = (empty > empty.min()) | (self._happy > 0) & (memory.happy_run >= lore.LONGEST_HAPPY_RUN)

    def best_days(self) -> list[Day]:
        """From today to the end of the game."""
        days = range(self._today, lore.LAST_DAY + 1)
        after = {days[-1]: np.zeros(len(REGULARS))}
        for day in days[:0:-1]:
            after[day - 1] = self._outcomes(day, REGULARS[:, None]).worth(after[day]).max(axis=1)
        regulars, path = self._memory.regulars, []
        for day in days:
            outcomes = self._outcomes(day, np.array([[regulars]]))
            best = 0, int(outcomes.worth(after[day]).argmax())
            regulars = float(outcomes.regulars_after[best])
            guests, covers = float(outcomes.guests[best]), float(outcomes.covers[best])
            marketing = round(float(self._marketing(day)[best[1]]), 2)
            path.append(
                Day(day, self._choices[best[1]], int(outcomes.staff[best]), marketing, guests, covers, regulars)
            )
        return path

    def _plates(self, on_sale: dict[str, float]) -> Floats:
        """By choice: the average plate's price, its food cost, and its satisfaction. Guests pick evenly."""
        prices, costs = menu.prices(self._observation), menu.food_costs(self._observation)
        plates = {}
        for dishes, staff in {choice[:2] for choice in self._choices}:
            shares = np.array([on_sale[dish] for dish in dishes]) + 1e-9
            shares /= shares.sum()
            price, cost, slow = shares @ [(prices[d], costs[d], lore.slowness(d, staff)) for d in dishes]
            plates[dishes, staff] = price, cost, lore.USUAL_SATISFACTION - slow + lore.SPECIAL_BONUS * shares.max()
        return np.array([plates[choice[:2]] for choice in self._choices]).T

    def _pull(self, day: int) -> float:
        """Guests at the door with the opening regulars and no promotion."""
        ahead = day - self._today
        skies = [self._observation["weather_today"], *self._observation["weather_forecast"]]
        sky = lore.USUAL_SKY
        if ahead < len(skies):
            sky += (1, *lore.FORECAST_TRUST)[ahead] * (lore.BY_SKY[skies[ahead]] - sky)
        return float(lore.USUAL_GUESTS * lore.BY_WEEKDAY[(day - 1) % 7] * sky * self._memory.buzz**BUZZ_LASTS**ahead)

    def _marketing(self, day: int) -> Floats:
        cost = lore.marketing_cost(self._lift, self._memory.marketing_days + day - self._today)
        return np.minimum(cost, lore.MOST_MARKETING)

    def _outcomes(self, day: int, regulars: Floats) -> Outcomes:
        memory, today = self._memory, day == self._today
        run = memory.happy_run if today else USUAL_HAPPY_RUN
        price, cost, satisfaction = self._as_held if today else self._stocked
        lifts = (1 + self._lift) * (1 + self._happy * lore.happy_lift(run)) * self._appeal
        guests = self._pull(day) * lore.following(regulars) * lifts
        away = lore.turned_away(guests, memory.room(day))
        covers, walkouts = guests * (1 - away), guests * away
        staff = np.broadcast_to(self._staff, covers.shape)
        if memory.kitchen_limits:
            staff = np.clip(np.ceil(covers / GUESTS_A_COOK), lore.FULL_STAFF - 1, MOST_STAFF)

        happy = self._happy * (lore.HAPPY_SHARE + lore.happy_lift(run))
        profit = covers * (price * (1 - lore.HAPPY_DISCOUNT * happy) - cost) - walkouts
        profit -= staff * self._observation["staff_cost_per_person"] + self._marketing(day)
        profit[:, self._barred_today & today] = -np.inf
        mood = satisfaction + lore.HAPPY_BONUS * happy - lore.impatience(away)
        delight = ndtr((mood - lore.DELIGHTED) * np.sqrt(covers) / lore.SATISFACTION_SPREAD)
        kept = regulars - lore.regulars_lost(regulars, walkouts)
        return Outcomes(guests, covers, staff, profit, delight, kept, lore.regulars_won(regulars))
