"""How a branch's till is doing. Today and the Till page both show this."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Self

from planning.branches.models import Branch
from planning.ledger.trade import Trade
from planning.tills.models import Connection, Problem

# A failure or two is ordinary, and mends itself.
UNREAD_FOR = timedelta(minutes=15)
# Of opening hours. It is longer than the gap between lunch and dinner.
QUIET_FOR = timedelta(hours=4)


@dataclass(frozen=True)
class Trouble:
    headline: str
    detail: str
    needs_key: bool = False
    is_quiet: bool = False


@dataclass
class TillStatus:
    connection: Connection

    @classmethod
    def of(cls, branch: Branch) -> Self | None:
        connection = Connection.objects.filter(branch=branch).select_related("account__owner").first()
        if not connection:
            return None
        connection.branch = branch
        return cls(connection)

    @property
    def history_percent(self) -> int:
        connection, branch = self.connection, self.connection.branch
        began = branch.business_day(connection.connected_at)
        read = began - branch.business_day(connection.read_from)
        return min(100, 100 * read.days // ((began - connection.first_day).days + 1))

    @property
    def unknown_since(self) -> datetime | None:
        if not self.trouble:
            return None
        return self.connection.last_sale_at if self.trouble.is_quiet else self.connection.read_until

    @cached_property
    def trouble(self) -> Trouble | None:
        connection, till = self.connection, self.connection.till.label
        match connection.problem:
            case Problem.REFUSED:
                return Trouble(f"{till} refuses its key", connection.cause, needs_key=True)
            case Problem.UNREADABLE:
                why = "The saved one was encrypted under another secret key, as after a restore on a new server."
                return Trouble(f"{till} needs its key again", why, needs_key=True)
            case Problem.OWNER_LEFT:
                why = "The person who connected it is no longer an owner here."
                return Trouble(f"{till} needs a new key", why, needs_key=True)
        if connection.branch.now() - connection.read_until > UNREAD_FOR:
            return Trouble(f"Sales from {till} are behind", connection.cause or self._why_behind())
        if self._silence() >= QUIET_FOR:
            why = "It answers, but has no new sale. If you have been trading, check that the till is online."
            return Trouble(f"{till} has gone quiet", why, is_quiet=True)
        return None

    def _why_behind(self) -> str:
        if self.connection.failures:
            return "The till's server has asked ReStock to wait."
        return "ReStock has yet to catch up. If this lasts, check that its workers are running."

    def _silence(self) -> timedelta:
        """The opening hours that have been read since the last sale."""
        connection, branch = self.connection, self.connection.branch
        since, until = connection.last_sale_at or connection.connected_at, connection.read_until
        if until - since < QUIET_FOR:
            return timedelta()
        trade = Trade.load(branch, since=branch.business_day(since))
        served = ((trade.on(day), float(share)) for day, share in trade.service_between(since, until))
        return sum(((day.closes - day.opens) * share for day, share in served), timedelta())
