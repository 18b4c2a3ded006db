"""The month end as tables, which its pages and its CSV files share."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from planning.books.cost_of_goods import CostOfGoods, Sums
from planning.books.figures import Figures, Heading
from planning.books.month_end import stock_at_ends
from planning.books.register import RegisterRow, totals_by_rate
from planning.books.unmatched import Unmatched
from planning.branches.wording import plain
from planning.reports.table import UNIT, Cell, Column
from planning.reports.valuation import Valuation

SUMS = {
    "opening": "Opening stock",
    "purchases": "Purchases",
    "transfers": "Transfers, in less out",
    "late": "Entered late for closed months",
    "closing": "Less closing stock",
    "unknown_stock": "Stock known at one end only",
    "cost": "Cost of goods",
    "adjustments": "Of it, for closed months",
}


class Table(NamedTuple):
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]


def cost_table(cost: CostOfGoods) -> Table:
    """For a file, whose columns are the same each month."""
    lines = [(heading.label, sums, cost.unknown.get(heading, [])) for heading, sums in cost.by_heading.items()]
    lines.append(("Total", cost.whole, [name for names in cost.unknown.values() for name in names]))
    amounts = (Column(label, "money") for label in (*SUMS.values(), "Net sales"))
    return Table(
        [Column("Category"), *amounts, Column("Of net sales", "percent"), Column("Stock unknown")],
        [
            (label, *(getattr(sums, name) for name in SUMS), cost.net_sales, cost.share(sums), "; ".join(unknown))
            for label, sums, unknown in lines
        ],
    )


def short_cost_table(cost: CostOfGoods) -> Table:
    """For a page. What adds nothing is left blank, and a column of blanks is left out."""
    lines: dict[str, Sums] = {heading.label: sums for heading, sums in cost.by_heading.items()} | {"Total": cost.whole}
    names = [name for name in SUMS if name == "cost" or any(getattr(sums, name) for sums in lines.values())]
    return Table(
        [Column("Category"), *(Column(SUMS[name], "money") for name in names)],
        [
            (label, *(sums.cost if name == "cost" else getattr(sums, name) or "" for name in names))
            for label, sums in lines.items()
        ],
    )


def entries_table(figures: Figures) -> Table:
    """Each category's rows add up to its cost, and those of the sales to net sales."""
    own = (*figures.entries, *stock_at_ends(figures.opening, figures.closing))
    kinds = (("This month", sorted(own, key=lambda entry: entry.day)), ("Adjustment", figures.adjustments))
    return Table(
        [Column("Date", "day"), *map(Column, ("What", "Kind", "Category", "In")), Column("Amount", "money")],
        [
            (entry.day, entry.label, entry.source.label, entry.heading.label, kind, entry.amount)
            for kind, entries in kinds
            for entry in entries
        ],
    )


def stock_table(stock: Valuation) -> Table:
    return Table(
        [
            Column("Item"),
            Column("Category"),
            UNIT,
            Column("In stock", "quantity"),
            Column("Figure is"),
            Column("Value", "money"),
            Column("Last counted", "day"),
        ],
        [
            (held.name, Heading(held.category).label, held.unit, held.quantity, held.basis, held.value, held.counted_on)
            for held in stock.holdings
        ],
    )


def rate_label(rate: Decimal | None) -> str:
    return "no stated rate" if rate is None else f"{plain(rate)}%"


def register_table(register: list[RegisterRow]) -> Table:
    rates = [part.rate for part in totals_by_rate(register)]

    def cells(row: RegisterRow) -> list[Cell]:
        invoice, parts = row.invoice, {part.rate: (part.net, part.tax) for part in row.by_rate}
        by_rate = (amount for rate in rates for amount in parts.get(rate, (Decimal(0), Decimal(0))))
        said = (row.kind, invoice.supplier.name, invoice.number, invoice.due or "")
        return [invoice.date, *said, row.net, row.tax, row.total, *by_rate, " ".join(map(str, row.exports)), row.note]

    amounts = ("Net", "Tax", "Total", *(f"{part} at {rate_label(rate)}" for rate in rates for part in ("Net", "Tax")))
    return Table(
        [
            Column("Date", "day"),
            *map(Column, ("Kind", "Supplier", "Number")),
            Column("Due", "day"),
            *(Column(label, "money") for label in amounts),
            *map(Column, ("In export", "Note")),
        ],
        [cells(row) for row in register],
    )


def unmatched_table(unmatched: list[Unmatched]) -> Table:
    return Table(
        [Column("Kind"), Column("Date", "day"), Column("From"), Column("What"), Column("Without tax", "money")],
        [(one.lack.label, one.day, one.party, one.about, one.amount) for one in unmatched],
    )
