"""What dishes and batches are expected to take of each item. It needs no plan, and no supplier."""

from decimal import Decimal

import numpy as np

from engine.arrays import Floats
from engine.horizon import over_horizon
from engine.pseudo_dishes import pseudo_dishes_for, restate
from engine.real_use.restating import at_real_use
from engine.snapshot import Snapshot


class RecipeUse:
    """Use is read from the recipes as they were before `restate`, which takes preps and par items out of them."""

    def __init__(self, snapshot: Snapshot) -> None:
        longer, self.menu = over_horizon(snapshot)
        self.snapshot = real = at_real_use(longer)
        self.forecast = restate(real, self.menu)[1]
        self._dishes = (*real.dishes, *pseudo_dishes_for(real))

    def takes(self, ingredient: str) -> Floats:
        """For each column of `forecast`, how much a portion takes."""
        return np.array([float(dish.recipe.get(ingredient, 0)) for dish in self._dishes])


def expected_use(snapshot: Snapshot) -> dict[str, list[Decimal]]:
    """Of each bought item, on each day from the snapshot's first.

    An item is left out if anything that takes it has no forecast.
    """
    recipes, use = RecipeUse(snapshot), {}
    for item in (item for item in recipes.snapshot.ingredients if not item.par and not item.batch):
        takes = recipes.takes(item.id)
        if takes.any() and recipes.forecast.known[:, takes > 0].all():
            use[item.id] = [Decimal(f"{amount:.6g}") for amount in recipes.forecast.mean @ takes]
    return use
