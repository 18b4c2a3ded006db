"""Edits to the catalogue. `branch` is where the actor is a manager; the edit moves every branch's revision on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal

from django.db import models, transaction

from agents.triggers import Trigger
from planning.branches.access import Right, require
from planning.branches.edits import describe_edit, edited_fields, validate
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, lock_every_branch, revise
from planning.branches.wording import amount, some_of
from planning.catalogue.models import Closure, Dish, Ingredient, Offer, Recipe, RecipeLine, Shelf, StorageArea, Supplier
from planning.catalogue.recipes import RecipeBook

PRICE_FIELDS = {"pack_price", "pack_size", "delivery_fee", "emergency_fee", "minimum_order"}

Announce = Callable[[Trigger, str, str, Mapping[str, object]], None]


def save_ingredient(*, actor: User, branch: Branch, ingredient: Ingredient) -> Ingredient:
    with _editing(actor, branch) as announce:
        edits = {} if ingredient._state.adding else edited_fields(ingredient)
        if "unit" in edits and _is_referred_to(ingredient):
            raise RefusedError(
                f"Recipes, offers or facts already hold {ingredient} in {edits['unit'][0]}, so its unit cannot change."
            )
        if "active" in edits and not ingredient.active and (dishes := _menu_dishes_with(ingredient)):
            raise RefusedError(f"{ingredient} is in the recipe of {some_of(dishes)}. Take it out first.")
        _save(ingredient, Trigger.CATALOGUE, announce)
    return ingredient


def save_dish(*, actor: User, branch: Branch, dish: Dish) -> Dish:
    with _editing(actor, branch) as announce:
        _save(dish, Trigger.CATALOGUE, announce)
    return dish


def set_recipe(*, actor: User, branch: Branch, dish: Dish, quantities: Mapping[Ingredient, Decimal]) -> None:
    """Start a new version of the recipe. Days already served keep the one that they had."""
    with _editing(actor, branch) as announce:
        wanted = {ingredient.pk: quantity for ingredient, quantity in quantities.items()}
        if wanted == RecipeBook.load(dish=dish).current(dish.pk):
            return
        if retired := [ingredient for ingredient in quantities if not ingredient.active]:
            raise RefusedError(f"No longer in use: {some_of(retired)}.")
        recipe = Recipe.objects.create(dish=dish, effective_at=branch.now())
        lines = [RecipeLine(recipe=recipe, ingredient=item, quantity=quantity) for item, quantity in quantities.items()]
        for line in lines:
            validate(line, exclude=("recipe", "ingredient"))
        RecipeLine.objects.bulk_create(lines)
        parts = some_of(f"{amount(quantity, item.unit)} {item}" for item, quantity in quantities.items())
        announce(Trigger.CATALOGUE, "recipe.set", f"{dish} now takes {parts or 'nothing'}", {"recipe": recipe.pk})


def save_supplier(*, actor: User, branch: Branch, supplier: Supplier) -> Supplier:
    with _editing(actor, branch) as announce:
        _save(supplier, _supply_trigger(supplier), announce)
    return supplier


def save_offer(*, actor: User, branch: Branch, offer: Offer) -> Offer:
    with _editing(actor, branch) as announce:
        if not offer._state.adding and edited_fields(offer).keys() & {"supplier", "ingredient"}:
            raise RefusedError("An offer keeps its supplier and ingredient. Make it unavailable and add another.")
        _save(offer, _supply_trigger(offer), announce)
    return offer


def save_closure(*, actor: User, branch: Branch, closure: Closure) -> Closure:
    with _editing(actor, branch) as announce:
        _save(closure, Trigger.SUPPLIER_AVAILABILITY, announce)
    return closure


def remove_closure(*, actor: User, branch: Branch, closure: Closure) -> None:
    with _editing(actor, branch) as announce:
        announce(Trigger.SUPPLIER_AVAILABILITY, "closure.remove", f"Delivering after all: {closure}", {})
        closure.delete()


def save_storage_area(*, actor: User, area: StorageArea, shelves: Sequence[tuple[Ingredient, Decimal]]) -> StorageArea:
    """`shelves` are all its ingredients, in shelf order, each with the space that one unit takes."""
    with acting(actor, area.branch, Right.MANAGE):
        validate(area)
        area.save()
        area.shelves.all().delete()
        for position, (ingredient, space) in enumerate(shelves):
            shelf = Shelf(area=area, ingredient=ingredient, position=position, space=space)
            validate(shelf)
            shelf.save()
        summary = f"{area} now holds {some_of(ingredient for ingredient, _ in shelves) or 'nothing'}"
        detail = {"area": area.pk, "capacity": area.capacity}
        revise(area.branch, actor=actor, trigger=Trigger.POLICY, action="storage.save", summary=summary, detail=detail)
    return area


@contextmanager
def _editing(actor: User, branch: Branch) -> Iterator[Announce]:
    with transaction.atomic():
        branches = lock_every_branch()
        require(actor, branch, Right.MANAGE)

        def announce(trigger: Trigger, action: str, summary: str, detail: Mapping[str, object]) -> None:
            for touched in branches:
                revise(touched, actor=actor, trigger=trigger, action=action, summary=summary, detail=detail)

        yield announce


def _save(row: models.Model, trigger: Trigger, announce: Announce) -> None:
    validate(row)
    if edits := edited_fields(row):
        summary = describe_edit(row, edits)
        row.save()
        announce(trigger, f"{row._meta.model_name}.save", summary, {"id": row.pk, **edits})


def _supply_trigger(row: Supplier | Offer) -> Trigger:
    edited = set() if row._state.adding else edited_fields(row).keys()
    if "approved" in edited:
        return Trigger.SUPPLIER_STATUS
    return Trigger.SUPPLIER_PRICE if edited & PRICE_FIELDS else Trigger.SUPPLIER_AVAILABILITY


def _is_referred_to(ingredient: Ingredient) -> bool:
    return any(
        relation.field.model._default_manager.filter(**{relation.field.name: ingredient}).exists()
        for relation in ingredient._meta.related_objects
    )


def _menu_dishes_with(ingredient: Ingredient) -> list[Dish]:
    book = RecipeBook.load(dish__active=True)
    return [dish for dish in Dish.objects.filter(active=True) if ingredient.pk in book.current(dish.pk)]
