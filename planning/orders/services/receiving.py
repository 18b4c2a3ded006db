"""Receiving a delivery: the only thing that adds bought stock."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches import local
from planning.branches.access import Right
from planning.branches.edits import validate
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.fields import to_quantity
from planning.branches.idempotency import find_repeat
from planning.branches.models import Branch, User
from planning.branches.revisions import acting
from planning.branches.wording import some_of
from planning.catalogue.models import Supplier
from planning.ledger.corrections import require_in_force
from planning.ledger.journal import Draft, Item, append
from planning.ledger.models import FactKind
from planning.orders.arrivals import Arrival, ToCome
from planning.orders.models import COMMITTED, PurchaseOrder, Receipt, ReceiptLine, number_key
from planning.orders.services.amending import expect
from planning.orders.services.credits import billed_ahead, claim_overbilling
from planning.orders.services.placing import require_sold_by
from planning.orders.services.status import require_status, require_unchanged, settle_status

ZERO = Decimal(0)


def receive_delivery(
    *,
    actor: User,
    branch: Branch,
    supplier: Supplier,
    arrivals: Sequence[Arrival],
    key: str,
    order: PurchaseOrder | None = None,
    invoice: str = "",
    fees: Decimal | None = None,
    at: datetime | None = None,
    note: str = "",
    seen: str | None = None,
) -> Receipt:
    """Lines of `order` that no arrival names are still expected. `fees` default to the order's, paid once."""
    with acting(actor, branch, Right.RECORD):
        receipt = Receipt(branch=branch, supplier=supplier, order=order, invoice=invoice)
        draft = receipt_draft(receipt, arrivals, fees, key=key, at=at, note=note)
        if repeated := find_repeat(branch.receipts.all(), key, lambda r: draft.is_saved_as(r.fact), column="fact__key"):
            require_in_force(repeated.fact)
            return repeated
        if order:
            _check_order(receipt, order, arrivals, seen)
            receipt.order_was = order.status
        unpaid = order.unpaid_fees if order else ZERO
        receipt.fees = unpaid if fees is None else fees
        return save_receipt(branch, receipt, arrivals, draft, actor)


def receipt_draft(
    receipt: Receipt, arrivals: Sequence[Arrival], fees: Decimal | None, *, key: str, at: datetime | None, note: str
) -> Draft:
    items = [Item(a.goods.ingredient, a.accepted, a.use_by, a.payable) for a in arrivals if a.accepted]
    # What did not come is left out, since a form that is sent again works it out from what is due by then.
    came = [replace(a, rest=None) for a in arrivals if a.goods.packs or a.billed_packs or a.billed]
    details = (receipt.supplier, receipt.order, receipt.invoice.strip(), fees, *came)
    return Draft(kind=FactKind.RECEIPT, key=key, at=at, items=items, note=note, details=details)


def save_receipt(branch: Branch, receipt: Receipt, arrivals: Sequence[Arrival], draft: Draft, actor: User) -> Receipt:
    """Under the lock. Each arrival's line is as it is stored."""
    receipt.invoice = receipt.invoice.strip()
    receipt.invoice_key = number_key(receipt.invoice)
    _check(receipt, arrivals, branch.local(draft.at or branch.now()).date())
    validate(receipt, exclude=("fact",))
    short = [arrival.line for arrival in arrivals if arrival.line and arrival.falls_short]
    # Whatever comes early or overdue is more than the plan counted on today, so it may now have to buy less.
    let_down = {line.ingredient_id for line in short if line.due == branch.today()}
    summary = f"{receipt.supplier} delivered {some_of(draft.items) or 'nothing usable'}"
    [receipt.fact] = append(
        branch,
        [draft],
        actor=actor,
        trigger=Trigger.ORDER_FELL_SHORT if let_down else Trigger.DELIVERY,
        summary=f"{summary}. Less than ordered: {some_of(line.ingredient for line in short)}" if short else summary,
        ingredient_ids=let_down,
    )
    receipt.save()
    for arrival in arrivals:
        _receive_line(receipt, arrival)
    if receipt.order:
        settle_status(receipt.order)
    return receipt


def _check(receipt: Receipt, arrivals: Sequence[Arrival], day: date) -> None:
    earlier = receipt.branch.receipts.in_force().filter(supplier=receipt.supplier).exclude(invoice_key="")
    if twin := earlier.filter(invoice_key=receipt.invoice_key).first():
        terms = {"invoice": twin.invoice, "supplier": twin.supplier, "day": local.short_day(twin.fact.day)}
        raise RefusedError(_("Invoice %(invoice)s from %(supplier)s was received on %(day)s.") % terms)
    if not any(arrival.line or arrival.goods.packs for arrival in arrivals):
        raise RefusedError(_("Enter what arrived."))
    named = [arrival.line for arrival in arrivals if arrival.line]
    if any(line.order_id != receipt.order_id for line in named) or len(set(named)) < len(named):
        raise RefusedError(_("Each line must belong to this order, and be received once."))
    require_sold_by(receipt.supplier, [arrival.goods for arrival in arrivals])
    if spoiled := [a.goods.ingredient for a in arrivals if a.accepted and a.use_by and a.use_by < day]:
        raise RefusedError(
            _("%(names)s: the use-by date has passed. Check it, or refuse the packs.")
            % {"names": local.some_of(spoiled)}
        )


def _check_order(receipt: Receipt, order: PurchaseOrder, arrivals: Sequence[Arrival], seen: str | None) -> None:
    order.refresh_from_db()
    if (order.branch_id, order.supplier_id) != (receipt.branch_id, receipt.supplier_id):
        raise RefusedError(_("Order %(number)s belongs to another supplier or branch.") % {"number": order.number})
    require_unchanged(order, seen)
    require_status(order, *COMMITTED)
    to_come = dict(order.lines.values_list("pk", "packs_to_come"))
    if any(a.line and a.line.pk in to_come and a.line.packs_to_come != to_come[a.line.pk] for a in arrivals):
        raise ConflictError(
            _("Someone has just received or changed order %(number)s. Look at it again.") % {"number": order.number}
        )


def _receive_line(receipt: Receipt, arrival: Arrival) -> None:
    line = ReceiptLine(
        receipt=receipt,
        order_line=arrival.line,
        refused_packs=arrival.refused_packs,
        accepted=arrival.accepted,
        use_by=arrival.use_by,
        payable=arrival.payable,
        billed=_billed(arrival),
        overcharged=arrival.overcharged,
        **arrival.goods.columns(),
    )
    # A copy, so that the caller's line is as it was if a later one is refused.
    if ordered := copy(arrival.line):
        rest = arrival.rest or ToCome(ZERO, ordered.due)
        ticked_off = ordered.packs_to_come - rest.packs if rest.packs.is_finite() else ZERO
        line.packs_ticked_off, line.was_due = to_quantity(ticked_off), ordered.due
    validate(line)
    line.save()
    if ordered:
        # The correction of an old delivery leaves its rest due when it was, though that day may have passed.
        expect(receipt.branch, ordered, rest, may_be_overdue=bool(receipt.fact.corrects_id))
    claim_overbilling(receipt.branch, ordered or line)


def _billed(arrival: Arrival) -> Decimal:
    if arrival.billed is not None:
        return arrival.billed
    packs = arrival.goods.packs if arrival.billed_packs is None else arrival.billed_packs
    billed = arrival.billed_for(packs)
    if arrival.billed_packs is None and arrival.line:
        billed -= billed_ahead(list(arrival.line.receipt_lines.in_force()))
    return max(ZERO, billed)
