"""Reading drafts and booked invoices."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum

from planning.branches.models import Branch
from planning.invoices.models import Draft, Invoice, InvoiceLine, InvoiceQuerySet, State
from planning.ledger.corrections import latest_version
from planning.orders.models import Receipt, ReceiptLine

WAITING = (State.READING, State.OPEN)


def every_invoice(branch: Branch) -> InvoiceQuerySet:
    """Invoices and credit notes by date, those taken back included: they have a `reversal`, with its time.

    Amounts are in the branch's currency, and a credit note's are negative. A line's item is the one that it was booked
    to, which may since have been merged into another.
    """
    invoices = Invoice.objects.filter(branch=branch).select_related("supplier", "reversal")
    return invoices.prefetch_related("lines__ingredient")


def booked_invoices(branch: Branch, first: date = date.min, last: date = date.max) -> InvoiceQuerySet:
    """Those of `every_invoice` that are in force, and dated from `first` to `last`."""
    return every_invoice(branch).in_force().filter(date__range=(first, last))


class TaxAtRate(NamedTuple):
    rate: Decimal | None
    net: Decimal
    tax: Decimal


def tax_by_rate(invoice: Invoice) -> list[TaxAtRate]:
    net: dict[Decimal | None, Decimal] = defaultdict(Decimal)
    tax: dict[Decimal | None, Decimal] = defaultdict(Decimal)
    for line in invoice.lines.all():
        net[line.tax_rate] += line.net
        tax[line.tax_rate] += line.tax
    return [TaxAtRate(rate, net[rate], tax[rate]) for rate in sorted(net, key=lambda rate: (rate is None, rate))]


def waiting_drafts(branch: Branch) -> QuerySet[Draft]:
    """Neither booked nor discarded."""
    return branch.invoice_drafts.filter(state__in=WAITING).select_related("supplier")


def current_receipt(receipt: Receipt) -> Receipt:
    """A correction replaces a delivery, and booking a second invoice for one may correct it."""
    fact = latest_version(receipt.fact)
    return receipt if fact == receipt.fact else Receipt.objects.get(fact=fact)


def current_line(line: ReceiptLine) -> ReceiptLine:
    """For the line of an invoice in force. Only bookings correct its delivery, and they keep each line in its place."""
    receipt = current_receipt(line.receipt)
    return line if receipt == line.receipt else receipt.lines.all()[line.receipt.lines.filter(pk__lt=line.pk).count()]


def versions_of(receipt: Receipt) -> list[Receipt]:
    """Itself, and each delivery that it replaced."""
    versions = [receipt]
    while earlier := versions[-1].fact.corrects:
        versions.append(earlier.receipt)
    return versions


def invoices_for(receipt: Receipt) -> InvoiceQuerySet:
    """The invoices in force that bill a delivery. Credit notes are not among them."""
    lines = InvoiceLine.objects.filter(receipt__in=versions_of(receipt), settlement=None)
    return Invoice.objects.in_force().filter(pk__in=lines.values("invoice"), is_credit=False)


def drafts_for(receipt: Receipt) -> QuerySet[Draft]:
    """The invoices that are booked for a delivery, and those that a person has said are for it.

    `given_back` is what a booked one takes off that settles no claim, and so is on no delivery, such as for empties.
    """
    lines = InvoiceLine.objects.filter(invoice__draft=OuterRef("pk"), invoice__reversal=None)
    given_back = lines.filter(net__lt=0, settlement=None).values("invoice").annotate(sum=-Sum("net")).values("sum")
    said = Q(state__in=WAITING, receipts__in=versions_of(receipt))
    drafts = receipt.branch.invoice_drafts.defer("reading_json")
    found = drafts.filter(Q(pk__in=invoices_for(receipt).values("draft")) | Q(pk__in=drafts.filter(said).values("pk")))
    return found.annotate(given_back=Subquery(given_back))


def why_held(receipt: Receipt) -> str:
    if not (invoice := invoices_for(receipt).first()):
        return ""
    return f"{invoice} is booked for this delivery. Take that back first, and book it again afterwards."


def billed_lines(branch: Branch, receipts: QuerySet[Receipt] | None = None) -> set[int]:
    """The ids of the delivery lines in force that a booked invoice bills, among `receipts` if they are given."""
    lines = ReceiptLine.objects.filter(
        receipt__branch=branch,
        invoice_lines__invoice__is_credit=False,
        invoice_lines__invoice__reversal=None,
        invoice_lines__settlement=None,
    )
    standing = lines.in_force() if receipts is None else lines.in_force().filter(receipt__in=receipts)
    replaced = lines.exclude(receipt__fact__retraction=None).select_related("receipt__fact")
    if receipts is not None:
        replaced = replaced.filter(receipt__fact__day__in=receipts.values("fact__day"))
    return {*standing.values_list("pk", flat=True), *(current_line(line).pk for line in replaced)}
