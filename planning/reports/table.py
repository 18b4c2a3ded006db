"""The shape that every report has, whether it becomes a page or a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from planning.branches.models import DAY

# The most bars in a chart of the largest.
CHARTED = 8
# A spreadsheet runs a cell that starts with one of these as a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")

Cell = str | Decimal | date | None
"""None is unknown."""
CellKind = Literal["text", "day", "quantity", "money", "price", "percent"]


@dataclass(frozen=True)
class Period:
    """Business days, both ends included."""

    first: date
    last: date

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last

    def week_of(self, day: date) -> date:
        """Weeks are counted back from the last day, so that the latest is whole."""
        return max(self.first, self.last - ((self.last - day).days // 7 * 7 + 6) * DAY)

    @property
    def weeks(self) -> list[date]:
        return sorted({self.week_of(self.first + k * DAY) for k in range((self.last - self.first).days + 1)})


class CalendarPeriod(Period):
    """Its weeks run from Monday, so the first and the last may be only parts."""

    def week_of(self, day: date) -> date:
        return max(self.first, day - day.weekday() * DAY)

    def days_in(self, week: date) -> int:
        return min(7 - week.weekday(), (self.last - week).days + 1)


@dataclass(frozen=True)
class Column:
    label: str
    kind: CellKind = "text"


UNIT = Column("Unit")
"""What the quantities of its row are in."""


@dataclass(frozen=True)
class Headline:
    label: str
    value: Decimal | None
    kind: CellKind = "money"


@dataclass(frozen=True)
class Bars:
    title: str
    labels: Sequence[str]
    series: dict[str, Sequence[Decimal | None]]
    kind: CellKind = "money"
    weekly: bool = False


@dataclass(frozen=True)
class Section:
    """A further finding on a report's page, perhaps with a small table of its own."""

    title: str
    finding: str
    method: str
    columns: Sequence[Column] = ()
    rows: Sequence[Sequence[Cell]] = ()


@dataclass(frozen=True)
class Report:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    headlines: Sequence[Headline]
    bars: Bars
    method: str
    if_empty: str
    gaps: str = ""
    """What had to be left out, and how to mend that."""
    sections: Sequence[Section] = ()


def as_text(text: str) -> str:
    """For a CSV file, so that a spreadsheet does not run it."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) or text.startswith(("\t", "\r")) else text


def total(values: Iterable[Decimal | None]) -> Decimal:
    """Of those that are known."""
    return sum((value for value in values if value is not None), Decimal(0))


def worth(quantity: Decimal, unit_cost: Decimal | None) -> Decimal | None:
    return None if unit_cost is None else quantity * unit_cost


def percent(part: Decimal | None, whole: Decimal) -> Decimal | None:
    return part / whole * 100 if part is not None and whole else None
