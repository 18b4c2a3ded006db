"""For each ingredient and day, the deliveries that could bring it, best first."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.procurement.economic.arrays import NEVER, TINY, Flags, Floats, Ints, cheapest_first
from engine.procurement.economic.cover import Cover, Rescue
from engine.procurement.economic.market import Market

TYPICAL_COVER = 3
NONE = -1
SHARING = 0.4
PAD = 0.6


@dataclass(frozen=True)
class Sources:
    market: Market
    ranked: Ints
    """(rank, day, ingredient): the best option of each slot. `NONE` fills the rest."""
    premium: Floats
    """By option, for one unit. This and the next two end with an entry for `NONE`."""
    lump: Floats
    """What ordering at all costs: the part of the smallest order that will spoil."""
    rescue_fee: Floats
    rescue_cost: Floats
    """What a day's supply out of turn costs in all."""
    padding: Floats
    """By slot: the share that is lost of goods bought only to reach its minimum."""

    @classmethod
    def of(cls, market: Market, cover: Cover) -> Self:
        options, slots, items = market.options, market.slots, len(market.value)
        item, day, life = options.item, options.day, cover.life[options.item]
        typical = cover.stretch(item, day, np.minimum(life, TYPICAL_COVER)).mean + TINY
        today = cover.stretch(item, day, np.ones_like(day), slots.blind_days[options.slot])
        smallest = options.least * options.size
        lump = cover.value[item] * cover.stretch(item, day, life).below(smallest)
        lump += options.premium / options.size * np.maximum(smallest - typical, 0)
        # What a limited offer cannot bring is taken to cost half as much again.
        beyond_limit = np.maximum(1 - options.most * options.size / typical, 0)
        premium = options.premium / options.size + beyond_limit * cover.value[item] / 2
        score = premium * typical + lump

        order, rank = cheapest_first(options.slot * items + item, score)
        best = order[rank == 0]
        order, rank = cheapest_first(day[best] * items + item[best], score[best])
        ranked = np.full((rank.max(initial=0) + 1, cover.days, items), NONE)
        ranked[rank, day[best[order]], item[best[order]]] = best[order]

        spend = (typical * cover.value[item])[best] + TINY
        spoilage = np.minimum(2 / life, PAD) + options.premium / (options.price + TINY)
        total = np.bincount(options.slot[best], spend, len(slots)) + TINY
        padding = np.bincount(options.slot[best], spend * spoilage[best], len(slots)) / total
        lines = np.maximum(np.bincount(options.slot[best], minlength=len(slots)), 1)
        rescue_fee = ((slots.fee + padding * slots.minimum) / lines**SHARING)[options.slot] + lump
        rescue_cost = rescue_fee + premium * today.mean / 2 + cover.value[item] * today.scale
        return cls(
            market, ranked, np.append(premium, 0), np.append(lump, NEVER), np.append(rescue_fee, NEVER),
            np.append(rescue_cost, NEVER), padding,
        )  # fmt: skip

    def among(self, slots: Flags) -> Flags:
        """Which of `ranked` lie in these slots."""
        return np.append(slots[self.market.options.slot], False)[self.ranked]

    def regular(self, scheduled: Flags) -> Ints:
        """(day, ingredient): the best option among the scheduled slots."""
        usable = self.among(scheduled)
        return self._pick(usable, usable.argmax(axis=0))

    def fallback(self, slots: Flags) -> Ints:
        """(day, ingredient): the best option among these slots for a top-up out of turn."""
        usable = self.among(slots)
        return self._pick(usable, np.where(usable, self.rescue_cost[self.ranked], np.inf).argmin(axis=0))

    def rescue(self, option: Ints) -> Rescue:
        return Rescue(self.rescue_fee[option], self.premium[option])

    def _pick(self, usable: Flags, rank: Ints) -> Ints:
        return np.where(usable.any(axis=0), np.take_along_axis(self.ranked, rank[None], axis=0)[0], NONE)
