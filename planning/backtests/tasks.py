"""The Celery tasks. Each only delegates, and may be delivered twice or never."""

from celery import shared_task

from planning.backtests import services, worker
from planning.branches.revisions import wake


@shared_task(name=services.TASK)
def work(run_id: int) -> None:
    worker.work(run_id)


@shared_task(name="backtests.sweep")
def sweep() -> None:
    for run_id in worker.unattended().values_list("pk", flat=True):
        wake(services.TASK, run_id)
