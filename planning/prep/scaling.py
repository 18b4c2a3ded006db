"""A prep's recipe for any number of batches, in the units that it was written in."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

from engine.wording import is_counted, roughly
from planning.catalogue.amounts import in_written_unit
from planning.catalogue.models import Ingredient
from planning.catalogue.recipes import RecipeBook

HALF = Decimal("0.5")
TWO_FIGURES = Context(prec=2, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class ScaledLine:
    item: Ingredient
    figure: Decimal
    unit: str
    parts: "list[ScaledLine]"
    """Of a prep that is made as it is needed: what this much of it takes."""


def scaled_recipe(book: RecipeBook, prep: Ingredient, batches: Decimal) -> list[ScaledLine]:
    items = Ingredient.objects.in_bulk(book.reach([("prep", prep.pk)]))

    def lines_of(pk: int, times: Decimal) -> list[ScaledLine]:
        recipe, lines = book.version(("prep", pk)), []
        for used, quantity in recipe.lines.items():
            figure, unit = in_written_unit(quantity, items[used], recipe.units.get(used, ""))
            inner = times * quantity / book.version(("prep", used)).makes
            parts = lines_of(used, inner) if book.passes_through(used) else []
            lines.append(ScaledLine(items[used], measurable(figure, times, unit), unit, parts))
        return lines

    return lines_of(prep.pk, batches)


def measurable(written: Decimal, times: Decimal, unit: str) -> Decimal:
    """Whole batches are exact. A part is rounded to what a cook can measure, and never to nothing."""
    exact = written * times
    if times == times.to_integral_value():
        return exact
    if is_counted(unit):
        return (exact / HALF).quantize(Decimal(1), ROUND_HALF_UP) * HALF if exact >= 2 else TWO_FIGURES.plus(exact)
    return roughly(exact) if exact >= 1 else TWO_FIGURES.plus(exact)
