"""What a supplier says about an order after it is sent: confirmed, short, late or cancelled."""

import math
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches import local
from planning.branches.access import Right
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.models import DAY, Branch, User
from planning.branches.revisions import audit, locked, revise
from planning.branches.wording import amount, short_day, some_of
from planning.orders.arrivals import ToCome
from planning.orders.models import COMMITTED, OrderLine, PurchaseOrder, Status
from planning.orders.selectors import orders_due
from planning.orders.services.credits import cancel_claims, claim_afresh, claim_overbilling
from planning.orders.services.status import locked_order, require_status, require_unchanged, set_status, settle_status

AMENDED, REOPENED = "order.amend", "order.reopen"


def confirm_order(*, actor: User, order: PurchaseOrder) -> None:
    with locked_order(actor, order, Right.MANAGE) as branch:
        if order.status == Status.CONFIRMED:
            return
        require_status(order, Status.SENT)
        set_status(order, Status.CONFIRMED)
        audit(branch, actor=actor, action="order.confirm", summary=f"{order} is confirmed", detail={"order": order.pk})


def amend_order(
    *, actor: User, order: PurchaseOrder, expected: Mapping[int, ToCome], reason: str = "", seen: str | None = None
) -> None:
    """Record what was agreed with the supplier. `expected` is by line id; other lines stay as they are."""
    with locked_order(actor, order, Right.MANAGE) as branch:
        require_status(order, *COMMITTED)
        lines = order.lines.select_related("ingredient").in_bulk()
        if expected.keys() - lines.keys():
            raise RefusedError(f"That line is not part of order {order.number}.")
        moved = {
            lines[pk]: new for pk, new in expected.items() if new != ToCome(lines[pk].packs_to_come, lines[pk].due)
        }
        if not moved:
            return
        require_unchanged(order, seen)
        if order.status == Status.SENDING:  # a supplier who talks about an order has it
            set_status(order, Status.SENT)
        was = {"status": order.status, "lines": {line.pk: [line.packs_to_come, line.due] for line in moved}}
        worse = {line.ingredient_id for line, new in moved.items() if _is_only_worse(line, new, branch.today())}
        for line, new in moved.items():
            expect(branch, line, new)
            claim_overbilling(branch, line)
        settle_status(order)
        news = "is cancelled" if order.status == Status.CANCELLED else f"now brings {some_of(map(_coming, moved))}"
        revise(
            branch,
            actor=actor,
            trigger=Trigger.ORDER_FELL_SHORT if worse else Trigger.DELIVERY,
            action=AMENDED,
            summary=f"{order} {news}. {reason}".strip(),
            detail={
                "order": order.pk,
                "lines": {line.pk: [new.packs, new.due] for line, new in moved.items()},
                "was": was,
                "reason": reason,
            },
            ingredient_ids=worse,
        )


def cancel_order(*, actor: User, order: PurchaseOrder, reason: str, seen: str | None = None) -> None:
    """Nothing more will come. The supplier must be told separately."""
    with locked_order(actor, order, Right.MANAGE):
        if order.status != Status.CANCELLED:
            nothing = {line.pk: ToCome(Decimal(0), line.due) for line in order.lines.all()}
            amend_order(actor=actor, order=order, expected=nothing, reason=reason, seen=seen)


def reopen_order(*, actor: User, order: PurchaseOrder) -> None:
    """Undo the cancellation, or the amendment, after which nothing more was expected. Twice changes nothing."""
    with locked_order(actor, order, Right.MANAGE) as branch:
        if order.status in COMMITTED:
            return
        if not (was := before_it_was_ended(order)):
            raise ConflictError(
                _("Order %(number)s was not cancelled by hand, so there is nothing to undo.") % {"number": order.number}
            )
        lines = [line for line in order.lines.all() if str(line.pk) in was["lines"]]
        for line in lines:
            packs, due = was["lines"][str(line.pk)]
            expect(branch, line, ToCome(Decimal(packs), date.fromisoformat(due)), may_be_overdue=True)
            claim_afresh(branch, line, cancel_claims(branch, line))
        set_status(order, Status(was["status"]))
        settle_status(order)
        summary, detail = f"{order} is expected again: it brings {some_of(map(_coming, lines))}", {"order": order.pk}
        revise(branch, actor=actor, trigger=Trigger.DELIVERY, action=REOPENED, summary=summary, detail=detail)


def before_it_was_ended(order: PurchaseOrder) -> dict[str, Any] | None:
    """Its status and lines, if the last thing that happened to it was an amendment that left nothing to come."""
    if order.status not in (Status.CANCELLED, Status.CLOSED):
        return None
    entry = (
        order.branch.audit_entries.filter(action__in=(AMENDED, REOPENED), detail__order=order.pk).order_by("id").last()
    )
    # A standing order cancels a delivery that it replaces, and does so with no amendment.
    if not entry or entry.action == REOPENED or any(Decimal(packs) for packs, _ in entry.detail["lines"].values()):
        return None
    if order.receipts.in_force().filter(fact__revision__gt=entry.revision, fact__corrects=None).exists():
        return None
    # 0.1.0 did not note what an amendment changed.
    lines = {str(line.pk): [line.packs_not_received, line.due.isoformat()] for line in order.lines.all()}
    was: dict[str, Any] = entry.detail.get("was", {"status": Status.SENT, "lines": lines})
    return was


def flag_overdue_orders(branch: Branch) -> None:
    """A snapshot stops relying on an overdue delivery by itself. This makes sure that one is taken."""
    late = orders_due(branch, by=branch.today() - DAY).filter(flagged_overdue=False)
    if not late.exists():
        return
    with locked(branch):
        for order in late.all():
            order.flagged_overdue = True
            order.save(update_fields=["flagged_overdue"])
            revise(
                branch,
                actor=None,
                trigger=Trigger.ORDER_FELL_SHORT,
                action="order.overdue",
                summary=f"{order} is overdue, and the plan no longer relies on it",
                detail={"order": order.pk},
                ingredient_ids={line.ingredient_id for line in order.lines.all() if line.packs_to_come},
            )


def expect(branch: Branch, line: OrderLine, new: ToCome, *, may_be_overdue: bool = False) -> None:
    most = math.ceil(line.packs_not_received)
    if not new.packs.is_finite() or not 0 <= new.packs <= most:
        terms = {"item": line.ingredient, "most": most, "packs": local.figure(line.packs)}
        raise RefusedError(
            _(
                "%(item)s: from 0 to %(most)s of the %(packs)s packs ordered can still come. "
                "Record any more as a purchase of its own."
            )
            % terms
        )
    if new.packs and new.due < branch.today() and not may_be_overdue:
        terms = {"item": line.ingredient, "day": local.short_day(new.due)}
        raise RefusedError(_("%(item)s: %(day)s has passed. When is it coming?") % terms)
    line.packs_to_come, line.due = new.packs, new.due
    line.save(update_fields=["packs_to_come", "due"])


def _is_only_worse(line: OrderLine, new: ToCome, today: date) -> bool:
    """Bad news alone is answered by buying the gap. Any good news needs a full plan, which may now buy less.

    A new day for an overdue line is good news, since the plan had given it up.
    """
    return new.packs <= line.packs_to_come and today <= line.due and (not new.packs or line.due <= new.due)


def _coming(line: OrderLine) -> str:
    if not line.packs_to_come:
        return f"no {line.ingredient}"
    quantity = amount(line.quantity_to_come, line.ingredient.unit)
    return f"{quantity} {line.ingredient} on {short_day(line.due)}"
