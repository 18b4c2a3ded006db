"""One ingredient's lots, as facts move them. Nothing here touches the database."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal

from planning.ledger.fact_kinds import LotState

ZERO = Decimal(0)


@dataclass(frozen=True)
class Part:
    """A quantity as a fact gives it, with whatever the fact knows about its date and cost."""

    quantity: Decimal
    use_by: date | None = None
    date_estimated: bool = False
    unit_cost: Decimal | None = None
    ready_on: date | None = None
    state: LotState = LotState.FRESH
    days_left: int | None = None
    was_use_by: date | None = None
    """In freezing and thawing, the date of the lot that it comes from."""


@dataclass
class Lot:
    quantity: Decimal
    use_by: date
    date_estimated: bool
    unit_cost: Decimal | None
    received: Decimal
    """The most that a count can find in it."""
    ready_on: date | None = None
    """Until this business day it is still cooking or thawing."""
    state: LotState = LotState.FRESH
    days_left: int | None = None
    """Of a frozen lot: the days on which it could still have been used, when it was frozen."""

    @property
    def is_frozen(self) -> bool:
        return self.state == LotState.FROZEN

    def is_ready(self, day: date) -> bool:
        return not self.is_frozen and (self.ready_on is None or self.ready_on <= day)

    def can_be_frozen(self, day: date) -> bool:
        """Whatever its date. A batch that is still cooking cannot."""
        return self.is_ready(day) or self.state == LotState.THAWED

    def is_named_by(self, part: Part) -> bool:
        return self.use_by == part.use_by and self.is_frozen == (part.state == LotState.FROZEN)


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
        """Without a date, its life begins on the day that it is ready."""
        self.lots = [lot for lot in self.lots if lot.quantity or (lot.received and lot.use_by >= day)]
        self.lots.append(self._lot(part, (part.ready_on or day) + timedelta(days=self.shelf_life_days - 1)))

    def find(self, part: Part, day: date) -> None:
        """Add stock that no delivery accounts for. Without a date it is taken to be halfway through its life."""
        self.lots.insert(0, self._lot(part, day + timedelta(days=self.shelf_life_days // 2)))

    def use(self, quantity: Decimal, day: date) -> None:
        """First to expire, first out. The food came from somewhere, so then goes what is past its date or not ready."""
        order = sorted(self.lots, key=lambda lot: (lot.is_frozen, not lot.is_ready(day), lot.use_by < day, lot.use_by))
        self._take(quantity, order)

    def pick(self, quantity: Decimal, day: date) -> list[Lot]:
        """What a cook would pack for another kitchen: as `use`, but frozen food before any that is past its date."""
        order = sorted(self.lots, key=lambda lot: (lot.use_by < day, lot.is_frozen, not lot.is_ready(day), lot.use_by))
        return self._take(quantity, order)

    def discard(self, part: Part) -> None:
        order = sorted(self.lots, key=lambda lot: (not lot.is_named_by(part), lot.is_frozen, lot.use_by))
        self._remove(part.quantity, order)

    def send_back(self, part: Part) -> None:
        others = sorted(self._newest_first(), key=lambda lot: lot.is_frozen)
        self._remove(part.quantity, [*(lot for lot in self.lots if lot.is_named_by(part)), *others])

    def move(self, part: Part, day: date) -> None:
        """Into the freezer or out of it, each piece at its own cost.

        A late entry may have left less than the fact moved. Then only that moves, so the total never changes.
        """
        freezing = part.state == LotState.FROZEN
        sources = [lot for lot in self.lots if lot.is_frozen != freezing]
        sources.sort(key=lambda lot: (not lot.is_ready(day), lot.state == LotState.THAWED))
        sources.sort(key=lambda lot: (lot.use_by != part.was_use_by, lot.use_by < day, lot.use_by))
        left = part.quantity
        for source in sources:
            if moved := min(left, source.quantity):
                left -= moved
                source.quantity -= moved
                source.received -= moved
                lot = self._lot(replace(part, quantity=moved, unit_cost=source.unit_cost), source.use_by)
                # A count takes the lots that come first to have been used first.
                later = (index for index, other in enumerate(self.lots) if other.use_by > lot.use_by)
                self.lots.insert(next(later, len(self.lots)), lot)

    def count(self, found: Sequence[Part], day: date) -> None:
        """Nobody counts by lot. What is not ready stays as it is, and the rest is spread over the newest lots."""
        left = sum((part.quantity for part in found if part.use_by is None), ZERO)
        dated = [self._as_held(part) for part in found if part.use_by]
        self.lots = [lot for lot in self.lots if not any(lot.is_named_by(part) for part in dated)]
        self.deficit = ZERO
        # Sales reach such a lot only when the books have nothing else. Finding more shows that they did not.
        surplus = max(ZERO, left - self.total)
        for lot in sorted(self._newest_first(), key=lambda lot: (not lot.is_frozen, lot.is_ready(day))):
            if lot.is_ready(day):
                lot.quantity = min(left, _room(lot, day))
            else:
                restored = min(surplus, lot.received - lot.quantity)
                surplus -= restored
                lot.quantity = lot.received = min(left, lot.quantity + restored)
            left -= lot.quantity
        for part in [Part(left), *dated]:
            if part.quantity:
                self.find(part, day)

    def _newest_first(self) -> list[Lot]:
        return self.lots[::-1]

    def _as_held(self, part: Part) -> Part:
        """A count that gives a lot's date does not say whether that lot is frozen."""
        same = [lot for lot in self.lots if lot.use_by == part.use_by and lot.quantity]
        if lot := min(same, key=lambda lot: lot.is_frozen, default=None):
            return replace(part, ready_on=lot.ready_on, state=lot.state, days_left=lot.days_left)
        return part

    def _lot(self, part: Part, guessed_date: date) -> Lot:
        repaid = min(part.quantity, self.deficit)
        self.deficit -= repaid
        return Lot(
            quantity=part.quantity - repaid,
            use_by=part.use_by or guessed_date,
            date_estimated=part.date_estimated or part.use_by is None,
            unit_cost=part.unit_cost,
            received=part.quantity,
            ready_on=part.ready_on,
            state=part.state,
            days_left=part.days_left,
        )

    def _remove(self, quantity: Decimal, order: Iterable[Lot]) -> None:
        """What is known to have left the freezer, no count can put back."""
        frozen = [(lot, lot.quantity) for lot in self.lots if lot.is_frozen]
        self._take(quantity, order)
        for lot, before in frozen:
            lot.received -= before - lot.quantity

    def _take(self, quantity: Decimal, order: Iterable[Lot]) -> list[Lot]:
        """Gives the pieces of lots that were taken."""
        pieces = []
        for lot in order:
            if taken := min(quantity, lot.quantity):
                pieces.append(replace(lot, quantity=taken))
                lot.quantity -= taken
                quantity -= taken
        self.deficit += quantity
        return pieces


def _room(lot: Lot, day: date) -> Decimal:
    """A printed date that has passed stays passed. A guessed one was wrong if the cook still counts the food."""
    if lot.use_by >= day:
        return lot.received
    return ZERO if lot.date_estimated else lot.quantity
