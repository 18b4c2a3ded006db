"""Everything that moves stock, in the order in which it happened."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal

from planning.branches.fields import to_quantity
from planning.branches.models import Branch
from planning.catalogue.recipes import Quantities, RecipeBook
from planning.ledger.fact_kinds import LotState
from planning.ledger.lots import ZERO, Part
from planning.ledger.models import FactKind, StockLine
from planning.ledger.sale_times import Times, sold_by, times_on
from planning.ledger.trade import TRADE_KINDS, Portions, Trade, TradingDay
from planning.ledger.wrong_clock import true_times

MOMENT = timedelta(microseconds=1)


@dataclass(frozen=True)
class Movement:
    at: datetime
    fact_id: int
    """0 for what was used rather than recorded, which comes before a count of the same moment."""
    kind: str
    day: date
    ingredient_id: int
    parts: list[Part]
    estimated: bool = False
    """Sales that no figure by dish stands behind."""

    @property
    def quantity(self) -> Decimal:
        return sum((part.quantity for part in self.parts), ZERO)


def in_order(movements: Iterable[Movement]) -> list[Movement]:
    return sorted(movements, key=lambda movement: (movement.at, movement.fact_id))


def recorded_movements(branch: Branch, since: date, until: datetime | None = None) -> list[Movement]:
    facts = branch.facts.in_force().filter(day__gte=since).exclude(kind__in=TRADE_KINDS)
    facts = facts.filter(happened_at__lte=until) if until else facts
    lines = StockLine.objects.filter(fact__in=facts).order_by("id")
    columns = ("fact__happened_at", "fact", "fact__kind", "fact__day", "ingredient")
    parts: dict[tuple[datetime, int, str, date, int], list[Part]] = defaultdict(list)
    of_lot = ("use_by", "date_estimated", "ready_on", "state", "days_left", "was_use_by")
    for row in lines.values_list(*columns, "quantity", "cost", *of_lot):
        quantity, cost, use_by, estimated, ready_on, state, days_left, was_use_by = row[5:]
        unit_cost = cost / abs(quantity) if cost is not None and quantity else None
        parts[row[:5]].append(
            Part(quantity, use_by, estimated, unit_cost, ready_on, LotState(state), days_left, was_use_by)
        )
    mended = true_times(branch, {pk: at for at, pk, *_ in parts})
    movements = [Movement(*which, found) for which, found in parts.items()]
    for index, movement in enumerate(movements):
        if at := mended.get(movement.fact_id):
            movements[index] = replace(movement, at=at, day=branch.business_day(at))
    return [movement for movement in movements if movement.day >= since]


def sales_movements(
    trade: Trade, book: RecipeBook, counts: Iterable[Movement], since: date, before: date = date.max
) -> Iterator[Movement]:
    """What each day's sales used of each ingredient, cut wherever a count of it fell during the day."""
    cuts: dict[date, dict[int, list[datetime]]] = defaultdict(lambda: defaultdict(list))
    for count in counts:
        cuts[count.day][count.ingredient_id].append(count.at)
    times = times_on(trade.branch, cuts)
    for day, trading in trade.days.items():
        if since <= day < before and (trading.closing is not None or trading.part_days):
            yield from _day_of_sales(day, trading, times.get(day, {}), book, cuts.get(day, {}))


def _day_of_sales(
    day: date, trading: TradingDay, times: Times, book: RecipeBook, cuts: Mapping[int, list[datetime]]
) -> Iterator[Movement]:
    def use_of(sold: Portions) -> Quantities:
        return book.usage(sold, trading.closes, trading.modifiers_among(sold))

    def movement(at: datetime, ingredient_id: int, quantity: Decimal) -> Movement:
        return Movement(at, 0, FactKind.SALES, day, ingredient_id, [Part(quantity)], trading.is_estimated)

    ended, sold = trading.totals()[-1]
    moments = {at for own in cuts.values() for at in own}
    used_by = {at: use_of(sold_by(at, trading, times)) for at in moments}
    for ingredient_id, whole in use_of(sold).items():
        before, last = ZERO, ended
        for at in sorted(cuts.get(ingredient_id, ())):
            so_far = to_quantity(used_by[at].get(ingredient_id, ZERO))
            if so_far != before:
                yield movement(min(at, last), ingredient_id, so_far - before)
            if at >= ended and so_far == to_quantity(whole):
                break
            # What the till rang up after a count made past closing must be played after that count.
            before, last = so_far, max(last, at + MOMENT)
        else:
            if rest := to_quantity(whole) - before:
                yield movement(last, ingredient_id, rest)
