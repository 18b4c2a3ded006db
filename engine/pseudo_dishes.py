"""Restates steady usage and batches of stocked preps as pseudo-dishes, so the searches see only demand for dishes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaincinv

from engine.forecast import Forecast, forecast_demand
from engine.prep.schedule import Schedule, batches_of
from engine.real_use.restating import at_real_use
from engine.snapshot import Dish, Snapshot

# A day's usage is gamma distributed, with a standard deviation of 30% of its mean.
USAGE_SHAPE = 11


class PseudoDish(Dish):
    """One portion is a day's usage of the ingredient, or one batch of it."""

    kind: Literal["usage", "batch"]
    ingredient: str


@dataclass(frozen=True)
class ExtendedForecast(Forecast):
    """The dishes' forecast, with a column added for each pseudo-dish."""

    menu: Forecast
    snapshot: Snapshot
    schedule: Schedule

    def paths(self, count: int, rng: np.random.Generator) -> NDArray[np.float32]:
        portions = self.menu.paths(count, rng)
        spread = gammaincinv(USAGE_SHAPE, (np.arange(count) + 0.5) / count) / USAGE_SHAPE
        shape = (count, self.snapshot.days, sum(1 for item in self.snapshot.ingredients if item.usage))
        busy = rng.permuted(np.broadcast_to(spread[:, None, None], shape), axis=0)
        return _with_pseudo_dishes(self.schedule, portions, busy).astype(np.float32)


def restate(snapshot: Snapshot, forecast: Forecast | None = None) -> tuple[Snapshot, Forecast]:
    """The snapshot at its real use, with each `usage` and `batch` turned into a pseudo-dish.

    Recipes lose their preps, which batches supply, and their par items, which are bought whatever will be sold.
    Restating it again changes nothing.
    """
    snapshot, forecast = at_real_use(snapshot), forecast or forecast_demand(snapshot)
    aside = {item.id for item in snapshot.ingredients if item.batch or item.par}
    added = tuple(pseudo_dishes_for(snapshot))
    if not added and not any(aside & dish.recipe.keys() for dish in snapshot.dishes):
        return snapshot, forecast
    if isinstance(forecast, ExtendedForecast):
        forecast = forecast.menu
    dishes, schedule = (*snapshot.dishes, *added), Schedule.of(snapshot, forecast)
    restated = {
        "ingredients": tuple(item.model_copy(update={"usage": None, "batch": None}) for item in snapshot.ingredients),
        "dishes": tuple(
            dish.model_copy(update={"recipe": {name: n for name, n in dish.recipe.items() if name not in aside}})
            for dish in _priced(snapshot, dishes, forecast)
        ),
    }
    extended = {
        "dishes": tuple(dish.id for dish in dishes),
        "mean": _with_pseudo_dishes(schedule, forecast.mean[None], np.ones((1, snapshot.days, len(added))))[0],
        "known": _known(snapshot, added, forecast),
    }
    inherited = {field.name: getattr(forecast, field.name) for field in fields(Forecast)}
    return snapshot.model_copy(update=restated), ExtendedForecast(
        **inherited | extended, menu=forecast, snapshot=snapshot, schedule=schedule
    )


def pseudo_dishes(restated: Snapshot, kind: Literal["usage", "batch"]) -> list[PseudoDish]:
    return [dish for dish in restated.dishes if isinstance(dish, PseudoDish) and dish.kind == kind]


def pseudo_dishes_for(snapshot: Snapshot) -> Iterator[PseudoDish]:
    for item in snapshot.ingredients:
        if item.usage:
            recipe = {item.id: Decimal(1) if item.usage.daily is None else item.usage.daily}
            yield PseudoDish(
                id=f"usage:{item.id}"[:200], name=item.label, recipe=recipe, kind="usage", ingredient=item.id
            )
    labels = {item.id: item.label for item in snapshot.ingredients}
    for prep, batch in batches_of(snapshot).items():
        yield PseudoDish(
            id=f"batch:{prep}"[:200], name=labels[prep], recipe=batch.recipe, kind="batch", ingredient=prep
        )


def _with_pseudo_dishes(
    schedule: Schedule, portions: NDArray[np.floating], busy: NDArray[np.floating]
) -> NDArray[np.floating]:
    """Add the pseudo-dishes' columns to (paths, days, dishes) portions. `busy` scales each item's daily usage."""
    snapshot = schedule.snapshot
    served = np.array([day not in snapshot.closed for day in snapshot.window], float)
    if snapshot.part_day:
        served[0] *= 1 - float(snapshot.part_day.share)
    columns = [served * busy[:, :, k] for k in range(sum(1 for item in snapshot.ingredients if item.usage))]
    columns += schedule.batches(portions)
    return np.concatenate([portions, *(column[:, :, None] for column in columns)], axis=2)


def _known(snapshot: Snapshot, added: tuple[PseudoDish, ...], forecast: Forecast) -> NDArray[np.bool_]:
    """A prep's batches are unknown if the demand for anything that takes it is."""
    items = {item.id: item for item in snapshot.ingredients}
    known = [(dish, bool(days.all())) for dish, days in zip(snapshot.dishes, forecast.known.T, strict=True)]
    for pseudo_dish in added:
        usage = items[pseudo_dish.ingredient].usage
        takers = (is_known for dish, is_known in known if dish.recipe.get(pseudo_dish.ingredient))
        known.append((pseudo_dish, usage.daily is not None if usage else all(takers)))
    flags = np.array([is_known for _, is_known in known[len(snapshot.dishes) :]], bool)
    return np.hstack([forecast.known, np.tile(flags, (snapshot.days, 1))])


def _priced(snapshot: Snapshot, dishes: tuple[Dish, ...], forecast: Forecast) -> Iterator[Dish]:
    """A batch is worth the sales that it makes possible. Usage has no price, so the search takes a usual margin."""
    makes = {item.id: float(item.batch.makes) for item in snapshot.ingredients if item.batch}
    earned: dict[str, float] = defaultdict(float)
    used: dict[str, float] = defaultdict(float)
    sold = dict(zip(forecast.dishes, forecast.mean.sum(axis=0).tolist(), strict=True))
    for dish in dishes:
        if isinstance(dish, PseudoDish) and used[dish.ingredient]:
            sold[dish.id] = used[dish.ingredient] / makes[dish.ingredient]
            dish = dish.model_copy(update={"price": Decimal(f"{earned[dish.ingredient] / sold[dish.id]:.2f}")})
        for name in dish.recipe.keys() & makes.keys():
            earned[name] += float(dish.price or 0) * sold.get(dish.id, 0)
            used[name] += float(dish.recipe[name]) * sold.get(dish.id, 0)
        yield dish
