"""The Celery tasks. Each only delegates, and may be delivered twice or never."""

from celery import shared_task

from planning.branches.models import Branch
from planning.ledger import checkpoints


@shared_task(name="slow.ledger.keep_checkpoints")
def keep_checkpoints() -> None:
    for branch in Branch.objects.all():
        checkpoints.keep_checkpoints(branch)
