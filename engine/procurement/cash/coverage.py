"""The stock side of the model: each lot flows to the days on which it is good, and what is held must fit."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import pulp

from engine.procurement.calendar import Slot
from engine.procurement.cash.model import LineOption, PurchaseModel
from engine.projection import ZERO, Stock, Supply, project, shortage

# The longest run of days that gets a rounding cut, unless it starts on day 0. With no limit the model grows cubically.
LONGEST_RUN = 14


@dataclass(frozen=True)
class LotFlow:
    """A lot in the model. Quantities are in units of the ingredient's busiest day, to keep rows well scaled."""

    first: int
    last: int
    size: pulp.LpAffineExpression
    most: float
    use: dict[int, pulp.LpVariable]

    def left(self, *, before: int) -> pulp.LpAffineExpression:
        return self.size - pulp.lpSum(used for day, used in self.use.items() if day < before)


class Coverage:
    """Adds demand and storage to `model`. With `elastic`, demand may go short by the shares in `missed`."""

    def __init__(self, model: PurchaseModel, *, elastic: bool = False) -> None:
        self._model, self._elastic = model, elastic
        self._need = model.task.problem.requirements.need
        self._stock = Stock(model.task.problem.snapshot)
        self._secured = self._stock.supplies()
        self._flows: dict[str, list[LotFlow]] = {}
        self.missed: dict[tuple[int, str], pulp.LpVariable] = {}
        stored = {ingredient for limit in model.task.problem.snapshot.storage for ingredient in limit.space}
        for ingredient in model.task.days:
            if model.task.problem.out_of_time:
                return  # the solver will not start, so the half-built model is never read
            required = model.task.need(ingredient)
            if ingredient in stored:
                self._serve(ingredient, self._need[ingredient])
                self._use_oldest_first(ingredient)
            elif any(shortage(self._secured[ingredient], required)):
                self._serve(ingredient, required)
            if not elastic:
                self._round_up_to_packs(ingredient, required)
        self._fit_storage()

    def _unit(self, ingredient: str) -> Decimal:
        return max(self._need[ingredient]) or Decimal(1)

    def _serve(self, ingredient: str, need: tuple[Decimal, ...]) -> None:
        model, unit = self._model, self._unit(ingredient)
        wanted = {day: float(quantity / unit) for day, quantity in enumerate(need) if quantity}

        def flow(lot: Supply, size: pulp.LpAffineExpression, most: Decimal) -> LotFlow:
            use = {day: model.variable() for day in wanted if lot.first <= day <= lot.last}
            model.lp += pulp.lpSum(use.values()) <= size
            return LotFlow(lot.first, lot.last, size, float(most / unit), use)

        flows = [
            flow(lot, pulp.LpAffineExpression(constant=float(lot.quantity / unit)), lot.quantity)
            for lot in self._secured[ingredient]
        ]
        by_slot: dict[Slot, list[LineOption]] = defaultdict(list)
        for option in model.by_ingredient[ingredient]:
            by_slot[option.slot].append(option)
        for slot, lines in by_slot.items():
            size = pulp.lpSum(float(line.offer.pack_size / unit) * model.packs[line] for line in lines)
            flows.append(flow(lines[0].pack, size, sum((line.offer.pack_size * line.most for line in lines), ZERO)))
            # Redundant for integer solutions, but it stops the LP relaxation from paying only a fraction of each fee.
            for day, used in flows[-1].use.items():
                model.lp += used <= wanted[day] * model.opened[slot]
        for day, quantity in wanted.items():
            served = pulp.lpSum(lot.use[day] for lot in flows if day in lot.use)
            if day >= model.task.days[ingredient]:
                model.lp += served <= quantity
                continue
            self.missed[day, ingredient] = missed = model.variable(0, int(self._elastic))
            model.lp += served + quantity * missed == quantity
        self._flows[ingredient] = flows

    def _round_up_to_packs(self, ingredient: str, need: tuple[Decimal, ...]) -> None:
        """Add rounding cuts: what a run of days lacks must come, in whole packs, from lines that are good on one of
        them.

        The rounding is done here in exact fractions, so the solver's tolerance cannot lose a pack or add one.
        """
        lines = self._model.by_ingredient[ingredient]
        lacking: dict[tuple[LineOption, ...], Decimal] = {}
        for first in range(len(need)):
            short = shortage(self._secured[ingredient], (ZERO,) * first + need[first:])
            for last in range(first, min(first + LONGEST_RUN, len(need)) if first else len(need)):
                if short[last]:
                    reach = tuple(line for line in lines if line.pack.first <= last and line.pack.last >= first)
                    lacking[reach] = max(lacking.get(reach, ZERO), sum(short[: last + 1], ZERO))
        for reach, quantity in lacking.items():
            for step in _steps(line.offer.pack_size for line in reach):
                whole = math.ceil(Fraction(quantity) / step)
                self._model.lp += whole <= pulp.lpSum(
                    min(whole, math.ceil(Fraction(line.offer.pack_size) / step)) * self._model.packs[line]
                    for line in reach
                )

    def _use_oldest_first(self, ingredient: str) -> None:
        """Force first-expired, first-out. Otherwise the model could free space by letting an old lot expire unused."""
        model, flows = self._model, self._flows[ingredient]
        for expiry in sorted({lot.last for lot in flows if lot.last < len(self._need[ingredient]) - 1}):
            for day in range(expiry + 1):
                older = [lot for lot in flows if lot.last <= expiry and day in lot.use]
                fresher = [lot.use[day] for lot in flows if lot.last > expiry and day in lot.use]
                if fresher and any(lot.last == expiry for lot in older):
                    used_up = model.switch()
                    left = pulp.lpSum(lot.left(before=day + 1) for lot in older)
                    model.lp += pulp.lpSum(fresher) <= used_up
                    model.lp += left <= sum(lot.most for lot in older) * (1 - used_up)

    def _fit_storage(self) -> None:
        """Where stock and commitments overfill a store by themselves, the plan may only not add to it."""
        task = self._model.task
        with_kept = self._stock.supplies(task.kept)
        for limit in task.problem.snapshot.storage:
            space = {ingredient: room for ingredient, room in limit.space.items() if ingredient in self._need}
            before = {ingredient: project(self._secured[ingredient], self._need[ingredient]) for ingredient in space}
            others = {name: project(with_kept[name], self._need[name]) for name in space if name not in task.days}
            for day, stated in enumerate(task.problem.capacities[limit.id]):
                capacity = max(stated, sum(room * before[name][day].held for name, room in space.items()))
                free = capacity - sum(space[name] * days[day].held for name, days in others.items())
                self._model.lp += float(free) >= pulp.lpSum(
                    float(room * self._unit(name)) * lot.left(before=day)
                    for name, room in space.items()
                    if name not in others
                    for lot in self._flows[name]
                    if lot.first <= day <= lot.last
                )


def _steps(pack_sizes: Iterable[Decimal]) -> list[Fraction]:
    """Each pack size and their greatest common divisor. Counting in any of them gives a valid rounding."""
    sizes = {Fraction(size) for size in pack_sizes}
    if not sizes:
        return []
    common = Fraction(math.gcd(*(size.numerator for size in sizes)), math.lcm(*(size.denominator for size in sizes)))
    return sorted(sizes | {common})
