"""One figure for a day, its takings or its covers, spread over the dishes in the mix that the forecast expects."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.forecast import forecast_demand
from engine.triggers import Trigger
from planning.branches import local
from planning.branches.access import Right
from planning.branches.edits import validate
from planning.branches.errors import RefusedError
from planning.branches.idempotency import find_repeat
from planning.branches.models import Branch, User
from planning.branches.revisions import acting
from planning.branches.wording import short_day
from planning.catalogue.models import Dish
from planning.ledger.demand import HISTORY, demand_snapshot
from planning.ledger.journal import Draft, append
from planning.ledger.models import DayTotal, Fact, FactKind, Measure
from planning.ledger.trade import Portions, Trade

ZERO = Decimal(0)
# A figure this many times the expected, or this many times less, is more often a slip than a day's trade.
UNUSUAL = 3


class UnusualTotalError(RefusedError):
    """It is saved if it comes again as `confirmed`."""


def record_day_total(
    *,
    actor: User,
    branch: Branch,
    day: date,
    measure: Measure,
    figure: Decimal,
    rate: Decimal,
    key: str,
    confirmed: bool = False,
) -> Fact:
    """`rate` is the share of takings that is for dishes on the menu, or the dishes that one cover orders.

    It replaces an earlier total or estimate of the day, and figures by dish replace it.
    """
    with acting(actor, branch, Right.RECORD):
        total = DayTotal(measure=measure, figure=figure, rate=rate)
        validate(total, exclude=("fact",))
        alike = DayTotal.objects.filter(fact__day=day, measure=measure, figure=figure, rate=rate)
        if repeated := find_repeat(branch.facts.all(), key, lambda fact: alike.filter(fact=fact).exists()):
            return repeated
        trade = Trade.load(branch, since=day - HISTORY)
        words = {"day": local.short_day(day), "said": _in_words(measure, figure, branch)}
        if branch.now() <= trade.on(day).opens:
            raise RefusedError(_("Service on %(day)s has not begun, so it has no takings or covers yet.") % words)
        if trade.on(day).sales is not None:
            raise RefusedError(_("%(day)s has its sales by dish already, which say more than a total.") % words)
        dishes = Dish.objects.in_bulk()
        each = {pk: (dish.price if measure == Measure.TAKINGS else 1) / rate for pk, dish in dishes.items()}
        booked, unbooked = _expected(trade, day)
        if not (usual := _sum(booked, each) + _sum(unbooked, each)):
            raise RefusedError(_("Nothing says yet how the dishes sell. First give each a rough number a day."))
        sold = trade.on(day).sold_so_far
        if (rest := figure - _sum(sold, each)) < 0:
            raise RefusedError(_("The sales already entered for %(day)s come to more than %(said)s.") % words)
        if not confirmed and not usual / UNUSUAL < figure < usual * UNUSUAL:
            words["usual"] = _in_words(measure, round(usual, 0), branch)
            raise UnusualTotalError(_("Check the figure: %(said)s, where about %(usual)s were expected.") % words)
        with local.in_english():
            said = _in_words(measure, figure, branch)
        portions = {dishes[pk]: count for pk, count in _spread(rest, sold, booked, unbooked, each).items()}
        at, note = min(branch.now(), branch.service(day)[1]), f"Estimated from {said}"
        draft = Draft(kind=FactKind.TOTAL, key=key, at=at, day=day, portions=portions, note=note)
        summary = f"Sales for {short_day(day)}, estimated from {said}"
        [total.fact] = append(branch, [draft], actor=actor, trigger=Trigger.SALES, summary=summary)
        total.save()
        return total.fact


def _expected(trade: Trade, day: date) -> tuple[Portions, Portions]:
    """The whole day's portions, booked and not. A figure shows that it was open, whatever the calendar says."""
    snapshot = demand_snapshot(trade.branch, trade, start=day, days=1)
    forecast = forecast_demand(snapshot.model_copy(update={"closed": (), "part_day": None}))
    booked, unbooked = (
        {int(dish): Decimal(count) for dish, count in zip(forecast.dishes, row.tolist(), strict=True) if count > 0}
        for row in (forecast.certain[0], (forecast.mean - forecast.certain)[0] * forecast.known[0])
    )
    return booked, unbooked


def _spread(
    rest: Decimal, sold: Portions, booked: Portions, unbooked: Portions, each: Mapping[int, Decimal]
) -> Portions:
    """What is known to be sold stays. The `rest` of the figure goes to bookings first, and then to the usual mix."""
    waiting = {pk: max(count - sold.get(pk, ZERO), ZERO) for pk, count in booked.items()}
    to_bookings = min(rest, _sum(waiting, each))
    portions = dict(sold)
    for part, mix in ((to_bookings, waiting), (rest - to_bookings, unbooked if _sum(unbooked, each) else booked)):
        scale = part / _sum(mix, each) if part else ZERO
        for pk, count in mix.items():
            portions[pk] = portions.get(pk, ZERO) + round(count * scale, 2)
    return portions


def _sum(portions: Portions, each: Mapping[int, Decimal]) -> Decimal:
    return sum((count * each[pk] for pk, count in portions.items()), ZERO)


def _in_words(measure: Measure, figure: Decimal, branch: Branch) -> str:
    if measure == Measure.TAKINGS:
        return _("takings of %(sum)s") % {"sum": local.money(figure, branch.currency)}
    return ngettext("%(number)s cover", "%(number)s covers", int(figure)) % {"number": local.figure(figure)}
