"""What the planner answers. An answer that contradicts itself cannot be constructed."""

from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Literal, Self

from pydantic import Field, model_validator

from engine.snapshot import Order
from engine.values import Frozen, Id

Cause = Literal["no_offer", "too_late", "limit", "not_worth_it"]
"""Of a shortfall. `limit` is the budget, the storage, an offer's maximum, or a manager's pin or edit."""
Obstacle = Literal[
    "pin", "edit", "budget", "storage", "most_packs", "outage", "shelf_life", "fee", "minimum", "pack", "price"
]
"""The first five are limits. The next two make it `too_late`, and the last four make it `not_worth_it`."""


class Outcome(StrEnum):
    KEEP_CURRENT_PLAN = "KEEP_CURRENT_PLAN"
    REVISE_PLAN = "REVISE_PLAN"
    ESCALATE = "ESCALATE"


class Reason(StrEnum):
    MISSING_REQUIRED_DATA = "MISSING_REQUIRED_DATA"
    NO_FEASIBLE_SUPPLIER = "NO_FEASIBLE_SUPPLIER"
    CALCULATION_INCOMPLETE = "CALCULATION_INCOMPLETE"


class Detail(StrEnum):
    SEARCH_LIMIT_REACHED = "SEARCH_LIMIT_REACHED"


class Shortfall(Frozen):
    """Expected demand that the plan does not cover."""

    ingredient: Id
    day: date
    quantity: Decimal
    dishes: tuple[Id, ...]
    cause: Cause
    obstacle: Obstacle | None = None
    supplier: Id | None = None
    """Whose terms the obstacle is in. For a pin, the supplier that it names."""


class Unplanned(Frozen):
    """An ingredient left out because something about it is unknown."""

    ingredient: Id
    cause: Literal["unknown_stock", "unknown_demand", "unknown_usage"]
    dishes: tuple[Id, ...] = ()
    """The dishes whose demand is unknown."""
    remedy: str


class WorthCounting(Frozen):
    ingredient: Id
    value: Decimal
    """What a count made now is expected to save."""


class Answer(Frozen):
    outcome: Outcome
    reason: Reason | None = None
    detail: Detail | None = None
    message: str | None = None
    orders: tuple[Order, ...] = ()
    new_cash: Decimal = Decimal("0.00")
    shortfalls: tuple[Shortfall, ...] = ()
    unplanned: tuple[Unplanned, ...] = ()
    diagnostic: tuple[Order, ...] = ()
    """The best candidate of a search that was stopped. It is never a plan."""
    expected_waste: Decimal | None = Field(default=None, exclude_if=lambda waste: waste is None)
    """Under `economic`, the value of what is likely to spoil of the stock held, on order or in firm lines."""
    worth_counting: tuple[WorthCounting, ...] | None = Field(default=None, exclude_if=lambda asked: asked is None)
    """Under `economic`, best first. Empty when no count would pay."""

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        escalates = self.outcome is Outcome.ESCALATE
        if escalates != (self.reason is not None):
            raise ValueError("an escalation has a reason, and nothing else has")
        if escalates and (self.orders or self.new_cash or not self.message):
            raise ValueError("an escalation names its cause and buys nothing")
        if self.detail and self.reason is not Reason.CALCULATION_INCOMPLETE:
            raise ValueError("only an incomplete calculation can have reached a search limit")
        if self.diagnostic and self.reason is not Reason.CALCULATION_INCOMPLETE:
            raise ValueError("only an incomplete calculation has a diagnostic candidate")
        if any(order.order_by is None for order in self.orders):
            raise ValueError("every line of an answer says when it must be ordered")
        return self
