"""Small further batches, which Today keeps quiet about during service.

The rest of a day's trade is reckoned by the clock, so every lunch rush looks like a busy day and the lull undoes it.
A real shortfall grows as a share of what is still needed, and so reaches Today while there is some left.
"""

from collections.abc import Sequence
from decimal import Decimal

from planning.prep.rows import PrepRow

SMALL_SHARE = Decimal("0.25")


def is_top_up(row: PrepRow, rows: Sequence[PrepRow]) -> bool:
    """It has been made today and is nearly enough, or is wanted only for such a batch of another prep."""
    if not row.is_to_make or row.needs_count or row.lead_days or row.booked:
        return False
    takers = {other.prep: other for other in rows}
    spared = sum(quantity for prep, quantity in row.goes_into if is_top_up(takers[prep], rows))
    is_made = any(batch.day == row.day for batch in row.made) or (row.assumed and row.assumed.day == row.day)
    return bool(is_made or spared) and row.gap - spared <= SMALL_SHARE * (row.line.needed - spared)
