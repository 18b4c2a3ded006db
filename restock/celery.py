"""The Celery app. Its messages are only wake-up calls: the work to be done is in the database."""

from typing import Any

from celery import Celery
from django.conf import settings

PROMPT_QUEUE = "plans"
SLOW_QUEUE = "slow"
QUEUES = (PROMPT_QUEUE, SLOW_QUEUE)
SWEEP_TASK = "plans.sweep"


def broker_settings(redis_url: str) -> dict[str, Any]:
    """Without Redis, messages stay inside this process."""
    if not redis_url:
        return {"broker_url": "memory://localhost/", "broker_transport_options": {"polling_interval": 0.05}}
    return {
        "broker_url": redis_url,
        "broker_transport_options": {
            # Someone who saves a count must not wait for a Redis that is down.
            "max_retries": 0,
            "socket_connect_timeout": 1,
            "socket_timeout": 1,
            # Installations that share a Redis must not take each other's messages.
            "global_keyprefix": f"restock:{settings.DATABASES['default']['NAME']}:",
        },
    }


def _every(seconds: int, task: str) -> dict[str, Any]:
    """A tick that waited until the next is due is dropped, so ticks never pile up behind a long run."""
    return {"task": task, "schedule": seconds, "options": {"expires": seconds}}


app = Celery("restock")
app.conf.update(
    **broker_settings(settings.REDIS_URL),
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_default_queue=PROMPT_QUEUE,
    task_routes={"slow.*": {"queue": SLOW_QUEUE}},
    task_ignore_result=True,
    task_publish_retry=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
    worker_redirect_stdouts=False,
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "sweep": _every(5, SWEEP_TASK),
        "clock": _every(30, "plans.keep_time"),
        "imports": _every(15, "imports.sweep"),
        "backtests": _every(30, "backtests.sweep"),
        "notices": _every(60, "plans.send_notices"),
        "proposals": _every(10, "proposals.keep_time"),
    },
)
app.autodiscover_tasks()
# `current_app` is local to a thread, and falls back to the default in the threads that serve requests.
app.set_default()
