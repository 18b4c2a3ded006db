"""Stock that is not on its shelf, because it is frozen or still cooking. A count must include it."""

from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.cache import cached
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Ingredient
from planning.ledger.fact_kinds import FactKind, LotState
from planning.ledger.lots import ZERO
from planning.ledger.models import StockLine
from planning.ledger.stock import stock_of

LONGEST_COOKING = 60 * DAY
# A smaller share of the whole cannot be told from an ordinary variance.
NOTICEABLE = Decimal("0.1")


class OutOfSight(NamedTuple):
    frozen: Decimal
    cooking: Decimal
    books: Decimal
    """With those two."""

    def reminder(self, item: Ingredient) -> str:
        frozen, cooking = (local.amount(quantity, item.unit) for quantity in (self.frozen, self.cooking))
        if self.frozen and self.cooking:
            sentence = _("Include the %(frozen)s in the freezer, and the %(cooking)s that is not ready yet.")
        elif self.frozen:
            sentence = _("Include the %(frozen)s in the freezer.")
        else:
            sentence = _("Include the %(cooking)s that is not ready yet.")
        return sentence % {"frozen": frozen, "cooking": cooking}

    def doubt(self, item: Ingredient, counted: Decimal) -> str:
        """If the count is nearer to the books without this stock than with it."""
        apart = self.frozen + self.cooking
        if counted < apart or (apart >= NOTICEABLE * self.books and counted < self.books - apart / 2):
            terms = {"amount": local.recorded_amount(counted, item.unit), "reminder": self.reminder(item)}
            return _("Is %(amount)s all of it? %(reminder)s") % terms
        return ""


def out_of_sight(branch: Branch) -> dict[int, OutOfSight]:
    """By ingredient id, for those that have any."""
    return cached(branch, "out_of_sight", lambda: _read(branch))


def _read(branch: Branch) -> dict[int, OutOfSight]:
    today = branch.today()
    froze = Q(fact__kind__in=(FactKind.FREEZE, FactKind.TRANSFER_IN), state=LotState.FROZEN)
    started = Q(fact__kind=FactKind.BATCH, fact__day__gte=today - LONGEST_COOKING, ready_on__gt=today)
    if not StockLine.objects.filter(froze | started, fact__branch=branch).exists():
        return {}
    found = {}
    for pk, stock in stock_of(branch).items():
        started_lots = (lot for lot in stock.lots if lot.state == LotState.FRESH and not lot.is_ready(today))
        if (cooking := sum((lot.quantity for lot in started_lots), ZERO)) or stock.frozen:
            found[pk] = OutOfSight(stock.frozen, cooking, stock.inventory.total)
    return found
