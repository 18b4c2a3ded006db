"""Reading files and loading them. A preview is a real load that is rolled back, so the two cannot disagree."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.db import transaction

from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.branches.models import Branch
from planning.branches.revisions import audit, lock_every_branch
from planning.imports.loading import counts, entries, offers, recipes, sales
from planning.imports.loading.load import Load
from planning.imports.loading.trail import Editor
from planning.imports.models import Import, State
from planning.imports.reading.findings import Answers
from planning.imports.reading.headings import Headings
from planning.imports.reading.kinds import KINDS, SALES
from planning.imports.reading.sales import SaleLine, sale_lines
from planning.imports.reading.sheets import Progress
from planning.imports.reading.tables import Table, read_table
from planning.imports.report import Report
from planning.imports.till.names import Names
from planning.imports.till.settling import settle

LOADERS: dict[str, Callable[[Load], None]] = {
    "ingredients": entries.load_ingredients,
    "suppliers": entries.load_suppliers,
    "offers": offers.load_offers,
    "preps": recipes.load_preps,
    "dishes": entries.load_dishes,
    "recipes": recipes.load_recipes,
    "modifiers": recipes.load_modifiers,
    "sales": sales.load_sales,
    "counts": counts.load_counts,
}
# These say how a source writes its files. The other answers are about one file only.
REMEMBERED = {"columns", "date_order", "decimal", "location", "one_per_row"}


class Reading(NamedTuple):
    job: Import
    table: Table
    sales: list[tuple[int, SaleLine]]


def read(job: Import, content: bytes, progress: Progress = lambda _: None) -> Reading:
    """The slow part, done outside any transaction."""

    def recall(headings: Headings) -> Answers | None:
        alike = job.branch.imports.filter(kind=job.kind, state=State.DONE, report_json__signature=headings.signature)
        earlier = alike.first()
        return Answers(**earlier.report.answers.model_dump(include=REMEMBERED)) if earlier else None

    table = read_table(content, KINDS[job.kind], Answers.model_validate(job.answers_json), recall, progress)
    return Reading(job, table, list(sale_lines(table)) if table.kind is SALES else [])


def load(branch: Branch, files: Sequence[Reading], *, keep: bool) -> list[Report]:
    """All of the files, or none: nothing stays unless `keep` is set and no file has a problem."""
    spoiled: set[str] = set()
    with transaction.atomic():
        lock_every_branch()
        branch.refresh_from_db()
        reports = [_load_file(branch, reading, spoiled) for reading in files]
        if not keep or any(report.findings.problems for report in reports):
            transaction.set_rollback(True)
    branch.refresh_from_db()
    return reports


def _load_file(branch: Branch, reading: Reading, spoiled: set[str]) -> Report:
    job, table, lines = reading
    require(job.author, branch, Right.MANAGE)
    report = Report(findings=table.findings, answers=table.answers)
    if headings := table.headings:
        report.layout, report.signature = headings.layout.name, headings.signature
        report.headings = [name for name in headings.names if name]
        report.columns = {field: headings.name_of(field) for field in headings.columns}
    job.trail = []
    job.save()
    if table.columns:
        try:
            LOADERS[job.kind](Load(job, Editor(job.author, branch), table, lines, report, spoiled))
            if job.kind in ("dishes", "modifiers") and not report.findings.problems:
                settle(job.author, Names(branch), note=job.filename)
        except RefusedError as error:
            report.findings.refuse(str(error))
    report.findings.problems.sort(key=lambda problem: (not problem.asks, problem.row or 0))
    job.state, job.report_json, job.at = State.DONE, report.model_dump(mode="json"), branch.now()
    job.save()
    audit(branch, actor=job.author, action="import.commit", summary=f"Imported {job}: {report.summary}")
    return report
