"""Each ingredient's stock as the pages show it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from django.http import Http404

from planning.branches.models import Branch
from planning.catalogue.models import Ingredient
from planning.counting.layout import stocked_ingredients
from planning.ledger.lots import Lot
from planning.ledger.stock import Stock
from planning.orders.selectors import Due
from planning.plans.supply import Supplies

DAYS_SHOWN = 2


@dataclass(frozen=True)
class StockItem:
    ingredient: Ingredient
    stock: Stock
    today: date
    calendar_day: date
    coming: list[Due]
    range: tuple[Decimal, Decimal] | None = None
    """What is probably there and in date, where the books' own figure would mislead."""

    @cached_property
    def look(self) -> str:
        return "estimated" if self.stock.estimated else "counted"

    @cached_property
    def needs_count(self) -> bool:
        return self.stock.needs_count

    @cached_property
    def past_date(self) -> list[Lot]:
        return [lot for lot in self.stock.lots if lot.use_by < self.calendar_day]

    @cached_property
    def past_date_quantity(self) -> Decimal:
        return sum((lot.quantity for lot in self.past_date), Decimal(0))

    @cached_property
    def next_lot(self) -> Lot | None:
        """The one to use first."""
        return next((lot for lot in self.stock.lots if lot.use_by >= self.calendar_day), None)

    @cached_property
    def freezable(self) -> list[Lot]:
        return [lot for lot in self.stock.lots if lot.use_by >= self.calendar_day and lot.can_be_frozen(self.today)]

    @cached_property
    def not_ready(self) -> Decimal:
        """What is cooking or thawing."""
        waiting = (lot for lot in self.stock.lots if not (lot.is_frozen or lot.is_ready(self.today)))
        return sum((lot.quantity for lot in waiting), Decimal(0))

    @cached_property
    def on_order(self) -> Decimal:
        return sum((due.quantity for due in self.coming), Decimal(0))

    @cached_property
    def arrivals(self) -> list[tuple[date, Decimal]]:
        """What is on order, day by day."""
        by_day = groupby(self.coming, key=lambda due: due.day)
        return [(day, sum((due.quantity for due in dues), Decimal(0))) for day, dues in by_day]

    @cached_property
    def on_order_later(self) -> Decimal:
        """After the days that a row has room for."""
        return sum((quantity for _, quantity in self.arrivals[DAYS_SHOWN:]), Decimal(0))

    @cached_property
    def next_arrivals(self) -> list[tuple[date, Decimal]]:
        return self.arrivals[:DAYS_SHOWN]


def stock_items_of(branch: Branch, supplies: Supplies | None = None) -> dict[int, StockItem]:
    """By ingredient id, in order of name."""
    supplies, days = supplies or Supplies(branch), (branch.today(), branch.calendar_day())
    ingredients = stocked_ingredients().items()
    ranges = {pk: use.doubt.wide_range for pk, use in supplies.real_use.items()}
    return {
        pk: StockItem(item, supplies.stock[pk], *days, supplies.on_order[pk], ranges.get(pk))
        for pk, item in ingredients
    }


def find_stock_item(branch: Branch, pk: int, supplies: Supplies | None = None) -> StockItem:
    if not (stock_item := stock_items_of(branch, supplies).get(pk)):
        raise Http404
    return stock_item
