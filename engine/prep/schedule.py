"""The batches of every stocked prep, day by day.

Each morning's batch is chosen by `batch_size`, from the stock that expected demand would leave by then. The first
day's is the prep list. On a path with other demand, a later morning tops the stock up to the level that its decision
implies, so a busy week makes more and the purchasing plan allows for it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from engine.arrays import Floats
from engine.forecast import Forecast
from engine.prep import tuning
from engine.prep.batch_size import BatchChoice, quantile, steps_to_cover
from engine.prep.days import StockLimit, making_days
from engine.prep.sampled_lots import SampledLots
from engine.prep.worth import Worth, worth_of
from engine.projection import Stock, Supply
from engine.snapshot import Batch, Snapshot

Portions = NDArray[np.floating]
"""(paths, days, dishes)"""

# A batch's waste is followed for this long at most. What would outlast it is taken to be wasted.
LONGEST_FOLLOWED = 28


def batches_of(snapshot: Snapshot) -> dict[str, Batch]:
    """The stocked preps, each before the preps that go into it."""
    found = {item.id: item.batch for item in snapshot.ingredients if item.batch}
    graph = {name: [used for used in batch.recipe if used in found] for name, batch in found.items()}
    return {name: found[name] for name in reversed(list(TopologicalSorter(graph).static_order()))}


@dataclass(frozen=True)
class Decision:
    """One morning's making of one prep. Amounts are in batches."""

    until: int
    """The last day that it must cover."""
    choice: BatchChoice
    wanted: float
    """What would be made if the ingredients were there."""
    asked: float
    """What the plan buys for. It has the first batch that expected demand needs and that lacks ingredients, so that the
    plan shows the gap. A batch that was only in case of a busy day is no gap."""
    made: float
    level: float | None
    """The stock that other paths top up to. None where every path does the same."""


@dataclass(frozen=True)
class Use:
    """A prep's use on each path and day, by dishes and by the batches of other preps."""

    served: Floats
    drawn: Floats

    @property
    def total(self) -> Floats:
        return self.served + self.drawn


@dataclass(frozen=True)
class PrepSchedule:
    batch: Batch
    life: int
    supplies: list[Supply]
    expected: Use
    sampled: Use
    booked: Floats
    """What dishes are certain to take, as (1, days)."""
    decisions: dict[int, Decision]

    @property
    def step(self) -> float:
        return float(self.batch.step * self.batch.makes)

    def span(self, day: int) -> tuple[int, int]:
        """The first and last day on which a batch started on `day` can be used."""
        return day + self.batch.lead_days, day + self.batch.lead_days + self.life - 1

    def asked(self, use: Use) -> Floats:
        """The batches on each path and day."""
        lots, asked = SampledLots.of(self.supplies, len(use.served)), np.zeros(use.served.shape)
        for day, wanted in enumerate(use.total.T):
            if decision := self.decisions.get(day):
                asked[:, day], made = decision.asked, np.asarray(decision.made)
                if decision.level is not None:
                    level = decision.level + use.drawn[:, day] - self.expected.drawn[0, day]
                    steps = steps_to_cover(level - lots.held(self.span(day)[0], decision.until), self.step)
                    asked[:, day] = made = steps * float(self.batch.step)
                lots.add(*self.span(day), made * float(self.batch.makes))
            lots.serve(day, wanted)
        return asked

    def decide(self, days: list[int], worth: Worth, limit: StockLimit | None) -> None:
        """Fills `decisions`, along the path of expected demand."""
        lots, expected, blocked = SampledLots.of(self.supplies, 1), self.expected.total, False
        end, share = expected.shape[1], float(self.batch.step)
        following = dict(zip(days, [*days[1:], end], strict=False))
        sampled = _continued(self.sampled.total, min(self.span(0)[1], LONGEST_FOLLOWED))
        for day in range(end - self.batch.lead_days):
            if day in following:
                ready, last = self.span(day)
                until = min(following[day] + self.batch.lead_days - 1, last, end - 1)
                covered = slice(ready - day, until - day + 1)
                # By that morning it is known which other preps are being made.
                ahead, certain = sampled[:, day : last + 1].copy(), self.booked[:, day : until + 1].copy()
                ahead[:, 0] = self.sampled.served[:, day] + self.expected.drawn[0, day]
                known = slice(None) if len(ahead) == 1 else slice(1)
                certain[:, known] += self.expected.drawn[:, day : until + 1][:, known]
                unmet = lots.lacking(day, ahead)
                choice = BatchChoice(unmet[:, covered].sum(axis=1), unmet[:, ready - day :].sum(axis=1), self.step)
                steps = choice.best_steps(worth, certain_gap=lots.lacking(day, certain)[:, covered].sum())
                wanted = steps * share
                made = limit.take(self.batch, day, wanted) if limit else wanted
                if made < wanted:
                    short = lots.lacking(day, expected[:, day : until + 1])[:, covered].sum()
                    needed = 0 if blocked else min(float(steps_to_cover(short, self.step)) * share, wanted)
                    self.decisions[day] = Decision(until, choice, wanted, max(needed, made), made, None)
                    blocked |= needed > made
                else:
                    busy = quantile(ahead[:, : covered.stop].sum(axis=1), tuning.BUSY)
                    level = _level(lots.held(ready, until)[0], steps, self.step, busy) if day else None
                    self.decisions[day] = Decision(until, choice, wanted, made, made, level)
                lots.add(ready, last, made * float(self.batch.makes))
            lots.serve(day, expected[:, day])


@dataclass(frozen=True)
class Schedule:
    snapshot: Snapshot
    preps: dict[str, PrepSchedule]
    """Each before the preps that go into it."""

    @classmethod
    def of(cls, snapshot: Snapshot, forecast: Forecast) -> Self:
        """Under `cash`, expected demand is taken as certain, since all of it must be covered."""
        if not (batches := batches_of(snapshot)):
            return cls(snapshot, {})
        mean, is_cash = forecast.mean[None], snapshot.policy.objective == "cash"
        is_certain = is_cash or np.array_equal(forecast.mean, forecast.certain)
        paths = mean if is_certain else _with_surprises(forecast)
        expected, sampled = _Uses(snapshot, batches, mean), _Uses(snapshot, batches, paths)
        booked = _Uses(snapshot, batches, mean if is_cash else forecast.certain[None])
        supplies, worths = Stock(snapshot).supplies(), worth_of(snapshot, batches, forecast.mean.sum(axis=0).tolist())
        limit = None if is_cash else StockLimit(snapshot, supplies)
        lives = {item.id: item.shelf_life_days for item in snapshot.ingredients}
        preps = {}
        for name, batch in batches.items():
            demand = expected[name], sampled[name], booked[name].served
            preps[name] = prep = PrepSchedule(batch, lives[name], supplies[name], *demand, decisions={})
            prep.decide(making_days(snapshot, batch), worths[name], limit)
            for uses in (expected, sampled) if batch.recipe.keys() & batches.keys() else ():
                uses.draw(batch, prep.asked(uses[name]))
        return cls(snapshot, preps)

    def batches(self, portions: Portions) -> Iterator[Floats]:
        """For each of `preps`, its batches on each path and day."""
        uses = _Uses(self.snapshot, {name: prep.batch for name, prep in self.preps.items()}, portions)
        for name, prep in self.preps.items():
            uses.draw(prep.batch, asked := prep.asked(uses[name]))
            yield asked


class _Uses(dict[str, Use]):
    def __init__(self, snapshot: Snapshot, batches: Mapping[str, Batch], portions: Portions) -> None:
        shape = portions.shape[:2]
        super().__init__({name: Use(np.zeros(shape), np.zeros(shape)) for name in batches})
        for column, dish in enumerate(snapshot.dishes):
            for name in dish.recipe.keys() & self.keys():
                self[name].served[:] += float(dish.recipe[name]) * portions[:, :, column].astype(float)

    def draw(self, batch: Batch, count: Floats) -> None:
        for name in batch.recipe.keys() & self.keys():
            self[name].drawn[:] += float(batch.recipe[name]) * count


def _with_surprises(forecast: Forecast) -> Portions:
    rng = np.random.default_rng(tuning.SEED)
    paths = forecast.paths(tuning.PATHS, rng)
    factors = np.exp(tuning.SURPRISE * rng.permutation(ndtri((np.arange(tuning.PATHS) + 0.5) / tuning.PATHS)))
    return np.asarray(np.maximum(forecast.mean + (paths - forecast.mean) * factors[:, None, None], forecast.certain))


def _continued(use: Floats, days: int) -> Floats:
    """With `days` more, in which its last week repeats."""
    week = use[:, -7:]
    return np.hstack([use, week[:, np.arange(days) % week.shape[1]]])


def _level(held: float, steps: int, step: float, busy: float) -> float:
    """Of the levels that make `steps` from `held`, the nearest to a busy spell's use."""
    highest = held + steps * step
    return min(max(busy, highest - 0.99 * step) if steps else busy, highest)
