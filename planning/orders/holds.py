"""What keeps a delivery from being corrected by hand: a booked invoice, whose figures it must go on agreeing with.

Invoices are an app above this one, which registers its check from its `ready()`.
"""

from collections.abc import Callable

from planning.branches.errors import RefusedError
from planning.orders.models import Receipt

Hold = Callable[[Receipt], str]
"""Gives a sentence on why the delivery cannot change, or ""."""

_HOLDS: set[Hold] = set()


def register(hold: Hold) -> None:
    _HOLDS.add(hold)


def require_not_held(receipt: Receipt) -> None:
    for hold in _HOLDS:
        if reason := hold(receipt):
            raise RefusedError(reason)
