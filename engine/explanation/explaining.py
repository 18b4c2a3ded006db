"""Gathers the figures behind a plan card."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from engine.explanation.bringing_forward import bring_forward
from engine.explanation.chances import simulate
from engine.explanation.contract import Delivery, Explanation, Making, StockDay, Surplus
from engine.explanation.reasons import Reasons
from engine.forecast import Forecast
from engine.procurement.costing import baskets, goods, merged
from engine.procurement.problem import Problem
from engine.projection import ZERO, Source, Stock, Supply, project, shortage
from engine.snapshot import Order, Snapshot
from engine.stand_ins import stand_ins
from engine.wording import rounded


def explain(snapshot: Snapshot, orders: Sequence[Order], forecast: Forecast | None = None) -> Explanation:
    """`orders` need not be the best plan, or a valid one. A line whose offer has gone is left out."""
    problem, lines = Problem.of(snapshot, forecast), merged(orders)
    supplies = Stock(snapshot).supplies(lines)
    by_slot = baskets(snapshot, lines)
    reasons = Reasons(problem, lines)
    deliveries = tuple(
        Delivery(
            supplier=slot.supplier,
            arrives=slot.arrives,
            order_by=slot.order_by,
            firm=slot.firm,
            add_on=slot.add_on,
            lines=tuple(reasons.line(offer, order) for offer, order in basket),
            goods=goods(basket),
            delivery_fee=slot.delivery_fee,
            emergency_fee=slot.emergency_fee,
        )
        for slot, basket in by_slot.items()
    )
    stock = {item.id: tuple(_stock_days(problem, item.id, supplies[item.id])) for item in problem.ingredients}
    making = [
        Making(prep=dish.ingredient, day=day, batches=int(count))
        for dish in stand_ins(problem.snapshot, "batch")
        for day, count in zip(snapshot.window, problem.requirements.portions[dish.id], strict=True)
        if count
    ]
    expected_waste, risks = simulate(problem, supplies)
    return Explanation(
        deliveries=deliveries,
        stock=stock,
        expected_waste=expected_waste,
        risks=risks,
        surpluses=tuple(_surpluses(problem, supplies)),
        bring_forward=bring_forward(problem, by_slot, stock),
        making=tuple(sorted(making, key=lambda batch: batch.day)),
        restock_from={name: day for name in stock if (day := problem.next_ordinary_delivery(name))},
    )


def _stock_days(problem: Problem, ingredient: str, supplies: list[Supply]) -> Iterator[StockDay]:
    need = problem.requirements.need[ingredient]
    arriving: dict[tuple[int, Source], Decimal] = {}
    for lot in supplies:
        arriving[lot.first, lot.source] = arriving.get((lot.first, lot.source), ZERO) + lot.quantity
    for index, (date, day) in enumerate(zip(problem.forecast.days, project(supplies, need), strict=True)):
        yield StockDay(
            day=date,
            need=rounded(need[index]),
            committed=arriving.get((index, Source.COMMITTED), ZERO),
            proposed=arriving.get((index, Source.PROPOSED), ZERO),
            short=rounded(day.short),
            expired=rounded(day.expired),
            left_on_hand=rounded(day.left[Source.ON_HAND]),
            left_committed=rounded(day.left[Source.COMMITTED]),
            left_proposed=rounded(day.left[Source.PROPOSED]),
        )


def _surpluses(problem: Problem, supplies: dict[str, list[Supply]]) -> Iterator[Surplus]:
    for ingredient, need in problem.requirements.need.items():
        committed = [lot for lot in supplies[ingredient] if lot.source is Source.COMMITTED]
        if committed and ingredient not in problem.levels:
            on_hand = [lot for lot in supplies[ingredient] if lot.source is Source.ON_HAND]
            useful = sum(shortage(on_hand, need)) - sum(shortage(on_hand + committed, need))
            if surplus := rounded(sum((lot.quantity for lot in committed), ZERO) - useful):
                yield Surplus(ingredient=ingredient, quantity=surplus)
