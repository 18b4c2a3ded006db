"""One ingredient's books, as movements are played through them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from typing import assert_never

from planning.branches.models import DAY
from planning.ledger.fact_kinds import Operation, Tally, line_effect
from planning.ledger.lots import ZERO, Lots, Part
from planning.ledger.models import FactKind
from planning.ledger.movements import Movement

LEARNING_PERIOD = 56 * DAY
# Of one ingredient, for its real use. Every checkpoint holds them.
MOST_LEARNED_FROM = 30


@dataclass(frozen=True)
class Count:
    at: datetime
    counted: Decimal
    book: Decimal | None
    """What the books said then. None for a first count."""
    used: Decimal
    """By sales and batches since the count before, going by the recipes."""
    wasted: Decimal
    corrected: Decimal
    estimated_use: Decimal = ZERO
    """The part of `used` that rests on estimated sales."""
    past_date: Decimal = ZERO
    """The part of `book` that was past its date."""

    @property
    def variance(self) -> Decimal | None:
        return None if self.book is None else self.counted - self.book


@dataclass(frozen=True)
class Assumed:
    """What a batch that nobody recorded added, or took if it is negative."""

    at: datetime
    day: date
    change: Decimal


@dataclass
class Books:
    inventory: Lots
    counts: list[Count] = field(default_factory=list)
    estimated: bool = False
    """It has moved since it was last counted."""
    moved: dict[str, Decimal] = field(default_factory=dict)
    """Since the last count, by `Tally`."""
    unplayed: list[Movement] = field(default_factory=list)
    """For an item bought by usage, the movements since its last count. They wait to be mixed with the estimate."""

    estimated_use: Decimal = ZERO
    """What estimated sales have taken since the last count."""
    assumed: list[Assumed] = field(default_factory=list)
    """The latest two weeks of them."""

    def play(self, movements: Sequence[Movement], *, by_usage: bool) -> None:
        waiting = [*self.unplayed, *movements]
        counted = max((index + 1 for index, moved in enumerate(waiting) if moved.kind == FactKind.COUNT), default=0)
        settled = counted if by_usage else len(waiting)
        for movement in waiting[:settled]:
            apply(movement, self)
        self.unplayed = waiting[settled:]

    def recent_counts(self) -> list[Count]:
        """Those that usage is learned from."""
        old = (index for index, count in enumerate(self.counts) if count.at <= self.counts[-1].at - LEARNING_PERIOD)
        return self.counts[max(old, default=0) :]


def apply(movement: Movement, books: Books) -> None:
    """Do what `fact_kinds.STOCK_EFFECTS` says of the movement's kind."""
    if movement.estimated:
        books.estimated_use += movement.quantity
    for part in movement.parts:
        effect = line_effect(movement.kind, part.quantity)
        if effect.operation is Operation.COUNT:
            # A count's parts are one balance, so they are applied together.
            _count(movement, books)
            return
        books.estimated |= effect.operation is not Operation.MOVE
        if tally := effect.tally:
            change = effect.change(part.quantity)
            # Use and waste are totals of what went out. Corrections keep their sign.
            books.moved[tally] = books.moved.get(tally, ZERO) + (change if tally is Tally.CORRECTED else -change)
        unsigned = replace(part, quantity=-part.quantity) if part.quantity < 0 else part
        _move(books.inventory, effect.operation, unsigned, movement.day)


def _count(movement: Movement, books: Books) -> None:
    lots, day = books.inventory, movement.day
    book = lots.total if books.counts else None
    past_date = sum((lot.quantity for lot in lots.lots if lot.use_by < day), ZERO)
    lots.count(movement.parts, day)
    used, wasted, corrected = (books.moved.pop(tally, ZERO) for tally in (Tally.USED, Tally.WASTED, Tally.CORRECTED))
    books.counts.append(Count(movement.at, lots.total, book, used, wasted, corrected, books.estimated_use, past_date))
    books.estimated, books.estimated_use = False, ZERO


def _move(lots: Lots, operation: Operation, part: Part, day: date) -> None:
    assert operation is not Operation.COUNT
    match operation:
        case Operation.RECEIVE:
            lots.receive(part, day)
        case Operation.FIND:
            lots.find(part, day)
        case Operation.USE:
            lots.use(part.quantity, day)
        case Operation.USE_WHAT_IS_LEFT:
            lots.use(max(ZERO, min(part.quantity, lots.total)), day)
        case Operation.DISCARD:
            lots.discard(part)
        case Operation.SEND_BACK:
            lots.send_back(part)
        case Operation.MOVE:
            lots.move(part, day)
        case _:
            assert_never(operation)
