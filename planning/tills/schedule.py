"""What to read from a till next, and which days that completes. A reading is one question, over one or more pages."""

from datetime import date, datetime, timedelta
from enum import StrEnum

from pydantic import BaseModel, ConfigDict

from planning.branches.models import DAY
from planning.tills.interface import Json
from planning.tills.models import Connection

# A ticket can reach a vendor's search some minutes after the time that it bears.
OVERLAP = timedelta(minutes=10)
# A till that was offline sends its tickets up to this long after, perhaps under their old times.
LATEST = timedelta(hours=72)
LONGEST_RANGE = timedelta(days=7)
MENU_EVERY = timedelta(hours=1)
SECOND = timedelta(seconds=1)


class ReadingKind(StrEnum):
    MENU = "menu"
    NEW = "new"
    DUE = "due"
    LATE = "late"
    HISTORY = "history"


class Reading(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: ReadingKind
    since: datetime
    until: datetime
    cursor: Json | None = None


def next_reading(connection: Connection, now: datetime) -> Reading | None:
    """History comes last and runs backwards, so today's sales and the most useful weeks never wait for the rest."""
    branch, read_until = connection.branch, connection.read_until
    if connection.reading_json:
        return Reading.model_validate(connection.reading_json)
    if not connection.menu_read_at or abs(now - connection.menu_read_at) >= MENU_EVERY:
        return Reading(kind=ReadingKind.MENU, since=now, until=now)
    if read_until > now + OVERLAP:
        # The clock was wrong and has been put back, so nothing since the last sale can be taken as read.
        return _onward(ReadingKind.NEW, min(connection.last_sale_at or connection.read_from, now) - OVERLAP, now)
    if now - read_until >= connection.till.poll_every:
        return _onward(ReadingKind.NEW, read_until - OVERLAP, now)
    if due := _orders_due(connection):
        # A till need not report an order again when its time comes, so it is asked for by when it was last changed.
        changed = min(due.values())
        return Reading(kind=ReadingKind.DUE, since=changed - SECOND, until=changed + SECOND)
    if branch.business_day(connection.reread_at) < branch.business_day(now):
        return _onward(ReadingKind.LATE, connection.reread_at - LATEST - OVERLAP, now)
    if not connection.has_history:
        day_before = branch.service(connection.first_day - DAY)[0]
        since = max(connection.read_from - LONGEST_RANGE, day_before)
        return Reading(kind=ReadingKind.HISTORY, since=since, until=connection.read_from)
    return None


def _orders_due(connection: Connection) -> dict[str, datetime]:
    """The orders for later whose time has come, each with when it was last changed."""
    return {
        ticket_id: datetime.fromisoformat(changed)
        for ticket_id, (at, changed) in connection.orders_ahead_json.items()
        if datetime.fromisoformat(at) <= connection.read_until
    }


def _onward(kind: ReadingKind, since: datetime, now: datetime) -> Reading:
    return Reading(kind=kind, since=since, until=min(now, since + LONGEST_RANGE))


def finish(connection: Connection, reading: Reading, menu_version: str) -> None:
    """Move the position on, once the reading's last page is saved."""
    match reading.kind:
        case ReadingKind.MENU:
            connection.menu_read_at, connection.menu_version = reading.until, menu_version
        case ReadingKind.NEW:
            connection.read_until, connection.reread_at = reading.until, min(connection.reread_at, reading.until)
        case ReadingKind.DUE:
            # One that was not found has been changed since, and comes with the new tickets.
            for ticket_id, changed in _orders_due(connection).items():
                if reading.since < changed < reading.until:
                    del connection.orders_ahead_json[ticket_id]
        case ReadingKind.LATE:
            connection.reread_at = reading.until
        case ReadingKind.HISTORY:
            connection.read_from = reading.since


def whole_days(connection: Connection) -> tuple[date, date] | None:
    """The first and last of the business days that have ended and been read from end to end.

    A till that fell silent in the first half of a service may be offline, so that day waits for a later sale.
    """
    branch, last_sale = connection.branch, connection.last_sale_at
    if not last_sale:
        return None
    heard = branch.business_day(last_sale)
    opens, closes = branch.service(heard)
    first = max(connection.first_day, branch.business_day(connection.read_from) + DAY)
    last = min(
        branch.business_day(connection.read_until - OVERLAP) - DAY,
        heard if last_sale >= opens + (closes - opens) / 2 else heard - DAY,
    )
    return (first, last) if first <= last else None
