"""The Celery tasks. Each only delegates, and may be delivered twice or never."""

from celery import shared_task

from planning.branches.revisions import wake
from planning.imports import worker


@shared_task(name=worker.WORK_TASK)
def work(job_id: int) -> None:
    worker.work(job_id)


@shared_task(name="imports.sweep")
def sweep() -> None:
    for job_id in worker.unattended().values_list("pk", flat=True):
        wake(worker.WORK_TASK, job_id)
