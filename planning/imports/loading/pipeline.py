"""Reading files and loading them.

A preview is a real load that is rolled back, so the two cannot disagree. A file of sales by itself may be far too long
for that: it is checked with no lock, by the tally that later settles it, and a long one is committed as pending days.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from django.db import transaction

from planning.branches.access import Right, require
from planning.branches.currency import places_of
from planning.branches.errors import RefusedError
from planning.branches.leases import Lease, expiry
from planning.branches.models import Branch
from planning.branches.revisions import acting, audit, lock_every_branch
from planning.catalogue.costing import Costs
from planning.catalogue.plausibility import menu_doubts
from planning.imports.applying import FIRST_PERCENT, LEASE, LeaseLostError, require_turn
from planning.imports.loading import counts, entries, offers, recipes, sales
from planning.imports.loading.catalogue_editor import CatalogueEditor
from planning.imports.loading.load import Load
from planning.imports.models import Import, PendingExtract, State, Upload
from planning.imports.reading.findings import (
    ABOUT_A_COLUMN,
    MOST_PROBLEMS,
    Answers,
    Findings,
    Problem,
    UnreadableError,
    counted,
)
from planning.imports.reading.headings import Headings
from planning.imports.reading.kinds import KINDS, SALES, WORKBOOK
from planning.imports.reading.sales import SaleLine, sale_lines
from planning.imports.reading.sheet_kinds import kinds_of_sheets
from planning.imports.reading.sheets import Progress
from planning.imports.reading.tables import Table, read_table
from planning.imports.report import Report
from planning.imports.till.batches import is_long
from planning.imports.till.checked_sales import CheckedSales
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
    "sales": sales.check_sales,
    "counts": counts.load_counts,
}
# These say how a source writes its files. The other answers are about one file only.
REMEMBERED = {"columns", "date_order", "decimal", "location", "one_per_row"}
WORKBOOKS_RECALLED = 5
MOVE_FOOD_COSTS = ("offers", "preps")


class ParsedSheet(NamedTuple):
    """A file of one kind, or one sheet of a workbook."""

    table: Table
    sales: list[tuple[int, SaleLine]]


class ParsedUpload(NamedTuple):
    job: Import
    parts: list[ParsedSheet]
    sorting: Findings | None = None
    """For a workbook of several kinds: which sheet is which."""


def read(job: Import, content: bytes, progress: Progress = lambda _: None) -> ParsedUpload:
    """The slow part, done outside any transaction."""
    answers = Answers.model_validate(job.answers_json)

    def part(kind: str, given: Answers) -> ParsedSheet:
        recall, places = partial(_recall, job, kind), places_of(job.branch.currency)
        table = read_table(content, KINDS[kind], given, recall, progress, money_places=places)
        return ParsedSheet(table, list(sale_lines(table)) if table.kind is SALES else [])

    if job.kind != WORKBOOK:
        return ParsedUpload(job, [part(job.kind, answers)])
    sorting, shared = Findings(answers=answers), answers.model_copy(update={"sheets": {}})
    try:
        sheets = kinds_of_sheets(content, sorting)
    except UnreadableError as error:
        sorting.refuse(str(error))
        sheets = []
    own = {name: answers.sheets.get(name, Answers()).model_copy(update={"sheet": name}) for name, _ in sheets}
    return ParsedUpload(job, [part(kind, own[name].over(shared)) for name, kind in sheets], sorting)


def load(branch: Branch, files: Sequence[ParsedUpload], *, keep: bool, lease: Lease | None = None) -> list[Report]:
    """All of the files, or none: nothing stays unless `keep` is set and no file has a problem.

    A job that this leaves as `APPLYING` is leased to the caller, who must apply it. A worker gives its own `lease`.
    """
    if [part.table.kind for file in files for part in file.parts] == [SALES] and len(files) == 1:
        return [_load_sales_alone(branch, files[0], lease, keep=keep)]
    spoiled: set[str] = set()
    with transaction.atomic():
        lock_every_branch()
        _require_held(lease)
        branch.refresh_from_db()
        reports = [_load_file(branch, reading, spoiled) for reading in files]
        if not keep or any(report.is_stopped for report in reports):
            transaction.set_rollback(True)
    branch.refresh_from_db()
    return reports


def _recall(job: Import, kind: str, headings: Headings) -> Answers | None:
    done = job.branch.imports.filter(state=State.DONE).only("branch", "report_json")
    alike = done.filter(kind=kind, report_json__signature=headings.signature)
    reports = [earlier.report for earlier in alike[:1]] or (
        sheet for earlier in done.filter(kind=WORKBOOK)[:WORKBOOKS_RECALLED] for sheet in earlier.report.sheets
    )
    for report in reports:
        if report.signature == headings.signature and report.kind in ("", kind):
            replies = {asks: reply for asks, reply in report.answers.replies.items() if asks.startswith(ABOUT_A_COLUMN)}
            return Answers(**report.answers.model_dump(include=REMEMBERED), replies=replies)
    return None


def _require_held(lease: Lease | None) -> None:
    if lease and not lease.is_held():
        raise LeaseLostError


def _load_file(branch: Branch, reading: ParsedUpload, spoiled: set[str]) -> Report:
    job = reading.job
    require(job.author, branch, Right.MANAGE)
    job.trail = []
    job.save()
    reports = []
    for part in reading.parts:
        report, checked = _load_part(branch, job, part, spoiled)
        if checked:
            with _noting_refusal(report):
                require_turn(branch)
                checked.save()
        reports.append(report)
    report = _as_one(reading, reports)
    _commit(branch, job, report, State.DONE)
    return report


def _load_sales_alone(branch: Branch, reading: ParsedUpload, lease: Lease | None, *, keep: bool) -> Report:
    job = reading.job
    branch.refresh_from_db()
    require(job.author, branch, Right.MANAGE)
    own, checked = _load_part(branch, job, reading.parts[0], set())
    report = _as_one(reading, [own])
    if checked and keep and not report.is_stopped:
        with _noting_refusal(own):
            _save_sales(branch, checked, report, lease)
    branch.refresh_from_db()
    return report


def _save_sales(branch: Branch, checked: CheckedSales, report: Report, lease: Lease | None) -> None:
    job = checked.job

    @contextmanager
    def writing() -> Iterator[None]:
        with acting(job.author, branch, Right.MANAGE):
            _require_held(lease)
            require_turn(branch)
            yield

    if not is_long(branch, checked.lines_by_day, checked.summaries):
        with writing():
            _commit(branch, job, report, State.DONE)
            checked.save()
        return
    with writing():
        real_ids = checked.save_names()
    pending = checked.pack(real_ids)
    with writing():
        job.percent, job.lease_until = FIRST_PERCENT, expiry(LEASE)
        _commit(branch, job, report, State.APPLYING)
        checked.save_summaries(real_ids)
        PendingExtract.objects.bulk_create(pending, batch_size=200)


@contextmanager
def _noting_refusal(report: Report) -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        report.findings.refuse(str(error))


def _as_one(reading: ParsedUpload, reports: list[Report]) -> Report:
    if not (sorting := reading.sorting):
        return reports[0]
    summary = "; ".join(report.summary for report in reports)
    return Report(kind=WORKBOOK, findings=sorting, answers=sorting.answers, sheets=reports, summary=summary)


def _commit(branch: Branch, job: Import, report: Report, state: State) -> None:
    job.state, job.report_json, job.at = state, report.model_dump(mode="json"), branch.now()
    job.save()
    Upload.objects.filter(job=job).delete()
    audit(branch, actor=job.author, action="import.commit", summary=f"Imported {job}: {report.summary}")


def _load_part(branch: Branch, job: Import, part: ParsedSheet, spoiled: set[str]) -> tuple[Report, CheckedSales | None]:
    table, kind = part.table, part.table.kind.name
    report = Report(kind=kind, findings=table.findings, answers=table.answers, uses=table.uses, unused=table.unused)
    if headings := table.headings:
        report.layout, report.signature = headings.layout.name, headings.signature
        report.headings = [name for name in headings.names if name]
        report.columns = {field: headings.name_of(field) for field in headings.columns}
    loading = Load(job, CatalogueEditor(job.author, branch), table, part.sales, report, spoiled)
    if table.columns:
        costs = Costs.load() if kind in MOVE_FOOD_COSTS else None
        with _noting_refusal(report):
            LOADERS[kind](loading)
            if kind in ("dishes", "recipes", "modifiers") and not report.findings.problems:
                settle(job.author, Names(branch), note=job.filename)
        if costs:
            loading.doubt(menu_doubts(costs, Costs.load(), branch.currency))
    _round_off(report, table)
    return report, None if report.findings.problems else loading.checked_sales


def _round_off(report: Report, table: Table) -> None:
    findings, answers = report.findings, report.answers
    if answers.stop_on_doubt:
        findings.problems += [Problem(cause=doubt.text, row=doubt.row) for doubt in report.doubts[:MOST_PROBLEMS]]
    findings.problems.sort(key=lambda problem: (not problem.asks, problem.row or 0))
    if findings.odd_rows:
        findings.notes.append(f"Left out, for a fault or a question: {counted(len(findings.odd_rows), 'row')}.")
    if (unlisted := len(report.doubts) - MOST_PROBLEMS) > 0:
        findings.notes.append(f"{counted(unlisted, 'more figure')} like those listed would need checking.")
        del report.doubts[MOST_PROBLEMS:]
    rows = {each.row for each in findings.problems if each.takes_a_reply or not each.asks}
    rows |= {doubt.row for doubt in report.doubts} | {*answers.cells, *answers.left_out}
    report.written = {row: table.written.get(row, {}) for row in sorted(filter(None, rows))}
