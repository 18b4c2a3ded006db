"""The figures behind a plan card."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field, NaiveDatetime

from engine.sampled_stock import Waste
from engine.snapshot import FixedLine
from engine.values import Frozen, Id

ExtraCause = Literal["pack", "busy_day", "record", "minimum", "discount", "fee", "later_days", "kept"]
"""Why a line brings more than is needed.

`record` is suppliers' short and late deliveries, and `busy_day` includes doubt about the stock. `fee` includes a
delivery's work. `kept` is what a fresh plan would drop, though that was not worth a new version.
"""


class Extra(Frozen):
    cause: ExtraCause
    quantity: Decimal


class Line(Frozen):
    """Why a line is bought. A result that release 0.1.0 stored has no field from `needed` on."""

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
    """What is bought beyond the expected need."""
    fixed: bool
    short: Decimal = Decimal(0)
    """The part of `need` that stays uncovered. need − usable − coming − other_lines − short + spare = quantity."""
    basis: Literal["recipes", "usage", "par"] = "recipes"
    """Where `need` comes from. For a par item it is the level to fill up to."""
    over_maximum: Decimal | None = None
    """What a par item's stock reaches, if whole packs take that past its maximum."""
    needed: Decimal | None = None
    """The part of `quantity` that expected demand takes by `needed_until`. None unless it is bought by forecast."""
    needed_until: date | None = None
    """The day before the supplier's next delivery or the plan's next line, or its last good day if sooner."""
    after_other_lines: bool = False
    """The plan brings more of it by then, and `needed` is what that leaves."""
    extras: tuple[Extra, ...] = ()
    """All the rest of `quantity`, the largest part first. A line that is set by hand has none."""
    lasts_until: date | None = None
    """The last day on which expected demand takes any of it."""
    over_a_month: bool = False
    spoils: Decimal = Decimal(0)
    """How much of it is likely to spoil, if that is a tenth or more."""
    saves: Decimal | None = None
    """Of a firm line that spoils or lasts over a month: what its last pack is expected to save."""
    saves_on_smaller_pack: Decimal | None = None
    """The same, against the best order of a smaller pack. None if the supplier has none."""


class Alternative(Frozen):
    """The best way to do without a delivery: other suppliers' lines, or none and a wait."""

    changes: tuple[FixedLine, ...]
    """The firm lines that would differ. The delivery's own have 0 packs."""
    cash_saved: Decimal
    """The cash that is not spent now. Most of it is spent later."""
    extra_cost: Decimal
    """The change in expected avoidable cost: prices, fees, waste and lost margin."""
    nearly_as_good: bool
    next_chance: date | None
    """The supplier's following delivery day."""
    runs_short: dict[Id, date] = Field(default_factory=dict)
    """The ingredients that would newly run short at expected demand before more could come, and when."""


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
    minimum: Decimal = Decimal(0)
    alternative: Alternative | None = None
    """Only for a firm delivery that is padded to its minimum."""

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


class Position(Frozen):
    """What an ingredient has before the plan buys any."""

    on_hand: Decimal
    """All that is in date, whether or not it will be used in time."""
    expiring: Decimal
    """The part of it that passes its date unused, at expected demand."""
    expires: date | None
    """The first such date."""
    on_order: dict[date, Decimal]
    daily: Decimal
    """The expected use on an open day, over the next seven or up to the last of them that uses any."""


class DishRisk(Frozen):
    dish: Id
    chance: Decimal
    """Of running out before an order placed at the next run could arrive."""
    day: date
    """The day on which that is most likely."""


class Surplus(Frozen):
    """Committed stock that will spoil unused at expected demand, whenever its date falls."""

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
    batches: int | float
    """A fraction only for a prep that is made in part batches."""


class Explanation(Frozen):
    deliveries: tuple[Delivery, ...]
    stock: dict[Id, tuple[StockDay, ...]]
    """Every ingredient whose stock and demand are known."""
    expected_waste: Decimal
    """The value of what is likely to spoil of the stock held, on order or in firm lines, whenever its date falls."""
    risks: tuple[DishRisk, ...]
    surpluses: tuple[Surplus, ...] = ()
    bring_forward: tuple[BringForward, ...] = ()
    making: tuple[Making, ...] = ()
    restock_from: dict[Id, date] = Field(default_factory=dict)
    """By ingredient, the first day that an order left to a later run can reach."""
    positions: dict[Id, Position] = Field(default_factory=dict)
    """Of each ingredient in `stock`."""
    waste: tuple[Waste, ...] = ()
    """The items of `expected_waste`."""
    schedule: tuple[tuple[Id, date], ...] | None = None
    """The deliveries after the window that the `economic` search counts on, by supplier and day."""

    @property
    def firm_cash(self) -> Decimal:
        return sum((delivery.total for delivery in self.deliveries if delivery.firm), Decimal(0))

    @property
    def outlook_cash(self) -> Decimal:
        return sum((delivery.total for delivery in self.deliveries if not delivery.firm), Decimal(0))
