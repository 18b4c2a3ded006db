"""Leases on background work: assessments, imports, backtests, and reading invoices, tills and mailboxes.

A job is a row with a `lease_until`, on the server's clock. Its worker keeps moving that forward. If the worker dies,
the lease runs out and another takes the job. Every write checks a fencing token, so a worker that was only slow changes
nothing once it has been replaced.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self, TypeVar

from django.db import DatabaseError, connection, transaction
from django.db.models import F, Model, QuerySet
from django.utils import timezone

Job = TypeVar("Job", bound=Model)

logger = logging.getLogger(__name__)


def expiry(duration: timedelta) -> datetime:
    return timezone.now() + duration


def leased(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.filter(lease_until__gt=timezone.now())


def unleased(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Never claimed, released, or run out."""
    return jobs.exclude(lease_until__gt=timezone.now())


@transaction.atomic
def claim(jobs: QuerySet[Job], pk: int, duration: timedelta) -> Job | None:
    """Begin the next `attempt` at one of the jobs. None if it is not among them, or another worker has it."""
    if unleased(jobs).filter(pk=pk).update(attempt=F("attempt") + 1, lease_until=expiry(duration)):
        return jobs.get(pk=pk)
    return None


@dataclass(frozen=True)
class Lease:
    """One worker's claim. A lease that has run out is still held until another worker takes the job."""

    row: QuerySet[Any]
    """Matches the job only while this worker holds it."""
    duration: timedelta

    @classmethod
    def on(cls, job: Model, duration: timedelta, **token: object) -> Self:
        """`token` gives the values of the fields that change when the job passes to another worker."""
        return cls(type(job)._default_manager.filter(pk=job.pk, lease_until__isnull=False, **token), duration)

    def is_held(self) -> bool:
        return self.row.exists()

    def renew(self, **fields: object) -> bool:
        """Save the fields too. False if the lease is lost, and then nothing is saved."""
        return bool(self.row.update(lease_until=expiry(self.duration), **fields))

    def release(self, **fields: object) -> None:
        """Save the fields and give the job up, unless the lease is lost."""
        self.row.update(lease_until=None, **fields)

    @contextmanager
    def renewing(self, *, at_most: timedelta) -> Iterator[None]:
        """Renew from a thread, for work that reports no progress. `at_most` frees a job whose worker hangs."""
        done = threading.Event()
        threading.Thread(target=self._renew_until, args=(done, at_most), name="lease", daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _renew_until(self, done: threading.Event, at_most: timedelta) -> None:
        deadline = time.monotonic() + at_most.total_seconds()
        while not done.wait(self.duration.total_seconds() / 4) and time.monotonic() < deadline:
            try:
                self.renew()
            except DatabaseError as error:
                logger.warning("The lease of a running %s could not be renewed: %s", self.row.model.__name__, error)
            finally:
                connection.close()
