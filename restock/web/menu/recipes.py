"""The lists of dishes, preps and modifiers, and the page of a dish or a modifier."""

from dataclasses import replace

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from planning.branches.fields import to_money
from planning.catalogue.costing import Costs, Portion
from planning.catalogue.models import Dish, Ingredient, Modifier
from restock.web.menu.costed import Costing
from restock.web.request import BranchRequest


@require_safe
def dishes(request: BranchRequest) -> HttpResponse:
    costs, items = Costs.load(), Ingredient.objects.in_bulk()
    menu = Dish.objects.filter(active=True)
    rows = [(Costing(dish, costs, items), _to_the_cent(costs.portion(dish, request.branch))) for dish in menu]
    return render(request, "menu/dishes.html", {"rows": rows, "off": Dish.objects.filter(active=False)})


@require_safe
def preps(request: BranchRequest) -> HttpResponse:
    costs, items = Costs.load(), Ingredient.objects.in_bulk()
    made = (item for item in Ingredient.objects.filter(active=True) if costs.book.is_prep(item.pk))
    return render(request, "menu/preps.html", {"rows": [Costing(prep, costs, items) for prep in made]})


@require_safe
def modifiers(request: BranchRequest) -> HttpResponse:
    costs, items = Costs.load(), Ingredient.objects.in_bulk()
    rows = [Costing(modifier, costs, items) for modifier in Modifier.objects.all()]
    return render(request, "menu/modifiers.html", {"rows": rows})


@require_safe
def dish(request: BranchRequest, pk: int) -> HttpResponse:
    row, costs = get_object_or_404(Dish, pk=pk), Costs.load()
    context = {
        "dish": row,
        "portion": _to_the_cent(costs.portion(row, request.branch)),
        "recipe": Costing(row, costs, Ingredient.objects.in_bulk()),
    }
    return render(request, "menu/dish.html", context)


@require_safe
def modifier(request: BranchRequest, pk: int) -> HttpResponse:
    recipe = Costing(get_object_or_404(Modifier, pk=pk), Costs.load(), Ingredient.objects.in_bulk())
    return render(request, "menu/modifier.html", {"recipe": recipe})


def _to_the_cent(portion: Portion) -> Portion:
    """So that the cost and the margin on the page add up to the price."""
    return replace(portion, cost=portion.cost and to_money(portion.cost))
