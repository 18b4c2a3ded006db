"""The pull list: how much of each frozen item to start thawing tonight.

Tonight's pull must cover the days from when it is ready until the next open day's pull would be. That is the choice of
a prep's batch, so `engine.prep.batch_size` makes it: running out is weighed against what would outlast its thawed life.
Only stock and sent orders are counted on, since a line that is merely planned may never be ordered.
"""

from collections.abc import Mapping
from datetime import date, timedelta
from decimal import Decimal
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.freezer.expected_use import RecipeUse
from engine.freezer.steps import kitchen_step
from engine.prep import tuning
from engine.prep.batch_size import BatchChoice
from engine.prep.sampled_lots import SampledLots
from engine.prep.schedule import batches_of
from engine.prep.worth import worth_of
from engine.projection import ZERO, Source, Stock, Supply
from engine.pseudo_dishes import ExtendedForecast
from engine.snapshot import Ingredient, Snapshot
from engine.values import Frozen
from engine.wording import rounded


class Thawing(NamedTuple):
    days: int
    """From the pull until it can be used."""
    life: int
    """The days on which it can then be used."""


class Pull(Frozen):
    ingredient: str
    unknown: Literal["stock", "demand"] | None = None
    """If either is, nothing is chosen."""
    ready: date
    until: date
    """The last day that tonight's pull is for."""
    quantity: Decimal = ZERO
    needed: Decimal = ZERO
    """Expected use from `ready` to `until`, by dishes and by batches."""
    covered: Decimal = ZERO
    """The part of that which fresh stock, earlier pulls and sent orders are expected to meet."""
    is_all: bool = False
    """It empties the freezer of this item."""


def pull_list(snapshot: Snapshot, tonight: date, thawing: Mapping[str, Thawing]) -> tuple[Pull, ...]:
    """A line for each ingredient of `thawing`. `tonight` is the day before `start` once that day's sales are in."""
    kitchen = _Kitchen(snapshot)
    following = next(day for ahead in count(1) if (day := tonight + timedelta(days=ahead)) not in snapshot.closed)
    pulls = []
    for item in (item for item in snapshot.ingredients if item.id in thawing):
        days, life = thawing[item.id]
        ready = tonight + timedelta(days=days)
        until = min(following + timedelta(days=days - 1), ready + timedelta(days=life - 1))
        pulls.append(kitchen.choose(item, Pull(ingredient=item.id, ready=ready, until=until), life))
    return tuple(pulls)


class _Kitchen:
    def __init__(self, snapshot: Snapshot) -> None:
        self._books, self._recipes = snapshot.lots, RecipeUse(snapshot)
        self._menu, self._forecast = self._recipes.menu, self._recipes.forecast
        self._snapshot = real = self._recipes.snapshot
        self._paths = self._forecast.paths(tuning.PATHS, np.random.default_rng(tuning.SEED))
        thawed = tuple(lot for lot in real.lots if not lot.frozen)
        self._supplies = Stock(real.model_copy(update={"lots": thawed})).supplies()
        batches = batches_of(real)
        bought = {lot.ingredient for lot in real.lots if lot.frozen} - batches.keys()
        self._worths = worth_of(real, batches, self._menu.mean.sum(axis=0).tolist(), bought)

    def choose(self, item: Ingredient, pull: Pull, life: int) -> Pull:
        first, last = ((day - self._snapshot.start).days for day in (pull.ready, pull.until))
        covered, lasting = slice(max(first, 0), last + 1), slice(max(first, 0), first + life)
        takes = self._recipes.takes(item.id)
        if any(lot.quantity is None for lot in self._books if lot.ingredient == item.id):
            return pull.model_copy(update={"unknown": "stock"})
        if not takes.any() or last >= self._snapshot.days or not self._forecast.known[: last + 1, takes > 0].all():
            return pull.model_copy(update={"unknown": "demand"})
        expected, lots = self._forecast.mean[None] @ takes, SampledLots.of(self._fresh(item.id), 1)
        needed, lacking = _sum(expected[:, covered]), _sum(lots.lacking(0, expected)[:, covered])
        pull = pull.model_copy(update={"needed": needed, "covered": needed - lacking})
        frozen = sum((lot.quantity or ZERO for lot in self._books if lot.ingredient == item.id and lot.frozen), ZERO)
        if not (frozen and needed):
            return pull
        step, unmet = kitchen_step(needed, item.unit), lots.lacking(0, self._paths @ takes)
        booked = lots.lacking(0, self._menu.certain[None] @ takes[: len(self._menu.dishes)])
        choice = BatchChoice(unmet[:, covered].sum(axis=1), unmet[:, lasting].sum(axis=1), float(step))
        quantity = step * choice.best_steps(self._worths[item.id], certain_gap=booked[:, covered].sum())
        # Less than a step is not worth leaving behind.
        is_all = bool(quantity) and frozen - quantity < step
        return pull.model_copy(update={"quantity": frozen if is_all else quantity, "is_all": is_all})

    def _fresh(self, name: str) -> list[Supply]:
        """For a prep, with the batch that today's list asks for."""
        preps = self._forecast.schedule.preps if isinstance(self._forecast, ExtendedForecast) else {}
        if name not in preps or 0 not in preps[name].decisions:
            return self._supplies[name]
        first, last = preps[name].span(0)
        made = Decimal(f"{preps[name].decisions[0].made:.6g}") * preps[name].batch.makes
        return [*self._supplies[name], Supply(last, Source.PROPOSED, first, made)]


def _sum(amounts: Floats) -> Decimal:
    return rounded(Decimal(float(amounts.sum())))
