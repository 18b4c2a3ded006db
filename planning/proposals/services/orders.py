"""An approved purchase order that is never sent. The plan counted on it, so it has to be told."""

from agents.triggers import Trigger
from planning.branches.access import Right
from planning.branches.models import Branch, User
from planning.branches.revisions import locked, revise
from planning.orders.models import UNSENT, PurchaseOrder, Status
from planning.orders.services.status import holding, require_status, set_status


def take_back_order(*, actor: User, order: PurchaseOrder) -> None:
    """For the order of an approved proposal."""
    with holding(actor, order, Right.MANAGE) as branch:
        if order.status != Status.WITHDRAWN:
            require_status(order, *UNSENT)
            _withdraw(branch, order, actor, "it was taken back before it was sent")


def withdraw_missed_orders() -> None:
    """A snapshot stops relying on such an order by itself. This makes sure that one is taken."""
    for order in PurchaseOrder.objects.filter(proposal__isnull=False, status__in=UNSENT).select_related("branch"):
        branch = order.branch
        if order.order_by and order.order_by < branch.now():
            with locked(branch):
                order.refresh_from_db()
                if order.status in UNSENT:
                    _withdraw(branch, order, None, "its cut-off passed before it was sent")


def _withdraw(branch: Branch, order: PurchaseOrder, actor: User | None, why: str) -> None:
    set_status(order, Status.WITHDRAWN)
    summary, detail = f"{order} is withdrawn: {why}", {"order": order.pk}
    revise(branch, actor=actor, trigger=Trigger.ORDER_PLACED, action="order.withdraw", summary=summary, detail=detail)
