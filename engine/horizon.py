"""How far a plan looks. The kitchen goes on trading after the window, which sets only how much outlook is shown."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import numpy as np

from engine.forecast import Forecast, forecast_demand
from engine.pseudo_dishes import PseudoDish
from engine.snapshot import Offer, Snapshot, Supplier
from engine.values import Named

# The fewest days that a plan looks ahead.
SHORTEST = 14
# The horizon reaches this many days past each supplier's first delivery that a later run can still order, so that
# the search sees what becomes of the stock that is left by then.
TAIL = 3
# No delivery is bought to last longer than this, however long its supplier then stays away.
LONGEST_GAP = 42
LONGEST = 366 + LONGEST_GAP + TAIL
SORTED = ("ingredients", "dishes", "suppliers", "offers", "storage")


def horizon(snapshot: Snapshot) -> int:
    """The number of days that the plan looks ahead: until every supplier could deliver an order from a later run.

    It is only the window under `cash`, and where demand is stated day by day with nothing to forecast the rest from.
    """
    can_forecast = snapshot.sales or any(dish.expected_daily for dish in snapshot.dishes) or not snapshot.demand
    if snapshot.policy.objective == "cash" or not can_forecast:
        return snapshot.days
    selling = {offer.supplier for offer in snapshot.offers}
    reaches = [_reach(snapshot, seller) for seller in snapshot.suppliers if seller.approved and seller.id in selling]
    edited = [(line.arrives - snapshot.start).days + 1 for line in snapshot.fixed if line.packs]
    return min(max(snapshot.days, SHORTEST, *reaches, *edited), LONGEST)


def over_horizon(snapshot: Snapshot, forecast: Forecast | None = None) -> tuple[Snapshot, Forecast]:
    """The snapshot with `days` set to its horizon, and a forecast that long. Doing it again changes nothing.

    Every list comes back sorted, so that the order in which it was written cannot break a tie or pick a sample.
    """
    lists = {name: tuple(sorted(getattr(snapshot, name), key=_place)) for name in SORTED}
    longer = snapshot.model_copy(update=lists | {"days": horizon(snapshot)})
    if forecast and len(forecast.days) == longer.days and forecast.dishes == tuple(dish.id for dish in longer.dishes):
        return longer, forecast
    whole = forecast_demand(longer)
    if forecast:
        whole = _starting_with(forecast, whole)
    # If a dish's demand is unknown only after the window, it counts as zero there, so the window can still be planned.
    known = whole.known.copy()
    known[snapshot.days :] = True
    return longer, replace(whole, known=known)


def _place(entry: Named | Offer) -> tuple[bool, str]:
    """The sort key. Pseudo-dishes keep their order, after the dishes."""
    return (True, "") if isinstance(entry, PseudoDish) else (False, entry.id)


def _reach(snapshot: Snapshot, supplier: Supplier) -> int:
    """The days that this supplier needs the horizon to cover.

    A long closure adds days only if the last delivery before it is firm, since that delivery must last through it.
    """
    lead, longest = timedelta(days=supplier.lead_days), supplier.lead_days + 7
    for day in _delivery_days(supplier, max(snapshot.start, snapshot.now.date() + lead)):
        ahead, order_by = (day - snapshot.start).days, supplier.order_by(day)
        if order_by >= snapshot.firm_before or ahead > LONGEST:
            return min(ahead, longest) + TAIL
        if order_by >= snapshot.now:
            longest = ahead + LONGEST_GAP
    return longest


def _delivery_days(supplier: Supplier, first: date) -> Iterator[date]:
    days = (first + timedelta(days=k) for k in range(LONGEST))
    return filter(supplier.delivers_on, days)


def _starting_with(given: Forecast, whole: Forecast) -> Forecast:
    """The caller's own forecast for the days that it holds, and the snapshot's for those after."""
    columns = [given.dishes.index(dish) for dish in whole.dishes]

    def spliced(early: object, late: object, *tables: str) -> dict[str, Any]:
        pairs = {name: (getattr(early, name)[: len(whole.days)], getattr(late, name)) for name in tables}
        return {name: np.vstack([first[:, columns], rest[len(first) :]]) for name, (first, rest) in pairs.items()}

    trade = replace(whole.trade, **spliced(given.trade, whole.trade, "mean", "uplift_error", "level_error", "noise"))
    return replace(whole, trade=trade, **spliced(given, whole, "mean", "known", "certain"))
