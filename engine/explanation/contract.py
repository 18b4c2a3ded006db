"""The figures behind a plan card."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field, NaiveDatetime

from engine.values import Frozen, Id


class Line(Frozen):
    """Why a line is bought: "need 26 kg to Friday, 7 usable, 12 coming, so 3 × 2.5 kg"."""

    offer: Id
    ingredient: Id
    packs: int
    quantity: Decimal
    cost: Decimal
    until: date
    """The last day that it is bought for."""
    need: Decimal
    """Expected use from `start` to `until`."""
    usable: Decimal
    """Stock on hand that is still good when it is needed."""
    coming: Decimal
    """Commitments that arrive in time to be used."""
    other_lines: Decimal
    """What the plan's other lines bring toward the same need."""
    spare: Decimal
    """What is bought beyond the expected need: whole packs, a minimum, or cover for a busy day."""
    fixed: bool
    short: Decimal = Decimal(0)
    """The part of `need` that stays uncovered. need − usable − coming − other_lines − short + spare = quantity."""
    basis: Literal["recipes", "usage", "par"] = "recipes"
    """Where `need` comes from. For a par item it is the level to fill up to."""
    over_maximum: Decimal | None = None
    """What a par item's stock reaches, if whole packs take that past its maximum."""


class Delivery(Frozen):
    """One supplier's lines with one arrival date."""

    supplier: Id
    arrives: date
    order_by: NaiveDatetime
    firm: bool
    add_on: bool
    lines: tuple[Line, ...]
    goods: Decimal
    delivery_fee: Decimal
    emergency_fee: Decimal

    @property
    def total(self) -> Decimal:
        return self.goods + self.delivery_fee + self.emergency_fee


class StockDay(Frozen):
    """One ingredient on one day, at expected demand."""

    day: date
    need: Decimal
    committed: Decimal
    """Arrives that day from orders already placed."""
    proposed: Decimal
    """Arrives that day from this plan."""
    short: Decimal
    expired: Decimal
    left_on_hand: Decimal
    """The three `left_` figures split the closing stock by where it came from."""
    left_committed: Decimal
    left_proposed: Decimal


class DishRisk(Frozen):
    dish: Id
    chance: Decimal
    """Of running out before an order placed at the next run could arrive."""
    day: date
    """The day on which that is most likely."""


class Surplus(Frozen):
    """Committed stock that the window does not need."""

    ingredient: Id
    quantity: Decimal


class BringForward(Frozen):
    """Long-life goods that would lift a cheaper supplier's delivery to its minimum."""

    supplier: Id
    arrives: date
    ingredients: tuple[Id, ...]
    goods: Decimal
    saving: Decimal


class Making(Frozen):
    """Batches of a stocked prep that the plan buys the ingredients for."""

    prep: Id
    day: date
    batches: int


class Explanation(Frozen):
    deliveries: tuple[Delivery, ...]
    stock: dict[Id, tuple[StockDay, ...]]
    """Every ingredient whose stock and demand are known."""
    expected_waste: Decimal
    """In money, over the window."""
    risks: tuple[DishRisk, ...]
    surpluses: tuple[Surplus, ...] = ()
    bring_forward: tuple[BringForward, ...] = ()
    making: tuple[Making, ...] = ()
    restock_from: dict[Id, date] = Field(default_factory=dict)
    """By ingredient, the first day that an order left to a later run can reach."""

    @property
    def firm_cash(self) -> Decimal:
        return sum((delivery.total for delivery in self.deliveries if delivery.firm), Decimal(0))

    @property
    def outlook_cash(self) -> Decimal:
        return sum((delivery.total for delivery in self.deliveries if not delivery.firm), Decimal(0))
