"""The Celery app. Its messages are only wake-up calls: the work to be done is in the database."""

from typing import Any

from celery import Celery
from celery.signals import setup_logging
from django.conf import settings

PROMPT_QUEUE = "plans"
SLOW_QUEUE = "slow"
MAIL_QUEUE = "mail"
TILL_QUEUE = "tills"
QUEUES = (PROMPT_QUEUE, MAIL_QUEUE, SLOW_QUEUE, TILL_QUEUE)
# The slow queue is rightly silent for as long as a backtest runs.
WATCHED_QUEUES = (PROMPT_QUEUE, MAIL_QUEUE)
HEARTBEAT_TASK = "restock.heartbeat"
BACKUP_TASK = "slow.backup"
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


def _every(seconds: int, task: str, **options: str) -> dict[str, Any]:
    """A tick that waited until the next is due is dropped, so ticks never pile up behind a long run."""
    return {"task": task, "schedule": seconds, "options": {"expires": seconds, **options}}


app = Celery("restock")
app.conf.update(
    **broker_settings(settings.REDIS_URL),
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_default_queue=PROMPT_QUEUE,
    task_routes={
        "slow.*": {"queue": SLOW_QUEUE},
        "mail.*": {"queue": MAIL_QUEUE},
        "plans.send_notices": {"queue": MAIL_QUEUE},
        "tills.read": {"queue": TILL_QUEUE},
        "tills.take_back": {"queue": TILL_QUEUE},
        "mailboxes.read": {"queue": TILL_QUEUE},
    },
    task_ignore_result=True,
    task_publish_retry=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    beat_scheduler="restock.scheduler:Scheduler",
    beat_schedule={
        "sweep": _every(5, SWEEP_TASK),
        "clock": _every(30, "plans.keep_time"),
        "imports": _every(15, "imports.sweep"),
        "invoices": _every(15, "invoices.sweep"),
        "tills": _every(3, "tills.sweep"),
        "till-keys": _every(600, "tills.forget_unused_keys"),
        "mailboxes": _every(15, "mailboxes.sweep"),
        "demo": _every(3, "demo.tick"),
        "checkpoints": _every(60, "slow.ledger.keep_checkpoints"),
        "backup": _every(60, BACKUP_TASK),
        "backtests": _every(30, "backtests.sweep"),
        "notices": _every(60, "plans.send_notices"),
        "proposals": _every(10, "proposals.keep_time"),
        **{
            f"heartbeat-{queue}": _every(10, HEARTBEAT_TASK, queue=queue) | {"args": [queue]}
            for queue in WATCHED_QUEUES
        },
    },
)
# With a receiver here, Celery leaves the log as Django's settings made it.
setup_logging.connect(lambda **_: None, weak=False)
app.autodiscover_tasks()
# `current_app` is local to a thread, and falls back to the default in the threads that serve requests.
app.set_default()
