"""Building a card from a payload: gathering the facts that the engine needs. Nothing here writes."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial

from django.db.models import Max

from engine import snapshot as frozen
from engine.consequences import menu
from engine.consequences.card import Card
from engine.consequences.correction import Correction, stock_correction
from engine.consequences.purchase import purchase
from engine.consequences.refund import Bill, refund
from engine.consequences.replanning import Costing
from engine.consequences.rota import Rota, Stint, shift_change
from engine.consequences.week import Week
from planning.branches import wording
from planning.branches.models import DAY, Branch
from planning.branches.tax import net_of_tax
from planning.catalogue.costing import Costs
from planning.catalogue.models import Dish
from planning.house.models import CustomerLine, Shift
from planning.house.selectors import rules_of, shifts_between
from planning.ledger.models import DishLine, FactKind
from planning.ledger.stock import stock_of
from planning.ledger.trade import Trade
from planning.plans.freezing import freeze
from planning.proposals import lookups, payloads
from planning.proposals.payloads import Payload

WEEK = 7 * DAY


def cost(branch: Branch, payload: Payload) -> Card:
    """The whole card. It runs the planner twice, so call it outside any transaction."""
    return _costing(branch, payload).whole_card(wording.money_in(branch.currency))


def glance(branch: Branch, payload: Payload) -> Card:
    """The card without its effect on the plan, which is quick enough to take under the lock."""
    return _costing(branch, payload).card


def pinned(branch: Branch, payload: Payload) -> Payload:
    """With nothing left to depend on when it is applied."""
    if isinstance(payload, payloads.Purchase):
        return payload.model_copy(update={"arrives": lookups.purchase_of(branch, payload).slot.arrives})
    return payload


def _costing(branch: Branch, payload: Payload) -> Costing:
    week, money = week_to(branch, branch.today() - DAY), wording.money_in(branch.currency)
    match payload:
        case payloads.PriceChange():
            item, elasticity = menu_item(branch, lookups.dish_of(payload)), rules_of(branch).elasticity
            return menu.price_change(freeze(branch), week, item, payload.price, elasticity, money)
        case payloads.MenuAvailability():
            dish = lookups.dish_of(payload)
            if payload.available:
                return _putting_back(branch, week, dish)
            return menu.taking_off(freeze(branch), week, menu_item(branch, dish), money)
        case payloads.StockCorrection():
            return _correction(branch, week, payload)
        case payloads.Purchase():
            basket, snapshot = lookups.purchase_of(branch, payload), freeze(branch)
            offers = {int(offer.id): offer for offer in snapshot.offers}
            packs = {offers[line.offer_id]: line.packs for line in payload.lines}
            return purchase(snapshot, week, basket.slot, packs, money)
        case payloads.Refund():
            return refund(week, _bill(branch, payload), payload.amount, money)
        case payloads.ShiftChange():
            return _shift(branch, week, payload)


def week_to(branch: Branch, last: date) -> Week:
    first = last - WEEK + DAY
    trade = Trade.load(branch, since=first)
    open_days = [trading for k in range(WEEK.days) if not (trading := trade.on(first + k * DAY)).closed]
    tickets = defaultdict(set)
    lines = CustomerLine.objects.filter(order__branch=branch, order__day__range=(first, last))
    for order_id, dish_id in lines.values_list("order", "dish"):
        tickets[order_id].add(str(dish_id))
    return Week(
        days=[None if day.sales is None else {str(pk): n for pk, n in day.sales.items()} for day in open_days],
        prices={str(pk): price for pk, price in Dish.objects.values_list("pk", "price")},
        tickets=list(tickets.values()),
    )


def _putting_back(branch: Branch, week: Week, dish: Dish) -> Costing:
    """A snapshot leaves out what is booked of a dish that is off the menu, and that comes back with the dish."""
    costing = menu.putting_back(
        freeze(branch), week, menu_item(branch, dish), last_sold(branch, dish), wording.money_in(branch.currency)
    )
    after = costing.after
    assert after
    ahead = branch.facts.in_force().filter(kind=FactKind.BOOKING, day__gte=after.start)
    lines = DishLine.objects.filter(fact__in=ahead, dish=dish).order_by("id").values_list("fact__day", "portions")
    booked = (frozen.Booking(day=day, portions={str(dish.pk): portions}) for day, portions in lines)
    return replace(costing, after=after.model_copy(update={"bookings": (*after.bookings, *booked)}))


def last_sold(branch: Branch, dish: Dish) -> Decimal | None:
    sales = branch.facts.in_force().filter(kind=FactKind.SALES)
    last = DishLine.objects.filter(fact__in=sales, dish=dish, portions__gt=0).aggregate(day=Max("fact__day"))["day"]
    return week_to(branch, last).portions(str(dish.pk)) if last else None


def menu_item(branch: Branch, dish: Dish) -> menu.MenuItem:
    costs = Costs.load()
    recipe = {str(pk): quantity for pk, quantity in costs.book.draws(("dish", dish.pk)).items()}
    described = frozen.Dish(id=str(dish.pk), name=dish.name, price=dish.price, recipe=recipe)
    without_tax = partial(net_of_tax, branch, percent=dish.tax_percent)
    return menu.MenuItem(described, costs.portion(dish).cost, Branch.objects.count(), without_tax)


def _correction(branch: Branch, week: Week, payload: payloads.StockCorrection) -> Costing:
    ingredient, snapshot = lookups.ingredient_of(payload), freeze(branch)
    settings = branch.facts.in_force().filter(kind__in=(FactKind.COUNT, FactKind.CORRECTION))
    last = settings.filter(stock_lines__ingredient=ingredient).order_by("id").last()
    last_set = "It has never been counted."
    if last:
        at, act = branch.local(last.happened_at), "counted" if last.kind == FactKind.COUNT else "corrected"
        last_set = f"It was last {act} on {wording.short_day(at)} at {at:%H:%M} (entry {last.pk})."
    correction = Correction(
        item=next(item for item in snapshot.ingredients if item.id == str(ingredient.pk)),
        change=payload.change,
        books=stock_of(branch)[ingredient.pk].quantity,
        unit_cost=Costs.load().of_unit(ingredient.pk),
        last_set=last_set,
    )
    return stock_correction(snapshot, week, correction, wording.money_in(branch.currency))


def _bill(branch: Branch, payload: payloads.Refund) -> Bill:
    order = lookups.customer_order_of(branch, payload)
    lines = order.lines.all()
    return Bill(
        name=f"ticket {order.number} of {wording.short_day(order.day)}",
        contents=f"It was for {wording.some_of(lines) or 'nothing: every line was voided'}.",
        paid=order.paid,
        refunded=order.refunded,
        estimated=any(line.estimated for line in lines),
    )


def _shift(branch: Branch, week: Week, payload: payloads.ShiftChange) -> Costing:
    def stint(shift: Shift) -> Stint:
        starts, ends = (moment.astimezone(branch.zone) for moment in (shift.starts, shift.ends))
        return Stint(shift.staff.name, starts, ends, shift.staff.hourly_cost)

    before, after = lookups.shifts_of(branch, payload)
    both = [before, after] if before else [after]
    starts = after.starts.astimezone(branch.zone)
    monday = starts.replace(hour=0, minute=0, second=0, microsecond=0) - starts.weekday() * DAY
    spans = [(monday, monday + WEEK), *((shift.starts, shift.ends) for shift in both)]
    others = {other for span in spans for other in shifts_between(branch, *span) if other != before}
    days = {branch.business_day(moment) for shift in both for moment in (shift.starts, shift.ends)}
    trade = Trade.load(branch, since=min(days))
    services = [branch.service(day) for day in days if not trade.on(day).closed]
    rota = Rota([stint(other) for other in others], spans[0], services)
    old, new = stint(before) if before else None, None if after.cancelled else stint(after)
    return shift_change(week, rota, old, new, wording.money_in(branch.currency))
