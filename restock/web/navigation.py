"""The site's menu, and the other variables that every template has."""

from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest
from django.urls import NoReverseMatch, reverse

from planning.branches.access import Right


@dataclass(frozen=True)
class Entry:
    label: str
    url_name: str
    icon: str
    hint: str = ""
    right: Right = Right.READ

    @property
    def url(self) -> str:
        """Empty when no such page is mounted."""
        try:
            return reverse(self.url_name)
        except NoReverseMatch:
            return ""


# A phone has room for these four and "More".
TABS = [
    Entry("Today", "today", "today"),
    Entry("Plan", "plan", "plan"),
    Entry("Orders", "orders", "orders"),
    Entry("Stock", "stock", "stock"),
]
MORE = [
    Entry("Forecast", "forecast", "chart", "What will sell, and promotions, events and bookings"),
    Entry("Menu", "menu", "dish", "Recipes, preps, portion costs and how each item is bought"),
    Entry("Reports", "reports", "money", "Usage, waste, food cost, prices, purchases and stock value"),
    Entry("Proposals", "proposals", "bell", "Changes that wait for a decision, and standing approvals"),
    Entry("Agents", "console", "key", "Connect your own AI agent, and try its tools"),
    Entry("Backtest", "backtest", "history", "Replay your own sales against par levels"),
    Entry("Import", "imports", "upload", "Load sales, counts and the catalogue from files", Right.MANAGE),
    Entry("Records", "admin:index", "book", "Counts, sales, the catalogue and the audit trail"),
]


@dataclass
class Menu:
    path: str
    rights: set[Right]

    @cached_property
    def tabs(self) -> list[Entry]:
        return self._open(TABS)

    @cached_property
    def more(self) -> list[Entry]:
        return self._open(MORE)

    @cached_property
    def current(self) -> Entry | None:
        """The entry with the longest address that this page lies under."""
        entries = [*self.tabs, *self.more]
        above = (e for e in entries if self.path == e.url or (e.url != "/" and self.path.startswith(e.url)))
        return max(above, key=lambda entry: len(entry.url), default=None)

    def _open(self, entries: list[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry.right in self.rights and entry.url]


def shell(request: HttpRequest) -> dict[str, object]:
    """`branch`, `currency`, `menu`, and `can.read`, `can.record`, `can.manage` and `can.own`."""
    rights: set[Right] = getattr(request, "rights", set())
    branch = getattr(request, "branch", None)
    return {
        "branch": branch,
        "currency": branch and branch.currency,
        "can": {right.name.lower(): right in rights for right in Right},
        "menu": Menu(request.path, rights),
    }
