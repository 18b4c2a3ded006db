"""The Celery task. It only delegates, and may be delivered twice or never."""

from celery import shared_task

from planning.proposals.services.closing import lapse_due
from planning.proposals.services.orders import withdraw_missed_orders


@shared_task(name="proposals.keep_time")
def keep_time() -> None:
    lapse_due()
    withdraw_missed_orders()
