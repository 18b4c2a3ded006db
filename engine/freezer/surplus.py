"""Stock that would pass its date unused, and how much of it each remedy would save. Days count from the first need."""

import math
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from engine.prep.contract import PrepLine
from engine.projection import ZERO, Source, Supply, fates, shortage
from engine.snapshot import Batch

WEEK = 7
# A lot that this much more trade would use up is not worth a warning.
BUSIER = Decimal("1.15")
# A kitchen can hope to sell as many more portions as it sells anyway, within these bounds.
FEW_PORTIONS, MANY_PORTIONS = 10, 50
# A remedy that saves a smaller share of the surplus is not worth the trouble.
WORTH_DOING = Decimal("0.25")


class Unused(NamedTuple):
    last: int
    """The last day on which it can be used."""
    quantity: Decimal


def unused(supplies: Sequence[Supply], need: Sequence[Decimal]) -> list[Unused]:
    """What is on hand and would spoil at expected demand, and some of it in busier days too. Soonest first."""
    expected, if_busy = _wasted(supplies, need), _wasted(supplies, [wanted * BUSIER for wanted in need])
    return [Unused(last, quantity) for last, quantity in sorted(expected.items()) if if_busy[last]]


def _wasted(supplies: Sequence[Supply], need: Sequence[Decimal]) -> dict[int, Decimal]:
    week = need[-WEEK:]
    wasted: dict[int, Decimal] = defaultdict(Decimal)
    for lot, fate in zip(supplies, fates(supplies, need, float(sum(week, ZERO) / len(week))), strict=True):
        if lot.source is Source.ON_HAND:
            wasted[lot.last] += fate.wasted
    return wasted


def more_portions(surplus: Unused, each: Decimal, need: Sequence[Decimal]) -> int:
    """Of a dish that takes `each`, up to all of it. 0 if the kitchen does not open in time, or they save little."""
    anyway = sum(need[: max(surplus.last + 1, 0)], ZERO)
    portions = min(math.ceil(surplus.quantity / each), max(FEW_PORTIONS, int(anyway / each)), MANY_PORTIONS)
    return portions if anyway and portions * each >= WORTH_DOING * surplus.quantity else 0


def more_batches(surplus: Unused, each: Decimal, batch: Batch, line: PrepLine, held: Sequence[Supply]) -> Decimal:
    """Of a prep whose batch takes `each`, to start on the first day: no more than would all be used in time.

    The batches that are planned up to the lot's date draw on it already, so only use beyond theirs saves any.
    """
    life = (line.use_by - line.ready).days + 1

    def made(day: int, batches: Decimal) -> Supply:
        return Supply(day + batch.lead_days + life - 1, Source.PROPOSED, day + batch.lead_days, batches * batch.makes)

    if surplus.last < 0 or not line.is_making_day or line.unknown:
        return ZERO
    supplies = [*held, *(made(day, batches) for day, batches in enumerate(line.daily_batches[: surplus.last + 1]))]
    unmet = sum(shortage(supplies, line.daily_use)[batch.lead_days : batch.lead_days + life], ZERO)
    return round(min(unmet / batch.makes, surplus.quantity / each) / batch.step, 6) // 1 * batch.step
