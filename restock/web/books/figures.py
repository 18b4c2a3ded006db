"""The month's cost of goods, stock, register and what is unmatched, each as a page and a CSV file."""

from collections.abc import Callable

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from planning.books import tables
from planning.books.cost_of_goods import CostOfGoods
from planning.books.figures import Heading
from planning.books.month_end import closing_stock_of, figures_of
from planning.books.months import Month
from planning.books.register import register_of, totals_by_rate
from planning.books.sales import stated_sales
from planning.books.unmatched import EFFECTS, Lack, by_lack, unmatched_of
from planning.branches.models import Branch
from planning.catalogue.models import CostCategory
from planning.reports.table import total
from planning.reports.valuation import METHOD
from restock.web.books.months import ChosenMonth
from restock.web.reports.cells import shown, shown_row
from restock.web.reports.files import table_file
from restock.web.request import BranchRequest

FILES: dict[str, Callable[[Branch, Month], tables.Table]] = {
    "cost-of-goods": lambda branch, month: tables.cost_table(CostOfGoods.of(figures_of(branch, month))),
    "entries": lambda branch, month: tables.entries_table(figures_of(branch, month)),
    "stock": lambda branch, month: tables.stock_table(closing_stock_of(branch, month)),
    "register": lambda branch, month: tables.register_table(register_of(branch, month)),
    "unmatched": lambda branch, month: tables.unmatched_table(unmatched_of(branch, month)),
}
PAGES = {
    Lack.BOOKING: "invoice",
    Lack.INVOICE: "delivery",
    Lack.DELIVERY: "invoice",
    Lack.CREDIT: "credit",
    Lack.CLAIM: "invoice",
    Lack.RECEIPT: "order",
    Lack.ARRIVAL: "transfer",
}


@require_safe
def cost(request: BranchRequest) -> HttpResponse:
    chosen, currency = ChosenMonth(request), request.branch.currency
    figures = figures_of(request.branch, chosen.month)
    goods = CostOfGoods.of(figures)
    shares = {heading: shown(goods.share(sums), "percent", currency) for heading, sums in goods.by_heading.items()}
    table = tables.short_cost_table(goods)
    context = {
        "chosen": chosen,
        "columns": table.columns,
        "rows": [shown_row(table.columns, row, currency) for row in table.rows],
        "figures": figures,
        "cost": goods,
        "share": shown(goods.share(goods.whole), "percent", currency),
        "food_share": shares.get(Heading.FOOD),
        "headings": [
            (one.label, sums.cost, shares[one], one in goods.unknown) for one, sums in goods.by_heading.items()
        ],
        "has_one_end": any(sums.unknown_stock for sums in goods.by_heading.values()),
        "is_stated": chosen.month in stated_sales(request.branch),
        "unmatched": len(unmatched_of(request.branch, chosen.month)),
    }
    return render(request, "books/cost.html", context)


@require_safe
def stock(request: BranchRequest) -> HttpResponse:
    chosen = ChosenMonth(request)
    held = closing_stock_of(request.branch, chosen.month)
    context = {
        "chosen": chosen,
        "stock": held,
        "values": [(category.label, value) for category in CostCategory if (value := held.value_of(category))],
        "method": METHOD,
    }
    return render(request, "books/stock.html", context)


@require_safe
def register(request: BranchRequest) -> HttpResponse:
    chosen = ChosenMonth(request)
    rows = register_of(request.branch, chosen.month)
    context = {
        "chosen": chosen,
        "rows": rows,
        "sums": {name: total(getattr(row, name) for row in rows) for name in ("net", "tax", "total")},
        "rates": [(tables.rate_label(part.rate), part) for part in totals_by_rate(rows)],
    }
    return render(request, "books/register.html", context)


@require_safe
def unmatched(request: BranchRequest) -> HttpResponse:
    chosen = ChosenMonth(request)
    found = by_lack(unmatched_of(request.branch, chosen.month))
    groups = [(lack.label, EFFECTS[lack], PAGES[lack], own) for lack, own in found.items()]
    return render(request, "books/unmatched.html", {"chosen": chosen, "groups": groups})


@require_safe
def download(request: BranchRequest, slug: str) -> HttpResponse:
    if slug not in FILES:
        raise Http404
    month = ChosenMonth(request).month
    return table_file(f"{slug}-{month.slug}.csv", *FILES[slug](request.branch, month), request.branch.currency)
