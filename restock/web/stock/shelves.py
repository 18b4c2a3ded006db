"""Each ingredient's stock as the pages show it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.http import Http404

from planning.branches.models import Branch
from planning.catalogue.models import Ingredient
from planning.counting.layout import stocked_ingredients
from planning.ledger.lots import Lot
from planning.ledger.stock import Stock, stock_of
from planning.orders.models import OrderLine
from planning.orders.selectors import commitments


@dataclass(frozen=True)
class Holding:
    ingredient: Ingredient
    stock: Stock
    today: date
    coming: list[OrderLine]

    @property
    def look(self) -> str:
        return "estimated" if self.stock.estimated else "counted"

    @property
    def needs_count(self) -> bool:
        return self.stock.quantity is None or self.stock.quantity < 0

    @property
    def past_date(self) -> list[Lot]:
        return [lot for lot in self.stock.lots if lot.use_by < self.today]

    @property
    def past_date_quantity(self) -> Decimal:
        return sum((lot.quantity for lot in self.past_date), Decimal(0))

    @property
    def next_lot(self) -> Lot | None:
        """The one to use first."""
        return next((lot for lot in self.stock.lots if lot.use_by >= self.today), None)

    @property
    def on_order(self) -> Decimal:
        return sum((line.quantity_to_come for line in self.coming), Decimal(0))


def holdings_of(branch: Branch) -> dict[int, Holding]:
    """By ingredient id, in order of name."""
    ingredients, stock, today = stocked_ingredients(), stock_of(branch), branch.today()
    holdings = {pk: Holding(item, stock[pk], today, []) for pk, item in ingredients.items()}
    for line in commitments(branch):
        if line.ingredient_id in holdings:
            holdings[line.ingredient_id].coming.append(line)
    return holdings


def find_holding(branch: Branch, pk: int) -> Holding:
    if not (holding := holdings_of(branch).get(pk)):
        raise Http404
    return holding
