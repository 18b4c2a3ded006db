"""What the loader of every kind needs: sound rows, names looked up, refusals noted by row, and a trail."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from django.db import models, transaction

from planning.branches.errors import RefusedError
from planning.branches.wording import some_of
from planning.catalogue.models import Dish, Entry, Ingredient, Supplier
from planning.catalogue.units import country_of
from planning.imports.loading.catalogue_editor import IN_USE, CatalogueEditor
from planning.imports.models import Import, State
from planning.imports.reading.findings import Problem, UnreadableError, counted
from planning.imports.reading.sales import SaleLine
from planning.imports.reading.tables import Record, Table
from planning.imports.reading.words import key_of
from planning.imports.report import DoubtfulFigure, Report
from planning.imports.till.checked_sales import CheckedSales

SAMPLE_ROWS = 6
Named = TypeVar("Named", bound=Entry)
Value = TypeVar("Value")


class AlreadyReportedError(RefusedError):
    """The row fails for a cause that the findings hold already."""


@dataclass
class Load:
    job: Import
    editor: CatalogueEditor
    table: Table
    sales: list[tuple[int, SaleLine]]
    """The rows of a file of sales. Other kinds have none."""
    report: Report
    spoiled: set[str]
    """Names whose own rows were refused, in this file or an earlier one of the folder."""
    outcomes: Counter[str] = field(default_factory=Counter)
    number: int | None = None
    """The row being loaded."""
    checked_sales: CheckedSales | None = None
    """What a sound file of sales has to save. The loaders of other kinds write as they go."""
    _entries: dict[type[Entry], dict[str, Entry]] = field(default_factory=dict)
    _added: set[tuple[type[Entry], int]] = field(default_factory=set)

    @cached_property
    def country(self) -> str:
        return country_of(self.editor.branch)

    def records(self, *needed: str) -> Iterator[tuple[int, Record]]:
        """The rows that could be read, and have the `needed` cells."""
        for number, record in self.table.records():
            missing = [name for name in needed if name not in record]
            if self.table.is_sound(number, record) and not missing:
                yield number, record
                continue
            self._spoil(str(record.get("name", "")))
            if missing:
                self.report.findings.refuse(f"The {missing[0].replace('_', ' ')} is missing.", number)

    @contextmanager
    def row(self, number: int | None, name: str = "") -> Iterator[None]:
        """A refusal is noted against the row, which then leaves no trace, and the load goes on to find the rest."""
        self.number, steps, doubts = number, len(self.job.trail), len(self.report.doubts)
        try:
            with transaction.atomic():
                yield
        except RefusedError as error:
            if len(self.job.trail) > steps:
                del self.job.trail[steps:]
                self._entries.clear()
            del self.report.doubts[doubts:]
            self._spoil(name)
            if not isinstance(error, AlreadyReportedError):
                self.report.findings.refuse(str(error), number)

    @contextmanager
    def tracking(self, aspect: str, row: models.Model) -> Iterator[None]:
        before = self.editor.state(aspect, row)
        yield
        if (after := self.editor.state(aspect, row)) != before:
            step = {"aspect": aspect, "model": row._meta.model_name, "id": row.pk, "before": before, "after": after}
            self.job.trail.append(step)

    @contextmanager
    def counting(self, *, new: bool) -> Iterator[None]:
        steps = len(self.job.trail)
        yield
        self.outcomes["new" if new else "changed" if len(self.job.trail) > steps else "as before"] += 1

    def save(self, row: models.Model, values: Mapping[str, object]) -> None:
        kind = str(row._meta.model_name)
        revived = {IN_USE[kind]: True} if kind in IN_USE and (kind, row.pk) in self._undone else {}
        with self.tracking("fields", row):
            self.editor.save(row, {**revived, **values})

    def answer(self, question: Problem, read: Callable[[str], Value]) -> Value:
        """The reply as `read` takes it. Until there is one that it accepts, the row goes no further."""
        findings = self.report.findings
        if (reply := findings.reply_to(question)) is not None:
            try:
                return read(reply)
            except AlreadyReportedError:
                raise
            except (RefusedError, UnreadableError) as error:
                findings.ask_again(question, error)
        raise AlreadyReportedError

    def is_spoiled(self, name: str) -> bool:
        return not self.spoiled.isdisjoint((key_of(name), _letters(name)))

    def _spoil(self, name: str) -> None:
        self.spoiled.update((key_of(name), _letters(name)))

    def wait_for_column(self, *fields: str) -> None:
        """While a column that is being asked about may hold one of these, the row is not blamed for the lack of it."""
        lacking = set(fields) - self.table.columns.keys()
        asked = (problem for problem in self.report.findings.problems if problem.is_about_a_column)
        if any(lacking & problem.choices.keys() for problem in asked):
            raise AlreadyReportedError

    def doubt(self, texts: Iterable[str], row: int | None = None) -> None:
        self.report.doubts += [DoubtfulFigure(text=text, row=row) for text in texts if text]

    def look_up(self, model: type[Named], name: str) -> Named | None:
        found: Any = self.entry(model, name)
        while getattr(found, "merged_into_id", None):
            found = found.merged_into
        return found if isinstance(found, model) else None

    def entry(self, model: type[Named], name: str) -> Named | None:
        """The one of that name, even if it has been merged into another."""
        entries = self._entries_of(model)
        found = entries.get(name.lower()) or entries.get(key_of(name)) or entries.get(_letters(name))
        return found if isinstance(found, model) else None

    def names_of(self, model: type[Named]) -> dict[int, str]:
        """Those that were there before this file, so that its own new names are not taken for slips of each other."""
        rows = self._entries_of(model).values()
        return {row.pk: row.name for row in rows if (model, row.pk) not in self._added}

    def add(self, row: Named, values: Mapping[str, object]) -> Named:
        self.save(row, values)
        self._added.add((type(row), row.pk))
        self._entries_of(type(row)).update(_by_name([row]))
        return row

    def has_added(self, row: Entry) -> bool:
        return (type(row), row.pk) in self._added

    def revive(self, row: Entry) -> None:
        """Bring back what an import of this kind added, if that import was undone."""
        if self._undone.get((str(row._meta.model_name), row.pk)) == self.job.kind:
            self.save(row, {})

    def _entries_of(self, model: type[Entry]) -> dict[str, Entry]:
        if model not in self._entries:
            self._entries[model] = _by_name(list(model._default_manager.all()))
        return self._entries[model]

    def show(self, **cells: object) -> None:
        """Add a row to the preview."""
        if len(self.report.sample) < SAMPLE_ROWS:
            self.report.sample.append({name.replace("_", " ").capitalize(): str(cell) for name, cell in cells.items()})

    def sum_up(self, noun: str) -> None:
        parts = ", ".join(f"{count:,} {outcome}" for outcome, count in self.outcomes.items())
        self.report.summary = f"{counted(self.outcomes.total(), noun)}: {parts}"
        for model in (Supplier, Dish, Ingredient):
            if added := [row.name for row in self._entries_of(model).values() if (model, row.pk) in self._added]:
                names = some_of(dict.fromkeys(added))
                self.report.findings.notes.append(f"New among your {model._meta.verbose_name_plural}: {names}.")
        if not self.outcomes and not self.report.findings.problems and self.report.findings.odd_rows:
            self.report.findings.refuse("Every row is at fault, so nothing is left to import.")

    @cached_property
    def _undone(self) -> dict[tuple[str, int], str]:
        """Entries that were retired only because the import that made them was undone, with that import's kind."""
        imports = Import.objects.filter(state__in=(State.DONE, State.UNDONE)).order_by("id")
        retired: dict[tuple[str, int], str] = {}
        for kind, state, trail in imports.values_list("kind", "state", "trail"):
            for step in (step for step in trail if step["aspect"] == "fields"):
                was_out = not step["before"] or retired.get((step["model"], step["id"]))
                retired[step["model"], step["id"]] = kind if state == State.UNDONE and was_out else ""
        return {entry: kind for entry, kind in retired.items() if kind}


def _by_name(rows: Sequence[Entry]) -> dict[str, Entry]:
    return {spell(row.name): row for spell in (_letters, key_of, str.lower) for row in rows}


def _letters(name: str) -> str:
    """The same for Gregs and Greg's, and for Smith and Sons and Smith & Sons."""
    return key_of(name.replace("'", "").replace("’", "").replace("&", " and "))


def taken(record: Record, *names: str) -> dict[str, object]:
    """The cells that are filled. An empty cell leaves the stored value as it is."""
    return {name: record[name] for name in names if name in record}


def whole_numbers(record: Record, *names: str) -> dict[str, object]:
    if broken := [name for name in names if name in record and record[name] % 1]:
        raise RefusedError(f"{broken[0].replace('_', ' ').capitalize()}: {record[broken[0]]} is not a whole number.")
    return {name: int(record[name]) for name in names if name in record}
