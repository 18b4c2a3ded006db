"""Gathers the figures behind a plan card."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice

from engine.explanation.alternatives import alternative
from engine.explanation.bringing_forward import bring_forward
from engine.explanation.contract import Delivery, Explanation, Making, Position, StockDay, Surplus
from engine.explanation.planned_lots import PlannedLots
from engine.explanation.reasons import Reasons
from engine.explanation.stockout_risk import risks
from engine.forecast import Forecast
from engine.procurement.calendar import Slot
from engine.procurement.costing import Basket, baskets, goods, merged
from engine.procurement.economic.what_if import WhatIf
from engine.procurement.par_items import as_searched
from engine.procurement.problem import Problem
from engine.projection import ZERO, Source, Supply, project
from engine.pseudo_dishes import pseudo_dishes
from engine.sampled_stock import expected_waste, total_value
from engine.snapshot import Order, Snapshot
from engine.wording import rounded

WEEK = 7


def explain(snapshot: Snapshot, orders: Sequence[Order], forecast: Forecast | None = None) -> Explanation:
    """`orders` need not be the best plan, or a valid one. A line whose offer has gone is left out."""
    return explain_plan(Problem.to_horizon(snapshot, forecast), orders)


def explain_plan(problem: Problem, orders: Sequence[Order], earlier: Sequence[Delivery] = ()) -> Explanation:
    """A line of the `earlier` deliveries keeps its reason if the problem does not plan its ingredient."""
    snapshot, lines = problem.snapshot, merged(orders)
    by_slot = baskets(snapshot, lines)
    lots = PlannedLots(problem, (line for basket in by_slot.values() for line in basket))
    is_weighed = by_slot and snapshot.policy.objective == "economic"
    what_if = WhatIf(as_searched(problem, lines), lines) if is_weighed else None
    deliveries = tuple(_deliveries(problem, lines, by_slot, lots, what_if, earlier))
    days = {item.id: len(problem.need_answered_for(item.id)) for item in problem.ingredients}
    for line in (line for delivery in deliveries for line in delivery.lines if line.ingredient in days):
        days[line.ingredient] = max(days[line.ingredient], (line.until - snapshot.start).days + 1)
    stock = {name: tuple(islice(_stock_days(problem, name, lots.of(name)), count)) for name, count in days.items()}
    making = [
        Making(prep=dish.ingredient, day=day, batches=int(count) if count == int(count) else float(count))
        for dish in pseudo_dishes(problem.snapshot, "batch")
        for day, count in zip(snapshot.window, problem.requirements.portions[dish.id], strict=True)
        if count and (day - snapshot.start).days < problem.window_days
    ]
    waste = expected_waste(problem, (order for slot, basket in by_slot.items() if slot.firm for _, order in basket))
    spoiling = {name: _spoiling(problem, name, lots) for name in stock}
    surpluses = {name: _total(parts, Source.COMMITTED) for name, parts in spoiling.items()}
    return Explanation(
        deliveries=deliveries,
        stock=stock,
        expected_waste=total_value(waste, problem.snapshot.money_places),
        waste=waste,
        risks=risks(problem, lots),
        surpluses=tuple(Surplus(ingredient=name, quantity=spare) for name, spare in surpluses.items() if spare),
        # The `economic` search weighs such savings itself.
        bring_forward=bring_forward(problem, by_slot, stock) if snapshot.policy.objective == "cash" else (),
        making=tuple(sorted(making, key=lambda batch: batch.day)),
        restock_from={name: day for name in stock if (day := problem.next_ordinary_delivery(name))},
        positions=_positions(problem, lots.secured, spoiling),
        schedule=what_if.schedule() if what_if else None,
    )


def _deliveries(
    problem: Problem,
    orders: tuple[Order, ...],
    by_slot: dict[Slot, Basket],
    lots: PlannedLots,
    what_if: WhatIf | None,
    earlier: Sequence[Delivery],
) -> Iterator[Delivery]:
    told = {(line.offer, due.arrives): line for due in earlier for line in due.lines}
    kept = {place: line for place, line in told.items() if line.ingredient not in problem.offers}
    reasons = Reasons(problem, by_slot, lots, what_if, kept).lines()
    before = {(due.supplier, due.arrives): due for due in earlier}
    for slot, basket in by_slot.items():
        lines = reasons[slot]
        if all((line.offer, slot.arrives) in kept for line in lines):
            instead = before[slot.supplier, slot.arrives].alternative
        else:
            instead = alternative(problem, orders, slot, lines, what_if) if what_if else None
        yield Delivery(
            supplier=slot.supplier,
            arrives=slot.arrives,
            order_by=slot.order_by,
            firm=slot.firm,
            add_on=slot.add_on,
            lines=lines,
            goods=goods(basket),
            delivery_fee=slot.delivery_fee,
            emergency_fee=slot.emergency_fee,
            minimum=slot.minimum,
            alternative=instead,
        )


def _stock_days(problem: Problem, ingredient: str, supplies: list[Supply]) -> Iterator[StockDay]:
    need = problem.requirements.need[ingredient]
    arriving: dict[tuple[int, Source], Decimal] = {}
    for lot in supplies:
        arriving[lot.first, lot.source] = arriving.get((lot.first, lot.source), ZERO) + lot.quantity
    for index, (when, day) in enumerate(zip(problem.forecast.days, project(supplies, need), strict=True)):
        yield StockDay(
            day=when,
            need=rounded(need[index]),
            committed=arriving.get((index, Source.COMMITTED), ZERO),
            proposed=arriving.get((index, Source.PROPOSED), ZERO),
            short=rounded(day.short),
            expired=rounded(day.expired),
            left_on_hand=rounded(day.left[Source.ON_HAND]),
            left_committed=rounded(day.left[Source.COMMITTED]),
            left_proposed=rounded(day.left[Source.PROPOSED]),
        )


def _spoiling(problem: Problem, ingredient: str, lots: PlannedLots) -> list[Supply]:
    """The part of each lot that passes its date unused, at expected demand."""
    judged, fates = problem.days_of_known_use(ingredient), zip(lots.of(ingredient), lots.fates(ingredient), strict=True)
    return [lot._replace(quantity=fate.wasted) for lot, fate in fates if fate.wasted and lot.last < judged]


def _total(lots: list[Supply], source: Source) -> Decimal:
    return rounded(sum((lot.quantity for lot in lots if lot.source is source), ZERO))


def _positions(
    problem: Problem, supplies: dict[str, list[Supply]], spoiling: dict[str, list[Supply]]
) -> dict[str, Position]:
    snapshot = problem.snapshot
    on_order: dict[str, dict[date, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for due in sorted(snapshot.commitments, key=lambda due: due.arrives):
        if due.quantity and due.arrives >= snapshot.start:
            on_order[due.ingredient][due.arrives] += due.quantity
    # A day that has begun holds only the rest of its use.
    first = int(bool(snapshot.part_day) and snapshot.days > 1)
    week = [day for day in range(first, snapshot.days) if snapshot.start + timedelta(day) not in snapshot.closed][:WEEK]
    positions = {}
    for name, lots in spoiling.items():
        dates = [snapshot.start + timedelta(days=lot.last) for lot in lots if lot.source is Source.ON_HAND]
        use = [problem.requirements.need[name][day] for day in week]
        while use and not use[-1]:
            use.pop()
        positions[name] = Position(
            on_hand=_total(supplies[name], Source.ON_HAND),
            expiring=_total(lots, Source.ON_HAND),
            expires=min(dates, default=None),
            on_order=on_order[name],
            daily=rounded(sum(use, ZERO) / max(len(use), 1)),
        )
    return positions
