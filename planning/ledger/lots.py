"""One ingredient's lots, as facts move them. Nothing here touches the database."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

ZERO = Decimal(0)


@dataclass(frozen=True)
class Part:
    """A quantity as a fact gives it, with whatever the fact knows about its date and cost."""

    quantity: Decimal
    use_by: date | None = None
    date_estimated: bool = False
    unit_cost: Decimal | None = None


@dataclass
class Lot:
    quantity: Decimal
    use_by: date
    date_estimated: bool
    unit_cost: Decimal | None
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

    def receive(self, part: Part, day: date) -> None:
        self.lots = [lot for lot in self.lots if lot.quantity or lot.use_by >= day]
        self.lots.append(self._lot(part, day + timedelta(days=self.shelf_life_days - 1)))

    def find(self, part: Part, day: date) -> None:
        """Add stock that no delivery accounts for. Without a date it is taken to be halfway through its life."""
        self.lots.insert(0, self._lot(part, day + timedelta(days=self.shelf_life_days // 2)))

    def use(self, quantity: Decimal, day: date) -> list[Lot]:
        """First to expire, first out. What is past its date goes last, since the food came from somewhere."""
        return self._take(quantity, sorted(self.lots, key=lambda lot: (lot.use_by < day, lot.use_by)))

    def discard(self, quantity: Decimal, use_by: date | None) -> None:
        self._take(quantity, sorted(self.lots, key=lambda lot: (lot.use_by != use_by, lot.use_by)))

    def send_back(self, quantity: Decimal, use_by: date | None) -> None:
        self._take(quantity, [*(lot for lot in self.lots if lot.use_by == use_by), *reversed(self.lots)])

    def count(self, found: Sequence[Part], day: date) -> None:
        """Nobody counts by lot, so what is found without a date is spread over the newest lots."""
        left = sum((part.quantity for part in found if part.use_by is None), ZERO)
        dated = [part for part in found if part.use_by]
        self.lots = [lot for lot in self.lots if all(lot.use_by != part.use_by for part in dated)]
        self.deficit = ZERO
        for lot in reversed(self.lots):
            lot.quantity = min(left, _room(lot, day))
            left -= lot.quantity
        for part in [Part(left), *dated]:
            if part.quantity:
                self.find(part, day)

    def _lot(self, part: Part, guessed_date: date) -> Lot:
        repaid = min(part.quantity, self.deficit)
        self.deficit -= repaid
        estimated = part.date_estimated or part.use_by is None
        return Lot(part.quantity - repaid, part.use_by or guessed_date, estimated, part.unit_cost, part.quantity)

    def _take(self, quantity: Decimal, order: Iterable[Lot]) -> list[Lot]:
        """Gives the pieces of lots that were taken."""
        pieces = []
        for lot in order:
            if taken := min(quantity, lot.quantity):
                pieces.append(Lot(taken, lot.use_by, lot.date_estimated, lot.unit_cost, lot.received))
                lot.quantity -= taken
                quantity -= taken
        self.deficit += quantity
        return pieces


def _room(lot: Lot, day: date) -> Decimal:
    """A printed date that has passed stays passed. A guessed one was wrong if the cook still counts the food."""
    if lot.use_by >= day:
        return lot.received
    return ZERO if lot.date_estimated else lot.quantity
