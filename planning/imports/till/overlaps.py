"""Laying a newer account of a day over an older one, so that no sale counts twice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

# With this many lines alike to the minute, two accounts are of the same sales, whatever their tickets are called.
RENUMBERED_LINES, RENUMBERED_SHARE = 20, 0.9


class Line(NamedTuple):
    minute: int | None
    """Of Unix time. Seconds are dropped, as they are whenever a spreadsheet saves the file again."""
    ticket: str
    name_id: int
    quantity: str
    modifier_ids: Sequence[int]
    price: str | None


Identity = Callable[[Line], Hashable]
"""The same for two names of one dish."""


def overlay(held: list[Line], newer: list[Line], identity: Identity, *, whole_day: bool) -> list[Line]:
    """A newer line replaces the held lines of the same dish, ticket and minute, as far as both accounts give those."""
    if not held:
        return newer
    trust_tickets = not _is_renumbered(held, newer, identity)
    dishes = _grouped(held, identity)
    for dish, lines in _grouped(newer, identity).items():
        before = dishes[dish]
        by_ticket = trust_tickets and all(line.ticket for line in before + lines)
        by_minute = all(line.minute for line in before + lines)
        if by_ticket or by_minute:
            replaced = {(by_ticket and line.ticket, by_minute and line.minute) for line in lines}
            kept = [line for line in before if (by_ticket and line.ticket, by_minute and line.minute) not in replaced]
            dishes[dish] = kept + lines
        elif whole_day or _total(lines) >= _total(before):
            # Part of a day cannot be placed within a bare total, so it stands only where it is the larger.
            dishes[dish] = lines
    return [line for lines in dishes.values() for line in lines]


def reused_tickets(held: list[Line], newer: list[Line], identity: Identity) -> list[str]:
    """Numbers that both accounts have, with different contents."""

    def contents(lines: list[Line]) -> dict[Hashable, Decimal]:
        return {dish: _total(alike) for dish, alike in _grouped(lines, identity).items()}

    before, after = (_grouped(lines, lambda line: line.ticket) for lines in (held, newer))
    shared = (ticket for ticket in after if ticket and ticket in before and before[ticket] != after[ticket])
    return [str(ticket) for ticket in shared if contents(before[ticket]) != contents(after[ticket])]


def _is_renumbered(held: list[Line], newer: list[Line], identity: Identity) -> bool:
    if min(len(held), len(newer)) < RENUMBERED_LINES:
        return False
    if {line.ticket for line in held} & {line.ticket for line in newer}:
        return False
    before, after = (Counter((line.minute, identity(line)) for line in lines if line.minute) for lines in (held, newer))
    return (before & after).total() >= RENUMBERED_SHARE * min(len(held), len(newer))


def _grouped(lines: Iterable[Line], key: Identity) -> defaultdict[Hashable, list[Line]]:
    groups = defaultdict(list)
    for line in lines:
        groups[key(line)].append(line)
    return groups


def _total(lines: Iterable[Line]) -> Decimal:
    return sum((Decimal(line.quantity) for line in lines), Decimal(0))
