"""What each business day sold, and by when, from the facts that stand."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Self

from engine.snapshot import WEEKDAYS
from planning.branches.models import DAY, Branch
from planning.ledger.models import FactKind
from planning.ledger.running_totals import as_entry, rung_up_facts
from planning.ledger.trade_entries import Asked as Asked
from planning.ledger.trade_entries import Entry, entries_of
from planning.ledger.trade_entries import Portions as Portions

TRADE_KINDS = (FactKind.SALES, FactKind.PART_DAY, FactKind.ESTIMATE, FactKind.TOTAL, FactKind.CLOSED, FactKind.SOLD_OUT)
# Closing figures with such a key are the till's own. They hold all that it rang up, modifiers too.
TILL_KEY = "till/"
# Estimates with such a key are a weekly or monthly total, spread over its days.
SUMMARY_KEY = "summary/"
_LAST = datetime.max.replace(tzinfo=UTC)


@dataclass
class TradingDay:
    opens: datetime
    closes: datetime
    marked_closed: bool
    sales: Portions | None = None
    estimate: Portions | None = None
    part_days: list[tuple[datetime, Portions]] = field(default_factory=list)
    """Running totals, earliest first."""
    sold_out: set[int] = field(default_factory=set)
    modifiers: Asked = field(default_factory=dict)
    """The latest totals, by dish id and modifier id."""
    from_total: Portions | None = None
    """What the day's real takings or covers came to. A later summary of sales replaces only the `estimate`."""

    @property
    def has_total(self) -> bool:
        return self.from_total is not None

    @property
    def has_real_sales(self) -> bool:
        return self.sales is not None or bool(self.part_days) or self.has_total

    @property
    def closed(self) -> bool:
        return self.marked_closed and not self.has_real_sales

    @property
    def closing(self) -> Portions | None:
        return self.sales if self.sales is not None or self.closed else self.estimate

    @property
    def is_estimated(self) -> bool:
        return self.sales is None and self.closing is not None

    @property
    def lacks_sales(self) -> bool:
        return self.closing is None and not self.closed

    @property
    def sold_so_far(self) -> Portions:
        return self.part_days[-1][1] if self.part_days else {}

    def share_served(self, moment: datetime) -> Decimal:
        return share_between(self.opens, moment, self.closes)

    def totals(self) -> list[tuple[datetime, Portions]]:
        """What had been sold by each known moment, from nothing at the opening on."""
        points = list(self.part_days)
        if (closing := self.closing) is not None:
            points = [
                (at, {dish: min(count, closing.get(dish, Decimal(0))) for dish, count in sold.items()})
                for at, sold in points
                if at < self.closes
            ]
            points.append((self.closes, closing))
        return [(min(self.opens, points[0][0]), {}), *points] if points else []

    def modifiers_among(self, sold: Portions) -> Asked:
        """The day's modifiers, in proportion to how much of each dish's sales `sold` is."""
        whole = self.closing or self.sold_so_far
        return {
            (dish, modifier): count * sold.get(dish, Decimal(0)) / whole[dish]
            for (dish, modifier), count in self.modifiers.items()
            if whole.get(dish)
        }

    def add(self, kind: str, at: datetime, portions: Portions, modifiers: Asked) -> None:
        self.modifiers |= modifiers
        match kind:
            case FactKind.SALES:
                self.sales = (self.sales or {}) | portions
                # Cashing up early ends the service then. An entry made before opening says nothing of the kind.
                self.closes = min(self.closes, at) if at > self.opens else self.closes
            case FactKind.ESTIMATE:
                self.estimate = portions
            case FactKind.TOTAL:
                self.estimate = self.from_total = portions
                self.closes = min(self.closes, at) if at > self.opens else self.closes
            case FactKind.PART_DAY:
                self.part_days.append((at, self.sold_so_far | portions))
            case FactKind.CLOSED:
                self.marked_closed = True
            case FactKind.SOLD_OUT:
                self.sold_out |= portions.keys()


@dataclass
class Trade:
    branch: Branch
    since: date
    """Earlier days are not loaded."""
    days: dict[date, TradingDay] = field(default_factory=dict)

    @classmethod
    def load(cls, branch: Branch, since: date = date.min) -> Self:
        trade = cls(branch, since)
        entries = entries_of(branch.facts.in_force().filter(kind__in=TRADE_KINDS, day__gte=since, rung_up=False))
        closed = {entry.day for entry in entries if entry.kind == FactKind.SALES and entry.key.startswith(TILL_KEY)}
        entries += _rung_up(branch, since, entries, closed)
        # A running total replaces those taken before it, and any other figure those entered before it.
        entries.sort(key=lambda entry: (entry.at if entry.kind == FactKind.PART_DAY else _LAST, entry.id))
        # A ticket may come late or be voided, so a rung-up total does not say what had been sold by its moment. The
        # till's times say that, and each such total gives way to the next figure.
        gives_way: set[date] = set()
        for entry in entries:
            trading, is_spent = trade.on(entry.day), entry.rung_up and entry.day in closed
            trading.add(entry.kind, entry.at, entry.portions, {} if is_spent else entry.modifiers)
            if entry.kind == FactKind.PART_DAY:
                if entry.day in gives_way:
                    del trading.part_days[-2]
                (gives_way.add if entry.rung_up else gives_way.discard)(entry.day)
        for day in gives_way & closed:
            trade.on(day).part_days.pop()
        return trade

    def on(self, day: date) -> TradingDay:
        if day not in self.days:
            opens, closes = self.branch.service(day)
            self.days[day] = TradingDay(opens, closes, WEEKDAYS[day.weekday()] in self.branch.closed_weekdays)
        return self.days[day]

    def next_day(self) -> date:
        """The first business day still to be served. A closing figure ends a day, once its service has opened."""
        now = self.branch.now()
        today = self.branch.business_day(now)
        return today + DAY if self.on(today).closing is not None and now > self.on(today).opens else today

    def service_between(self, began: datetime, ended: datetime) -> Iterator[tuple[date, Decimal]]:
        """Each open day between the two moments, with the share of its service that falls between them."""
        first, last = self.branch.business_day(began), self.branch.business_day(ended)
        for day in (first + k * DAY for k in range((last - first).days + 1)):
            trading = self.on(day)
            if not trading.closed and (share := trading.share_served(ended) - trading.share_served(began)) > 0:
                yield day, share

    def missing_days(self, since: date) -> list[date]:
        """Past days that were not closed and have no closing figure."""
        days = (since + k * DAY for k in range((self.branch.today() - since).days))
        return [day for day in days if self.on(day).lacks_sales]


def _rung_up(branch: Branch, since: date, others: list[Entry], closed: set[date]) -> list[Entry]:
    """One entry for each day that the till has not closed. Where other running totals fall among them, every fact."""
    rows = {row.day: row for row in branch.running_totals.filter(day__gte=since)}
    points = [entry for entry in others if entry.kind == FactKind.PART_DAY and entry.day in rows]
    latest = {entry.day: entry.at for entry in sorted(points, key=lambda entry: entry.at)}
    facts = rung_up_facts(branch)
    among = {day for day, at in latest.items() if facts.filter(day=day, happened_at__lte=at).exists()}
    entries = [as_entry(row) for day, row in rows.items() if day not in closed and day not in among]
    return entries + entries_of(facts.filter(day__in=among))


def share_between(began: datetime, moment: datetime, ended: datetime) -> Decimal:
    """Of the time that really passes, which differs from the wall clock's on the night that it changes."""
    began, moment, ended = (at.astimezone(UTC) for at in (began, moment, ended))
    if moment >= ended or moment <= began:
        return Decimal(moment >= ended)
    return Decimal((moment - began).total_seconds()) / Decimal((ended - began).total_seconds())
