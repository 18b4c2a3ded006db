"""Turning a branch into a snapshot. A snapshot's ids are the rows' primary keys."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import ROUND_DOWN, Decimal

from engine import snapshot as frozen
from engine.forecast import forecast_demand
from engine.horizon import LONGEST, horizon
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Basis, BuyingRule, Closure, Ingredient, Offer, Supplier
from planning.catalogue.recipes import LATEST, Quantities, RecipeBook, Subject
from planning.ledger.demand import HISTORY, closed_days, demand_snapshot, expected_portions, part_day
from planning.ledger.models import FactKind
from planning.ledger.stock import Stock, stock_of
from planning.ledger.thawing import next_pull, usable_lots
from planning.ledger.trade import Trade
from planning.orders.reliability import recent_delays, recent_fills
from planning.orders.selectors import commitments, counted_on_for
from planning.plans.count_records import CountRecords
from planning.plans.current_plan import current_plan
from planning.plans.models import Policy
from planning.plans.selectors import approved_beside_the_plan, newest_version, policy_of

MODIFIER_PERIOD = 56 * DAY
FINEST = Decimal("1e-9")


def freeze(branch: Branch) -> frozen.Snapshot:
    """All that is known now. Take it under the branch's lock if it must belong to one revision."""
    trade = Trade.load(branch, since=branch.today() - HISTORY)
    return freeze_from(trade, trade.next_day())


def freeze_from(trade: Trade, start: date) -> frozen.Snapshot:
    branch, policy = trade.branch, policy_of(trade.branch)
    demand = demand_snapshot(branch, trade, start=start, days=policy.days)
    _estimate_sales_up_to_a_count(branch, trade, demand)
    stock, book, version = stock_of(branch, trade), RecipeBook.load(), newest_version(branch)
    ingredients = list(Ingredient.objects.filter(active=True).select_related("routine").order_by("pk"))
    rules = {rule.ingredient_id: rule for rule in branch.buying_rules.all()}
    needed = {pk for pk in book.reach(_in_use(book, demand)) if not book.passes_through(pk)}
    needed |= {pk for pk, rule in rules.items() if rule.basis != Basis.RECIPES}
    records, pull = CountRecords(stock, trade, book), next_pull(trade)
    parts = {
        "part_day": part_day(trade, start, {int(dish.id) for dish in demand.dishes}),
        "ingredients": [_ingredient(item, stock[item.pk], rules.get(item.pk), book, records) for item in ingredients],
        "dishes": [dish.model_copy(update={"recipe": _recipe(book, trade, int(dish.id))}) for dish in demand.dishes],
        "suppliers": _suppliers(branch, start),
        "offers": _offers(start),
        "lots": [lot for item in ingredients for lot in _lots(stock[item.pk], start, pull, needed=item.pk in needed)],
        "counts": records.recent,
        "commitments": _commitments(branch),
        "storage": _storage(branch),
        "pins": {str(pin.ingredient_id): str(pin.supplier_id) for pin in branch.pins.filter(ingredient__active=True)},
        "fixed": _fixed(branch, start),
        "current_plan": current_plan(version) if version else (),
        "policy": _policy(policy),
    }
    # The sales are the bulk of a snapshot and are already validated, so they are added after the rest is checked.
    checked = frozen.Snapshot.model_validate({**dict(demand), **parts, "sales": {}})
    whole = checked.model_copy(update={"sales": demand.sales})
    return whole.model_copy(update={"closed": closed_days(trade, start, horizon(whole))})


def frozen_suppliers(start: date) -> list[frozen.Supplier]:
    closed = _closures(start)
    return [
        frozen.Supplier(
            id=str(supplier.pk),
            name=supplier.name,
            delivery_days=supplier.delivery_days,
            lead_days=supplier.lead_days,
            cutoff=supplier.cutoff,
            closed=closed.get((supplier.pk, None), ()),
            delivery_fee=supplier.delivery_fee,
            emergency_fee=supplier.emergency_fee,
            minimum_order=supplier.minimum_order,
            approved=supplier.approved,
            add_ons=supplier.add_ons,
        )
        for supplier in Supplier.objects.order_by("pk")
    ]


def _suppliers(branch: Branch, start: date) -> list[frozen.Supplier]:
    fills, delays = recent_fills(branch), recent_delays(branch)
    return [
        supplier.model_copy(update={"fills": tuple(fills.get(pk, ())), "delays": tuple(delays.get(pk, ()))})
        for supplier in frozen_suppliers(start)
        for pk in [int(supplier.id)]
    ]


def _closures(start: date) -> dict[tuple[int, int | None], tuple[date, ...]]:
    """By supplier and ingredient. With no ingredient, the supplier brings nothing."""
    ahead = [start + k * DAY for k in range(LONGEST)]
    closed: dict[tuple[int, int | None], set[date]] = defaultdict(set)
    for shut in Closure.objects.filter(last_day__gte=start):
        closed[shut.supplier_id, shut.ingredient_id] |= {day for day in ahead if shut.first_day <= day <= shut.last_day}
    return {key: tuple(sorted(found)) for key, found in closed.items()}


def _estimate_sales_up_to_a_count(branch: Branch, trade: Trade, demand: frozen.Snapshot) -> None:
    """A count taken during service already lacks what was sold before it, which must not be needed a second time.

    So the forecast stands in for the sales from the till's last figure up to the count. Nothing is stored.
    """
    trading = trade.on(demand.start)
    known_until = trading.part_days[-1][0] if trading.part_days else trading.opens
    counts = branch.facts.in_force().filter(kind=FactKind.COUNT, day=demand.start, happened_at__gt=known_until)
    counted_at = counts.order_by("happened_at").values_list("happened_at", flat=True).last()
    left = 1 - trading.share_served(known_until)
    if counted_at and left and trading.lacks_sales:
        share = (trading.share_served(counted_at) - trading.share_served(known_until)) / left
        trading.part_days.append((counted_at, expected_portions(forecast_demand(demand), trading.sold_so_far, share)))


def _ingredient(
    item: Ingredient, stock: Stock, rule: BuyingRule | None, book: RecipeBook, records: CountRecords
) -> frozen.Ingredient:
    way = {}
    recipe = book.version(("prep", item.pk))
    if recipe.lines and recipe.stocked:
        way["batch"] = {"makes": recipe.makes, "recipe": _exact(book.draws(("prep", item.pk)))}
        if routine := getattr(item, "routine", None):
            way["batch"] |= {"step": routine.step, "days": routine.days, "lead_days": routine.lead_days}
    elif rule and not recipe.lines and rule.basis == Basis.PAR:
        way["par"] = {"minimum": rule.minimum, "maximum": rule.maximum}
    elif rule and not recipe.lines and rule.basis == Basis.USAGE:
        way["usage"] = {"daily": stock.daily_usage}
    terms = {"id": str(item.pk), "name": item.name, "unit": item.unit, "shelf_life_days": item.shelf_life_days}
    return frozen.Ingredient.model_validate(terms | way | records.terms(item.pk) | {"garnish": item.garnish})


def _recipe(book: RecipeBook, trade: Trade, dish_id: int) -> dict[str, Decimal]:
    """The average portion: the recipe, with the modifiers at the rate that guests have lately asked for them."""
    since = trade.branch.today() - MODIFIER_PERIOD
    recent = [trading for day, trading in trade.days.items() if day >= since and (trading.sales or trading.modifiers)]
    recent = [trading for trading in recent if trading.closing]
    sold = sum(((trading.closing or {}).get(dish_id, 0) for trading in recent), Decimal(0))
    rates: dict[tuple[int, int], Decimal] = defaultdict(Decimal)
    for trading in recent if sold else ():
        for pair, count in trading.modifiers.items():
            if pair[0] == dish_id:
                rates[pair] += count / sold
    return _exact(book.usage({dish_id: Decimal(1)}, LATEST, rates))


def _exact(used: Quantities) -> dict[str, Decimal]:
    return {str(pk): quantity.quantize(FINEST, ROUND_DOWN) for pk, quantity in sorted(used.items()) if quantity > 0}


def _offers(start: date) -> list[frozen.Offer]:
    closed = _closures(start)
    return [
        frozen.Offer(
            id=str(offer.pk),
            supplier=str(offer.supplier_id),
            ingredient=str(offer.ingredient_id),
            pack_size=offer.pack_size,
            pack_price=offer.pack_price,
            min_packs=offer.min_packs,
            max_packs=offer.max_packs if offer.available else 0,
            closed=closed.get((offer.supplier_id, offer.ingredient_id), ()),
        )
        for offer in Offer.objects.filter(ingredient__active=True).order_by("pk")
    ]


def _in_use(book: RecipeBook, demand: frozen.Snapshot) -> list[Subject]:
    menu: list[Subject] = [("dish", int(dish.id)) for dish in demand.dishes]
    return menu + [subject for subject in book.versions if subject[0] == "modifier"]


def _lots(stock: Stock, start: date, pull: date, *, needed: bool) -> Iterator[frozen.Lot]:
    """Unknown stock is listed only if the item is `needed`, so nobody is asked to count what no plan would buy."""
    if stock.quantity is not None:
        yield from usable_lots(stock, start, pull)
    elif needed:
        yield frozen.Lot(ingredient=str(stock.ingredient.pk), quantity=None)


def _commitments(branch: Branch) -> list[frozen.Commitment]:
    sent = [
        frozen.Commitment(
            ingredient=str(line.ingredient_id),
            quantity=line.quantity_to_come,
            arrives=counted_on_for(line.due, line.order.missed_hour_on, branch.today()),
            supplier=str(line.order.supplier_id),
        )
        for line in commitments(branch).filter(ingredient__active=True)
    ]
    # Unsent orders name no supplier here. With one, the search would add lines to their delivery free of its fee.
    return sent + [
        frozen.Commitment(ingredient=str(line.ingredient_id), quantity=line.quantity, arrives=line.due)
        for line in approved_beside_the_plan(branch).filter(ingredient__active=True)
    ]


def _storage(branch: Branch) -> list[frozen.StorageLimit]:
    return [
        frozen.StorageLimit(
            id=str(area.pk),
            name=area.name,
            capacity=area.capacity,
            space={str(shelf.ingredient_id): shelf.space for shelf in area.shelves.filter(ingredient__active=True)},
        )
        for area in branch.storage_areas.all()
        if area.capacity is not None
    ]


def _fixed(branch: Branch, start: date) -> list[frozen.FixedLine]:
    edits = branch.line_edits.filter(arrives__gte=start, offer__ingredient__active=True).select_related(
        "order", "offer"
    )
    return [
        frozen.FixedLine(offer=str(edit.offer_id), packs=packs, arrives=edit.arrives)
        for edit in edits.order_by("pk")
        if (packs := edit.packs_to_buy) is not None
    ]


def _policy(policy: Policy) -> frozen.Policy:
    return frozen.Policy.model_validate(
        {
            "objective": policy.objective,
            "time_limit_s": policy.time_limit_s,
            "keep_within": Decimal(policy.keep_percent) / 100,
            "budget": policy.budget,
            "delivery_work": policy.delivery_work,
        }
    )
