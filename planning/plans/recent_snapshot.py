"""A snapshot for pages that cannot wait for a run. A live till moves the revision too often to cache by it."""

from collections.abc import Callable
from datetime import timedelta

from engine.snapshot import Snapshot
from engine.triggers import Trigger
from planning.branches.cache import Derived, cached_under
from planning.branches.local import in_english
from planning.branches.models import Branch
from planning.plans.freezing import freeze

TICKETS_SHOW_WITHIN = timedelta(minutes=10)


def cached_between_tickets(branch: Branch, name: str, derive: Callable[[], Derived]) -> Derived:
    """As `cached`, but a till's tickets and the clock show only in the next period. Anything else shows at once."""
    change = branch.changes.exclude(trigger=Trigger.SALES).order_by("-id").values_list("revision", flat=True).first()
    fact = branch.facts.filter(rung_up=False).order_by("-id").values_list("id", flat=True).first()
    period = int(branch.now().timestamp() // TICKETS_SHOW_WITHIN.total_seconds())
    return cached_under(f"{name}/{branch.pk}/{change}/{fact}/{branch.today()}/{period}", derive)


def recent_snapshot(branch: Branch) -> Snapshot:
    with in_english():
        return cached_between_tickets(branch, "snapshot", lambda: freeze(branch))
