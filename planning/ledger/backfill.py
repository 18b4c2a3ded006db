"""A backfill: many days of past sales that reach the ledger over several transactions.

Each of them would outdate every checkpoint, and have a plan made from part of the history. So until the last, stock is
read from the checkpoints as they were before the first, and no assessment begins.
"""

from datetime import date, timedelta

from django.db.models import Min

from planning.branches.leases import expiry
from planning.branches.models import Branch
from planning.branches.revisions import locked
from planning.ledger.checkpoints import BEHIND, keep_checkpoints, pin_checkpoints
from planning.ledger.models import FactKind

# It outlasts the wait for another worker to take over. If none does, plans go on from the days that have arrived.
LONGEST_PAUSE = timedelta(minutes=5)
LONG_REPLAY = timedelta(days=60)


def needs_backfill(branch: Branch, day: date) -> bool:
    """Whether even one late entry for that day would leave a long replay of stock to everyone who reads it."""
    if day >= branch.today() - BEHIND or not (kept := list(branch.checkpoints.values_list("day", flat=True))):
        return False
    first_counted = branch.facts.filter(kind=FactKind.COUNT).aggregate(day=Min("day"))["day"]
    return bool(
        max((each for each in kept if each <= day), default=first_counted or day) < branch.today() - LONG_REPLAY
    )


def begin_backfill(branch: Branch) -> None:
    """Outside any transaction. Calling it again after an interruption does no harm."""
    keep_checkpoints(branch)
    with locked(branch):
        pin_checkpoints(branch)
        extend_backfill(branch)


def extend_backfill(branch: Branch) -> None:
    """Under the lock, with each transaction."""
    branch.backfill_until = expiry(LONGEST_PAUSE)
    branch.save(update_fields=["backfill_until"])


def end_backfill(branch: Branch) -> None:
    """Under the lock. Replace the pinned checkpoints first, or the next reader replays the whole ledger."""
    branch.backfill_until = None
    branch.save(update_fields=["backfill_until"])
