"""Locking an order, and checking and moving its status, for the services that act on one."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from planning.branches.access import Right
from planning.branches.errors import ConflictError
from planning.branches.models import Branch, User
from planning.branches.revisions import acting
from planning.orders.models import PurchaseOrder, Status
from planning.orders.reliability import WELL_PAST


@contextmanager
def locked_order(actor: User, order: PurchaseOrder, right: Right) -> Iterator[Branch]:
    """Lock the order's branch and reload the order."""
    branch = order.branch
    with acting(actor, branch, right):
        order.refresh_from_db()
        yield branch


holding = locked_order  # its name in release 0.1.0


def settle_status(order: PurchaseOrder) -> None:
    """Bring the status into line with what has come and what is still expected."""
    to_come, received = order.lines.filter(packs_to_come__gt=0).exists(), order.receipts.in_force().exists()
    if received:
        order.status = Status.PART_RECEIVED if to_come else Status.CLOSED
    elif not to_come:
        order.status = Status.CANCELLED
    order.flagged_overdue = False
    if order.missed_hour_on:
        order.missed_hour_on, order.awaited_until = None, order.branch.now() + WELL_PAST
    order.save(update_fields=["status", "flagged_overdue", "missed_hour_on", "awaited_until"])


def require_status(order: PurchaseOrder, *allowed: Status) -> None:
    if order.status not in allowed:
        terms = {"number": order.number, "status": order.get_status_display()}
        raise ConflictError(_("Order %(number)s is now “%(status)s”, so that cannot be done.") % terms)


def require_unchanged(order: PurchaseOrder, seen: str | None) -> None:
    """`seen` is the order's stamp when the form was opened."""
    if seen not in (None, order.stamp):
        raise ConflictError(
            _("Nothing was saved: someone has received or changed order %(number)s in the meantime.")
            % {"number": order.number}
        )


def set_status(order: PurchaseOrder, status: Status) -> None:
    order.status = status
    order.save(update_fields=["status"])
