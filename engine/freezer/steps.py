"""Amounts that a cook can weigh out."""

from decimal import Decimal

from engine.wording import is_counted

PARTS = 5


def kitchen_step(amount: Decimal, unit: str) -> Decimal:
    """The largest of … 0.1, 0.5, 1, 5, 10 … that goes into `amount` five times. What is counted comes whole."""
    if is_counted(unit):
        return Decimal(1)
    most = amount / PARTS
    power = Decimal(10) ** most.adjusted()
    return 5 * power if most >= 5 * power else power
