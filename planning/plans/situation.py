"""Where a branch's planning stands, for whoever has to tell a person. Each part is read once, when first wanted."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from agents.contracts import Candidate
from agents.triggers import Trigger
from engine.answer import Outcome, Shortfall, Unplanned
from engine.explanation.contract import Delivery
from engine.snapshot import Dish, Ingredient, Snapshot
from engine.stand_ins import stand_ins_for
from engine.wording import roughly
from planning.branches.models import Branch, Change
from planning.orders.models import UNSENT, PurchaseOrder, Status
from planning.orders.selectors import orders_of
from planning.plans.archive import load_without_sales
from planning.plans.models import Assessment, Confirmation, Decision, Execution, PlanDelivery, PlanVersion
from planning.plans.selectors import (
    changes_since,
    confirmation_of,
    deliveries_of,
    last_finished,
    newest_version,
    waiting_changes,
)


@dataclass(frozen=True)
class Gap:
    """One ingredient's shortfalls with one cause."""

    ingredient: Ingredient
    cause: str
    days: list[date]
    quantity: Decimal
    dishes: list[Dish]
    by_hand: bool
    """A manager's edit bars a delivery that could have covered it."""


class Workings:
    """What one run concluded, with the names that its snapshot gives to the ids."""

    def __init__(self, run: Assessment) -> None:
        assert run.result
        assert run.snapshot
        self.run, self.result = run, run.result
        self.snapshot: Snapshot = load_without_sales(run.snapshot)
        self.ingredients = {item.id: item for item in self.snapshot.ingredients}
        self.dishes = {dish.id: dish for dish in (*self.snapshot.dishes, *stand_ins_for(self.snapshot))}
        self.suppliers = {supplier.id: supplier for supplier in self.snapshot.suppliers}

    @property
    def candidate(self) -> Candidate:
        assert self.result.candidate
        return self.result.candidate

    @property
    def unplanned(self) -> tuple[Unplanned, ...]:
        return (self.result.candidate or self.result).unplanned

    @property
    def without_stock(self) -> list[str]:
        return [self.ingredients[item.ingredient].label for item in self.unplanned if item.cause == "unknown_stock"]

    @property
    def without_demand(self) -> dict[tuple[str, str], list[str]]:
        """Each cause and remedy, with the ingredients that wait for it."""
        waiting: dict[tuple[str, str], list[str]] = {}
        for item in self.unplanned:
            if item.cause != "unknown_stock":
                waiting.setdefault((item.cause, item.remedy), []).append(self.ingredients[item.ingredient].label)
        return waiting

    def gaps(self, since: date) -> list[Gap]:
        """Soonest first."""
        ahead = [short for short in self.candidate.shortfalls if short.day >= since and not self._can_wait(short)]
        ahead.sort(key=lambda short: (short.ingredient, short.cause, short.day))
        gaps = []
        for (ingredient, cause), group in groupby(ahead, key=lambda short: (short.ingredient, short.cause)):
            shorts = list(group)
            dishes = [self.dishes[dish] for dish in dict.fromkeys(dish for short in shorts for dish in short.dishes)]
            quantity = roughly(sum((short.quantity for short in shorts), Decimal(0)))
            days = [short.day for short in shorts]
            by_hand = cause == "limit" and self._is_edited(ingredient, by=days[-1])
            gaps.append(Gap(self.ingredients[ingredient], cause, days, quantity, dishes, by_hand))
        return sorted(gaps, key=lambda gap: gap.days[0])

    def _is_edited(self, ingredient: str, *, by: date) -> bool:
        offers = {offer.id for offer in self.snapshot.offers if offer.ingredient == ingredient}
        return any(edit.offer in offers and edit.arrives <= by for edit in self.snapshot.fixed)

    def _can_wait(self, short: Shortfall) -> bool:
        """The outlook is a sketch. A gap that it leaves by choice, or by a sliver, is for a later run to fill."""
        explanation = self.candidate.explanation
        if not short.dishes or short.day < explanation.restock_from.get(short.ingredient, date.max):
            return False
        need = next(day.need for day in explanation.stock[short.ingredient] if day.day == short.day)
        return short.cause == "not_worth_it" or short.quantity <= self.run.policy.thresholds.cover * need


class Standing:
    """One version, with the figures that it was last confirmed on and what has been decided about it."""

    def __init__(self, version: PlanVersion) -> None:
        self.version = version

    @cached_property
    def confirmation(self) -> Confirmation:
        return confirmation_of(self.version)

    @cached_property
    def workings(self) -> Workings:
        return Workings(self.confirmation.basis)

    @cached_property
    def deliveries(self) -> list[PlanDelivery]:
        return list(deliveries_of(self.version))

    @cached_property
    def awaiting(self) -> list[PlanDelivery]:
        """The firm deliveries that nobody has decided on."""
        if self.rejection:
            return []
        return [due for due in self.deliveries if not due.order and (terms := self.explained(due)) and terms.firm]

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
        return self.workings.gaps(self.version.branch.today())


class Situation:
    def __init__(self, branch: Branch) -> None:
        self.branch = branch
        # The queue is read before the version, so a run that ends in between looks unfinished rather than fruitless.
        self.waiting: list[Change] = list(waiting_changes(branch))
        self.last_run = last_finished(branch)
        version = newest_version(branch)
        self.plan = Standing(version) if version else None

    @property
    def failure(self) -> Assessment | None:
        return self.last_run if self.last_run and self.last_run.status == Execution.FAILED else None

    @cached_property
    def unsent(self) -> list[PurchaseOrder]:
        """With those that may have been sent. The nearest cut-off is first."""
        return list(orders_of(self.branch).filter(status__in=(*UNSENT, Status.SENDING)).order_by("order_by", "number"))

    @cached_property
    def escalation(self) -> Workings | None:
        """The last run, if it found no plan and no version has been found to stand since."""
        if not self.last_run or self.last_run.outcome != Outcome.ESCALATE:
            return None
        outlived = self.plan and self.plan.confirmation.revision > self.last_run.revision
        return None if outlived else Workings(self.last_run)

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
        """What can be approved now."""
        return self.plan.awaiting if self.plan and not self.blocked else []

    @property
    def awaiting_total(self) -> Decimal:
        return sum((delivery.total for delivery in self.awaiting), Decimal(0))

    @property
    def kept_by(self) -> Assessment | None:
        """The last run, if it left the plan as it was."""
        kept = self.last_run and self.last_run.outcome == Outcome.KEEP_CURRENT_PLAN
        return self.last_run if kept and self.plan and not hasattr(self.last_run, "version") else None
