"""One prep on the list: the engine's line, with what the ledger says of it."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from engine.prep.contract import PrepLine
from planning.catalogue.models import Ingredient
from planning.ledger.books import Assumed
from planning.prep.made import MadeBatch

# A chance of running out that is worth telling.
NOTABLE_RISK = 0.25


class Portion(NamedTuple):
    item: Ingredient
    quantity: Decimal


class Lacking(NamedTuple):
    item: Ingredient
    short: Decimal
    due_today: Decimal
    frozen: Decimal


@dataclass(frozen=True)
class PrepRow:
    prep: Ingredient
    station: str
    step: Decimal
    """The least share of a batch that is made."""
    line: PrepLine
    day: date
    """On which the line's batches are to be started."""
    is_for_later: bool
    """The kitchen has closed, and this is for tomorrow."""
    books: Decimal | None
    """Everything that the ledger holds of it. None is unknown."""
    lacks_sales: bool
    """Since its last count."""
    is_estimated: bool
    is_assumed_made: bool
    assumed: Assumed | None
    """The unrecorded batch that its stock rests on."""
    booked: Decimal
    lacking: list[Lacking]
    used_in: set[int]
    """The stocked preps whose recipes take it."""
    goes_into: list[Portion]
    """What the list's batches of those take."""
    waits_for: list[Ingredient]
    """The preps on the list that go into it."""
    made: list[MadeBatch]
    last_batch: int
    """The id of its newest batch when the list was drawn up, by which a second tap is known."""

    def __str__(self) -> str:
        return str(self.prep)

    @property
    def is_unknown(self) -> bool:
        return self.line.unknown == "stock"

    @property
    def is_below_zero(self) -> bool:
        return self.books is not None and self.books < 0

    @property
    def overdrawn(self) -> Decimal:
        return max(-(self.books or Decimal(0)), Decimal(0))

    @property
    def needs_count(self) -> bool:
        return self.is_unknown or self.is_below_zero

    @property
    def is_to_make(self) -> bool:
        return bool(self.line.batches) and not self.is_unknown

    @property
    def runs_out(self) -> bool:
        """It is expected to, before any batch could be ready."""
        return bool(self.line.short_before_ready) and not self.is_unknown

    @property
    def is_open(self) -> bool:
        """Someone has to make it, count it or know that it runs out."""
        return self.is_to_make or self.needs_count or self.runs_out

    @property
    def is_tight(self) -> bool:
        return self.line.risk >= NOTABLE_RISK

    @property
    def gap(self) -> Decimal:
        """What an ordinary spell would lack if none were made."""
        line = self.line
        return max(line.needed - (line.likely_on_hand + line.coming - line.expiring), Decimal(0))

    @property
    def has_margin(self) -> bool:
        """Less could be made and still fill the gap."""
        line = self.line
        return self.is_to_make and 0 < self.gap <= line.quantity * (line.batches - self.step) / line.batches

    @property
    def needed_to(self) -> date:
        """The last day of the spell on which any is used, so never a closed day at its end."""
        spell = self.line.daily_use[: (self.line.until - self.day).days + 1]
        return self.day + timedelta(days=max((k for k, use in enumerate(spell) if use), default=0))

    @property
    def possible_quantity(self) -> Decimal:
        return self.line.quantity * self.line.possible_batches / self.line.batches

    @property
    def lead_days(self) -> int:
        return (self.line.ready - self.day).days

    @property
    def holds_less(self) -> bool:
        """What has probably gone unrecorded is over a tenth both of the books and of what is needed."""
        line = self.line
        return bool(line.needed) and line.on_hand - line.likely_on_hand > max(line.on_hand, line.needed) / 10
