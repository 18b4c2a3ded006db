"""What to take out of the freezer tonight."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from engine.freezer.pull_list import Pull, Thawing, pull_list
from engine.horizon import SHORTEST, horizon
from engine.snapshot import Snapshot
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Ingredient
from planning.freezer.moves import next_keys
from planning.ledger.demand import closed_days
from planning.ledger.fact_kinds import FactKind
from planning.ledger.out_of_sight import out_of_sight
from planning.ledger.stock import stock_and_trade
from planning.ledger.thawing import thawed_life
from planning.ledger.trade import Trade
from planning.plans.recent_snapshot import cached_between_tickets, recent_snapshot

CLEARLY_MORE = Decimal("1.2")


@dataclass(frozen=True)
class PullRow:
    item: Ingredient
    line: Pull
    key: str
    days: list[date]
    """Those that it is for, without the closed ones unless all are."""

    @property
    def is_open(self) -> bool:
        """Someone has to pull it or count it."""
        return bool(self.line.quantity) or self.line.unknown == "stock"

    @property
    def has_margin(self) -> bool:
        """It is clearly more than usual trade lacks."""
        return 0 < (self.line.needed - self.line.covered) * CLEARLY_MORE < self.line.quantity

    @property
    def falls_short(self) -> bool:
        return self.line.is_all and self.line.covered + self.line.quantity < self.line.needed


def pulls_tonight(branch: Branch) -> list[PullRow]:
    """A row for each frozen item that needs thawing, by name, whether or not any must come out."""
    if not any(apart.frozen for apart in out_of_sight(branch).values()):
        return []
    return cached_between_tickets(branch, "pulls", lambda: _draw_up(branch))


def _draw_up(branch: Branch) -> list[PullRow]:
    stocks, trade = stock_and_trade(branch)
    # The plan takes it that nobody is there, and the two must agree.
    if trade.on(branch.today()).closed:
        return []
    items, thawing = {}, {}
    for pk, stock in stocks.items():
        item, lots = stock.ingredient, [lot for lot in stock.frozen_lots if lot.use_by >= branch.calendar_day()]
        if lots and item.thaw_days and item.active:
            items[pk], thawing[str(pk)] = item, Thawing(item.thaw_days, thawed_life(lots[0], item))
    if not items:
        return []
    keys = next_keys(branch, FactKind.THAW, items)
    snapshot, rows = _far_enough(branch, recent_snapshot(branch)), []
    for line in pull_list(snapshot, branch.today(), thawing):
        pk, days = int(line.ingredient), [line.ready + k * DAY for k in range((line.until - line.ready).days + 1)]
        rows.append(PullRow(items[pk], line, keys[pk], [day for day in days if day not in snapshot.closed] or days))
    return sorted(rows, key=lambda row: row.item.sort_key)


def _far_enough(branch: Branch, snapshot: Snapshot) -> Snapshot:
    """A plan for least cash may look only at today."""
    if horizon(snapshot) >= SHORTEST:
        return snapshot
    closed = closed_days(Trade.load(branch, since=snapshot.start), snapshot.start, SHORTEST)
    return snapshot.model_copy(update={"days": SHORTEST, "closed": closed})
