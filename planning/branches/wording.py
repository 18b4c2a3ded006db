"""Numbers and dates as a kitchen writes them, in English. `local` has them in the reader's language."""

from collections.abc import Iterable
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, partial

from babel.numbers import get_currency_symbol

from engine import wording
from engine.wording import whole_amount as whole_amount
from planning.branches.currency import places_of

# The locale data spells these out as codes, though everyone who pays in them knows the sign.
SIGNS = {"SGD": "S$", "MYR": "RM"}
QUARTER = Decimal("0.25")


def plain(number: Decimal | int) -> str:
    """Without trailing zeros or an exponent."""
    return f"{Decimal(number).normalize():f}"


def amount(quantity: Decimal | int, unit: str) -> str:
    return wording.amount(Decimal(quantity), unit)


def describe_pack(name: str, size: Decimal, unit: str, words: str = "") -> str:
    """The supplier's own `words` for what a pack holds stand in for its size."""
    holds = words or amount(size, unit)
    return f"{name} ({holds})" if name and name.casefold() not in words.casefold() else holds


def recorded_amount(quantity: Decimal | int, unit: str) -> str:
    """For a fact. Half a cabbage was entered by a person, and stays. Any finer fraction came from the books."""
    return whole_amount(quantity, unit) if Decimal(quantity) % QUARTER else amount(quantity, unit)


@cache
def money_sign(currency: str) -> str:
    """What stands before the figure. A currency that has only its code gets a space after it."""
    sign = SIGNS.get(currency) or get_currency_symbol(currency, "en")
    return f"{sign} " if sign == currency else sign


def money(value: Decimal | int, currency: str) -> str:
    rounded = Decimal(value).quantize(Decimal(10) ** -places_of(currency), ROUND_HALF_UP)
    return f"{'−' if rounded < 0 else ''}{money_sign(currency)}{abs(rounded):,f}"


def rough_money(value: Decimal, currency: str) -> str:
    """For an estimate, which has no small change once it reaches ten."""
    return money(value, currency) if value < 10 else f"{money_sign(currency)}{value:,.0f}"


def money_in(currency: str) -> wording.Money:
    """For the engine's messages, since a snapshot names no currency."""
    return partial(money, currency=currency)


def short_day(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b}"


def span(first: date, last: date) -> str:
    return short_day(first) if first == last else f"{short_day(first)} to {short_day(last)}"


def some_of(names: Iterable[object]) -> str:
    return wording.listed(names)
