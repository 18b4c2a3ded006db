"""What the catalogue said at an earlier moment."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, Self

from planning.branches.models import Branch
from planning.catalogue.models import PriceChange


@dataclass(frozen=True)
class Edits:
    """One field's changes, from the audit trail that every catalogue edit leaves at every branch."""

    by_row: dict[int, list[tuple[datetime, Any]]]
    """When each was made and the value until then, as JSON has it. Earliest first."""

    @classmethod
    def since(cls, moment: datetime, branch: Branch, model: str, field: str) -> Self:
        entries = branch.audit_entries.filter(action=f"{model}.save", at__gt=moment).order_by("id")
        by_row = defaultdict(list)
        for at, detail in entries.values_list("at", "detail"):
            if (old := detail.get(field, [None])[0]) is not None:
                by_row[detail["id"]].append((at, old))
        return cls(dict(by_row))

    def value_at(self, moment: datetime, pk: int, now: Any) -> Any:
        """A row's first value also covers the time before it was added."""
        return next((old for at, old in self.by_row.get(pk, ()) if at > moment), now)


def unit_prices_at(moment: datetime) -> dict[int, Decimal]:
    """By offer id, for the offers whose price has changed since."""
    changes = PriceChange.objects.filter(at__gt=moment).order_by("-at", "-id")
    return {pk: price / size for pk, price, size in changes.values_list("offer", "old_price", "old_size")}
