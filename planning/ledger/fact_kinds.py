"""The kinds of fact, and what each does to stock. A new kind needs a `FactKind` and a row in `STOCK_EFFECTS`."""

from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, StrEnum, auto

from django.db import models
from django.utils.translation import gettext_lazy, pgettext_lazy
from django_stubs_ext import StrOrPromise


class FactKind(models.TextChoices):
    COUNT = "count", pgettext_lazy("a kind of fact", "Count")
    RECEIPT = "receipt", gettext_lazy("Receipt")
    WASTE = "waste", gettext_lazy("Waste")
    CORRECTION = "correction", gettext_lazy("Correction")
    RETURN = "return", pgettext_lazy("a kind of fact", "Return")
    BATCH = "batch", gettext_lazy("Batch made")
    TRANSFER_OUT = "transfer_out", gettext_lazy("Sent to another branch")
    TRANSFER_IN = "transfer_in", gettext_lazy("Received from another branch")
    FREEZE = "freeze", gettext_lazy("Frozen")
    THAW = "thaw", gettext_lazy("Taken out to thaw")
    SALES = "sales", "Closing sales"
    PART_DAY = "part_day", "Sales so far"
    ESTIMATE = "estimate", "Estimated sales"
    TOTAL = "total", "Sales estimated from takings or covers"
    CLOSED = "closed", "Closed day"
    SOLD_OUT = "sold_out", gettext_lazy("Sold out")
    PROMOTION = "promotion"
    EVENT = "event"
    BOOKING = "booking"
    RETRACTION = "retraction"


def kind_choices() -> list[tuple[str, StrOrPromise]]:
    """Migrations name this function instead of listing the kinds, so a new kind needs no migration."""
    return [(kind.value, kind.label) for kind in FactKind]


class LotState(models.TextChoices):
    FRESH = "fresh"
    FROZEN = "frozen"
    THAWED = "thawed"
    """Out of the freezer, whether or not it is ready yet."""


class Operation(Enum):
    """What a line does to an ingredient's lots."""

    COUNT = auto()
    """Replaces the balance."""
    RECEIVE = auto()
    """Adds a fresh lot."""
    FIND = auto()
    """Adds stock of unknown age."""
    USE = auto()
    """Takes from the first lot to expire that is still in date."""
    USE_WHAT_IS_LEFT = auto()
    """As `USE`, but never takes the balance below zero."""
    DISCARD = auto()
    """Takes from the lot with the line's date, and then from the first to expire."""
    SEND_BACK = auto()
    """Takes from the lot with the line's date, and then from the newest."""
    MOVE = auto()
    """Gives part of a lot the line's date and state, and leaves the balance as it is."""


class Tally(StrEnum):
    """Totals kept between two counts, to explain the second one's variance. Checkpoints store the values.

    A line with no tally still moves the books, but is neither use nor waste nor unexplained. A new tally also needs a
    field in `books.Count` and a place in the Usage report.
    """

    USED = "sales"
    """Only what a recipe accounts for. Real use is learned as a ratio to it, so anything else would skew that."""
    WASTED = "waste"
    CORRECTED = "correction"
    """The Usage report shows it as unexplained."""


@dataclass(frozen=True)
class LineEffect:
    operation: Operation
    tally: Tally | None = None

    def change(self, quantity: Decimal) -> Decimal:
        """By how much a line of this quantity moves the balance. It means nothing for a count."""
        if self.operation is Operation.MOVE:
            return Decimal(0)
        return abs(quantity) if self.operation in (Operation.RECEIVE, Operation.FIND) else -abs(quantity)


@dataclass(frozen=True)
class StockEffect:
    """What a line does, by the sign of its quantity. None means that the kind has no such line."""

    positive: LineEffect | None
    negative: LineEffect | None = None


NO_EFFECT = StockEffect(None)
# Portions move stock through their recipes. A quantity is negative where a running total went down.
SOLD = StockEffect(LineEffect(Operation.USE, Tally.USED), negative=LineEffect(Operation.FIND, Tally.USED))
# No fact has this kind. It marks the estimated daily use of an item that is bought by usage.
DAILY_USAGE = "daily_usage"
# Nor these. They mark a batch that is assumed made, and what it took.
ASSUMED_BATCH, ASSUMED_USE = "assumed_batch", "assumed_use"

STOCK_EFFECTS: dict[str, StockEffect] = {
    FactKind.COUNT: StockEffect(LineEffect(Operation.COUNT)),
    FactKind.RECEIPT: StockEffect(LineEffect(Operation.RECEIVE)),
    FactKind.WASTE: StockEffect(LineEffect(Operation.DISCARD, Tally.WASTED)),
    FactKind.CORRECTION: StockEffect(
        LineEffect(Operation.FIND, Tally.CORRECTED), negative=LineEffect(Operation.DISCARD, Tally.CORRECTED)
    ),
    FactKind.RETURN: StockEffect(LineEffect(Operation.SEND_BACK)),
    FactKind.BATCH: StockEffect(LineEffect(Operation.RECEIVE), negative=LineEffect(Operation.USE, Tally.USED)),
    FactKind.TRANSFER_OUT: StockEffect(LineEffect(Operation.DISCARD)),
    FactKind.TRANSFER_IN: StockEffect(LineEffect(Operation.RECEIVE)),
    FactKind.FREEZE: StockEffect(LineEffect(Operation.MOVE)),
    FactKind.THAW: StockEffect(LineEffect(Operation.MOVE)),
    FactKind.SALES: SOLD,
    FactKind.PART_DAY: SOLD,
    FactKind.ESTIMATE: SOLD,
    FactKind.TOTAL: SOLD,
    FactKind.CLOSED: NO_EFFECT,
    FactKind.SOLD_OUT: NO_EFFECT,
    FactKind.PROMOTION: NO_EFFECT,
    FactKind.EVENT: NO_EFFECT,
    FactKind.BOOKING: NO_EFFECT,
    # The replay leaves out the fact that was taken back.
    FactKind.RETRACTION: NO_EFFECT,
    ASSUMED_BATCH: StockEffect(LineEffect(Operation.RECEIVE)),
    ASSUMED_USE: StockEffect(LineEffect(Operation.USE, Tally.USED)),
    DAILY_USAGE: StockEffect(LineEffect(Operation.USE_WHAT_IS_LEFT)),
}


def line_effect(kind: str, quantity: Decimal) -> LineEffect:
    """Raises `LookupError` for a line that the table does not provide for."""
    row = STOCK_EFFECTS.get(kind, NO_EFFECT)
    if effect := row.negative if quantity < 0 else row.positive:
        return effect
    raise LookupError(f"STOCK_EFFECTS does not say what a line of {quantity} in a “{kind}” fact does to stock.")


def takes_negative_lines(kind: FactKind) -> bool:
    """Nobody records negative sales. Only the replay derives them."""
    row = STOCK_EFFECTS[kind]
    return row is not SOLD and row.negative is not None


def kinds_that(*operations: Operation) -> list[str]:
    """The kinds whose positive lines do one of these."""
    return [kind for kind, row in STOCK_EFFECTS.items() if row.positive and row.positive.operation in operations]
