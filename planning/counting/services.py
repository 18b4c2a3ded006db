"""Putting figures on the sheet, and finishing the count."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field

from planning.branches.access import Right
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, User
from planning.branches.revisions import acting
from planning.catalogue.quantities import LONGEST
from planning.counting.layout import stocked_ingredients
from planning.counting.models import LONGEST_KEY, Figure, Stocktake
from planning.counting.sheet import OLDEST, ONE_ROUND, CountSheet, IngredientTotal, figures_on_sheet, lately_recorded
from planning.counting.usual import usual_quantities
from planning.ledger.journal import Item
from planning.ledger.services.counts import record_counts

Key = Annotated[str, Field(pattern=rf"^[\w-]{{1,{LONGEST_KEY}}}$")]


class Typed(BaseModel):
    """A figure as a phone sends it."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    key: Key
    area: int | None
    ingredient: int
    text: str = Field(max_length=LONGEST, pattern=r"^[^\x00]*$")
    age: float = Field(default=0, allow_inf_nan=False)
    """Seconds since it was typed. A phone whose clock is wrong still knows this."""
    replaces: tuple[Key, ...] = ()
    """The figures for this place that its typist had seen, on the sheet or recorded."""
    confirmed: bool = False
    """It was queried as too large, and is right."""

    def typed_at(self, now: datetime) -> datetime:
        # In UTC, so that an age is subtracted rightly across a clock change.
        return now.astimezone(UTC) - timedelta(seconds=min(max(self.age, 0), 2 * OLDEST.total_seconds()))


def first_typed_at(typed: Sequence[Typed], now: datetime) -> datetime:
    return min((entry.typed_at(now) for entry in typed), default=now)


@dataclass
class Intake:
    """What became of each figure, by its key."""

    saved: list[str] = field(default_factory=list)
    clashed: list[str] = field(default_factory=list)
    """The place has a figure from this round that the typist had not seen, and that one stays."""
    unwanted: list[str] = field(default_factory=list)
    """Its ingredient or its storage area is no longer counted."""


def enter_figures(*, actor: User, branch: Branch, typed: Sequence[Typed]) -> Intake:
    """Stock does not move until the count is finished. Sending a figure again changes nothing."""
    # Read before waiting for the lock, since the ages were taken before that.
    now = branch.now()
    with acting(actor, branch, Right.RECORD):
        ingredients, areas = stocked_ingredients(), {None, *branch.storage_areas.values_list("pk", flat=True)}
        known = set(branch.figures.filter(key__in=[entry.key for entry in typed]).values_list("key", flat=True))
        usual = usual_quantities(branch, {entry.ingredient for entry in typed} & ingredients.keys())
        sheet, intake, added, replaced = figures_on_sheet(branch), Intake(), [], []
        recorded = lately_recorded(branch, first_typed_at(typed, now))
        for entry in typed:
            place, typed_at = (entry.area, entry.ingredient), entry.typed_at(now)
            there = rival = sheet.get(place)
            earlier = recorded.get(place)
            if entry.text and earlier and abs(earlier.typed_at - typed_at) <= ONE_ROUND:
                rival = there or earlier
                # A count that is dated before the one that it corrects would change nothing.
                typed_at = max(typed_at, *(own.typed_at for (_, pk), own in recorded.items() if pk == entry.ingredient))
            if entry.key in known:
                intake.saved.append(entry.key)
            elif entry.area not in areas or entry.ingredient not in ingredients:
                intake.unwanted.append(entry.key)
            elif rival and rival.key not in entry.replaces:
                intake.clashed.append(entry.key)
            else:
                figure = Figure(
                    branch=branch,
                    key=entry.key,
                    area_id=entry.area,
                    ingredient_id=entry.ingredient,
                    text=entry.text,
                    typed_at=typed_at,
                    author=actor,
                    usual=None if entry.confirmed else usual.get(entry.ingredient),
                    on_sheet=bool(entry.text),
                )
                if there:
                    there.on_sheet = False
                    replaced.append(there.key)
                    if entry.confirmed and there.text == entry.text:
                        figure.typed_at = there.typed_at
                sheet[place] = figure
                added.append(figure)
                known.add(entry.key)
                intake.saved.append(entry.key)
        branch.figures.filter(key__in=replaced).update(on_sheet=False)
        Figure.objects.bulk_create(added)
        return intake


def finish_count(*, actor: User, branch: Branch, key: str) -> Stocktake:
    """Record each ingredient that is counted in all its places. The other figures stay on the sheet."""
    with acting(actor, branch, Right.RECORD):
        if repeated := branch.stocktakes.filter(key=key).first():
            return repeated
        sheet = CountSheet(branch)
        if not (ready := sheet.ready):
            held = (f"{tally.ingredient!s}: {tally.obstacle}" for tally in sheet.held_back)
            cause = next(held, _("The sheet is empty, or was just finished."))
            raise RefusedError(_("Nothing is ready to record. %(cause)s") % {"cause": cause})
        counts = [(Item(tally.ingredient, tally.total), tally.at, _breakdown(tally)) for tally in ready]
        stocktake = branch.stocktakes.create(key=key, finished_at=branch.now(), finished_by=actor)
        stocktake.facts.add(*record_counts(actor=actor, branch=branch, counts=counts, key=f"stocktake/{key}"))
        recorded = branch.figures.filter(on_sheet=True, ingredient__in=[tally.ingredient for tally in ready])
        recorded.update(on_sheet=False, stocktake=stocktake)
        return stocktake


def _breakdown(tally: IngredientTotal) -> str:
    """Such as "Walk-in: 1 case, 3 blocks (Sam); Line: 400 g (Ana)"."""
    return "; ".join(
        f"{f'{section.name}: ' if section.area_id else ''}{reading.figure.text} ({reading.figure.author})"
        for section, reading in tally.readings
    )
