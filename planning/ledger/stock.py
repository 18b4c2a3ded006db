"""Stock, derived by replaying the facts in the order in which they happened."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal

from planning.branches.fields import to_quantity
from planning.branches.models import Branch
from planning.catalogue.models import Dish, Ingredient
from planning.catalogue.recipes import RecipeBook
from planning.ledger.lots import ZERO, Lot, Lots
from planning.ledger.models import Kind, StockLine
from planning.ledger.trade import Trade

Parts = list[tuple[Decimal, date | None]]
"""Quantities, each with its use-by date if one was given."""


@dataclass(frozen=True)
class Count:
    at: datetime
    counted: Decimal
    book: Decimal | None
    """What the books said then. None for a first count."""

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


@dataclass(frozen=True)
class Movement:
    at: datetime
    fact_id: int
    """0 for what sales used, which comes before a count of the same moment."""
    kind: str
    day: date
    ingredient_id: int
    parts: Parts


def stock_of(branch: Branch, trade: Trade | None = None) -> dict[int, Stock]:
    """Every ingredient's stock now, by its id."""
    stock = {item.pk: Stock(item, Lots(item.shelf_life_days)) for item in Ingredient.objects.all()}
    movements = _recorded_movements(branch)
    counts = [movement for movement in movements if movement.kind == Kind.COUNT]
    first_day = min((movement.day for movement in counts), default=date.max)
    trade, book = trade or Trade.load(branch, since=first_day), RecipeBook.load()
    movements += _usage(trade, book, counts, first_day)
    for movement in sorted(movements, key=lambda movement: (movement.at, movement.fact_id)):
        _apply(movement, stock[movement.ingredient_id])

    missing = trade.missing_days(first_day)
    menu = Dish.objects.filter(active=True).values_list("pk", flat=True)
    for ingredient_id in {ingredient_id for dish_id in menu for ingredient_id in book.current(dish_id)}:
        if counted_at := stock[ingredient_id].counted_at:
            stock[ingredient_id].missing_days = [day for day in missing if trade.on(day).closes > counted_at]
    return stock


def _recorded_movements(branch: Branch) -> list[Movement]:
    lines = StockLine.objects.filter(fact__branch=branch, fact__retraction=None).order_by("id")
    columns = ("fact__happened_at", "fact", "fact__kind", "fact__day", "ingredient", "quantity", "use_by")
    parts: dict[tuple[datetime, int, str, date, int], Parts] = defaultdict(list)
    for at, fact_id, kind, day, ingredient_id, quantity, use_by in lines.values_list(*columns):
        parts[at, fact_id, kind, day, ingredient_id].append((quantity, use_by))
    return [Movement(*which, found) for which, found in parts.items()]


def _usage(trade: Trade, book: RecipeBook, counts: Iterable[Movement], since: date) -> Iterator[Movement]:
    """What each day's sales used, cut wherever a count fell during the day."""
    cuts: dict[date, set[datetime]] = defaultdict(set)
    for count in counts:
        cuts[count.day].add(count.at)
    for day, trading in trade.days.items():
        if day < since:
            continue
        ended = max([trading.closes, *(at for at, _ in trading.part_days)])
        before: dict[int, Decimal] = {}
        for at in sorted({cut for cut in cuts[day] if cut < ended} | {ended}):
            so_far = book.usage(trading.sold_by(at), trading.closes)
            for ingredient_id, total in so_far.items():
                if used := to_quantity(total) - to_quantity(before.get(ingredient_id, ZERO)):
                    yield Movement(at, 0, Kind.SALES, day, ingredient_id, [(used, None)])
            before = so_far


def _apply(movement: Movement, stock: Stock) -> None:
    holding, day = stock.holding, movement.day
    stock.estimated = movement.kind != Kind.COUNT
    if movement.kind == Kind.COUNT:
        book = holding.total if stock.counts else None
        holding.count(movement.parts, day)
        stock.counts.append(Count(movement.at, holding.total, book))
        return
    for quantity, use_by in movement.parts:
        match movement.kind:
            case Kind.RECEIPT:
                holding.receive(quantity, day, use_by)
            case Kind.RETURN:
                holding.send_back(quantity, use_by)
            case Kind.WASTE:
                holding.discard(quantity, use_by)
            case Kind.SALES if quantity > 0:
                holding.use(quantity, day)
            case Kind.CORRECTION if quantity < 0:
                holding.discard(-quantity, use_by)
            case _:  # a correction upward, or a running total that went down
                holding.find(abs(quantity), day, use_by)
