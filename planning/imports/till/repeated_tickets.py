"""Telling whether posts to the API and another account of the same day are of one till or of two.

Nobody is there to ask, so the tickets decide. A ticket's twin is one of the other account, within a sitting of it, that
has the same number and a dish in common, or failing that the same portions of the same dishes. One twin may be chance.
The accounts are of one till if nearly every ticket in the hours that both cover has one.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from planning.imports.till.names import Names
from planning.imports.till.overlaps import SITTING, TillLine

LEAST_SHARE = 0.8
# With fewer twins than this, each must have the same number or the same minute.
ENOUGH_TWINS = 3


@dataclass
class Bill:
    """A ticket's lines, summed."""

    number: str
    first: int
    last: int
    portions: dict[int, Decimal] = field(default_factory=lambda: defaultdict(Decimal))

    def minutes_from(self, other: "Bill") -> int:
        return max(self.first - other.last, other.first - self.last, 0)


class Twins(NamedTuple):
    posted: Bill
    other: Bill


def bills_of(lines: Iterable[TillLine], names: Names) -> dict[str, Bill]:
    """By number. Only matched dishes count, since two accounts may call the rest by different names."""
    bills: dict[str, Bill] = {}
    for line in lines:
        if line.ticket and (minute := line.minute):
            bill = bills.get(line.ticket) or bills.setdefault(line.ticket, Bill(line.ticket, minute, minute))
            bill.first, bill.last = min(bill.first, minute), max(bill.last, minute)
            for dish_id, each in names.by_id[line.name_id].portions.items() if Decimal(line.quantity) else ():
                bill.portions[dish_id] += each * Decimal(line.quantity)
    return bills


def repeated(posted: Mapping[str, Bill], others: Mapping[str, Bill]) -> list[Twins]:
    """Empty if the accounts are of two tills. `others` may list a ticket under its id as well as its number."""
    # A till whose sales were taken back has only voids left, which say nothing of the posts.
    if not (posted and any(bill.portions for bill in others.values())):
        return []
    twins = [
        Twins(bill, others[number]) for number, bill in posted.items() if _may_be_the_same(bill, others.get(number))
    ]
    by_number = len(twins)
    alike = _alike(*_single(posted, others, twins))
    # Where the accounts number their tickets in one way, another number is another ticket.
    twins += alike if len(alike) > by_number else []
    if len(twins) < ENOUGH_TWINS and any(one.minutes_from(other) for one, other in twins[by_number:]):
        return []
    ours, theirs = _single(posted, others, twins)
    (began, ended), (other_began, other_ended) = _span(posted), _span(others)
    # A ticket that is still open has been posted, and may not be in the other account yet.
    odd = sum(other_began <= bill.first and bill.last < other_ended - SITTING for bill in ours)
    odd += sum(began <= bill.first and bill.last <= ended for bill in theirs)
    return twins if len(twins) >= LEAST_SHARE * (len(twins) + odd) else []


def _may_be_the_same(bill: Bill, other: Bill | None) -> bool:
    if not other or bill.minutes_from(other) > SITTING:
        return False
    is_void = not (bill.portions and other.portions)
    return is_void or not bill.portions.keys().isdisjoint(other.portions)


def _single(
    posted: Mapping[str, Bill], others: Mapping[str, Bill], twins: list[Twins]
) -> tuple[list[Bill], list[Bill]]:
    """Those of each account that sold something and have no twin, earliest first."""

    def left(bills: Mapping[str, Bill], taken: set[str]) -> list[Bill]:
        found = (bill for name, bill in bills.items() if name == bill.number and bill.portions and name not in taken)
        return sorted(found, key=lambda bill: (bill.first, bill.number))

    return left(posted, {pair.posted.number for pair in twins}), left(others, {pair.other.number for pair in twins})


def _alike(posted: list[Bill], others: list[Bill]) -> list[Twins]:
    """Each goes with the earliest that is free, which pairs off as many as can be."""
    waiting: dict[object, deque[Bill]] = defaultdict(deque)
    for other in others:
        waiting[frozenset(other.portions.items())].append(other)
    twins = []
    for bill in posted:
        queue = waiting[frozenset(bill.portions.items())]
        while queue and queue[0].last < bill.first - SITTING:
            queue.popleft()
        if queue and bill.minutes_from(queue[0]) <= SITTING:
            twins.append(Twins(bill, queue.popleft()))
    return twins


def _span(bills: Mapping[str, Bill]) -> tuple[int, int]:
    return min(bill.first for bill in bills.values()), max(bill.last for bill in bills.values())
