"""Applying a long file of sales to the ledger, or taking it out again, a batch of days to a transaction.

The import or its undoing is committed by then, and the database says what is left: the job's pending extracts while it
is applied, and its extracts while it is undone. So any worker can carry on after another has died. Each day is at all
times wholly as it was, or wholly as it will be.
"""

import logging
import time
from datetime import date, timedelta

from django.db import OperationalError, connection
from django.db.models import QuerySet

from engine.triggers import Trigger
from planning.branches.access import Right, holders_of
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.leases import Lease, claim
from planning.branches.models import Branch, User
from planning.branches.revisions import locked, revise, wake_worker
from planning.imports.models import APPLYING, Extract, Import, State
from planning.imports.reading.findings import Problem
from planning.imports.till.batches import batches
from planning.imports.till.checked_sales import unpack
from planning.imports.till.names import Names
from planning.imports.till.settling import settle_days
from planning.imports.till.summaries import reconcile_summaries
from planning.ledger.backfill import begin_backfill, end_backfill, extend_backfill
from planning.ledger.checkpoints import keep_checkpoints

WORK_TASK = "slow.imports.work"
LEASE = timedelta(seconds=90)
LONGEST_RUN = timedelta(hours=1)
MOST_ATTEMPTS = 3
# SQLite keeps no queue for its lock. A writer that waits tries again every 100 ms, and needs a gap in which to do so.
GAP_SECONDS = 0.12
# The rest of the bar is the reading.
FIRST_PERCENT = 40
GAVE_UP = "ReStock could not finish this file, and nothing was changed. Try a smaller one. The server's log has more."

logger = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """The job was discarded, or another worker has taken it over."""


def being_applied() -> QuerySet[Import]:
    return Import.objects.filter(state__in=APPLYING)


def require_turn(branch: Branch) -> None:
    """Under the lock. Files replace each other in the order in which they reach a day, so they go one at a time."""
    if other := being_applied().filter(branch=branch).first():
        doing = "undone" if other.state == State.UNDOING else "imported"
        raise ConflictError(f"{other} is still being {doing}. Try again in a few minutes.")


def apply_unattended(branch: Branch) -> None:
    """Finish here and now what no worker has in hand."""
    for pk in list(being_applied().filter(branch=branch).values_list("pk", flat=True)):
        if job := claim(being_applied(), pk, LEASE):
            apply(job)


def apply(job: Import) -> None:
    """For the holder of the job's lease. A file that the ledger refuses, or that keeps failing, is taken out again."""
    lease = Lease.on(job, LEASE, attempt=job.attempt, state=job.state)
    try:
        with lease.renewing(at_most=LONGEST_RUN):
            _apply(job, lease)
    except LeaseLostError:
        return
    except KeyboardInterrupt:
        lease.release()
        raise
    except OperationalError:
        # The database is busy, full or away, which is no fault of the file. The lease runs out, and it is tried again.
        raise
    except Exception as error:
        is_refused = isinstance(error, RefusedError)
        if job.state == State.UNDOING or not (is_refused or job.attempt >= MOST_ATTEMPTS):
            raise
        logger.exception("Import %s is being taken out again", job.pk)
        if _turn_back(job, lease, str(error) if is_refused else GAVE_UP):
            apply(job)


def _apply(job: Import, lease: Lease) -> None:
    branch, is_undoing = job.branch, job.state == State.UNDOING
    note = f"{job} was undone" if is_undoing else job.filename
    begin_backfill(branch)
    if is_undoing:
        left, first = dict.fromkeys(job.extracts.values_list("day", flat=True), 0), 0
    else:
        left, first = dict(job.pending.values_list("day", "lines")), FIRST_PERCENT
    every = batches(branch, left)
    for done, days in enumerate(every):
        extracts = [unpack(pending) for pending in job.pending.filter(day__in=days)]
        _let_others_write()
        with locked(branch):
            _hold(job, lease, percent=first + (100 - first) * done // len(every))
            _move(job, days, extracts)
            settle_days(_actor(job), Names(branch), note=note, days=days)
    _let_others_write()
    with locked(branch):
        _hold(job, lease)
        reconcile_summaries(_actor(job), Names(branch), note)
    keep_checkpoints(branch, ending_backfill=True)
    with locked(branch):
        _hold(job, lease)
        end_backfill(branch)
        job.state, summary = (State.UNDONE, note) if is_undoing else (State.DONE, f"{job} was imported")
        lease.release(state=job.state)
        revise(branch, actor=_actor(job), trigger=Trigger.SALES, action="import.finish", summary=summary)
    # Changes were waiting already, so the last one has woken nobody.
    wake_worker(branch.pk)


def _hold(job: Import, lease: Lease, **fields: object) -> None:
    if not lease.renew(**fields):
        raise LeaseLostError
    extend_backfill(job.branch)


def _move(job: Import, days: list[date], extracts: list[Extract]) -> None:
    if job.state == State.UNDOING:
        job.extracts.filter(day__in=days).delete()
    else:
        Extract.objects.bulk_create(extracts, batch_size=20)
        job.pending.filter(day__in=days).delete()


def _turn_back(job: Import, lease: Lease, cause: str) -> bool:
    report = job.report
    report.findings.problems, report.findings.notes = [Problem(cause=cause)], [cause]
    job.state, job.report_json = State.UNDOING, report.model_dump(mode="json")
    with locked(job.branch):
        if not lease.renew(state=job.state, report_json=job.report_json):
            return False
        job.pending.all().delete()
        job.summaries.all().delete()
    return True


def _actor(job: Import) -> User:
    """It was allowed when it was committed, and must end. If that person has since left, an owner stands in."""
    person = job.undone_by or job.author
    return holders_of(job.branch, Right.RECORD).filter(pk=person.pk).first() or holders_of(job.branch, Right.OWN)[0]


def _let_others_write() -> None:
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(GAP_SECONDS)
