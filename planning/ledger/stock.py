"""Stock now: the latest checkpoint that still holds, and the facts since."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal

from planning.branches.fields import to_quantity
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Dish, Ingredient
from planning.catalogue.recipes import RecipeBook
from planning.ledger.books import Assumed, Books, Count, apply
from planning.ledger.checkpoints import Position, advance, latest_position
from planning.ledger.fact_kinds import DAILY_USAGE, FactKind
from planning.ledger.lots import ZERO, Lot, Part
from planning.ledger.movements import Movement, in_order, recorded_movements
from planning.ledger.trade import Trade


@dataclass(kw_only=True)
class Stock(Books):
    ingredient: Ingredient
    missing_days: list[date] = field(default_factory=list)
    """Days since the last count whose sales are unknown."""
    daily_usage: Decimal | None = None
    """For an item bought by usage: what a day's service takes beyond the recipes. None until two counts tell."""

    @property
    def counted_at(self) -> datetime | None:
        return self.counts[-1].at if self.counts else None

    @property
    def quantity(self) -> Decimal | None:
        """What the books hold, past its date or not. None is unknown; below zero asks for a count."""
        return self.inventory.total if self.counts and not self.missing_days else None

    @property
    def assumed_batch(self) -> Assumed | None:
        """The latest that the quantity rests on. A count since has replaced any earlier one."""
        since = (batch for batch in reversed(self.assumed) if not self.counted_at or batch.at > self.counted_at)
        return next((batch for batch in since if batch.change > 0), None)

    @property
    def needs_count(self) -> bool:
        return self.quantity is None or self.quantity < 0

    @property
    def lots(self) -> list[Lot]:
        """First to expire first."""
        return sorted((lot for lot in self.inventory.lots if lot.quantity), key=lambda lot: lot.use_by)

    @property
    def frozen_lots(self) -> list[Lot]:
        return [lot for lot in self.lots if lot.is_frozen]

    @property
    def frozen(self) -> Decimal:
        return sum((lot.quantity for lot in self.frozen_lots), ZERO)


def stock_of(branch: Branch, trade: Trade | None = None, *, counts_since: date = date.max) -> dict[int, Stock]:
    """Every ingredient's stock now, by its id. Of the counts before `counts_since`, only the latest are listed."""
    return stock_and_trade(branch, trade, counts_since=counts_since)[0]


def stock_and_trade(
    branch: Branch, trade: Trade | None = None, *, counts_since: date = date.max
) -> tuple[dict[int, Stock], Trade]:
    """With the trade that the stock was worked out from, which reaches back to today at least."""
    ingredients, book = Ingredient.objects.in_bulk(), RecipeBook.load()
    position = latest_position(branch, by=counts_since)
    trade = advance(branch, position, book, trade=trade)
    return _stock_at(position, ingredients, book, trade), trade


def stock_after(branch: Branch, day: date, book: RecipeBook) -> dict[int, Stock]:
    """As that business day ended. A count made the next morning, before anything else moved, is of that stock."""
    ingredients, position = Ingredient.objects.in_bulk(), latest_position(branch, by=day + DAY)
    trade = advance(branch, position, book, to=day + DAY)
    opens, moved = branch.service(day + DAY)[0], set()
    for movement in in_order(recorded_movements(branch, day + DAY, until=opens)):
        if movement.kind != FactKind.COUNT:
            moved.add(movement.ingredient_id)
        elif (pk := movement.ingredient_id) not in moved and pk in position.books:
            position.books[pk].play([movement], by_usage=pk in position.by_usage)
    return _stock_at(position, ingredients, book, trade)


def _stock_at(
    position: Position, ingredients: dict[int, Ingredient], book: RecipeBook, trade: Trade
) -> dict[int, Stock]:
    stock = {pk: Stock(**vars(position.books[pk]), ingredient=item) for pk, item in ingredients.items()}
    for pk in position.by_usage & stock.keys():
        _estimate_usage(stock[pk], trade, until=min(position.day, trade.next_day()))
    menu = Dish.objects.filter(active=True).values_list("pk", flat=True)
    for pk in {pk for dish_id in menu for pk in book.draws(("dish", dish_id))} & stock.keys():
        if counted_at := stock[pk].counted_at:
            stock[pk].missing_days = [day for day in position.missing_days if trade.on(day).closes > counted_at]
    return stock


def _estimate_usage(stock: Stock, trade: Trade, until: date) -> None:
    stock.daily_usage = _learned_usage(stock.recent_counts(), trade)
    for movement in in_order([*stock.unplayed, *_estimated_use(stock, trade, until)]):
        apply(movement, stock)
    stock.unplayed = []


def _learned_usage(counts: Sequence[Count], trade: Trade) -> Decimal | None:
    """What went missing between the counts, over the days of service between them. Less than a day tells nothing."""
    if not counts:
        return None
    days = sum((share for _, share in trade.service_between(counts[0].at, counts[-1].at)), ZERO)
    gone = -sum((count.variance or ZERO for count in counts[1:]), ZERO)
    return to_quantity(max(ZERO, gone) / days) if days >= 1 else None


def _estimated_use(stock: Stock, trade: Trade, until: date) -> Iterator[Movement]:
    """Of the days served since the last count. The next day's use is a need of the plan, so it is not taken here."""
    if stock.daily_usage and stock.counted_at:
        for day, share in trade.service_between(stock.counted_at, trade.on(until).opens):
            used = [Part(to_quantity(stock.daily_usage * share))]
            yield Movement(trade.on(day).closes, 0, DAILY_USAGE, day, stock.ingredient.pk, used)
