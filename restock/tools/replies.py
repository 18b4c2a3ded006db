"""How replies are kept short: lists a page at a time, and figures and times no finer than an agent needs."""

from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, Generic, Self, TypeVar

from django.db.models import QuerySet
from pydantic import BaseModel, Field

from engine.values import Frozen, Whole
from planning.branches.models import Branch

Row = TypeVar("Row")
Item = TypeVar("Item", bound=BaseModel)


class Paged(Frozen):
    offset: Whole = Field(0, ge=0, le=10**9, description="The next_offset of the page before.")
    limit: Whole = Field(20, ge=1, le=50, description="The most items to return.")


class Page(Frozen, Generic[Item]):
    items: list[Item]
    total: int
    next_offset: int | None = Field(description="Null on the last page.")

    @classmethod
    def of(cls, rows: Sequence[Row] | QuerySet[Any], asked: Paged, read: Callable[[Row], Item]) -> Self:
        total, end = rows.count() if isinstance(rows, QuerySet) else len(rows), asked.offset + asked.limit
        items = [read(row) for row in rows[asked.offset : end]]
        return cls(items=items, total=total, next_offset=end if end < total else None)


def rounded(figure: Decimal | None, places: int = 2) -> Decimal | None:
    return None if figure is None else round(figure, places)


def local(branch: Branch, moment: datetime) -> datetime:
    """With the branch's offset, to the second."""
    return moment.astimezone(branch.zone).replace(microsecond=0)
