"""Claiming a branch's waiting changes. A claim is a lease, which its worker renews for as long as it lives."""

from datetime import timedelta
from itertools import takewhile

from django.utils import timezone

from engine.snapshot import Snapshot
from planning.branches.leases import Lease, expiry, leased
from planning.branches.models import Branch, Change
from planning.branches.revisions import audit, locked
from planning.plans.archive import keep_snapshot
from planning.plans.models import Assessment, Execution
from planning.plans.selectors import policy_of, waiting_changes

LEASE = timedelta(seconds=20)
# A worker whose run hangs would renew its lease for ever, so renewal stops after this long.
LONGEST_RUN = timedelta(minutes=15)
FIRST_RETRY = timedelta(seconds=5)
MOST_DOUBLINGS = 7


def claim(branch: Branch) -> Assessment | None:
    """Under the lock. None if nothing waits, another worker holds the lease, or it is too soon: a failure is too
    recent to retry, or a long file of sales is only partly in the ledger.
    """
    if branch.is_backfilling:
        return None
    running = branch.assessments.filter(status=Execution.RUNNING)
    if earlier := running.first():
        if leased(running).exists():
            return None
        end(earlier, Execution.EXPIRED)
    changes = list(waiting_changes(branch))
    if not changes or _waits_to_retry(branch, changes[-1].pk):
        return None
    policy = policy_of(branch)
    if not policy.pk:
        policy.save()
    run = branch.assessments.create(
        revision=branch.revision, policy=policy, started_at=branch.now(), lease_until=expiry(LEASE)
    )
    run.changes.set(changes)
    return run


def unattended_branches() -> list[int]:
    """The ids of those with changes waiting, no worker on them and no backfill to wait for."""
    attended = leased(Assessment.objects.filter(status=Execution.RUNNING)).values("branch")
    waiting = Change.objects.filter(assessed=False).exclude(branch__in=attended)
    waiting = waiting.exclude(branch__backfill_until__gt=timezone.now())
    return list(waiting.order_by("branch").values_list("branch", flat=True).distinct())


def lease_of(run: Assessment) -> Lease:
    """Each attempt is a row of its own, which stops running when another worker takes over."""
    return Lease.on(run, LEASE, status=Execution.RUNNING)


def end(run: Assessment, status: Execution) -> None:
    run.status, run.finished_at = status, run.branch.now()
    run.save()


def fail(run: Assessment, error: Exception, snapshot: Snapshot | None = None) -> None:
    """The changes stay in the queue, and are tried again."""
    with locked(run.branch):
        if lease_of(run).is_held():
            run.refresh_from_db()
            if snapshot:
                keep_snapshot(run, snapshot)
            run.error = f"{type(error).__name__}: {error}"
            end(run, Execution.FAILED)
            audit(run.branch, actor=None, action="assessment.fail", summary=f"{run} failed", detail={"run": run.pk})


def _waits_to_retry(branch: Branch, newest_change_id: int) -> bool:
    """The wait doubles with each failure in a row. A new change may have mended the cause, so it ends the wait."""
    recent = branch.assessments.order_by("-id")[: MOST_DOUBLINGS + 1]
    failures = list(takewhile(lambda run: run.status == Execution.FAILED, recent))
    if not failures or not failures[0].changes.filter(pk=newest_change_id).exists():
        return False
    return branch.now() < failures[0].started_at + FIRST_RETRY * (1 << (len(failures) - 1))
