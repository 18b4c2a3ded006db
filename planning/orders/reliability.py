"""Which suppliers bring less than was ordered, going by the receipts."""

from collections import defaultdict
from decimal import Decimal

from planning.branches.models import DAY, Branch
from planning.orders.models import ReceiptLine

PERIOD = 56 * DAY
MOST_LINES = 60
# One short delivery is an accident.
HABIT = 2


def recent_fills(branch: Branch) -> dict[int, list[Decimal]]:
    """For each supplier that often delivers short, the share that came of each recent line, oldest first.

    Only a line's first delivery counts, since a kitchen goes without until the rest follows.
    """
    received = ReceiptLine.objects.filter(
        receipt__branch=branch, receipt__fact__day__gte=branch.today() - PERIOD, order_line__packs__gt=0
    )
    firsts: dict[int, dict[int | None, ReceiptLine]] = defaultdict(dict)
    for line in received.select_related("receipt", "order_line").order_by("id"):
        firsts[line.receipt.supplier_id].setdefault(line.order_line_id, line)
    fills = {}
    for supplier, lines in firsts.items():
        shares = {line: _share(line) for line in list(lines.values())[-MOST_LINES:]}
        if len({line.receipt.order_id for line, share in shares.items() if share < 1}) >= HABIT:
            fills[supplier] = list(shares.values())
    return fills


def _share(line: ReceiptLine) -> Decimal:
    """Refused packs and substitutes did not come."""
    ordered = line.order_line
    assert ordered
    return round(min(ordered.filled_by(line) / (ordered.packs * ordered.pack_size), Decimal(1)), 2)
