"""Reports on money: food cost, prices and purchases."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

from django.db.models import QuerySet

from planning.branches.models import DAY, Branch
from planning.branches.wording import money, short_day, some_of
from planning.catalogue.costing import Costs
from planning.catalogue.models import CostCategory, Dish, Ingredient, PriceChange, Supplier
from planning.imports.till.queue import waiting_names
from planning.imports.undone_prices import undone_price_changes
from planning.ledger.trade import Trade
from planning.orders.models import Credit, Receipt
from planning.orders.selectors import open_credits, price_changes_taken_back
from planning.reports.table import CHARTED, Bars, Column, Headline, Period, Report, percent, total, worth


def food_cost(branch: Branch, period: Period) -> Report:
    costs, dishes = Costs.load(), Dish.objects.in_bulk()
    each = {pk: costs.portion(dish).food for pk, dish in dishes.items()}
    sold: dict[int, Decimal] = defaultdict(Decimal)
    weekly: dict[tuple[date, int], Decimal] = defaultdict(Decimal)
    takings, costed, cost = (dict.fromkeys(period.weeks, Decimal(0)) for _ in range(3))
    days = {day: trading for day, trading in Trade.load(branch, since=period.first).days.items() if day in period}
    estimated = sorted(day for day, trading in days.items() if trading.has_total and trading.is_estimated)
    partial = sorted(day for day, own in days.items() if own.sold_so_far and own.sales is None and not own.has_total)
    for day, trading in days.items():
        portions = trading.estimate if day in estimated else trading.sold_so_far if day in partial else trading.sales
        for pk, count in (portions or {}).items():
            sold[pk] += count
            weekly[period.week_of(day), pk] += count
    for (week, pk), count in weekly.items():
        takings[week] += (net := dishes[pk].net_price(branch, count))
        if (portion := each[pk]) is not None:
            costed[week] += net
            cost[week] += count * portion
    bought = dict.fromkeys(period.weeks, Decimal(0))
    food = set(Ingredient.objects.filter(cost_category=CostCategory.FOOD).values_list("pk", flat=True))
    for receipt in _receipts(branch, period):
        bought[period.week_of(receipt.fact.day)] += _paid_for(food, receipt)
    for credit in _returns(branch, period):
        if credit.line.ingredient_id in food:
            bought[period.week_of(_returned_on(credit))] -= credit.amount
    taken = {pk: dishes[pk].net_price(branch, count) for pk, count in sold.items() if count}
    ranked = sorted(taken, key=lambda pk: -taken[pk])
    called = "Takings without tax" if branch.prices_include_tax else "Takings"
    uncosted = [dishes[pk] for pk in ranked if each[pk] is None]
    gaps = unmatched_sales(branch, period)
    if uncosted:
        gaps.append(f"{some_of(uncosted)} cannot be costed: add the recipe, and an offer for all that is in it.")
    if estimated:
        gaps.append(f"The portions of {some_of(map(short_day, estimated))} are estimated from takings or covers.")
    if partial:
        gaps.append(f"Only the sales so far are known for {some_of(map(short_day, partial))}.")
    return Report(
        columns=[
            Column("Dish"),
            Column("Sold", "quantity"),
            Column(called, "money"),
            Column("Food", "money"),
            Column("Food cost", "percent"),
        ],
        rows=[
            (
                dishes[pk].name,
                sold[pk],
                taken[pk],
                worth(sold[pk], each[pk]),
                percent(worth(sold[pk], each[pk]), taken[pk]),
            )
            for pk in ranked
        ],
        headlines=[
            Headline(called, total(taken.values())),
            Headline("Food cost by the recipes", percent(total(cost.values()), total(costed.values())), "percent"),
            Headline("Purchases over takings", percent(total(bought.values()), total(takings.values())), "percent"),
        ],
        bars=Bars(
            "Week by week",
            [short_day(week) for week in period.weeks],
            {
                "By the recipes": [percent(cost[week], costed[week]) for week in period.weeks],
                "Purchases": [percent(bought[week], takings[week]) for week in period.weeks],
            },
            "percent",
            weekly=True,
        ),
        method=(
            "Portions sold, at today's menu prices, recipes and cheapest offers. Purchases are what was accepted at "
            "the door, with fees and less returns, so they also move when stock is built up or run down. Only "
            "items that count as food are in either figure."
        ),
        if_empty="No sales are entered for this period.",
        gaps=" ".join(gaps),
    )


def price_changes(branch: Branch, period: Period) -> Report:
    costs, menu = Costs.load(), list(Dish.objects.filter(active=True))
    takes = {dish: costs.bought_for(("dish", dish.pk)) for dish in menu}
    recent = Trade.load(branch, since=branch.today() - 28 * DAY).days.values()
    known = [trading.closing for trading in recent if trading.closing is not None]
    open_days = 7 - len(branch.closed_weekdays)
    weekly = {dish: total(sold.get(dish.pk) for sold in known) * open_days / (len(known) or 1) for dish in menu}
    changes = PriceChange.objects.filter(
        at__range=(branch.service(period.first - DAY)[0], branch.service(period.last + DAY)[1])
    )
    rows, undone = [], undone_price_changes() | price_changes_taken_back()
    for change in changes.select_related("offer__ingredient", "offer__supplier").order_by("-at"):
        item, day = change.offer.ingredient, branch.business_day(change.at)
        old, new = change.old_price / change.old_size, change.new_price / change.new_size
        hit = {dish: takes[dish][item.pk] * (new - old) for dish in menu if item.pk in takes[dish]}
        dishes = (
            f"{dish} {'+' * (new > old)}{money(hit[dish], branch.currency)}"
            for dish in sorted(hit, key=lambda d: -abs(hit[d]))
        )
        a_week = total(effect * weekly[dish] for dish, effect in hit.items())
        if day in period and change.pk not in undone:
            rows.append(
                (
                    f"{item}, per {item.unit}",
                    change.offer.supplier.name,
                    day,
                    old,
                    new,
                    percent(new - old, old),
                    a_week,
                    "; ".join(dishes),
                )
            )
    largest = sorted(rows, key=lambda row: -abs(row[5] or Decimal(0)))[:CHARTED]
    return Report(
        columns=[
            Column("Ingredient"),
            Column("Supplier"),
            Column("Changed", "day"),
            Column("Was", "price"),
            Column("Now", "price"),
            Column("Change", "percent"),
            Column("A week", "money"),
            Column("On a portion of"),
        ],
        rows=rows,
        headlines=[
            Headline("Rises", Decimal(sum(row[4] > row[3] for row in rows)), "quantity"),
            Headline("Falls", Decimal(sum(row[4] < row[3] for row in rows)), "quantity"),
        ],
        bars=Bars(
            "The largest changes", [row[0] for row in largest], {"Change": [row[5] for row in largest]}, "percent"
        ),
        method=(
            "The effects are if all of it is bought from that offer, at the rate of the days with sales in the last "
            "four weeks. An import that was undone, or a delivery's price that was a slip, is left out."
        ),
        if_empty="No offer's price changed in this period.",
    )


def purchases(branch: Branch, period: Period) -> Report:
    receipts: dict[Supplier, list[Receipt]] = defaultdict(list)
    for receipt in _receipts(branch, period):
        receipts[receipt.supplier].append(receipt)
    returns, owing = list(_returns(branch, period)), open_credits(branch)
    rows = []
    for supplier in {*receipts, *(credit.line.receipt.supplier for credit in returns)}:
        own = receipts[supplier]
        paid, fees = total(receipt.payable for receipt in own), total(receipt.fees for receipt in own)
        returned = total(credit.amount for credit in returns if credit.line.receipt.supplier == supplier)
        owed = total(credit.owed for credit in owing if credit.line.receipt.supplier == supplier)
        rows.append((supplier.name, Decimal(len(own)), paid - fees, fees, returned, paid - returned, owed))
    rows.sort(key=lambda row: (-row[5], row[0]))
    return Report(
        columns=[
            Column("Supplier"),
            Column("Deliveries", "quantity"),
            *(Column(label, "money") for label in ("Goods", "Fees", "Returned", "Net", "Credit still owed")),
        ],
        rows=rows,
        headlines=[
            Headline("Bought", total(row[5] for row in rows)),
            Headline("Of it, fees", total(row[3] for row in rows)),
        ],
        bars=Bars(
            "By supplier",
            [row[0] for row in rows],
            {"Goods": [row[2] for row in rows], "Fees": [row[3] for row in rows]},
        ),
        method="What was accepted at the door, at the price that it came at. Orders still to come are not included.",
        if_empty="No delivery was received in this period.",
    )


def _paid_for(items: set[int], receipt: Receipt) -> Decimal:
    """With their share of the fees, by value."""
    goods = receipt.payable - receipt.fees
    own = total(line.payable for line in receipt.lines.all() if line.ingredient_id in items)
    return own + Decimal(receipt.fees * own / goods if goods else receipt.fees)


def unmatched_sales(branch: Branch, period: Period) -> list[str]:
    days = branch.till_days.filter(day__range=(period.first, period.last))
    summaries = branch.summaries.filter(first_day__lte=period.last, last_day__gte=period.first)
    waiting = [entry for entry in waiting_names(branch, [*days, *summaries]) if not entry.name.is_modifier]
    if not waiting:
        return []
    share = total(entry.percent for entry in waiting)
    size = "Under 1%" if share < 1 else f"{share:.0f}%"
    return [
        f"{size} of the portions that the till sold match no dish and are left out, so takings are too low: "
        f"match {some_of(entry.name for entry in waiting)} to the menu."
    ]


def _receipts(branch: Branch, period: Period) -> QuerySet[Receipt]:
    receipts = branch.receipts.in_force().filter(fact__day__range=(period.first, period.last))
    return receipts.select_related("supplier", "fact").prefetch_related("lines")


def _returns(branch: Branch, period: Period) -> QuerySet[Credit]:
    returns = Credit.objects.in_force().filter(
        returned__branch=branch, returned__day__range=(period.first, period.last)
    )
    return returns.select_related("returned", "line__receipt__supplier")


def _returned_on(credit: Credit) -> date:
    assert credit.returned
    return credit.returned.day
