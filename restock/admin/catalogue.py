"""What the kitchen holds and cooks. The forms take their fields from the models."""

from decimal import Decimal
from typing import Any

from django.contrib.admin import register

from planning.branches.access import Right
from planning.catalogue import services
from planning.catalogue.models import BuyingRule, Dish, Ingredient, Modifier, StorageArea
from planning.catalogue.recipes import RecipeBook, subject_of
from restock.admin.base import Records
from restock.admin.lines import WithLines
from restock.admin.site import site
from restock.web.request import BranchRequest


@register(Ingredient, site=site)
class IngredientAdmin(Records):
    to_edit, branch_lookup = Right.MANAGE, None
    list_display = ("name", "unit", "shelf_life_days", "active")
    list_filter = ("active",)
    search_fields = ("name",)

    def store(self, request: BranchRequest, row: Ingredient, entered: dict[str, Any]) -> None:
        services.save_ingredient(actor=request.user, branch=request.branch, ingredient=row)


class WithRecipe(WithLines):
    branch_lookup = None
    lines_title, quantity_label = "Recipe", "For one portion"
    search_fields = ("name",)

    def stored_lines(self, row: Dish | Modifier) -> dict[int, Decimal]:
        subject = subject_of(row)
        return RecipeBook.load(**{subject[0]: row}).version(subject).lines


@register(Dish, site=site)
class DishAdmin(WithRecipe):
    list_display = ("name", "price", "active")
    list_filter = ("active",)

    def store(self, request: BranchRequest, row: Dish, entered: dict[str, Any]) -> None:
        services.save_dish(actor=request.user, branch=request.branch, dish=row)
        services.set_recipe(actor=request.user, branch=request.branch, dish=row, quantities=self.entered_lines(entered))


@register(Modifier, site=site)
class ModifierAdmin(WithRecipe):
    quantity_label = "Added, or below 0 left out"

    def store(self, request: BranchRequest, row: Modifier, entered: dict[str, Any]) -> None:
        services.save_modifier(actor=request.user, branch=request.branch, modifier=row)
        quantities = self.entered_lines(entered)
        services.set_modifier_recipe(actor=request.user, branch=request.branch, modifier=row, quantities=quantities)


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
