"""The plan card: what it shows, and what it remembers between one request and the next."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from decimal import Decimal
from functools import cached_property
from hashlib import sha256
from http import HTTPStatus
from typing import NamedTuple, Self
from urllib.parse import urlencode
from uuid import uuid4

from django.core.exceptions import BadRequest
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from pydantic import BaseModel, NonNegativeInt, ValidationError

from engine.triggers import Trigger
from planning.branches.models import Branch
from planning.catalogue.models import Closure
from planning.house.models import FirstApproval
from planning.house.two_approvers import needs_two
from planning.orders.models import UNSENT, PurchaseOrder, Status
from planning.plans.cash_totals import total_of
from planning.plans.models import Pin, PlanDelivery
from planning.plans.selectors import awaiting_second
from planning.plans.status import BranchStatus
from restock.web.orders.lookups import can_mail
from restock.web.plans.by_hand import ListedEdit, listed_edits
from restock.web.plans.differences import Differences, differences_to
from restock.web.plans.pulse import pulse
from restock.web.plans.spot_counts import SpotCountRow, rows_of
from restock.web.plans.version_display import Block, VersionDisplay
from restock.web.request import BranchRequest


class Screen(BaseModel, frozen=True):
    """What a browser is showing. It travels in the query string of the card's own requests."""

    pulse: str = ""
    body: str = ""
    """A digest of what the card shows below its status, but for `stock`."""
    stock: str = ""
    """A digest of what it shows from the books of stock, which are slow to read."""
    version: NonNegativeInt = 0
    offered: str = ""
    """The ids of the firm deliveries that the button offers to approve."""
    since: NonNegativeInt = 0
    """The version that differences are measured from."""
    waits_for: NonNegativeInt = 0
    """The id of a change whose result the reader has asked for, and which is swapped in unasked."""
    refused: bool = False
    """An approval of version `since` was refused."""

    @classmethod
    def read(cls, query: QueryDict) -> Self:
        try:
            return cls.model_validate(query.dict())
        except ValidationError as error:
            raise BadRequest(str(error)) from error

    @property
    def compares(self) -> bool:
        """The reader came from another version, and wants to know what changed."""
        return self.since not in (0, self.version)

    @property
    def query(self) -> str:
        return urlencode(self.model_dump(exclude_defaults=True))


class Refusal(NamedTuple):
    reason: str
    says_outcome: bool = False
    """The reason itself says that nothing was approved, so the card does not repeat it."""


def ids(query: QueryDict, name: str) -> set[int]:
    try:
        return set(map(int, query.getlist(name)))
    except ValueError as error:
        raise BadRequest(f"{name} takes whole numbers") from error


class PlanCard:
    def __init__(self, branch: Branch, asked: Screen, *, early: Collection[int] = (), follow: bool = False) -> None:
        """`follow` waits for the result of all that is in the queue now."""
        self.branch, self.asked, self.early = branch, asked, early
        self.pulse = pulse(branch)
        self.branch_status = BranchStatus(branch)
        self.plan = self.branch_status.plan
        self.version = self.plan.version.number if self.plan else 0
        waiting = [] if self.branch_status.failure else self.branch_status.waiting
        # Nothing can be approved until an edit has been planned for, so a card that is opened meanwhile waits for that.
        followed = (c.pk for c in waiting if follow or (c.trigger == Trigger.MANAGER_EDIT and not asked.pulse))
        wanted = max(followed, default=asked.waits_for)
        self.waits_for = wanted if any(change.pk <= wanted for change in waiting) else 0

    @cached_property
    def display(self) -> VersionDisplay | None:
        return VersionDisplay(self.plan) if self.plan else None

    @cached_property
    def differences(self) -> Differences | None:
        return differences_to(self.plan.version, self.asked.since) if self.plan else None

    @cached_property
    def spot_counts(self) -> list[SpotCountRow]:
        return [] if self.waits_for else rows_of(self.branch_status)

    @cached_property
    def chosen(self) -> list[Block]:
        """What the approve button stands for."""
        if not self.display or self.branch_status.blocked:
            return []
        wanted = {due.pk for due in self.branch_status.awaiting}
        wanted |= {
            block.delivery.pk for block in self.display.outlook if block.open and block.delivery.pk in self.early
        }
        return [block for block in self.display.blocks if block.delivery.pk in wanted]

    @property
    def chosen_total(self) -> Decimal:
        return total_of(block.delivery for block in self.chosen)

    @property
    def needs_two(self) -> bool:
        chosen = [block.delivery for block in self.chosen]
        return bool(self.plan and needs_two(self.branch, self.plan.worth_with(chosen)))

    @cached_property
    def first_approvals(self) -> list[tuple[FirstApproval, list[PlanDelivery]]]:
        return awaiting_second(self.plan.version) if self.plan else []

    @cached_property
    def to_send(self) -> PurchaseOrder | None:
        """The approved order with the nearest cut-off."""
        deliveries = self.plan.deliveries if self.plan else []
        orders = (due.order for due in deliveries if due.order_by >= self.branch.now())
        return next((order for order in orders if order and order.status in UNSENT), None)

    @property
    def can_mail(self) -> bool:
        return bool(self.to_send and self.to_send.status == Status.APPROVED and can_mail(self.to_send))

    @cached_property
    def edits(self) -> list[ListedEdit]:
        return listed_edits(self.branch)

    @cached_property
    def outages(self) -> list[Closure]:
        return list(Closure.objects.filter(last_day__gte=self.branch.today()).select_related("ingredient", "supplier"))

    @property
    def waiting_additions(self) -> list[tuple[PlanDelivery, list[ListedEdit]]]:
        """Each delivery of the outlook that a manager has added to. Folded away, it might be taken for ordered."""
        added: dict[tuple[int, date], list[ListedEdit]] = defaultdict(list)
        for listed in self.edits:
            if listed.adds:
                added[listed.edit.offer.supplier_id, listed.edit.arrives].append(listed)
        outlook = self.display.outlook if added and self.display and not self.waits_for else []
        waiting = (block.delivery for block in outlook if block.open and block.delivery.pk not in self.early)
        return [(due, edits) for due in waiting if (edits := added.get((due.supplier_id, due.arrives)))]

    @property
    def weighs_deliveries(self) -> bool:
        """It has several, and a cost in work would count against them."""
        return bool(
            self.plan and len(self.plan.deliveries) > 1 and self.plan.run_report.snapshot.policy.objective != "cash"
        )

    @cached_property
    def pins(self) -> list[Pin]:
        return list(self.branch.pins.select_related("ingredient", "supplier").order_by("ingredient__name"))

    @property
    def was_refused(self) -> bool:
        """The reader tried to approve another version, and has not decided on this one."""
        return self.asked.refused and bool(self.plan and not self.plan.decisions)

    @cached_property
    def screen(self) -> Screen:
        """What the browser shows once it has this card."""
        return self.asked.model_copy(
            update={
                "pulse": self.pulse,
                "body": self._body,
                "stock": self._stock,
                "version": self.version,
                "offered": "" if self.waits_for else "-".join(str(due.pk) for due in self.branch_status.awaiting),
                "waits_for": self.waits_for,
            }
        )

    @property
    def differs_from_screen(self) -> bool:
        """While a change is being checked, what follows from stock waits for the result, and leaves it the CPU."""
        if self._body != self.asked.body:
            return True
        return not self.branch_status.is_checking and self._stock != self.asked.stock

    @cached_property
    def _body(self) -> str:
        status = self.branch_status
        states = [(block.state, block.firm) for block in self.display.blocks] if self.display else []
        basis = self.plan and (self.plan.confirmation.basis_id, len(self.plan.decisions))
        idle = not self.plan and (bool(status.waiting), status.last_run)
        rules = [str(rule) for rule in (*self.edits, *self.pins, *self.outages)] + [edit.note for edit in self.edits]
        return _digest(self.version, basis, idle, states, rules, self.waits_for, status.blocked, self.first_approvals)

    @cached_property
    def _stock(self) -> str:
        return _digest(self.plan and len(self.plan.gaps), [row.item.pk for row in self.spot_counts])

    @property
    def must_hold(self) -> bool:
        """Whether showing this card would change what the button under the reader's thumb approves."""
        if not self.asked.offered and not self.early:
            return False
        offered = {*self.asked.offered.split("-"), *map(str, self.early)}
        grown = any(str(block.delivery.pk) not in offered for block in self.chosen)
        return not self.asked.waits_for and (grown or self.version != self.asked.version)


def _digest(*shown: object) -> str:
    return sha256(repr(shown).encode()).hexdigest()[:12]


def show(
    request: BranchRequest, card: PlanCard, *, status: HTTPStatus = HTTPStatus.OK, refusal: Refusal | None = None
) -> HttpResponse:
    template = "plans/card/card.html" if request.htmx else "plans/plan.html"
    return render(
        request, template, {"card": card, "screen": card.screen, "refusal": refusal, "key": uuid4().hex}, status=status
    )
