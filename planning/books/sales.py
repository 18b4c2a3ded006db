"""Net sales, month by month."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal

from planning.books.figures import Entry, Heading, Source, Terms
from planning.books.months import Month
from planning.branches.fields import to_money
from planning.branches.models import Branch
from planning.branches.tax import net_of_tax
from planning.branches.wording import short_day, some_of
from planning.catalogue.history import Edits
from planning.catalogue.models import Dish
from planning.house.models import Refund
from planning.ledger.models import DayTotal, Measure
from planning.ledger.trade import Trade
from planning.reports.money import unmatched_sales
from planning.reports.table import Period, total


def stated_sales(branch: Branch) -> dict[Month, Decimal]:
    latest = dict(branch.stated_sales.order_by("id").values_list("first_day", "net"))
    return {Month(day): net for day, net in latest.items() if net is not None}


class Sales:
    """Of the months that `terms` are given for, which follow each other."""

    def __init__(self, branch: Branch, terms: Mapping[Month, Terms]) -> None:
        self._branch, self._terms, self._period = branch, terms, Period(min(terms).first, max(terms).last)
        self._trade, self._stated = Trade.load(branch, since=self._period.first), stated_sales(branch)
        self._days = {day: trading for day, trading in self._trade.days.items() if day in self._period}

    def entries(self) -> Iterator[Entry]:
        charged: dict[Month, dict[Decimal | None, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
        for day, dish_id, amount in (*self._takings(), *self._refunds()):
            month = Month.of(day)
            charged[month][self._terms[month].dish_tax.get(dish_id or 0)] += amount
        for month, terms in self._terms.items():
            net = total(net_of_tax(terms.as_branch(), amount, rate) for rate, amount in charged[month].items())
            label = f"Sales of {month}" + ", by the till's report" * (month in self._stated)
            amount = self._stated.get(month, to_money(net))
            yield Entry(source=Source.SALES, day=month.last, ref="", heading=Heading.SALES, label=label, amount=amount)

    def are_known(self, month: Month) -> bool:
        sold = (trading.closing is not None or trading.part_days for day, trading in self._days.items() if day in month)
        return month in self._stated or any(sold)

    def gaps(self, month: Month) -> Iterator[str]:
        if month in self._stated:
            return
        if missing := [day for day in self._trade.missing_days(month.first) if day in month]:
            yield f"Sales are missing for {some_of(map(short_day, missing))}, so net sales are too low: enter them."
        totals = self._totals()
        guessed = (day for day, own in self._days.items() if day in month and own.is_estimated and day not in totals)
        if named := some_of(map(short_day, sorted(guessed))):
            yield f"The sales of {named} are estimates."
        yield from unmatched_sales(self._branch, Period(month.first, month.last))

    def _takings(self) -> Iterator[tuple[date, int | None, Decimal]]:
        """Each day's portions at that day's menu prices, or else the takings that were entered for it."""
        prices, totals = dict(Dish.objects.values_list("pk", "price")), self._totals()
        edits = Edits.since(self._branch.service(self._period.first)[0], self._branch, "dish", "price")
        for day, trading in self._days.items():
            if trading.sales is None and day in totals:
                yield day, None, totals[day]
                continue
            for pk, count in (trading.sold_so_far if trading.closing is None else trading.closing).items():
                yield day, pk, count * Decimal(edits.value_at(trading.closes, pk, prices[pk]))

    def _totals(self) -> dict[date, Decimal]:
        facts = self._branch.facts.in_force().filter(day__range=(self._period.first, self._period.last))
        rows = DayTotal.objects.filter(fact__in=facts).order_by("id").values_list("fact__day", "measure", "figure")
        latest = {day: (measure, figure) for day, measure, figure in rows}
        return {day: figure for day, (measure, figure) in latest.items() if measure == Measure.TAKINGS}

    def _refunds(self) -> Iterator[tuple[date, None, Decimal]]:
        for at, amount in Refund.objects.filter(order__branch=self._branch, reversal=None).values_list("at", "amount"):
            if (day := self._branch.business_day(at)) in self._period:
                yield day, None, -amount
