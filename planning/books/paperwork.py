"""A branch's deliveries and booked invoice lines as plain values, and which delivery each line is for."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from planning.branches.models import Branch
from planning.invoices.models import InvoiceLine, Kind

DELIVERY = ("fact__day", "supplier", "supplier__name", "invoice", "invoice_key", "fees")
INVOICE = ("id", "draft", "date", "supplier", "supplier__name", "number", "invoice_key", "is_credit")
LINE = ("kind", "description", "net", "tax", "ingredient", "receipt_line__ingredient", "settlement")


@dataclass(frozen=True)
class Delivery:
    """A receipt as it stands now."""

    pk: int
    ref: str
    """The id of its first version's fact, which no correction changes."""
    day: date
    supplier_id: int
    supplier: str
    invoice: str
    key: str
    fees: Decimal

    @property
    def label(self) -> str:
        return f"Delivery from {self.supplier}" + f", invoice {self.invoice}" * bool(self.invoice)


@dataclass(frozen=True)
class BilledLine:
    """A line of an invoice or credit note that is in force."""

    delivery: Delivery | None
    """The one that it bills. What a supplier gives back has none."""
    invoice_id: int
    draft_id: int
    day: date
    supplier_id: int
    supplier: str
    number: str
    key: str
    is_credit: bool
    kind: str
    description: str
    net: Decimal
    tax: Decimal
    item_id: int | None
    delivered_item_id: int | None
    settlement_id: int | None

    @property
    def ref(self) -> str:
        """The same when its invoice is taken back and booked again."""
        return f"{self.supplier_id}/{self.is_credit}/{self.key}"

    @property
    def label(self) -> str:
        title = f"{'Credit note' if self.is_credit else 'Invoice'} {self.number}".strip()
        return f"{title} from {self.supplier}"

    @property
    def lacks_delivery(self) -> bool:
        return self.kind == Kind.GOODS and self.net > 0 and not (self.delivery or self.is_credit)


class Paperwork:
    def __init__(self, branch: Branch) -> None:
        self.deliveries = _deliveries_of(branch)
        """By the id of every version of each receipt. One that was taken back is not among them."""
        numbered = {(own.supplier_id, own.key): own for own in self.deliveries.values() if own.key}
        rows = InvoiceLine.objects.filter(invoice__branch=branch, invoice__reversal=None)
        self.lines = []
        for receipt_id, *cells in rows.values_list("receipt", *(f"invoice__{name}" for name in INVOICE), *LINE):
            line = BilledLine(None, *cells)
            if line.net > 0 and not (line.is_credit or line.settlement_id):
                # A delivery that was entered after its invoice was booked is known by the invoice's number.
                delivery = self.deliveries.get(receipt_id) or numbered.get((line.supplier_id, line.key))
                line = BilledLine(delivery, *cells)
            self.lines.append(line)


def _deliveries_of(branch: Branch) -> dict[int, Delivery]:
    rows = branch.receipts.order_by("pk").values_list("pk", "fact", "fact__corrects", "fact__retraction", *DELIVERY)
    first_fact: dict[int, int] = {}
    versions, standing = {}, {}
    for pk, fact, corrects, retraction, *terms in rows:
        versions[pk] = first_fact[fact] = first_fact.get(corrects or 0, fact)
        if not retraction:
            standing[versions[pk]] = Delivery(pk, str(versions[pk]), *terms)
    return {pk: standing[first] for pk, first in versions.items() if first in standing}
