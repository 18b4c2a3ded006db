"""Stock, day by day and lot by lot, in exact decimals. What expires first is used first."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from engine.snapshot import LONGEST_LIFE, Lot, Order, Snapshot

ZERO = Decimal(0)
# The last day of a lot that has no use-by date.
UNDATED = 10**9


class Source(IntEnum):
    """Where a lot comes from. Of two lots with one use-by date, the lower source is used first."""

    ON_HAND = 0
    COMMITTED = 1
    PROPOSED = 2


class Supply(NamedTuple):
    """A lot, usable from day `first` to day `last` of the window. Supplies sort into their order of use."""

    last: int
    source: Source
    first: int
    quantity: Decimal

    @property
    def is_on_the_shelf(self) -> bool:
        """In the kitchen, and neither cooking, thawing nor waiting to be thawed."""
        return self.source is Source.ON_HAND and not self.first


def on_hand(lot: Lot, start: date) -> Supply:
    last = (lot.use_by - start).days if lot.use_by else UNDATED
    return Supply(last, Source.ON_HAND, (lot.first_day(start) - start).days, lot.quantity or ZERO)


class ProjectedDay(NamedTuple):
    held: Decimal
    """The stock after the day's deliveries, before service."""
    short: Decimal
    expired: Decimal
    left: tuple[Decimal, ...]
    """Closing stock by `Source`."""


class Stock:
    """What each ingredient has on hand and on order. Expired lots and overdue commitments are not relied on."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._start = start = snapshot.start
        self._life = {item.id: item.shelf_life_days for item in snapshot.ingredients}
        self._offers = {offer.id: offer for offer in snapshot.offers}
        self._secured: dict[str, list[Supply]] = {ingredient: [] for ingredient in self._life}
        for lot in snapshot.lots:
            if (supply := on_hand(lot, start)).quantity and supply.last >= supply.first:
                self._secured[lot.ingredient].append(supply)
        for due in snapshot.commitments:
            first = (due.arrives - start).days
            last = (due.use_by - start).days if due.use_by else first + self._life[due.ingredient] - 1
            if due.quantity and 0 <= first < snapshot.days and last >= first:
                self._secured[due.ingredient].append(Supply(last, Source.COMMITTED, first, due.quantity))

    def proposed(self, order: Order) -> Supply:
        offer, first = self._offers[order.offer], (order.arrives - self._start).days
        return Supply(first + self._life[offer.ingredient] - 1, Source.PROPOSED, first, offer.pack_size * order.packs)

    def supplies(self, orders: Iterable[Order] = ()) -> dict[str, list[Supply]]:
        """Every ingredient's supplies with these orders added. Orders of a vanished offer or day bring nothing."""
        added = defaultdict(list)
        for order in orders:
            if order.offer in self._offers and order.arrives >= self._start:
                added[self._offers[order.offer].ingredient].append(self.proposed(order))
        return {ingredient: secured + added[ingredient] for ingredient, secured in self._secured.items()}


def project(supplies: Iterable[Supply], need: Sequence[Decimal]) -> list[ProjectedDay]:
    """Each day: deliveries arrive, `need` is served, and lots on their last day are thrown out."""
    lots = sorted(supplies)
    remaining = [lot.quantity for lot in lots]
    days = []
    for day, wanted in enumerate(need):
        held = expired = ZERO
        left = [ZERO] * len(Source)
        for index, (last, source, first, _) in enumerate(lots):
            if first <= day <= last and (quantity := remaining[index]):
                held += quantity
                taken = min(quantity, wanted)
                wanted -= taken
                remaining[index] = quantity = quantity - taken
                if last == day:
                    expired += quantity
                else:
                    left[source] += quantity
        days.append(ProjectedDay(held, wanted, expired, tuple(left)))
    return days


def shortage(supplies: Iterable[Supply], need: Sequence[Decimal]) -> list[Decimal]:
    """Each day's uncovered need: `project` without the stock figures, and several times quicker."""
    short = list(need)
    for last, _, first, quantity in sorted(supplies):
        for day in range(first, min(last + 1, len(short))):
            if short[day] >= quantity:
                short[day] -= quantity
                break
            quantity -= short[day]
            short[day] = ZERO
    return short


class Fate(NamedTuple):
    wasted: Decimal
    last_used: int | None
    """The last day on which any of the lot is taken."""


def fates(lots: Sequence[Supply], need: Sequence[Decimal], daily: float) -> list[Fate]:
    """What becomes of each lot, when the kitchen goes on using `daily` a day after `need` ends."""
    wanted, rate, found = list(need), Decimal(daily), {}
    supplied = ZERO  # the days after `need` ends that earlier lots already cover
    for place, (last, _, first, quantity) in sorted(enumerate(lots), key=lambda entry: entry[1]):
        last_used = None
        for day in range(first, min(last + 1, len(wanted))):
            if not quantity:
                break
            if wanted[day]:
                taken = min(quantity, wanted[day])
                wanted[day], quantity, last_used = wanted[day] - taken, quantity - taken, day
        if quantity and rate and (days_left := min(last + 1 - len(wanted), LONGEST_LIFE) - supplied) > 0:
            taken = min(quantity, rate * days_left)
            quantity, supplied = quantity - taken, supplied + taken / rate
            last_used = len(wanted) + math.ceil(round(supplied, 6)) - 1
        found[place] = Fate(quantity if last < UNDATED else ZERO, last_used)
    return [found[place] for place in range(len(lots))]
