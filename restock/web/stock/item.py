"""One ingredient: its lots, its counts and what has moved it lately."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from uuid import uuid4

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planning.branches.models import DAY, Branch
from planning.catalogue.costing import Costs
from planning.catalogue.recipes import RecipeBook
from planning.counting.variances import Variance
from planning.ledger.checkpoints import COUNTS_KEPT
from planning.ledger.fact_kinds import line_effect
from planning.ledger.models import FactKind
from planning.ledger.movements import sales_movements
from planning.ledger.stock import Stock
from planning.ledger.trade import Trade
from planning.plans.status import BranchStatus
from planning.plans.use_findings import UseFinding, recipes_with
from restock.web.request import BranchRequest
from restock.web.stock.stock_items import find_stock_item

SOURCES = {False: gettext_lazy("From the recipes"), True: gettext_lazy("An estimate: that day has no sales by dish")}
RECENT = 14 * DAY
WORDS = {
    FactKind.RECEIPT: gettext_lazy("Delivered"),
    FactKind.WASTE: gettext_lazy("Thrown away"),
    FactKind.CORRECTION: gettext_lazy("Corrected"),
    FactKind.RETURN: gettext_lazy("Sent back to the supplier"),
    FactKind.FREEZE: gettext_lazy("Put in the freezer"),
    FactKind.THAW: gettext_lazy("Taken out to thaw"),
}


@dataclass(frozen=True)
class MovementRow:
    at: datetime
    what: str
    change: Decimal
    detail: str = ""
    moved: Decimal | None = None
    """What was frozen or thawed, which changes no total."""


def item(request: BranchRequest, pk: int) -> HttpResponse:
    branch, branch_status, costs = request.branch, BranchStatus(request.branch), Costs.load()
    stock_item = find_stock_item(branch, pk, branch_status.supplies)
    unit_cost = costs.of_unit(pk)
    use = branch_status.supplies.real_use.get(pk)
    finding = use and UseFinding(stock_item.ingredient, use, unit_cost, branch.currency)
    runway = branch_status.supplies.runways.get(pk)
    context = {
        "stock_item": stock_item,
        "ingredient": stock_item.ingredient,
        "runway": runway if runway and runway.last_day else None,
        "shortage": branch_status.shortages.get(pk),
        "areas": branch.storage_areas.filter(shelves__ingredient=pk),
        "counts": [
            Variance(stock_item.ingredient, count, unit_cost) for count in stock_item.stock.counts[::-1][:COUNTS_KEPT]
        ],
        "moves": _moves(branch, stock_item.stock, costs.book),
        "finding": finding,
        "recipes": recipes_with(costs.book, stock_item.ingredient) if finding and finding.can_be_adopted else [],
        "has_other_branches": Branch.objects.exclude(pk=branch.pk).exists(),
        "is_prep": costs.book.is_prep(pk),
        "key": uuid4().hex,
    }
    return render(request, "stock/item.html", context)


def _moves(branch: Branch, stock: Stock, book: RecipeBook) -> list[MovementRow]:
    """Newest first."""
    since, ingredient = branch.today() - RECENT, stock.ingredient
    moves = [
        MovementRow(min(sold.at, branch.now()), _("Used by sales"), -sold.quantity, str(SOURCES[sold.estimated]))
        for sold in sales_movements(Trade.load(branch, since=since), book, [], since)
        if sold.ingredient_id == ingredient.pk
    ]
    for assumed in (assumed for assumed in stock.assumed if assumed.day >= since):
        what = _("Assumed made") if assumed.change > 0 else _("Went into an assumed batch")
        moves.append(MovementRow(assumed.at, what, assumed.change, _("An estimate: nobody recorded the batch")))
    facts = branch.facts.in_force().filter(day__gte=since).exclude(kind=FactKind.COUNT)
    for line in ingredient.stock_lines.filter(fact__in=facts).select_related("fact__author"):
        fact = line.fact
        used_up = fact.kind == FactKind.BATCH and line.quantity < 0
        what = _("Went into a batch") if used_up else str(WORDS.get(FactKind(fact.kind)) or fact.get_kind_display())
        change = line_effect(fact.kind, line.quantity).change(line.quantity)
        who = (
            _("%(entered_by)s, corrected by %(person)s") % {"entered_by": fact.entered_by, "person": fact.author}
            if fact.corrects_id
            else str(fact.author)
        )
        detail, moved = " · ".join(filter(None, [who, fact.shown_note])), line.quantity if line.was_use_by else None
        moves.append(MovementRow(fact.happened_at, what, change, detail, moved))
    return sorted(moves, key=lambda move: move.at, reverse=True)
