"""Working on an uploaded file. A claim is a lease, so a job whose worker died is taken up again."""

import logging
import zlib

from django.db.models import Q, QuerySet
from django.db.models.functions import Length

from planning.branches.errors import NotAllowedError
from planning.branches.leases import Lease, claim, unleased
from planning.imports.applying import (
    FIRST_PERCENT,
    GAVE_UP,
    LEASE,
    LONGEST_RUN,
    MOST_ATTEMPTS,
    LeaseLostError,
    apply,
    being_applied,
)
from planning.imports.loading import pipeline
from planning.imports.models import APPLYING, WORKING, Import, State, Upload
from planning.imports.reading.findings import Findings, Problem
from planning.imports.reading.kinds import SALES, WORKBOOK
from planning.imports.report import Report

# A compressed file above this takes more than a second or so to read.
LARGE_BYTES = 300_000
# The rest of a preview's bar is the check against what the branch holds.
READING_PERCENT = 60

logger = logging.getLogger(__name__)


def unattended() -> QuerySet[Import]:
    return unleased(_unfinished())


def _unfinished() -> QuerySet[Import]:
    """A confirmed file waits while another is on its way into its branch's ledger."""
    waits = Q(state=State.SAVING, kind__in=(SALES.name, WORKBOOK), branch__in=being_applied().values("branch"))
    return Import.objects.filter(state__in=WORKING).exclude(waits)


def is_large(job_id: int) -> bool:
    """Whether it is unattended, and would keep a thread computing for more than a moment."""
    sized = unattended().annotate(size=Length("upload__compressed"))
    return sized.filter(Q(state__in=APPLYING) | Q(size__gt=LARGE_BYTES), pk=job_id).exists()


def work(job_id: int) -> None:
    job = claim(_unfinished(), job_id, LEASE)
    if job and (job.state in APPLYING or _read(job)):
        apply(job)


def _read(job: Import) -> bool:
    """True if that leaves days to apply."""
    lease = Lease.on(job, LEASE, attempt=job.attempt, state=job.state)
    cause = GAVE_UP
    try:
        if job.attempt <= MOST_ATTEMPTS:
            with lease.renewing(at_most=LONGEST_RUN):
                return _attempt(job, lease)
    except LeaseLostError:
        return False
    except NotAllowedError as error:
        cause = str(error)
    except Exception:
        logger.exception("Import %s failed", job.pk)
        if job.attempt < MOST_ATTEMPTS:
            lease.release()
            return False
    _pause(lease, Report(findings=Findings(problems=[Problem(cause=cause)])))
    return False


def _attempt(job: Import, lease: Lease) -> bool:
    keep = job.state == State.SAVING

    def progress(share: float) -> None:
        lease.renew(percent=round(share * (FIRST_PERCENT if keep else READING_PERCENT)))

    reading = pipeline.read(job, zlib.decompress(Upload.objects.get(job=job).compressed), progress)
    progress(1)
    [report] = pipeline.load(job.branch, [reading], keep=keep, lease=lease)
    if report.is_stopped or not keep:
        _pause(lease, report)
        return False
    return job.state == State.APPLYING


def _pause(lease: Lease, report: Report) -> None:
    state = State.STOPPED if report.is_stopped else State.READY
    lease.release(state=state, report_json=report.model_dump(mode="json"))
