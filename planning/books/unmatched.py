"""What is still open at a month's end, as things stand now."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.db import models

from planning.books.figures import Figures
from planning.books.months import Month
from planning.books.paperwork import BilledLine, Delivery, Paperwork
from planning.branches.models import DAY, Branch
from planning.branches.wording import money, some_of
from planning.invoices.models import Kind
from planning.invoices.selectors import waiting_drafts
from planning.ledger.models import Transfer
from planning.orders.models import ReceiptLine
from planning.orders.selectors import commitments, open_credits
from planning.reports.table import Period, total

WEEK = 7 * DAY


class Lack(models.TextChoices):
    BOOKING = "booking", "Invoices not booked yet"
    INVOICE = "invoice", "Deliveries with no invoice"
    DELIVERY = "delivery", "Goods billed with no delivery"
    CREDIT = "credit", "Claims not yet credited"
    CLAIM = "claim", "Credit notes that settle no claim"
    RECEIPT = "receipt", "Orders due and not received"
    ARRIVAL = "arrival", "Transfers on the way"


EFFECTS = {
    Lack.BOOKING: "They are in no figure until someone books them.",
    Lack.INVOICE: "They are in the cost of goods at the prices received, and in no export.",
    Lack.DELIVERY: "They are in the cost of goods on the invoice's date, and added no stock.",
    Lack.CREDIT: "They are already off the cost of goods, and come back if you write them off.",
    Lack.CLAIM: "If one is for an open claim, it comes off the cost twice until you take it back and match them.",
    Lack.RECEIPT: "They are in no figure. If the goods came, receive them with the right date.",
    Lack.ARRIVAL: "They have left the sender's figures, and are not yet in the other branch's.",
}


@dataclass(frozen=True)
class Unmatched:
    lack: Lack
    day: date
    party: str
    about: str
    amount: Decimal | None
    pk: int
    """Of the draft, receipt, invoice's draft, claim, order or transfer."""


def unmatched_of(branch: Branch, month: Month) -> list[Unmatched]:
    """What was left open in closed months is carried forward. Claims, orders and drafts are, from any month."""
    first_closed = branch.closings.filter(reversal=None).aggregate(day=models.Min("first_day"))["day"]
    period = Period(min(first_closed or month.first, month.first), month.last)
    paper = Paperwork(branch)
    found = [
        *_drafts(branch),
        *_uninvoiced(branch, period, paper),
        *_by_invoice(Lack.DELIVERY, period, (line for line in paper.lines if line.lacks_delivery)),
        *_claims(branch, period, paper),
        *_orders(branch),
        *_transfers(branch),
    ]
    kept = (one for one in found if one.day <= month.last)
    return sorted(kept, key=lambda one: (list(Lack).index(one.lack), one.day, one.pk))


def by_lack(unmatched: list[Unmatched]) -> dict[Lack, list[Unmatched]]:
    return {lack: own for lack in Lack if (own := [one for one in unmatched if one.lack == lack])}


def warnings_of(branch: Branch, figures: Figures) -> list[str]:
    """What to look at before the month is closed."""
    warnings = []
    for lack, own in by_lack(unmatched_of(branch, figures.month)).items():
        amounts = [one.amount for one in own]
        worth = "" if None in amounts else f", for {money(total(amounts), branch.currency)}"
        warnings.append(f"{lack.label}: {len(own)}{worth}. {EFFECTS[lack]}")
    stock = figures.closing
    if stale := [
        held for held in stock.holdings if held.value and held.counted_on and held.counted_on <= stock.day - WEEK
    ]:
        worth, names = money(total(held.value for held in stale), branch.currency), some_of(held.name for held in stale)
        warnings.append(
            f"{worth} of the closing stock was not counted in the month's last week: {names}. "
            "Any loss of it shows in the month of its next count."
        )
    return [*warnings, *figures.gaps]


def _drafts(branch: Branch) -> Iterator[Unmatched]:
    """A draft's total has tax in it and may be in another currency, so it is given no amount here."""
    for draft in waiting_drafts(branch):
        sender, day = str(draft.supplier or draft.supplier_name), draft.date or branch.business_day(draft.added_at)
        yield Unmatched(Lack.BOOKING, day, sender or "Supplier not known", draft.number, None, draft.pk)


def _uninvoiced(branch: Branch, period: Period, paper: Paperwork) -> Iterator[Unmatched]:
    """A delivery may have two invoices, so it is followed item by item."""
    invoiced = {(line.delivery, line.delivered_item_id) for line in paper.lines if line.kind == Kind.GOODS}
    begun, days = {line.delivery for line in paper.lines}, (period.first, period.last)
    lines = ReceiptLine.objects.in_force().filter(receipt__branch=branch, receipt__fact__day__range=days, billed__gt=0)
    waiting: dict[Delivery, list[tuple[str, Decimal]]] = defaultdict(list)
    for receipt_id, item_id, name, amount in lines.values_list("receipt", "ingredient", "ingredient__name", "billed"):
        if (delivery := paper.deliveries.get(receipt_id)) and invoiced.isdisjoint(
            [(delivery, item_id), (delivery, None)]
        ):
            waiting[delivery].append((name, amount))
    for delivery, own in waiting.items():
        amount = total(amount for _, amount in own) + delivery.fees * (delivery not in begun)
        about = some_of(name for name, _ in own) + f" (invoice {delivery.invoice})" * bool(delivery.invoice)
        yield Unmatched(Lack.INVOICE, delivery.day, delivery.supplier, about, amount, delivery.pk)


def _by_invoice(lack: Lack, period: Period, lines: Iterable[BilledLine]) -> Iterator[Unmatched]:
    grouped = defaultdict(list)
    for line in lines:
        if line.day in period:
            grouped[line.draft_id].append(line)
    for pk, own in grouped.items():
        yield Unmatched(lack, own[0].day, own[0].supplier, own[0].number, total(line.net for line in own), pk)


def _claims(branch: Branch, period: Period, paper: Paperwork) -> Iterator[Unmatched]:
    """With the credit notes that settle nothing, where their supplier still owes something."""
    claims = open_credits(branch)
    models.prefetch_related_objects(claims, "line__receipt__fact", "returned")
    owed_since: dict[int, date] = {}
    for claim in claims:
        day, supplier = (claim.returned or claim.line.receipt.fact).day, claim.line.receipt.supplier
        owed_since[supplier.pk] = min(day, owed_since.get(supplier.pk, day))
        yield Unmatched(Lack.CREDIT, day, supplier.name, claim.reason, claim.owed, claim.pk)
    loose = (line for line in paper.lines if line.is_credit and not line.settlement_id)
    yield from _by_invoice(Lack.CLAIM, period, (x for x in loose if x.day >= owed_since.get(x.supplier_id, date.max)))


def _orders(branch: Branch) -> Iterator[Unmatched]:
    late = defaultdict(list)
    for line in commitments(branch).filter(due__lt=branch.today()):
        late[line.order].append(line)
    for order, lines in late.items():
        amount = total(line.packs_to_come * line.pack_price for line in lines)
        yield Unmatched(Lack.RECEIPT, lines[0].due, order.supplier.name, f"Order {order.number}", amount, order.number)


def _transfers(branch: Branch) -> Iterator[Unmatched]:
    ours = Transfer.objects.on_the_way().filter(models.Q(sent__branch=branch) | models.Q(destination=branch))
    for transfer in ours.select_related("sent__branch", "destination").prefetch_related("sent__stock_lines"):
        costs = [line.cost for line in transfer.sent.stock_lines.all()]
        about, amount = f"To {transfer.destination}", None if None in costs else total(costs)
        yield Unmatched(Lack.ARRIVAL, transfer.sent.day, transfer.sent.branch.name, about, amount, transfer.pk)
