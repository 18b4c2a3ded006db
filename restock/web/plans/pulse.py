"""A cheap sign that something has happened at a branch, for pages that keep themselves up to date."""

from django.db.models import OuterRef, Subquery

from planning.branches.models import AuditEntry, Branch, Change

# Cut-offs pass and days turn with nothing being written, so the pulse also moves this often.
TICK_SECONDS = 60


def pulse(branch: Branch) -> str:
    """Take it before reading what it stands for: a write in between then costs a refresh, and is never missed.

    Every write leaves an audit entry, except the clock's request for a plan, which leaves a change.
    """
    newest = (
        Subquery(model.objects.filter(branch=OuterRef("pk")).order_by("-id").values("id")[:1])
        for model in (AuditEntry, Change)
    )
    entry, change = Branch.objects.filter(pk=branch.pk).values_list(*newest).get()
    return f"{entry}.{change}.{int(branch.now().timestamp()) // TICK_SECONDS}"
