"""Reading a till, one page a turn. A wait is a time in the database, so no worker ever sleeps through one."""

import logging
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial
from random import uniform

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from planning.branches.access import Right, require
from planning.branches.encryption import UnreadableError, decrypt, encrypt
from planning.branches.errors import NotAllowedError, RefusedError
from planning.branches.leases import Lease, claim, leased, unleased
from planning.branches.models import DAY, User
from planning.branches.revisions import locked
from planning.imports.services.live import close_live_days, record_live_menu, record_live_tickets
from planning.imports.till.live_tickets import LiveTicket, MenuEntry
from planning.plans.models import Execution
from planning.tills.interface import (
    Access,
    Client,
    CursorExpiredError,
    Json,
    KeyRefusedError,
    Page,
    ThrottledError,
    TillError,
)
from planning.tills.models import Account, Connection, Problem
from planning.tills.schedule import OVERLAP, Reading, ReadingKind, finish, next_reading, whole_days
from planning.tills.services import end_authority

# Longer than a turn's calls can take before they time out.
LEASE = timedelta(minutes=2)
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=2), timedelta(minutes=5)
# Also the wait after a refused key, which may come back when a bill is paid.
LONGEST_WAIT = timedelta(hours=1)
OURS = "That is a failure of ReStock's own, and the server's log has more."
POSITION = (
    *("read_from", "read_until", "reread_at", "menu_read_at", "menu_version", "reading_json"),
    *("closed_from", "closed_until", "last_sale_at", "orders_ahead_json"),
)

logger = logging.getLogger(__name__)


def unattended() -> QuerySet[Connection]:
    return unleased(_due())


def _due() -> QuerySet[Connection]:
    """A time beyond the longest wait was set by a clock that has since been put back."""
    now = timezone.now()
    return Connection.objects.exclude(account=None).exclude(due_at__gt=now, due_at__lte=now + LONGEST_WAIT)


def work(connection_id: int) -> None:
    connection = claim(_due().select_related("branch", "account__owner"), connection_id, LEASE)
    if not connection or not connection.account:
        return
    turn = Turn(connection, connection.account)
    try:
        turn.read_a_page()
    except ThrottledError as error:
        turn.put_off(max(error.wait, FIRST_RETRY) if error.wait else turn.backoff())
    except CursorExpiredError:
        turn.put_off(turn.backoff(), reading_json=None)
    except KeyRefusedError as error:
        turn.fail(Problem.REFUSED, str(error), LONGEST_WAIT)
    except UnreadableError:
        turn.fail(Problem.UNREADABLE, "", LONGEST_WAIT)
    except NotAllowedError:
        with locked(connection.branch):
            end_authority(connection.branch, turn.actor, None)
    except (TillError, RefusedError) as error:
        turn.fail(Problem.FAILING, str(error), turn.backoff())
    except Exception:
        logger.exception("Till connection %s failed", connection_id)
        turn.fail(Problem.FAILING, OURS, turn.backoff())


class Turn:
    def __init__(self, connection: Connection, account: Account) -> None:
        self.connection, self.account, self.branch = connection, account, connection.branch
        self.actor: User = account.owner
        self.lease = Lease.on(connection, LEASE, attempt=connection.attempt)

    def read_a_page(self) -> None:
        """The position is saved last. A worker that dies before then reads the page again, which changes nothing."""
        connection, branch = self.connection, self.branch
        require(self.actor, branch, Right.MANAGE)
        if not (reading := next_reading(connection, branch.now())):
            self.lease.release(due_at=timezone.now() + self._pause())
            return
        if reading.kind == ReadingKind.HISTORY and leased(branch.assessments.filter(status=Execution.RUNNING)).exists():
            # Old sales change the forecast, so saving them now would discard the plan that is being made.
            self.lease.release()
            return
        client, location = self._client(), connection.location
        page: Page[MenuEntry] | Page[LiveTicket]
        if reading.kind == ReadingKind.MENU:
            page = menu = client.menu(location, connection.menu_version, reading.cursor)
            save = partial(self._save_menu, menu.items)
        else:
            page = tickets = client.tickets(location, reading.since, reading.until, reading.cursor)
            save = partial(self._save_tickets, tickets.items)
        if self.lease.renew():
            save()
            self._move_on(reading, page.cursor, page.version)
            position = {name: getattr(connection, name) for name in POSITION}
            self.lease.release(**position, due_at=timezone.now() + self._pause(), problem="", cause="", failures=0)

    def backoff(self) -> timedelta:
        """It doubles with each failure, and varies so that branches do not all come back at once."""
        return min(FIRST_RETRY * (1 << min(self.connection.failures, 10)), LONGEST_RETRY) * uniform(1, 1.25)

    def put_off(self, wait: timedelta, **fields: object) -> None:
        due_at = timezone.now() + min(wait, LONGEST_WAIT)
        self.lease.release(due_at=due_at, failures=self.connection.failures + 1, **fields)

    def fail(self, problem: Problem, cause: str, wait: timedelta) -> None:
        if (problem, cause) != (self.connection.problem, self.connection.cause):
            logger.warning("The till of branch %s cannot be read (%s). %s", self.branch.pk, problem, cause)
        self.put_off(wait, problem=problem, cause=cause)

    def _client(self) -> Client:
        def save_kept() -> None:
            Account.objects.filter(pk=account.pk).update(encrypted_kept=encrypt(kept))

        account = self.account
        key, kept = decrypt(account.encrypted_key), decrypt(account.encrypted_kept)
        url = settings.TILL_URLS.get(account.vendor, "")
        return self.connection.till.client(Access(url, key, self.branch.now, kept, save_kept))

    def _save_menu(self, entries: list[MenuEntry]) -> None:
        if entries:
            record_live_menu(actor=self.actor, branch=self.branch, source=self.connection.source, entries=entries)

    def _save_tickets(self, given: list[LiveTicket]) -> None:
        connection, branch, now = self.connection, self.branch, self.branch.now()
        # One edited ticket from before the first day would make that day look as if it had sold nothing else.
        tickets = [_so_far(ticket, now) for ticket in given if branch.business_day(ticket.at) >= connection.first_day]
        if tickets:
            record_live_tickets(actor=self.actor, branch=branch, source=connection.source, tickets=tickets)
        for ticket in given:
            connection.orders_ahead_json.pop(ticket.id, None)
            if ticket.lines and _is_for_later(ticket, now):
                connection.orders_ahead_json[ticket.id] = [ticket.at.isoformat(), ticket.updated_at.isoformat()]
        sales = [ticket.at for ticket in tickets if ticket.lines]
        connection.last_sale_at = max(filter(None, (*sales, connection.last_sale_at)), default=None)

    def _move_on(self, reading: Reading, cursor: Json | None, menu_version: str) -> None:
        connection = self.connection
        if cursor:
            connection.reading_json = reading.model_copy(update={"cursor": cursor}).model_dump(mode="json")
            return
        connection.reading_json = None
        finish(connection, reading, menu_version)
        if not (whole := whole_days(connection)):
            return
        first, last = whole
        if connection.closed_from and connection.closed_until:
            self._close(first, connection.closed_from - DAY)
            self._close(connection.closed_until + DAY, last)
        else:
            self._close(first, last)
        connection.closed_from, connection.closed_until = whole

    def _close(self, first: date, last: date) -> None:
        if first <= last:
            close_live_days(actor=self.actor, branch=self.branch, first=first, last=last)

    def _pause(self) -> timedelta:
        connection, now = self.connection, self.branch.now()
        till = connection.till
        if not (following := next_reading(connection, now)):
            return min(connection.read_until + till.poll_every - now, till.poll_every)
        return till.history_pause if following.kind in (ReadingKind.HISTORY, ReadingKind.LATE) else till.page_pause


def _is_for_later(ticket: LiveTicket, now: datetime) -> bool:
    """A time only a little ahead is the till's clock running fast."""
    return ticket.at > now + OVERLAP


def _so_far(ticket: LiveTicket, now: datetime) -> LiveTicket:
    """An order for later has used nothing yet."""
    if ticket.at <= now:
        return ticket
    return replace(ticket, at=now, lines=() if _is_for_later(ticket, now) else ticket.lines)
