"""When frozen stock can be used, and for how long."""

from datetime import date

from planning.branches.models import DAY
from planning.catalogue.models import Ingredient
from planning.ledger.lots import Lot
from planning.ledger.trade import Trade

LONGEST_CLOSURE = 60


def next_pull(trade: Trade) -> date:
    """The first day on which somebody will still be in the kitchen to take food out of the freezer."""
    branch = trade.branch
    days = [branch.today() + ahead * DAY for ahead in range(LONGEST_CLOSURE)]
    return next((day for day in days if not trade.on(day).closed and trade.on(day).closes > branch.now()), days[-1])


def usable_from(lot: Lot, item: Ingredient, pull: date) -> date | None:
    """None if nothing holds it up. What is frozen waits for the `pull`, unless it is cooked from frozen."""
    if lot.is_frozen:
        return pull + item.thaw_days * DAY if item.thaw_days else None
    return lot.ready_on


def thawed_life(lot: Lot, item: Ingredient) -> int:
    """The days on which a frozen lot can be used once it is ready."""
    return item.thawed_life_days or lot.days_left or 1
