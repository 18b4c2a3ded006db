"""What the kitchen holds and cooks. The forms take their fields from the models."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.contrib.admin import register
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from planning.branches.access import Right
from planning.branches.wording import amount
from planning.catalogue import services
from planning.catalogue.amounts import readable
from planning.catalogue.cooked import Cooked
from planning.catalogue.costing import Costs
from planning.catalogue.models import BuyingRule, Dish, Ingredient, Modifier, StorageArea
from planning.catalogue.plausibility import food_cost_doubt
from planning.catalogue.recipes import RecipeBook, subject_of
from restock.admin.base import RecordForm, Records
from restock.admin.lines import WithLines
from restock.admin.site import site
from restock.web.forecast.new_dishes import insist_on_a_guess
from restock.web.menu.costed import page_of
from restock.web.request import BranchRequest


def _with_link(parts: Iterable[str], row: Cooked, label: str) -> str:
    return format_html(
        '{}. <a class="text-primary-600" href="{}">{}</a>', ", ".join(parts) or "None", page_of(row), label
    )


@register(Ingredient, site=site)
class IngredientAdmin(Records):
    to_edit, branch_lookup = Right.MANAGE, None
    list_display = ("name", "unit", "shelf_life_days", "active")
    list_filter = ("active", "cost_category", "garnish")
    search_fields = ("name", "second_name")

    def get_readonly_fields(self, request: BranchRequest, obj: object = None) -> tuple[str, ...]:
        return ("kitchen_units",) if obj else ()

    def kitchen_units(self, item: Ingredient) -> str:
        units = (f"1 {unit.name} is {amount(unit.quantity, unit.unit)}" for unit in item.units.all())
        return _with_link(units, item, "Open its units, offers and recipes")

    def doubts_about(self, request: BranchRequest, row: Ingredient, form: RecordForm) -> list[str] | None:
        return [] if "usable_percent" in form.changed_data else None

    def store(self, request: BranchRequest, row: Ingredient, entered: dict[str, Any]) -> None:
        services.save_ingredient(actor=request.user, branch=request.branch, ingredient=row)


class WithRecipe(Records):
    """The recipe is shown here, and written in the site's editor."""

    to_edit, branch_lookup = Right.MANAGE, None
    search_fields = ("name",)

    def get_readonly_fields(self, request: BranchRequest, obj: object = None) -> tuple[str, ...]:
        return ("recipe",) if obj else ()

    def recipe(self, row: Dish | Modifier) -> str:
        subject = subject_of(row)
        lines = RecipeBook.load(**{subject[0]: row}).version(subject).lines
        items = Ingredient.objects.in_bulk(lines)
        parts = (f"{readable(quantity, items[pk].unit)} {items[pk]}" for pk, quantity in lines.items())
        return _with_link(parts, row, "Open the recipe")

    def response_add(self, request: BranchRequest, obj: Dish | Modifier, *_: object) -> HttpResponse:
        return redirect(f"{subject_of(obj)[0]}-edit", obj.pk)


class DishForm(RecordForm):
    def clean(self) -> dict[str, Any] | None:
        insist_on_a_guess(self, self.request.branch)
        return super().clean()


@register(Dish, site=site)
class DishAdmin(WithRecipe):
    form = DishForm
    list_display = ("name", "price", "active")
    list_filter = ("active",)

    def doubts_about(self, request: BranchRequest, row: Dish, form: RecordForm) -> list[str] | None:
        if not row.pk or "price" not in form.changed_data:
            return None
        costs = Costs.load()
        return [food_cost_doubt(row, costs.book.current(row.pk), costs, request.branch.currency)]

    def store(self, request: BranchRequest, row: Dish, entered: dict[str, Any]) -> None:
        services.save_dish(actor=request.user, branch=request.branch, dish=row)


@register(Modifier, site=site)
class ModifierAdmin(WithRecipe):
    def store(self, request: BranchRequest, row: Modifier, entered: dict[str, Any]) -> None:
        services.save_modifier(actor=request.user, branch=request.branch, modifier=row)


@register(StorageArea, site=site)
class StorageAreaAdmin(WithLines):
    lines_title, quantity_label = "Shelves, in the order in which you count them", "Space for one unit"
    exclude = ("branch",)
    list_display = search_fields = ("name",)

    def stored_lines(self, row: StorageArea) -> dict[int, Decimal]:
        return dict(row.shelves.values_list("ingredient", "space"))

    def store(self, request: BranchRequest, row: StorageArea, entered: dict[str, Any]) -> None:
        row.branch = request.branch
        services.save_storage_area(actor=request.user, area=row, shelves=list(self.entered_lines(entered).items()))


@register(BuyingRule, site=site)
class BuyingRuleAdmin(Records):
    to_edit = Right.MANAGE
    exclude = ("branch",)
    search_fields = ("ingredient__name",)

    def get_readonly_fields(self, request: BranchRequest, obj: object = None) -> tuple[str, ...]:
        return ("ingredient",) if obj else ()

    def store(self, request: BranchRequest, row: BuyingRule, entered: dict[str, Any]) -> None:
        terms = {**entered, "ingredient": row.ingredient}
        services.set_buying_rule(actor=request.user, branch=request.branch, **terms)
        row.pk = self.get_queryset(request).filter(ingredient=row.ingredient).values_list("pk", flat=True).first()
