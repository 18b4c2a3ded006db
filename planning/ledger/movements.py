"""Everything that moves stock, in the order in which it happened."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import pairwise

from planning.branches.fields import to_quantity
from planning.branches.models import Branch
from planning.catalogue.recipes import RecipeBook
from planning.ledger.lots import ZERO, Part
from planning.ledger.models import Kind, StockLine
from planning.ledger.trade import TRADE_KINDS, Trade, share_between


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


def recorded_movements(branch: Branch, since: date) -> list[Movement]:
    facts = branch.facts.standing().filter(day__gte=since).exclude(kind__in=TRADE_KINDS)
    lines = StockLine.objects.filter(fact__in=facts).order_by("id")
    columns = ("fact__happened_at", "fact", "fact__kind", "fact__day", "ingredient")
    parts: dict[tuple[datetime, int, str, date, int], list[Part]] = defaultdict(list)
    for row in lines.values_list(*columns, "quantity", "use_by", "date_estimated", "cost"):
        quantity, use_by, estimated, cost = row[5:]
        unit_cost = cost / abs(quantity) if cost is not None and quantity else None
        parts[row[:5]].append(Part(quantity, use_by, estimated, unit_cost))
    return [Movement(*which, found) for which, found in parts.items()]


def sales_movements(trade: Trade, book: RecipeBook, counts: Iterable[Movement], since: date) -> Iterator[Movement]:
    """What each day's sales used of each ingredient, cut wherever a count of it fell during the day."""
    cuts: dict[tuple[date, int], list[datetime]] = defaultdict(list)
    for count in counts:
        cuts[count.day, count.ingredient_id].append(count.at)
    for day, trading in trade.days.items():
        totals = trading.totals() if day >= since else []
        usage = [(at, book.usage(sold, trading.closes, trading.modifiers_among(sold))) for at, sold in totals]
        for ingredient_id in usage[-1][1] if usage else ():
            curve = [(at, used.get(ingredient_id, ZERO)) for at, used in usage]
            ended, before = curve[-1][0], ZERO
            for at in [*sorted(cut for cut in cuts.get((day, ingredient_id), ()) if cut < ended), ended]:
                so_far = to_quantity(_used_by(at, curve))
                if so_far != before:
                    yield Movement(at, 0, Kind.SALES, day, ingredient_id, [Part(so_far - before)])
                before = so_far


def _used_by(moment: datetime, curve: list[tuple[datetime, Decimal]]) -> Decimal:
    """Between two known totals, sales are taken to be spread evenly over the time."""
    for (began, before), (ended, after) in pairwise(curve):
        if moment < ended:
            return before + (after - before) * share_between(began, moment, ended)
    return curve[-1][1]
