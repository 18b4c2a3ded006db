"""The status of a branch's planning and of one version, as pages, notices and tools read it. Each part is lazy."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property

from engine.answer import Outcome, Shortfall
from engine.explanation.contract import Delivery
from engine.triggers import Trigger
from planning.branches.models import DAY, Branch, Change
from planning.orders.models import UNSENT, PurchaseOrder, Status
from planning.orders.selectors import orders_of
from planning.plans.delivery_state import APPROVABLE, ORDERABLE, DeliveryState, Unordered, delivery_state, order_state
from planning.plans.gaps import Gap
from planning.plans.models import Assessment, Confirmation, Decision, Execution, PlanDelivery, PlanVersion
from planning.plans.run_report import RunReport
from planning.plans.selectors import (
    changes_since,
    confirmation_of,
    deliveries_of,
    fee_if_it_waits,
    last_finished,
    newest_version,
    waiting_changes,
)
from planning.plans.supply import SOON, ExpectedUse, Shortage, Supplies, UnsentDelivery


class VersionStatus:
    """One version, with the figures that it was last confirmed on and what has been decided about it."""

    def __init__(self, version: PlanVersion, branch_status: "BranchStatus | None" = None) -> None:
        self.version, self._now, self._given = version, version.branch.now(), branch_status

    @cached_property
    def branch_status(self) -> "BranchStatus":
        return self._given or BranchStatus(self.version.branch)

    @cached_property
    def is_newest(self) -> bool:
        return self.branch_status.plan is not None and self.branch_status.plan.version == self.version

    @cached_property
    def confirmation(self) -> Confirmation:
        return confirmation_of(self.version)

    @cached_property
    def run_report(self) -> RunReport:
        return RunReport(self.confirmation.basis)

    @cached_property
    def deliveries(self) -> list[PlanDelivery]:
        return list(deliveries_of(self.version))

    def state_of(self, delivery: PlanDelivery) -> DeliveryState:
        return delivery_state(
            delivery,
            self._now,
            firm=self.is_firm(delivery),
            rejected=self.rejection is not None,
            replaced=not self.is_newest,
            out_of_date=self.branch_status.blocked,
        )

    def is_firm(self, delivery: PlanDelivery) -> bool:
        """It could not wait for the next plan, or it was ordered early."""
        return bool(delivery.order or ((terms := self.explained(delivery)) and terms.firm))

    @cached_property
    def undecided(self) -> list[PlanDelivery]:
        """The firm deliveries that nobody has approved, whether or not anyone still can."""
        return [due for due in self.deliveries if not due.order and self.is_firm(due)]

    @cached_property
    def awaiting(self) -> list[PlanDelivery]:
        """What must be approved now, and can be."""
        return [due for due in self.deliveries if self.state_of(due) is Unordered.AWAITING_APPROVAL]

    @property
    def awaiting_total(self) -> Decimal:
        return sum((delivery.total for delivery in self.awaiting), Decimal(0))

    @cached_property
    def missed(self) -> list[PlanDelivery]:
        """Those whose cut-off passed before anyone approved them."""
        return [due for due in self.deliveries if not due.order and self.state_of(due) is Unordered.CUTOFF_PASSED]

    def fee_of_waiting(self, delivery: PlanDelivery) -> Decimal:
        """The emergency fee that it gains at the midnight before it arrives, if it is still unsent then."""
        return _fee_of_waiting(delivery, self._now) if self.state_of(delivery) in ORDERABLE else Decimal(0)

    @cached_property
    def dearer_tomorrow(self) -> list[tuple[PlanDelivery, Decimal]]:
        """Deliveries of the outlook that gain an emergency fee tonight, each with that fee."""
        tomorrows = (due for due in self.deliveries if due.arrives == self._now.date() + DAY)
        waiting = (due for due in tomorrows if self.state_of(due) is Unordered.OUTLOOK)
        return [(due, fee) for due in waiting if (fee := self.fee_of_waiting(due))]

    @property
    def caution(self) -> str:
        """What a specialist wants a manager to know before approving. With nothing to approve, there is none."""
        review = self.run_report.result.review
        return review.message if review and self.awaiting else ""

    def explained(self, delivery: PlanDelivery) -> Delivery | None:
        """The engine's figures for it. None once it has been sent and they were worked out again."""
        return self._explained.get((delivery.supplier_id, delivery.arrives))

    @cached_property
    def _explained(self) -> dict[tuple[int, date], Delivery]:
        return {(int(due.supplier), due.arrives): due for due in self.confirmation.candidate.explanation.deliveries}

    def worth_with(self, deliveries: Iterable[PlanDelivery]) -> Decimal:
        """With what is approved of it already, so that approving piece by piece does not get under a threshold."""
        approved = [delivery for delivery in self.deliveries if delivery.order]
        return sum((delivery.total for delivery in {*approved, *deliveries}), Decimal(0))

    @cached_property
    def decisions(self) -> list[Decision]:
        return list(self.version.decisions.select_related("actor"))

    @property
    def rejection(self) -> Decision | None:
        return next((decision for decision in self.decisions if not decision.approved), None)

    @cached_property
    def gaps(self) -> list[Gap]:
        """From today on, as far as they are still true."""
        return self.run_report.gaps(self.version.branch.today(), self._still_holds)

    def _still_holds(self, gap: Shortfall) -> bool:
        """Not once its day's service is over, nor if later facts have closed it, though they changed no line."""
        branch = self.version.branch
        is_par = self.run_report.ingredients[gap.ingredient].par is not None
        if not is_par and self._now >= branch.service(gap.day)[1]:
            return False
        if not self.is_newest or self.run_report.run.revision == branch.revision:
            return True
        return self.branch_status.supplies.may_be_short(int(gap.ingredient), gap.day)

    @cached_property
    def alarms(self) -> list[Gap]:
        """The gaps that stop a dish or leave a par item low."""
        return [gap for gap in self.gaps if not gap.ingredient.garnish]

    @property
    def short_garnishes(self) -> list[str]:
        return list(dict.fromkeys(gap.ingredient.label for gap in self.gaps if gap.ingredient.garnish))


class BranchStatus:
    def __init__(self, branch: Branch) -> None:
        self.branch, self._now = branch, branch.now()
        # The queue is read before the version, so a run that ends in between looks unfinished rather than fruitless.
        self.waiting: list[Change] = list(waiting_changes(branch))
        self.last_run = last_finished(branch)
        version = newest_version(branch)
        self.plan = VersionStatus(version, self) if version else None

    @property
    def failure(self) -> Assessment | None:
        return self.last_run if self.last_run and self.last_run.status == Execution.FAILED else None

    @property
    def is_checking(self) -> bool:
        """Changes wait, and a result can be expected."""
        return bool(self.waiting) and not self.failure

    @cached_property
    def unsent(self) -> list[PurchaseOrder]:
        """With those that may have been sent, and those that missed their cut-off. The nearest cut-off is first."""
        return list(orders_of(self.branch).filter(status__in=(*UNSENT, Status.SENDING)).order_by("order_by", "number"))

    def state_of(self, order: PurchaseOrder) -> DeliveryState:
        return order_state(order, self._now)

    @property
    def to_send(self) -> list[PurchaseOrder]:
        """Approved, and still in time."""
        return [order for order in self.unsent if self.state_of(order) in UNSENT]

    @cached_property
    def escalation(self) -> RunReport | None:
        """The last run, if it found no plan and no version has been found to stand since."""
        if not self.last_run or self.last_run.outcome != Outcome.ESCALATE:
            return None
        outlived = self.plan and self.plan.confirmation.revision > self.last_run.revision
        return None if outlived else RunReport(self.last_run)

    @cached_property
    def blocked(self) -> bool:
        """The version is known to be out of date and nothing could replace it, so an approval would be refused."""
        if not self.escalation or not self.plan:
            return False
        materiality = self.escalation.result.materiality
        edited = changes_since(self.plan.confirmation).filter(trigger=Trigger.MANAGER_EDIT)
        return bool(materiality and materiality.material) or edited.exists()

    @property
    def awaiting(self) -> list[PlanDelivery]:
        return self.plan.awaiting if self.plan else []

    @property
    def awaiting_total(self) -> Decimal:
        return self.plan.awaiting_total if self.plan else Decimal(0)

    @cached_property
    def supplies(self) -> Supplies:
        """Every item's supply. The plan's expected use is left out if the plan is `blocked`."""
        if not self.plan or self.blocked:
            return Supplies(self.branch)
        run = self.plan.run_report
        return Supplies(self.branch, ExpectedUse(run.run.pk, run.snapshot, run.candidate.explanation.stock))

    @cached_property
    def shortages(self) -> dict[int, Shortage]:
        """By ingredient id, soonest first."""
        return self._shortages(until=date.max)

    @cached_property
    def running_out(self) -> dict[int, Shortage]:
        """The shortages of the next few days, except those of garnishes."""
        items, soon = self.plan.run_report.ingredients if self.plan else {}, self._shortages(self.branch.today() + SOON)
        return {pk: shortage for pk, shortage in soon.items() if not items[str(pk)].garnish}

    def _shortages(self, until: date) -> dict[int, Shortage]:
        restock = self.plan.run_report.candidate.explanation.restock_from if self.plan else {}
        return {
            pk: shortage._replace(can_still_order=restock.get(str(pk), date.max) <= shortage.day)
            for pk, shortage in self.supplies.shortages(until, self._refills(until)).items()
        }

    def _refills(self, until: date) -> dict[int, list[tuple[UnsentDelivery, Decimal]]]:
        found = defaultdict(list)
        for order in (order for order in self.to_send if order.arrives <= until):
            fee = _fee_of_waiting(order, self._now)
            refill = UnsentDelivery(order.supplier.name, order.arrives, order.order_by, fee, order.number)
            for line in order.lines.all():
                found[line.ingredient_id].append((refill, line.quantity))
        for due in self.plan.deliveries if self.plan else ():
            if (
                self.plan
                and due.arrives <= until
                and self.plan.state_of(due) in APPROVABLE
                and (terms := self.plan.explained(due))
            ):
                refill = UnsentDelivery(
                    due.supplier.name, due.arrives, due.order_by, self.plan.fee_of_waiting(due), None
                )
                for planned in terms.lines:
                    found[int(planned.ingredient)].append((refill, planned.quantity))
        return found

    @property
    def kept_by(self) -> Assessment | None:
        """The last run, if it left the plan as it was."""
        kept = self.last_run and self.last_run.outcome == Outcome.KEEP_CURRENT_PLAN
        return self.last_run if kept and self.plan and not hasattr(self.last_run, "version") else None


def _fee_of_waiting(unsent: PlanDelivery | PurchaseOrder, now: datetime) -> Decimal:
    return fee_if_it_waits(unsent) if unsent.arrives > now.date() else Decimal(0)
