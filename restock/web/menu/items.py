"""Every bought item with how it is bought, which can be changed in its row."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from http import HTTPStatus

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.catalogue.amounts import as_typed
from planning.catalogue.buying import Buying, buying_of
from planning.catalogue.duplicates import likely_duplicates
from planning.catalogue.models import Basis, CostCategory, Ingredient
from planning.catalogue.quantities import read_quantity
from planning.catalogue.recipes import RecipeBook
from planning.catalogue.services import set_buying_rule
from planning.imports.reading.words import key_of
from planning.ledger.stock import stock_of
from restock.web.menu.conversions import Reading, attempt
from restock.web.reports.cells import filed
from restock.web.reports.files import spreadsheet
from restock.web.request import BranchRequest

A_PAGE = 50
WAYS = {Basis.RECIPES: "By recipes", Basis.PAR: "Par level", Basis.USAGE: "By usage"}
SHOWN: dict[str, tuple[str, Callable[[Buying], bool]]] = {
    "": ("All items", lambda _: True),
    "unordered": ("Never ordered", lambda buying: not buying.is_needed),
    "unoffered": ("No supplier", lambda buying: not buying.has_offer),
    **{basis: (label, lambda buying, basis=basis: buying.basis == basis) for basis, label in WAYS.items()},
    **{
        category: (category.label, lambda buying, category=category: buying.item.cost_category == category)
        for category in CostCategory
    },
}


@dataclass(frozen=True)
class ItemRow:
    buying: Buying
    daily_usage: Decimal | None
    ways: dict[Basis, str] = field(default_factory=WAYS.copy)

    @property
    def levels(self) -> tuple[str, str]:
        rule, unit = self.buying.rule, self.buying.item.unit
        return (as_typed(rule.minimum, unit), as_typed(rule.maximum, unit)) if rule else ("", "")


def rows_of(request: BranchRequest, bought: list[Buying]) -> list[ItemRow]:
    stock = stock_of(request.branch) if any(buying.basis == Basis.USAGE for buying in bought) else None
    return [ItemRow(buying, stock[buying.item.pk].daily_usage if stock else None) for buying in bought]


@require_safe
def items(request: BranchRequest) -> HttpResponse:
    bought = list(buying_of(request.branch, RecipeBook.load()).values())
    show, words = request.GET.get("show", ""), key_of(request.GET.get("q", "")).split()
    _, is_shown = SHOWN.get(show, SHOWN[""])

    def matches(item: Ingredient) -> bool:
        return all(word in key_of(f"{item.names} {item.category}") for word in words)

    found = [buying for buying in bought if is_shown(buying) and matches(buying.item)]
    page = Paginator(found, A_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": rows_of(request, list(page)),
        "choices": [(name, label, sum(map(test, bought))) for name, (label, test) in SHOWN.items()],
        "show": show,
        "is_empty": not bought,
        "others": [item for item in Ingredient.objects.exclude(pk__in=[b.item.pk for b in bought]) if matches(item)]
        if words
        else [],
        "twins": len(likely_duplicates(list(Ingredient.objects.filter(active=True)))),
    }
    return render(request, "menu/items.html", context)


@require_safe
def download(request: BranchRequest) -> HttpResponse:
    """In the layout that Import reads, so that many items can be changed at once in a spreadsheet."""
    names = ("name", "unit", "shelf_life_days", "category", "cost_category")
    rows = Ingredient.objects.filter(active=True).values_list(*names)
    headings = (*names[:-1], "counts_as")
    return spreadsheet("items.csv", [headings, *([filed(str(cell), "text") for cell in row] for row in rows)])


@require_POST
def set_rule(request: BranchRequest, pk: int) -> HttpResponse:
    """Answers with the row's last line alone, so that the cursor stays where it has moved on to."""
    require(request.user, request.branch, Right.MANAGE)

    def save(item: Ingredient) -> bool:
        if request.POST.get("basis") not in Basis.values:
            raise RefusedError("Choose how it is bought.")
        basis = Basis(request.POST["basis"])
        typed = (request.POST.get(name, "").strip() if basis == Basis.PAR else "" for name in ("minimum", "maximum"))
        low, high = (read_quantity(text, item) if text else None for text in typed)
        if basis == Basis.PAR and not low:
            raise RefusedError("Type the par level to save this.")
        set_buying_rule(
            actor=request.user, branch=request.branch, ingredient=item, basis=basis, minimum=low, maximum=high
        )
        return True

    reading: Reading[bool] = attempt(request, get_object_or_404(Ingredient, pk=pk, active=True), save)
    buying = buying_of(request.branch, RecipeBook.load()).get(pk)
    context = {"row": buying and rows_of(request, [buying])[0], "reading": reading}
    status = HTTPStatus.OK if reading.value else HTTPStatus.UNPROCESSABLE_ENTITY
    return render(request, "menu/parts/buying_state.html", context, status=status)
