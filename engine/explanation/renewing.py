"""Renews an explanation for a few ingredients, and keeps what it says of the others."""

from collections.abc import Sequence

from engine.explanation.contract import DishRisk, Explanation
from engine.explanation.explaining import explain_plan
from engine.explanation.planned_lots import PlannedLots
from engine.explanation.stockout_risk import risks
from engine.procurement.costing import baskets
from engine.procurement.problem import Problem
from engine.procurement.subproblem import subproblem
from engine.sampled_stock import total_value
from engine.snapshot import Order


def explain_part(part: Problem, orders: Sequence[Order], earlier: Explanation) -> Explanation:
    """Explain the ingredients of a subproblem. For all the others, `earlier` still holds."""
    new, own = explain_plan(part, orders, earlier.deliveries), part.offers.keys()
    waste = sorted([*new.waste, *(w for w in earlier.waste if w.ingredient not in own)], key=lambda w: -w.value)
    joined = {
        "stock": earlier.stock | new.stock,
        "expected_waste": total_value(waste, part.snapshot.money_places),
        "waste": tuple(waste),
        "risks": _renewed_risks(part, orders, earlier.risks),
        "surpluses": (*(spare for spare in earlier.surpluses if spare.ingredient not in own), *new.surpluses),
        "restock_from": {name: day for name, day in earlier.restock_from.items() if name not in own} | new.restock_from,
        "positions": earlier.positions | new.positions,
        "schedule": earlier.schedule,
    }
    return new.model_copy(update=joined)


def _renewed_risks(part: Problem, orders: Sequence[Order], earlier: Sequence[DishRisk]) -> tuple[DishRisk, ...]:
    """A dish that takes an ingredient of the subproblem is judged again, on all its ingredients."""
    assert part.whole
    dishes = {dish.id for dish in part.snapshot.dishes if dish.recipe.keys() & part.offers.keys()}
    around = subproblem(part.whole, part.sharing_a_dish(part.offers.keys()), (), ())
    lines = (line for basket in baskets(around.snapshot, orders).values() for line in basket)
    new = risks(around, PlannedLots(around, (line for line in lines if line[0].ingredient in around.offers)))
    found = [*(risk for risk in new if risk.dish in dishes), *(risk for risk in earlier if risk.dish not in dishes)]
    return tuple(sorted(found, key=lambda risk: -risk.chance))
