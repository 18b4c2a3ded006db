"""How much each store can take of the stock that a projection holds, day by day.

A projection holds a lot only from the day on which it can be used. One that is thawing or cooking is on the shelf
before that, and one that is frozen never is. The frozen stock that is left on a day depends on the plan, so the store
is credited with the least that it can be: what remains if all the use before that day was taken from it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal

from engine.projection import ZERO
from engine.snapshot import Lot, Snapshot


def daily_capacities(snapshot: Snapshot, need: Mapping[str, Sequence[Decimal]]) -> dict[str, list[Decimal]]:
    """By storage limit. Only the ingredients of `need` count."""
    lots = defaultdict(list)
    for lot in snapshot.lots:
        if lot.ingredient in need and (lot.frozen or lot.usable_from):
            lots[lot.ingredient].append(lot)
    capacities = {limit.id: [limit.capacity] * snapshot.days for limit in snapshot.storage}
    for limit in snapshot.storage:
        for name in lots.keys() & limit.space.keys():
            for day, quantity in enumerate(_elsewhere(snapshot, lots[name], need[name])):
                capacities[limit.id][day] += quantity * limit.space[name]
    return capacities


def _elsewhere(snapshot: Snapshot, lots: Sequence[Lot], need: Sequence[Decimal]) -> Iterator[Decimal]:
    """For each day, what a projection holds that is not in the store, less what is there that it does not hold."""
    for place, day in enumerate(snapshot.window):
        frozen = waiting = ZERO
        for lot in lots:
            first = lot.first_day(snapshot.start)
            if lot.quantity and max(first, day) <= (lot.use_by or date.max):
                frozen += lot.quantity * (lot.frozen and first <= day)
                waiting += lot.quantity * (not lot.frozen and day < first)
        yield max(ZERO, frozen - sum(need[:place], ZERO)) - waiting
