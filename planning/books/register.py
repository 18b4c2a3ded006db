"""A row for each invoice and credit note of a month, by its own date."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from planning.books.models import ExportedBill
from planning.books.month_end import registered_in
from planning.books.months import Month
from planning.branches.models import Branch
from planning.invoices.models import Invoice
from planning.invoices.selectors import TaxAtRate, every_invoice, tax_by_rate
from planning.reports.table import total


@dataclass(frozen=True)
class RegisterRow:
    invoice: Invoice
    sign: int
    note: str
    exports: list[int]
    """The numbers of those that it went in or, on a minus row, that said to void it."""
    went: bool
    """Whether any export holds it."""

    @property
    def awaits_voiding(self) -> bool:
        return self.sign < 0 and self.went and not self.exports

    @property
    def kind(self) -> str:
        return "Credit note" if self.invoice.is_credit else "Invoice"

    @property
    def net(self) -> Decimal:
        return Decimal(self.sign * self.invoice.net)

    @property
    def tax(self) -> Decimal:
        return Decimal(self.sign * self.invoice.tax)

    @property
    def total(self) -> Decimal:
        return self.net + self.tax

    @property
    def by_rate(self) -> list[TaxAtRate]:
        return [TaxAtRate(rate, self.sign * net, self.sign * tax) for rate, net, tax in tax_by_rate(self.invoice)]


def register_of(branch: Branch, month: Month) -> list[RegisterRow]:
    signs = {row.invoice_id: row.sign for row in registered_in(branch, month)}
    gone = ExportedBill.objects.filter(invoice__in=signs, export__reversal=None).order_by("id")
    exports, went = defaultdict(list), set()
    for pk, number, is_void in gone.values_list("invoice", "export__number", "is_void"):
        went.add(pk)
        if is_void == (signs[pk] < 0):
            exports[pk].append(number)
    return [
        RegisterRow(one, signs[one.pk], _note(one, signs[one.pk], month), exports[one.pk], one.pk in went)
        for one in every_invoice(branch).filter(pk__in=signs)
    ]


def _note(invoice: Invoice, sign: int, month: Month) -> str:
    if sign < 0:
        return f"Taken back after {Month.of(invoice.date)} was closed"
    if hasattr(invoice, "reversal"):
        return "Taken back since the month was closed"
    return "" if invoice.date in month else f"Booked after {Month.of(invoice.date)} was closed"


def totals_by_rate(rows: list[RegisterRow]) -> list[TaxAtRate]:
    parts = [part for row in rows for part in row.by_rate]
    rates = sorted({part.rate for part in parts}, key=lambda rate: (rate is None, rate))
    groups = {rate: [part for part in parts if part.rate == rate] for rate in rates}
    return [TaxAtRate(rate, total(p.net for p in own), total(p.tax for p in own)) for rate, own in groups.items()]
