"""Reports on stock: what was really used, and what was thrown away."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import pairwise

from planning.branches.models import Branch
from planning.branches.wording import short_day, some_of
from planning.catalogue.costing import Costs
from planning.catalogue.models import Dish, Ingredient
from planning.ledger.assumed_batches import preps_assumed
from planning.ledger.models import FactKind, StockLine, TransferArrival
from planning.ledger.stock import stock_of
from planning.ledger.trade import Trade
from planning.reports.table import CHARTED, UNIT, Bars, Column, Headline, Period, Report, percent, total, worth

AT_OFFERS = "Money is at today's cheapest offers."


@dataclass(frozen=True)
class Usage:
    ingredient: Ingredient
    theoretical: Decimal
    wasted: Decimal
    unexplained: Decimal
    unit_cost: Decimal | None
    ordinary: Decimal
    """What went between the counts of an item that is in no recipe, such as fryer oil."""

    @property
    def actual(self) -> Decimal:
        return self.theoretical + self.ordinary + self.wasted + self.unexplained

    def money(self, quantity: Decimal) -> Decimal | None:
        return worth(quantity, self.unit_cost)


def usage(branch: Branch, period: Period) -> Report:
    costs, trade, found, blind_since = Costs.load(), Trade.load(branch), [], period.last
    menu = set(Dish.objects.filter(active=True).values_list("pk", flat=True))
    in_recipes = costs.book.reach((kind, pk) for kind, pk in costs.book.versions if kind != "dish" or pk in menu)
    for pk, stock in stock_of(branch, trade, counts_since=period.first).items():
        spans = [pair for pair in pairwise(stock.counts) if branch.business_day(pair[1].at) in period]
        if counts := [count for _, count in spans]:
            blind_since = min(blind_since, branch.business_day(spans[0][0].at))
            gone = -total(count.variance for count in counts)
            used, wasted = total(count.used for count in counts), total(count.wasted for count in counts)
            ordinary = Decimal(0) if used or pk in in_recipes else max(gone, Decimal(0))
            missing = gone - ordinary - total(count.corrected for count in counts)
            found.append(Usage(stock.ingredient, used, wasted, missing, costs.of_unit(pk), ordinary))
    found.sort(key=lambda row: -abs(row.money(row.wasted + row.unexplained) or Decimal(0)))
    # A stocked prep's recipe use was already counted once, as the ingredients of its batches.
    bought = [row for row in found if not costs.book.is_prep(row.ingredient.pk)]
    theoretical = total(row.money(row.theoretical) for row in bought)
    ordinary = total(row.money(row.ordinary) for row in bought)
    wasted, unexplained = (
        total(row.money(row.wasted) for row in found),
        total(row.money(row.unexplained) for row in found),
    )
    unsold = [day for day in trade.missing_days(blind_since) if day <= period.last] if found else []
    gaps = (
        f"No sales are entered for {some_of(map(short_day, unsold))}, so what was used then shows as unexplained. "
        if unsold
        else ""
    )
    guessed = sorted(day for day, own in trade.days.items() if own.is_estimated and blind_since <= day <= period.last)
    if found and guessed:
        gaps += f"The sales of {some_of(map(short_day, guessed))} are estimates, so any error shows as unexplained. "
    if found and (assumed := preps_assumed(blind_since, period.last)):
        gaps += f"Unrecorded batches of {some_of(assumed)} are assumed made, so what they used is an estimate. "
    return Report(
        columns=[
            Column("Ingredient"),
            UNIT,
            Column("By the recipes", "quantity"),
            Column("Really used", "quantity"),
            *(Column(label, "money") for label in ("Theoretical cost", "Actual cost", "Waste", "Unexplained")),
        ],
        rows=[
            (
                row.ingredient.name,
                row.ingredient.unit,
                row.theoretical,
                row.actual,
                *map(row.money, (row.theoretical, row.actual, row.wasted, row.unexplained)),
            )
            for row in found
        ],
        headlines=[
            Headline("By the recipes", theoretical),
            *([Headline("Used with no recipe", ordinary)] if ordinary else []),
            Headline("Really used", theoretical + ordinary + wasted + unexplained),
            Headline("Recorded waste", wasted),
            Headline("Unexplained", unexplained),
        ],
        bars=Bars(
            "The largest gaps",
            [row.ingredient.name for row in found[:CHARTED]],
            {
                "Waste": [row.money(row.wasted) for row in found[:CHARTED]],
                "Unexplained": [row.money(row.unexplained) for row in found[:CHARTED]],
            },
        ),
        method=(
            "Each count in the period is set against the one before. Corrections are unexplained. What goes of an "
            f"item that is in no recipe is ordinary use. {AT_OFFERS}"
        ),
        if_empty="This needs two counts of an item, the later one in this period.",
        gaps=gaps + _unpriced(row.ingredient for row in found if row.unit_cost is None),
    )


def waste(branch: Branch, period: Period) -> Report:
    costs = Costs.load()
    quantities: dict[Ingredient, Decimal] = defaultdict(Decimal)
    reasons: dict[Ingredient, dict[str, None]] = defaultdict(dict)
    by_week: dict[date, Decimal] = dict.fromkeys(period.weeks, Decimal(0))
    for day, item, quantity, reason in _losses(branch, period):
        quantities[item] += quantity
        reasons[item][reason] = None
        by_week[period.week_of(day)] += worth(quantity, costs.of_unit(item.pk)) or 0
    values = {item: worth(quantity, costs.of_unit(item.pk)) for item, quantity in quantities.items()}
    whole = total(values.values())
    return Report(
        columns=[
            Column("Ingredient"),
            UNIT,
            Column("Thrown away", "quantity"),
            Column("Cost", "money"),
            Column("Share", "percent"),
            Column("Why"),
        ],
        rows=[
            (
                item.name,
                item.unit,
                quantities[item],
                values[item],
                percent(values[item], whole),
                some_of(filter(None, reasons[item])),
            )
            for item in sorted(values, key=lambda item: -(values[item] or 0))
        ],
        headlines=[Headline("Thrown away", whole)],
        bars=Bars(
            "Week by week",
            [short_day(week) for week in by_week],
            {"Waste": list(by_week.values())},
            weekly=True,
        ),
        method=f"Only waste that was recorded, and what another branch sent that did not arrive. {AT_OFFERS}",
        if_empty="No waste was recorded in this period. Record it from the Stock page.",
        gaps=_unpriced(item for item, value in values.items() if value is None),
    )


def _losses(branch: Branch, period: Period) -> Iterator[tuple[date, Ingredient, Decimal, str]]:
    """When, what, how much and why. A transfer's loss falls to the branch that it was sent to."""
    facts = branch.facts.in_force().filter(day__range=(period.first, period.last))
    binned = StockLine.objects.filter(fact__in=facts.filter(kind=FactKind.WASTE))
    for line in binned.select_related("fact", "ingredient").order_by("-id"):
        yield line.fact.day, line.ingredient, line.quantity, line.fact.note
    arrivals = TransferArrival.objects.filter(received__in=facts).select_related("received", "transfer__sent__branch")
    for arrival in arrivals.prefetch_related("transfer__sent__stock_lines__ingredient", "received__stock_lines"):
        sent, came = arrival.transfer.sent.stock_lines.all(), arrival.received.stock_lines.all()
        for item in dict.fromkeys(line.ingredient for line in sent):
            left, arrived = (
                total(row.quantity for row in rows if row.ingredient_id == item.pk) for rows in (sent, came)
            )
            if left > arrived:
                yield arrival.received.day, item, left - arrived, f"Lost on the way from {arrival.transfer.sent.branch}"


def _unpriced(ingredients: Iterable[Ingredient]) -> str:
    names = some_of(ingredients)
    return f"The totals leave out {names}, for lack of a price: add an offer." if names else ""
