"""Recording an assessment's result, and the plan version that it may bring."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from agents.result import Result
from engine.answer import Outcome
from engine.assessment.contract import Candidate, Case, Route
from engine.explanation.contract import Delivery
from engine.materiality import weigh
from engine.triggers import Trigger
from planning.branches.bulk import insert_rows
from planning.branches.fields import to_money
from planning.branches.models import Branch
from planning.branches.revisions import audit, locked
from planning.catalogue.models import Offer
from planning.orders.goods import Goods
from planning.orders.models import UNSENT, Origin, PurchaseOrder, Status
from planning.orders.selectors import orders_of
from planning.orders.services.status import set_status
from planning.orders.services.withdrawing import WITHDRAWN
from planning.plans import claiming
from planning.plans.archive import keep_snapshot, store_result
from planning.plans.confirmations import confirm
from planning.plans.freezing import freeze
from planning.plans.models import Approval, Assessment, Execution, PlanDelivery, PlanLine, PlanVersion
from planning.plans.reviews import update_reviews
from planning.plans.selectors import is_rejected, newest_version, unsent_deliveries, with_lines

# A change with one of these triggers discards a run that is under way, however small the change is. The run's plan may
# hold the very line that has just been sent, edited or repriced.
OVERTAKING = set(Trigger) - {Trigger.SALES, Trigger.COUNT, Trigger.WASTE, Trigger.CORRECTION, Trigger.DELIVERY}
# A till brings a check with each ticket, so a harmless check of sales keeps no snapshot, and only this many findings.
FINDINGS_KEPT = 3
LINE_COLUMNS = (
    "delivery_id, ingredient_id, offer_id, packs, pack_size, pack_price, code, pack_name, pack_words, catch_weight"
)

Draft = tuple[PlanDelivery, list[Goods]]


@dataclass(frozen=True)
class DeliveryTerms:
    """All that a manager agrees to in a delivery. Two with equal terms are the same order."""

    header: Hashable
    goods: frozenset[Goods]

    @classmethod
    def of(cls, delivery: PlanDelivery | PurchaseOrder, goods: Iterable[Goods] | None = None) -> Self:
        header = (delivery.supplier_id, delivery.arrives, delivery.delivery_fee, delivery.emergency_fee)
        return cls(
            (*header, delivery.order_by and delivery.order_by.timestamp()),
            frozenset(goods or map(Goods.of_line, delivery.lines.all())),
        )


def publish(run: Assessment, case: Case, result: Result) -> None:
    if (result.run, result.revision) != (run.pk, run.revision):
        raise ValueError(f"the result of run {result.run} at revision {result.revision} is not this run's")
    branch = run.branch
    with locked(branch):
        if not claiming.lease_of(run).is_held():
            return
        if result.route is not Route.HARMLESS:
            keep_snapshot(run, case.snapshot)
        elif case.is_sales_check:
            result = _in_brief(result)
        if result.route is not Route.HARMLESS and _is_overtaken(branch, case, result):
            run.stored_result = store_result(result)  # as evidence only: the run has no outcome
            claiming.end(run, Execution.SUPERSEDED)
            return
        record_result(run, result)


def record_result(run: Assessment, result: Result) -> None:
    """Under the lock, for a run that still holds its lease and has not been overtaken."""
    branch = run.branch
    version = newest_version(branch)
    if result.candidate:
        result = _adopt(branch, run, result, result.candidate, version)
    elif version and result.route is Route.HARMLESS:
        # The version stands at the revision that the run saw. Any newer change gets its own assessment.
        confirm(version, revision=run.revision, basis=version.confirmations.latest("id").basis)
    run.route, run.outcome, run.reason = result.route, result.outcome, result.reason or ""
    run.stored_result = store_result(result)
    claiming.end(run, Execution.SUCCEEDED)
    run.changes.update(assessed=True)
    audit(branch, actor=None, action="assessment.finish", summary=_summary(run, result), detail={"run": run.pk})
    update_reviews(run, result)


def _in_brief(result: Result) -> Result:
    assert result.materiality
    first = result.materiality.model_copy(update={"findings": result.materiality.findings[:FINDINGS_KEPT]})
    return result.model_copy(update={"materiality": first})


def _is_overtaken(branch: Branch, case: Case, result: Result) -> bool:
    """Whether changes newer than the snapshot matter to the result.

    Harmless ones are let through. Otherwise a till that reports every sale would keep any plan from being published.
    """
    if branch.revision == case.revision:
        return False
    newer = branch.changes.filter(revision__gt=case.revision).exclude(
        trigger__in=(Trigger.SCHEDULED, Trigger.REQUESTED, Trigger.REVIEW_RESOLVED)
    )
    if newer.filter(trigger__in=OVERTAKING).exists():
        return True
    as_planned = {"current_plan": result.candidate.orders if result.candidate else ()}
    assumed, current = case.snapshot.model_copy(update=as_planned), freeze(branch).model_copy(update=as_planned)
    return weigh(assumed, current, case.thresholds).material


def _adopt(branch: Branch, run: Assessment, result: Result, candidate: Candidate, last: PlanVersion | None) -> Result:
    """Confirm the last version if the candidate is that very plan, or else publish a new one."""
    offers = Offer.objects.select_related("ingredient").in_bulk([int(order.offer) for order in candidate.orders])
    # The engine sorts ids as text, which puts supplier 10 before supplier 9.
    deliveries = sorted(candidate.explanation.deliveries, key=lambda due: (due.arrives, int(due.supplier)))
    drafts = [_draft(branch, delivery, offers) for delivery in deliveries]
    if last and _is_the_same(unsent_deliveries(last), drafts) and not _is_turned_down(last):
        confirm(last, revision=branch.revision, basis=run)
        return result.model_copy(update={"outcome": Outcome.KEEP_CURRENT_PLAN})

    version = branch.versions.create(number=last.number + 1 if last else 1, assessment=run, published_at=branch.now())
    for delivery, _ in drafts:
        delivery.version = version
    PlanDelivery.objects.bulk_create(delivery for delivery, _ in drafts)
    insert_rows(PlanLine, LINE_COLUMNS, [_row(due, item) for due, goods in drafts for item in goods])
    confirm(version, revision=branch.revision, basis=run)
    _carry_approvals(branch, version, drafts)
    # The engine calls a plan unchanged if only its prices moved, but the manager must approve the new prices.
    return result.model_copy(update={"outcome": Outcome.REVISE_PLAN}) if last else result


def _is_turned_down(version: PlanVersion) -> bool:
    """A delivery is approved only once, so one that was taken back can be approved again only in a new version."""
    return is_rejected(version) or version.deliveries.filter(approval__order__status=Status.WITHDRAWN).exists()


def _is_the_same(published: list[PlanDelivery], drafts: list[Draft]) -> bool:
    """The amounts tell most plans apart, without reading their lines."""
    if sorted(due.goods for due in published) != sorted(due.goods for due, _ in drafts):
        return False
    return {DeliveryTerms.of(due) for due in with_lines(published)} == {
        DeliveryTerms.of(due, goods) for due, goods in drafts
    }


def _draft(branch: Branch, delivery: Delivery, offers: dict[int, Offer]) -> Draft:
    goods = [Goods.of_offer(offers[int(line.offer)], line.packs) for line in delivery.lines]
    draft = PlanDelivery(
        supplier_id=int(delivery.supplier),
        arrives=delivery.arrives,
        order_by=branch.moment(delivery.order_by),
        goods=sum(to_money(item.packs * item.pack_price) for item in goods),
        delivery_fee=delivery.delivery_fee,
        emergency_fee=delivery.emergency_fee,
    )
    return draft, goods


def _row(delivery: PlanDelivery, line: Goods) -> tuple[int | str | Decimal | None, ...]:
    ids = (delivery.pk, line.ingredient.pk, line.offer.pk if line.offer else None)
    wording = (line.code, line.pack_name, line.pack_words, line.catch_weight)
    return (*ids, line.packs, line.pack_size, line.pack_price, *wording)


def _carry_approvals(branch: Branch, version: PlanVersion, drafts: list[Draft]) -> None:
    """An unsent order keeps its approval if the version holds it unchanged, and is withdrawn if not."""
    orders = orders_of(branch).filter(origin=Origin.PLAN, status__in=UNSENT).prefetch_related("lines__offer")
    deliveries = {DeliveryTerms.of(delivery, goods): delivery for delivery, goods in drafts} if orders else {}
    for order in orders:
        if delivery := deliveries.pop(DeliveryTerms.of(order), None):
            Approval.objects.create(delivery=delivery, decision=order.approvals.latest("id").decision, order=order)
        else:
            set_status(order, Status.WITHDRAWN)
            summary = f"{order} is withdrawn: version {version.number} changes it"
            audit(branch, actor=None, action=WITHDRAWN, summary=summary, detail={"order": order.pk})


def _summary(run: Assessment, result: Result) -> str:
    if result.outcome is Outcome.ESCALATE:
        return f"No plan could be made. {result.message}"
    return f"Published version {run.version.number}" if hasattr(run, "version") else "The plan still stands"
