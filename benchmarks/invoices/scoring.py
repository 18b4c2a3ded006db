"""Compare a reading with the bill that was printed and the order behind it.

Lines are paired with the order by ReStock's own matching. A paired line is flagged if, by the figures that were read,
it costs more than was agreed or bills more than was delivered.
"""

from collections import Counter
from decimal import Decimal
from random import Random

from benchmarks.invoices.bills import BUYER, Bill, Billed
from planning.invoices.matching import match_lines
from planning.invoices.reading.result import ExpectedLine, Line, LineKind, Prior, Reading

_WEIGHT_ALLOWED = Decimal("1.05")
_ROUNDING = Decimal("1.002")


def prior_of(bill: Bill, order: list[Billed]) -> Prior:
    """The kitchen knows its goods by name alone, as it does before a supplier's first invoice."""
    lines = tuple(ExpectedLine(name=each.name, quantity=each.ordered, unit_price=each.agreed) for each in order)
    return Prior(lines=lines, near=bill.date, suppliers=(bill.terms.supplier,), buyer=BUYER)


def order_of(bill: Bill) -> list[Billed]:
    """Not in the invoice's order."""
    return Random(bill.number).sample(bill.lines, len(bill.lines))


def score(bill: Bill, reading: Reading) -> Counter[str]:
    order = order_of(bill)
    goods = [line for line in reading.lines if line.kind is LineKind.GOODS]
    matches = match_lines(goods, prior_of(bill, order).lines)
    paired = {match.expected: line for line, match in zip(goods, matches, strict=True) if match}
    counts = Counter(invoices=1, lines=max(len(order), len(goods)))
    for at, billed in enumerate(order):
        line = paired.get(at)
        is_flagged = line is not None and _costs_too_much(line, billed)
        is_doubted = line is not None and bool(line.doubts)
        counts["matched"] += line is not None and (line.quantity, line.amount) == (billed.quantity, billed.amount)
        if billed.overcharge:
            counts["planted"] += 1
            counts["flagged" if is_flagged else "doubted" if is_doubted or reading.doubts else "missed"] += 1
        else:
            counts["false flags"] += is_flagged

    read = Counter((line.quantity or Decimal(0), line.amount) for line in goods)
    printed = Counter((line.quantity, line.amount) for line in bill.lines)
    has_doubts = bool(reading.doubts or any(line.doubts for line in reading.lines))
    counts["right"] = (read & printed).total()
    counts["headers"] = (reading.number, reading.date, reading.total) == (bill.number, bill.date, bill.total)
    counts["silent"] = not has_doubts and (read != printed or reading.total != bill.total)
    if not any(line.overcharge for line in bill.lines):
        counts["honest"] = 1
        counts["false alarms"] = (
            has_doubts or bool(counts["false flags"]) or None in matches or len(paired) < len(order)
        )
    return counts


def _costs_too_much(line: Line, billed: Billed) -> bool:
    quantity = line.quantity or 1
    delivered = billed.ordered * billed.in_a_case * (_WEIGHT_ALLOWED if billed.weight else 1)
    return quantity > delivered or line.amount > quantity * billed.agreed / billed.in_a_case * _ROUNDING + Decimal(
        "0.01"
    )
