"""Stock, how long it lasts, and what needs attention."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field

from engine.consequences.cover import Cover
from engine.forecast import forecast_demand
from engine.values import Frozen
from planning.branches.models import DAY, Branch
from planning.plans.freezing import freeze
from restock.readings import StockReading, read_stock
from restock.tools.contract import AtBranch, Caller, Search
from restock.tools.replies import Page, Paged, rounded

LOW_DAYS = 2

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
    days_of_cover: Decimal | None
    runs_out_within_plan: bool | None
    alerts: list[Alert]


def list_stock(caller: Caller, asked: StockQuery) -> Page[Held]:
    """Stock with its alerts and days of cover, most urgent first. Cover is how long what is held and on order lasts at
    forecast demand, as far as the plan looks ahead. Low is under two days.
    """
    found = [held for held in holdings(caller.branch(asked)) if asked.search.casefold() in held.ingredient.casefold()]
    return Page[Held].of([held for held in found if held.alerts or not asked.alerts_only], asked, lambda held: held)


def holdings(branch: Branch) -> list[Held]:
    snapshot = freeze(branch)
    cover = Cover(snapshot, forecast_demand(snapshot))
    found = [_held(stock, cover, branch.today()) for stock in read_stock(branch)]
    return sorted(found, key=lambda held: (not held.alerts, held.days_of_cover is None, held.days_of_cover or 0))


def _held(stock: StockReading, cover: Cover, today: date) -> Held:
    days = None if stock.quantity is None else cover.days(str(stock.ingredient_id))
    runs_out = None if days is None else days < cover.snapshot.days
    signs: dict[Alert, bool] = {
        "needs_count": stock.quantity is None or stock.quantity < 0,
        "low": days is not None and days < min(LOW_DAYS, cover.snapshot.days),
        "past_date": any(lot.use_by < today for lot in stock.lots),
        "use_by_tomorrow": any(today <= lot.use_by <= today + DAY for lot in stock.lots),
    }
    return Held(
        **stock.model_dump(include=set(Held.model_fields)),
        days_of_cover=rounded(days, 1),
        runs_out_within_plan=runs_out,
        alerts=[alert for alert, shows in signs.items() if shows],
    )
