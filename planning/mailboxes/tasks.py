"""The Celery tasks. Each only delegates, and may be delivered twice or never."""

from celery import shared_task

from planning.branches.revisions import wake
from planning.mailboxes import services, worker


@shared_task(name=services.READ_TASK)
def read(mailbox_id: int) -> None:
    worker.work(mailbox_id)


@shared_task(name="mailboxes.sweep")
def sweep() -> None:
    for mailbox_id in worker.unattended().values_list("pk", flat=True):
        wake(services.READ_TASK, mailbox_id)
