"""The part of a snapshot that the forecast reads. A snapshot's ids are the rows' primary keys."""

from datetime import date
from decimal import Decimal

from engine import snapshot as frozen
from engine.forecast import Forecast
from planning.branches.currency import places_of
from planning.branches.fields import to_quantity
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Dish
from planning.ledger.models import FactKind, SalesSettings
from planning.ledger.new_dishes import first_days
from planning.ledger.trade import Portions, Trade

# Two years and a margin, so that the forecast sees each season twice.
HISTORY = 760 * DAY


def demand_snapshot(branch: Branch, trade: Trade, *, start: date, days: int) -> frozen.Snapshot:
    """The menu, its sales before `start` and what is known about the days to come. It holds no recipes."""
    menu = list(Dish.objects.filter(active=True).order_by("pk"))
    names = {dish.pk: str(dish.pk) for dish in menu}
    ids = set(names)
    history = sorted((day, trading) for day, trading in trade.days.items() if start - HISTORY <= day < start)
    promotions, events, bookings = _occasions(branch, ids, since=start - HISTORY)
    rates = dict(branch.sales_rates.values_list("dish", "portions"))
    launched = first_days([dish for dish in menu if dish.pk not in rates], ids, trade, start)
    return frozen.Snapshot(
        now=branch.local(branch.now()).replace(microsecond=0),
        start=start,
        days=days,
        closed=closed_days(trade, start, days),
        money_places=places_of(branch.currency),
        dishes=tuple(
            _dish(branch, dish, ids, rates.get(dish.pk), launched.get(dish.pk, dish.first_day)) for dish in menu
        ),
        sales={
            day: {name: float(sold[dish_id]) for dish_id, name in names.items() if dish_id in sold}
            for day, trading in history
            if (sold := trading.sales) is not None
        },
        total_sales={
            day: sum(_portions(trading.from_total or {}, ids).values(), Decimal(0))
            for day, trading in history
            if trading.has_total and trading.sales is None
        },
        weekly_pattern=SalesSettings.of(branch).weekly_pattern,
        sold_out={day: _on_menu(trading.sold_out, ids) for day, trading in history if trading.sold_out & ids},
        part_day=part_day(trade, start, ids),
        holidays=frozen.Holidays(country=branch.country, subdivision=branch.subdivision or None)
        if branch.country
        else None,
        promotions=promotions,
        events=events,
        bookings=bookings,
    )


def closed_days(trade: Trade, start: date, days: int) -> tuple[date, ...]:
    return tuple(day for k in range(days) if trade.on(day := start + k * DAY).closed)


def expected_portions(forecast: Forecast, sold: Portions, share: Decimal = Decimal(1)) -> Portions:
    """What has been sold on the forecast's first day, plus a share of what it expects still to come."""
    expected = zip(forecast.dishes, forecast.mean[0], forecast.known[0], strict=True)
    return sold | {
        int(dish): sold.get(int(dish), Decimal(0)) + round(Decimal(float(mean)) * share, 2)
        for dish, mean, known in expected
        if known
    }


def _dish(branch: Branch, dish: Dish, menu: set[int], rate: Decimal | None, first_day: date | None) -> frozen.Dish:
    """A rate from a summary of sales outranks a guess."""
    return frozen.Dish(
        id=str(dish.pk),
        name=dish.name,
        price=dish.net_price(branch),
        service_level=Decimal(dish.service_level) / 100 if dish.service_level else None,
        expected_daily=dish.expected_daily if rate is None else rate,
        like=str(dish.like_id) if dish.like_id in menu and rate is None else None,
        first_day=first_day and min(first_day, dish.last_day or first_day),
        last_day=dish.last_day,
    )


def part_day(trade: Trade, start: date, menu: set[int]) -> frozen.PartDay | None:
    trading = trade.on(start)
    if trading.sales is not None:
        return frozen.PartDay(share=Decimal(1), portions=_portions(trading.sales, menu))
    if not trading.part_days:
        return None
    at, sold = trading.part_days[-1]
    return frozen.PartDay(share=to_quantity(trading.share_served(at)), portions=_portions(sold, menu))


def _occasions(
    branch: Branch, menu: set[int], since: date
) -> tuple[tuple[frozen.Promotion, ...], tuple[frozen.Event, ...], tuple[frozen.Booking, ...]]:
    promotions, events, bookings = [], [], []
    facts = branch.facts.in_force().filter(occasion__last_day__gte=since).order_by("id")
    for fact in facts.select_related("occasion").prefetch_related("dish_lines"):
        terms, named = fact.occasion, {line.dish_id: line.portions for line in fact.dish_lines.all()}
        uplift = Decimal(terms.uplift_percent) / 100
        if fact.kind == FactKind.EVENT:
            events.append(frozen.Event(day=fact.day, uplift=uplift))
        elif fact.kind == FactKind.BOOKING:
            portions = _portions(named, menu)
            bookings.append(frozen.Booking(day=fact.day, portions=portions, replaces_trade=terms.replaces_trade))
        elif (dishes := _on_menu(set(named), menu)) or not named:
            promotions.append(
                frozen.Promotion(
                    name=terms.name, first_day=fact.day, last_day=terms.last_day, dishes=dishes, uplift=uplift
                )
            )
    return tuple(promotions), tuple(events), tuple(bookings)


def _portions(portions: Portions, menu: set[int]) -> dict[str, Decimal]:
    return {str(dish_id): count for dish_id, count in sorted(portions.items()) if dish_id in menu}


def _on_menu(dish_ids: set[int], menu: set[int]) -> tuple[str, ...]:
    return tuple(str(dish_id) for dish_id in sorted(dish_ids & menu))
