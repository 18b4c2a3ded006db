# ruff: noqa: N999  (Django names a command after its file)
import json
import shlex
from collections import defaultdict
from datetime import date
from pathlib import Path
from typing import Any, get_args

from django.core.management import BaseCommand, CommandError, CommandParser

from planning.branches.access import Right
from planning.branches.commands import chosen_branch, chosen_user
from planning.branches.errors import NotAllowedError, RefusedError
from planning.branches.models import Branch
from planning.branches.wording import money, plain
from planning.imports.applying import being_applied
from planning.imports.reading import limits
from planning.imports.reading.findings import (
    EVERY_PLACE,
    Answers,
    DateOrder,
    DayKind,
    DecimalMark,
    EachDate,
    Overlap,
    Problem,
    quoted,
)
from planning.imports.reading.json_rows import rows_as_json
from planning.imports.reading.kinds import KINDS, WORKBOOK
from planning.imports.reading.tables import read_table
from planning.imports.report import Report
from planning.imports.services.files import File, import_files

WORKBOOKS = (".xlsx", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
OPTIONS = {
    "day": "--date YYYY-MM-DD, and for several days also --until YYYY-MM-DD",
    "columns": "--column FIELD=HEADING",
    "shelf_life": "--shelf-life DAYS",
    "supplier": "--supplier NAME",
    "products": "--stock ROW[=ITEM] for each, --stock all or --stock none",
}


class Command(BaseCommand):
    help = "Load the catalogue, counts or sales from CSV, xlsx or ods files: all of it, or nothing."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add(
            "what",
            metavar="KIND|FOLDER",
            help=f"{', '.join(KINDS)}; or a folder of files named after these; or a workbook",
        )
        add("file", nargs="?", type=Path, metavar="FILE")
        add("--branch", help="its name; needed if there are several")
        add("--user", help="who is importing; default: the branch's only owner")
        add("--dry-run", action="store_true", help="say what would happen, and change nothing")
        add("--json", action="store_true", help="with --dry-run: print the rows as read, with no restaurant needed")
        add("--date", dest="day", type=date.fromisoformat, metavar="YYYY-MM-DD", help="for a file with no dates")
        add("--until", dest="last_day", type=date.fromisoformat, metavar="YYYY-MM-DD", help="a summary's last day")
        add("--each-date", choices=get_args(EachDate), help="what the sales under one date cover")
        add("--overlap", choices=get_args(Overlap), help="for days that have sales already; default: replace")
        add("--small-hours", choices=get_args(DayKind), help="which kind of day the file's daily totals are for")
        add("--date-order", choices=get_args(DateOrder), help="how to read 03/04/2026")
        add("--decimal", choices=get_args(DecimalMark), help="the decimal mark, for 1,250 or 1.250")
        add(
            "--column",
            action="append",
            default=[],
            metavar="FIELD=HEADING",
            help="where a field is; in a workbook, SHEET:FIELD=HEADING; remembered",
        )
        add("--one-per-row", action="store_true", help="the file has no quantities: each row is one sold")
        add("--supplier", help="whose price list it is")
        add("--shelf-life", type=int, metavar="DAYS", help="for new ingredients that have none")
        add("--location", help="which shop's rows to take, if the export has several; or all")
        add("--sheet", help="which sheet of a workbook")
        add("--encoding", help="such as cp1250, if names come out wrong")
        add("--answer", action="append", default=[], metavar="QUESTION=ANSWER", help="as the question says")
        add("--stock", action="append", default=[], metavar="ROW[=ITEM]", help="a product to make an item; all; none")
        add("--leave-out", dest="left_out", action="append", default=[], type=int, metavar="ROW", help="pass it over")
        add("--skip-odd-rows", action="store_true", help="leave out rows with a fault or a question, and name them")
        add("--stop-on-doubt", action="store_true", help="import nothing if a figure is far from the usual")
        add("--whole-days", action="store_true", help="past days are complete, however early their sales stop")

    def handle(self, *_: str, what: str, file: Path | None, dry_run: bool, **options: Any) -> None:
        files = _files(what, file)
        given = {name: options[name] for name in Answers.model_fields if name in options}
        answers = Answers(
            **given,
            **_stocked(options["stock"]),
            **_columns(options["column"], files),
            replies=_replies(options["answer"]),
        )
        if (answers.left_out or answers.products) and (len(files) > 1 or files[0].kind == WORKBOOK):
            raise CommandError("Rows can be named for one file of one kind only.")
        if options["json"]:
            if not dry_run or not file or what == WORKBOOK:
                raise CommandError(
                    "--json goes with --dry-run and one file: restock import sales FILE --dry-run --json"
                )
            self._list(files[0], answers)
            return
        branch = chosen_branch(options["branch"])
        actor = chosen_user(options["user"], branch, Right.MANAGE)
        try:
            reports = import_files(actor=actor, branch=branch, files=files, answers=answers, dry_run=dry_run)
        except (RefusedError, NotAllowedError) as error:
            raise CommandError(error) from error
        except KeyboardInterrupt:
            if job := being_applied().filter(branch=branch).first():
                self.stderr.write(f"{job} is partly in the ledger. The server, or the next import, will finish it.")
            raise
        named = [
            (file.name if part is report else f"{file.name}, {part.answers.sheet}", part)
            for file, report in zip(files, reports, strict=True)
            for part in report.parts
        ]
        is_workbook = files[0].kind == WORKBOOK
        if causes := [line for name, report in named for line in _causes(name, report, is_workbook)]:
            raise CommandError("\n".join(["Nothing was imported.", *causes]))
        for name, report in named:
            self._tell(name, report, branch)
        self.stdout.write("This was a dry run, so nothing was changed." if dry_run else f"Imported into {branch}.")

    def _list(self, file: File, answers: Answers) -> None:
        table = read_table(
            file.content, KINDS[file.kind], answers.model_copy(update={"location": answers.location or EVERY_PLACE})
        )
        rows = rows_as_json(table)
        problems = _causes(file.name, Report(kind=file.kind, findings=table.findings))
        notes = [*table.findings.notes, *(f"Left out, row {p.row}: {p.cause}" for p in table.findings.skipped)]
        listed = {"rows": rows, "problems": problems, "notes": notes, "used": table.uses, "unused": table.unused}
        self.stdout.write(json.dumps(listed, indent=1))
        if problems:
            raise CommandError(problems[0])

    def _tell(self, name: str, report: Report, branch: Branch) -> None:
        self.stdout.write(f"{name}{f' ({report.layout})' if report.layout else ''}: {report.summary}")
        for doubt in report.doubts:
            self.stdout.write(f"  Check{f' row {doubt.row}' if doubt.row else ''}: {doubt.text}")
        if report.uses:
            self.stdout.write(f"  Used: {', '.join(_use(*use) for use in report.uses.items())}.")
        if report.unused:
            self.stdout.write(f"  Not used: {', '.join(map(quoted, report.unused))}.")
        for note in report.findings.notes:
            self.stdout.write(f"  {note}")
        for problem in report.findings.skipped:
            self.stdout.write(f"  Left out, row {problem.row}: {problem.cause}")
        for held in report.days:
            self.stdout.write(f"  {held.day}: {plain(held.before)} before, {plain(held.after)} after")
        if report.days and not report.answers.overlap:
            self.stdout.write("  For the sales of another till, use --overlap add.")
        if report.has_part_day:
            self.stdout.write("  If that was the whole day, import the file again with --whole-days.")
        for rise in report.rises:
            prices = " to ".join(money(price, branch.currency) for price in (rise.before, rise.after))
            self.stdout.write(f"  Up {rise.percent}%: {rise.ingredient} from {rise.supplier}, {prices} per {rise.unit}")


def _files(what: str, path: Path | None) -> list[File]:
    try:
        if path and what in (*KINDS, WORKBOOK):
            return [_file(what, path)]
        if not path and Path(what).suffix.lower() in WORKBOOKS and not Path(what).is_dir():
            return [_file(WORKBOOK, Path(what))]
        if path or not Path(what).is_dir():
            raise CommandError(f"Give a folder, a workbook, or a kind and a file. The kinds are {', '.join(KINDS)}.")
        paths = sorted(path for path in Path(what).iterdir() if path.suffix.lower() in SUFFIXES)
        paths = [path for path in paths if not path.name.startswith((".", "~$"))]
        strays = [
            path.name for path in paths if not path.name.lower().startswith(tuple(KINDS)) and path.suffix != ".txt"
        ]
        files = [_file(kind, path) for kind in KINDS for path in paths if path.name.lower().startswith(kind)]
    except OSError as error:
        raise CommandError(f"{error.filename} cannot be read: {error.strerror}.") from error
    if strays or not files:
        fault = f"What is in {', '.join(strays)}?" if strays else f"{what} has no files to import."
        raise CommandError(f"{fault} Begin each file's name with its kind: {', '.join(KINDS)}.")
    return files


def _file(kind: str, path: Path) -> File:
    with path.open("rb") as stream:
        # One byte over is enough for the limit to refuse it.
        return File(kind, path.name, stream.read(limits.MOST_BYTES + 1))


def _columns(pairs: list[str], files: list[File]) -> dict[str, Any]:
    if files[0].kind == WORKBOOK:
        return {"sheets": _columns_by_sheet(pairs)}
    fields = [field.name for field in KINDS[files[0].kind].fields]
    if pairs and (len(files) > 1 or any("=" not in pair or pair.partition("=")[0] not in fields for pair in pairs)):
        raise CommandError(f"--column is for one file, as FIELD=HEADING. The fields are {', '.join(fields)}.")
    return {"columns": dict(pair.split("=", 1) for pair in pairs)}


def _columns_by_sheet(pairs: list[str]) -> dict[str, Answers]:
    fields, sheets = (
        {field.name for kind in KINDS.values() for field in kind.fields},
        defaultdict[str, dict[str, str]](dict),
    )
    for pair in pairs:
        # No sheet's name can hold a colon.
        sheet, _, rest = pair.partition(":")
        name, equals, heading = rest.partition("=")
        if not equals or name not in fields:
            raise CommandError("For a workbook, write --column SHEET:FIELD=HEADING, such as 'Menu:price=Sells at'.")
        sheets[sheet][name] = heading
    return {sheet: Answers(columns=columns) for sheet, columns in sheets.items()}


def _replies(pairs: list[str]) -> dict[str, str]:
    if any("=" not in pair for pair in pairs):
        raise CommandError("--answer takes QUESTION=ANSWER, as the question says.")
    return {pair.rpartition("=")[0]: pair.rpartition("=")[2] for pair in pairs}


def _stocked(given: list[str]) -> dict[str, Any]:
    if given in ([], ["all"], ["none"]):
        return {"products": {} if given else None, "all_products": given == ["all"]}
    rows = [each.partition("=") for each in given]
    if not all(row.isdecimal() for row, _, _ in rows):
        raise CommandError("--stock takes a row's number, with =ITEM to name the item; or all; or none.")
    return {"products": {int(row): name.strip() for row, _, name in rows}}


def _use(heading: str, use: str) -> str:
    return quoted(heading) if heading.casefold().replace("_", " ") == use else f"{quoted(heading)} as {use}"


def _causes(name: str, report: Report, is_workbook: bool = False) -> list[str]:
    findings, options = report.findings, dict(OPTIONS)
    if is_workbook:
        options["columns"] = f"--column {shlex.quote(f'{report.answers.sheet}:FIELD=HEADING')}"
    elif report.kind == "sales":
        options["columns"] += ", or --one-per-row for sales with no quantities"
    lines = [f"{name}{f', row {p.row}' if p.row else ''}: {p.cause}{_remedy(p, options)}" for p in findings.problems]
    return [*lines, f"{name}: and {findings.unlisted:,} more."] if findings.unlisted else lines


def _remedy(problem: Problem, options: dict[str, str]) -> str:
    if not problem.asks:
        return ""
    if problem.takes_a_reply:
        choices = problem.choices | ({"NAME": "NAME"} if problem.among else {}) or {"...": "..."}
        replies = (
            f"--answer {shlex.quote(f'{problem.asks}={choice}')}{'' if meaning.startswith(choice) else f' ({meaning})'}"
            for choice, meaning in choices.items()
        )
        return f" Answer with {' or '.join(replies)}."
    ways = (
        f"--{problem.asks.replace('_', '-')} {choice}{f' ({meaning})' if meaning != choice else ''}"
        for choice, meaning in problem.choices.items()
    )
    return f" Answer with {options.get(problem.asks) or ' or '.join(ways)}."
