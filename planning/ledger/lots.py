"""One ingredient's lots, as facts move them. Nothing here touches the database."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

ZERO = Decimal(0)


@dataclass
class Lot:
    quantity: Decimal
    use_by: date
    date_estimated: bool
    received: Decimal
    """The most that a count can find in it."""


@dataclass
class Lots:
    shelf_life_days: int
    lots: list[Lot] = field(default_factory=list)
    """Oldest arrival first. An empty lot stays while it is in date, since a count may find some of it."""
    deficit: Decimal = ZERO
    """Used beyond what the books held."""

    @property
    def total(self) -> Decimal:
        return sum((lot.quantity for lot in self.lots), ZERO) - self.deficit

    def receive(self, quantity: Decimal, day: date, use_by: date | None) -> None:
        self.lots = [lot for lot in self.lots if lot.quantity or lot.use_by >= day]
        full_life = day + timedelta(days=self.shelf_life_days - 1)
        self.lots.append(Lot(self._after_deficit(quantity), use_by or full_life, use_by is None, quantity))

    def find(self, quantity: Decimal, day: date, use_by: date | None) -> None:
        """Add stock that no delivery accounts for. Without a date it is taken to be halfway through its life."""
        half_life = day + timedelta(days=self.shelf_life_days // 2)
        self.lots.insert(0, Lot(self._after_deficit(quantity), use_by or half_life, use_by is None, quantity))

    def use(self, quantity: Decimal, day: date) -> None:
        """First to expire, first out. What is past its date goes last, since the food came from somewhere."""
        self._take(quantity, sorted(self.lots, key=lambda lot: (lot.use_by < day, lot.use_by)))

    def discard(self, quantity: Decimal, use_by: date | None) -> None:
        self._take(quantity, sorted(self.lots, key=lambda lot: (lot.use_by != use_by, lot.use_by)))

    def send_back(self, quantity: Decimal, use_by: date | None) -> None:
        self._take(quantity, [*(lot for lot in self.lots if lot.use_by == use_by), *reversed(self.lots)])

    def count(self, found: Sequence[tuple[Decimal, date | None]], day: date) -> None:
        """Nobody counts by lot, so what is found without a date is spread over the newest lots."""
        left = sum((quantity for quantity, use_by in found if use_by is None), ZERO)
        dated = {use_by for _, use_by in found}
        self.lots = [lot for lot in self.lots if lot.use_by not in dated]
        self.deficit = ZERO
        for lot in reversed(self.lots):
            lot.quantity = min(left, _room(lot, day))
            left -= lot.quantity
        for quantity, use_by in [(left, None), *(pair for pair in found if pair[1])]:
            if quantity:
                self.find(quantity, day, use_by)

    def _after_deficit(self, quantity: Decimal) -> Decimal:
        repaid = min(quantity, self.deficit)
        self.deficit -= repaid
        return quantity - repaid

    def _take(self, quantity: Decimal, order: Iterable[Lot]) -> None:
        for lot in order:
            taken = min(quantity, lot.quantity)
            lot.quantity -= taken
            quantity -= taken
        self.deficit += quantity


def _room(lot: Lot, day: date) -> Decimal:
    """A printed date that has passed stays passed. A guessed one was wrong if the cook still counts the food."""
    if lot.use_by >= day:
        return lot.received
    return ZERO if lot.date_estimated else lot.quantity
