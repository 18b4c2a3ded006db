"""Recorded batches, as the list and a label show them."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Self

from planning.branches.models import DAY, Branch
from planning.catalogue.models import Ingredient
from planning.ledger.models import FactKind, StockLine
from planning.ledger.services.batches import batch_outputs


@dataclass(frozen=True)
class MadeBatch:
    fact_id: int
    prep: Ingredient
    quantity: Decimal
    at: datetime
    day: date
    cook: str
    cook_id: int
    ready_on: date | None
    use_by: date

    @classmethod
    def of(cls, output: StockLine) -> Self:
        fact, prep, cook = output.fact, output.ingredient, output.fact.entered_by
        # Release 0.1.0 stored no date with a batch.
        use_by = output.use_by or fact.day + (prep.shelf_life_days - 1) * DAY
        return cls(
            fact.pk, prep, output.quantity, fact.happened_at, fact.day, str(cook), cook.pk, output.ready_on, use_by
        )


def recorded_today(branch: Branch) -> list[MadeBatch]:
    """Earliest first, with those of earlier days that were entered late."""
    today = branch.today()
    recent = branch.facts.in_force().filter(kind=FactKind.BATCH, day__gte=today - 7 * DAY)
    entered = recent.filter(recorded_at__gte=branch.day_end(today - DAY)).exclude(corrects__day__lt=today)
    return [MadeBatch.of(output) for output in batch_outputs(branch).filter(fact__in=entered)]
