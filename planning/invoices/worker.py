"""Reading a draft's files. A claim is a lease, so a draft whose worker died is taken up again."""

import logging
from datetime import timedelta

from django.db.models import QuerySet

from planning.branches.leases import Lease, claim, unleased
from planning.branches.revisions import locked
from planning.invoices import storage
from planning.invoices.filling import fill, prior_for
from planning.invoices.models import Draft, State
from planning.invoices.reading import document
from planning.invoices.reading.result import UnreadableError

LEASE = timedelta(seconds=30)
LONGEST_READING = timedelta(minutes=15)
MOST_ATTEMPTS = 3
GAVE_UP = "ReStock could not read it. The server's log has more."

logger = logging.getLogger(__name__)


def unattended() -> QuerySet[Draft]:
    return unleased(unread())


def unread() -> QuerySet[Draft]:
    return Draft.objects.filter(state=State.READING)


def work(draft_id: int) -> None:
    if not (draft := claim(unread(), draft_id, LEASE)):
        return
    lease = Lease.on(draft, LEASE, attempt=draft.attempt, edition=draft.edition, state=State.READING)
    cause = GAVE_UP
    try:
        if draft.attempt <= MOST_ATTEMPTS:
            _attempt(draft, lease)
            return
    except (UnreadableError, storage.MissingFileError) as error:
        cause = str(error)
    except Exception:
        logger.exception("Reading invoice %s failed", draft_id)
        if draft.attempt < MOST_ATTEMPTS:
            lease.release()
            return
    lease.release(state=State.OPEN, failure=cause)


def _attempt(draft: Draft, lease: Lease) -> None:
    files = [storage.contents(file.document) for file in draft.files.select_related("document")]
    with lease.renewing(at_most=LONGEST_READING):
        reading = document.read(files, prior_for(draft))
    with locked(draft.branch):
        if lease.is_held():
            # Someone may have said meanwhile which delivery it is for.
            fill(Draft.objects.get(pk=draft.pk), reading)
