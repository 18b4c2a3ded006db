"""One day's service: tables, orders and the kitchen."""

import math
from heapq import heappop, heappush

from engine.simulator.arrivals import Party
from engine.simulator.satisfaction import Meal, satisfactions
from engine.simulator.state import Game, Service
from engine.simulator.supply import use_portion
from engine.simulator.world import DISHES, HAPPY_HOURS

PATIENCE_MINUTES = 20
LUNCH_ENDS = 15
HAPPY_HOUR_PRICE = 0.85
# A backlog in the kitchen that guests do not yet notice.
UNNOTICED_MINUTES = 10


class DiningRoom:
    def __init__(self, game: Game) -> None:
        self._game, self._streams, self._result = game, game.streams, Service()
        self._meals: list[Meal] = []
        self._free = dict(sorted(game.tables.items()))
        self._taken: list[tuple[float, int]] = []
        """A heap of when each taken table comes free, with its seats."""
        self._kitchen_free_at = 0.0
        self._appeal = {
            name: max(0.15, 1 / (1 + math.exp(5 * (game.prices[name] / dish.base_price - 1))))
            for name, dish in DISHES.items()
            if name in game.menu
        }
        self._in_stock = self._makeable()

    def serve(self, parties: list[Party]) -> Service:
        for party in parties:
            wait = self._seat(party)
            backlog = None if wait is None else self._backlog(party, wait)
            if wait is None or backlog is None:
                self._result.walkouts += party.size
            else:
                self._feed(party, wait, backlog)
        self._result.satisfactions = satisfactions(self._game, self._meals)
        return self._result

    def _seat(self, party: Party) -> float | None:
        """How long the party waited for its table. None if it left."""
        self._release(party.minute)
        utilisation = len(self._taken) / max(1, sum(self._game.tables.values()))
        self._result.peak_utilisation = max(self._result.peak_utilisation, utilisation)
        wait = 0.0
        if not (seats := self._smallest_free(party)):
            frees = min((until for until, seats in self._taken if seats >= party.size), default=math.inf)
            if (wait := frees - party.minute) > self._streams.patience.exponential(PATIENCE_MINUTES):
                return None
            self._release(frees)
            seats = self._smallest_free(party)
        stay = self._streams.party.lognormal(math.log(45 if party.hour < LUNCH_ENDS else 75) - 0.045, 0.3)
        self._free[seats] -= 1
        heappush(self._taken, (party.minute + wait + stay, seats))
        self._result.waits.setdefault(party.hour, []).append(wait)
        return wait

    def _release(self, minute: float) -> None:
        while self._taken and self._taken[0][0] <= minute:
            self._free[heappop(self._taken)[1]] += 1

    def _smallest_free(self, party: Party) -> int:
        """The seats of the smallest free table that holds the party, or 0."""
        return next((seats for seats, free in self._free.items() if free and seats >= party.size), 0)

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
        game, result, hour = self._game, self._result, party.hour
        happy, sees_stock = game.queue.happy_hour and hour in HAPPY_HOURS, game.rules.guests_see_the_stock
        for _ in range(party.size):
            if not sees_stock and len(self._in_stock) < len(self._appeal):
                for name in self._appeal:
                    if name not in self._in_stock:
                        result.ran_out.setdefault(name, f"{hour}:00")
            if not self._in_stock:
                result.walkouts += 1
                continue
            dish = self._choose(self._in_stock if sees_stock else self._appeal)
            if second_choice := dish not in self._in_stock:
                dish = self._choose(self._in_stock)
                result.substitutions += 1
            if use_portion(game, dish):
                self._in_stock = self._makeable()
            paid = round(game.prices[dish] * HAPPY_HOUR_PRICE, 2) if happy else game.prices[dish]
            result.revenue += paid
            result.sold[dish] = result.sold.get(dish, 0) + 1
            result.covers[hour] = result.covers.get(hour, 0) + 1
            self._meals.append(Meal(dish, paid, wait, backlog, happy, second_choice))

    def _makeable(self) -> dict[str, float]:
        return {name: appeal for name, appeal in self._appeal.items() if self._game.can_make(name)}

    def _choose(self, appeals: dict[str, float]) -> str:
        left = self._streams.demand.random() * sum(appeals.values())
        for name, appeal in appeals.items():
            if (left := left - appeal) <= 0:
                return name
        return next(reversed(appeals))
