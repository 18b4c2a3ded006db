"""The `cash` objective: the least new cash that covers expected demand, proved exactly."""

from engine.procurement.cash.model import Task
from engine.procurement.cash.searching import first_gap, search

__all__ = ["Task", "first_gap", "search"]
