"""What a unit of each prep costs to throw away, and to lack."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from engine.prep import tuning
from engine.snapshot import Batch, Snapshot


@dataclass(frozen=True)
class Worth:
    cost: float
    margin: float
    """Of the dishes that a unit goes into, in the mix in which they sell."""
    service_level: float
    """The highest among those dishes, or 0."""


def worth_of(
    snapshot: Snapshot, batches: Mapping[str, Batch], sold: Sequence[float], bought: Collection[str] = ()
) -> dict[str, Worth]:
    """Of the preps, and of any `bought` ingredients.

    `batches` has each prep before those that go into it. `sold` is the expected portions of each dish.
    """
    costs: dict[str, float] = {}
    for offer in snapshot.offers:
        costs[offer.ingredient] = min(float(offer.unit_price), costs.get(offer.ingredient, float("inf")))

    def cost_of(recipe: Mapping[str, Decimal]) -> float:
        return sum(costs.get(name, 0) * float(quantity) for name, quantity in recipe.items())

    for name, made in reversed(list(batches.items())):
        costs[name] = cost_of(made.recipe) / float(made.makes)

    garnishes = {item.id for item in snapshot.ingredients if item.garnish}
    earned: dict[str, float] = defaultdict(float)
    used: dict[str, float] = defaultdict(float)
    levels: dict[str, float] = defaultdict(float)

    wanted = {*batches, *bought}

    def credit(recipe: Mapping[str, Decimal], count: float, margin: float, level: float) -> None:
        for name in recipe.keys() & wanted:
            used[name] += float(recipe[name]) * count
            if recipe[name] and name not in garnishes:
                earned[name] += margin
                levels[name] = max(levels[name], level)

    for dish, portions in zip(snapshot.dishes, sold, strict=True):
        margin = max(float(dish.price or 0) - cost_of(dish.recipe), 0)
        credit(dish.recipe, portions, margin * portions, float(dish.service_level or 0))
    found = {}
    for name in (*batches, *bought):
        if batch := batches.get(name):
            credit(batch.recipe, used[name] / float(batch.makes), earned[name], levels[name])
        margin = earned[name] / used[name] if used[name] else 0
        cost = costs.get(name) or margin / tuning.USUAL_MARGIN or 1
        found[name] = Worth(cost, margin or cost * tuning.USUAL_MARGIN, levels[name])
    return found
