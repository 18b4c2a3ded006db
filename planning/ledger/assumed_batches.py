"""Batches that nobody recorded, worked out in the replay for the preps that are assumed made.

No fact is stored, so a batch that is entered late takes the estimate's place, and so do corrected sales. A day is
divided at each count of the prep. A part that would end below zero gets the fewest batches that prevent it, and a count
that finds more than the books gets the batches that explain it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import ROUND_CEILING, ROUND_HALF_UP, Decimal
from graphlib import CycleError, TopologicalSorter
from itertools import zip_longest

from planning.branches.fields import to_quantity
from planning.branches.models import DAY, Branch
from planning.catalogue.models import AssumedMaking, Ingredient
from planning.catalogue.recipes import RecipeBook
from planning.ledger.books import Assumed, Books
from planning.ledger.fact_kinds import ASSUMED_BATCH, ASSUMED_USE, FactKind, line_effect
from planning.ledger.lots import ZERO, Part
from planning.ledger.movements import MOMENT, Movement, in_order

# A batch with such a key was asked for on top of that day's estimate, so it divides the day and replaces nothing.
FURTHER_KEY = "prep-list/further/"
REMEMBERED = 14 * DAY
# A count that is done again this soon was a slip, and explains no batch.
RECOUNT = timedelta(hours=1)

Switch = tuple[int, date, Decimal | None]
"""A prep, a day, and its smallest amount in batches from then on. None if it is no longer assumed."""


def switches() -> list[Switch]:
    return list(AssumedMaking.objects.order_by("pk").values_list("prep", "since", "step"))


def preps_assumed(first: date, last: date) -> list[Ingredient]:
    """Those that were assumed made on any of these days."""
    known = switches()
    days = {first, *(since for _, since, _ in known if first < since <= last)}
    preps = {prep for day in days for prep, step in _steps_on(day, known).items() if step}
    return list(Ingredient.objects.filter(pk__in=preps).order_by("name"))


def further_batches(branch: Branch, recorded: Sequence[Movement], known: Sequence[Switch]) -> list[Movement]:
    preps = {prep for prep, *_ in known}
    made = [moved for moved in recorded if moved.kind == FactKind.BATCH and moved.ingredient_id in preps]
    if not made:
        return []
    facts = branch.facts.filter(kind=FactKind.BATCH, day__gte=min(moved.day for moved in made))
    further = set(facts.filter(key__startswith=FURTHER_KEY).values_list("pk", flat=True))
    return [moved for moved in made if moved.fact_id in further and moved.quantity > 0]


@dataclass
class _Balance:
    held: Decimal
    is_counted: bool

    def play(self, movements: Sequence[Movement]) -> None:
        for moved in movements:
            if moved.kind == FactKind.COUNT:
                self.held, self.is_counted = moved.quantity, True
            else:
                self.held += _change(moved)


@dataclass(frozen=True)
class Assuming:
    branch: Branch
    book: RecipeBook
    switches: Sequence[Switch]
    further: Sequence[Movement]

    def movements(
        self, books: Mapping[int, Books], others: Sequence[Movement], first: date, before: date
    ) -> list[Movement]:
        """Of the days from `first`, on whose morning the `books` stand. They are also noted in the books."""
        preps = {prep for prep, *_ in self.switches} & books.keys()
        balances = {pk: _Balance(books[pk].inventory.total, bool(books[pk].counts)) for pk in preps}
        days: dict[date, dict[int, list[Movement]]] = defaultdict(lambda: defaultdict(list))
        for pk in preps:
            balances[pk].play(books[pk].unplayed)
        for moved in others:
            if moved.ingredient_id in preps:
                days[moved.day][moved.ingredient_id].append(moved)
        found = []
        for day in sorted({*days, *(since for _, since, _ in self.switches if first <= since < before)}):
            steps = _steps_on(day, self.switches)
            for pk in self._outermost_first(preps, day):
                for moved in self._of_day(pk, day, in_order(days[day][pk]), balances[pk], steps.get(pk)):
                    found.append(moved)
                    if moved.ingredient_id != pk:
                        days[day][moved.ingredient_id].append(moved)
        for moved in found:
            noted = books[moved.ingredient_id].assumed
            noted[:] = [old for old in noted if old.day > moved.day - REMEMBERED]
            noted.append(Assumed(moved.at, moved.day, _change(moved)))
        return found

    def _outermost_first(self, preps: set[int], day: date) -> list[int]:
        closes = self.branch.service(day)[1]
        takes = {pk: sorted(self.book.draws(("prep", pk), closes).keys() & preps) for pk in sorted(preps)}
        try:
            return list(TopologicalSorter(takes).static_order())[::-1]
        except CycleError:
            # First versions of recipes reach back, and may meet ones that were later replaced.
            return list(takes)

    def _of_day(
        self, prep: int, day: date, moves: list[Movement], balance: _Balance, step: Decimal | None
    ) -> Iterator[Movement]:
        opens, closes = self.branch.service(day)
        recipe, began = self.book.version(("prep", prep), closes), self.branch.day_end(day - DAY)
        if not (step and recipe.stocked and recipe.lines):
            balance.play(moves)
            return
        for part, end in self._parts(moves):
            # A shortfall from before the switch is made good without ingredients, which may have been counted since.
            earlier = max(ZERO, -balance.held - sum((max(ZERO, _change(moved)) for moved in part), ZERO))
            balance.play(part)
            balance.held += earlier
            counted = end.quantity if end and end.kind == FactKind.COUNT and balance.is_counted else ZERO
            batches = step * _steps_needed(balance.held, counted, step * recipe.makes)
            if made := to_quantity(earlier + batches * recipe.makes):
                # Prep is done before service, after the morning's counts and deliveries.
                shown_by = end.at if end else max((moved.at for moved in part), default=began)
                at = max(began, opens) if shown_by > opens else began
                yield Movement(at, 0, ASSUMED_BATCH, day, prep, [Part(made)])
                yield from self._ingredients(prep, batches, at, day)
                balance.held += made - earlier
            if end:
                balance.play([end])
                began = end.at + MOMENT

    def _parts(self, moves: Sequence[Movement]) -> Iterator[tuple[list[Movement], Movement | None]]:
        """Each run of movements, with the one that ends it."""
        part: list[Movement] = []
        for moved, after in zip_longest(moves, moves[1:]):
            if after and moved.kind == after.kind == FactKind.COUNT and after.at - moved.at < RECOUNT:
                continue
            if moved.kind == FactKind.COUNT or moved in self.further:
                yield part, moved
                part = []
            else:
                part.append(moved)
        yield part, None

    def _ingredients(self, prep: int, batches: Decimal, at: datetime, day: date) -> Iterator[Movement]:
        for pk, each in self.book.draws(("prep", prep), self.branch.service(day)[1]).items():
            if taken := to_quantity(each * batches):
                yield Movement(at, 0, ASSUMED_USE, day, pk, [Part(taken)], estimated=True)


def _steps_on(day: date, known: Sequence[Switch]) -> dict[int, Decimal | None]:
    return {prep: step for prep, since, step in known if since <= day}


def _steps_needed(held: Decimal, counted: Decimal, size: Decimal) -> Decimal:
    covering = (-held / size).to_integral_value(ROUND_CEILING)
    return max(ZERO, covering, ((counted - held) / size).to_integral_value(ROUND_HALF_UP))


def _change(moved: Movement) -> Decimal:
    return sum((line_effect(moved.kind, part.quantity).change(part.quantity) for part in moved.parts), ZERO)
