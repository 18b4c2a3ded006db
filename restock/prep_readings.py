"""The prep list, as the JSON API and the tools give it."""

from datetime import date
from decimal import Decimal
from typing import Self

from pydantic import Field

from engine.values import Frozen
from planning.branches.models import Branch
from planning.prep.rows import PrepRow
from planning.prep.selectors import prep_list_of


class LackReading(Frozen):
    ingredient_id: int
    ingredient: str
    unit: str
    short: Decimal
    due: Decimal = Field(description="What is on order for the day of making.")


class PrepReading(Frozen):
    prep_id: int
    prep: str
    unit: str
    station: str
    day: date = Field(description="On which the batches are to be started. After service it may be tomorrow.")
    on_hand: Decimal | None = Field(description="Null if it must be counted.")
    rests_on_assumed_batch: bool
    needed: Decimal = Field(description="Expected use up to needed_until.")
    needed_until: date
    batches: Decimal | None = Field(description="Null until it is counted.")
    quantity: Decimal | None
    ready_on: date
    short_before_ready: Decimal | None = Field(description="Expected use that no batch can be ready for.")
    lacking: list[LackReading]
    recorded_today: Decimal

    @classmethod
    def of(cls, row: PrepRow) -> Self:
        line, prep = row.line, row.prep
        lacking = [
            LackReading(ingredient_id=item.pk, ingredient=item.name, unit=item.unit, short=short, due=due)
            for item, short, due, _frozen in row.lacking
        ]
        return cls(
            prep_id=prep.pk,
            prep=prep.name,
            unit=prep.unit,
            station=row.station,
            day=row.day,
            on_hand=None if row.books is None or row.is_below_zero else line.on_hand,
            rests_on_assumed_batch=row.assumed is not None,
            needed=line.needed,
            needed_until=line.until,
            batches=None if row.is_unknown else line.batches,
            quantity=None if row.is_unknown else line.quantity,
            ready_on=line.ready,
            short_before_ready=None if row.is_unknown else line.short_before_ready,
            lacking=lacking if row.is_to_make else [],
            recorded_today=sum((batch.quantity for batch in row.made), Decimal(0)),
        )


def read_prep(branch: Branch) -> list[PrepReading]:
    listed = prep_list_of(branch)
    return [PrepReading.of(row) for row in listed.rows] if listed else []
