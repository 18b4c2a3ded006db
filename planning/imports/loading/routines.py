"""How a prep is made, from the optional columns of a file of preps. An empty cell leaves the stored value."""

from collections.abc import Sequence
from decimal import Decimal

from planning.branches.errors import RefusedError
from planning.catalogue.models import Ingredient
from planning.imports.loading.load import Load, taken, whole_numbers
from planning.imports.reading.findings import quoted
from planning.imports.reading.tables import Record
from planning.ledger.services.prep_routines import set_routine

STEPS = {
    spelling: Decimal(step)
    for step, spellings in {
        "1": "1|1.0|1.00|1,0|whole|full|100%",
        "0.5": "0.5|0.50|.5|0,5|0,50|1/2|1⁄2|½|half|50%",
        "0.25": "0.25|.25|0,25|1/4|1⁄4|¼|quarter|25%",
    }.items()
    for spelling in spellings.split("|")
}


def routine_in(records: Sequence[Record]) -> dict[str, object]:
    """Each setting is written once, or repeated on each row. A method may have a step on each row."""
    routine: dict[str, object] = {}
    for record in records:
        values = taken(record, "station", "assumed_made") | whole_numbers(record, "lead_days")
        if "prep_days" in record:
            values["days"] = record["prep_days"]
        if "smallest_batch" in record:
            values["step"] = _step(record["smallest_batch"])
        if differing := [name for name, value in values.items() if routine.setdefault(name, value) != value]:
            what = "smallest batch" if differing[0] == "step" else differing[0].replace("_", " ")
            raise RefusedError(f"The rows of this prep differ in their {what}.")
    if steps := dict.fromkeys(record["method"] for record in records if "method" in record):
        routine["method"] = "\n".join(steps)
    return routine


def is_for_batches(routine: dict[str, object]) -> bool:
    """Any prep may have a method. The other settings are of the prep list."""
    return bool(routine.keys() - {"method"})


def load_routine(load: Load, prep: Ingredient, routine: dict[str, object], *, stocked: bool) -> None:
    with load.tracking("routine", prep):
        set_routine(actor=load.editor.actor, branch=load.editor.branch, prep=prep, **routine)
    if not stocked and is_for_batches(routine):
        load.report.findings.notes.append(f"{prep.name} is not marked as stocked, so it will not be on the prep list.")


def _step(cell: str) -> Decimal:
    if step := STEPS.get(cell.casefold().removesuffix("batch").strip()):
        return step
    raise RefusedError(f"{quoted(cell)} is not a part of a batch. Write 1, 0.5 or 0.25.")
