"""Whatever a person can enter has a way back, after which stock, money and every report are as they were.

The entries are read from the code: each kind of fact, and each service that takes an `actor` or a `by`. A new one
needs a story here, or a place in one of the lists below.
"""

import ast
from dataclasses import replace
from pathlib import Path

import pytest
from django.core.cache import caches

import planning
from planning.books.cost_of_goods import CostOfGoods
from planning.books.month_end import figures_of
from planning.books.months import Month
from planning.catalogue.services.correcting import RightRecipe
from planning.counting.services import Typed, enter_figures, finish_count
from planning.house.services.refunds import record_refund, take_back_refund
from planning.imports.reading.sales import SaleLine
from planning.imports.services.live import record_live_tickets
from planning.imports.services.tickets import post_ticket_lines
from planning.imports.services.undoing import undo_import
from planning.imports.till.live_tickets import LiveTicket, SoldLine
from planning.invoices.services.booking import receive_from_invoice
from planning.invoices.services.drafts import discard_draft
from planning.invoices.services.taking_back import take_back_invoice
from planning.ledger.journal import Item
from planning.ledger.models import FactKind, Measure, Transfer
from planning.ledger.services import freezer, occasions, sales
from planning.ledger.services import transfer_corrections as transfers
from planning.ledger.services.batches import record_batch, record_listed_batch
from planning.ledger.services.day_totals import record_day_total
from planning.ledger.services.recipe_corrections import correct_recipe
from planning.ledger.services.retractions import retract
from planning.ledger.services.spoilage import discard_all_past_date, discard_past_date
from planning.ledger.services.stock import record_correction
from planning.ledger.services.transfers import receive_transfer, send_transfer
from planning.ledger.stock import stock_of
from planning.ledger.trade import Trade
from planning.orders.arrivals import Arrival, ToCome
from planning.orders.bills import bill_of
from planning.orders.goods import Goods
from planning.orders.models import COMMITTED, Origin, PurchaseOrder, Status
from planning.orders.reliability import recent_delays, recent_fills
from planning.orders.selectors import changed_offers, on_order, open_credits
from planning.orders.services import amending, second_approval, standing
from planning.orders.services import credit_corrections as credits
from planning.orders.services.credits import return_goods, settle_credit
from planning.orders.services.delivery_corrections import correct_delivery, take_back_delivery
from planning.orders.services.placing import write_order
from planning.orders.services.repricing import update_offer
from planning.plans.services.real_use import record_spot_counts
from planning.reports.table import Period
from restock.web.reports.pages import TOPICS
from tests.importing import load
from tests.invoicing import book, charge, compared, invoice_of, say
from tests.invoicing import line as billed
from tests.kitchen import FRI, MON, SAT, SUN, THU, TUE, WED, Kitchen, dec, key
from tests.restock.busy_kitchen import undone

pytestmark = pytest.mark.django_db

WAYS_BACK = """retract take_back_delivery take_back_return take_back_settlement take_back_transfer take_back_arrival
    take_back_refund take_back_order reopen_order drop_held_purchase stop_standing_order undo_import discard_upload
    reopen_month take_back_export
    undo_edit unpin_supplier remove_closure remove_kitchen_unit revoke_role revoke_standing_approval
    take_back_invoice discard_draft restore_draft forget_wording
    retire_token withdraw disconnect_till take_back_till_sales disconnect_mailbox undo_invoice_import"""
# Each sets a value, and the way back is to set the earlier one.
SETTINGS = """set_routine
    open_branch edit_branch add_person bring_in grant_role set_role save_ingredient save_kitchen_unit
    save_dish save_modifier set_recipe set_prep_recipe set_modifier_recipe adopt_real_use set_buying_rule
    save_storage_area set_storage_areas save_supplier save_offer save_closure save_staff_member save_shift set_rules
    set_policy set_weekly_pattern set_estimating set_as_written match_names match_name add_as_dish
    set_accounts state_sales
    assume_elasticity change_unit connect_till record_live_menu connect_mailbox read_mailbox_now"""
# These move no stock, money or report. What they lead to is an order or an entry that has a story.
NO_FIGURES = """start_backtest upload_file answer_questions preview_merge preview_unit_change
    request_plan edit_line take_alternative order_by_hand pin_supplier approve_version reject_version resolve_review
    close_month export_bills
    take_instruction confirm_order keep_waiting propose grant_standing_approval close add_till_key retry_till
    add_document add_pages read_again start_typing edit_draft save_line remove_line say_what_it_is say_what_one_holds
    set_tax_rates place_draft count_at_the_door answer_difference choose_claims deny_repeat
   """
# These only carry out, or are called by, a service that has a story.
THROUGH_OTHERS = """confirm_import confirm_instruction decide record_counts record_estimates append_estimate
    set_sales_rates set_sale_times add_sale_times recost_transfers save_return begin_attempt settle_attempt
    record_tickets close_live_days append_retractions import_invoices"""
# It is previewed, and its page says that it cannot be undone.
FINAL = "merge_items"
STORIES = {}
ABOUT_DEMAND = (FactKind.PROMOTION, FactKind.EVENT, FactKind.BOOKING, FactKind.SOLD_OUT)


def story(services, *kinds):
    """A story makes its entry, yields, and then takes the entry back."""

    def register(tell):
        STORIES[tell.__name__] = tell, set(services.split()), set(kinds)
        return tell

    return register


def fact_story(service, kind, enter):
    """For an entry that is taken back under Records."""

    def tell(k):
        last = k.branch.facts.latest("id").pk
        enter(k)
        yield
        retract(**k.as_manager, facts=list(k.branch.facts.filter(pk__gt=last)), note="A slip")

    tell.__name__ = service.split()[0]
    story(service, kind)(tell)


class TradingKitchen(Kitchen):
    """On Thursday at 13:00. Wednesday's sales are missing, and one of everything waits to be acted on."""

    def __init__(self):
        super().__init__("Quay", days=2)
        self.shed = Kitchen("Shed", owner=self.owner)
        self.veg, self.cream = self.ingredient("Vegetables"), self.ingredient("Cream", "L")
        self.sauce = self.prep("Sauce", {self.veg: 1}, makes=2, stocked=True)
        self.soup = self.dish("Soup", {self.veg: 0.2})
        self.grocer = self.supplier("Grocer")
        self.kilo = self.offer(self.grocer, self.veg, 1, 2)
        self.history({self.soup: 10}, days=7)
        self.count({self.veg: 20, self.sauce: 1, self.cream: 0})
        self.shed.count({self.veg: 5})
        self.deliver(self.offer(self.grocer, self.cream, 1, 4), 2, use_by=TUE)
        self.receipt = self.deliver(self.kilo, 10)
        self.credit = return_goods(
            actor=self.staff, line=self.receipt.lines.get(), quantity=dec(2), reason="", key=key()
        )
        self.order = self.arrange(self.kilo, 10, THU)
        for kitchen in (self, self.shed):
            kitchen.set_clock(THU, "13:00")
        for day in (MON, TUE):
            self.sell(day, {self.soup: 10})
        self.incoming = send_transfer(
            **self.shed.as_staff, destination=self.branch, quantities={self.veg: dec(2)}, key=key()
        )
        self.ring_up("1", 1)
        freezer.freeze_stock(**self.keyed(), **some_veg(self), keeps_days=30)

    def ring_up(self, ticket, portions):
        line = SaleLine(when=self.at(THU, "12:00"), item="Soup", quantity=dec(portions), ticket=ticket)
        post_ticket_lines(**self.keyed(), lines=[line])

    def keyed(self):
        return {**self.as_manager, "key": key()}

    def came(self, packs, price=2, **exceptions):
        line = self.order.lines.get()
        goods = replace(Goods.of_line(line), packs=dec(packs), pack_price=dec(price))
        return [Arrival(goods=goods, line=line, **exceptions)]


def three(k):
    return [Item(k.veg, dec(3))]


def some_veg(k):
    return {"ingredient": k.veg, "quantity": dec(1)}


def count_on_the_sheet(k):
    enter_figures(**k.as_staff, typed=[Typed(key=key(), area=None, ingredient=k.veg.pk, text="12")])
    finish_count(**k.keyed())


for arguments in [
    ("record_count", FactKind.COUNT, lambda k: k.count({k.veg: 3})),
    ("finish_count enter_figures", FactKind.COUNT, count_on_the_sheet),
    ("record_spot_counts", FactKind.COUNT, lambda k: record_spot_counts(**k.keyed(), items=three(k))),
    ("record_waste", FactKind.WASTE, lambda k: k.waste(k.veg, 3)),
    ("discard_past_date", FactKind.WASTE, lambda k: discard_past_date(**k.keyed(), ingredient=k.cream)),
    ("discard_all_past_date", FactKind.WASTE, lambda k: discard_all_past_date(**k.keyed(), day=THU)),
    ("record_correction", FactKind.CORRECTION, lambda k: record_correction(**k.keyed(), items=three(k), note="Found")),
    ("record_batch", FactKind.BATCH, lambda k: record_batch(**k.keyed(), prep=k.sauce, batches=dec(2))),
    (
        "record_listed_batch",
        FactKind.BATCH,
        lambda k: record_listed_batch(**k.as_manager, prep=k.sauce, batches=dec(2), day=THU, last_batch=0),
    ),
    ("freeze_stock", FactKind.FREEZE, lambda k: freezer.freeze_stock(**k.keyed(), **some_veg(k), keeps_days=30)),
    ("thaw_stock", FactKind.THAW, lambda k: freezer.thaw_stock(**k.keyed(), **some_veg(k))),
    ("discard_frozen", FactKind.WASTE, lambda k: freezer.discard_frozen(**k.keyed(), **some_veg(k))),
    ("record_sales", FactKind.SALES, lambda k: k.sell(TUE, {k.soup: 100})),
    (
        "record_closing_sheet",
        FactKind.SALES,
        lambda k: sales.record_closing_sheet(**k.keyed(), day=WED, portions={k.soup: dec(9)}),
    ),
    ("record_sales_so_far", FactKind.PART_DAY, lambda k: k.sell_so_far({k.soup: 4})),
    ("estimate_sales", FactKind.ESTIMATE, lambda k: sales.estimate_sales(**k.keyed(), day=WED)),
    (
        "record_day_total",
        FactKind.TOTAL,
        lambda k: record_day_total(**k.keyed(), day=WED, measure=Measure.COVERS, figure=dec(12), rate=dec(1)),
    ),
    ("record_closed_day", FactKind.CLOSED, lambda k: sales.record_closed_day(**k.keyed(), day=WED)),
    ("record_sold_out", FactKind.SOLD_OUT, lambda k: sales.record_sold_out(**k.keyed(), dishes=[k.soup])),
    (
        "record_promotion",
        FactKind.PROMOTION,
        lambda k: occasions.record_promotion(
            **k.keyed(), name="Half price", first_day=THU, last_day=SAT, uplift_percent=50, dishes=[k.soup]
        ),
    ),
    (
        "record_event",
        FactKind.EVENT,
        lambda k: occasions.record_event(**k.keyed(), name="Fair", day=THU, uplift_percent=50),
    ),
    ("record_booking", FactKind.BOOKING, lambda k: k.expect({k.soup: 40}, THU)),
]:
    fact_story(*arguments)


@story("receive_delivery", FactKind.RECEIPT)
def delivery_with_no_order(k):
    receipt = k.deliver(k.kilo, 40)
    yield
    take_back_delivery(actor=k.manager, receipt=receipt)


@story("correct_delivery update_offer", FactKind.RECEIPT, FactKind.RETRACTION)
def corrected_delivery_with_a_claim_and_a_new_price(k):
    slip = k.receive(k.order, k.came(40), invoice="A-1", fees=dec(5))
    arrivals = k.came(6, price=3, billed_packs=dec(10), rest=ToCome(dec(1), SAT))
    receipt = correct_delivery(actor=k.manager, receipt=slip, arrivals=arrivals, key=key())
    update_offer(actor=k.manager, line=receipt.lines.get())
    yield
    take_back_delivery(actor=k.manager, receipt=receipt)


@story("receive_from_invoice book_invoice", FactKind.RECEIPT, FactKind.RETRACTION)
def invoice_with_a_new_price_and_a_fee_claimed(k):
    draft = invoice_of(k, k.grocer, billed("Vegetables", 10, "2.50"), charge("Fuel", 3), order=k.order)
    receive_from_invoice(actor=k.staff, draft=draft, seen=compared(draft).stamp)
    say(k.manager, draft, "Vegetables: price up", "accept")
    say(k.manager, draft, "Fuel", "claim")
    invoice = book(k, draft)
    yield
    take_back_invoice(actor=k.manager, invoice=invoice)
    take_back_delivery(actor=k.manager, receipt=k.order.receipts.in_force().get())
    discard_draft(actor=k.manager, draft=draft)


@story("return_goods correct_return", FactKind.RETURN, FactKind.RETRACTION)
def corrected_return(k):
    slip = return_goods(actor=k.staff, line=k.receipt.lines.get(), quantity=dec(8), reason="Limp", key=key())
    credit = credits.correct_return(actor=k.manager, credit=slip, quantity=dec(3), key=key())
    yield
    credits.take_back_return(actor=k.manager, credit=credit)


@story("settle_credit correct_settlement")
def corrected_write_off(k):
    slip = settle_credit(actor=k.manager, credit=k.credit, value=dec(4), written_off=True, key=key())
    settlement = credits.correct_settlement(actor=k.manager, settlement=slip, value=dec(3), key=key())
    yield
    credits.take_back_settlement(actor=k.manager, settlement=settlement)


@story("send_transfer correct_transfer", FactKind.TRANSFER_OUT, FactKind.RETRACTION)
def corrected_transfer(k):
    slip = send_transfer(**k.keyed(), destination=k.shed.branch, quantities={k.veg: dec(20)})
    transfer = transfers.correct_transfer(actor=k.manager, transfer=slip, quantities={k.veg: dec(2)}, key=key())
    yield
    transfers.take_back_transfer(actor=k.manager, transfer=transfer)


@story("receive_transfer correct_arrival", FactKind.TRANSFER_IN, FactKind.RETRACTION)
def corrected_arrival_with_a_loss(k):
    slip, half = receive_transfer(actor=k.staff, transfer=k.incoming), {k.incoming.sent.stock_lines.get().pk: dec(1)}
    arrival = transfers.correct_arrival(actor=k.manager, arrival=slip, arrived=half, key=key())
    yield
    transfers.take_back_arrival(actor=k.manager, arrival=arrival)


@story("record_outside_purchase")
def outside_purchase(k):
    order = k.arrange(k.kilo, 5, FRI)
    yield
    amending.cancel_order(actor=k.manager, order=order, reason="A slip")


def hold(k):
    return second_approval.hold_purchase(**k.keyed(), supplier=k.grocer, goods=[Goods.of_offer(k.kilo, 500)], day=FRI)


@story("hold_purchase")
def held_purchase(k):
    held = hold(k)
    yield
    second_approval.drop_held_purchase(actor=k.manager, held=held)


@story("approve_held_purchase")
def second_approval_of_a_purchase(k):
    second_approval.approve_held_purchase(actor=k.owner, held=hold(k))
    yield
    amending.cancel_order(actor=k.manager, order=k.branch.orders.latest("number"), reason="A slip")


@story("start_standing_order edit_standing_order")
def standing_order(k):
    terms = {"supplier": k.grocer, "weekdays": ["sat"], "packs": {k.kilo: dec(1)}, "first_day": SAT}
    started = standing.start_standing_order(**k.as_manager, **terms)
    del terms["supplier"]
    standing.edit_standing_order(actor=k.manager, standing=started, **terms | {"packs": {k.kilo: dec(2)}})
    yield
    standing.stop_standing_order(actor=k.manager, standing=started)


@story("send_order")
def sent_order(k):
    approved = PurchaseOrder(key=key(), supplier=k.grocer, origin=Origin.PROPOSAL, status=Status.APPROVED, arrives=SAT)
    approved.order_by = k.at(FRI, "12:00")
    k.send(order := write_order(k.branch, approved, [Goods.of_offer(k.kilo, 3)]))
    yield
    amending.cancel_order(actor=k.manager, order=order, reason="A slip")


@story("amend_order")
def amendment(k):
    line = k.order.lines.get().pk
    amending.amend_order(actor=k.manager, order=k.order, expected={line: ToCome(dec(1), SUN)})
    yield
    amending.amend_order(actor=k.manager, order=k.order, expected={line: ToCome(dec(10), THU)})


@story("cancel_order")
def cancellation(k):
    amending.cancel_order(actor=k.manager, order=k.order, reason="The wrong order")
    yield
    amending.reopen_order(actor=k.manager, order=k.order)


@story("correct_recipe correct_versions")
def corrected_recipe(k):
    correct_recipe(**k.as_manager, row=k.soup, right=RightRecipe({k.veg: dec(200)}))
    yield
    correct_recipe(**k.as_manager, row=k.soup, right=RightRecipe({k.veg: dec(0.2)}))


@story("record_refund")
def refund(k):
    given = record_refund(
        actor=k.manager, order=k.branch.customer_orders.get(), amount=dec(120), reason="Cold", key=key()
    )
    yield
    take_back_refund(actor=k.manager, refund=given)


@story("post_ticket_lines", FactKind.PART_DAY)
def line_from_the_till(k):
    k.ring_up("2", 2)
    yield
    k.ring_up("2", 0)


@story("record_live_tickets", FactKind.PART_DAY)
def ticket_from_a_connected_till(k):
    ticket = LiveTicket("a", k.at(THU, "11:30"), k.at(THU, "11:30"), (SoldLine("1", "Soup", dec(2)),))
    record_live_tickets(**k.as_manager, source="till", tickets=[ticket])
    yield
    record_live_tickets(**k.as_manager, source="till", tickets=[replace(ticket, lines=())])


def import_story(name, kind, content, *kinds):
    def tell(k):
        load(k, kind, content)
        yield
        undo_import(actor=k.manager, job=k.branch.imports.get())

    tell.__name__ = name
    story("import_files", *kinds)(tell)


import_story("imported_sales", "sales", f"date,item,quantity\n{TUE},Soup,14\n{WED},Soup,12", FactKind.SALES)
import_story("imported_count", "counts", "ingredient,quantity,unit\nVegetables,12,kg", FactKind.COUNT)
import_story("imported_prices", "offers", "supplier,ingredient,pack,price\nGrocer,Vegetables,1 kg,2.20")


def figures(branch):
    caches["derived"].clear()
    branch.refresh_from_db()
    stock, trade = stock_of(branch), Trade.load(branch, since=MON)
    return {
        "stock": {pk: (s.quantity, s.inventory.total, s.lots, s.counts, s.missing_days) for pk, s in stock.items()},
        "sales": [(trade.on(day).closing, trade.on(day).sold_so_far) for day in (MON, TUE, WED, THU)],
        "demand": list(branch.facts.in_force().filter(kind__in=ABOUT_DEMAND).order_by("id")),
        "on order": (
            on_order(branch),
            list(branch.orders.filter(status__in=COMMITTED).order_by("id").values_list("pk", "status")),
        ),
        "waiting": list(branch.held_purchases.filter(closed_at=None)),
        "on the way": list(Transfer.objects.on_the_way().order_by("id")),
        "bills": [bill_of(receipt) for receipt in branch.receipts.in_force().order_by("id")],
        "credits": [(credit, credit.owed) for credit in open_credits(branch)],
        "tickets": [(ticket.paid, ticket.refunded) for ticket in branch.customer_orders.order_by("id")],
        "suppliers": (recent_fills(branch), recent_delays(branch), changed_offers(branch)),
        "month end": CostOfGoods.of(figures_of(branch, Month.of(MON))),
        **{name: topic.make(branch, Period(MON, THU)) for name, topic in TOPICS.items()},
    }


@pytest.fixture(scope="module")
def trading(django_db_setup, django_db_blocker):
    """The kitchen, and its figures before any story."""
    with django_db_blocker.unblock(), undone():
        kitchen = TradingKitchen()
        yield kitchen, figures(kitchen.branch)


def services():
    root = Path(planning.__file__).parent
    files = [*root.glob("**/services.py"), *root.glob("*/services/*.py")]
    return {
        node.name
        for file in files
        for node in ast.parse(file.read_text(encoding="utf-8")).body
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")
        if {"actor", "by"} & {argument.arg for argument in node.args.kwonlyargs}
    }


def test_every_kind_of_fact_and_every_service_that_a_person_calls_is_accounted_for():
    listed = set(f"{WAYS_BACK} {SETTINGS} {NO_FIGURES} {THROUGH_OTHERS} {FINAL}".split())
    assert services() - listed - {name for _, names, _ in STORIES.values() for name in names} == set()
    assert {kind for _, _, kinds in STORIES.values() for kind in kinds} == set(FactKind)


@pytest.mark.parametrize("name", STORIES)
def test_entering_and_taking_back_leaves_stock_money_and_every_report_as_before(trading, name):
    (kitchen, before), (tell, _, kinds) = trading, STORIES[name]
    last, steps = kitchen.branch.facts.latest("id").pk, tell(kitchen)
    next(steps)
    assert set(kitchen.branch.facts.filter(pk__gt=last).values_list("kind", flat=True)) == kinds
    assert figures(kitchen.branch) != before
    next(steps, None)
    assert figures(kitchen.branch) == before
