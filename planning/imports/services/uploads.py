"""Importing step by step: upload, answer, confirm. A worker does the reading, and each step only queues it."""

import zlib

from django.db import transaction

from planning.branches.access import Right
from planning.branches.errors import ConflictError
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, wake
from planning.imports.applying import WORK_TASK
from planning.imports.models import READING, WAITING, Import, State, Upload
from planning.imports.reading.findings import Answers
from planning.imports.services.files import File, new_import


def upload_file(*, actor: User, branch: Branch, file: File, key: str) -> Import:
    """Queue a preview. Nothing else changes until the import is confirmed."""
    job, compressed = new_import(actor, branch, file), zlib.compress(file.content, 1)
    with acting(actor, branch, Right.MANAGE):
        # The back button brings a form's key back, often to send another file.
        job.key = f"{key[:100]}/{job.kind}/{job.digest}"
        if repeated := branch.imports.filter(key=job.key).first():
            return repeated
        _queue(job, actor, State.CHECKING)
        Upload.objects.create(job=job, compressed=compressed)
    return job


def answer_questions(*, actor: User, job: Import, answers: Answers) -> None:
    """Queue another preview."""
    with acting(actor, job.branch, Right.MANAGE):
        _require_state(job, *WAITING)
        job.answers_json = answers.model_dump(mode="json", exclude_defaults=True)
        _queue(job, actor, State.CHECKING)


def confirm_import(*, actor: User, job: Import) -> None:
    """Queue the import that was previewed. Doing it twice changes nothing."""
    with acting(actor, job.branch, Right.MANAGE):
        _require_state(job, State.READY, State.SAVING, State.APPLYING, State.DONE)
        if job.state == State.READY:
            _queue(job, actor, State.SAVING)


def discard_upload(*, actor: User, job: Import) -> None:
    with acting(actor, job.branch, Right.MANAGE):
        _require_state(job, *WAITING, *READING)
        job.delete()


def _require_state(job: Import, *states: State) -> None:
    if not Import.objects.filter(pk=job.pk, state__in=states).exists():
        raise ConflictError(f"{job} has moved on since this page was opened. Reload it to see where things stand.")
    job.refresh_from_db()


def _queue(job: Import, actor: User, state: State) -> None:
    job.author, job.state, job.percent, job.attempt, job.lease_until = actor, state, 0, 0, None
    job.save()
    transaction.on_commit(lambda: wake(WORK_TASK, job.pk))
