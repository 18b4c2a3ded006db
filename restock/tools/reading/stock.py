"""Stock, how long it lasts, and what needs attention."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Literal

from pydantic import Field

from engine.consequences.days_of_cover import Cover
from engine.forecast import forecast_demand
from engine.values import Frozen
from planning.branches.models import DAY
from planning.plans.freezing import freeze
from planning.plans.status import BranchStatus
from restock.api_schemas import DueReading, RefillReading, StockReading, read_stock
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
    due: list[DueReading] = Field([], description="What is on order, earliest first.")
    runs_short_on: date | None = None
    saved_by: RefillReading | None = None
    cost_category: str = "food"
    frozen: Decimal | None = Field(None, description="The part of `quantity` that is in the freezer.")


def list_stock(caller: Caller, asked: StockQuery) -> Page[Held]:
    """Stock with its alerts and days of cover, most urgent first. Cover is how long what is held and on order lasts at
    forecast demand, as far as the plan looks ahead. Low is under two days. saved_by is the unsent delivery that would
    prevent the shortage on runs_short_on.
    """
    stock = stock_levels(BranchStatus(caller.branch(asked)))
    found = [held for held in stock if asked.search.casefold() in held.ingredient.casefold()]
    return Page[Held].of([held for held in found if held.alerts or not asked.alerts_only], asked, lambda held: held)


def stock_levels(branch_status: BranchStatus) -> list[Held]:
    branch = branch_status.branch

    @cache
    def forecast() -> Cover:
        snapshot = freeze(branch)
        return Cover(snapshot, forecast_demand(snapshot))

    found = [_held(_with_cover(stock, forecast), branch.calendar_day()) for stock in read_stock(branch, branch_status)]
    return sorted(found, key=lambda held: (not held.alerts, held.days_of_cover is None, held.days_of_cover or 0))


def _with_cover(stock: StockReading, forecast: Callable[[], Cover]) -> StockReading:
    """A plan has no figure for a par item or a prep, and there may be no plan. An agent can wait for a forecast."""
    if stock.quantity is None or stock.days_of_cover is not None:
        return stock
    cover = forecast()
    days = cover.days(str(stock.ingredient_id))
    short = cover.snapshot.window[int(days)] if days is not None and days < cover.snapshot.days else None
    return stock.model_copy(update={"days_of_cover": days, "runs_short_on": short})


def _held(stock: StockReading, today: date) -> Held:
    days = stock.days_of_cover
    runs_out = None if days is None else stock.runs_short_on is not None
    signs: dict[Alert, bool] = {
        "needs_count": stock.quantity is None or stock.quantity < 0,
        "low": bool(runs_out) and days is not None and days < LOW_DAYS,
        "past_date": any(lot.use_by < today for lot in stock.lots),
        "use_by_tomorrow": any(today <= lot.use_by <= today + DAY for lot in stock.lots),
    }
    return Held(
        **stock.model_dump(include=set(Held.model_fields) - {"days_of_cover"}),
        days_of_cover=rounded(days, 1),
        runs_out_within_plan=runs_out,
        alerts=[alert for alert, shows in signs.items() if shows],
    )
