"""The Celery tasks. Each may be delivered twice or never."""

import logging
import time
from collections.abc import Callable

from celery import shared_task

from planning.branches.models import Branch, Change
from planning.branches.revisions import ASSESS_TASK, wake_worker
from planning.ledger.services.sales_settings import estimate_missing_days
from planning.orders.services.amending import flag_overdue_orders
from planning.orders.services.late_vans import flag_late_vans
from planning.orders.services.standing import extend_standing_orders
from planning.plans import claiming, worker
from planning.plans.notices import send_notices
from planning.plans.schedule import queue_scheduled_plan

# Facts that follow each other this closely are one burst, and get one assessment.
QUIET_SECONDS = 0.05
MOST_PAUSES = 18

logger = logging.getLogger(__name__)


@shared_task(name=ASSESS_TASK)
def assess_branch(branch_id: int) -> None:
    waiting = Change.objects.filter(branch=branch_id, assessed=False)
    for _ in range(MOST_PAUSES):
        if not (newest := waiting.select_related("branch").last()):
            return
        if not 0 <= (age := (newest.branch.now() - newest.at).total_seconds()) < QUIET_SECONDS:
            break
        time.sleep(QUIET_SECONDS - age)
    # Going to the back of the queue after each run lets other branches have their turn.
    if worker.assess_branch(branch_id) and waiting.exists():
        wake_worker(branch_id)


@shared_task(name="plans.sweep")
def sweep() -> None:
    """Wake a worker for every branch with changes waiting and no live lease."""
    for branch_id in claiming.unattended_branches():
        wake_worker(branch_id)


@shared_task(name="plans.keep_time")
def keep_time() -> None:
    """Turn the passing of time into changes."""
    _at_every_branch(
        extend_standing_orders, flag_overdue_orders, flag_late_vans, estimate_missing_days, queue_scheduled_plan
    )


@shared_task(name="plans.send_notices")
def notify() -> None:
    _at_every_branch(send_notices)


def _at_every_branch(*jobs: Callable[[Branch], object]) -> None:
    """One job's trouble at one branch stops nothing else."""
    for branch in Branch.objects.all():
        for job in jobs:
            try:
                job(branch)
            except Exception:
                logger.exception("%s failed at branch %s", job.__name__, branch.pk)
