"""Stock, derived by replaying the facts in the order in which they happened."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal

from planning.branches.fields import to_quantity
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Basis, Dish, Ingredient
from planning.catalogue.recipes import RecipeBook
from planning.ledger.lots import ZERO, Lot, Lots, Part
from planning.ledger.models import Kind
from planning.ledger.movements import Movement, in_order, recorded_movements, sales_movements
from planning.ledger.trade import Trade

# Usage is learned over this long, and not from less than a day's service.
LEARNING_PERIOD = 56 * DAY
TALLIED = (Kind.SALES, Kind.WASTE, Kind.CORRECTION)


@dataclass(frozen=True)
class Count:
    at: datetime
    counted: Decimal
    book: Decimal | None
    """What the books said then. None for a first count."""
    used: Decimal
    """By sales and batches since the count before, going by the recipes."""
    wasted: Decimal
    corrected: Decimal

    @property
    def variance(self) -> Decimal | None:
        return None if self.book is None else self.counted - self.book


@dataclass
class Stock:
    ingredient: Ingredient
    holding: Lots
    counts: list[Count] = field(default_factory=list)
    estimated: bool = False
    """It has moved since it was last counted."""
    missing_days: list[date] = field(default_factory=list)
    """Days since the last count whose sales are unknown."""
    moved: dict[str, Decimal] = field(default_factory=lambda: defaultdict(Decimal))
    """Since the last count, by kind of fact."""
    daily_usage: Decimal | None = None
    """For an item bought by usage: what a day's service takes beyond the recipes. None until two counts tell."""

    @property
    def counted_at(self) -> datetime | None:
        return self.counts[-1].at if self.counts else None

    @property
    def quantity(self) -> Decimal | None:
        """What the books hold, past its date or not. None is unknown; below zero asks for a count."""
        return self.holding.total if self.counts and not self.missing_days else None

    @property
    def lots(self) -> list[Lot]:
        """First to expire first."""
        return sorted((lot for lot in self.holding.lots if lot.quantity), key=lambda lot: lot.use_by)


def stock_of(branch: Branch, trade: Trade | None = None) -> dict[int, Stock]:
    """Every ingredient's stock now, by its id."""
    stock = {item.pk: Stock(item, Lots(item.shelf_life_days)) for item in Ingredient.objects.all()}
    recorded = recorded_movements(branch)
    counts = [movement for movement in recorded if movement.kind == Kind.COUNT]
    first_day = min((movement.day for movement in counts), default=date.max)
    trade, book = trade or Trade.load(branch, since=first_day), RecipeBook.load()
    movements = defaultdict(list)
    for movement in in_order([*recorded, *sales_movements(trade, book, counts, first_day)]):
        movements[movement.ingredient_id].append(movement)
    by_usage = set(branch.buying_rules.filter(basis=Basis.USAGE).values_list("ingredient", flat=True))
    for ingredient_id, own in movements.items():
        _replay(stock[ingredient_id], own, trade if ingredient_id in by_usage else None)

    missing = trade.missing_days(first_day)
    menu = Dish.objects.filter(active=True).values_list("pk", flat=True)
    for ingredient_id in {ingredient_id for dish_id in menu for ingredient_id in book.draws(("dish", dish_id))}:
        if counted_at := stock[ingredient_id].counted_at:
            stock[ingredient_id].missing_days = [day for day in missing if trade.on(day).closes > counted_at]
    return stock


def _replay(stock: Stock, movements: Sequence[Movement], learn_from: Trade | None) -> None:
    counted = max((index + 1 for index, movement in enumerate(movements) if movement.kind == Kind.COUNT), default=0)
    for movement in movements[:counted]:
        _apply(movement, stock)
    since = movements[counted:]
    if learn_from:
        stock.daily_usage = _learned_usage(stock.counts, learn_from)
        since = in_order([*since, *_estimated_use(stock, learn_from)])
    for movement in since:
        _apply(movement, stock)


def _learned_usage(counts: Sequence[Count], trade: Trade) -> Decimal | None:
    """What went missing between the recent counts, over the days of service between them."""
    if not counts:
        return None
    first = max((index for index, count in enumerate(counts) if count.at <= counts[-1].at - LEARNING_PERIOD), default=0)
    days = sum((share for _, share in trade.service_between(counts[first].at, counts[-1].at)), ZERO)
    gone = -sum((count.variance or ZERO for count in counts[first + 1 :]), ZERO)
    return to_quantity(max(ZERO, gone) / days) if days >= 1 else None


def _estimated_use(stock: Stock, trade: Trade) -> Iterator[Movement]:
    """Of the days served since the last count. The next day's use is a need of the plan, so it is not taken here."""
    if stock.daily_usage and stock.counted_at:
        for day, share in trade.service_between(stock.counted_at, trade.on(trade.next_day()).opens):
            used = [Part(to_quantity(stock.daily_usage * share))]
            yield Movement(trade.on(day).closes, 0, Kind.ESTIMATE, day, stock.ingredient.pk, used)


def _apply(movement: Movement, stock: Stock) -> None:
    holding, day = stock.holding, movement.day
    stock.estimated = movement.kind != Kind.COUNT
    if movement.kind == Kind.COUNT:
        book = holding.total if stock.counts else None
        holding.count(movement.parts, day)
        stock.counts.append(Count(movement.at, holding.total, book, *(stock.moved.pop(k, ZERO) for k in TALLIED)))
        return
    if movement.kind in TALLIED:
        stock.moved[movement.kind] += movement.quantity
    elif movement.kind == Kind.BATCH and movement.quantity < 0:
        stock.moved[Kind.SALES] -= movement.quantity
    for part in movement.parts:
        match movement.kind, part.quantity > 0:
            case Kind.RECEIPT | Kind.TRANSFER_IN | Kind.BATCH, True:
                holding.receive(part, day)
            case Kind.RETURN, _:
                holding.send_back(part.quantity, part.use_by)
            case (Kind.WASTE | Kind.TRANSFER_OUT, _) | (Kind.CORRECTION, False):
                holding.discard(abs(part.quantity), part.use_by)
            case (Kind.SALES, True) | (Kind.BATCH, False):
                holding.use(abs(part.quantity), day)
            case Kind.ESTIMATE, _:
                holding.use(max(ZERO, min(part.quantity, holding.total)), day)
            case _:  # a correction upward, or a running total that went down
                holding.find(replace(part, quantity=abs(part.quantity)), day)
