"""The morning on which the short delivery happens, reached from whatever state a visitor has left the demo in."""

import time
from datetime import date
from decimal import Decimal

from engine.answer import Outcome
from planning.branches.errors import RefusedError
from planning.branches.models import DAY, Branch, User
from planning.catalogue import services as catalogue
from planning.catalogue.models import Basis, Dish, Ingredient, Offer, Supplier
from planning.demo import sample
from planning.demo.habit import delivers
from planning.demo.sample import MARKET, STIR_FRY, VEGETABLES, WHOLESALER, named
from planning.demo.trading import MORNING, Trader, next_key, on
from planning.demo.visitor_actions import playing
from planning.ledger.journal import Item
from planning.ledger.models import FactKind
from planning.ledger.services.occasions import record_booking
from planning.ledger.services.stock import record_count, record_waste
from planning.ledger.stock import stock_of
from planning.ledger.trade import Trade
from planning.orders.goods import Goods
from planning.orders.models import UNSENT, Method, PurchaseOrder
from planning.orders.services.placing import record_outside_purchase
from planning.plans.models import Execution
from planning.plans.schedule import queue_scheduled_plan
from planning.plans.selectors import last_finished, newest_version, waiting_changes
from planning.plans.services import steering
from planning.plans.services.deciding import approve_version
from planning.plans.services.real_use import set_as_written
from planning.plans.services.sending import send_order
from planning.plans.status import VersionStatus
from planning.plans.worker import assess_branch

# At 0.2 kg of vegetables each, that is 10 kg.
PORTIONS = Decimal(50)
# Of what the party needs. With only just enough, the plan would buy more in case portions run large.
AMPLE = 2
# Under the minute that a page waits for its answer.
PATIENCE_SECONDS = 50


def set_scene(actor: User, branch: Branch) -> PurchaseOrder:
    """No vegetables, 10 kg needed today, nothing awaiting approval, and the 10 kg order that this returns."""
    with playing(actor, branch):
        _restore_terms(actor, branch)
        day = _next_market_day(branch)
        Trader(branch, manager=actor, staff=actor, routine=True).trade_until(on(branch, day, MORNING))
        _book_a_party(actor, branch, day)
        order = order_vegetables(actor, branch, WHOLESALER, kilos=10, key=next_key(branch))
        steering.request_plan(actor=actor, branch=branch)
        # The clock has jumped past cut-offs. Left to the scheduler, their plan would land in the middle of the story.
        queue_scheduled_plan(branch)
    _settle(actor, branch)
    return order


def order_vegetables(actor: User, branch: Branch, supplier: str, *, kilos: int, key: str) -> PurchaseOrder:
    offer = _vegetable_offer(supplier)
    offer.pack_size, offer.pack_price = _vegetable_pack(supplier)[1:]
    goods = [Goods.of_offer(offer, kilos / offer.pack_size)]
    return record_outside_purchase(
        actor=actor, branch=branch, supplier=offer.supplier, arrives=branch.today(), goods=goods, key=key
    )


def _vegetable_pack(supplier: str) -> tuple[str, Decimal, Decimal]:
    """The code, size and price of the supplier's smallest."""
    rows = sample.OFFERS[supplier]
    return next((code, Decimal(size), Decimal(price)) for item, code, _, size, price in rows if item == VEGETABLES)


def _vegetable_offer(supplier: str) -> Offer:
    offers = named(Supplier, supplier).offers.filter(ingredient=named(Ingredient, VEGETABLES))
    return offers.earliest("pk")


def _restore_terms(actor: User, branch: Branch) -> None:
    """Put back what the story's figures rest on."""
    vegetables, dish = named(Ingredient, VEGETABLES), named(Dish, STIR_FRY)
    for name, terms in sample.SUPPLIERS.items():
        supplier = named(Supplier, name)
        for field, value in {**terms, "approved": True}.items():
            setattr(supplier, field, value)
        catalogue.save_supplier(actor=actor, branch=branch, supplier=supplier)
        for closure in supplier.closures.filter(last_day__gt=branch.today()):
            catalogue.remove_closure(actor=actor, branch=branch, closure=closure)
    kilo = _vegetable_offer(MARKET)
    kilo.pack_size, kilo.pack_price = _vegetable_pack(MARKET)[1:]
    kilo.available, kilo.min_packs, kilo.max_packs, dish.active = True, 1, None, True
    catalogue.save_offer(actor=actor, branch=branch, offer=kilo)
    recipe = sample.quantities_of(sample.MENU[STIR_FRY].recipe)
    catalogue.set_recipe(actor=actor, branch=branch, dish=dish, quantities=recipe)
    catalogue.save_dish(actor=actor, branch=branch, dish=dish)
    catalogue.set_buying_rule(actor=actor, branch=branch, ingredient=vegetables, basis=Basis.RECIPES)
    set_as_written(actor=actor, branch=branch, ingredient=vegetables, as_written=True)
    steering.unpin_supplier(actor=actor, branch=branch, ingredient=vegetables)
    for edit in branch.line_edits.all():
        steering.undo_edit(actor=actor, edit=edit)


def _next_market_day(branch: Branch) -> date:
    """On which the kitchen is open and has no booking yet."""
    trade, market = Trade.load(branch, since=branch.today()), named(Supplier, MARKET)
    booked = set(branch.facts.in_force().filter(kind=FactKind.BOOKING).values_list("day", flat=True))
    for day in (branch.today() + k * DAY for k in range(1, 8)):
        if delivers(market, day) and day not in booked and not trade.on(day).closed:
            return day
    raise RefusedError("The story needs an open day with no booking in the week ahead.")


def _book_a_party(actor: User, branch: Branch, day: date) -> None:
    """The chiller has spoilt the vegetables, and a count finds enough of all else that the party eats."""
    vegetables, stock = named(Ingredient, VEGETABLES), stock_of(branch)
    portions = {named(Dish, STIR_FRY): PORTIONS}
    record_booking(
        actor=actor,
        branch=branch,
        name="Private lunch",
        day=day,
        portions=portions,
        replaces_trade=True,
        key=next_key(branch),
    )
    if (spoilt := stock[vegetables.pk].inventory.total) > 0:
        items = [Item(vegetables, spoilt)]
        record_waste(actor=actor, branch=branch, items=items, note="Frozen in the chiller", key=next_key(branch))
    found = [Item(vegetables, Decimal(0))]
    for name, quantity in sample.MENU[STIR_FRY].recipe.items():
        if (item := named(Ingredient, name)) != vegetables:
            found.append(Item(item, max(stock[item.pk].inventory.total, AMPLE * PORTIONS * Decimal(quantity))))
    record_count(actor=actor, branch=branch, items=found, key=next_key(branch))


def _settle(actor: User, branch: Branch) -> None:
    """Approve and phone in whatever is firm, until the plan asks for nothing more."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        if waiting := waiting_changes(branch).last():
            if waiting.assessments.filter(status=Execution.FAILED).exists():
                break
            if not assess_branch(branch.pk):  # another worker has it
                time.sleep(0.1)
            continue
        version, last = newest_version(branch), last_finished(branch)
        if not version or not last or last.outcome == Outcome.ESCALATE:
            break
        with playing(actor, branch):
            if VersionStatus(version).awaiting:
                approve_version(actor=actor, version=version)
            if not (unsent := list(branch.orders.filter(status__in=UNSENT))):
                return
            for order in unsent:
                send_order(actor=actor, order=order, method=Method.PHONE)
    raise RefusedError("The morning is set, but no plan could be settled for it. See why on the plan, then try again.")
