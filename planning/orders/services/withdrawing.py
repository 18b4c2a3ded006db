"""Withdrawing an approved order that has not been sent."""

from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches.access import Right
from planning.branches.errors import ConflictError
from planning.branches.models import Branch, User
from planning.branches.revisions import revise
from planning.orders.models import COMMITTED, UNSENT, Origin, PurchaseOrder, Status
from planning.orders.services.status import locked_order, require_status, set_status

WITHDRAWN = "order.withdraw"


def take_back_order(*, actor: User, order: PurchaseOrder) -> None:
    """It can never be sent. A plan's order comes back in a new version, where it needs approving afresh."""
    with locked_order(actor, order, Right.MANAGE) as branch:
        if order.status in COMMITTED:
            terms = {"number": order.number, "status": order.get_status_display(), "supplier": order.supplier}
            raise ConflictError(
                _(
                    "Order %(number)s is now “%(status)s”, so it cannot be taken back. "
                    "Ask %(supplier)s to cancel it, and record that on the order's page."
                )
                % terms
            )
        if order.status != Status.WITHDRAWN:
            require_status(order, *UNSENT)
            withdraw(branch, order, actor, "it was taken back before it was sent")


def withdraw(branch: Branch, order: PurchaseOrder, actor: User | None, why: str) -> None:
    """Under the lock. The plan either holds the order's lines or counted on them, so it has to be told."""
    set_status(order, Status.WITHDRAWN)
    # A manager's edit always leads to a full plan, and holds back every approval until there is one.
    trigger = Trigger.MANAGER_EDIT if order.origin == Origin.PLAN else Trigger.ORDER_PLACED
    summary, detail = f"{order} is withdrawn: {why}", {"order": order.pk}
    revise(branch, actor=actor, trigger=trigger, action=WITHDRAWN, summary=summary, detail=detail)


def taken_back_by(order: PurchaseOrder) -> User | None:
    """Nobody, if a newer plan or its cut-off withdrew it."""
    entry = order.branch.audit_entries.filter(action=WITHDRAWN, detail__order=order.pk).order_by("id").last()
    return entry.actor if entry else None
