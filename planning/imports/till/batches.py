"""Cutting a file's days into batches, each small enough for one short transaction."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date

from django.db.models import Count, Sum, TextField
from django.db.models.functions import Cast, Length

from planning.branches.models import Branch
from planning.imports.models import Summary
from planning.imports.till.customer_orders import TICKETS_KEPT
from planning.ledger.backfill import needs_backfill

# Work is counted in lines. A batch of this many takes about a seventh of a second.
BATCH_LINES = 10_000
LINES_FOR_A_DAY = 150
# A recent line also becomes a row of a customer order.
RECENT_TIMES = 8
LINES_A_TICKET = 5
BYTES_A_LINE = 50


def is_long(branch: Branch, adding: Mapping[date, int], summaries: Iterable[Summary]) -> bool:
    """Whether the work is too much for one transaction, or would be for those who read stock after it."""
    first = min([*adding, *(summary.first_day for summary in summaries)], default=date.max)
    return needs_backfill(branch, first) or len(batches(branch, adding)) > 1


def batches(branch: Branch, adding: Mapping[date, int]) -> list[list[date]]:
    """Oldest first. `adding` is the lines that each day gains, beside those that it holds. A day is never split."""
    if not adding:
        return []
    lines, within = Counter(adding), {"day__range": (min(adding), max(adding))}
    sizes = branch.extracts.filter(**within).values_list("day").annotate(size=Sum(Length(Cast("lines", TextField()))))
    tickets = branch.till_tickets.filter(**within).values_list("day").annotate(tickets=Count("id"))
    lines.update({day: size // BYTES_A_LINE for day, size in sizes})
    lines.update({day: count * LINES_A_TICKET for day, count in tickets})
    found: list[list[date]] = []
    recent, room = branch.today() - TICKETS_KEPT, 0
    for day in sorted(adding):
        work = LINES_FOR_A_DAY + lines[day] * (RECENT_TIMES if day >= recent else 1)
        if work > room:
            found.append([])
            room = BATCH_LINES
        found[-1].append(day)
        room -= work
    return found
