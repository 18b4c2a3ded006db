"""One prep's lots on many paths of demand at once. What expires first is used first."""

from bisect import insort
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats
from engine.projection import Supply


@dataclass
class SampledLots:
    paths: int
    lots: list[tuple[int, int, Floats]]
    """The last day, the first day, and what is left on each path."""

    @classmethod
    def of(cls, supplies: Iterable[Supply], paths: int) -> Self:
        return cls(paths, [(lot.last, lot.first, np.full(paths, float(lot.quantity))) for lot in sorted(supplies)])

    def add(self, first: int, last: int, quantity: Floats | float) -> None:
        if np.any(quantity):
            insort(self.lots, (last, first, np.zeros(self.paths) + quantity), key=lambda lot: lot[0])

    def serve(self, day: int, wanted: Floats) -> Floats:
        """Gives what was lacking."""
        for last, first, left in self.lots:
            if first <= day <= last:
                taken = np.minimum(left, wanted)
                left -= taken
                wanted = wanted - taken
        self.lots = [lot for lot in self.lots if lot[0] > day and lot[2].any()]
        return wanted

    def held(self, first: int, last: int) -> Floats:
        """What is left of the lots that can be used on any of these days."""
        return sum((left for ends, begins, left in self.lots if begins <= last and ends >= first), np.zeros(self.paths))

    def lacking(self, day: int, wanted: Floats) -> Floats:
        """What one path's lots would leave unmet of `wanted`, which is (paths, days) from `day` on."""
        paths, unmet = len(wanted), wanted.copy()
        trial = SampledLots(paths, [(last, first, np.repeat(left, paths)) for last, first, left in self.lots])
        for ahead in range(wanted.shape[1]):
            if trial.lots:
                unmet[:, ahead] = trial.serve(day + ahead, wanted[:, ahead])
        return unmet
