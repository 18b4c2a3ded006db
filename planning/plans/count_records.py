"""Prepares the ledger's counts for the engine to learn real use from, leaving out those that would mislead it.

A stretch is the time between two counts of one ingredient.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from engine import snapshot as frozen
from planning.branches.fields import to_quantity
from planning.catalogue.models import Basis
from planning.catalogue.recipes import LATEST, Quantities, RecipeBook
from planning.ledger.books import LEARNING_PERIOD, MOST_LEARNED_FROM, Count
from planning.ledger.fact_kinds import Tally
from planning.ledger.lots import ZERO
from planning.ledger.stock import Stock
from planning.ledger.trade import Portions, Trade

# A stretch is left out if stock past its date, which may have been cooked or binned, is over this share of its use.
MOST_UNCLEAR = Decimal("0.05")
# A count that finds this share of a batch more than the books is taken to have found one that nobody recorded.
LEAST_UNRECORDED = Decimal("0.5")


class _Records(NamedTuple):
    counts: tuple[frozen.Count, ...]
    corrected: set[int]
    """The ingredients whose counts are restated under today's recipes."""


class CountRecords:
    def __init__(self, stock: Mapping[int, Stock], trade: Trade, book: RecipeBook) -> None:
        """Counts from before `trade.since` are not read."""
        self._branch, self._trade, self._book = trade.branch, trade, book
        by_usage = set(self._branch.buying_rules.filter(basis=Basis.USAGE).values_list("ingredient", flat=True))
        self._stock = {pk: own for pk, own in stock.items() if own.ingredient.active and pk not in by_usage}
        self._edits = sorted({version.effective_at for own in book.versions.values() for version in own[1:]})
        # A count sheet gives hundreds of ingredients the same moment.
        self._day_of = cache(self._branch.business_day)
        self._drawn: dict[int, Quantities] = {}
        self._served: dict[tuple[datetime, datetime], list[tuple[date, Decimal]]] = {}
        self._complete: dict[tuple[datetime, datetime], bool] = {}

    @property
    def recent(self) -> tuple[frozen.Count, ...]:
        """Oldest first."""
        return self._recent.counts

    @cached_property
    def _recent(self) -> _Records:
        first = self._branch.today() - 2 * LEARNING_PERIOD
        return self._records({pk: own.recent_counts()[-MOST_LEARNED_FROM:] for pk, own in self._stock.items()}, first)

    def every(self) -> tuple[frozen.Count, ...]:
        return self._records({pk: own.counts for pk, own in self._stock.items()}, date.min).counts

    def terms(self, ingredient_id: int) -> dict[str, object]:
        """The snapshot's fields that say how far an ingredient's books may be out.

        There are none for an ingredient that the recipes have not used since its count, unless it has counts to learn
        from.
        """
        stock = self._stock.get(ingredient_id)
        used = max(stock.moved.get(Tally.USED, ZERO), ZERO) if stock else ZERO
        if not (stock and stock.counted_at and (used or str(ingredient_id) in self._learned)):
            return {}
        really = used
        if ingredient_id in self._recent.corrected:
            really = to_quantity(used * self._growth(ingredient_id, stock.counted_at, self._branch.now()))
        return {
            "counted": self._day_of(stock.counted_at),
            "used_since_count": really,
            "unbooked": really - used,
            "estimated_since_count": max(stock.estimated_use, ZERO),
            "as_written": ingredient_id in self._as_written,
        }

    @cached_property
    def _learned(self) -> set[str]:
        return {count.ingredient for count in self.recent}

    @cached_property
    def _as_written(self) -> set[int]:
        return set(self._branch.as_written.values_list("ingredient", flat=True))

    def _records(self, counts: Mapping[int, list[Count]], first: date) -> _Records:
        first, found, corrected = max(first, self._trade.since), list[frozen.Count](), set[int]()
        for pk, own in counts.items():
            known = [count for count in own if self._day_of(count.at) >= first]
            known = self._without_recounted(known)
            if any(count.used > 0 for count in known[1:]):
                pairs = self._reliable_pairs(pk, known)
                if restated := self._as_corrected(pk, pairs):
                    corrected.add(pk)
                found += self._stretches(pk, pairs, restated or [count.used for _, count in pairs])
        return _Records(tuple(sorted(found, key=lambda count: count.day)), corrected)

    def _without_recounted(self, counts: list[Count]) -> list[Count]:
        """A count replaces the one before, which may be a slip, if no new day or no service came between them."""
        kept = counts[:1]
        for count in counts[1:]:
            last = kept[-1]
            is_next_day = self._day_of(count.at) > self._day_of(last.at)
            if is_next_day and (count.used or self._service(last.at, count.at)):
                kept.append(count)
            else:
                assert count.book is not None
                kept[-1] = replace(
                    count,
                    book=count.book - (last.variance or ZERO),
                    used=last.used + count.used,
                    estimated_use=last.estimated_use + count.estimated_use,
                    past_date=max(last.past_date, count.past_date),
                )
        return kept

    def _reliable_pairs(self, pk: int, counts: list[Count]) -> list[tuple[Count, Count]]:
        """A day whose sales are not in would look like a loss, so its stretch is left out.

        So is one that ends with stock past its date and gone, since nobody can tell whether that was cooked or binned,
        and one in which a prep's batch went unrecorded, which would look like small portions.
        """
        return [
            (before, count)
            for before, count in pairwise(counts)
            if _past_date_and_gone(count) <= MOST_UNCLEAR * count.used
            and not self._found_a_batch(pk, count)
            and self._has_sales(before.at, count.at)
        ]

    def _found_a_batch(self, pk: int, count: Count) -> bool:
        recipe = self._book.version(("prep", pk), count.at)
        return recipe.stocked and (count.variance or ZERO) >= LEAST_UNRECORDED * recipe.makes

    def _has_sales(self, began: datetime, ended: datetime) -> bool:
        if (span := (began, ended)) not in self._complete:
            self._complete[span] = not any(self._trade.on(day).lacks_sales for day, _ in self._service(*span))
        return self._complete[span]

    def _stretches(self, pk: int, pairs: list[tuple[Count, Count]], uses: list[Decimal]) -> Iterator[frozen.Count]:
        for (before, count), used in zip(pairs, uses, strict=True):
            yield frozen.Count(
                ingredient=str(pk),
                day=self._day_of(count.at),
                since=self._day_of(before.at),
                book=_in_date(count) + count.used - used,
                found=count.counted,
                used=used,
                estimated=max(count.estimated_use, ZERO),
            )

    def _as_corrected(self, pk: int, pairs: list[tuple[Count, Count]]) -> list[Decimal] | None:
        """What each stretch used by today's recipes, if they fit its counts better than those of the time.

        A recipe that moves toward what the counts showed was corrected. One that moves away is a new way of cooking.
        """
        if not (pairs and self._edits and self._edits[-1] > pairs[0][0].at):
            return None
        then = [count.used for _, count in pairs]
        now = [to_quantity(count.used * self._growth(pk, before.at, count.at)) for before, count in pairs]
        gone = [_in_date(count) - count.counted + count.used for _, count in pairs]
        misfit = [sum(abs(real - used) for real, used in zip(gone, own, strict=True)) for own in (then, now)]
        return now if misfit[1] < misfit[0] else None

    def _growth(self, pk: int, began: datetime, ended: datetime) -> Decimal:
        """The ingredient's use under today's recipes, divided by its use under the recipes of that stretch."""
        days = self._service(began, ended)
        then = sum((share * self._drawn_at(self._trade.on(day).closes)[pk] for day, share in days), ZERO)
        return self._drawn_at(LATEST)[pk] * sum(share for _, share in days) / then if then else Decimal(1)

    def _service(self, began: datetime, ended: datetime) -> list[tuple[date, Decimal]]:
        if (span := (began, ended)) not in self._served:
            self._served[span] = list(self._trade.service_between(*span))
        return self._served[span]

    def _drawn_at(self, moment: datetime) -> Quantities:
        """What the recent mix of dishes takes under that moment's recipes, including through stocked preps."""
        if (edition := bisect_right(self._edits, moment)) not in self._drawn:
            drawn: Quantities = defaultdict(Decimal)
            waiting = [(pk, quantity, {pk}) for pk, quantity in self._book.usage(self._mix, moment).items()]
            while waiting:
                pk, quantity, above = waiting.pop()
                drawn[pk] += quantity
                batches = quantity / self._book.version(("prep", pk), moment).makes
                parts = self._book.draws(("prep", pk), moment).items()
                waiting += [(part, batches * amount, above | {part}) for part, amount in parts if part not in above]
            self._drawn[edition] = drawn
        return self._drawn[edition]

    @cached_property
    def _mix(self) -> Portions:
        first, mix = self._branch.today() - LEARNING_PERIOD, defaultdict[int, Decimal](Decimal)
        for trading in (trading for day, trading in self._trade.days.items() if day >= first):
            for dish, portions in (trading.closing or {}).items():
                mix[dish] += portions
        return mix


def _past_date_and_gone(count: Count) -> Decimal:
    assert count.book is not None
    return min(count.past_date, max(count.book - count.counted, ZERO))


def _in_date(count: Count) -> Decimal:
    """The book, less what was past its date and is not there."""
    assert count.book is not None
    return count.book - _past_date_and_gone(count)
