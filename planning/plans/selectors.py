"""Reading plans."""

from collections.abc import Iterable
from decimal import Decimal

from django.db.models import QuerySet

from engine.snapshot import Order
from planning.branches.models import Branch, Change, User
from planning.house.two_approvers import still_valid
from planning.orders.models import UNSENT, OrderLine, Origin, PurchaseOrder
from planning.orders.selectors import commitments
from planning.plans.models import Assessment, Confirmation, Execution, PlanDelivery, PlanVersion, Policy


def policy_of(branch: Branch) -> Policy:
    """The policy in force. It is unsaved while the branch has neither run nor set one."""
    return branch.policies.order_by("number").last() or Policy(branch=branch, number=1)


def newest_version(branch: Branch) -> PlanVersion | None:
    return branch.versions.order_by("number").last()


def confirmation_of(version: PlanVersion) -> Confirmation:
    return version.confirmations.select_related("basis").latest("id")


def is_rejected(version: PlanVersion) -> bool:
    return version.decisions.filter(approved=False).exists()


def deliveries_of(version: PlanVersion) -> QuerySet[PlanDelivery]:
    return version.deliveries.select_related("supplier", "approval__order").prefetch_related(
        "lines__ingredient", "lines__offer"
    )


def unsent_deliveries(version: PlanVersion) -> list[PlanDelivery]:
    return [delivery for delivery in deliveries_of(version) if not delivery.order or delivery.order.status in UNSENT]


def unsent_lines(version: PlanVersion) -> tuple[Order, ...]:
    local = version.branch.local
    return tuple(
        Order(offer=str(line.offer_id), packs=int(line.packs), arrives=due.arrives, order_by=local(due.order_by))
        for due in unsent_deliveries(version)
        for line in due.lines.all()
    )


def fee_if_it_waits(unsent: PlanDelivery | PurchaseOrder) -> Decimal:
    """The emergency fee that it gains if it is not sent before the day on which it arrives. An add-on never does."""
    supplier, branch = unsent.supplier, (unsent.version if isinstance(unsent, PlanDelivery) else unsent).branch
    if supplier.lead_days or unsent.emergency_fee:
        return Decimal(0)
    joins = supplier.add_ons and commitments(branch).filter(order__supplier=supplier, due=unsent.arrives).exists()
    return Decimal(0) if joins else supplier.emergency_fee


def awaiting_approval(version: PlanVersion) -> list[PlanDelivery]:
    """The firm deliveries that nobody has decided on."""
    if is_rejected(version):
        return []
    explained = confirmation_of(version).candidate.explanation.deliveries
    firm = {(int(delivery.supplier), delivery.arrives) for delivery in explained if delivery.firm}
    return [due for due in deliveries_of(version) if not due.order and (due.supplier_id, due.arrives) in firm]


def approval_subject(version: PlanVersion, deliveries: Iterable[PlanDelivery]) -> str:
    """Two approvers must agree to the very same deliveries."""
    return f"plan/{version.pk}/{'-'.join(sorted(str(delivery.pk) for delivery in deliveries))}"


def worth_with(version: PlanVersion, deliveries: Iterable[PlanDelivery]) -> Decimal:
    """With what is approved of it already, so that approving piece by piece does not get under a threshold."""
    approved = [delivery for delivery in deliveries_of(version) if delivery.order]
    return sum((delivery.total for delivery in {*approved, *deliveries}), Decimal(0))


def first_approvals(version: PlanVersion) -> list[tuple[User, list[PlanDelivery]]]:
    """Who has given one of two approvals, and to which deliveries, where the second is still to come."""
    prefix = approval_subject(version, ())
    given = still_valid(version.branch.first_approvals.filter(subject__startswith=prefix))
    if not given or is_rejected(version):
        return []
    undecided = {str(delivery.pk): delivery for delivery in deliveries_of(version) if not delivery.order}
    named = [(first.actor, first.subject.removeprefix(prefix).split("-")) for first in given]
    return [(actor, [undecided[pk] for pk in pks]) for actor, pks in named if undecided.keys() >= set(pks)]


def approved_beside_the_plan(branch: Branch) -> QuerySet[OrderLine]:
    """The lines of proposals' orders that wait to be sent. A plan counts on them until their cut-off, and no longer."""
    lines = OrderLine.objects.filter(order__branch=branch, order__status__in=UNSENT, order__order_by__gte=branch.now())
    return lines.filter(order__origin=Origin.PROPOSAL).order_by("due", "id")


def waiting_changes(branch: Branch) -> QuerySet[Change]:
    return branch.changes.filter(assessed=False)


def changes_since(confirmation: Confirmation) -> QuerySet[Change]:
    return Change.objects.filter(branch=confirmation.version.branch_id, revision__gt=confirmation.revision)


def last_finished(branch: Branch) -> Assessment | None:
    """The latest run that reached a conclusion or failed."""
    return branch.assessments.filter(status__in=(Execution.SUCCEEDED, Execution.FAILED)).order_by("id").last()
