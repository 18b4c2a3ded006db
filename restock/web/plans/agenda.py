"""What Today lists. Each part is read when its template first asks for it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from planning.branches import local
from planning.branches.access import Right
from planning.branches.cache import cached
from planning.branches.models import Branch
from planning.catalogue.models import Dish, Ingredient
from planning.house.models import FirstApproval
from planning.imports.models import TillName
from planning.imports.till.queue import waiting_names
from planning.ledger.models import SalesSettings
from planning.ledger.new_dishes import unforecast_dishes
from planning.ledger.thawing import has_closed
from planning.ledger.trade import Trade
from planning.mailboxes.status import mailbox_trouble
from planning.orders.models import Credit, HeldPurchase, PurchaseOrder, Status
from planning.orders.selectors import Due, open_credits, with_stamps
from planning.plans.delivery_state import DeliveryState, Unordered
from planning.plans.gaps import Gap
from planning.plans.models import PlanDelivery
from planning.plans.notices import Notice, notices_of
from planning.plans.review_models import Cause, Review
from planning.plans.schedule import Cutoff, next_cutoffs
from planning.plans.selectors import awaiting_second
from planning.plans.status import BranchStatus
from planning.plans.stock_alerts import StockAlerts
from planning.plans.supply import Shortage
from planning.prep.selectors import DayList, prep_list_of
from planning.tills.status import TillStatus
from restock.web.freezer.tasks import FreezerTasks
from restock.web.navigation import is_staff
from restock.web.orders.listing import described_held_purchases
from restock.web.orders.lookups import can_mail
from restock.web.plans.next_cutoff import NextCutoff, next_cutoff
from restock.web.plans.pulse import pulse
from restock.web.plans.spot_counts import SpotCountRow, rows_of


@dataclass(frozen=True)
class OrderToCheck:
    """One order's lines that need a person: late, due today, or due on a day when the supplier cannot bring them."""

    first: Due
    goods: list[tuple[Ingredient, Decimal]]
    unsure: bool
    """Nobody knows whether the supplier has the order."""
    stamp: str

    @property
    def is_late(self) -> bool:
        return self.first.late or self.first.past_its_hour


class OrderToSend(NamedTuple):
    order: PurchaseOrder
    state: DeliveryState
    can_mail: bool


@dataclass(frozen=True)
class RunningOut:
    shortage: Shortage
    unit: str
    names: list[str]
    """Those that one delivery saves on one day, or a single one that nothing saves."""


class Agenda:
    def __init__(self, branch: Branch, rights: set[Right]) -> None:
        self.branch, self.today = branch, branch.today()
        self.oversees = not is_staff(rights)
        # The instruction box understands no other language.
        self.is_english = local.is_english()
        self.pulse = pulse(branch)
        self.branch_status = BranchStatus(branch)
        self.plan = self.branch_status.plan

    @cached_property
    def stock_alerts(self) -> StockAlerts:
        return cached(
            self.branch, "stock_alerts", lambda: StockAlerts.of(self.branch, self.branch_status.supplies.stock)
        )

    @cached_property
    def unforecast(self) -> list[str]:
        """The dishes with a recipe that have neither sales nor a guess."""
        cooked = unforecast_dishes(self.branch).filter(recipes__isnull=False).distinct()
        return cached(self.branch, "unforecast", lambda: [str(dish) for dish in cooked])

    @cached_property
    def spot_counts(self) -> list[SpotCountRow]:
        return rows_of(self.branch_status)

    @cached_property
    def prep_list(self) -> DayList | None:
        return prep_list_of(self.branch)

    @cached_property
    def freezer(self) -> FreezerTasks:
        return FreezerTasks(self.branch, self.branch_status)

    @cached_property
    def unmatched(self) -> list[TillName]:
        """The till's names of the last week that match nothing on the menu."""
        week = self.branch.till_days.filter(day__gte=self.today - timedelta(days=7))
        return [waiting.name for waiting in waiting_names(self.branch, week)]

    @cached_property
    def till(self) -> TillStatus | None:
        return TillStatus.of(self.branch)

    @cached_property
    def mailbox_trouble(self) -> str:
        return mailbox_trouble(self.branch)

    @cached_property
    def notices(self) -> list[Notice]:
        """Those with a deadline are told by `next_cutoff`, and by the rows on which they are acted on."""
        return [notice for notice in notices_of(self.branch_status) if not notice.deadline]

    @cached_property
    def escalated(self) -> Review | None:
        """The review that the escalation's notice leads to, so that Today says it once."""
        found = self.branch_status.escalation
        return self.branch.reviews.open().filter(evidence=found.run).first() if found else None

    @cached_property
    def reviews(self) -> list[Review]:
        """A second look is asked for before an approval, so it is not listed while there is nothing to approve."""
        waiting = (review for review in self.branch.reviews.open() if review != self.escalated)
        return [review for review in waiting if review.cause != Cause.SECOND_LOOK or self.branch_status.awaiting]

    @cached_property
    def held(self) -> list[tuple[HeldPurchase, str]]:
        return described_held_purchases(self.branch)

    @cached_property
    def first_approvals(self) -> list[tuple[FirstApproval, list[PlanDelivery]]]:
        return awaiting_second(self.plan.version) if self.plan else []

    @cached_property
    def cutoffs(self) -> list[Cutoff]:
        return next_cutoffs(self.branch)

    @property
    def next_cutoff(self) -> NextCutoff | None:
        return next_cutoff(self.branch_status, self.cutoffs)

    @cached_property
    def expected(self) -> list[OrderToCheck]:
        by_order = defaultdict(list)
        for due in self.branch_status.supplies.dues:
            if due.day <= self.today or due.while_closed:
                by_order[due.order_number].append(due)
        orders = with_stamps(self.branch, by_order)
        return [_to_check(*orders[number], dues) for number, dues in by_order.items()]

    @property
    def late(self) -> list[OrderToCheck]:
        return [order for order in self.expected if order.is_late]

    @property
    def due(self) -> list[OrderToCheck]:
        return [order for order in self.expected if not order.is_late]

    @cached_property
    def unsent(self) -> list[OrderToSend]:
        """Each order is on Today once. One that missed its cut-off stays only until the day that it was for."""
        listed = {expected.first.order_number for expected in self.expected}
        states = ((order, self.branch_status.state_of(order)) for order in self.branch_status.unsent)
        return [
            OrderToSend(order, state, state == Status.APPROVED and can_mail(order))
            for order, state in states
            if order.number not in listed and (state is not Unordered.CUTOFF_PASSED or order.arrives >= self.today)
        ]

    @property
    def sales_to_close(self) -> bool:
        """Service has begun, and nothing will enter the day's sales unless a person does."""
        if self.till or self.branch.now() < self.branch.service(self.today)[0] or not self.menu:
            return False
        day = Trade.load(self.branch, since=self.today).on(self.today)
        return day.lacks_sales and not SalesSettings.of(self.branch).estimates_by_id

    @property
    def service_is_over(self) -> bool:
        return has_closed(self.branch)

    @cached_property
    def running_out(self) -> list[RunningOut]:
        """An item that is among the plan's gaps by then is told there, with its dishes and its cause."""
        if not self.plan:
            return []
        told = {int(gap.ingredient.id): gap.days[0] for gap in reversed(self.plan.alarms)}
        found: dict[object, RunningOut] = {}
        items = Ingredient.objects.in_bulk(self.branch_status.running_out)
        for pk, shortage in self.branch_status.running_out.items():
            if shortage.day < told.get(pk, date.max):
                item, together = items[pk], (shortage.day, shortage.saved_by or pk)
                found.setdefault(together, RunningOut(shortage, item.unit, [])).names.append(str(item))
        return list(found.values())

    @property
    def gaps_for_cooks(self) -> list[tuple[Gap, Ingredient, list[Dish | Ingredient]]]:
        """With the catalogue's own dishes and preps, since the plan's have no second names."""
        if not (gaps := self.plan.alarms if self.plan else []):
            return []
        items = {str(item.pk): item for item in Ingredient.objects.all()}
        named: dict[str, Dish | Ingredient] = {f"batch:{pk}": item for pk, item in items.items()}
        named |= {str(dish.pk): dish for dish in Dish.objects.all()}
        return [
            (gap, items[gap.ingredient.id], [named[dish.id] for dish in gap.dishes if dish.id in named])
            for gap in gaps
            if gap.ingredient.id in items
        ]

    @cached_property
    def credits(self) -> list[Credit]:
        return open_credits(self.branch)

    @property
    def without_demand(self) -> dict[tuple[str, str], list[str]]:
        run_report = self.branch_status.escalation or (self.plan.run_report if self.plan else None)
        return run_report.without_demand if run_report else {}

    @cached_property
    def menu(self) -> list[Dish]:
        return list(Dish.objects.filter(active=True))


def _to_check(order: PurchaseOrder, stamp: str, dues: list[Due]) -> OrderToCheck:
    """The amounts are those that “It all came” would put into stock."""
    items = {line.ingredient_id: line.ingredient for line in order.lines.all()}
    coming: dict[int, Decimal] = defaultdict(Decimal)
    for due in [due for due in dues if due.day <= order.branch.today()] or dues:
        coming[due.ingredient_id] += due.quantity
    goods = [(items[pk], quantity) for pk, quantity in coming.items()]
    return OrderToCheck(dues[0], goods, order.status == Status.SENDING, stamp)
