"""Figures as a card writes them."""

from decimal import ROUND_HALF_UP, Decimal

from engine.consequences.card import Figure
from engine.wording import TENTH, WIDE, Money

UNKNOWN = "unknown"


def tenths(value: Decimal) -> str:
    return f"{value.quantize(TENTH, ROUND_HALF_UP, WIDE).normalize(WIDE) + 0:,f}"


def counted(value: Decimal | int, thing: str) -> str:
    number = tenths(Decimal(value))
    return f"{number} {thing}{'' if number == '1' else 's'}"


def percent(share: Decimal | None) -> str:
    return UNKNOWN if share is None else f"{tenths(share * 100)}%"


def signed(value: Decimal, size: str) -> str:
    return f"{'+' if value > 0 else '−' if value < 0 else ''}{size}"


def money_figure(
    key: str, label: str, value: Decimal | None, money: Money, note: str, slack: Decimal | None = None
) -> Figure:
    """A gain or a loss."""
    text = UNKNOWN if value is None else signed(value, money(abs(value)))
    return Figure(key=key, label=label, value=value, text=text, note=note, slack=slack)


def cash_figure(value: Decimal, money: Money, note: str) -> Figure:
    return Figure(key="cash_out", label="Cash going out", value=value, text=money(value), note=note)


def portions_figure(value: Decimal | None, note: str) -> Figure:
    whole = None if value is None else value.to_integral_value(ROUND_HALF_UP)
    text = UNKNOWN if whole is None else signed(whole, f"{abs(whole):,f}")
    return Figure(key="portions", label="Portions", value=value, text=text, note=note, slack=Decimal(5))
