"""What has happened to an order."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planning.branches import local
from planning.branches.models import AuditEntry, User
from planning.orders.models import Origin, PurchaseOrder, Receipt
from planning.orders.services.amending import AMENDED, REOPENED
from planning.orders.services.withdrawing import WITHDRAWN

NEWS = {
    "order.approve": gettext_lazy("The order is approved and waits to be sent"),
    "order.outside": gettext_lazy("Arranged outside the plan"),
    "order.send": gettext_lazy("The order was placed"),
    "order.sent": gettext_lazy("The order was sent"),
    "order.failed": gettext_lazy("The order was not sent"),
    "order.confirm": gettext_lazy("The order is confirmed"),
    "order.late_van": gettext_lazy("The order has not come by its usual time"),
    "order.await": gettext_lazy("The order is still coming today"),
    "order.overdue": gettext_lazy("The order is overdue, and the plan no longer relies on it"),
    REOPENED: gettext_lazy("The order is expected again"),
    WITHDRAWN: gettext_lazy("The order is withdrawn"),
}


@dataclass(frozen=True)
class Event:
    at: datetime
    words: str
    by: User | None = None
    receipt_id: int | None = None


def history_of(order: PurchaseOrder) -> list[Event]:
    """Newest first."""
    events = []
    if approval := order.approvals.order_by("id").first():
        decision = approval.decision
        words = _("Approved in version %(number)s of the plan") % {"number": decision.version.number}
        events.append(Event(decision.at, words, decision.actor))
    if order.origin == Origin.STANDING:
        events.append(Event(order.created_at, _("Booked from the standing order")))
    entries = order.branch.audit_entries.filter(action__startswith="order.", detail__order=order.pk).order_by("id")
    events += [Event(entry.at, _news(order, entry), entry.actor) for entry in entries.select_related("actor")]
    for receipt in order.receipts.select_related("fact__author", "fact__retraction__author", "fact__correction"):
        fact = receipt.fact
        events.append(Event(fact.recorded_at, _delivery(receipt), fact.author, receipt.pk))
        if fact.is_retracted and not hasattr(fact, "correction"):
            taken_back = fact.retraction
            events.append(Event(taken_back.recorded_at, _("Delivery taken back"), taken_back.author, receipt.pk))
    return sorted(events, key=lambda event: event.at)[::-1]


def _news(order: PurchaseOrder, entry: AuditEntry) -> str:
    """The stored summary says the most, but is English."""
    if not local.is_english():
        if entry.action == AMENDED:
            return f"{_amendment(order, entry.detail['lines'])} {entry.detail.get('reason', '')}".strip()
        if entry.action in NEWS:
            return str(NEWS[entry.action])
    return entry.summary.replace(f"{order}", "The order")


def _amendment(order: PurchaseOrder, expected: dict[str, list[str]]) -> str:
    """`expected` has the packs still to come and their day, by line id."""
    sentences = []
    for line in order.lines.all():
        if str(line.pk) in expected:
            packs, due = expected[str(line.pk)]
            terms = {
                "item": line.ingredient,
                "quantity": local.amount(Decimal(packs) * line.pack_size, line.ingredient.unit),
                "day": local.short_day(date.fromisoformat(due)),
            }
            if Decimal(packs):
                sentences.append(_("%(item)s: %(quantity)s now comes on %(day)s.") % terms)
            else:
                sentences.append(_("%(item)s: no more is coming.") % terms)
    return " ".join(sentences)


def _delivery(receipt: Receipt) -> str:
    words = _("Delivery corrected") if receipt.fact.corrects_id else _("Delivery received")
    invoice = _("invoice %(number)s") % {"number": receipt.invoice}
    return f"{words}, {invoice}" if receipt.invoice else words
