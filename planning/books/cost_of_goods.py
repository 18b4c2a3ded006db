"""Cost of goods = opening stock + purchases − closing stock, by heading, against net sales."""

from dataclasses import astuple, dataclass
from decimal import Decimal

from planning.books.figures import COSTS, Figures, Heading, Source, sum_of
from planning.books.month_end import stock_at_ends
from planning.reports.table import percent, total


@dataclass(frozen=True)
class Sums:
    opening: Decimal
    purchases: Decimal
    transfers: Decimal
    """In from other branches, less out."""
    late: Decimal
    """What has changed in the purchases and transfers of closed months."""
    closing: Decimal
    cost: Decimal
    adjustments: Decimal
    """The part of `cost` that belongs to closed months: `late`, less any rise in their closing stock."""

    @property
    def unknown_stock(self) -> Decimal:
        """Takes out the stock that is known at only one end of the month."""
        return self.cost - (self.opening + self.purchases + self.transfers + self.late - self.closing)


@dataclass(frozen=True)
class CostOfGoods:
    by_heading: dict[Heading, Sums]
    whole: Sums
    net_sales: Decimal | None
    """With `late_sales`. None if no day's sales are known."""
    late_sales: Decimal
    unknown: dict[Heading, list[str]]
    """The items whose stock is unknown at either end."""

    @classmethod
    def of(cls, figures: Figures) -> "CostOfGoods":
        used = list(stock_at_ends(figures.opening, figures.closing))
        moved = [entry for entry in figures.entries if entry.source == Source.TRANSFER]
        late = [entry for entry in figures.adjustments if entry.source != Source.CLOSING]
        every = {
            heading: Sums(
                opening=figures.brought_forward.get(heading, Decimal(0)),
                purchases=sum_of(figures.entries, heading) - sum_of(moved, heading),
                transfers=sum_of(moved, heading),
                late=sum_of(late, heading),
                closing=figures.closing.value_of(heading),
                cost=sum_of((*used, *figures.entries, *figures.adjustments), heading),
                adjustments=sum_of(figures.adjustments, heading),
            )
            for heading in COSTS
        }
        late_sales = sum_of(figures.adjustments, Heading.SALES)
        unknown: dict[Heading, list[str]] = {}
        for held in (figures.opening.unknown | figures.closing.unknown).values():
            unknown.setdefault(Heading(held.category), []).append(held.name)
        return cls(
            {heading: sums for heading, sums in every.items() if any(astuple(sums))},
            Sums(*map(total, zip(*map(astuple, every.values()), strict=True))),
            sum_of(figures.entries, Heading.SALES) + late_sales if figures.has_sales else None,
            late_sales,
            unknown,
        )

    def share(self, sums: Sums) -> Decimal | None:
        """In percent of net sales."""
        return percent(sums.cost, self.net_sales or Decimal(0))
