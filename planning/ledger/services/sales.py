"""What was sold, and the days on which nothing was."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from decimal import Decimal

from django.utils.translation import gettext as _

from engine.forecast import forecast_demand
from engine.triggers import Trigger
from planning.branches import local
from planning.branches.access import Right
from planning.branches.errors import RefusedError
from planning.branches.idempotency import find_repeat, has_values
from planning.branches.models import Branch, User
from planning.branches.revisions import acting
from planning.branches.wording import plain, short_day, some_of
from planning.catalogue.models import Dish, Modifier
from planning.ledger.demand import HISTORY, demand_snapshot, expected_portions
from planning.ledger.journal import Draft, append
from planning.ledger.models import Fact, FactKind
from planning.ledger.trade import Trade

Portions = Mapping[Dish, Decimal]
Modifiers = Mapping[tuple[Dish, Modifier], Decimal]


def record_sales(
    *,
    actor: User,
    branch: Branch,
    days: Mapping[date, Portions],
    key: str,
    modifiers: Mapping[date, Modifiers] | None = None,
    note: str = "",
) -> list[Fact]:
    """Closing figures, a fact for each business day.

    The figure of a dish, or of a modifier on a dish, replaces any earlier one for that day, and the others stay.
    """
    with acting(actor, branch, Right.RECORD):
        if not any(days.values()):
            raise RefusedError(_("Enter the portions sold of at least one dish."))
        first, last = min(days), max(days)
        if last > branch.today():
            when = f"{local.short_day(last)} {last.year}"
            raise RefusedError(_("%(day)s is still to come, so it has no sales yet.") % {"day": when})
        drafts = [
            Draft(
                kind=FactKind.SALES,
                key=f"{key}/{day}",
                at=_closing(branch, day),
                day=day,
                portions=sold,
                modifiers=(modifiers or {}).get(day, {}),
                note=note,
            )
            for day, sold in sorted(days.items())
        ]
        period = short_day(first) if first == last else f"{len(days)} days to {short_day(last)}"
        summary = f"Sales for {period}: {plain(sum(sum(sold.values()) for sold in days.values()))} portions"
        return append(branch, drafts, actor=actor, trigger=Trigger.SALES, summary=summary)


def record_closing_sheet(
    *, actor: User, branch: Branch, day: date, portions: Portions, key: str, note: str = ""
) -> list[Fact]:
    """Closing figures as a person types them: a dish left blank closes at its sales so far."""
    with acting(actor, branch, Right.RECORD):
        # The sheet's own fact is left out, so that sending it twice gives the same figures.
        earlier = branch.facts.in_force().filter(kind=FactKind.SALES, day=day).exclude(key=f"{key}/{day}")
        if portions and not earlier.exists():
            so_far = Trade.load(branch, since=day).on(day).sold_so_far
            portions = {**{dish: so_far[dish.pk] for dish in Dish.objects.filter(pk__in=so_far)}, **portions}
        return record_sales(actor=actor, branch=branch, days={day: portions}, key=key, note=note)


def record_sales_so_far(
    *,
    actor: User,
    branch: Branch,
    portions: Portions,
    key: str,
    modifiers: Modifiers | None = None,
    at: datetime | None = None,
    note: str = "",
    rung_up: bool = False,
) -> Fact:
    """Running totals since the business day began. The closing figure replaces them.

    `rung_up` is for those that follow a till's tickets, whose times are kept. Only the latest of them is read.
    """
    with acting(actor, branch, Right.RECORD):
        if not portions:
            raise RefusedError(_("Enter the portions sold of at least one dish."))
        kind, asked = FactKind.PART_DAY, modifiers or {}
        draft = Draft(kind=kind, key=key, at=at, portions=portions, modifiers=asked, note=note, rung_up=rung_up)
        # A ticket's fact has only the dishes that it changed, so their sum would mean nothing.
        sold = "The till's sales up to" if rung_up else f"{plain(sum(portions.values()))} portions sold by"
        summary = f"{sold} {branch.local(at or branch.now()):%H:%M}"
        return append(branch, [draft], actor=actor, trigger=Trigger.SALES, summary=summary)[0]


def record_sold_out(*, actor: User, branch: Branch, dishes: Iterable[Dish], key: str, day: date | None = None) -> Fact:
    """The dishes ran out, so that day's sales understate what guests wanted."""
    with acting(actor, branch, Right.RECORD):
        named, day = dict.fromkeys(dishes, Decimal(0)), day or branch.today()
        if not named or day > branch.today():
            raise RefusedError(_("Choose a dish, and a day that has begun."))
        draft = Draft(kind=FactKind.SOLD_OUT, key=key, at=_closing(branch, day), day=day, portions=named)
        summary = f"Sold out on {short_day(day)}: {some_of(named)}"
        return append(branch, [draft], actor=actor, trigger=Trigger.SALES, summary=summary)[0]


def record_closed_day(*, actor: User, branch: Branch, day: date, key: str, note: str = "") -> Fact:
    """A day without service, past or to come."""
    with acting(actor, branch, Right.RECORD):
        if Trade.load(branch, since=day).on(day).has_real_sales:
            advice = _("%(day)s has sales. Take those back first if the kitchen was closed.")
            raise RefusedError(advice % {"day": local.short_day(day)})
        draft = Draft(kind=FactKind.CLOSED, key=key, at=_closing(branch, day), day=day, note=note)
        return append(branch, [draft], actor=actor, trigger=Trigger.PROMOTION, summary=f"Closed on {short_day(day)}")[0]


def estimate_sales(*, actor: User, branch: Branch, day: date, key: str) -> Fact:
    """Let the forecast stand in for a day's missing sales. It uses stock, and teaches the forecast nothing."""
    with acting(actor, branch, Right.RECORD):
        return append_estimate(branch, actor=actor, day=day, key=key)


def append_estimate(branch: Branch, *, actor: User, day: date, key: str, note: str = "") -> Fact:
    """Under the lock, for a caller who has checked permission."""
    if repeated := find_repeat(branch.facts.all(), key, has_values(kind=FactKind.ESTIMATE, day=day)):
        return repeated
    trade = Trade.load(branch, since=day - HISTORY)
    if day > branch.today() or not trade.on(day).lacks_sales:
        raise RefusedError(_("%(day)s is not missing its sales.") % {"day": local.short_day(day)})
    forecast = forecast_demand(demand_snapshot(branch, trade, start=day, days=1))
    expected = expected_portions(forecast, trade.on(day).sold_so_far)
    if not expected:
        advice = _("There are no earlier sales to forecast %(day)s from. Count the stock instead.")
        raise RefusedError(advice % {"day": local.short_day(day)})
    dishes = Dish.objects.in_bulk(expected)
    portions = {dishes[dish_id]: count for dish_id, count in expected.items()}
    draft = Draft(kind=FactKind.ESTIMATE, key=key, at=_closing(branch, day), day=day, portions=portions, note=note)
    summary = f"The forecast stands in for the sales of {short_day(day)}"
    return append(branch, [draft], actor=actor, trigger=Trigger.SALES, summary=summary)[0]


def _closing(branch: Branch, day: date) -> datetime:
    return min(branch.now(), branch.service(day)[1])
