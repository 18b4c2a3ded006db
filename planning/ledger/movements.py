"""Everything that moves stock, in the order in which it happened."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from planning.branches.fields import to_quantity
from planning.branches.models import Branch
from planning.catalogue.recipes import RecipeBook
from planning.ledger.lots import ZERO, Part
from planning.ledger.models import Kind, StockLine
from planning.ledger.trade import Trade


@dataclass(frozen=True)
class Movement:
    at: datetime
    fact_id: int
    """0 for what was used rather than recorded, which comes before a count of the same moment."""
    kind: str
    day: date
    ingredient_id: int
    parts: list[Part]

    @property
    def quantity(self) -> Decimal:
        return sum((part.quantity for part in self.parts), ZERO)


def in_order(movements: Iterable[Movement]) -> list[Movement]:
    return sorted(movements, key=lambda movement: (movement.at, movement.fact_id))


def recorded_movements(branch: Branch) -> list[Movement]:
    lines = StockLine.objects.filter(fact__branch=branch, fact__retraction=None).order_by("id")
    columns = ("fact__happened_at", "fact", "fact__kind", "fact__day", "ingredient")
    parts: dict[tuple[datetime, int, str, date, int], list[Part]] = defaultdict(list)
    for row in lines.values_list(*columns, "quantity", "use_by", "date_estimated", "cost"):
        quantity, use_by, estimated, cost = row[5:]
        unit_cost = cost / abs(quantity) if cost is not None and quantity else None
        parts[row[:5]].append(Part(quantity, use_by, estimated, unit_cost))
    return [Movement(*which, found) for which, found in parts.items()]


def sales_movements(trade: Trade, book: RecipeBook, counts: Iterable[Movement], since: date) -> Iterator[Movement]:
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
            sold = trading.sold_by(at)
            so_far = book.usage(sold, trading.closes, trading.modifiers_among(sold))
            for ingredient_id, total in so_far.items():
                if used := to_quantity(total) - to_quantity(before.get(ingredient_id, ZERO)):
                    yield Movement(at, 0, Kind.SALES, day, ingredient_id, [Part(used)])
            before = so_far
