"""What can be wrong with a plan."""

from datetime import date
from typing import Literal

from engine.values import Frozen, Id

Rule = Literal[
    "unknown_offer",
    "repeated_line",
    "not_approved",
    "pin",
    "packs",
    "window",
    "delivery_day",
    "cutoff",
    "order_by",
    "minimum",
    "fixed",
    "budget",
    "cash",
    "storage",
    "coverage",
    "par",
    "unknown",
]


class Violation(Frozen):
    rule: Rule
    message: str
    """In kitchen words."""
    ingredient: Id | None = None
    supplier: Id | None = None
    day: date | None = None
