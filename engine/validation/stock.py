"""Do these lines cover expected demand, and does everything fit in storage?"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from engine.forecast import Forecast
from engine.snapshot import Ingredient, Order, Snapshot
from engine.validation.contract import Violation
from engine.wording import figure, weekday, whole_amount


class Held(NamedTuple):
    """These sort into their order of use."""

    use_by: date
    frozen: bool
    usable_from: date
    quantity: Decimal


# Ingredient to day of arrival to what comes. What is in the kitchen already comes on the first day.
Arrivals = dict[str, dict[date, list[Held]]]


class StockCheck:
    def __init__(self, snapshot: Snapshot, forecast: Forecast) -> None:
        self._snapshot, self._forecast, self._window = snapshot, forecast, snapshot.window
        self._ingredients = {item.id: item for item in snapshot.ingredients}
        self._columns = {dish: column for column, dish in enumerate(forecast.dishes)}
        self._takers: dict[str, list[tuple[int, Decimal]]] = defaultdict(list)
        self.unknown = {lot.ingredient for lot in snapshot.lots if lot.quantity is None}
        forecastable = [all(days) for days in forecast.known.T.tolist()]
        for dish in snapshot.dishes:
            for ingredient, quantity in dish.recipe.items():
                if quantity > 0:
                    self._takers[ingredient].append((self._columns[dish.id], quantity))
                    if not forecastable[self._columns[dish.id]]:
                        self.unknown.add(ingredient)

    def coverage(self, orders: Sequence[Order], until: Mapping[str, date]) -> Iterator[Violation]:
        arrivals = self._arrivals(orders) if until else {}
        for ingredient, last_day in until.items():
            item = self._ingredients[ingredient]
            if ingredient in self.unknown:
                message = f"The stock of {item.label}, or the demand for it, is unknown."
                yield Violation(rule="unknown", message=message, ingredient=ingredient)
                continue
            yield from self._level(item, arrivals)
            for day, lots, wanted in self._walk(ingredient, arrivals):
                held = _total(lot for lot in lots if lot.usable_from <= day)
                if wanted > held and day <= last_day:
                    message = f"{item.label} is {whole_amount(wanted - held, item.unit)} short on {weekday(day)}."
                    yield Violation(rule="coverage", message=message, ingredient=ingredient, day=day)
                    break

    def storage(self, orders: Sequence[Order]) -> Iterator[Violation]:
        """A store that is already overfull is a violation only if the plan adds to it."""
        if not self._snapshot.storage:
            return
        with_plan, without = self._arrivals(orders), self._arrivals(())
        for limit in self._snapshot.storage:
            filled, already = self._filled(limit.space, with_plan), self._filled(limit.space, without)
            for day, space in filled.items():
                if space > limit.capacity and space > already[day]:
                    message = (
                        f"{limit.label} would hold {figure(space)} on {weekday(day)}, "
                        f"and has room for {figure(limit.capacity)}."
                    )
                    yield Violation(rule="storage", message=message, day=day)
                    break

    def _level(self, item: Ingredient, arrivals: Arrivals) -> Iterator[Violation]:
        """A par item reaches its minimum, unless a manager has fixed a line of it."""
        if item.par:
            offers = {offer.id for offer in self._snapshot.offers if offer.ingredient == item.id}
            reached = _total(lot for day in self._window for lot in arrivals[item.id][day])
            if reached < item.par.minimum and not any(edit.offer in offers for edit in self._snapshot.fixed):
                held = whole_amount(reached, item.unit)
                message = f"{item.label} reaches {held}, under its par of {figure(item.par.minimum)}."
                yield Violation(rule="par", message=message, ingredient=item.id)

    def _filled(self, space: Mapping[str, Decimal], arrivals: Arrivals) -> dict[date, Decimal]:
        filled: dict[date, Decimal] = defaultdict(Decimal)
        for ingredient, room in space.items():
            if ingredient not in self.unknown:
                for day, lots, _ in self._walk(ingredient, arrivals):
                    filled[day] += _total(lot for lot in lots if not lot.frozen) * room
        return filled

    def _arrivals(self, orders: Sequence[Order]) -> Arrivals:
        snapshot = self._snapshot
        arrivals: Arrivals = defaultdict(lambda: defaultdict(list))

        def deliver(ingredient: str, quantity: Decimal, day: date, use_by: date | None) -> None:
            fresh_until = day + timedelta(days=self._ingredients[ingredient].shelf_life_days - 1)
            if (use_by or fresh_until) >= day:
                arrivals[ingredient][day].append(Held(use_by or fresh_until, False, day, quantity))

        for lot in snapshot.lots:
            held = Held(lot.use_by or date.max, lot.frozen, lot.usable_from or date.min, lot.quantity or Decimal(0))
            if held.use_by >= max(held.usable_from, snapshot.start):
                arrivals[lot.ingredient][snapshot.start].append(held)
        for due in snapshot.commitments:
            deliver(due.ingredient, due.quantity, due.arrives, due.use_by)
        offers = {offer.id: offer for offer in snapshot.offers}
        for order in orders:
            if offer := offers.get(order.offer):
                deliver(offer.ingredient, order.packs * offer.pack_size, order.arrives, None)
        return arrivals

    def _walk(self, ingredient: str, arrivals: Arrivals) -> Iterator[tuple[date, list[Held], Decimal]]:
        """Each day, with the lots that are in the kitchen before service and what service wants."""
        lots: list[Held] = []
        for day, means in zip(self._window, self._forecast.mean, strict=True):
            lots = sorted(lot for lot in lots + arrivals[ingredient][day] if lot.use_by >= day and lot.quantity)
            takers = self._takers[ingredient]
            wanted = sum((quantity * Decimal(f"{means[column]:.12g}") for column, quantity in takers), Decimal(0))
            yield day, lots, wanted
            for place, lot in enumerate(lots):
                if wanted and lot.usable_from <= day:
                    taken = min(wanted, lot.quantity)
                    lots[place], wanted = lot._replace(quantity=lot.quantity - taken), wanted - taken


def _total(lots: Iterable[Held]) -> Decimal:
    return sum((lot.quantity for lot in lots), Decimal(0))
