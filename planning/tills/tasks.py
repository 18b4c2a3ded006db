"""The Celery tasks. Each only delegates, and may be delivered twice or never."""

from celery import shared_task

from planning.branches.revisions import wake
from planning.tills import past_locations, services, worker


@shared_task(name=services.READ_TASK)
def read(connection_id: int) -> None:
    worker.work(connection_id)


@shared_task(name=services.TAKE_BACK_TASK)
def take_back(location_id: int) -> None:
    past_locations.take_back_a_page(location_id)


@shared_task(name="tills.sweep")
def sweep() -> None:
    for connection_id in worker.unattended().values_list("pk", flat=True):
        wake(services.READ_TASK, connection_id)
    for location_id in past_locations.being_taken_back().values_list("pk", flat=True):
        wake(services.TAKE_BACK_TASK, location_id)


@shared_task(name="tills.forget_unused_keys")
def forget_unused_keys() -> None:
    services.forget_unused_keys()
