"""The snapshot as the kitchen probably is: recipes at their real use, and lots less what has gone unrecorded."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from engine.real_use import tuning
from engine.real_use.empirical_bayes import learn
from engine.real_use.rate import Estimate, SinceCount, UseRate
from engine.snapshot import Ingredient, Lot, Snapshot

ZERO = Decimal(0)
AS_WRITTEN = UseRate(Estimate(1, 0), scatter=0, count_error=0)


@dataclass(frozen=True)
class StockUncertainty:
    """What the counts say about one ingredient's real stock, as opposed to its books."""

    rate: UseRate
    since: SinceCount
    book: Decimal
    unbooked: Decimal = ZERO

    @property
    def stock(self) -> Estimate:
        return self.rate.stock(float(self.book - self.unbooked), self.since)

    @property
    def wide_range(self) -> tuple[Decimal, Decimal] | None:
        """The 80% range of the stock that is in date, if it is wide or the books lie outside it. Otherwise None."""
        (low, high), book = self.stock.range, float(self.book)
        is_wide = high - low >= tuning.WIDE_RANGE * book or not low <= book <= high
        return (Decimal(f"{low:.6f}"), Decimal(f"{high:.6f}")) if self.since.used and book and is_wide else None

    @property
    def ratio(self) -> Decimal:
        return Decimal(f"{self.rate.ratio.mean:.3f}")

    @property
    def unrecorded(self) -> Decimal:
        """What has probably gone beyond the books since the last count, to three figures."""
        return Decimal(f"{(float(self.ratio) - 1) * self.since.used + float(self.unbooked):.3g}")


class Restated(Ingredient):
    """An ingredient whose recipes and lots have been moved to their means."""

    uncertainty: StockUncertainty


def stock_uncertainties(snapshot: Snapshot) -> dict[str, StockUncertainty]:
    """For each ingredient whose books are not taken as exact. One with steady usage is estimated elsewhere."""
    found = {count.ingredient: count for count in sorted(snapshot.counts, key=lambda count: count.day)}
    inexact = [item for item in snapshot.ingredients if (item.counted or item.id in found) and not item.usage]
    if not inexact:
        return {item.id: item.uncertainty for item in snapshot.ingredients if isinstance(item, Restated)}
    # An item that is bought as written is left out, so that its counts do not affect the others' prior.
    rates = learn(snapshot.counts, [item.id for item in inexact if not item.as_written])
    books: dict[str, Decimal] = defaultdict(Decimal)
    for lot in snapshot.lots:
        books[lot.ingredient] += (lot.quantity or ZERO) * ((lot.use_by or date.max) >= snapshot.start)
    known = {}
    for item in inexact:
        rate, last = rates.get(item.id, AS_WRITTEN), found.get(item.id)
        counted = item.counted or found[item.id].day
        level = last.found if last and last.day == counted else books[item.id]
        days = (snapshot.start - counted).days - 1
        since = SinceCount(float(level), float(item.used_since_count), days, float(item.estimated_since_count))
        known[item.id] = StockUncertainty(rate, since, books[item.id], item.unbooked)
    return known


def at_real_use(snapshot: Snapshot) -> Snapshot:
    """The snapshot with recipes and lots moved to their likely values. Doing it again changes nothing."""
    if not (snapshot.counts or any(item.counted for item in snapshot.ingredients)):
        return snapshot
    known = stock_uncertainties(snapshot)
    lots: dict[str, list[Lot]] = defaultdict(list)
    for lot in snapshot.lots:
        lots[lot.ingredient].append(lot)
    restated = {
        "counts": (),
        "ingredients": tuple(_ingredient(item, known) for item in snapshot.ingredients),
        "dishes": tuple(dish.model_copy(update={"recipe": _scaled(dish.recipe, known)}) for dish in snapshot.dishes),
        "lots": tuple(
            lot
            for name, own in lots.items()
            for lot in (less_unrecorded(own, known[name].unrecorded, snapshot.start) if name in known else own)
        ),
    }
    return snapshot.model_copy(update=restated)


def _ingredient(item: Ingredient, known: Mapping[str, StockUncertainty]) -> Ingredient:
    batch = item.batch and item.batch.model_copy(update={"recipe": _scaled(item.batch.recipe, known)})
    plain = item.model_copy(update={"batch": batch, "counted": None})
    return Restated.model_construct(**dict(plain), uncertainty=known[item.id]) if item.id in known else plain


def _scaled(recipe: Mapping[str, Decimal], known: Mapping[str, StockUncertainty]) -> dict[str, Decimal]:
    ratios = {name: known[name].ratio for name in recipe if name in known and known[name].ratio != 1}
    return {name: quantity * ratios.get(name, 1) for name, quantity in recipe.items()}


def less_unrecorded(lots: Sequence[Lot], gone: Decimal, start: date) -> list[Lot]:
    """The lots in date, with `gone` taken from them in order of use. A negative amount is added to the first.

    As in the ledger, what is not ready goes after what is, and what is frozen last.
    """
    if not gone or any(lot.quantity is None for lot in lots):
        return list(lots)
    usable, left = [lot for lot in lots if (lot.use_by or date.max) >= start], []
    for lot in sorted(usable, key=lambda lot: (lot.frozen, lot.first_day(start), lot.use_by or date.max)):
        taken = min(gone, lot.quantity) if lot.quantity else ZERO
        gone -= taken
        left.append(lot.model_copy(update={"quantity": (lot.quantity or ZERO) - taken, "estimated": True}))
    return left
