"""Where things are kept, in the order in which someone walks past them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from planning.branches.models import Branch
from planning.catalogue.models import Ingredient, Shelf
from planning.catalogue.recipes import RecipeBook

Place = tuple[int | None, int]
"""A storage area's id, or None for no shelf, and an ingredient's id."""


@dataclass
class SheetSection:
    area_id: int | None
    name: str
    ingredients: list[Ingredient] = field(default_factory=list)


def stocked_ingredients() -> dict[int, Ingredient]:
    """All that a kitchen can hold, by id and in order of name."""
    book = RecipeBook.load(prep__isnull=False)
    by_name = sorted(Ingredient.objects.all(), key=lambda item: item.sort_key)
    return {item.pk: item for item in by_name if book.is_kept_in_stock(item)}


def sections_of(branch: Branch, ingredients: dict[int, Ingredient], also: Iterable[Place] = ()) -> list[SheetSection]:
    """Each area that holds something, then what has no shelf. `also` are places to list though they have no shelf."""
    sections = {area.pk: SheetSection(area.pk, area.name) for area in branch.storage_areas.all()}
    shelves: list[Place] = list(Shelf.objects.filter(area__in=sections).values_list("area", "ingredient"))
    shelved = {ingredient_id for _, ingredient_id in shelves}
    loose = SheetSection(None, _("No shelf yet") if shelves else _("Everything"))
    for area_id, ingredient_id in dict.fromkeys(
        [*shelves, *((None, pk) for pk in ingredients if pk not in shelved), *also]
    ):
        if ingredient_id in ingredients:
            (sections[area_id] if area_id else loose).ingredients.append(ingredients[ingredient_id])
    return [section for section in (*sections.values(), loose) if section.ingredients]
