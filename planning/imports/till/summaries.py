"""Weekly and monthly totals. They give each dish its rate and use stock, and teach the forecast no weekday pattern.

A day with sales of its own keeps them. What is left of a summary's total is spread evenly over its other open days,
as estimates. Of two summaries that overlap, the shorter goes first, and of equal ones the newer. So no day is counted
twice. Callers hold the branch's lock.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from uuid import uuid4

from planning.branches.fields import to_quantity
from planning.branches.models import User
from planning.catalogue.models import Dish, Modifier
from planning.imports.models import Summary
from planning.imports.reading.periods import SalesPeriod
from planning.imports.till.names import Figures, Names, in_catalogue
from planning.ledger.models import DishLine, Fact, FactKind, ModifierLine
from planning.ledger.services.retractions import append_retractions
from planning.ledger.services.summaries import record_estimates, set_sales_rates
from planning.ledger.trade import SUMMARY_KEY, Trade, TradingDay

ZERO = Decimal(0)
RATE_DAYS = 28


def reconcile_summaries(actor: User, names: Names, note: str) -> None:
    """Bring the estimates and the rates into line with the summaries that stand."""
    branch = names.branch
    summaries = sorted(branch.summaries.all(), key=lambda summary: (summary.last_day - summary.first_day, -summary.pk))
    trade = Trade.load(branch, since=min((summary.first_day for summary in summaries), default=date.max))
    sold: dict[date, Figures] = {}
    for summary in summaries:
        _spread(summary, names, trade, sold)
    estimates = {day: figures for day, figures in sold.items() if trade.on(day).sales is None}
    _restate(actor, names, _rounded(estimates), note)
    set_sales_rates(actor=actor, branch=branch, rates=_rates(sold))


def _spread(summary: Summary, names: Names, trade: Trade, sold: dict[date, Figures]) -> None:
    days = [day for day in SalesPeriod(summary.first_day, summary.last_day).days if not trade.on(day).closed]
    sold |= {day: _as_figures(trade.on(day)) for day in days if trade.on(day).sales is not None}
    known, unknown = [sold[day] for day in days if day in sold], [day for day in days if day not in sold]
    totals = names.figures(summary.sold)
    rest = {key: max(total - sum(day.get(key, ZERO) for day in known), ZERO) for key, total in totals.items()}
    sold |= {day: {key: total / len(unknown) for key, total in rest.items()} for day in unknown}


def _as_figures(trading: TradingDay) -> Figures:
    asked = {f"{dish}/{modifier}": count for (dish, modifier), count in trading.modifiers.items()}
    return {str(dish): count for dish, count in (trading.sales or {}).items()} | asked


def _rounded(days: Mapping[date, Figures]) -> dict[date, Figures]:
    """What rounding leaves over goes to the next day, so that the days add up to the total."""
    over: Figures = defaultdict(Decimal)
    rounded: dict[date, Figures] = defaultdict(dict)
    for day in sorted(days):
        for key, figure in days[day].items():
            rounded[day][key] = max(to_quantity(figure + over[key]), ZERO)
            over[key] += figure - rounded[day][key]
    return rounded


def _rates(sold: Mapping[date, Figures]) -> dict[int, Decimal]:
    """The mean of the latest open days, from the first on which the dish was listed."""
    listed: dict[str, list[Decimal]] = {}
    for day in sorted(sold):
        for key in listed.keys() | sold[day].keys():
            listed.setdefault(key, []).append(sold[day].get(key, ZERO))
    latest = {int(key): figures[-RATE_DAYS:] for key, figures in listed.items() if "/" not in key}
    return {dish: to_quantity(sum(figures, ZERO) / len(figures)) for dish, figures in latest.items()}


def _restate(actor: User, names: Names, wanted: Mapping[date, Figures], note: str) -> None:
    branch = names.branch
    in_force = branch.facts.in_force().filter(kind=FactKind.ESTIMATE, key__startswith=SUMMARY_KEY)
    told = _figures_of(in_force)
    if stale := [fact for fact in in_force if told[fact.day] != wanted.get(fact.day)]:
        append_retractions(branch, actor=actor, facts=stale, note=note)
    dishes, modifiers = Dish.objects.in_bulk(), Modifier.objects.in_bulk()
    news = {day: in_catalogue(figures, dishes, modifiers) for day, figures in wanted.items() if figures != told[day]}
    if news:
        record_estimates(actor=actor, branch=branch, days=news, key=f"{SUMMARY_KEY}{uuid4().hex}", note=note)


def _figures_of(facts: Iterable[Fact]) -> dict[date, Figures]:
    told: dict[date, Figures] = defaultdict(dict)
    for day, dish, count in DishLine.objects.filter(fact__in=facts).values_list("fact__day", "dish", "portions"):
        told[day][str(dish)] = count
    for row in ModifierLine.objects.filter(fact__in=facts).values_list("fact__day", "dish", "modifier", "portions"):
        told[row[0]][f"{row[1]}/{row[2]}"] = row[3]
    return told
