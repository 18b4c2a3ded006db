"""The least expected cost of goods, fees, waste and lost margin under uncertain demand. See docs/procurement.md."""

from engine.procurement.economic.searching import search

__all__ = ["search"]
