"""What Today lists. Each part is read when its template first asks for it."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from django.db.models import Q

from engine.explanation.contract import StockDay
from planning.branches.models import Branch
from planning.branches.remembering import remembered
from planning.catalogue.models import Dish
from planning.imports.models import TillName
from planning.imports.till.queue import waiting_names
from planning.orders.models import UNSENT, Credit, PurchaseOrder
from planning.orders.selectors import commitments, open_credits, while_closed
from planning.plans.models import PlanDelivery
from planning.plans.notices import Notice, notices_of
from planning.plans.review_models import Review
from planning.plans.schedule import Cutoff, next_cutoffs
from planning.plans.situation import Situation
from restock.web.plans.larder import Larder
from restock.web.plans.pulse import pulse

LOOK_AHEAD = timedelta(days=3)


@dataclass(frozen=True)
class Expected:
    order: PurchaseOrder
    due: date
    while_closed: bool
    goods: list[str]


@dataclass(frozen=True)
class RunningOut:
    day: date
    refill: PlanDelivery
    goods: list[str]


class Agenda:
    def __init__(self, branch: Branch) -> None:
        self.branch, self.today = branch, branch.today()
        self.pulse = pulse(branch)
        self.situation = Situation(branch)
        self.plan = self.situation.plan

    @cached_property
    def larder(self) -> Larder:
        return remembered(self.branch, "larder", lambda: Larder.of(self.branch))

    @cached_property
    def unmatched(self) -> list[TillName]:
        """The till's names of the last week that match nothing on the menu."""
        week = self.branch.till_days.filter(day__gte=self.today - timedelta(days=7))
        return [waiting.name for waiting in waiting_names(self.branch, week)]

    @cached_property
    def notices(self) -> list[Notice]:
        return notices_of(self.situation)

    @cached_property
    def escalated(self) -> Review | None:
        """The review that the escalation's notice leads to, so that Today says it once."""
        found = self.situation.escalation
        return self.branch.reviews.open().filter(evidence=found.run).first() if found else None

    @cached_property
    def reviews(self) -> list[Review]:
        return [review for review in self.branch.reviews.open() if review != self.escalated]

    @cached_property
    def cutoffs(self) -> list[Cutoff]:
        return next_cutoffs(self.branch)

    @cached_property
    def expected(self) -> list[Expected]:
        """Late, due today, or due on a day when the supplier cannot bring it."""
        return remembered(self.branch, "expected", self._expected)

    def _expected(self) -> list[Expected]:
        found: dict[tuple[int, bool], Expected] = {}
        coming = commitments(self.branch).annotate(shut=while_closed()).filter(Q(due__lte=self.today) | Q(shut=True))
        lines = list(coming.values_list("order", "due", "shut", "ingredient__name"))
        orders = PurchaseOrder.objects.select_related("supplier").in_bulk({line[0] for line in lines})
        for pk, due, shut, name in lines:
            found.setdefault((pk, shut), Expected(orders[pk], due, shut, [])).goods.append(name)
        return list(found.values())

    @cached_property
    def running_out(self) -> list[RunningOut]:
        """What lasts the next few days only if a delivery that has not been sent yet comes."""
        if not self.plan or self.situation.blocked:
            return []
        in_time = (due for due in self.plan.deliveries if due.order_by >= self.branch.now())
        unsent = [due for due in in_time if not due.order or due.order.status in UNSENT]
        soon = [due for due in unsent if due.arrives <= self.today + LOOK_AHEAD]
        workings = self.plan.workings
        refills = {
            line.ingredient: due
            for due in sorted(soon, key=lambda due: (due.arrives, due.order_by), reverse=True)
            if (terms := self.plan.explained(due))
            for line in terms.lines
        }
        found: dict[tuple[date, int], RunningOut] = {}
        for item, refill in refills.items():
            day = _needs_the_plan(workings.candidate.explanation.stock.get(item, ()), refill.arrives)
            if day and day <= self.today + LOOK_AHEAD:
                together = found.setdefault((day, refill.pk), RunningOut(day, refill, []))
                together.goods.append(workings.ingredients[item].label)
        return [found[key] for key in sorted(found)]

    @cached_property
    def credits(self) -> list[Credit]:
        return open_credits(self.branch)

    @property
    def without_demand(self) -> dict[tuple[str, str], list[str]]:
        workings = self.situation.escalation or (self.plan.workings if self.plan else None)
        return workings.without_demand if workings else {}

    @cached_property
    def menu(self) -> list[Dish]:
        return list(Dish.objects.filter(active=True))


def _needs_the_plan(days: tuple[StockDay, ...], refill: date) -> date | None:
    """The first day that would go short without what the plan proposes from `refill` on."""
    carried = Decimal(0)
    for day in days:
        if day.day >= refill and day.need and carried + day.proposed > day.left_proposed:
            return day.day
        carried = day.left_proposed
    return None
