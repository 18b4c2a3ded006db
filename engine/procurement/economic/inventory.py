"""The ingredients as arrays: what is on hand or on order, how long it keeps, and where it must fit.

An axis called `mark` has an entry for each day, which holds the quantity that expires by the end of that day, and a
last entry with the whole quantity. `fefo_queue` takes stock in that form.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Self

import numpy as np

from engine.arrays import ROUNDING, TINY, Floats, Ints
from engine.procurement.economic.fefo_queue import FefoQueue
from engine.procurement.economic.purchase_options import PurchaseOptions
from engine.procurement.problem import Problem
from engine.projection import Stock


@dataclass(frozen=True)
class DatedLots:
    """One entry for each dated lot, commitment and fixed line."""

    item: Ints
    day: Ints
    """The day of arrival."""
    last: Ints
    """The last day on which it can be used."""
    behind: Floats
    """How much of its ingredient arrives with it and is dated later."""


@dataclass(frozen=True)
class StockProjection:
    """Stock by day and row, with no later order."""

    stored: Floats
    """After the day's deliveries."""
    short: Floats
    wasted: Floats


@dataclass(frozen=True)
class Inventory:
    life: Ints
    """By ingredient, the shelf life in days."""
    secured: dict[int, Floats]
    """Lots, commitments and fixed lines. Each day of arrival has a (mark, ingredient) table."""
    lots: DatedLots
    undated: Floats
    """By ingredient, the stock that has no use-by date."""
    expected: Floats
    """(day, ingredient): the expected use, as the validator takes it."""
    daily: Floats
    """By ingredient, the use on each day after the horizon."""
    space: Floats
    """(storage limit, ingredient): the room that one unit takes."""
    capacity: Floats
    daily_capacity: Floats
    """(day, storage limit): `capacity`, allowing for what is frozen or not ready."""
    on_hand: Floats
    """(mark, ingredient): the part of the first day's `secured` that is in the kitchen already, and ready."""
    stock_errors: Floats | None
    """(ingredient, path): the real stock less `on_hand`. None if the books are exact."""

    @classmethod
    def of(cls, problem: Problem, purchasing: PurchaseOptions) -> Self:
        snapshot, ids = problem.snapshot, list(problem.offers)
        life = np.array([item.shelf_life_days for item in problem.ingredients], int)
        expected = np.array([problem.requirements.need[item] for item in ids], float).reshape(-1, snapshot.days).T
        space = np.array([[float(limit.space.get(item, 0)) for item in ids] for limit in snapshot.storage])
        capacity = np.array([float(limit.capacity) for limit in snapshot.storage])
        daily = np.array([problem.requirements.daily[item] for item in ids])
        secured = _secured(problem, purchasing, life)
        space = space.reshape(len(capacity), len(ids))
        by_day = np.array(list(problem.capacities.values()), float).reshape(-1, snapshot.days).T
        return cls(life, *secured, expected, daily, space, capacity, by_day, _on_hand(problem), _stock_errors(problem))

    def apply_stock_errors(self, queue: FefoQueue, items: Ints, errors: Floats) -> None:
        """Add (row, path) `errors` to the lots on hand, first to expire first. Call after day 0's deliveries."""
        lots = self.on_hand[[*range(len(queue.marks) - 1), -1]][:, items, None].astype(queue.marks.dtype)
        queue.marks += np.maximum(errors, -lots) * (lots > 0)

    def receive_secured(self, queue: FefoQueue, day: int, items: Ints) -> None:
        """Add the secured stock that arrives on `day`. The queue has a row for each of `items`, and may span fewer
        days.
        """
        if day in self.secured:
            marks = [*range(day, len(queue.marks) - 1), -1]
            lots = self.secured[day][marks][:, items, None]
            if lots[-1].any():
                queue.receive(day, lots.astype(queue.marks.dtype))

    def receive_fresh(self, queue: FefoQueue, day: int, items: Ints, bought: Floats) -> None:
        """Add fresh stock, which has its whole shelf life."""
        if bought.any():
            marks = np.arange(day, len(queue.marks))[:, None]
            lots = bought * (marks >= np.minimum(day + self.life[items] - 1, marks[-1]))
            queue.receive(day, lots[:, :, None].astype(queue.marks.dtype))

    def project(self, items: Ints, arrivals: Floats, demand: Floats | None = None) -> StockProjection:
        """Follow rows of `arrivals` (day, row) through `demand` (day, row, path), by default the expected use."""
        wanted = self.expected[:, items, None] if demand is None else demand
        queue = FefoQueue(len(wanted), wanted.shape[1:], wanted.dtype.type)
        stored, short, wasted = (np.empty(wanted.shape, wanted.dtype) for _ in range(3))
        for day in range(len(wanted)):
            self.receive_secured(queue, day, items)
            if not day and self.stock_errors is not None and wanted.shape[2] > 1:
                self.apply_stock_errors(queue, items, self.stock_errors[items])
            self.receive_fresh(queue, day, items, arrivals[day])
            stored[day] = queue.held
            short[day], wasted[day] = queue.serve(day, wanted[day])
        return StockProjection(stored, short, wasted)

    def days_that_fit(self, daily: Floats) -> Ints:
        """By ingredient, how many days' supply of all that shares its store fits there at once. At least one."""
        days = np.floor(self.capacity / (self.space @ daily + TINY) + ROUNDING)
        return np.asarray(
            np.where(self.space > 0, days[:, None], np.inf).min(axis=0, initial=len(self.expected)).clip(1), int
        )

    def room(self, stock: StockProjection) -> Floats:
        """(day, storage limit): what is free after each day's deliveries, given a row for every ingredient."""
        return np.maximum(self.daily_capacity - stock.stored[:, :, 0] @ self.space.T, 0)


def _secured(problem: Problem, purchasing: PurchaseOptions, life: Ints) -> tuple[dict[int, Floats], DatedLots, Floats]:
    """The `secured`, `lots` and `undated` fields of the inventory."""
    snapshot = problem.snapshot
    items = {ingredient: place for place, ingredient in enumerate(problem.offers)}
    offers = {offer.id: offer for offer in purchasing.offers}
    arrivals: list[tuple[str, Decimal | None, date, date | None]]
    arrivals = [
        (lot.ingredient, lot.quantity, lot.first_day(snapshot.start), lot.use_by or date.max) for lot in snapshot.lots
    ]
    arrivals += [(due.ingredient, due.quantity, due.arrives, due.use_by) for due in snapshot.commitments]
    arrivals += [
        (offers[line.offer].ingredient, offers[line.offer].pack_size * line.packs, line.arrives, None)
        for line in purchasing.fixed
    ]
    entries = []
    for ingredient, quantity, arrives, use_by in arrivals:
        if quantity and ingredient in items and 0 <= (day := (arrives - snapshot.start).days) < snapshot.days:
            last = (use_by - snapshot.start).days if use_by else day + life[items[ingredient]] - 1
            if last >= day:
                entries.append((last, day, items[ingredient], float(quantity), use_by != date.max))

    by_use_by: dict[int, Floats] = defaultdict(lambda: np.zeros((snapshot.days + 1, len(items))))
    later: dict[tuple[int, int], float] = defaultdict(float)
    dated, undated = [], np.zeros(len(items))
    for last, day, item, amount, has_date in sorted(entries, reverse=True):
        by_use_by[day][min(last, snapshot.days), item] += amount
        if has_date:
            dated.append((item, day, last, later[day, item]))
            later[day, item] += amount
        else:
            undated[item] += amount
    lot_item, first_day, last_day, behind = np.array(dated).reshape(-1, 4).T
    lots = DatedLots(lot_item.astype(int), first_day.astype(int), last_day.astype(int), behind)
    return {day: marks.cumsum(axis=0) for day, marks in by_use_by.items()}, lots, undated


def _on_hand(problem: Problem) -> Floats:
    days, supplies = (
        problem.snapshot.days,
        Stock(problem.snapshot).supplies() if problem.scenarios.uncertainties else {},
    )
    by_use_by = np.zeros((days + 1, len(problem.offers)))
    for item, name in enumerate(problem.offers):
        for lot in supplies.get(name, ()):
            by_use_by[min(lot.last, days), item] += float(lot.quantity) * lot.is_on_the_shelf
    return np.asarray(by_use_by.cumsum(axis=0))


def _stock_errors(problem: Problem) -> Floats | None:
    if not (errors := problem.scenarios.book_errors):
        return None
    exact = np.zeros(problem.scenarios.portions.shape[2], np.float32)
    return np.array([errors[name].stock if name in errors else exact for name in problem.offers])
