"""Running the demo's kitchen through whole days, by moving its clock and calling the ordinary services."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from random import Random

from django.db.models import Max
from django.utils import timezone

from planning.branches.errors import RefusedError
from planning.branches.models import DAY, Branch, User
from planning.branches.revisions import locked
from planning.catalogue.models import Dish, Ingredient
from planning.demo import cooks, guests
from planning.demo.full_sample import HEAVY_HAND
from planning.demo.habit import ZERO, Habit
from planning.ledger.fact_kinds import Tally
from planning.ledger.journal import Item
from planning.ledger.models import FactKind
from planning.ledger.notes import PAST_ITS_DATE
from planning.ledger.services.sales import record_sales, record_sold_out
from planning.ledger.services.stock import record_count, record_waste
from planning.ledger.stock import Stock, stock_of
from planning.ledger.trade import Trade
from planning.orders.arrivals import Arrival
from planning.orders.selectors import orders_due
from planning.orders.services.placing import record_outside_purchase
from planning.orders.services.receiving import receive_delivery
from planning.tills.services import stop_reading

DELIVERIES, MORNING, PREP = time(7, 30), time(8), time(9)
A_LITTLE = timedelta(minutes=20)
COUNT_WEEKDAYS = (2, 6)
MISHAPS = ("Dropped on the pass", "Left out too long", "Spoilt at the bottom of the box")


def set_clock(branch: Branch, moment: datetime) -> None:
    if not branch.is_demo:
        raise RefusedError("Only a demo's clock can be moved.")
    branch.clock_offset = moment - timezone.now()
    branch.save(update_fields=["clock_offset"])


def on(branch: Branch, day: date, clock: time) -> datetime:
    return branch.moment(datetime.combine(day, clock))


def next_key(branch: Branch) -> str:
    """Under the lock. Every fact moves the revision on, so no two share a key."""
    return f"demo/{branch.revision}"


def as_counted(ingredient: Ingredient, quantity: Decimal) -> Item:
    """Rounded as a cook would write it down."""
    return Item(ingredient, round(max(quantity, Decimal(0)), 0 if ingredient.unit == "each" else 1))


def _really_left(held: Stock, day: date) -> Decimal:
    """What is good for tomorrow, less what a heavy hand has used since the last count."""
    unrecorded = HEAVY_HAND.get(held.ingredient.name, ZERO) * abs(held.moved.get(Tally.USED, ZERO))
    return max(sum((lot.quantity for lot in held.lots if lot.use_by > day), ZERO) - unrecorded, ZERO)


@dataclass
class Takings:
    deliveries: int = 0
    preps: int = 0
    portions: int = 0
    sold_out: list[Dish] = field(default_factory=list)
    binned: list[Item] = field(default_factory=list)


class Trader:
    """With `routine` the crew also orders by habit and counts. Without it, only what a visitor sent arrives."""

    def __init__(self, branch: Branch, *, manager: User, staff: User, routine: bool) -> None:
        self.branch, self.manager, self.staff, self.routine = branch, manager, staff, routine
        self.habit, self.takings = Habit(branch), Takings()

    def trade_until(self, end: datetime) -> Takings:
        """Trade each day that lacks its sales, and the last one up to `end` without them. The clock stops at `end`.

        It is one transaction, so no worker or page ever sees the clock in the past.
        """
        branch = self.branch
        with locked(branch):
            stop_reading(branch, None)  # the stand-in till would sell the same guests again
            last = branch.business_day(end)
            for day in self._days_before(last):
                self._open(day, end, cooking=True)
                self._close(day, counting=day.weekday() in COUNT_WEEKDAYS or day == last - DAY)
            # The last day's preps are left for the visitor, unless its guests have gone.
            self._open(last, end, cooking=end >= branch.service(last)[1])
            set_clock(branch, end)
        return self.takings

    def _days_before(self, last: date) -> list[date]:
        counts = self.branch.facts.filter(kind=FactKind.COUNT).order_by("day")
        first = counts.values_list("day", flat=True).first() or last
        trade = Trade.load(self.branch, since=first)
        days = (first + k * DAY for k in range((last - first).days))
        return [day for day in days if trade.on(day).lacks_sales or day >= self.branch.today()]

    def _go(self, day: date, moment: datetime) -> None:
        """Never to before what was entered for that day, or a visitor's count would swallow a later delivery."""
        entered = self.branch.facts.filter(day=day, kind=FactKind.COUNT).aggregate(last=Max("happened_at"))["last"]
        set_clock(self.branch, max(moment, entered or moment))

    def _open(self, day: date, end: datetime, *, cooking: bool) -> None:
        if (vans := on(self.branch, day, DELIVERIES)) <= end:
            self._go(day, vans)
            self._receive(day)
        if cooking and self.habit.preps:
            self._go(day, on(self.branch, day, PREP))
            self.takings.preps += cooks.make_preps(self.habit, self.staff, day)
        suppliers = sorted(set(self.habit.usual.values()), key=lambda supplier: supplier.cutoff) if self.routine else []
        for supplier in suppliers:
            arrives, cutoff = day + max(1, supplier.lead_days) * DAY, on(self.branch, day, supplier.cutoff)
            if cutoff < end and (goods := self.habit.order(supplier, day, arrives)):
                self._go(day, cutoff - A_LITTLE)
                record_outside_purchase(
                    actor=self.manager,
                    branch=self.branch,
                    supplier=supplier,
                    arrives=arrives,
                    goods=goods,
                    key=f"demo/order/{day}/{supplier.pk}",
                    delivery_fee=supplier.delivery_fee,
                    note="Phoned in.",
                )

    def _receive(self, day: date) -> None:
        for order in orders_due(self.branch, by=day):
            due = [line for line in order.lines.all() if line.packs_to_come and line.due <= day]
            receive_delivery(
                actor=self.staff,
                branch=self.branch,
                supplier=order.supplier,
                order=order,
                arrivals=[Arrival.as_ordered(line) for line in due],
                key=next_key(self.branch),
            )
            self.takings.deliveries += 1

    def _close(self, day: date, *, counting: bool) -> None:
        branch = self.branch
        self._go(day, branch.service(day)[1] + A_LITTLE)
        trading = Trade.load(branch, since=day).on(day)
        if trading.lacks_sales:
            self._sell(day, trading.sold_so_far)
        stock = [held for held in stock_of(branch).values() if held.ingredient.active]
        expired = [
            Item(held.ingredient, lot.quantity, lot.use_by) for held in stock for lot in held.lots if lot.use_by <= day
        ]
        self._bin(expired, PAST_ITS_DATE)
        if self.routine:
            self._tidy(day, {held.ingredient: _really_left(held, day) for held in stock}, counting=counting)
        if any(held.frozen_lots for held in stock):
            cooks.pull_from_the_freezer(self.habit, self.staff, day)

    def _sell(self, day: date, so_far: dict[int, Decimal]) -> None:
        branch, menu = self.branch, self.habit.menu
        on_hand = {pk: cooks.usable(held, day) for pk, held in stock_of(branch).items()}
        wanted = guests.wanted(branch, menu, day)
        orders = {dish: max(0, count - int(so_far.get(dish.pk, 0))) for dish, count in wanted.items()}
        served = guests.serve(orders, on_hand, self.habit.book, day)
        sold = {dish: so_far.get(dish.pk, Decimal(0)) + served[dish] for dish in menu}
        record_sales(actor=self.staff, branch=branch, days={day: sold}, key=next_key(self.branch))
        if sold_out := [dish for dish in menu if served[dish] < orders[dish]]:
            record_sold_out(actor=self.staff, branch=branch, dishes=sold_out, day=day, key=next_key(self.branch))
        self.takings.portions += served.total()
        self.takings.sold_out += [dish for dish in sold_out if dish not in self.takings.sold_out]

    def _tidy(self, day: date, left: dict[Ingredient, Decimal], *, counting: bool) -> None:
        """Now and then something is spoilt, and a count finds a little less than the books say."""
        chance = Random(f"closing/{day}")
        if left and chance.randrange(3) == 0:
            item = chance.choice(list(left))
            spoilt = as_counted(item, min(left[item] / 2, self.habit.use(item, day, 1) / 15))
            self._bin([spoilt], chance.choice(MISHAPS))
            left[item] -= spoilt.quantity
        if left and counting:
            found = [
                as_counted(item, quantity - self.habit.use(item, day, 1) * chance.randint(-1, 5) / 100)
                for item, quantity in left.items()
            ]
            record_count(actor=self.staff, branch=self.branch, items=found, key=next_key(self.branch))

    def _bin(self, items: list[Item], why: str) -> None:
        if any(item.quantity for item in items):
            record_waste(actor=self.staff, branch=self.branch, items=items, note=why, key=next_key(self.branch))
            self.takings.binned += items
