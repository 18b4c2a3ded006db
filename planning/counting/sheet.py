"""A branch's one count sheet as it stands: what each figure comes to, and which totals can be recorded."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal, Self

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet, prefetch_related_objects
from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.errors import RefusedError
from planning.branches.models import Branch
from planning.catalogue.models import Ingredient
from planning.catalogue.plausibility import count_doubt
from planning.catalogue.quantities import read_quantity
from planning.catalogue.units import MASS, VOLUME, MissingConversionError, Unit
from planning.counting.layout import Place, SheetSection, sections_of, stocked_ingredients
from planning.counting.models import Figure, Stocktake
from planning.ledger.journal import Item
from planning.ledger.models import FactKind, StockLine
from planning.ledger.out_of_sight import OutOfSight, out_of_sight

# Stock moves between shelves, so figures further apart than this do not add up to anything.
ONE_ROUND = timedelta(hours=3)
# Older than this, a figure is more likely to come from a phone whose clock was reset.
OLDEST = timedelta(days=7)


@dataclass(frozen=True)
class ParsedFigure:
    figure: Figure
    quantity: Decimal | None = None
    doubt: Literal["unreadable", "conversion", "large", "old"] | None = None
    question: str = ""
    unknown_unit: str = ""

    @classmethod
    def of(cls, figure: Figure, ingredient: Ingredient, *, outdated: str) -> Self:
        """`outdated` says why the figure no longer tells what is there, if it does not."""
        # Whoever reads the sheet, 1.500 means what it meant to its typist.
        mark = local.decimal_mark(figure.author.language or settings.LANGUAGE_CODE)
        try:
            quantity = Item(ingredient, read_quantity(figure.text, ingredient, mark=mark)).quantity
        except MissingConversionError as error:
            named = Unit.named(error.unit)
            unit = error.unit.strip() if named.base in (MASS, VOLUME) else named.name
            return cls(figure, None, "conversion", _how_many(ingredient, unit), unit)
        except RefusedError as error:
            return cls(figure, None, "unreadable", str(error))
        if outdated:
            return cls(figure, quantity, "old", outdated)
        if doubt := count_doubt(ingredient, quantity, figure.usual):
            return cls(figure, quantity, "large", doubt)
        return cls(figure, quantity)


@dataclass(frozen=True)
class IngredientTotal:
    """An ingredient that has a figure in at least one of its places."""

    ingredient: Ingredient
    readings: list[tuple[SheetSection, ParsedFigure]]
    skipped: list[str]
    """The names of its places that have no figure."""

    @property
    def obstacle(self) -> str:
        """Why it cannot be recorded yet, if it cannot."""
        doubts = (reading.question for _, reading in self.readings if reading.doubt)
        return next(
            doubts, _("Still to count in %(names)s.") % {"names": local.some_of(self.skipped)} if self.skipped else ""
        )

    @property
    def total(self) -> Decimal:
        return sum((reading.quantity for _, reading in self.readings if reading.quantity), Decimal(0))

    @property
    def at(self) -> datetime:
        return max(reading.figure.typed_at for _, reading in self.readings)

    def checked_against(self, apart: OutOfSight | None) -> Self:
        """A total that seems to leave out the freezer is queried on its last figure, unless that has been confirmed."""
        *earlier, (section, last) = self.readings
        if apart and last.figure.usual and not self.obstacle and (doubt := apart.doubt(self.ingredient, self.total)):
            return replace(self, readings=[*earlier, (section, replace(last, doubt="large", question=doubt))])
        return self


class CountSheet:
    def __init__(self, branch: Branch) -> None:
        ingredients = stocked_ingredients()
        self.figures = figures_on_sheet(branch)
        self.sections = sections_of(branch, ingredients, also=self.figures)
        places: dict[int, list[tuple[SheetSection, Figure | None]]] = defaultdict(list)
        for section in self.sections:
            for item in section.ingredients:
                places[item.pk].append((section, self.figures.get((section.area_id, item.pk))))
        counted = [ingredients[pk] for pk, own in places.items() if any(figure for _, figure in own)]
        prefetch_related_objects(counted, *Ingredient.conversions())
        latest = _latest_counts(branch, self.figures)
        tallies = (_tally(branch, item, places[item.pk], latest.get(item.pk)) for item in counted)
        self.out_of_sight = out_of_sight(branch)
        self.tallies = [tally.checked_against(self.out_of_sight.get(tally.ingredient.pk)) for tally in tallies]

    @property
    def ready(self) -> list[IngredientTotal]:
        return [tally for tally in self.tallies if not tally.obstacle]

    @property
    def held_back(self) -> list[IngredientTotal]:
        return [tally for tally in self.tallies if tally.obstacle]


def _how_many(ingredient: Ingredient, unit: str) -> str:
    terms = {"own_unit": local.unit_word(ingredient.unit, 2), "unit": local.unit_word(unit)}
    return _("How many %(own_unit)s is 1 %(unit)s?") % terms


def figures_on_sheet(branch: Branch) -> dict[Place, Figure]:
    return _by_place(branch.figures.filter(on_sheet=True))


def lately_recorded(branch: Branch, at: datetime) -> dict[Place, Figure]:
    """Figures that someone who was counting at that moment may not know were recorded. None that was taken back."""
    in_force = Stocktake.facts.through.objects.filter(
        stocktake=OuterRef("stocktake"), fact__stock_lines__ingredient=OuterRef("ingredient"), fact__retraction=None
    )
    return _by_place(branch.figures.filter(Exists(in_force), stocktake__finished_at__gte=at - ONE_ROUND))


def _by_place(figures: QuerySet[Figure]) -> dict[Place, Figure]:
    return {
        (figure.area_id, figure.ingredient_id): figure for figure in figures.select_related("author").order_by("id")
    }


def _latest_counts(branch: Branch, figures: dict[Place, Figure]) -> dict[int, StockLine]:
    """By ingredient, its last count since the first of these figures was typed, wherever it was entered."""
    if not figures:
        return {}
    lines = StockLine.objects.filter(
        fact__branch=branch,
        fact__kind=FactKind.COUNT,
        fact__day__gte=branch.business_day(min(figure.typed_at for figure in figures.values())),
        fact__retraction=None,
        ingredient__in={pk for _, pk in figures},
    )
    return {
        line.ingredient_id: line for line in lines.select_related("fact__author").order_by("fact__happened_at", "id")
    }


def _tally(
    branch: Branch, ingredient: Ingredient, places: list[tuple[SheetSection, Figure | None]], count: StockLine | None
) -> IngredientTotal:
    typed = [(section, figure) for section, figure in places if figure]
    last_typed = max(figure.typed_at for _, figure in typed)
    earliest = max(branch.now() - OLDEST, last_typed - ONE_ROUND)

    def outdated(figure: Figure) -> str:
        if count and count.fact.happened_at > last_typed:
            at = branch.local(count.fact.happened_at)
            found = local.recorded_amount(count.quantity, ingredient.unit)
            terms = {"person": count.fact.author, "found": found, "day": local.short_day(at), "time": f"{at:%H:%M}"}
            return _("%(person)s has counted this since: %(found)s, on %(day)s at %(time)s. That is used.") % terms
        return _("This was typed too long ago to be used. Count it again.") if figure.typed_at < earliest else ""

    readings = [(section, ParsedFigure.of(figure, ingredient, outdated=outdated(figure))) for section, figure in typed]
    return IngredientTotal(ingredient, readings, [section.name for section, figure in places if not figure])
