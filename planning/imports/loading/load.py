"""What the loader of every kind needs: sound rows, names looked up, refusals noted by row, and a trail."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar

from django.db import models, transaction

from planning.branches.errors import RefusedError
from planning.catalogue.models import Entry, Ingredient
from planning.catalogue.quantities import read_quantity
from planning.catalogue.units import MEASURES
from planning.imports.loading.trail import IN_USE, Editor
from planning.imports.models import Import, State
from planning.imports.reading.findings import counted, quoted
from planning.imports.reading.sales import SaleLine
from planning.imports.reading.tables import Record, Table
from planning.imports.reading.words import key_of
from planning.imports.report import Report
from planning.imports.till.queue import likeliest

SAMPLE_ROWS = 6
Named = TypeVar("Named", bound=Entry)


class AlreadyReportedError(RefusedError):
    """The row fails for a cause that the findings hold already."""


@dataclass
class Load:
    job: Import
    editor: Editor
    table: Table
    sales: list[tuple[int, SaleLine]]
    """The rows of a file of sales. Other kinds have none."""
    report: Report
    spoiled: set[str]
    """Names whose own rows were refused, in this file or an earlier one of the folder."""
    outcomes: Counter[str] = field(default_factory=Counter)
    _entries: dict[type[Entry], dict[str, Any]] = field(default_factory=dict)

    def records(self, *needed: str) -> Iterator[tuple[int, Record]]:
        """The rows that could be read, and have the `needed` cells."""
        for number, record in self.table.records():
            missing = [name for name in needed if name not in record]
            if self.table.is_sound(number, record) and not missing:
                yield number, record
                continue
            self.spoiled.add(key_of(str(record.get("name", ""))))
            if missing:
                self.report.findings.refuse(f"The {missing[0].replace('_', ' ')} is missing.", number)

    @contextmanager
    def row(self, number: int, name: str = "") -> Iterator[None]:
        """A refusal is noted against the row, and the load goes on to find the rest."""
        try:
            with transaction.atomic():
                yield
        except RefusedError as error:
            self.spoiled.add(key_of(name))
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

    def look_up(self, model: type[Named], name: str) -> Named | None:
        if model not in self._entries:
            rows = list(model._default_manager.all())
            self._entries[model] = {key_of(row.name): row for row in rows} | {row.name.lower(): row for row in rows}
        found: Any = self._entries[model].get(name.lower()) or self._entries[model].get(key_of(name))
        while getattr(found, "merged_into_id", None):
            found = found.merged_into
        return found if isinstance(found, model) else None

    def find(self, model: type[Named], name: str) -> Named:
        if found := self.look_up(model, name):
            return found
        if key_of(name) in self.spoiled:
            raise AlreadyReportedError
        names = {row.pk: row.name for row in self._entries[model].values()}
        like = likeliest(name, names)
        advice = f"Do you mean {names[like]}?" if like else f"Import the {model._meta.verbose_name_plural} first."
        raise RefusedError(f"There is no {model._meta.verbose_name} called {quoted(name)}. {advice}")

    def with_unit(self, record: Record, name: str, unit: str, ingredient: Ingredient) -> str:
        """A bare figure takes `unit`, or its heading's ("Quantity (kg)"), or that of a merged item named in its row."""
        assert self.table.headings
        text: str = record[name]
        words = re.findall(r"[^\W\d]+", self.table.headings.name_of(name).lower())
        unit = unit or next((word for word in words if word.removesuffix("s") in MEASURES), "")
        unit = unit or self._former_unit(record, ingredient)
        return (text if re.search(r"[^\W\dx]", text) else f"{text} {unit}").rstrip(". ")

    def _former_unit(self, record: Record, ingredient: Ingredient) -> str:
        named = (
            self._entries.get(Ingredient, {}).get(key_of(cell)) for cell in record.values() if isinstance(cell, str)
        )
        merged = (row for row in named if isinstance(row, Ingredient) and row.merged_into_id)
        return next((row.unit for row in merged if self.look_up(Ingredient, row.name) == ingredient), "")

    def quantity(self, record: Record, name: str, ingredient: Ingredient, unit: str = "") -> Decimal:
        text = self.with_unit(record, name, unit, ingredient)
        return read_quantity(text.removeprefix("-"), ingredient) * (-1 if text.startswith("-") else 1)

    def show(self, **cells: object) -> None:
        """Add a row to the preview."""
        if len(self.report.sample) < SAMPLE_ROWS:
            self.report.sample.append({name.replace("_", " ").capitalize(): str(cell) for name, cell in cells.items()})

    def sum_up(self, noun: str) -> None:
        parts = ", ".join(f"{count:,} {outcome}" for outcome, count in self.outcomes.items())
        self.report.summary = f"{counted(self.outcomes.total(), noun)}: {parts}"

    @cached_property
    def _undone(self) -> set[tuple[str, int]]:
        """Entries that were retired only because the import that made them was undone."""
        imports = Import.objects.filter(kind=self.job.kind, state__in=(State.DONE, State.UNDONE)).order_by("id")
        retired: dict[tuple[str, int], bool] = {}
        for state, trail in imports.values_list("state", "trail"):
            for step in (step for step in trail if step["aspect"] == "fields"):
                was_out = not step["before"] or retired.get((step["model"], step["id"]), False)
                retired[step["model"], step["id"]] = state == State.UNDONE and was_out
        return {entry for entry, is_retired in retired.items() if is_retired}


def taken(record: Record, *names: str) -> dict[str, object]:
    """The cells that are filled. An empty cell leaves the stored value as it is."""
    return {name: record[name] for name in names if name in record}


def whole_numbers(record: Record, *names: str) -> dict[str, object]:
    if broken := [name for name in names if name in record and record[name] % 1]:
        raise RefusedError(f"{broken[0].replace('_', ' ').capitalize()}: {record[broken[0]]} is not a whole number.")
    return {name: int(record[name]) for name in names if name in record}
