"""Taking back a booked invoice or credit note. It becomes a draft again, and what booking it changed is undone."""

from decimal import Decimal

from django.db import transaction

from planning.branches.access import Right
from planning.branches.models import User
from planning.branches.revisions import acting, audit, lock_every_branch
from planning.invoices import deliveries, offers
from planning.invoices.models import Draft, Invoice, InvoiceReversal, State
from planning.invoices.selectors import current_receipt
from planning.orders.models import Receipt, Settlement
from planning.orders.services.credit_corrections import take_back_settlement
from planning.orders.services.credits import cancel_charge, carried_on, charges_claimed


@transaction.atomic
def take_back_invoice(*, actor: User, invoice: Invoice, reason: str = "") -> None:
    """Goods that were received with it stay in stock, at the agreed prices. Doing it twice changes nothing."""
    lock_every_branch()
    with acting(actor, branch := invoice.branch, Right.MANAGE):
        if InvoiceReversal.objects.filter(invoice=invoice).exists():
            return
        invoice.refresh_from_db()
        undo, why = invoice.undo_json, f"Taken back: {invoice}"
        InvoiceReversal.objects.create(invoice=invoice, reason=reason.strip(), actor=actor, at=branch.now())
        for settlement in map(carried_on, Settlement.objects.filter(pk__in=undo.get("settlements", ()))):
            take_back_settlement(actor=actor, settlement=settlement, reason=why)
        for edit in undo.get("offers", ()):
            offers.withdraw(branch, actor, edit)
        for charge in undo.get("charges", ()):
            claims = charges_claimed(_now(charge["receipt"])).filter(amount=charge["amount"], reason=charge["reason"])
            cancel_charge(branch, claims[0])
        for was in undo.get("deliveries", ()):
            lines = list((receipt := _now(was["receipt"])).lines.all())
            changed = {int(n): figures for n, figures in was["lines"].items() if int(n) < len(lines)}
            deliveries.restate(
                receipt,
                actor=actor,
                changed={n: deliveries.with_figures(lines[n], figures) for n, figures in changed.items()},
                fees=max(Decimal(0), receipt.fees - Decimal(was["fees"])),
                number="",
                key=f"invoice/{invoice.draft_id}/unbook-{invoice.pk}/{receipt.pk}",
                reason=why,
            )
        Draft.objects.filter(pk=invoice.draft_id).update(state=State.OPEN)
        audit(branch, actor=actor, action="invoice.take_back", summary=why, detail={"id": invoice.draft_id})


def _now(receipt_id: int) -> Receipt:
    return current_receipt(Receipt.objects.get(pk=receipt_id))
