"""Food that is expected to pass its date unused in the next few days, with what would save it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from statistics import median_low

from engine.freezer.surplus import Unused, unused
from engine.projection import ZERO
from engine.snapshot import Snapshot
from planning.branches.fields import to_money
from planning.branches.models import DAY
from planning.catalogue.costing import Costs
from planning.catalogue.models import Ingredient
from planning.freezer.moves import next_keys
from planning.freezer.remedies import Cooking, Pushing, Remedies, Sending, Surplus, weighable
from planning.freezer.runways import Runways
from planning.ledger.fact_kinds import FactKind, LotState
from planning.ledger.lots import Lot
from planning.ledger.stock import Stock
from planning.plans.recent_snapshot import cached_between_tickets, recent_snapshot
from planning.plans.status import BranchStatus

NOTICE = 3 * DAY
# A loss is not worth a cook's attention under this share of a usual dish's price, or with no price, of its lot.
SLIVER = Decimal("0.25")


@dataclass(frozen=True)
class Spoiling:
    item: Ingredient
    quantity: Decimal
    value: Decimal | None
    use_by: date
    date_estimated: bool
    is_frozen: bool
    to_freeze: Decimal
    """The part of it that is fresh and ready."""
    freeze_key: str
    cooking: Cooking | None
    pushing: list[Pushing]
    sending: Sending | None


def spoiling_soon(branch_status: BranchStatus) -> list[Spoiling]:
    """One line for each item, the dearest first. Where its use is unknown, nothing is claimed."""
    name = f"spoiling/{branch_status.supplies.run}"
    return cached_between_tickets(branch_status.branch, name, lambda: _find(branch_status))


def _find(branch_status: BranchStatus) -> list[Spoiling]:
    branch, runways, stocks = branch_status.branch, Runways(branch_status), branch_status.supplies.stock
    candidates = [surplus for stock in stocks.values() for surplus in _surpluses(stock, runways, branch.calendar_day())]
    if not candidates:
        return []
    snapshot = branch_status.plan.run_report.snapshot if branch_status.plan else recent_snapshot(branch)
    costs, taken, least = Costs.load(), _taken_by_recipes(snapshot), _least_loss(snapshot)
    worst: dict[int, tuple[Surplus, list[Lot], Decimal | None]] = {}
    for surplus in candidates:
        pk = surplus.item.pk
        lots = [lot for lot in stocks[pk].lots if lot.use_by == surplus.use_by]
        unit_cost = costs.of_unit(pk) if lots[-1].unit_cost is None else lots[-1].unit_cost
        value = None if unit_cost is None else to_money(unit_cost * surplus.quantity)
        matters = surplus.quantity >= SLIVER * _total(lots) if value is None else value > least
        if matters and str(pk) in taken:
            worst.setdefault(pk, (surplus, lots, value))
    remedies, keys = Remedies(runways, snapshot, worst), next_keys(branch, FactKind.FREEZE, worst)
    found = [
        Spoiling(
            item=surplus.item,
            quantity=surplus.quantity,
            value=value,
            use_by=surplus.use_by,
            date_estimated=any(lot.date_estimated for lot in lots),
            is_frozen=all(lot.is_frozen for lot in lots),
            to_freeze=min(surplus.quantity, _fresh(lots, branch.today())),
            freeze_key=keys[pk],
            cooking=remedies.cooking(surplus),
            pushing=remedies.pushing(surplus),
            sending=remedies.sending(surplus),
        )
        for pk, (surplus, lots, value) in worst.items()
    ]
    return sorted(found, key=lambda line: (-(line.value or ZERO), line.use_by, line.item.name))


def _surpluses(stock: Stock, runways: Runways, today: date) -> Iterator[Surplus]:
    """Soonest first. Once the day's sales are in, all that is left of a lot with today's date is surplus."""
    item, soon = stock.ingredient, {lot.use_by for lot in stock.lots if today <= lot.use_by <= today + NOTICE}
    if not (soon and item.active and (runway := runways.of(item.pk))):
        return
    held = {day: _total([lot for lot in stock.lots if lot.use_by == day]) for day in sorted(soon)}
    over = [Unused((day - runway.start).days, quantity) for day, quantity in held.items() if day < runway.start]
    for left in [*over, *unused(runway.on_hand + runway.committed, runway.need)]:
        if (use_by := runway.start + left.last * DAY) in held:
            quantity = held[use_by] if left.quantity >= held[use_by] else weighable(left.quantity, item)
            yield Surplus(item, quantity, use_by, left._replace(quantity=quantity), runway.need)


def _total(lots: list[Lot]) -> Decimal:
    return sum((lot.quantity for lot in lots), ZERO)


def _fresh(lots: list[Lot], today: date) -> Decimal:
    return _total([lot for lot in lots if lot.state == LotState.FRESH and lot.is_ready(today)])


def _taken_by_recipes(snapshot: Snapshot) -> set[str]:
    """What no recipe takes may be used all the same, at a rate that nobody knows."""
    recipes = [dish.recipe for dish in snapshot.dishes] + [
        item.batch.recipe for item in snapshot.ingredients if item.batch
    ]
    return {item.id for item in snapshot.ingredients if item.usage}.union(*recipes)


def _least_loss(snapshot: Snapshot) -> Decimal:
    return SLIVER * median_low([dish.price for dish in snapshot.dishes if dish.price] or [ZERO])
