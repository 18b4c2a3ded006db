"""Ingredients, suppliers and dishes: a row for each, added or brought up to date by its name."""

import re
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal

from planning.branches.errors import RefusedError
from planning.branches.wording import amount, money, some_of
from planning.catalogue import services
from planning.catalogue.models import Basis, Dish, Ingredient, StorageArea, Supplier
from planning.catalogue.quantities import unit_of
from planning.catalogue.units import Unit
from planning.imports.loading.cost_categories import cost_category_of
from planning.imports.loading.cutoffs import cutoff_of
from planning.imports.loading.load import Load, Named, taken, whole_numbers
from planning.imports.loading.name_lookup import delivery_days_of, spelled, unit_for, usual_shelf_life
from planning.imports.loading.unit_conversion import add_unit, amount_in, quantity_of
from planning.imports.reading.findings import counted, quoted
from planning.imports.reading.tables import Record
from planning.imports.reading.words import key_of
from planning.ledger.new_dishes import sales_of, unforecast_dishes

CONVERSION = re.compile(r"(?:1 )?(?P<name>[^=]+?) ?= ?(?P<quantity>\d{1,7}(?:\.\d{1,6})?) ?(?P<unit>\D.*)")


def load_ingredients(load: Load) -> None:
    areas: dict[str, list[tuple[int, str, Ingredient]]] = defaultdict(list)
    undated: list[str] = []

    def fill(ingredient: Ingredient, number: int, record: Record) -> None:
        values = taken(record, "unit", "density", "category", "second_name")
        values |= cost_category_of(load, record, is_new=not ingredient.pk)
        values |= whole_numbers(record, "shelf_life_days", "usable_percent")
        values |= whole_numbers(record, "frozen_life_days", "thaw_days", "thawed_life_days")
        if ingredient.pk and Unit.named(record.get("unit", "")) == Unit.named(ingredient.unit):
            del values["unit"]
        if not ingredient.pk and "shelf_life_days" not in values:
            values["shelf_life_days"] = usual_shelf_life(load, ingredient.name)
            undated.append(ingredient.name)
        if not ingredient.pk:
            values["unit"] = spelled(
                record.get("unit") or unit_of(record.get("par", "")) or unit_for(load, ingredient.name)
            )
        load.save(ingredient, values)
        _add_units(load, ingredient, record.get("other_units", ""))
        _set_par(load, ingredient, record)
        if area := record.get("storage_area"):
            areas[key_of(area)].append((number, area, ingredient))
        rule = load.editor.branch.buying_rules.filter(ingredient=ingredient, basis=Basis.PAR).first()
        par = amount(rule.minimum, ingredient.unit) if rule and rule.minimum else "none"
        load.show(name=ingredient, unit=ingredient.unit, keeps=counted(ingredient.shelf_life_days, "day"), par=par)

    _load_each(load, Ingredient, fill)
    if undated and (days := load.table.answers.shelf_life):
        load.report.findings.notes.append(f"Taken to keep for {counted(days, 'day')}: {some_of(undated)}.")
    for rows in areas.values():
        with load.row(None):
            _shelve(load, rows[0][1], [ingredient for _, _, ingredient in rows])


def load_suppliers(load: Load) -> None:
    untimed: list[str] = []

    def fill(supplier: Supplier, number: int, record: Record) -> None:
        if not supplier.pk and not record.get("delivery_days"):
            record["delivery_days"] = delivery_days_of(load, supplier.name, number)
        if not supplier.pk and "cutoff" not in record:
            untimed.append(supplier.name)
        if "cutoff" in record:
            written = load.table.written[number].get(load.table.heading("cutoff"), "")
            record["cutoff"] = cutoff_of(
                load, supplier.name, record["cutoff"], written, supplier.cutoff if supplier.pk else None, number
            )
        if "cutoff_day" in record:
            record.setdefault("lead_days", 1)
        terms = taken(record, "email", "phone", "account_number", "delivery_days", "cutoff", "approved", "note")
        fees = _prices(record, "delivery_fee", "emergency_fee", "minimum_order")
        load.save(supplier, terms | fees | whole_numbers(record, "lead_days"))
        days, currency = " ".join(supplier.delivery_days).title(), load.editor.branch.currency
        fee, least = (money(sum_of, currency) for sum_of in (supplier.delivery_fee, supplier.minimum_order))
        load.show(name=supplier, delivers=days, order_by=f"{supplier.cutoff:%H:%M}", fee=fee, minimum=least)

    _load_each(load, Supplier, fill)
    if untimed:
        usual = Supplier().cutoff
        load.report.findings.notes.append(f"No cut-off is given for {some_of(untimed)}, so it is set to {usual:%H:%M}.")


def load_dishes(load: Load) -> None:
    def fill(dish: Dish, _: int, record: Record) -> None:
        if not dish.pk and "price" not in record:
            raise RefusedError(f"{dish} needs a price.")
        load.save(
            dish, taken(record, "expected_daily", "active", "tax_percent", "second_name") | _prices(record, "price")
        )
        if not dish.price and "price" in record:
            load.doubt([f"Is {dish} really free?"], load.number)
        load.show(name=dish, price=money(dish.price, load.editor.branch.currency))

    _load_each(load, Dish, fill)
    if sales_of(load.editor.branch).exists() and (unforecast := some_of(unforecast_dishes(load.editor.branch))):
        load.report.findings.notes.append(
            f"About how many a day of {unforecast}? Nothing is bought for a dish with no sales until you say, "
            "in a column “a day” or on the Forecast page."
        )


def _load_each(load: Load, model: type[Named], fill: Callable[[Named, int, Record], None]) -> None:
    seen: dict[str, int] = {}
    for number, record in load.records("name"):
        name = record["name"]
        with load.row(number, name):
            if (first := seen.setdefault(key_of(name), number)) != number:
                raise RefusedError(f"{quoted(name)} is in row {first} too. Keep one of the two.")
            entry = load.look_up(model, name) or model(name=name)
            with load.counting(new=not entry.pk):
                fill(entry, number, record)
    load.sum_up(str(model._meta.verbose_name))


def _prices(record: Record, *names: str) -> dict[str, object]:
    """Without trailing zeros, so that 8.400 is a price with two decimals."""
    return {name: Decimal(f"{record[name].normalize():f}") for name in names if name in record}


def _add_units(load: Load, ingredient: Ingredient, text: str) -> None:
    for part in filter(None, map(str.strip, re.split(r"[;|]|, ", text))):
        if not (found := CONVERSION.fullmatch(part)):
            raise RefusedError(f"Other units: write {quoted(part)} like “ladle = 60 ml; case = 12 each”.")
        add_unit(load, ingredient, found["name"], Decimal(found["quantity"]), found["unit"])


def _set_par(load: Load, ingredient: Ingredient, record: Record) -> None:
    """A par level of zero says that there is none any more."""
    par, most = (
        quantity_of(load, amount_in(load, record, name), ingredient) if name in record else None
        for name in ("par", "maximum")
    )
    actor, branch = load.editor.actor, load.editor.branch
    if par or most or (par == 0 and branch.buying_rules.filter(ingredient=ingredient, basis=Basis.PAR).exists()):
        basis = Basis.PAR if par or most else Basis.RECIPES
        with load.tracking("rule", ingredient):
            services.set_buying_rule(
                actor=actor, branch=branch, ingredient=ingredient, basis=basis, minimum=par, maximum=most or None
            )


def _shelve(load: Load, name: str, ingredients: list[Ingredient]) -> None:
    """Newcomers go after what the area holds, in the file's order."""
    branch = load.editor.branch
    area = next((area for area in branch.storage_areas.all() if key_of(area.name) == key_of(name)), None)
    held = {shelf.ingredient: shelf.space for shelf in area.shelves.select_related("ingredient")} if area else {}
    if newcomers := {ingredient: Decimal(1) for ingredient in ingredients if ingredient not in held}:
        area = area or StorageArea(branch=branch, name=name)
        with load.tracking("shelves", area):
            services.save_storage_area(actor=load.editor.actor, area=area, shelves=list((held | newcomers).items()))
