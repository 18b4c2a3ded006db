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
from planning.catalogue.models import (
    Basis,
    BuyingRule,
    Closure,
    Dish,
    Ingredient,
    KitchenUnit,
    Modifier,
    Offer,
    Recipe,
    RecipeLine,
    Shelf,
    StorageArea,
    Supplier,
)
from planning.catalogue.nesting import check_nesting
from planning.catalogue.recipes import RecipeBook, subject_of
from planning.catalogue.units import Unit, convert

PRICE_FIELDS = {"pack_price", "pack_size", "delivery_fee", "emergency_fee", "minimum_order"}

Announce = Callable[[Trigger, str, str, Mapping[str, object]], None]


def save_ingredient(*, actor: User, branch: Branch, ingredient: Ingredient) -> Ingredient:
    with _editing(actor, branch) as announce:
        edits = {} if ingredient._state.adding else edited_fields(ingredient)
        if "unit" in edits and _is_referred_to(ingredient):
            raise RefusedError(
                f"Recipes, offers or facts already hold {ingredient} in {edits['unit'][0]}, so its unit cannot change."
            )
        if "active" in edits and not ingredient.active and (users := _recipes_with(ingredient)):
            raise RefusedError(f"{ingredient} is in the recipe of {some_of(users)}. Take it out first.")
        _save(ingredient, Trigger.CATALOGUE, announce)
    return ingredient


def save_dish(*, actor: User, branch: Branch, dish: Dish) -> Dish:
    with _editing(actor, branch) as announce:
        _save(dish, Trigger.CATALOGUE, announce)
    return dish


def save_kitchen_unit(
    *, actor: User, branch: Branch, ingredient: Ingredient, name: str, quantity: Decimal, unit: str
) -> None:
    """Say what one `name` of the ingredient is. Quantities already recorded stay as they were converted."""
    with _editing(actor, branch) as announce:
        named = Unit.named(name)
        if named.base == Unit.named(unit).base:
            raise RefusedError(f"A {name} is a fixed amount of {unit} already. Give it in another kind of unit.")
        row = next((own for own in ingredient.units.all() if Unit.named(own.name) == named), None)
        row = row or KitchenUnit(ingredient=ingredient, name=name.strip())
        row.quantity, row.unit = quantity, unit.strip()
        _save(row, Trigger.CATALOGUE, announce)
        convert(Decimal(1), name, Ingredient.objects.get(pk=ingredient.pk))


def remove_kitchen_unit(*, actor: User, branch: Branch, unit: KitchenUnit) -> None:
    with _editing(actor, branch) as announce:
        announce(Trigger.CATALOGUE, "kitchenunit.remove", f"No longer so: {unit}", {})
        unit.delete()


def save_modifier(*, actor: User, branch: Branch, modifier: Modifier) -> Modifier:
    with _editing(actor, branch) as announce:
        _save(modifier, Trigger.CATALOGUE, announce)
    return modifier


def set_recipe(*, actor: User, branch: Branch, dish: Dish, quantities: Mapping[Ingredient, Decimal]) -> None:
    """Start a new version of the recipe, for one portion. Days already served keep the one that they had."""
    _set_recipe(actor, branch, dish, quantities)


def set_prep_recipe(
    *,
    actor: User,
    branch: Branch,
    prep: Ingredient,
    quantities: Mapping[Ingredient, Decimal],
    makes: Decimal,
    stocked: bool,
) -> None:
    """Make the ingredient a prep: a batch takes `quantities` and yields `makes`. With none it is bought again."""
    _set_recipe(actor, branch, prep, quantities, makes, stocked)


def set_modifier_recipe(
    *, actor: User, branch: Branch, modifier: Modifier, quantities: Mapping[Ingredient, Decimal]
) -> None:
    """A negative quantity is left out of the dish."""
    _set_recipe(actor, branch, modifier, quantities)


def set_buying_rule(
    *,
    actor: User,
    branch: Branch,
    ingredient: Ingredient,
    basis: Basis,
    minimum: Decimal | None = None,
    maximum: Decimal | None = None,
) -> None:
    with acting(actor, branch, Right.MANAGE):
        rule = branch.buying_rules.filter(ingredient=ingredient).first()
        if not rule and basis == Basis.RECIPES:
            return
        if basis != Basis.RECIPES and RecipeBook.load(prep=ingredient).is_prep(ingredient.pk):
            raise RefusedError(f"{ingredient} is made in the kitchen. Give the things that go into it a rule instead.")
        rule = rule or BuyingRule(branch=branch, ingredient=ingredient)
        rule.basis = basis
        rule.minimum, rule.maximum = (minimum, maximum) if basis == Basis.PAR else (None, None)
        validate(rule)
        if edits := edited_fields(rule):
            rule.save()
            revise(
                branch, actor=actor, trigger=Trigger.POLICY, action="buying_rule.set", summary=str(rule), detail=edits
            )


def save_supplier(*, actor: User, branch: Branch, supplier: Supplier) -> Supplier:
    with _editing(actor, branch) as announce:
        _save(supplier, _supply_trigger(supplier), announce)
    return supplier


def save_offer(*, actor: User, branch: Branch, offer: Offer) -> Offer:
    with _editing(actor, branch) as announce:
        if not offer._state.adding and edited_fields(offer).keys() & {"supplier", "ingredient"}:
            raise RefusedError("An offer keeps its supplier and ingredient. Make it unavailable and add another.")
        before = Offer.objects.filter(pk=offer.pk).values_list("pack_size", "pack_price").first()
        _save(offer, _supply_trigger(offer), announce)
        if before and before[1] * offer.pack_size != offer.pack_price * before[0]:
            offer.price_changes.create(
                at=branch.now(),
                old_size=before[0],
                old_price=before[1],
                new_size=offer.pack_size,
                new_price=offer.pack_price,
            )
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


def _recipes_with(ingredient: Ingredient) -> list[Dish | Ingredient | Modifier]:
    book = RecipeBook.load()
    rows = [*Dish.objects.filter(active=True), *Ingredient.objects.filter(active=True), *Modifier.objects.all()]
    return [row for row in rows if ingredient.pk in book.version(subject_of(row)).lines]


def _set_recipe(
    actor: User,
    branch: Branch,
    row: Dish | Ingredient | Modifier,
    quantities: Mapping[Ingredient, Decimal],
    makes: Decimal = Decimal(1),
    stocked: bool = False,
) -> None:
    kind, _ = subject = subject_of(row)
    with _editing(actor, branch) as announce:
        book = RecipeBook.load(prep__isnull=False) if kind == "prep" else RecipeBook.load(**{kind: row})
        wanted, written = {item.pk: quantity for item, quantity in quantities.items()}, book.version(subject)
        if (wanted, makes, stocked) == (written.lines, written.makes, written.stocked):
            return
        if retired := [ingredient for ingredient in quantities if not ingredient.active]:
            raise RefusedError(f"No longer in use: {some_of(retired)}.")
        if isinstance(row, Ingredient):
            check_nesting(book, row, wanted)
        recipe = Recipe(**{kind: row}, makes=makes, stocked=stocked, effective_at=branch.now())
        validate(recipe)
        recipe.save()
        for item, quantity in quantities.items():
            line = RecipeLine(recipe=recipe, ingredient=item, quantity=quantity)
            validate(line, exclude=("recipe", "ingredient"))
            if not quantity or (quantity < 0 and kind != "modifier"):
                raise RefusedError(f"{row} needs a quantity of {item} above zero.")
            line.save()
        parts = some_of(f"{amount(quantity, item.unit)} {item}" for item, quantity in quantities.items())
        announce(Trigger.CATALOGUE, "recipe.set", f"{row} now takes {parts or 'nothing'}", {"recipe": recipe.pk})
