"""The Celery tasks. Each only delegates, and may be delivered twice or never."""

from celery import shared_task
from django.conf import settings

from planning.branches.revisions import wake
from planning.imports import worker
from planning.imports.applying import WORK_TASK
from planning.imports.own_process import work_in_own_process


@shared_task(name=WORK_TASK)
def work(job_id: int) -> None:
    # Without Redis, this is a thread of the web server.
    if not settings.REDIS_URL and worker.is_large(job_id):
        work_in_own_process(job_id)
    else:
        worker.work(job_id)


@shared_task(name="imports.sweep")
def sweep() -> None:
    for job_id in worker.unattended().values_list("pk", flat=True):
        wake(WORK_TASK, job_id)
