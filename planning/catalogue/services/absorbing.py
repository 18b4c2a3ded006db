"""The catalogue's part of a merge, in which the kept item takes over from its duplicate. All inside `editing`."""

from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from typing import Self

from planning.branches.edits import validate
from planning.branches.errors import RefusedError
from planning.branches.fields import QUANTITY_STEP, to_quantity
from planning.branches.models import Branch
from planning.branches.wording import amount, plain
from planning.catalogue.cooked import Cooked
from planning.catalogue.models import BuyingRule, Dish, Ingredient, Modifier, Offer
from planning.catalogue.recipes import RecipeBook, subject_of
from planning.catalogue.services.recipes import add_version
from planning.catalogue.units import Unit, kitchen_units, rate_of

LONGEST_CODE = Offer._meta.get_field("code").max_length
FREEZING = ("frozen_life_days", "thaw_days", "thawed_life_days")


@dataclass(frozen=True)
class Pair:
    duplicate: Ingredient
    kept: Ingredient
    rate: Decimal
    """One of the duplicate's units, in the kept item's."""

    @classmethod
    def pooling_units(cls, duplicate: Ingredient, kept: Ingredient) -> Self:
        """The kept item gains the density, units, second name, frozen life and garnish mark that it lacks.

        Raises `MissingConversionError`.
        """
        kept.density = kept.density or duplicate.density
        kept.garnish = kept.garnish or duplicate.garnish
        kept.second_name = kept.second_name or duplicate.second_name
        if duplicate.frozen_life_days and not kept.frozen_life_days:
            for name in FREEZING:
                setattr(kept, name, getattr(duplicate, name))
        kept.save(update_fields=["density", "garnish", "second_name", *FREEZING])
        known = kitchen_units(kept)
        for unit in duplicate.units.all():
            if Unit.named(unit.name).name not in known:
                kept.units.create(name=unit.name, quantity=unit.quantity, unit=unit.unit)
        return cls(duplicate, kept, rate_of(duplicate.unit, kept))

    def converted(self, quantity: Decimal) -> Decimal:
        result = to_quantity(quantity * self.rate)
        if quantity and not result:
            given = amount(quantity, self.duplicate.unit)
            raise RefusedError(f"{given} is too little to hold in {self.kept.unit}. Keep {self.duplicate} instead.")
        return result

    def pack_name(self, name: str, size: Decimal) -> str:
        """The supplier still knows the pack in its old unit."""
        return name or ("" if self.rate == 1 else f"{plain(size)} {self.duplicate.unit}")


def rewrite_recipes(pair: Pair, now: datetime) -> list[Cooked]:
    """Give a new version to each recipe that takes the duplicate, on the menu or off it."""
    book = RecipeBook.load()
    rows: list[Cooked] = [*Dish.objects.all(), *Ingredient.objects.filter(merged_into=None), *Modifier.objects.all()]
    users = [row for row in rows if pair.duplicate.pk in book.version(subject_of(row)).lines]
    for row in users:
        version = book.version(subject_of(row))
        lines = dict(version.lines)
        moved = pair.converted(lines.pop(pair.duplicate.pk))
        lines[pair.kept.pk] = lines.get(pair.kept.pk, Decimal(0)) + moved
        # A modifier that swapped one for the other now changes nothing.
        lines = {pk: quantity for pk, quantity in lines.items() if quantity}
        units = {pair.kept.pk: version.units.get(pair.duplicate.pk, ""), **version.units}
        add_version(book, row, replace(version, effective_at=now, lines=lines, units=units))
    return users


def succeed_offers(pair: Pair) -> dict[int, Offer]:
    """Each of the duplicate's offers, by id, to the kept item's own for that pack or else a copy.

    The old offer stays behind, unavailable, since past orders and price changes hold its size in the old unit.
    """
    successors, own = {}, list(pair.kept.offers.all())
    for old in pair.duplicate.offers.all():
        size = pair.converted(old.pack_size)
        alike = (offer for offer in own if (offer.supplier_id, offer.pack_size) == (old.supplier_id, size))
        if new := next((offer for offer in alike if offer.code == old.code), None):
            if old.available and not new.available:
                new.available, new.pack_price = True, old.pack_price
        else:
            new = copy(old)
            new.pk, new._state.adding = None, True
            new.ingredient, new.pack_size, new.pack_name = pair.kept, size, pair.pack_name(old.pack_name, old.pack_size)
        validate(new)
        new.save()
        successors[old.pk] = new
        # The code passes on, so that the supplier's next price list finds the new offer.
        old.available, old.code = False, old.code and f"was {old.code}"[:LONGEST_CODE]
        old.save(update_fields=["available", "code"])
    pair.duplicate.closures.update(ingredient=pair.kept)
    return successors


def move_shelves(pair: Pair) -> None:
    pair.duplicate.shelves.filter(area__in=pair.kept.shelves.values("area")).delete()
    for shelf in pair.duplicate.shelves.all():
        shelf.ingredient, shelf.space = pair.kept, max(QUANTITY_STEP, to_quantity(shelf.space / pair.rate))
        validate(shelf)
        shelf.save()


def inherit_rule(pair: Pair, branch: Branch) -> BuyingRule | None:
    """The kept item's rule, which is the duplicate's if it had none. Two par levels are never added up.

    The duplicate holds on to its own, which the replay of its past stock reads.
    """
    rules = {
        rule.ingredient_id: rule for rule in branch.buying_rules.filter(ingredient__in=[pair.duplicate, pair.kept])
    }
    if pair.kept.pk in rules or not (old := rules.get(pair.duplicate.pk)):
        return rules.get(pair.kept.pk)
    rule = BuyingRule(branch=branch, ingredient=pair.kept, basis=old.basis)
    rule.minimum, rule.maximum = (level and pair.converted(level) for level in (old.minimum, old.maximum))
    validate(rule)
    rule.save()
    return rule


def retire(pair: Pair) -> None:
    pair.duplicate.active, pair.duplicate.merged_into = False, pair.kept
    pair.duplicate.save(update_fields=["active", "merged_into"])
