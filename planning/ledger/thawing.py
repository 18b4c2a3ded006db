"""When frozen stock can be used, and for how long."""

from collections.abc import Iterator
from datetime import date

from engine import snapshot
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Ingredient
from planning.ledger.lots import Lot
from planning.ledger.stock import Stock
from planning.ledger.trade import Trade

LONGEST_CLOSURE = 60


def next_pull(trade: Trade) -> date:
    """The first day on which somebody will still be in the kitchen to take food out of the freezer."""
    branch = trade.branch
    days = [branch.today() + ahead * DAY for ahead in range(LONGEST_CLOSURE)]
    return next((day for day in days if not trade.on(day).closed and trade.on(day).closes > branch.now()), days[-1])


def has_closed(branch: Branch) -> bool:
    """The hour moves `next_pull` without moving the revision, so what is cached from it is keyed by this too."""
    return branch.now() >= branch.service(branch.today())[1]


def usable_lots(stock: Stock, start: date, pull: date) -> Iterator[snapshot.Lot]:
    """As a plan takes them. What is frozen waits for the `pull`, unless it is cooked from frozen."""
    for lot in stock.lots:
        first = max(_usable_from(lot, stock.ingredient, pull) or start, start)
        if lot.use_by >= first:
            yield snapshot.Lot(
                ingredient=str(stock.ingredient.pk),
                quantity=lot.quantity,
                use_by=lot.use_by,
                estimated=stock.estimated,
                usable_from=first if first > start else None,
                frozen=lot.is_frozen,
            )


def _usable_from(lot: Lot, item: Ingredient, pull: date) -> date | None:
    if lot.is_frozen:
        return pull + item.thaw_days * DAY if item.thaw_days else None
    return lot.ready_on


def thawed_life(lot: Lot, item: Ingredient) -> int:
    """The days on which a frozen lot can be used once it is ready."""
    return item.thawed_life_days or lot.days_left or 1
