"""The state of a delivery, from the plan that proposes it to the order that brings it.

Pages, notices, the API and the tools show a state's `value` or its `label`, and never work one out.
"""

from datetime import datetime

from django.db import models
from django.utils.translation import gettext_lazy

from planning.orders.models import COMMITTED, UNSENT, PurchaseOrder, Status
from planning.plans.models import PlanDelivery


class Unordered(models.TextChoices):
    """The states of a delivery that has no order yet, or whose order missed its cut-off unsent."""

    AWAITING_APPROVAL = "awaiting_approval", "Awaiting approval"
    OUTLOOK = "outlook", "Can wait"
    REJECTED = "rejected"
    REPLACED = "replaced"
    OUT_OF_DATE = "out_of_date", "Out of date"
    CUTOFF_PASSED = "cutoff_passed", gettext_lazy("Cut-off passed")


DeliveryState = Unordered | Status

APPROVABLE = (Unordered.AWAITING_APPROVAL, Unordered.OUTLOOK)
# It has not gone to the supplier, and still can.
ORDERABLE = (*APPROVABLE, *UNSENT)
# It has gone to the supplier.
PLACED = (*COMMITTED, Status.CLOSED)


def order_state(order: PurchaseOrder, now: datetime) -> DeliveryState:
    """Its status, unless it was never sent and no longer can be."""
    missed = order.status in UNSENT and order.order_by is not None and order.order_by < now
    return Unordered.CUTOFF_PASSED if missed else Status(order.status)


def delivery_state(
    delivery: PlanDelivery, now: datetime, *, firm: bool, rejected: bool, replaced: bool, out_of_date: bool
) -> DeliveryState:
    """An approved delivery has its order's state, even in an old version. `VersionStatus.state_of` gives the flags."""
    if delivery.order:
        return order_state(delivery.order, now)
    if rejected:
        return Unordered.REJECTED
    if replaced:
        return Unordered.REPLACED
    if delivery.order_by < now:
        return Unordered.CUTOFF_PASSED
    if out_of_date:
        return Unordered.OUT_OF_DATE
    return Unordered.AWAITING_APPROVAL if firm else Unordered.OUTLOOK
