"""Correcting a delivery, or taking it back. Its order, returns, claims and offers follow."""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from django.db import transaction

from planning.branches.access import Right
from planning.branches.errors import RefusedError
from planning.branches.idempotency import find_repeat
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, lock_every_branch
from planning.branches.wording import some_of
from planning.ledger.corrections import (
    append_retraction,
    following_merges,
    in_place_of,
    is_taken_back,
    require_in_force,
)
from planning.ledger.services.transfer_corrections import recost_transfers
from planning.orders.arrivals import Arrival
from planning.orders.holds import require_not_held
from planning.orders.models import Credit, OrderLine, PurchaseOrder, Receipt, ReceiptLine, Settlement, Status
from planning.orders.services.credit_corrections import move_return
from planning.orders.services.credits import cancel_charge, cancel_claims, charges_claimed, claim_afresh
from planning.orders.services.receiving import receipt_draft, save_receipt
from planning.orders.services.repricing import restore_offer
from planning.orders.services.status import require_unchanged, set_status, settle_status

ZERO = Decimal(0)
NOTHING_CAME = (Status.SENDING, Status.SENT, Status.CONFIRMED)

Claims = dict[OrderLine | ReceiptLine, list[Settlement]]
"""What had been credited or written off, by the line that was billed for."""


@transaction.atomic
def take_back_delivery(*, actor: User, receipt: Receipt, reason: str = "", seen: str | None = None) -> None:
    """It never came, and its order is expected again. Doing it twice changes nothing."""
    lock_every_branch()
    with acting(actor, branch := receipt.branch, Right.MANAGE):
        if is_taken_back(receipt.fact):
            return
        order = _order_as_seen(receipt, seen)
        require_not_held(receipt)
        if returns := _returns(receipt):
            gone = some_of(credit.line.ingredient for credit in returns)
            raise RefusedError(f"Some of it has gone back to the supplier: {gone}. Take back the return first.")
        for line in receipt.lines.all():
            restore_offer(branch, line, actor)
        with following_merges(branch, receipt.fact, actor):
            claims = _undo(branch, receipt, actor, reason)
        for billed, settlements in claims.items():
            claim_afresh(branch, billed, settlements)
        if order:
            # An item that has been merged away is no longer bought, and so cannot be expected.
            order.lines.exclude(ingredient__merged_into=None).update(packs_to_come=0)
            set_status(order, _status_with_nothing_come(order))
            settle_status(order)


@transaction.atomic
def correct_delivery(
    *,
    actor: User,
    receipt: Receipt,
    arrivals: Sequence[Arrival],
    key: str,
    invoice: str | None = None,
    fees: Decimal | None = None,
    at: datetime | None = None,
    note: str | None = None,
    reason: str = "",
    seen: str | None = None,
    for_an_invoice: bool = False,
) -> Receipt:
    """`arrivals` are the whole delivery as it really was, against `lines_without` it. Any other None stays as it is.

    Once an invoice is booked for it, only the booking or taking back of an invoice may correct it.
    """
    lock_every_branch()
    with acting(actor, branch := receipt.branch, Right.MANAGE):
        invoice, fees = receipt.invoice if invoice is None else invoice, receipt.fees if fees is None else fees
        new = Receipt(branch=branch, supplier=receipt.supplier, order=receipt.order, invoice=invoice, fees=fees)
        # The other deliveries of the order keep what they were billed, so nothing is set against this one.
        arrivals = [replace(a, billed_packs=a.goods.packs) if a.billed_packs is None else a for a in arrivals]
        draft = receipt_draft(new, arrivals, fees, key=key, at=at, note=receipt.fact.note if note is None else note)
        corrections = branch.receipts.filter(fact__corrects=receipt.fact)
        if repeated := find_repeat(corrections, key, lambda row: draft.is_saved_as(row.fact), column="fact__key"):
            return repeated
        new.order, new.order_was = _order_as_seen(receipt, seen), receipt.order_was
        if not for_an_invoice:
            require_not_held(receipt)
        old_lines, returns = list(receipt.lines.select_related("ingredient")), _returns(receipt)
        for old in old_lines:
            if not any(_has_terms_of(old, arrival) for arrival in arrivals):
                restore_offer(branch, old, actor)
        with following_merges(branch, receipt.fact, actor):
            claims = _undo(branch, receipt, actor, reason)
            lines = OrderLine.objects.filter(order=receipt.order_id or 0).in_bulk()
            arrivals = [replace(a, line=lines.get(a.line.pk, a.line)) if a.line else a for a in arrivals]
            save_receipt(branch, new, arrivals, in_place_of(receipt.fact, draft), actor)
        successors = _successors(old_lines, list(new.lines.select_related("ingredient")))
        for billed, settlements in claims.items():
            claim_afresh(
                branch, successors.get(billed.pk, billed) if isinstance(billed, ReceiptLine) else billed, settlements
            )
        for credit in charges_claimed(receipt):
            cancel_charge(branch, credit, moving_to=new)
        for credit in returns:
            move_return(branch, credit, successors.get(credit.line_id), actor, reason)
        for old in old_lines:
            if (
                (line := successors.get(old.pk))
                and line.ingredient == old.ingredient
                and old.accepted
                and line.accepted
            ):
                was, now = old.payable / old.accepted, line.payable / line.accepted
                recost_transfers(new.fact, line.ingredient, was=was, now=now, actor=actor, reason=reason)
        return new


def lines_without(receipt: Receipt) -> list[OrderLine]:
    """The lines of its order that it names, as they would be if it had never been entered. None of them is saved."""
    lines = []
    for came in receipt.lines.exclude(order_line=None).select_related("order_line__ingredient", "ingredient"):
        assert came.order_line
        line = copy(came.order_line)
        others = sum(map(line.filled_by, line.receipt_lines.in_force().exclude(receipt=receipt)), ZERO)
        not_received = max(ZERO, round(line.packs - others / line.pack_size, 6))
        expected = not_received if came.packs_ticked_off is None else line.packs_to_come + came.packs_ticked_off
        line.packs_to_come = min(max(ZERO, expected), Decimal(math.ceil(not_received)))
        line.due = came.was_due or min(line.due, max(line.order.arrives, receipt.fact.day))
        lines.append(line)
    return lines


def _order_as_seen(receipt: Receipt, seen: str | None) -> PurchaseOrder | None:
    require_in_force(receipt.fact)
    if order := receipt.order:
        order.refresh_from_db()
        require_unchanged(order, seen)
    return order


def _returns(receipt: Receipt) -> list[Credit]:
    return list(Credit.objects.in_force().filter(line__receipt=receipt).exclude(returned=None).order_by("id"))


def _undo(branch: Branch, receipt: Receipt, actor: User, reason: str) -> Claims:
    """An order line's claims rest on all of its deliveries, so all of them fall, and are then made afresh."""
    ordered = lines_without(receipt)
    claims: Claims = {line: cancel_claims(branch, line) for line in ordered}
    claims |= {line: cancel_claims(branch, line) for line in receipt.lines.filter(order_line=None)}
    OrderLine.objects.bulk_update(ordered, ["packs_to_come", "due"])
    append_retraction(branch, receipt.fact, actor=actor, reason=reason)
    return claims


def _status_with_nothing_come(order: PurchaseOrder) -> Status:
    first = order.receipts.filter(order_was__in=NOTHING_CAME).order_by("id").last()
    return Status(first.order_was) if first else Status.CONFIRMED


def _has_terms_of(old: ReceiptLine, arrival: Arrival) -> bool:
    goods = arrival.goods
    same = (goods.offer, goods.pack_price, goods.pack_size) == (old.offer, old.pack_price, old.pack_size)
    return same and bool(arrival.accepted)


def _successors(old_lines: Sequence[ReceiptLine], new_lines: list[ReceiptLine]) -> dict[int, ReceiptLine]:
    """By the old line's id, the one that takes its place: the next for the same order line and ingredient."""
    found = {}
    for old in old_lines:
        alike = (new for new in new_lines if (new.order_line_id, new.ingredient) == (old.order_line_id, old.ingredient))
        if new := next(alike, None):
            found[old.pk] = new
            new_lines.remove(new)
    return found
