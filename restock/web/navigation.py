"""The site's menu, and the other variables that every template has."""

from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest
from django.urls import reverse

from planning.branches.access import Right
from planning.branches.models import Branch
from planning.invoices.models import OLD
from planning.invoices.selectors import waiting_drafts


@dataclass(frozen=True)
class Entry:
    label: str
    url_name: str
    icon: str
    hint: str = ""
    right: Right = Right.READ

    @property
    def url(self) -> str:
        return reverse(self.url_name)


# A phone has room for these four and "More".
TABS = [
    Entry("Today", "today", "today"),
    Entry("Plan", "plan", "plan"),
    Entry("Orders", "orders", "orders"),
    Entry("Stock", "stock", "stock"),
]
MORE = {
    "Kitchen": [
        Entry("Menu", "menu", "dish", "Recipes, costs and what you buy"),
        Entry("Invoices", "invoices", "file", "Check them against what came"),
        Entry("Forecast", "forecast", "chart", "What will sell, and bookings"),
        Entry("Proposals", "proposals", "bell", "Changes that wait for a decision"),
    ],
    "Looking back": [
        Entry("Reports", "reports", "money", "Usage, waste, food cost and prices"),
        Entry("Month end", "books", "calendar", "Cost of goods, and bills for the bookkeeper"),
        Entry("Backtest", "backtest", "history", "Your sales, against par levels"),
    ],
    "Office": [
        Entry("Records", "admin:index", "book", "Suppliers, settings and the audit trail"),
        Entry("Import", "imports", "upload", "Load sales and lists from files", Right.MANAGE),
        Entry("Till", "till", "receipt", "Have sales arrive by themselves", Right.MANAGE),
        Entry("Mailbox", "mailbox", "mail", "Have invoices arrive by themselves", Right.MANAGE),
        Entry("Agents", "console", "key", "Connect your own AI agent"),
    ],
}


@dataclass
class Navigation:
    path: str
    rights: set[Right]
    branch: Branch | None = None

    @cached_property
    def invoices_waiting(self) -> int:
        return waiting_drafts(self.branch).exclude(key__startswith=OLD).count() if self.branch else 0

    @cached_property
    def tabs(self) -> list[Entry]:
        return self._open(TABS)

    @cached_property
    def groups(self) -> dict[str, list[Entry]]:
        return {heading: offered for heading, entries in MORE.items() if (offered := self._open(entries))}

    @cached_property
    def more(self) -> list[Entry]:
        return [entry for entries in self.groups.values() for entry in entries]

    @cached_property
    def current(self) -> Entry | None:
        """The entry with the longest address that this page lies under."""
        entries = [*self.tabs, *self.more]
        above = (e for e in entries if self.path == e.url or (e.url != "/" and self.path.startswith(e.url)))
        return max(above, key=lambda entry: len(entry.url), default=None)

    def _open(self, entries: list[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry.right in self.rights]


def shell(request: HttpRequest) -> dict[str, object]:
    """`branch`, `currency`, `menu`, and `can.read`, `can.record`, `can.manage` and `can.own`."""
    rights: set[Right] = getattr(request, "rights", set())
    branch = getattr(request, "branch", None)
    return {
        "branch": branch,
        "currency": branch and branch.currency,
        "can": {right.name.lower(): right in rights for right in Right},
        "menu": Navigation(request.path, rights, branch),
    }
