"""Stock, how long it lasts, and what needs attention."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field

from engine.values import Frozen
from planning.branches.models import DAY, Branch
from planning.catalogue.recipes import Quantities, RecipeBook
from planning.ledger.trade import Trade
from restock.readings import StockReading, read_stock
from restock.tools.contract import AtBranch, Caller, Page, Paged, Search

RECENT_DAYS = 14
LOW_DAYS = 1

Alert = Literal["needs_count", "low", "past_date", "use_by_tomorrow"]


class StockQuery(AtBranch, Paged):
    search: Search = ""
    alerts_only: bool = Field(False, description="Leave out what needs no attention.")


class Held(Frozen):
    ingredient_id: int
    ingredient: str
    unit: str
    quantity: Decimal | None
    certainty: str
    on_order: Decimal
    daily_use: Decimal | None
    days_of_cover: Decimal | None
    alerts: list[Alert]


def list_stock(caller: Caller, asked: StockQuery) -> Page[Held]:
    """Stock with its alerts and days of cover, most urgent first. Cover is the stock in date, without what is on
    order, over a day's use in the last two weeks. Low means under a day of cover, with what is on order included.
    """
    found = [held for held in holdings(caller.branch(asked)) if asked.search.casefold() in held.ingredient.casefold()]
    return Page[Held].of([held for held in found if held.alerts or not asked.alerts_only], asked, lambda held: held)


def holdings(branch: Branch) -> list[Held]:
    use, today = _daily_use(branch), branch.today()
    found = [_held(stock, use.get(stock.ingredient_id), today) for stock in read_stock(branch)]
    return sorted(found, key=lambda held: (not held.alerts, held.days_of_cover is None, held.days_of_cover or 0))


def _held(stock: StockReading, use: Decimal | None, today: date) -> Held:
    usable = sum((lot.quantity for lot in stock.lots if lot.use_by >= today), Decimal(0))
    known = stock.quantity is not None and stock.quantity >= 0
    signs: dict[Alert, bool] = {
        "needs_count": not known,
        "low": known and usable + stock.on_order < LOW_DAYS * (use or 0),
        "past_date": any(lot.use_by < today for lot in stock.lots),
        "use_by_tomorrow": any(today <= lot.use_by <= today + DAY for lot in stock.lots),
    }
    return Held(
        **stock.model_dump(include=set(Held.model_fields)),
        daily_use=round(use, 3) if use else None,
        days_of_cover=round(usable / use, 1) if known and use else None,
        alerts=[alert for alert, shows in signs.items() if shows],
    )


def _daily_use(branch: Branch) -> Quantities:
    """By the recipes, on an average day of those that have their sales."""
    today, book = branch.today(), RecipeBook.load()
    trade = Trade.load(branch, since=today - RECENT_DAYS * DAY)
    days = [trading for day, trading in trade.days.items() if day < today and trading.sales is not None]
    use: Quantities = defaultdict(Decimal)
    for trading in days:
        for pk, quantity in book.usage(trading.sales or {}, branch.now(), trading.modifiers).items():
            use[pk] += quantity
    return {pk: quantity / len(days) for pk, quantity in use.items()}
