"""The least expected cost of goods, fees, waste and lost margin under uncertain demand. See docs/planning.md."""

from engine.procurement.economic.searching import search

__all__ = ["search"]
