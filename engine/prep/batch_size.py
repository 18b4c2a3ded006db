"""How much to make on one morning: a newsvendor rule for stock that lasts more than one period.

Making q units costs, on average over the sampled paths,

    margin × (gap - q)⁺  +  cost × (q - usable)⁺  +  CARRYING × cost × (q - gap)⁺

`gap` is the demand that the present stock leaves unmet before the next batch could be ready. `usable` is the demand
that it leaves unmet over the new batch's whole life. Later batches are used after this one, so what is wasted of it
does not depend on them. Charging waste to the batch that causes it is the usual myopic rule for perishable stock.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.prep import tuning
from engine.prep.worth import Worth


def steps_to_cover(amounts: Floats | float, step: float) -> Floats:
    return np.asarray(np.maximum(np.ceil(np.divide(amounts, step) - tuning.ROUNDING), 0))


def quantile(sample: Floats, level: float) -> float:
    """One of the sample's own values. It is many times quicker than `np.quantile` on so few."""
    return float(np.sort(sample)[int(level * len(sample))])


@dataclass(frozen=True)
class BatchChoice:
    gap: Floats
    usable: Floats
    step: float
    """The least amount that can be made."""

    def best_steps(self, worth: Worth, *, certain_gap: float) -> int:
        """What is booked is always covered, and so is the service level of a dish that must not run out."""
        least = steps_to_cover(
            max(certain_gap, quantile(self.gap, worth.service_level) if worth.service_level else 0), self.step
        )
        if not (most := quantile(self.gap, tuning.SAFEST)):
            return int(least)
        # The cost is convex and piecewise linear, so the best whole number is beside one of its corners.
        corners = steps_to_cover(np.minimum(np.concatenate([self.gap, self.usable]), most), self.step)
        steps = np.unique(np.maximum(np.concatenate([corners, corners - 1]), least))
        made = steps[:, None] * self.step
        lost, wasted = np.maximum(self.gap - made, 0), np.maximum(made - self.usable, 0)
        costs = worth.margin * lost + worth.cost * (wasted + tuning.CARRYING * np.maximum(made - self.gap, 0))
        return int(steps[costs.mean(axis=1).argmin()])

    def risk(self, steps: float) -> float:
        """The chance of running out before the next batch."""
        return float((steps_to_cover(self.gap, self.step) > steps).mean())

    def waste(self, steps: float) -> float:
        return float(np.maximum(steps * self.step - self.usable, 0).mean())
