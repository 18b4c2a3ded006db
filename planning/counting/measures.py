"""The units in which to offer an ingredient to someone who is counting it."""

from contextlib import suppress
from decimal import Decimal

from planning.branches import local
from planning.branches.cache import cached
from planning.branches.errors import RefusedError
from planning.branches.models import Branch
from planning.catalogue.models import Ingredient
from planning.catalogue.quantities import can_follow_a_number, unit_meant
from planning.catalogue.units import Unit, convert, kitchen_units

# What the scales or the jug show beside each unit.
COMPANIONS = {"kilogram": "g", "gram": "kg", "liter": "ml", "milliliter": "L", "pound": "oz", "ounce": "lb"}


def all_measures(branch: Branch) -> dict[int, dict[str, Decimal]]:
    """By ingredient id, in the reader's words."""
    in_use = Ingredient.objects.filter(active=True).prefetch_related(*Ingredient.conversions())
    return cached(branch, "measures", lambda: {item.pk: _in_own_words(item) for item in in_use})


def _in_own_words(ingredient: Ingredient) -> dict[str, Decimal]:
    return {_word_for(name, ingredient): size for name, size in measures_of(ingredient).items()}


def _word_for(name: str, ingredient: Ingredient) -> str:
    """Tapping a unit types it, so a translation will do only if it is read back as the same unit."""
    word = local.unit_word(name)
    with suppress(RefusedError):
        if word != name and Unit.named(unit_meant(word, ingredient)) == Unit.named(name):
            return word
    return name


def measures_of(ingredient: Ingredient) -> dict[str, Decimal]:
    """Each unit's name and size in the ingredient's own unit, largest first."""
    own = Unit.named(ingredient.unit).name
    written = {Unit.named(unit.name).name: unit.name for unit in ingredient.own_units()}
    names = [written.get(name, name) for name in kitchen_units(ingredient) if name != own]
    sizes = {}
    for name in filter(None, [*names, ingredient.unit, COMPANIONS.get(own)]):
        with suppress(RefusedError):
            if can_follow_a_number(name):
                sizes[name] = convert(Decimal(1), name, ingredient)
    return dict(sorted(sizes.items(), key=lambda measure: -measure[1]))
