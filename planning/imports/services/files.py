"""Importing files here and now, as the command line does."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, User
from planning.imports.applying import apply, apply_unattended
from planning.imports.loading import pipeline
from planning.imports.models import Import, State
from planning.imports.reading import limits
from planning.imports.reading.findings import Answers
from planning.imports.reading.kinds import KINDS, WORKBOOK
from planning.imports.reading.words import tidy
from planning.imports.report import Report

NO_ANSWERS = Answers()


@dataclass(frozen=True)
class File:
    kind: str
    name: str
    content: bytes


def import_files(
    *, actor: User, branch: Branch, files: Sequence[File], answers: Answers = NO_ANSWERS, dry_run: bool = False
) -> list[Report]:
    """In the order given, and all or nothing: if any report has a problem, no figure has changed."""
    jobs = [new_import(actor, branch, file, answers) for file in files]
    if not dry_run:
        require(actor, branch, Right.MANAGE)
        apply_unattended(branch)
    readings = [pipeline.read(job, file.content) for job, file in zip(jobs, files, strict=True)]
    reports = pipeline.load(branch, readings, keep=not dry_run)
    # A long file's rows are no longer needed, and take most of the memory.
    del readings
    if jobs and jobs[0].state == State.APPLYING and not reports[0].is_stopped:
        apply(jobs[0])
        return [jobs[0].report]
    return reports


def new_import(actor: User, branch: Branch, file: File, answers: Answers = NO_ANSWERS) -> Import:
    """Not yet saved."""
    if file.kind not in (*KINDS, WORKBOOK):
        raise RefusedError(f"A file holds one of: {', '.join(KINDS)}.")
    if len(file.content) > limits.MOST_BYTES:
        raise RefusedError(limits.TOO_LARGE)
    return Import(
        branch=branch,
        author=actor,
        kind=file.kind,
        filename=tidy(file.name.encode(errors="replace").decode())[-255:],
        digest=hashlib.sha256(file.content).hexdigest(),
        key=uuid4().hex,
        at=branch.now(),
        answers_json=answers.model_dump(mode="json", exclude_defaults=True),
    )
