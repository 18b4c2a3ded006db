"""A calendar month of business days."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date

from planning.branches.models import DAY


@dataclass(frozen=True, order=True)
class Month:
    first: date

    @classmethod
    def of(cls, day: date) -> "Month":
        return cls(day.replace(day=1))

    def __str__(self) -> str:
        return f"{self.first:%B %Y}"

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last

    @property
    def last(self) -> date:
        return self.first.replace(day=monthrange(self.first.year, self.first.month)[1])

    @property
    def slug(self) -> str:
        return f"{self.first:%Y-%m}"

    @property
    def before(self) -> "Month":
        return Month.of(self.first - DAY)

    @property
    def after(self) -> "Month":
        return Month(self.last + DAY)
