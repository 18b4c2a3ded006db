"""A day's total for a preview: all that the till sold, matched or not, and the other dishes that were typed in."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from decimal import Decimal

from planning.branches.models import Branch
from planning.imports.models import TillDay
from planning.imports.till.names import Names
from planning.ledger.models import FactKind
from planning.ledger.trade import TILL_KEY
from planning.ledger.trade_entries import Portions, entries_of


class TypedSales:
    def __init__(self, branch: Branch, days: Collection[date]) -> None:
        self.days, within = days, {"day__range": (min(days, default=date.max), max(days, default=date.max))}
        self._held = branch.till_days.filter(**within)
        self._closing: dict[date, Portions] = defaultdict(dict)
        self._so_far: dict[date, Portions] = defaultdict(dict)
        facts = branch.facts.in_force().filter(kind__in=(FactKind.SALES, FactKind.PART_DAY), **within)
        entries = entries_of(facts.exclude(key__startswith=TILL_KEY))
        for entry in sorted(entries, key=lambda entry: entry.id):
            if entry.kind == FactKind.SALES:
                self._closing[entry.day] |= entry.portions
        for entry in sorted(entries, key=lambda entry: (entry.at, entry.id)):
            if entry.kind == FactKind.PART_DAY:
                self._so_far[entry.day] |= entry.portions

    def totals_before(self) -> dict[date, Decimal]:
        """A day with no sales is left out."""
        rows = {day: TillDay(day=day) for day in self.days} | {row.day: row for row in self._held}
        return _summed({day: self._figures(rows[day], rows[day].recorded) for day in self.days})

    def totals_with(self, names: Names, rows: Iterable[TillDay]) -> dict[date, Decimal]:
        """Once the ledger has been told of these rows."""
        return _summed({row.day: self._figures(row, names.figures(row.sold)) for row in rows})

    def _figures(self, row: TillDay, recorded: Collection[str]) -> list[Decimal]:
        is_closed = bool(recorded) and not row.until
        typed = self._closing[row.day] or ({} if is_closed else self._so_far[row.day])
        sold = [Decimal(count) for key, count in row.sold.items() if "/" not in key]
        return sold + [count for dish, count in typed.items() if str(dish) not in recorded]


def _summed(days: Mapping[date, list[Decimal]]) -> dict[date, Decimal]:
    return {day: sum(figures, Decimal(0)) for day, figures in days.items() if figures}
