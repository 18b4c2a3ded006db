"""The rows of a file of sales that are totals for a week or a month."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

from planning.branches.errors import RefusedError
from planning.branches.models import DAY
from planning.branches.wording import plain, short_day, span
from planning.imports.loading.load import Load
from planning.imports.models import Summary
from planning.imports.reading.findings import counted
from planning.imports.reading.periods import SalesPeriod
from planning.imports.reading.sales import SaleLine
from planning.imports.till.names import Figures, Names


class Summaries:
    def __init__(self, load: Load, names: Names) -> None:
        self.load, self.names, self.branch = load, names, names.branch
        self.periods: dict[SalesPeriod, Figures] = defaultdict(lambda: defaultdict(Decimal))
        self._by_row = dict(zip(load.table.rows, load.table.columns.get("period", ()), strict=False))
        today = self.branch.today()
        self._last_served = today if self.branch.now() >= self.branch.service(today)[1] else today - DAY
        self._is_cut_short = False

    @property
    def days(self) -> set[date]:
        return {day for period in self.periods for day in period.days}

    def take(self, row: int, sale: SaleLine) -> bool:
        """False for a row of one day."""
        if not (period := self._by_row.get(row)) or period.first == period.last:
            return False
        if period.first > self._last_served:
            raise RefusedError(f"{short_day(period.first)} {period.first.year} is not over, so it has no total yet.")
        self._is_cut_short |= period.last > self._last_served
        sold = self.periods[SalesPeriod(period.first, min(period.last, self._last_served))]
        item = self.names.id_of(sale.name, is_modifier=False)
        for key in (str(item), *(f"{item}/{self.names.id_of(name, is_modifier=True)}" for name in sale.modifiers)):
            sold[key] += sale.quantity
        return True

    def unsaved(self) -> list[Summary]:
        return [
            Summary(
                branch=self.branch,
                source=self.load.job,
                first_day=period.first,
                last_day=period.last,
                sold={key: str(max(count, Decimal(0))) for key, count in sold.items()},
            )
            for period, sold in self.periods.items()
        ]

    def explain(self, by_the_day: set[date]) -> None:
        """`by_the_day` is the days that the same file gives closing figures for."""
        if not self.periods:
            return
        notes, days = self.load.report.findings.notes, self.days
        notes.append(
            f"These are totals for {span(min(days), max(days))}, spread evenly over the open days. They give each dish "
            "its rate, but not which weekdays are busy: that takes sales by the day."
        )
        if self._is_cut_short:
            notes.append(f"The period is not over, so the sales are taken to run to {short_day(self._last_served)}.")
        within = {"first_day__lte": max(days), "last_day__gte": min(days)}
        if self.branch.summaries.filter(**within).exclude(source=self.load.job.pk or 0).exists():
            notes.append("An earlier summary has some of these days. The shorter counts for them, or else this one.")
        daily = self.branch.facts.in_force().filter(kind="sales", day__range=(min(days), max(days)))
        if held := days & {*by_the_day, *daily.values_list("day", flat=True)}:
            notes.append(f"Sales by the day are kept for {counted(len(held), 'day')}, and only the rest is spread.")
        for period, sold in self.periods.items():
            for key, count in sorted(sold.items(), key=lambda entry: -entry[1]):
                name = " + ".join(self.names.by_id[int(part)].label for part in key.split("/"))
                self.load.show(item=name, days=span(*period), sold=plain(count))
