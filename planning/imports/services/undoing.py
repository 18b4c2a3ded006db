"""Taking a whole import back."""

from typing import Any

from django.db import transaction

from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.branches.models import User
from planning.branches.revisions import audit, lock_every_branch, wake
from planning.branches.wording import some_of
from planning.imports.applying import WORK_TASK, require_turn
from planning.imports.loading.catalogue_editor import MODELS, CatalogueEditor
from planning.imports.models import Import, State
from planning.imports.till.batches import is_long
from planning.imports.till.names import Names
from planning.imports.till.settling import settle
from planning.ledger.services.retractions import retract


def undo_import(*, actor: User, job: Import) -> None:
    """Facts are taken back, edits reversed and new entries retired. What someone has edited since is left alone.

    The sales of a long file are left to a worker, and the job is `UNDOING` until that has finished.
    """
    days = list(job.extracts.values_list("day", flat=True))
    _undo(actor, job, in_batches=is_long(job.branch, dict.fromkeys(days, 0), job.summaries.all()))


@transaction.atomic
def _undo(actor: User, job: Import, *, in_batches: bool) -> None:
    lock_every_branch()
    job.refresh_from_db()
    branch, note = job.branch, f"{job} was undone"
    branch.refresh_from_db()
    require(actor, branch, Right.MANAGE)
    if job.state in (State.UNDOING, State.UNDONE):
        return
    if job.state == State.APPLYING:
        require_turn(branch)
    if job.state != State.DONE:
        raise RefusedError(f"{job} has not been imported, so there is nothing to undo.")
    days, had_summaries = list(job.extracts.values_list("day", flat=True)), job.summaries.exists()
    job.summaries.all().delete()
    if in_batches:
        require_turn(branch)
        job.percent, job.attempt, job.lease_until = 0, 0, None
        transaction.on_commit(lambda: wake(WORK_TASK, job.pk))
    elif days or had_summaries:
        job.extracts.all().delete()
        settle(actor, Names(branch), note=note, days=days, summaries=had_summaries)
    if fact_ids := [step["id"] for step in job.trail if step["aspect"] == "fact"]:
        retract(actor=actor, branch=branch, facts=list(branch.facts.filter(pk__in=fact_ids)), note=note)
    report = job.report
    kept = reverse_edits(CatalogueEditor(actor, branch), job.trail)
    report.findings.notes = [f"Edited since the import, so left as it is: {some_of(kept)}."] if kept else []
    job.state, job.undone_by = State.UNDOING if in_batches else State.UNDONE, actor
    job.report_json = report.model_dump(mode="json")
    job.save()
    branch.refresh_from_db()
    audit(branch, actor=actor, action="import.undo", summary=note)


def reverse_edits(editor: CatalogueEditor, trail: list[dict[str, Any]]) -> list[str]:
    """Returns the names of what has been edited since, and is left alone."""
    kept = []
    for step in reversed(trail):
        if step["aspect"] != "fact" and (row := MODELS[step["model"]]._default_manager.filter(pk=step["id"]).first()):
            if _is_as_left(editor.state(step["aspect"], row), step["after"]):
                editor.restore(step["aspect"], row, step["before"])
            else:
                kept.append(str(row))
    return list(dict.fromkeys(kept))


def _is_as_left(now: Any, left: Any) -> bool:
    """An import made by an earlier release knows nothing of the fields that were added since."""
    if isinstance(now, dict) and isinstance(left, dict):
        return bool(left == {name: value for name, value in now.items() if name in left})
    return bool(now == left)
