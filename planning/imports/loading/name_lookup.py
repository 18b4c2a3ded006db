"""The entry that a name in a file stands for: one that exists, one that it is a slip for, or a new one."""

from collections.abc import Callable
from contextlib import suppress
from datetime import time
from decimal import Decimal
from functools import partial

from planning.branches.errors import RefusedError
from planning.catalogue.models import Dish, Ingredient, Supplier
from planning.catalogue.units import COUNT, MASS, VOLUME, Unit
from planning.imports.loading.cutoffs import cutoff_of
from planning.imports.loading.load import AlreadyReportedError, Load, Named
from planning.imports.reading import cells, dates
from planning.imports.reading.findings import Problem, quoted
from planning.imports.till.queue import likeliest

NEW = "new"
STOCKED_IN = {"gram": "kg", "milligram": "kg", "kilogram": "kg", "ounce": "lb", "pound": "lb", "dozen": "each"}
SPELLED = {"gram": "g", "kilogram": "kg", "pound": "lb", "milliliter": "ml", "liter": "L", COUNT: COUNT}


def find(load: Load, model: type[Named], name: str, add: Callable[[], Named] | None = None) -> Named:
    """With `add`, a name that is like no other becomes a new entry."""
    if found := load.look_up(model, name):
        load.revive(found)
        return found
    if load.is_spoiled(name):
        raise AlreadyReportedError
    noun, like = str(model._meta.verbose_name), similar(load, model, name)
    advice = f"Do you mean {like}?" if like else "Which one is it?"
    if not load.names_of(model) and not add:
        raise RefusedError(
            f"There is no {noun} called {quoted(name)}. Import the {model._meta.verbose_name_plural} first."
        )
    question = Problem(
        asks=f"{noun} {name}",
        cause=f"There is no {noun} called {quoted(name)}. {advice}",
        row=load.number,
        choices=({like: like} if like else {}) | ({NEW: f"A new {noun}: add it"} if add else {}),
        among=noun,
        answer=NEW if add and not like else None,
    )

    if add and load.answer(question, str) == NEW:
        return add()

    def named(reply: str) -> Named:
        if not (meant := load.look_up(model, reply)):
            raise RefusedError(f"There is none called {quoted(reply)} either.")
        return meant

    return load.answer(question, named)


def similar(load: Load, model: type[Named], name: str) -> str:
    names = load.names_of(model)
    return names.get(likeliest(name, names) or 0, "")


def add_ingredient(load: Load, name: str, measured_in: str, category: str = "") -> Ingredient:
    """`measured_in` is a unit that the file shows for it, if any."""
    values = {
        "shelf_life_days": usual_shelf_life(load, name, category),
        "unit": stock_unit(measured_in) or unit_for(load, name),
    }
    return load.add(Ingredient(name=name), values)


def add_dish(load: Load, name: str, price: Decimal | None) -> Dish:
    if price is None:
        question = Problem(asks=f"price of {name}", cause=f"What does the new dish {name} sell for?", row=load.number)
        price = load.answer(question, lambda reply: cells.read_money(reply, None))
    return load.add(Dish(name=name), {"price": Decimal(f"{price.normalize():f}")})


def add_supplier(load: Load, name: str) -> Supplier:
    terms: dict[str, object] = {}
    with suppress(AlreadyReportedError):
        terms["delivery_days"] = delivery_days_of(load, name)
    cause = f"By what time must you order from {name}, on the day before a delivery?"
    with suppress(AlreadyReportedError):
        terms["cutoff"] = load.answer(Problem(asks=f"cut-off of {name}", cause=cause), partial(_cutoff, load, name))
    # An open question stops the import. Until then, stand-ins let the rows raise their own questions.
    return load.add(Supplier(name=name), {"delivery_days": ["mon"], **terms})


def delivery_days_of(load: Load, name: str, row: int | None = None) -> list[str]:
    cause = f"On which days does the new supplier {name} deliver? Write them like Mon-Fri, or Tue Thu."
    return load.answer(Problem(asks=f"delivery days of {name}", cause=cause, row=row), cells.read_weekdays)


def unit_for(load: Load, name: str) -> str:
    load.wait_for_column("unit")
    question = Problem(asks=f"unit of {name}", cause=f"{name} needs a unit, such as kg, L or each.", row=load.number)
    return load.answer(question, spelled)


def spelled(unit: str) -> str:
    """KG and kilos are kept as kg."""
    return SPELLED.get(Unit.named(unit).name, unit)


def usual_shelf_life(load: Load, name: str, category: str = "") -> int:
    """While the question is open a stand-in is given, so that later rows and files can raise theirs."""
    if category and len(set(load.table.columns["category"]) - {None}) > 1:
        return _shelf_life_in(load, category, name)
    if load.table.answers.shelf_life is None:
        cause = f"{name} has no shelf life. For how many days should such ingredients be taken to keep?"
        load.report.findings.ask("shelf_life", cause, row=load.number)
        return 1
    return load.table.answers.shelf_life


def _shelf_life_in(load: Load, category: str, example: str) -> int:
    """One figure for meat and tins alike would have a plan buy a month's mince."""
    usual = load.table.answers.shelf_life
    question = Problem(
        asks=f"shelf life of {category}",
        cause=f"How long do the new items under {category} keep, such as {example}? Write it like 3 days, or 6 months.",
        answer=str(usual) if usual else None,
    )
    with suppress(AlreadyReportedError):
        return load.answer(question, _whole_days)
    return 1


def _whole_days(reply: str) -> int:
    if (days := int(cells.read_days(reply, None))) < 1:
        raise RefusedError("It must be a day or more.")
    return days


def stock_unit(measured_in: str) -> str:
    unit = Unit.named(measured_in)
    if unit.base in (MASS, VOLUME, COUNT):
        return STOCKED_IN.get(unit.name, COUNT if unit.base == COUNT else "L")
    return unit.name


def _cutoff(load: Load, name: str, reply: str) -> time:
    return cutoff_of(load, name, dates.read_time(cells.split_cutoff(reply)[0]).replace(tzinfo=None), reply)
