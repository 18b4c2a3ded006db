"""Recipes of dishes, preps and modifiers: a row for each ingredient. A recipe in the file replaces the whole recipe."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from planning.branches.errors import RefusedError
from planning.branches.wording import amount
from planning.catalogue.models import Dish, Ingredient, Modifier
from planning.imports.loading.load import Load
from planning.imports.reading.tables import Record
from planning.imports.reading.words import key_of

Rows = list[tuple[int, Record]]


def load_recipes(load: Load) -> None:
    for name, rows in _recipes(load, "dish"):
        lines = _lines(load, name, rows)
        with load.row(rows[0][0]):
            _set(load, load.find(Dish, name), lines)
    load.sum_up("recipe")


def load_preps(load: Load) -> None:
    for name, rows in _recipes(load, "prep"):
        lines = _lines(load, name, rows)
        batch = {cell: value for _, record in reversed(rows) for cell, value in record.items()}
        with load.row(rows[0][0]):
            prep = load.find(Ingredient, name)
            if "makes" not in batch:
                raise RefusedError(f"Say how much one batch of {prep} makes.")
            _set(load, prep, lines, load.quantity(batch, "makes", prep), stocked=batch.get("stocked", False))
    load.sum_up("prep")


def load_modifiers(load: Load) -> None:
    for name, rows in _recipes(load, "modifier"):
        lines = _lines(load, name, rows)
        with load.row(rows[0][0]):
            modifier = load.look_up(Modifier, name) or Modifier(name=name)
            load.save(modifier, {})
            _set(load, modifier, lines)
    load.sum_up("modifier")


def _recipes(load: Load, subject: str) -> Iterator[tuple[str, Rows]]:
    """People write the dish's name once, above or beside its first ingredient, so an empty cell repeats it."""
    recipes: dict[str, Rows] = defaultdict(list)
    names, name = load.table.columns[subject], None
    for at, cell in enumerate(names):
        name = cell or name
        names[at] = name if load.table.columns["ingredient"][at] or load.table.columns["quantity"][at] else None
    for number, record in load.records(subject, "ingredient", "quantity"):
        recipes[key_of(record[subject])].append((number, record))
    return ((rows[0][1][subject], rows) for rows in recipes.values())


def _lines(load: Load, name: str, rows: Rows) -> dict[Ingredient, Decimal]:
    lines: dict[Ingredient, Decimal] = defaultdict(Decimal)
    for number, record in rows:
        with load.row(number):
            ingredient = load.find(Ingredient, record["ingredient"])
            quantity = load.quantity(record, "quantity", ingredient, record.get("unit", ""))
            if not quantity or (quantity < 0 and "modifier" not in record):
                raise RefusedError(f"{name} needs a quantity of {ingredient} above zero.")
            lines[ingredient] += quantity
            load.show(recipe=name, ingredient=ingredient, quantity=amount(quantity, ingredient.unit))
    return lines


def _set(
    load: Load,
    row: Dish | Ingredient | Modifier,
    lines: dict[Ingredient, Decimal],
    makes: Decimal = Decimal(1),
    *,
    stocked: bool = False,
) -> None:
    with load.counting(new=not row.recipes.exists()), load.tracking("recipe", row):
        load.editor.set_recipe(row, lines, makes, stocked)
