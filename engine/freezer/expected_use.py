"""What dishes and batches are expected to take of each bought item. It needs no plan, and no supplier."""

from decimal import Decimal

import numpy as np

from engine.horizon import over_horizon
from engine.pseudo_dishes import pseudo_dishes_for, restate
from engine.real_use.restating import at_real_use
from engine.snapshot import Snapshot


def expected_use(snapshot: Snapshot) -> dict[str, list[Decimal]]:
    """On each day from the snapshot's first. An item is left out if anything that takes it has no forecast."""
    longer, menu = over_horizon(snapshot)
    real = at_real_use(longer)
    forecast, dishes = restate(real, menu)[1], (*real.dishes, *pseudo_dishes_for(real))
    use = {}
    for item in (item for item in real.ingredients if not item.par and not item.batch):
        takes = np.array([float(dish.recipe.get(item.id, 0)) for dish in dishes])
        if takes.any() and forecast.known[:, takes > 0].all():
            use[item.id] = [Decimal(f"{amount:.6g}") for amount in forecast.mean @ takes]
    return use
