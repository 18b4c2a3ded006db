"""One day's service: tables, orders, the kitchen, and how each guest felt."""

import math
from dataclasses import dataclass

from engine.simulator.arrivals import Party
from engine.simulator.state import Game, Service
from engine.simulator.supply import use_portion
from engine.simulator.world import DISHES, FULL_STAFF, HAPPY_HOURS

PATIENCE_MINUTES = 20
LUNCH_ENDS = 15
HAPPY_HOUR_PRICE = 0.85
# A backlog in the kitchen that guests do not yet notice.
UNNOTICED_MINUTES = 10
SECOND_CHOICE_PENALTY = 0.1


@dataclass
class Table:
    seats: int
    taken_until: float | None = None


class DiningRoom:
    def __init__(self, game: Game) -> None:
        self._game, self._streams, self._result = game, game.streams, Service()
        self._conditions = game.scenario.conditions(game.day)
        self._tables = [Table(seats) for seats, count in sorted(game.tables.items()) for _ in range(count)]
        self._kitchen_free_at = 0.0
        self._appeal = {
            name: max(0.15, 1 / (1 + math.exp(5 * (game.prices[name] / dish.base_price - 1))))
            for name, dish in DISHES.items()
            if name in game.menu
        }
        self._in_stock = [name for name in self._appeal if game.can_make(name)]

    def serve(self, parties: list[Party]) -> Service:
        for party in parties:
            wait = self._seat(party)
            backlog = None if wait is None else self._backlog(party, wait)
            if wait is None or backlog is None:
                self._result.walkouts += party.size
                continue
            for _ in range(party.size):
                self._feed(party, wait, backlog)
        return self._result

    def _seat(self, party: Party) -> float | None:
        """How long the party waited for its table. None if it left."""
        self._release(party.minute)
        taken = sum(table.taken_until is not None for table in self._tables)
        self._result.peak_utilisation = max(self._result.peak_utilisation, taken / max(1, len(self._tables)))
        fitting, wait = [table for table in self._tables if table.seats >= party.size], 0.0
        if all(table.taken_until is not None for table in fitting):
            frees = min((table.taken_until or 0 for table in fitting), default=math.inf)
            if (wait := frees - party.minute) > self._streams.patience.exponential(PATIENCE_MINUTES):
                return None
            self._release(frees)
        stay = self._streams.party.lognormal(math.log(45 if party.hour < LUNCH_ENDS else 75) - 0.045, 0.3)
        next(table for table in fitting if table.taken_until is None).taken_until = party.minute + wait + stay
        self._result.waits.setdefault(party.hour, []).append(wait)
        return wait

    def _release(self, minute: float) -> None:
        for table in self._tables:
            if table.taken_until is not None and table.taken_until <= minute:
                table.taken_until = None

    def _backlog(self, party: Party, wait: float) -> float | None:
        """The minutes before the kitchen can start on the party's food. None if they would not wait that long."""
        plates = self._game.rules.plates_per_staff_hour
        if plates is None or not self._in_stock:
            return 0.0
        backlog = max(0.0, self._kitchen_free_at - party.minute - wait)
        if backlog > UNNOTICED_MINUTES:
            if party.hour not in self._result.bottlenecks:
                self._result.bottlenecks.append(party.hour)
            if backlog - UNNOTICED_MINUTES > self._streams.patience.exponential(PATIENCE_MINUTES):
                return None
        started = max(self._kitchen_free_at, party.minute)
        self._kitchen_free_at = started + party.size * 60 / (plates * self._game.staff)
        return backlog

    def _feed(self, party: Party, wait: float, backlog: float) -> None:
        game, result = self._game, self._result
        if not game.rules.guests_see_the_stock:
            for name in self._appeal:
                if name not in self._in_stock:
                    result.ran_out.setdefault(name, f"{party.hour}:00")
        if not self._in_stock:
            result.walkouts += 1
            return
        dish = self._choose(self._in_stock if game.rules.guests_see_the_stock else list(self._appeal))
        if second_choice := dish not in self._in_stock:
            dish = self._choose(self._in_stock)
            result.substitutions += 1
        use_portion(game, dish)
        self._in_stock = [name for name in self._in_stock if game.can_make(name)]
        happy = game.queue.happy_hour and party.hour in HAPPY_HOURS
        paid = round(game.prices[dish] * HAPPY_HOUR_PRICE, 2) if happy else game.prices[dish]
        result.revenue += paid
        result.sold[dish] = result.sold.get(dish, 0) + 1
        result.covers[party.hour] = result.covers.get(party.hour, 0) + 1
        mood = 0.04 * happy + self._conditions.satisfaction - SECOND_CHOICE_PENALTY * second_choice
        result.satisfactions.append(self._satisfaction(dish, paid, wait, backlog + self._cook(dish), mood))

    def _choose(self, dishes: list[str]) -> str:
        left = self._streams.demand.random() * sum(self._appeal[name] for name in dishes)
        for name in dishes:
            if (left := left - self._appeal[name]) <= 0:
                return name
        return dishes[-1]

    def _cook(self, dish: str) -> float:
        game = self._game
        rusty = dish in game.rejoined and game.day - game.rejoined[dish] <= 1
        minutes = DISHES[dish].cook_minutes * (1.25 if rusty else 1) * (1 + 0.5 * max(0, 1 - game.staff / FULL_STAFF))
        return max(5, minutes + self._streams.kitchen.exponential(3))

    def _satisfaction(self, dish: str, paid: float, wait: float, cooking: float, mood: float) -> float:
        felt = self._streams.satisfaction.beta(8, 2) + mood
        felt -= min(0.5, 0.015 * max(0, wait - 10)) + min(0.3, 0.008 * max(0, cooking - 20))
        felt -= 0.05 * max(0, paid / DISHES[dish].base_price - 1.15)
        felt += self._conditions.special_bonus * (dish == self._game.queue.special)
        streak = self._game.happy_hours
        jaded = streak.run >= 8 or (streak.last_run >= 7 and streak.gap <= 3)
        return max(0.0, min(1.0, felt) - 0.03 * jaded)
