"""Stored quantities in the unit that a cook would say: 200 g, not 0.2 kg."""

from contextlib import suppress
from decimal import Context, Decimal

from planning.branches.local import amount, money, unit_word
from planning.branches.wording import plain
from planning.catalogue.models import Ingredient
from planning.catalogue.units import MissingConversionError, Unit, convert, rate_of

SMALLER = {"kilogram": ("g", 1000), "liter": ("ml", 1000), "pound": ("oz", 16), "gallon": ("fl oz", 128)}
LARGER = {"gram": "kg", "milliliter": "L"}


def readable(quantity: Decimal, unit: str) -> str:
    if abs(quantity) >= 1000 and (larger := LARGER.get(Unit.named(unit).name)):
        return amount(quantity / 1000, larger)
    return amount(*_in_smaller_unit(quantity, unit))


def as_typed(quantity: Decimal | None, unit: str) -> str:
    """For a field. It is not rounded, so saving it untouched changes nothing."""
    if quantity is None:
        return ""
    quantity, unit = _in_smaller_unit(quantity, unit)
    return f"{plain(quantity)} {unit}"


def as_written(quantity: Decimal, item: Ingredient, unit: str) -> str:
    figure, unit = in_written_unit(quantity, item, unit)
    return f"{plain(figure)} {unit}"


def in_written_unit(quantity: Decimal, item: Ingredient, unit: str) -> tuple[Decimal, str]:
    """A recipe line in the unit that it was typed in, with the fewest digits that give the stored quantity back."""
    with suppress(MissingConversionError):
        if unit and (rate := rate_of(unit, item)):
            for digits in range(1, 13):
                figure = round(Context(digits).divide(quantity, rate), 6)
                if convert(figure, unit, item) == quantity:
                    return figure, unit
    return _in_smaller_unit(quantity, item.unit)


def unit_price(price: Decimal, unit: str, currency: str) -> str:
    """The price of a gram would round to nothing, so it is given by the kilo."""
    larger = LARGER.get(Unit.named(unit).name)
    return f"{money(price * 1000 if larger else price, currency)} / {larger or unit_word(unit)}"


def _in_smaller_unit(quantity: Decimal, unit: str) -> tuple[Decimal, str]:
    smaller, so_many = SMALLER.get(Unit.named(unit).name, (unit, 1))
    return (quantity * so_many, smaller) if 0 < abs(quantity) < 1 else (quantity, unit)
