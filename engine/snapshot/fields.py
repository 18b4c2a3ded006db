"""The fields of a snapshot and the records in them, each checked by itself."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Literal, get_args

from pydantic import Field, field_serializer

from engine.values import LARGEST, Amount, Cash, Date, Frozen, Id, Moment, Named, PositiveAmount, Share, Time, Whole

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)

LONGEST_LIFE = 36500

# Sales only ever feed the forecast's float kernels, and a large kitchen has half a million of them.
Sold = Annotated[float, Field(ge=0, le=LARGEST)]
Uplift = Annotated[Decimal, Field(ge=-1, le=100)]


class Par(Frozen):
    """Below `minimum`, buy back up to it, or as near to `maximum` as whole packs allow."""

    minimum: PositiveAmount
    maximum: PositiveAmount | None = None


class Usage(Frozen):
    daily: Amount | None
    """What a day's service takes beyond the recipes. None is unknown."""


class Batch(Frozen):
    """A stocked prep is never bought. It is made in batches, each of which takes `recipe`."""

    makes: PositiveAmount
    recipe: dict[Id, Amount]
    step: Annotated[Decimal, Field(ge=Decimal("0.01"), le=1)] = Decimal(1)
    """It is made in multiples of this share of a batch."""
    days: tuple[Weekday, ...] = ()
    """The weekdays on which it can be started. With none, every open day."""
    lead_days: Whole = Field(default=0, ge=0, le=60)
    """From starting it to using it. Its shelf life counts from the day on which it is ready."""


class Ingredient(Named):
    unit: str
    shelf_life_days: Whole = Field(ge=1, le=LONGEST_LIFE)
    """The days on which it can be used, the day of arrival included."""
    par: Par | None = None
    usage: Usage | None = None
    batch: Batch | None = None
    garnish: bool = False
    """Its dishes are served without it when it runs out."""
    counted: Date | None = None
    """The day of its last count. With none, and no `counts` of it, its lots are taken as exact."""
    used_since_count: Amount = Decimal(0)
    """What the recipes have taken from its lots since."""
    estimated_since_count: Amount = Decimal(0)
    """The part of that which rests on estimated sales."""
    unbooked: Annotated[Decimal, Field(ge=-LARGEST, le=LARGEST)] = Decimal(0)
    """The part of `used_since_count` that has not been taken from the lots, because a recipe was corrected later."""
    as_written: bool = False
    """It is bought for what the recipes say, whatever the counts show."""


class Dish(Named):
    price: Cash | None = None
    recipe: dict[Id, Amount] = {}
    service_level: Annotated[Decimal, Field(gt=0, lt=1)] | None = None
    """The least chance, on each day, of not running out."""
    expected_daily: Amount | None = None
    """For a new dish, "about 15 a day". Real sales take over."""
    like: Id | None = None
    """For a new dish, the dish that it should sell like. Real sales take over."""
    first_day: Date | None = None
    """Its first day on the menu. Earlier days say nothing about it and hold no demand for it."""
    last_day: Date | None = None
    """Its last day on the menu. Later days hold no demand for it but what is booked."""


class Supplier(Named):
    delivery_days: tuple[Weekday, ...]
    lead_days: Whole = Field(ge=0, le=365)
    cutoff: Time
    closed: tuple[Date, ...] = ()
    delivery_fee: Cash = Decimal(0)
    emergency_fee: Cash = Decimal(0)
    minimum_order: Cash = Decimal(0)
    approved: bool = True
    add_ons: bool = False
    fills: Annotated[tuple[Share, ...], Field(max_length=1000)] = ()
    """The share that came of each recent line. The `economic` search expects the next ones to go the same way."""
    delays: Annotated[tuple[Annotated[Whole, Field(ge=0, le=365)], ...], Field(max_length=1000)] = ()
    """The days by which each recent delivery was late."""

    def delivers_on(self, day: date) -> bool:
        return WEEKDAYS[day.weekday()] in self.delivery_days and day not in self.closed

    def order_by(self, arrives: date) -> datetime:
        return datetime.combine(arrives - timedelta(days=self.lead_days), self.cutoff)

    @property
    def short_lines(self) -> int:
        return sum(share < 1 for share in self.fills)

    @property
    def late_deliveries(self) -> int:
        return sum(days > 0 for days in self.delays)

    @property
    def is_unreliable(self) -> bool:
        return bool(self.short_lines or self.late_deliveries)


class Offer(Frozen):
    id: Id
    supplier: Id
    ingredient: Id
    pack_size: PositiveAmount
    pack_price: Cash
    min_packs: Whole = Field(default=1, ge=0, le=LARGEST)
    max_packs: Whole | None = Field(default=None, ge=0, le=LARGEST)
    closed: tuple[Date, ...] = ()
    """Days on which it cannot arrive, though its supplier may deliver other things."""

    @property
    def unit_price(self) -> Decimal:
        return self.pack_price / self.pack_size


class Lot(Frozen):
    ingredient: Id
    quantity: Amount | None
    """None is unknown, which is never zero."""
    use_by: Date | None = None
    estimated: bool = False
    """The quantity was worked out from the books since the last count."""
    usable_from: Date | None = None
    """For what is still cooking, thawing or frozen: the first day on which it could be used."""
    frozen: bool = False
    """It is in the freezer, and takes no room in its ingredient's store."""

    def first_day(self, start: date) -> date:
        return max(self.usable_from or start, start)


class Count(Frozen):
    """A count of one ingredient, beside what the books expected. A `book` or `found` of 0 only bounds the real use."""

    ingredient: Id
    day: Date
    since: Date
    """The day of the count before."""
    book: Annotated[Decimal, Field(ge=-LARGEST, le=LARGEST)]
    """What the books said just before."""
    found: Amount
    used: Amount
    """What the recipes account for between the two counts."""
    estimated: Amount = Decimal(0)
    """The part of that which rests on estimated sales."""


class Commitment(Frozen):
    ingredient: Id
    quantity: Amount
    arrives: Date
    supplier: Id | None = None
    use_by: Date | None = None


class Order(Frozen):
    """One line of a plan."""

    offer: Id
    packs: Whole = Field(ge=1, le=LARGEST)
    arrives: Date
    order_by: Moment | None = None

    @field_serializer("order_by", when_used="json-unless-none")
    def _to_the_minute(self, order_by: datetime) -> str:
        return order_by.isoformat(timespec="auto" if order_by.second or order_by.microsecond else "minutes")


class FixedLine(Frozen):
    """A manager's edit: exactly these packs arrive that day, and no other offer of the ingredient. 0 drops it."""

    offer: Id
    packs: Whole = Field(ge=0, le=LARGEST)
    arrives: Date


class Promotion(Frozen):
    """Scales its dishes (all, if none is named). Past days under the same `name` teach the real uplift."""

    name: Id
    first_day: Date
    last_day: Date
    dishes: tuple[Id, ...] = ()
    uplift: Uplift
    """0.3 is 30% more."""


class Event(Frozen):
    """One unusual day, such as "Saturday +30%"."""

    day: Date
    uplift: Uplift


class Booking(Frozen):
    """Portions that are certain. Past bookings are taken out of the sales that the forecast learns from."""

    day: Date
    portions: dict[Id, Amount]
    replaces_trade: bool = False


class PartDay(Frozen):
    """What has been sold so far on `start`. The lots are already net of it."""

    share: Share
    """How much of the day's service it covers."""
    portions: dict[Id, Amount]


class Holidays(Frozen):
    country: str
    subdivision: str | None = None


class StorageLimit(Named):
    """A fridge or shelf. What it holds after any day's deliveries must fit."""

    capacity: Amount
    space: dict[Id, PositiveAmount]
    """Ingredient to the capacity that one unit of it takes."""


class Policy(Frozen):
    objective: Literal["economic", "cash"] = "economic"
    time_limit_s: Amount | None = None
    keep_within: Share = Decimal("0.02")
    """A valid current plan stands unless the best one is cheaper by more than this share."""
    budget: Cash | None = None
    """The most new cash that the firm lines may take."""
    delivery_work: Cash = Decimal(0)
    """What ordering and receiving one delivery costs in work. `economic` weighs it, but it is not cash."""


@lru_cache(maxsize=64)
def _days_from(start: date, days: int) -> tuple[date, ...]:
    return tuple(start + timedelta(days=k) for k in range(days))


class SnapshotFields(Frozen):
    """A `Snapshot` before its fields have been checked against each other."""

    format: Literal[1] = 1
    now: Moment
    next_run: Moment | None = None
    start: Date
    days: Whole = Field(ge=1, le=366)
    closed: tuple[Date, ...] = ()
    ingredients: tuple[Ingredient, ...] = ()
    dishes: tuple[Dish, ...] = ()
    suppliers: tuple[Supplier, ...] = ()
    offers: tuple[Offer, ...] = ()
    lots: tuple[Lot, ...] = ()
    counts: tuple[Count, ...] = ()
    commitments: tuple[Commitment, ...] = ()
    sales: dict[Date, dict[str, Sold]] = {}
    total_sales: dict[Date, Amount] = {}
    """The portions of all dishes together, on days that have no figures by dish."""
    weekly_pattern: dict[Weekday, PositiveAmount] = {}
    """How busy each weekday is said to be beside the others. Real sales take over."""
    sold_out: dict[Date, tuple[str, ...]] = {}
    demand: dict[Date, dict[Id, Amount]] = {}
    part_day: PartDay | None = None
    holidays: Holidays | None = None
    promotions: tuple[Promotion, ...] = ()
    events: tuple[Event, ...] = ()
    bookings: tuple[Booking, ...] = ()
    storage: tuple[StorageLimit, ...] = ()
    pins: dict[Id, Id] = {}
    """Ingredient to the only supplier that it may be bought from."""
    fixed: tuple[FixedLine, ...] = ()
    current_plan: tuple[Order, ...] = ()
    policy: Policy = Policy()
    money_places: Whole = Field(default=2, ge=0, le=3, exclude_if=lambda places: places == 2)
    """The currency's decimal places, to which estimates of money are rounded."""

    @property
    def window(self) -> tuple[date, ...]:
        return _days_from(self.start, self.days)

    @property
    def firm_before(self) -> datetime:
        """A line that must be placed before this moment cannot wait for the next plan."""
        return self.next_run or self.now + timedelta(hours=24)

    @property
    def cheapest_prices(self) -> dict[str, Decimal]:
        """What a unit of each ingredient is worth. Every offer counts, even while its supplier is out of stock."""
        dearest_first = sorted(self.offers, key=lambda offer: -offer.unit_price)
        return {offer.ingredient: offer.unit_price for offer in dearest_first}

    def allows(self, offer: Offer) -> bool:
        """It is available, and no pin bars it."""
        return offer.max_packs != 0 and self.pins.get(offer.ingredient, offer.supplier) == offer.supplier

    def is_firm(self, line: Order) -> bool:
        """Whether it must be ordered before the next run. A line with no `order_by` is not firm."""
        return line.order_by is not None and line.order_by < self.firm_before
