"""Each ingredient's real use from its counts, with a prior that is fitted to the whole kitchen by empirical Bayes.

The prior has a usual ratio, a spread of ratios about it, a daily scatter and a counting error, all without a unit. Each
round runs the Kalman filters under the prior, and then refits it to their results. A variance is refitted as

    (weight × starting belief + Σ share × squared error) / (weight + Σ share)

where `share` is how much that error says about that variance. For the idea, see equations 5 to 7 of
https://link.springer.com/10.1007/s42081-023-00209-y. These updates are ReStock's own approximation to
expectation-maximisation, and are not run to convergence.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from engine.arrays import Floats
from engine.real_use import tuning
from engine.real_use.count_table import EPSILON, CountTable
from engine.real_use.kalman import Filtered, run_filter
from engine.real_use.rate import Estimate, UseRate
from engine.snapshot import Count

# An assessment and the pages that show it learn from the same counts, and the next one compares with them.
REMEMBERED = 4


def learn(counts: Sequence[Count], ingredients: Sequence[str]) -> dict[str, UseRate]:
    """Counts of other ingredients are ignored."""
    return dict(_learn(tuple(counts), tuple(sorted(ingredients))))


@lru_cache(maxsize=REMEMBERED)
def _learn(counts: tuple[Count, ...], ingredients: tuple[str, ...]) -> dict[str, UseRate]:
    table, kitchen = CountTable.of(counts, ingredients), _Prior.initial(len(ingredients))
    for _ in range(tuning.ROUNDS):
        # After a run of exact counts the fitted errors are near zero, and any real gap would be an outlier. So the
        # test for outliers never uses errors below the starting beliefs.
        errors = np.maximum(kitchen.scatters, tuning.SCATTER), max(kitchen.count_error, tuning.COUNT_ERROR)
        left_out = table.outliers(kitchen.usual, float(np.hypot(tuning.SPREAD, tuning.USUAL_RATIO_DEVIATION)), *errors)
        prior = np.full(len(ingredients), kitchen.usual), kitchen.variances
        filtered = run_filter(table, left_out, prior, kitchen.scatters, kitchen.count_error)
        fitted, kitchen = kitchen, kitchen.refitted(filtered)
    ratios, included = filtered.ratio.clip(tuning.LEAST_RATIO, tuning.MOST_RATIO), table.informative & ~left_out
    return {
        name: UseRate(
            ratio=Estimate(float(ratios[k]), float(np.sqrt(max(filtered.variance[k], 0)))),
            scatter=float(fitted.scatters[k]),
            count_error=fitted.count_error,
            evidence=tuple(table.place[included[:, k], k].tolist()),
            set_aside=tuple(table.place[left_out[:, k], k].tolist()),
        )
        for k, name in enumerate(ingredients)
    }


@dataclass(frozen=True)
class _Prior:
    usual: float
    spread: float
    count_error: float
    scatters: Floats
    variances: Floats
    """The prior variance of each ingredient's ratio about `usual`."""

    @classmethod
    def initial(cls, size: int) -> Self:
        return cls(
            tuning.USUAL_RATIO,
            tuning.SPREAD,
            tuning.COUNT_ERROR,
            np.full(size, tuning.SCATTER),
            np.full(size, tuning.SPREAD**2 + tuning.USUAL_RATIO_DEVIATION**2),
        )

    def refitted(self, filtered: Filtered) -> Self:
        learned = np.clip(1 - filtered.variance / self.variances, 0, 1)
        away = filtered.ratio - self.usual
        # What an ingredient's counts alone would say is `away / learned`, with a precision of `learned / variances`.
        reach = tuning.MOST_INFLUENCE * np.sqrt(learned) * max(self.spread, tuning.SPREAD)
        precision = 1 / tuning.USUAL_RATIO_DEVIATION**2 + (learned / self.variances).sum()
        pull = (tuning.USUAL_RATIO - self.usual) / tuning.USUAL_RATIO_DEVIATION**2 + (
            away.clip(-reach, reach) / self.variances
        ).sum()
        usual = self.usual + pull / precision
        square = (filtered.ratio - usual) ** 2 + filtered.variance
        spread = _pooled(
            tuning.SPREAD**2,
            tuning.BELIEF_WEIGHT,
            np.minimum(square, (tuning.MOST_INFLUENCE * self.spread) ** 2),
            learned,
        )
        variances = (tuning.DEGREES_OF_FREEDOM * spread + learned * square) / (
            tuning.DEGREES_OF_FREEDOM + learned
        ) + 1 / precision

        surprise = np.minimum(filtered.surprise, tuning.OUTLIER_DEVIATIONS**2)
        count_error = _pooled(
            tuning.COUNT_ERROR**2, tuning.BELIEF_WEIGHT, self.count_error**2 * surprise, filtered.from_counting
        )
        scattered, weights = self.scatters**2 * surprise, filtered.from_scatter
        scatter = _pooled(tuning.SCATTER**2, tuning.BELIEF_WEIGHT, scattered, weights)
        scatters = (tuning.KITCHEN_WEIGHT * scatter + (scattered * weights).sum(axis=0)) / (
            tuning.KITCHEN_WEIGHT + weights.sum(axis=0)
        )
        return type(self)(float(usual), spread**0.5, count_error**0.5, np.sqrt(scatters), variances)


def _pooled(belief: float, weight: float, values: Floats, weights: Floats) -> float:
    return float((weight * belief + (values * weights).sum()) / (weight + weights.sum() + EPSILON))
