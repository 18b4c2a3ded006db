"""When a prep can be started, and what can be made before more of its ingredients can come. Days count from `start`."""

from collections import defaultdict
from collections.abc import Mapping

from engine.projection import Supply
from engine.snapshot import WEEKDAYS, Batch, Snapshot


def making_days(snapshot: Snapshot, batch: Batch) -> list[int]:
    """Nothing is made while the kitchen is closed, unless the prep names a weekday on which it never opens."""
    open_weekdays = {day.weekday() for day in snapshot.window if day not in snapshot.closed}
    return [
        place
        for place, day in enumerate(snapshot.window)
        if WEEKDAYS[day.weekday()] in (batch.days or WEEKDAYS)
        and (day not in snapshot.closed or (batch.days and day.weekday() not in open_weekdays))
    ]


class StockLimit:
    """What is on hand of each ingredient, as batches take it, until the first day on which more could be there.

    An ingredient sets no limit if its stock is unknown, if it is kept by par level or is a garnish, or if no more can
    ever come, as with tap water.
    """

    def __init__(self, snapshot: Snapshot, supplies: Mapping[str, list[Supply]]) -> None:
        free = {lot.ingredient for lot in snapshot.lots if lot.quantity is None}
        free |= {item.id for item in snapshot.ingredients if item.par or item.garnish}
        self._supplies = supplies
        self._restocked = {name: min(days) for name, days in _restocking(snapshot).items() if days and name not in free}
        self._taken: dict[str, float] = defaultdict(float)

    def take(self, batch: Batch, day: int, wanted: float) -> float:
        """How many of the `wanted` batches there are ingredients for."""
        limited = {name: float(n) for name, n in batch.recipe.items() if n and day < self._restocked.get(name, 0)}
        possible = min([wanted, *(self._left(name, day) / each for name, each in limited.items())])
        if possible < wanted:
            possible = round(possible / float(batch.step), 6) // 1 * float(batch.step)
        for name, each in limited.items():
            self._taken[name] += each * possible
        return possible

    def _left(self, name: str, day: int) -> float:
        held = sum(float(lot.quantity) for lot in self._supplies[name] if lot.first <= day <= lot.last)
        return max(held - self._taken[name], 0)


def _restocking(snapshot: Snapshot) -> dict[str, list[int]]:
    """Days on which more of each ingredient could be there. The earliest is among them."""
    deliveries = {
        seller.id: [day for day in snapshot.window if seller.delivers_on(day) and seller.order_by(day) >= snapshot.now]
        for seller in snapshot.suppliers
        if seller.approved
    }
    days: dict[str, list[int]] = defaultdict(list)
    for offer in filter(snapshot.allows, snapshot.offers):
        if first := next((day for day in deliveries.get(offer.supplier, ()) if day not in offer.closed), None):
            days[offer.ingredient].append((first - snapshot.start).days)
    for item in snapshot.ingredients:
        if item.batch:
            days[item.id] = [day + item.batch.lead_days for day in making_days(snapshot, item.batch)]
    return days
