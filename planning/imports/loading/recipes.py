"""Recipes of dishes, preps and modifiers: a row for each ingredient. A file's recipe replaces the whole of the old."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from planning.branches.errors import RefusedError
from planning.branches.fields import to_quantity
from planning.branches.wording import some_of
from planning.catalogue.amounts import readable
from planning.catalogue.costing import Costs
from planning.catalogue.models import Dish, Ingredient, Modifier
from planning.catalogue.plausibility import batch_doubt, food_cost_doubt, portion_doubt
from planning.catalogue.quantities import unit_of
from planning.catalogue.recipes import RecipeBook
from planning.catalogue.units import is_measure
from planning.imports.loading.load import AlreadyReportedError, Load
from planning.imports.loading.name_lookup import add_dish, add_ingredient, find
from planning.imports.loading.routines import is_for_batches, load_routine, routine_in
from planning.imports.loading.unit_conversion import amount_in, quantity_of
from planning.imports.reading.amounts import is_bare, with_unit
from planning.imports.reading.findings import ABOUT_A_COLUMN, Problem, quoted
from planning.imports.reading.heading_units import portions_in
from planning.imports.reading.numbers import read_number
from planning.imports.reading.remarks import batch_in
from planning.imports.reading.tables import Record
from planning.imports.reading.words import key_of

PORTIONS = re.compile(r"(?:serves |makes )?([\d.]+) ?(?:servings?|portions?|covers?|pax|people|plates?|portionen)?")


@dataclass
class Recipe:
    """As the file has it."""

    name: str
    row: int
    lines: list[tuple[int, Record]] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    """Those of its lines, and of a row above them that only names it."""
    is_whole: bool = True

    def cell(self, name: str) -> object:
        """Written once, or repeated on each row."""
        values = list(dict.fromkeys(record[name] for record in self.records if name in record))
        if len(values) > 1:
            what = "yield" if name.startswith("makes") else name.replace("_", " ")
            raise RefusedError(f"The rows of {self.name} differ in their {what}: {some_of(values)}.")
        return values[0] if values else None

    @property
    def makes(self) -> str:
        return with_unit(str(self.cell("makes") or ""), str(self.cell("makes_unit") or ""))


@dataclass
class Lines:
    quantities: dict[Ingredient, Decimal] = field(default_factory=dict)
    units: dict[Ingredient, str] = field(default_factory=dict)
    rows: dict[Ingredient, int] = field(default_factory=dict)


def load_recipes(load: Load) -> None:
    recipes = _recipes(load, "dish")
    # A batch that is measured in litres or kilos is a prep, which the dishes may take.
    preps = [recipe for recipe in recipes if _is_a_prep(load, recipe)]
    for recipe in preps:
        _load_prep(load, recipe)
    dishes = {dish: recipe.row for recipe in recipes if recipe not in preps and (dish := _load_dish(load, recipe))}
    costs, currency = Costs.load(book := RecipeBook.load()), load.editor.branch.currency
    for dish, row in dishes.items():
        load.doubt([food_cost_doubt(dish, book.current(dish.pk), costs, currency)], row)
    _sum_up(load, "recipe", recipes)


def load_preps(load: Load) -> None:
    for recipe in (recipes := _recipes(load, "prep")):
        _load_prep(load, recipe)
    _sum_up(load, "prep", recipes)


def load_modifiers(load: Load) -> None:
    for recipe in (recipes := _recipes(load, "modifier")):
        lines = _lines(load, recipe)
        with load.row(recipe.row):
            if recipe.is_whole:
                modifier = load.look_up(Modifier, recipe.name) or Modifier(name=recipe.name)
                load.save(modifier, {})
                _set(load, modifier, lines)
    _sum_up(load, "modifier", recipes)


def _recipes(load: Load, subject: str) -> list[Recipe]:
    recipes: dict[str, Recipe] = {}
    for number, record in load.table.records():
        name, is_sound = record.get(subject), load.table.is_sound(number, record)
        is_line = "ingredient" in record or "quantity" in record
        missing = [part for part in (subject, "ingredient", "quantity") if part not in record]
        if is_line and missing:
            load.report.findings.refuse(f"The {missing[0]} is missing.", number)
        if isinstance(name, str):
            recipe = recipes.setdefault(key_of(name), Recipe(name, number))
            recipe.is_whole &= is_sound and not (is_line and missing)
            recipe.records += [record] if is_sound else []
            recipe.lines += [(number, record)] if is_sound and not missing else []
    return [recipe for recipe in recipes.values() if recipe.lines]


def _is_a_prep(load: Load, recipe: Recipe) -> bool:
    units = (unit_of(record.get("makes", "")) or record.get("makes_unit", "") for record in recipe.records)
    return any(map(is_measure, units)) and not load.look_up(Dish, recipe.name)


def _load_dish(load: Load, recipe: Recipe) -> Dish | None:
    lines = _lines(load, recipe)
    with load.row(recipe.row):
        price = recipe.cell("menu_price")
        dish = find(
            load, Dish, recipe.name, lambda: add_dish(load, recipe.name, price if isinstance(price, Decimal) else None)
        )
        portions = _portions(load, recipe)
        if recipe.is_whole:
            lines.quantities = {item: to_quantity(quantity / portions) for item, quantity in lines.quantities.items()}
            # Three kilos for twenty are better shown as 150 g.
            lines.units = lines.units if portions == 1 else {}
            _set(load, dish, lines)
            return dish
    return None


def _load_prep(load: Load, recipe: Recipe) -> None:
    with load.row(recipe.row, recipe.name):
        if not recipe.makes:
            raise RefusedError(f"Say how much one batch of {recipe.name} makes.")
        prep = find(load, Ingredient, recipe.name, lambda: add_ingredient(load, recipe.name, unit_of(recipe.makes)))
        makes = quantity_of(load, recipe.makes, prep)
        lines = _lines(load, recipe)
        load.number = recipe.row
        if recipe.is_whole:
            routine = routine_in(recipe.records)
            _set(load, prep, lines, makes, stocked=_is_stocked(recipe, prep, routine), routine=routine)


def _is_stocked(recipe: Recipe, prep: Ingredient, routine: dict[str, object]) -> bool:
    """Where the file does not say, a prep stays as it is, and a new one is stocked if the file says where or when."""
    if (stated := recipe.cell("stocked")) is not None:
        return bool(stated)
    if prep.recipes.exists():
        return RecipeBook.load(prep=prep).version(("prep", prep.pk)).stocked
    return is_for_batches(routine)


def _portions(load: Load, recipe: Recipe) -> Decimal:
    """How many the file's quantities are for."""
    if stated := portions_in(load.table.heading("quantity")):
        return Decimal(stated)
    if not (makes := recipe.makes.casefold()):
        # A dish that goes by such a name already, as a platter may, is sold whole.
        is_its_name = batch_in([recipe.name]) and recipe.name in load.names_of(Dish).values()
        said = batch_in([*load.table.title, "" if is_its_name else recipe.name])
        return _ask_portions(load, recipe, f"The file says {quoted(said)} of {recipe.name}.") if said else Decimal(1)
    heading, found = load.table.heading("makes"), PORTIONS.fullmatch(makes)
    # Under "Yield", a bare 85 or 0.85 may be what is left after trimming.
    could_be_a_share = "yield" in heading.casefold() and is_bare(makes)
    if found and (number := read_number(found[1], "point")) >= 1 and not (could_be_a_share and 50 <= number <= 100):
        return number
    return _ask_portions(load, recipe, f"{recipe.name} has {quoted(recipe.makes)} under {quoted(heading)}.")


def _ask_portions(load: Load, recipe: Recipe, reason: str) -> Decimal:
    cause = f"{reason} How many portions do its quantities make?"
    return load.answer(Problem(asks=f"portions of {recipe.name}", cause=cause, row=recipe.row), _above_zero)


def _above_zero(reply: str) -> Decimal:
    if (number := read_number(reply, "point")) <= 0:
        raise RefusedError("It must be more than none.")
    return number


def _lines(load: Load, recipe: Recipe) -> Lines:
    lines, read = Lines(), 0
    for number, record in recipe.lines:
        with load.row(number):
            ingredient, text = _line(load, record)
            quantity = quantity_of(load, text, ingredient)
            if not quantity or (quantity < 0 and "modifier" not in record):
                raise RefusedError(f"{recipe.name} needs a quantity of {ingredient} above zero.")
            lines.quantities[ingredient] = lines.quantities.get(ingredient, Decimal(0)) + quantity
            lines.units.setdefault(ingredient, unit_of(text.removeprefix("-")))
            lines.rows.setdefault(ingredient, number)
            read += 1
    recipe.is_whole &= read == len(recipe.lines)
    return lines


def _line(load: Load, record: Record) -> tuple[Ingredient, str]:
    if not any(map(str.isnumeric, record["quantity"])):
        raise RefusedError(f"{quoted(record['quantity'])} is not a quantity. Write it like 5 g.")
    name, text = record["ingredient"], amount_in(load, record, "quantity", record.get("unit", ""))
    # Where a grid's other headings have units, one without cannot be taken to be in the item's own.
    is_odd_one_out = "column" in record and (any(load.table.columns["unit"]) or not load.look_up(Ingredient, name))
    if is_bare(text) and is_odd_one_out:
        cause = f"What are the figures under {quoted(record['column'])} in: g, ml, each…?"
        unit = load.report.findings.reply_to(Problem(asks=f"{ABOUT_A_COLUMN}{record['column']} is in", cause=cause))
        if not unit:
            find(load, Ingredient, name, lambda: add_ingredient(load, name, "each"))
            raise AlreadyReportedError
        text = with_unit(text, unit)
    return find(load, Ingredient, name, lambda: add_ingredient(load, name, unit_of(text.removeprefix("-")))), text


def _set(
    load: Load,
    row: Dish | Ingredient | Modifier,
    lines: Lines,
    makes: Decimal = Decimal(1),
    *,
    stocked: bool = False,
    routine: dict[str, object] | None = None,
) -> None:
    with load.counting(new=not row.recipes.exists()), load.tracking("recipe", row):
        load.editor.set_recipe(row, lines.quantities, makes, stocked, lines.units)
        if routine and isinstance(row, Ingredient):
            load_routine(load, row, routine, stocked=stocked)
    for item, quantity in lines.quantities.items():
        load.show(recipe=row, ingredient=item, quantity=readable(quantity, item.unit))
        if isinstance(row, Ingredient):
            load.doubt([batch_doubt(row, makes, item, quantity)], lines.rows[item])
        else:
            load.doubt([portion_doubt(row, item, quantity)], lines.rows[item])


def _sum_up(load: Load, noun: str, recipes: list[Recipe]) -> None:
    findings = load.report.findings
    if findings.odd_rows and (broken := [recipe.name for recipe in recipes if not recipe.is_whole]):
        findings.notes.append(
            f"A recipe with a line missing would mislead, so all of it is left out: {some_of(broken)}."
        )
    load.sum_up(noun)
