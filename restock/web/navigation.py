"""The site's menu, and the other variables that every template has."""

from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from planning.branches.access import Right
from planning.branches.models import Branch
from planning.invoices.models import OLD
from planning.invoices.selectors import waiting_drafts
from restock.web.languages import is_translated


@dataclass(frozen=True, eq=False)
class Entry:
    label: StrOrPromise
    url_name: str
    icon: str
    hint: StrOrPromise = ""
    right: Right = Right.READ

    @property
    def url(self) -> str:
        return reverse(self.url_name)

    @cached_property
    def is_translated(self) -> bool:
        return is_translated(resolve(self.url).func)


TODAY = Entry(_("Today"), "today", "today")
PLAN = Entry(_("Plan"), "plan", "plan", _("What to buy, from whom and by when"))
PREP = Entry(_("Prep"), "prep", "list", _("What to make today, and how much"))
ORDERS = Entry(_("Orders"), "orders", "orders")
STOCK = Entry(_("Stock"), "stock", "stock")
# A phone has room for four tabs and "More", which leaves out whatever is a tab.
OFFICE_TABS = [TODAY, PLAN, ORDERS, STOCK]
KITCHEN_TABS = [TODAY, PREP, STOCK, ORDERS]
MORE = {
    _("Kitchen"): [
        PLAN,
        PREP,
        Entry(_("Menu"), "menu", "dish", _("Recipes, costs and what you buy")),
        Entry(_("Invoices"), "invoices", "file", _("Check them against what came")),
        Entry(_("Forecast"), "forecast", "chart", _("What will sell, and bookings")),
        Entry(_("Proposals"), "proposals", "bell", _("Changes that wait for a decision")),
    ],
    _("Looking back"): [
        Entry(_("Reports"), "reports", "money", _("Usage, waste, food cost and prices")),
        Entry(_("Month end"), "books", "calendar", _("Cost of goods, and bills for the bookkeeper")),
        Entry(_("Backtest"), "backtest", "history", _("Your sales, against par levels")),
    ],
    _("Office"): [
        Entry(_("Records"), "admin:index", "book", _("Suppliers, settings and the audit trail")),
        Entry(_("Import"), "imports", "upload", _("Load sales and lists from files"), Right.MANAGE),
        Entry(_("Till"), "till", "receipt", _("Have sales arrive by themselves"), Right.MANAGE),
        Entry(_("Mailbox"), "mailbox", "mail", _("Have invoices arrive by themselves"), Right.MANAGE),
        Entry(_("Agents"), "console", "key", _("Connect your own AI agent")),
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
        return self._open(KITCHEN_TABS if is_staff(self.rights) else OFFICE_TABS)

    @cached_property
    def groups(self) -> dict[str, list[Entry]]:
        rest = {str(heading): [e for e in entries if e not in self.tabs] for heading, entries in MORE.items()}
        return {heading: offered for heading, entries in rest.items() if (offered := self._open(entries))}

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


def is_staff(rights: set[Right]) -> bool:
    """They do the kitchen's work, and take no part in the buying."""
    return Right.RECORD in rights and Right.MANAGE not in rights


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
