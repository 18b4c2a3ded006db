"""Sent orders that will now spoil, though they would not have when they were approved.

Some waste is the known price of a whole pack or a minimum, and the manager accepted it. Only what has grown since is
news, and only that is worth a call to the supplier.
"""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from engine.projection import ZERO, Source, Stock, Supply, shortage
from engine.triggers import Trigger
from planning.branches.cache import cached
from planning.branches.models import Branch
from planning.orders.selectors import Due
from planning.plans.models import Confirmation
from planning.plans.run_report import RunReport
from planning.plans.status import VersionStatus
from planning.plans.supply import Runway

RESTATING = (Trigger.COUNT, Trigger.CORRECTION, Trigger.PROMOTION)
WEEK = 7
# Beyond this, a forecast says too little to call anything spoilt.
LONGEST = 366


class Spoilage(NamedTuple):
    name: str
    unit: str
    quantity: Decimal
    """What is expected to pass its date unused."""
    on_order: Decimal
    orders: list[tuple[int, str]]
    """The number and the supplier of each."""


def spoilage_of(plan: VersionStatus) -> list[Spoilage]:
    if not plan.is_newest or not plan.run_report.candidate.explanation.surpluses:
        return []
    return cached(plan.version.branch, f"spoilage/{plan.run_report.run.pk}", lambda: list(_spoilage(plan)))


def _spoilage(plan: VersionStatus) -> Iterator[Spoilage]:
    supplies, share = plan.branch_status.supplies, plan.run_report.run.policy.thresholds.cover
    foreseen = EarlierPlans(plan.version.branch).unused
    for surplus in plan.run_report.candidate.explanation.surpluses:
        dues = [due for due in supplies.on_order[int(surplus.ingredient)] if not due.late]
        if not dues or surplus.quantity <= (least := _least_worth_a_call(dues, share)):
            continue
        if not (now := supplies.runway(int(surplus.ingredient))):
            continue
        unused = _unused(now)
        moments = {min(due.ordered_at for due in dues), max(due.ordered_at for due in dues)}
        if unused > least and any(unused - foreseen(moment, surplus.ingredient, now) > least for moment in moments):
            item = plan.run_report.ingredients[surplus.ingredient]
            orders = list(dict.fromkeys((due.order_number, due.supplier) for due in dues))
            yield Spoilage(item.label, item.unit, min(unused, surplus.quantity), _total(dues), orders)


def _least_worth_a_call(dues: list[Due], share: Decimal) -> Decimal:
    """The least spoilage worth reporting. An ordinary slow day can cause less than this."""
    return max(share * _total(dues), min(due.pack_size for due in dues) / 2)


def _total(dues: list[Due]) -> Decimal:
    return sum((due.quantity for due in dues), ZERO)


class EarlierPlans:
    """What the plan that stood at an earlier moment would have said of today's open orders."""

    def __init__(self, branch: Branch) -> None:
        self._branch = branch
        self._run_report = cache(self._run_report_at)

    def unused(self, moment: datetime, ingredient: str, now: Runway) -> Decimal:
        """How much of today's open orders the plan at `moment` would have expected to spoil.

        If no plan had the item then, it is today's figure, or zero if stock or demand has been restated since.
        """
        if (then := self._run_report(moment)) and (runway := _as_foreseen(then, ingredient, now)):
            return _unused(runway)
        return ZERO if self._branch.changes.filter(at__gt=moment, trigger__in=RESTATING).exists() else _unused(now)

    def _run_report_at(self, moment: datetime) -> RunReport | None:
        stood = Confirmation.objects.filter(version__branch=self._branch, at__lte=moment).select_related("basis").last()
        return RunReport(stood.basis) if stood else None


def _as_foreseen(then: RunReport, ingredient: str, now: Runway) -> Runway | None:
    """Today's open orders, set against the stock, the earlier deliveries and the use that were expected then."""
    days, snapshot = then.candidate.explanation.stock.get(ingredient), then.snapshot
    if not days or now.start < snapshot.start:
        return None
    life, elapsed = then.ingredients[ingredient].shelf_life_days, (now.start - snapshot.start).days
    committed = [lot._replace(first=lot.first + elapsed, last=lot.last + elapsed) for lot in now.committed]
    due_today = sum(lot.quantity for lot in now.committed if lot.first == 0)
    held = [lot for lot in Stock(snapshot).supplies()[ingredient] if lot.source is Source.ON_HAND]
    delivered = [
        Supply(k + life - 1, Source.ON_HAND, k, came)
        for k, row in enumerate(days)
        if k <= elapsed and (came := row.committed + row.proposed - (due_today if k == elapsed else 0)) > 0
    ]
    return Runway(snapshot.start, [row.need for row in days], held + delivered, committed)


def _unused(runway: Runway) -> Decimal:
    """What the commitments bring, less the shortage that they prevent. Past the forecast, its last week goes on."""
    last_week, days = runway.need[-WEEK:], min(max((lot.last + 1 for lot in runway.committed), default=0), LONGEST)
    need = runway.need + [sum(last_week, ZERO) / len(last_week)] * (days - len(runway.need))
    # What outlasts the commitments, as frozen stock does, is used after them.
    earlier = [lot for lot in runway.on_hand if any(lot.last <= due.last for due in runway.committed)]
    useful = sum(shortage(earlier, need)) - sum(shortage(earlier + runway.committed, need))
    return sum((lot.quantity for lot in runway.committed), ZERO) - useful
