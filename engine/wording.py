"""Figures, days and lists as a message says them."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Context, Decimal

THREE_DIGITS = Context(prec=3)
WIDE = Context(prec=60)
TENTH, THOUSANDTH = Decimal("0.1"), Decimal("0.001")
MOST_LISTED = 5
COUNTED = {"each", "ea", "pc", "pcs", "piece", "pieces", "ct", "count", "unit", "units"}

Money = Callable[[Decimal], str]
"""Writes an amount in a message. A snapshot names no currency, so a caller that knows it passes its own."""


def rounded(value: Decimal) -> Decimal:
    """To three decimals, but a pinch of saffron never becomes zero."""
    return THREE_DIGITS.plus(value) if abs(value) < TENTH else WIDE.quantize(value, THOUSANDTH)


def roughly(quantity: Decimal) -> Decimal:
    """For what rests on a forecast: to three figures, and never coarser than a whole unit."""
    return quantity.quantize(Decimal(1).scaleb(min(quantity.adjusted() - 2, 0)), ROUND_HALF_UP)


def about(quantity: Decimal) -> Decimal:
    """For a cook, who reads 0.57 kg and 8.1 L where `roughly` has 0.569 and 8.07."""
    if quantity >= 10:
        return roughly(quantity)
    return quantity.quantize(Decimal(1).scaleb(quantity.adjusted() - 1), ROUND_HALF_UP)


def figure(value: Decimal) -> str:
    return f"{rounded(value).normalize():f}"


def amount(value: Decimal, unit: str) -> str:
    """Things that are counted take no unit: "540 Eggs", never "540 each Eggs"."""
    return figure(value) if unit in ("", "each") else f"{figure(value)} {unit}"


def is_counted(unit: str) -> bool:
    return unit.casefold() in COUNTED


def whole_amount(quantity: Decimal | int, unit: str) -> str:
    """For stock and for forecasts, which recipes leave in fractions. Nobody holds 335.452 eggs."""
    if not is_counted(unit):
        return amount(Decimal(quantity), unit)
    whole = Decimal(quantity).quantize(Decimal(1), ROUND_HALF_UP, WIDE)
    if quantity and not whole:
        return f"{'under' if quantity > 0 else 'just under'} {amount(Decimal(quantity > 0), unit)}"
    return amount(whole, unit)


def between(low: Decimal, high: Decimal, unit: str) -> str:
    """Such as "3.5 to 6 kg"."""
    least, most = rough_ends(low, high, unit)
    return whole_amount(most, unit) if least == most else f"{figure(least)} to {whole_amount(most, unit)}"


def rough_ends(low: Decimal, high: Decimal, unit: str) -> tuple[Decimal, Decimal]:
    """Both go to two figures of the higher one."""
    step = Decimal(1).scaleb(min(high.adjusted() - 1, 0))
    least, most = (end.quantize(max(step, Decimal(1)) if is_counted(unit) else step) for end in (low, high))
    return least, most


def to_places(value: float | Decimal, places: int) -> Decimal:
    """For an estimate of money, with its currency's places."""
    return Decimal(f"{value:.{places}f}")


def with_cents(value: Decimal, places: int = 2) -> Decimal:
    """The currency's decimals, and more only where the price has them."""
    cents = to_places(value, places)
    return cents if cents == value else value.normalize()


def money(value: Decimal) -> str:
    return f"{with_cents(value):f}"


def weekday(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def moment(when: datetime) -> str:
    return f"{when:%H:%M} on {weekday(when.date())}"


def listed(names: Iterable[object]) -> str:
    shown = list(names)
    if len(shown) > MOST_LISTED:
        shown[MOST_LISTED - 1 :] = [f"{len(shown) - MOST_LISTED + 1} others"]
    every = list(map(format, shown))
    return " and ".join(filter(None, [", ".join(every[:-1]), *every[-1:]]))
