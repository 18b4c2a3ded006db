"""One later delivery as it is put together, within pack limits and the room left in storage."""

import numpy as np

from engine.procurement.economic.arrays import Floats, Ints, rank_within, whole_packs
from engine.procurement.economic.larder import Larder
from engine.procurement.economic.market import Market


class Basket:
    def __init__(self, market: Market, larder: Larder, option: Ints, plan: Floats, room: Floats) -> None:
        """`option` is what the slot sells, each ingredient's best offer first. `plan` may hold some of it already."""
        self._options, self._larder, self._option, self._room = market.options, larder, option, np.maximum(room, 0)
        self._item, self._size = market.options.item[option], market.options.size[option]
        self._held, self._packs = plan[option], np.zeros(len(option))

    @property
    def quantities(self) -> Floats:
        return np.bincount(self._item, self._packs * self._size, len(self._larder.life)).astype(float)

    @property
    def premium(self) -> float:
        return float(self._packs @ self._options.premium[self._option])

    def fill(self, *targets: Floats, standing: Floats) -> None:
        """Work up to the last of the rising `targets`, so that scarce room goes to the first.

        A `standing` line stays as it is while it covers the second target and is not far above the last.
        """
        kept = standing[self._option] * self._size
        least, most = targets[1][self._item], targets[-1][self._item]
        stands = (kept > 0) & (most > 0) & (kept >= least) & (kept < 2 * most - least + self._size)
        self._add(np.flatnonzero(stands), standing[self._option][stands])
        settled = self.quantities > 0
        order = np.argsort(self._item, kind="stable")
        rank = rank_within(self._item[order])
        for target in targets if len(self._room) else targets[-1:]:
            for turn in range(rank.max(initial=0) + 1):
                lines = order[rank == turn]
                self._add(
                    lines, whole_packs(((target - self.quantities) * ~settled)[self._item[lines]], self._size[lines])
                )

    def pad(self, minimum: float, keepable: Floats) -> bool:
        """Reach `minimum`: with what will be used in time, then with what keeps longest. False if it cannot."""
        price = self._options.price[self._option]
        order = np.lexsort((self._options.premium[self._option] / (price + 1e-9), -self._larder.life[self._item]))
        for in_time in (True, False):
            for line in order[price[order] > 0].tolist():
                gap = minimum - (self._held + self._packs) @ price
                if gap < 1e-7:
                    return True
                packs = np.ceil(gap / price[line] - 1e-9)
                if in_time:
                    packs = min(packs, (keepable - self.quantities)[self._item[line]] // self._size[line])
                self._add(np.array([line]), np.array([packs]))
        return bool((self._held + self._packs) @ price > minimum - 1e-7)

    def put_into(self, plan: Floats) -> Floats:
        plan[self._option] += self._packs
        return self.quantities

    def _add(self, lines: Ints, packs: Floats) -> None:
        lines, packs = lines[packs > 0], packs[packs > 0]
        before = (self._held + self._packs)[lines]
        extra = self._options.allowed(self._option[lines], before + packs) - before
        space = self._larder.space[:, self._item[lines]] * self._size[lines]
        for place in np.flatnonzero(space.any(axis=0)).tolist():
            stores = space[:, place] > 0
            fits = min(extra[place], np.floor((self._room[stores] / space[stores, place]).min() + 1e-10))
            extra[place] = max(fits, 0) * (before[place] + fits >= self._options.least[self._option[lines[place]]])
            self._room = self._room - extra[place] * space[:, place]
        self._packs[lines] += extra
