"""How finely to state a quantity that rests on a forecast."""

from decimal import ROUND_HALF_UP, Decimal


def roughly(quantity: Decimal) -> Decimal:
    """To three figures, and never coarser than a whole unit."""
    return quantity.quantize(Decimal(1).scaleb(min(quantity.adjusted() - 2, 0)), ROUND_HALF_UP)
