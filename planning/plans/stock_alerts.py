"""Stock that needs attention: lots at or past their date, and balances that need a count."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple, Self

from planning.branches.models import DAY, Branch
from planning.catalogue.recipes import RecipeBook
from planning.ledger.stock import Stock


class ItemLabel(NamedTuple):
    pk: int
    name: str
    unit: str


class DatedLot(NamedTuple):
    item: ItemLabel
    quantity: Decimal
    estimated: bool
    use_by: date
    date_estimated: bool
    is_frozen: bool


class ItemToCount(NamedTuple):
    item: ItemLabel
    below_zero: Decimal | None
    lacks_sales: bool


@dataclass(frozen=True)
class StockAlerts:
    is_empty: bool
    """The restaurant has not been set up."""
    past_date: list[DatedLot]
    use_first: list[DatedLot]
    missing_days: list[date]
    """Those whose sales some stock figure is waiting for."""
    to_count: list[ItemToCount]
    """Never counted or below zero, and then those that missing sales have made unknown."""

    @property
    def has_unknowns(self) -> bool:
        """A balance below zero is in doubt, but is still planned for."""
        return any(doubt.below_zero is None for doubt in self.to_count)

    @classmethod
    def of(cls, branch: Branch, stocks: dict[int, Stock]) -> Self:
        today, preps = branch.calendar_day(), RecipeBook.load(prep__isnull=False)
        kept = [own for own in stocks.values() if preps.is_kept_in_stock(own.ingredient)]
        lots, doubts = [], []
        for stock in kept:
            item, quantity = _item(stock), stock.quantity
            if stock.needs_count:
                doubts.append(ItemToCount(item, quantity, bool(stock.missing_days)))
            for lot in stock.lots if quantity is not None else ():
                lots.append(
                    DatedLot(item, lot.quantity, stock.estimated, lot.use_by, lot.date_estimated, lot.is_frozen)
                )
        lots.sort(key=lambda lot: lot.use_by)
        return cls(
            is_empty=not kept,
            past_date=[lot for lot in lots if lot.use_by < today],
            use_first=[lot for lot in lots if today <= lot.use_by <= today + DAY],
            missing_days=sorted({day for stock in kept for day in stock.missing_days}),
            to_count=sorted(doubts, key=lambda doubt: doubt.lacks_sales),
        )


def _item(stock: Stock) -> ItemLabel:
    return ItemLabel(stock.ingredient.pk, str(stock.ingredient), stock.ingredient.unit)
