"""Trading live from the stand-in till, with the demo's clock running fast."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from planning.branches.errors import RefusedError
from planning.branches.models import DAY, Branch, User
from planning.branches.revisions import locked
from planning.demo.cooks import make_preps
from planning.demo.habit import Habit
from planning.demo.sample import CHICKEN, VEGETABLES
from planning.demo.till import STAND_IN, location_of
from planning.demo.trading import Trader, set_clock
from planning.demo.visitor_actions import playing
from planning.ledger.stock import Stock, stock_of
from planning.ledger.trade import Trade
from planning.plans.models import PlanVersion
from planning.plans.selectors import newest_version
from planning.plans.services.steering import request_plan
from planning.tills.models import Connection
from planning.tills.services import keyless_account, start_reading, stop_reading

# The clock moves a step at each tick, until that much of the service has been traded.
STEP, LENGTH = timedelta(minutes=4), timedelta(hours=2)


@dataclass(frozen=True)
class Figures:
    portions: Decimal
    stock: list[Stock]
    version: PlanVersion | None
    checks: int
    """How many times that version has been found to stand since it was published."""


def figures(branch: Branch) -> Figures | None:
    """What a visitor watches. None unless the till is running."""
    if not Connection.objects.filter(branch=branch, vendor=STAND_IN.name).exists():
        return None
    sold, version = Trade.load(branch, since=branch.today()).on(branch.today()).sold_so_far, newest_version(branch)
    stock = [held for held in stock_of(branch).values() if held.ingredient.name in (CHICKEN, VEGETABLES)]
    return Figures(sum(sold.values(), Decimal(0)), stock, version, version.confirmations.count() - 1 if version else 0)


def start_trading(*, actor: User, branch: Branch) -> str:
    with playing(actor, branch):
        stop_reading(branch, actor)
        day = _next_service(branch)
        if (opens := branch.service(day)[0]) > branch.now():
            Trader(branch, manager=actor, staff=actor, routine=True).trade_until(opens)
            request_plan(actor=actor, branch=branch)
        make_preps(Habit(branch), actor, day)
        start_reading(branch, keyless_account(STAND_IN.name, actor), location_of(branch), first_day=day)
    return (
        f"It is {branch.now():%H:%M}, and a stand-in till is ringing up guests. Two hours pass in about three minutes. "
        "Stock falls with each ticket, and the plan is checked each time."
    )


def stop_trading(*, actor: User, branch: Branch) -> str:
    with playing(actor, branch):
        stop_reading(branch, actor)
    return "The stand-in till has stopped. What it sold stays as today's sales so far."


def tick() -> None:
    """The clock waits for the till to be read, so a slow computer trades more slowly and misses nothing."""
    for found in Connection.objects.filter(vendor=STAND_IN.name).select_related("branch"):
        with locked(branch := found.branch), suppress(Connection.DoesNotExist):
            found.refresh_from_db(fields=["read_until"])
            end = min(found.connected_at + LENGTH, branch.service(found.first_day)[1])
            if found.read_until >= end and found.has_history:
                stop_reading(branch, None)
            elif found.has_history and branch.now() - found.read_until < STEP:
                set_clock(branch, branch.now() + STEP)


def _next_service(branch: Branch) -> date:
    """The first that has no closing figure, and time left in it to watch."""
    trade = Trade.load(branch, since=branch.today())
    for day in (branch.today() + k * DAY for k in range(8)):
        if trade.on(day).lacks_sales and branch.now() + LENGTH / 2 < trade.on(day).closes:
            return day
    raise RefusedError("The restaurant is closed all week, so there is nothing to ring up.")
