"""What the database holds, set against what the clients were told."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count

from benchmarks.load.traffic import Fact, Traffic
from planning.branches.models import Branch
from planning.ledger.models import DishLine, StockLine
from planning.ledger.verifying import differences
from planning.orders.models import UNSENT, PurchaseOrder
from planning.plans.models import Confirmation, Decision


def faults(traffic: Traffic) -> dict[str, int]:
    sent, stored = Counter(traffic.acknowledged), Counter(_stored())
    decided = set(Decision.objects.filter(approved=True).values_list("version__branch", "version__number"))
    open_orders = PurchaseOrder.objects.filter(status__in=UNSENT).values("branch", "supplier", "arrives").order_by()
    return {
        "facts lost": (sent - stored).total(),
        "facts duplicated": (stored - sent).total(),
        "approvals lost": len(set(traffic.approved) - decided),
        "stale versions approved": sum(sum(_stale_approvals(branch)) for branch in Branch.objects.all()),
        "deliveries ordered twice": open_orders.annotate(orders=Count("pk")).filter(orders__gt=1).count(),
        "stock figures unlike a replay": sum(len(list(differences(branch))) for branch in Branch.objects.all()),
    }


def _stored() -> Iterator[Fact]:
    for model, figure in ((StockLine, "quantity"), (DishLine, "portions")):
        lines = model.objects.exclude(fact__key__startswith="opening")
        yield from map(Fact._make, lines.values_list("fact__branch", "fact__kind", figure))


def _stale_approvals(branch: Branch) -> Iterator[bool]:
    """The audit trail is replayed. A version must be the newest, and checked against every fact before its approval."""
    published = dict(branch.versions.values_list("assessment", "pk"))
    confirmed = set(Confirmation.objects.filter(version__branch=branch).values_list("version", "revision"))
    newest, revision = 0, 0
    for entry in branch.audit_entries.order_by("pk"):
        if entry.action == "plan.approve":
            yield entry.detail["version"] != newest or (newest, revision) not in confirmed
        elif entry.action == "assessment.finish":
            newest = published.get(entry.detail["run"], newest)
        else:
            revision = entry.revision
