"""An item's supply: what is on hand, what is on order for which day, and when those two run short.

Stock and orders are read as they are now. Only the expected use comes from the plan's last run, so that no page waits
for a forecast. Pages, the API and the tools show these figures, and never work one out.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple, Self

from engine.consequences.days_of_cover import days_of_cover
from engine.explanation.contract import StockDay
from engine.projection import ZERO, Source, Supply, on_hand, project, shortage
from engine.real_use.restating import StockUncertainty, less_unrecorded
from engine.snapshot import Lot, Snapshot
from planning.branches.cache import cached
from planning.branches.models import DAY, Branch
from planning.ledger.stock import Stock, stock_and_trade
from planning.ledger.thawing import has_closed, next_pull, usable_lots
from planning.ledger.trade import Trade
from planning.orders.selectors import Due, on_order
from planning.plans.real_use import RealUse, real_use_of

# A shortage up to this far ahead is pointed out unasked.
SOON = 3 * DAY
# A run stores each day's use to three decimals, or to three figures if it is small.
ROUNDING, RELATIVE_ROUNDING = Decimal("0.0005"), Decimal("0.005")


class ExpectedUse(NamedTuple):
    """What one run expected each ingredient's days to take."""

    run: int
    snapshot: Snapshot
    days: Mapping[str, Sequence[StockDay]]


class HeldBack(NamedTuple):
    """Stock on hand that is frozen, or still cooking or thawing."""

    is_frozen: bool
    usable_from: date | None
    """None for what is cooked from frozen."""
    quantity: Decimal


class InHand(NamedTuple):
    """What the kitchen has of an item, apart from any plan. Neither stock past its date nor a late order counts."""

    on_hand: Decimal
    on_order: dict[date, Decimal]
    range: tuple[Decimal, Decimal] | None = None
    """Of what is on hand, if it is wide."""
    held_back: tuple[HeldBack, ...] = ()
    """Parts of `on_hand`."""

    @classmethod
    def of(
        cls, lots: Iterable[Lot], coming: Iterable[tuple[date, Decimal]], doubt: StockUncertainty | None = None
    ) -> Self:
        by_day: dict[date, Decimal] = {}
        for day, quantity in sorted(coming):
            by_day[day] = by_day.get(day, ZERO) + quantity
        parts: dict[tuple[bool, date | None], Decimal] = defaultdict(Decimal)
        for lot in lots:
            parts[lot.frozen, lot.usable_from] += lot.quantity or ZERO
        held_back = tuple(HeldBack(*kind, quantity) for kind, quantity in parts.items() if any(kind) and quantity)
        if doubt and not doubt.wide_range:
            return cls(doubt.book, by_day, None, held_back)  # as every other page has it
        return cls(sum(parts.values(), ZERO), by_day, doubt.wide_range if doubt else None, held_back)


class UnsentDelivery(NamedTuple):
    """A delivery that has not been sent, and still can be."""

    supplier: str
    arrives: date
    order_by: datetime | None
    fee_if_it_waits: Decimal
    order_number: int | None
    """None until it is approved."""

    @property
    def last_free_day(self) -> date:
        return self.arrives - DAY


class Shortage(NamedTuple):
    """The first day on which what is on hand and on order does not meet the expected use."""

    day: date
    quantity: Decimal
    saved_by: UnsentDelivery | None
    """The unsent delivery with which that day is not short."""
    more_on: date | None
    """If nothing saves it, the next day on which a sent order brings some."""
    can_still_order: bool = False
    """A later plan could bring it by then."""


@dataclass(frozen=True)
class Runway:
    """One item's lots and expected use, with days counted from `start`."""

    start: date
    need: list[Decimal]
    on_hand: list[Supply]
    committed: list[Supply]

    @cached_property
    def short(self) -> list[Decimal]:
        """Each day's uncovered need. An amount small enough to come from rounding the need counts as zero."""
        found, slack = [], ZERO
        for lacking, wanted in zip(shortage(self.on_hand + self.committed, self.need), self.need, strict=True):
            slack += min(ROUNDING, wanted * RELATIVE_ROUNDING)
            found.append(lacking if lacking > slack else ZERO)
        return found

    @property
    def last_day(self) -> date | None:
        """The last on which some is there and in date, before any shortage. None if there is no such day."""
        covered = project(self.on_hand + self.committed, self.need)[: int(self.days_of_cover)]
        return max((self.start + k * DAY for k, day in enumerate(covered) if day.held), default=None)

    @property
    def days_of_cover(self) -> Decimal:
        return days_of_cover(self.short, self.need)


class _ShortDays(NamedTuple):
    """Small, because Today reads every item's from the cache."""

    first: date
    quantity: Decimal
    """What the first day lacks."""
    offsets: tuple[int, ...]
    """Of every short day, from the first."""
    shelf_life_days: int


class Supplies:
    """Every item of one branch, by its id. Each part is read once, when first wanted."""

    def __init__(self, branch: Branch, use: ExpectedUse | None = None) -> None:
        self.branch, self._use = branch, use
        self.run = use.run if use else None
        """The id of the run whose expected use this is."""

    @cached_property
    def _books(self) -> tuple[dict[int, Stock], Trade]:
        return stock_and_trade(self.branch)

    @property
    def stock(self) -> dict[int, Stock]:
        return self._books[0]

    @cached_property
    def real_use(self) -> dict[int, RealUse]:
        return cached(self.branch, "real_use", lambda: real_use_of(self.branch, self.stock))

    @cached_property
    def dues(self) -> list[Due]:
        return cached(self.branch, "on_order", lambda: on_order(self.branch))

    @cached_property
    def on_order(self) -> dict[int, list[Due]]:
        """Earliest first, and empty for an item with none."""
        found = defaultdict(list)
        for due in self.dues:
            found[due.ingredient_id].append(due)
        return found

    @cached_property
    def runways(self) -> dict[int, Runway]:
        """Only where both the stock and the use are known. A plan forecasts no use of par items or of preps."""
        return {pk: runway for pk in sorted(self._forecast) if (runway := self.runway(pk))}

    def runway(self, ingredient_id: int) -> Runway | None:
        if not self._use or ingredient_id not in self._forecast:
            return None
        stock, start = self.stock[ingredient_id], self.start
        need = self._need(self._use, stock, start) if stock.quantity is not None else []
        return self.runway_at(stock, need) if need else None

    @cached_property
    def _forecast(self) -> set[int]:
        items = self._use.snapshot.ingredients if self._use else ()
        return {int(item.id) for item in items if not item.par and not item.batch}

    @cached_property
    def start(self) -> date:
        """The first day that is still to be served."""
        return self._books[1].next_day()

    @cached_property
    def _pull(self) -> date:
        return next_pull(self._books[1])

    def in_hand(self, ingredient_id: int) -> InHand | None:
        """None if its stock is unknown."""
        stock, today = self.stock[ingredient_id], self.branch.today()
        coming = ((due.counted_on_for, due.quantity) for due in self.on_order[ingredient_id] if not due.late)
        lots = self.likely_lots(stock, today)
        use = self.real_use.get(ingredient_id)
        return None if stock.quantity is None else InHand.of(lots, coming, use.doubt if use else None)

    def may_be_short(self, ingredient_id: int, day: date) -> bool:
        """False only if what is on hand and on order is known to cover that day."""
        if ingredient_id not in self._short_days:
            return True
        short = self._short_days[ingredient_id]
        return short is not None and (day - short.first).days in short.offsets

    def shortages(
        self, until: date, refills: Mapping[int, Iterable[tuple[UnsentDelivery, Decimal]]]
    ) -> dict[int, Shortage]:
        """Soonest first. `refills` gives each item's unsent deliveries, with what they bring of it."""
        soon = ((pk, short) for pk, short in self._short_days.items() if short and short.first <= until)
        found = {pk: self._shortage(pk, short, refills.get(pk, ())) for pk, short in soon}
        return dict(sorted(found.items(), key=lambda entry: entry[1].day))

    @cached_property
    def _short_days(self) -> dict[int, _ShortDays | None]:
        """Of each item that has a runway. After closing, today's use still takes stock, but is no longer a warning."""
        closed = has_closed(self.branch)
        since = self.branch.today() + DAY if closed else date.min

        def summary(runway: Runway, life: int) -> _ShortDays | None:
            days = [k for k, lacking in enumerate(runway.short) if lacking and runway.start + k * DAY >= since]
            if not days:
                return None
            first = days[0]
            return _ShortDays(runway.start + first * DAY, runway.short[first], tuple(k - first for k in days), life)

        def derive() -> dict[int, _ShortDays | None]:
            return {pk: summary(own, self.stock[pk].ingredient.shelf_life_days) for pk, own in self.runways.items()}

        return cached(self.branch, f"short_days/{self._use.run}/{closed}", derive) if self._use else {}

    def _shortage(self, pk: int, short: _ShortDays, refills: Iterable[tuple[UnsentDelivery, Decimal]]) -> Shortage:
        day, lacking = short.first, short.quantity
        in_date = [pair for pair in refills if 0 <= (day - pair[0].arrives).days < short.shelf_life_days]
        if in_date and sum(quantity for _, quantity in in_date) >= lacking * (1 - RELATIVE_ROUNDING):
            return Shortage(day, lacking, min((refill for refill, _ in in_date), key=lambda due: due.arrives), None)
        days = (due.counted_on_for for due in self.on_order[pk])
        return Shortage(day, lacking, None, min((later for later in days if later > day), default=None))

    def _need(self, use: ExpectedUse, stock: Stock, start: date) -> list[Decimal]:
        """From `start` on, without the part of that day that the books have already been charged for."""
        need = [row.need for row in use.days.get(str(stock.ingredient.pk), ()) if row.day >= start]
        if start < use.snapshot.start or not need:
            return []
        trading, part_day = self._books[1].on(start), use.snapshot.part_day
        known_until = max([stock.counted_at or trading.opens, *(at for at, _ in trading.part_days)])
        left_now = ZERO if trading.sales is not None else 1 - trading.share_served(known_until)
        left_then = 1 - part_day.share if part_day and use.snapshot.start == start else 1
        return [need[0] * left_now / left_then if left_now < left_then else need[0], *need[1:]]

    def runway_at(self, stock: Stock, need: list[Decimal]) -> Runway:
        """As in a plan, a lot past its date and an overdue delivery are not relied on."""
        life, start = stock.ingredient.shelf_life_days, self.start
        committed = [
            Supply(first + life - 1, Source.COMMITTED, first, due.quantity)
            for due in self.on_order[stock.ingredient.pk]
            if (first := (due.counted_on_for - start).days) >= 0
        ]
        return Runway(start, need, [on_hand(lot, start) for lot in self.likely_lots(stock, start)], committed)

    def likely_lots(self, stock: Stock, start: date) -> list[Lot]:
        """Those that can be used from `start` on, less what has probably gone unrecorded."""
        use = self.real_use.get(stock.ingredient.pk)
        return less_unrecorded(
            list(usable_lots(stock, start, self._pull)), use.doubt.unrecorded if use else ZERO, start
        )
