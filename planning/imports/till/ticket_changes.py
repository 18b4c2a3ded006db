"""Settling a few tickets by their difference alone, so that one costs the same however many came before it.

It must leave what `settle` would, which a ticket that overlaps a file or another feed needs.
Callers hold the branch's lock.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal

from planning.branches.models import User
from planning.imports.models import Feed, TillDay
from planning.imports.till.customer_orders import TICKETS_KEPT, restate_tickets
from planning.imports.till.day_lines import TillPosting, sold_in, times_of
from planning.imports.till.names import Names
from planning.imports.till.overlaps import TillLine
from planning.imports.till.part_day_files import PartDayFiles
from planning.imports.till.recording import record_days
from planning.imports.till.settling import has_summaries, settle, timed_days
from planning.imports.till.summaries import reconcile_summaries
from planning.ledger.sale_times import Times, summed
from planning.ledger.services.sale_times import add_sale_times

NOTE = "From the till"


@dataclass
class TicketChange:
    """All the lines of some of a day's ticket numbers, before and after."""

    before: list[TillLine] = field(default_factory=list)
    after: list[TillLine] = field(default_factory=list)
    until: datetime | None = None
    """The latest of their times. None closes the day."""
    names: Sequence[str] = ()
    """Their numbers and ids, if they are a connected till's."""
    extract_ids: Sequence[int] = ()
    """Their earlier posts, if they are the API's."""


def settle_namesakes(actor: User, names: Names) -> None:
    """Call it before any ticket is stored or read, since it changes which of their lines are of one dish."""
    if matched := names.match_namesakes():
        settle(actor, names, note=NOTE, renamed=matched)


def settle_changes(actor: User, names: Names, feed: Feed, changes: Mapping[date, TicketChange]) -> TillPosting:
    """The tickets are stored already."""
    branch, revision = names.branch, names.branch.revision
    known = {row.day: row for row in branch.till_days.filter(day__in=changes)}
    mixed = {day for day, row in known.items() if not _only_adds(changes[day], row, feed)}
    result = settle(actor, names, note=NOTE, days=mixed, by_ticket=True) if mixed else TillPosting()
    rows = {day: known.get(day) or TillDay(branch=branch, day=day, feed=Feed.NOTHING) for day in changes.keys() - mixed}
    was_until = {day: row.until for day, row in rows.items()}
    for day, row in rows.items():
        _apply(changes[day], row, feed)
    recent = {day: changes[day].after for day in rows if day >= branch.today() - TICKETS_KEPT}
    restate_tickets(actor, names, recent, {day: changes[day].before for day in recent})
    record_days(actor, names, dict(sorted(rows.items())), was_until, NOTE, by_ticket=True)
    times = {day: _gain_in_times(changes[day], names) for day in timed_days(branch, rows)}
    add_sale_times(actor=actor, branch=branch, days=times, is_revised=branch.revision > revision)
    if rows and has_summaries(branch, rows):
        reconcile_summaries(actor, names, NOTE)
    result.days = sorted([*result.days, *rows.values()], key=lambda row: row.day)
    return result


def _only_adds(change: TicketChange, row: TillDay, feed: Feed) -> bool:
    """Whether the tickets count beside the rest of the day, whatever that holds."""
    if feed == Feed.LIVE and row.is_read and not change.after:
        # If these were the till's last sales of the day, a file that they hid counts again.
        return False
    if row.feed != Feed.OTHER:
        return row.feed in (feed, Feed.NOTHING)
    extracts, tickets = row.branch.extracts.filter(day=row.day), row.branch.till_tickets.filter(day=row.day)
    other_feed = tickets if feed == Feed.POSTS else extracts.filter(ticket__gt="")
    if (feed == Feed.LIVE and row.is_read) or other_feed.exists():
        return False
    files = PartDayFiles.among(extracts.filter(ticket=""))
    return bool(files and files.come_before([*change.before, *change.after], change.names, change.extract_ids))


def _apply(change: TicketChange, row: TillDay, feed: Feed) -> None:
    before, after = sold_in(change.before), sold_in(change.after)
    for key in before.keys() | after.keys():
        quantity = Decimal(row.sold.pop(key, 0)) + after.get(key, 0) - before.get(key, 0)
        if quantity or key in after:
            row.sold[key] = str(max(quantity, Decimal(0)))
    if not change.until or (feed == Feed.LIVE and row.is_read):
        row.until = None
    elif row.feed == Feed.NOTHING:
        row.until = change.until
    elif row.until:
        row.until = max(row.until, change.until)
    row.feed = feed if row.feed == Feed.NOTHING else row.feed


def _gain_in_times(change: TicketChange, names: Names) -> Times:
    before = times_of(change.before, names)
    taken = {dish: {minute: -count for minute, count in sales.items()} for dish, sales in before.items()}
    return summed([times_of(change.after, names), taken])
