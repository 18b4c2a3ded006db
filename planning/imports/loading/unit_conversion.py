"""A row's amounts in its ingredient's own unit. A conversion that nobody has given is asked for, and kept."""

from collections.abc import Callable
from decimal import Decimal

from planning.branches.errors import RefusedError
from planning.catalogue import services
from planning.catalogue.models import Ingredient
from planning.catalogue.plausibility import unit_doubt
from planning.catalogue.quantities import read_quantity
from planning.catalogue.units import COUNT, MASS, VOLUME, MissingConversionError, Unit
from planning.imports.loading.load import Load
from planning.imports.reading.amounts import is_bare, with_unit
from planning.imports.reading.findings import Problem, quoted
from planning.imports.reading.remarks import measure_in
from planning.imports.reading.tables import Record

MOST_UNITS_IN_A_CELL = 4


def amount_in(load: Load, record: Record, name: str, unit: str = "") -> str:
    """A bare figure takes `unit`, or else the one that its item's name or the file's title shows."""
    if is_bare(record[name]):
        unit = unit or former_unit(load, record) or _unit_in_name(load, record) or _unit_in_title(load, name)
    return with_unit(record[name], unit)


def former_unit(load: Load, record: Record) -> str:
    named = load.entry(Ingredient, record.get("ingredient") or record.get("name") or "")
    return named.unit if named and named.merged_into_id else ""


def quantity_of(load: Load, text: str, ingredient: Ingredient) -> Decimal:
    size = converted(
        load, ingredient, lambda: read_quantity(text.removeprefix("-"), ingredient, load.country, mark=".")
    )
    return -size if text.startswith("-") else size


def converted(load: Load, ingredient: Ingredient, read: Callable[[], Decimal]) -> Decimal:
    for _ in range(MOST_UNITS_IN_A_CELL):
        try:
            return read()
        except MissingConversionError as error:
            _learn(load, ingredient, error.unit)
    return read()


def add_unit(load: Load, ingredient: Ingredient, name: str, quantity: Decimal, unit: str) -> None:
    actor, branch = load.editor.actor, load.editor.branch
    with load.tracking("units", ingredient):
        services.save_kitchen_unit(
            actor=actor, branch=branch, ingredient=ingredient, name=name, quantity=quantity, unit=unit
        )


def _unit_in_name(load: Load, record: Record) -> str:
    name = record.get("ingredient", "")
    return "" if load.entry(Ingredient, name) else measure_in([name])


def _unit_in_title(load: Load, name: str) -> str:
    if not (unit := measure_in(load.table.title)):
        return ""
    heading = load.table.heading(name)
    figures = f"the figures under {quoted(heading)}" if heading else "the figures"
    question = Problem(
        asks=f"unit of the title for {name}",
        cause=f"The title mentions {unit}. Are {figures} in {unit}, where they have no unit?",
        choices={"yes": f"Yes, in {unit}", "no": "No, in each item's own unit"},
    )
    return unit if load.answer(question, str) == "yes" else ""


def _learn(load: Load, ingredient: Ingredient, unit: str) -> None:
    """People know what an egg weighs, and not how many eggs a gram is."""
    theirs, own = Unit.named(unit), Unit.named(ingredient.unit)
    if {theirs.base, own.base} == {MASS, VOLUME}:
        one, measure = "L", "kg"
    elif theirs.base in (MASS, VOLUME):
        one, measure = ingredient.unit, theirs.base
    else:
        one, measure = COUNT if theirs.base == COUNT else theirs.name, ingredient.unit

    def size(reply: str) -> Decimal:
        scale = Ingredient(name=ingredient.name, unit=measure, density=ingredient.density)
        if not (quantity := read_quantity(reply, scale, load.country)):
            raise RefusedError("It must be more than nothing.")
        return quantity

    what = f"one {ingredient}" if one == COUNT else f"1 {one} of {ingredient}"
    cause = f"How many are in {what}?" if measure == COUNT else f"How much is {what}, in {measure}?"
    heading = next(
        (load.table.heading(name) for name in ("quantity", "par") if unit in load.table.heading(name).lower()), ""
    )
    cause += f" It is the unit of “{heading}”." if heading and one == theirs.name else ""
    question = Problem(asks=f"{one} of {ingredient}", cause=cause, row=load.number)
    quantity = load.answer(question, size)
    add_unit(load, ingredient, one, quantity, measure)
    if theirs.base not in (MASS, VOLUME):
        load.doubt([unit_doubt(ingredient, "piece" if one == COUNT else one, quantity)], load.number)
