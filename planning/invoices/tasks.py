"""The Celery tasks. Each only delegates, and may be delivered twice or never."""

from celery import shared_task

from planning.branches.revisions import wake
from planning.invoices import worker
from planning.invoices.services.intake import READ_TASK


@shared_task(name=READ_TASK)
def read(draft_id: int) -> None:
    worker.work(draft_id)


@shared_task(name="invoices.sweep")
def sweep() -> None:
    for draft_id in worker.unattended().values_list("pk", flat=True):
        wake(READ_TASK, draft_id)
