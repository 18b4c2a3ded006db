"""The one deadline at the top of a manager's Today."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from planning.branches import local
from planning.catalogue.models import Supplier
from planning.orders.models import Status
from planning.plans.schedule import Cutoff
from planning.plans.selectors import policy_of
from planning.plans.status import BranchStatus

Task = Literal["approve", "send", "ask", ""]


class NextCutoff(NamedTuple):
    at: datetime
    when: str
    """Its time, with the day unless that is today."""
    supplier: Supplier
    task: Task
    order_number: int | None
    is_near: bool


def next_cutoff(branch_status: BranchStatus, cutoffs: list[Cutoff]) -> NextCutoff | None:
    """The first by which something must be done, or else simply the first."""
    branch, now = branch_status.branch, branch_status.branch.now()
    tasks: list[tuple[datetime, Supplier, Task, int | None]] = [
        (order.order_by, order.supplier, "ask" if order.status == Status.SENDING else "send", order.number)
        for order in branch_status.unsent
        if order.order_by and order.order_by >= now
    ]
    tasks += [(due.order_by, due.supplier, "approve", None) for due in branch_status.awaiting]
    if not (tasks := tasks or [(cutoff.at, cutoff.supplier, "", None) for cutoff in cutoffs]):
        return None
    at, supplier, task, number = min(tasks, key=lambda found: found[0])
    clock = branch.local(at)
    when = f"{clock:%H:%M}" if clock.date() == branch.calendar_day() else local.short_moment(clock)
    is_near = bool(task) and at <= now + timedelta(minutes=policy_of(branch).minutes_before_cutoff)
    return NextCutoff(at, when, supplier, task, number, is_near)
