"""Invoices held against their orders and deliveries, booked, and taken back."""

from dataclasses import replace

import pytest
from django.db import DatabaseError, transaction

from planning.branches.errors import ConflictError, NotAllowedError, RefusedError
from planning.invoices.models import Invoice, Kind, Wording
from planning.invoices.selectors import booked_invoices, tax_by_rate
from planning.invoices.services import drafts
from planning.invoices.services.booking import book_invoice, receive_from_invoice
from planning.invoices.services.taking_back import take_back_invoice
from planning.invoices.services.wordings import forget_wording
from planning.orders.arrivals import Arrival, ToCome
from planning.orders.bills import bill_of
from planning.orders.selectors import changed_offers, commitments, open_credits
from planning.orders.services.credits import return_goods, settle_credit
from planning.orders.services.delivery_corrections import take_back_delivery
from planning.plans.services.merging import merge_items
from planning.plans.services.unit_change import change_unit
from tests.invoicing import Bistro, book, charge, compared, differences, invoice_of, line, say, tax
from tests.kitchen import MON, TUE, WED, dec, key

TOMATOES, CREAM = line("TOMATO VINE 5KG", 10, 12), line("Cream 12x1L", 2, 36)
DEAR_CREAM = line("Cream 12x1L", 2, 39)


@pytest.fixture
def k(db):
    return Bistro()


def owed(k):
    return {credit.reason: credit.owed for credit in open_credits(k.branch)}


def money_of(k):
    """Billed, claimed and to pay, over every delivery."""
    bills = [bill_of(receipt) for receipt in k.branch.receipts.in_force()]
    return tuple(sum(getattr(bill, name) for bill in bills) for name in ("billed", "claimed", "to_pay"))


def terms(offer):
    offer.refresh_from_db()
    return offer.pack_size, offer.pack_price


def everything(k):
    stock = [
        (k.stock(item).quantity, [lot.unit_cost for lot in k.stock(item).lots])
        for item in (k.tomatoes, k.cream, k.lamb)
    ]
    return stock, owed(k), money_of(k), list(map(terms, (k.crate, k.case, k.shoulder))), list(commitments(k.branch))


def came(order, *packs, **exceptions):
    """The exceptions are those of its first line."""
    arrivals = [Arrival.as_ordered(each) for each in order.lines.filter(packs_to_come__gt=0)]
    arrivals[: len(packs)] = [
        replace(a, goods=replace(a.goods, packs=dec(n))) for a, n in zip(arrivals, packs, strict=False)
    ]
    return [replace(arrivals[0], **exceptions), *arrivals[1:]]


def count(k, draft, item, packs):
    [row] = [row for row in compared(draft).rows if row.item == item]
    drafts.count_at_the_door(actor=k.staff, draft=draft, question=row.came_question, packs=dec(packs))


def test_an_invoice_that_agrees_with_its_delivery_changes_nothing_in_it(k):
    receipt = k.receive(k.order)
    draft = k.bill(TOMATOES, CREAM, taxes=(tax(9, "17.28"),))
    assert differences(draft) == {}
    invoice = book(k, draft)
    assert book(k, draft) == invoice
    assert tax_by_rate(invoice) == [(9, 192, dec("17.28"))]
    assert [each.receipt_line for each in invoice.lines.all()] == list(receipt.lines.all())
    assert list(k.branch.receipts.all()) == [receipt]
    with pytest.raises(DatabaseError), transaction.atomic():
        Invoice.objects.update(net=1)


def test_at_the_door_a_short_line_is_claimed_and_a_rise_accepted(k):
    draft = k.bill(TOMATOES, DEAR_CREAM, order=k.order)
    count(k, draft, k.tomatoes, 8)
    assert differences(draft) == {"Tomatoes: billed, not delivered": 24, "Cream: price up": 6}
    with pytest.raises(RefusedError, match="Cream: price up"):
        book(k, draft)
    say(k.manager, draft, "Cream: price up", "accept")
    invoice = book(k, draft)
    assert (k.stock(k.tomatoes).quantity, k.stock(k.cream).lots[0].unit_cost) == (40, dec("3.25"))
    assert owed(k) == {"Tomatoes: billed, but refused or not delivered": 24}
    assert (terms(k.case), money_of(k), k.branch.receipts.count()) == ((12, 39), (198, 24, 174), 1)

    take_back_invoice(actor=k.manager, invoice=invoice)
    assert (k.stock(k.tomatoes).quantity, terms(k.case), money_of(k)) == (40, (12, 36), (192, 24, 168))
    assert not booked_invoices(k.branch)
    assert book(k, draft).total == 198
    assert (terms(k.case), money_of(k)) == ((12, 39), (198, 24, 174))


def test_staff_receive_from_an_invoice_and_only_a_manager_decides_and_books(k):
    draft = k.bill(line("Tomatoes", 10, 13), CREAM, order=k.order)
    count(k, draft, k.tomatoes, 8)
    with pytest.raises(NotAllowedError):
        say(k.staff, draft, "Tomatoes: price up", "accept")
    seen = compared(draft).stamp
    with pytest.raises(NotAllowedError):
        book_invoice(actor=k.staff, draft=draft, seen=seen)
    first, second = (receive_from_invoice(actor=k.staff, draft=draft, seen=seen) for _ in "12")
    assert (first, k.stock(k.tomatoes).quantity, money_of(k)) == (second, 40, (192, 24, 168))
    assert differences(draft) == {"Tomatoes: billed, not delivered": 26, "Tomatoes: price up": 8}
    say(k.manager, draft, "Tomatoes: price up", "claim")
    book(k, draft)
    assert owed(k) == {"Tomatoes: billed, but refused or not delivered, and above the agreed price": 34}
    assert (money_of(k), terms(k.crate), changed_offers(k.branch)) == ((202, 34, 168), (5, 12), [])


def test_only_what_was_seen_is_booked(k):
    draft = k.bill(TOMATOES, CREAM)
    seen = compared(draft).stamp
    k.receive(k.order, came(k.order, 3))
    with pytest.raises(ConflictError):
        book_invoice(actor=k.manager, draft=draft, seen=seen)


FEE, LAMB = charge("Fuel surcharge", 5), line("Lamb shoulder", 1, 30)


@pytest.mark.parametrize(
    ("lines", "title", "difference", "answer", "money", "tomatoes", "crate"),
    [
        ([line("Tomatoes", 10, 13)], "Tomatoes: price up", 10, "accept", (202, 0, 202), 50, (5, 13)),
        ([line("Tomatoes", 10, 13)], "Tomatoes: price up", 10, "once", (202, 0, 202), 50, (5, 12)),
        ([line("Tomatoes", 10, 13)], "Tomatoes: price up", 10, "claim", (202, 10, 192), 50, (5, 12)),
        ([line("Tomatoes", 10, 11)], "Tomatoes: price down", -10, None, (182, 0, 182), 50, (5, 12)),
        ([line("Tomatoes 4kg", 10, 12)], "Tomatoes: new pack", 24, "accept", (192, 0, 192), 40, (4, 12)),
        ([line("Tomatoes", 10, 12, pack="4 kg")], "Tomatoes: new pack", 24, "claim", (192, 24, 168), 40, (5, 12)),
        ([line("Tomatoes", 12, 12)], "Tomatoes: billed, not delivered", 24, None, (216, 24, 192), 50, (5, 12)),
        ([line("Tomatoes", 12, 12)], "Tomatoes: billed, not delivered", 24, "billed", (216, 0, 216), 60, (5, 12)),
        ([line("Tomatoes", 8, 12)], "Tomatoes: less billed than received", -24, "billed", (168, 0, 168), 40, (5, 12)),
        ([line("Tomatoes", 8, 12)], "Tomatoes: less billed than received", -24, "received", (168, 0, 168), 50, (5, 12)),
        ([TOMATOES, FEE], "Fuel surcharge", 5, "accept", (197, 0, 197), 50, (5, 12)),
        ([TOMATOES, FEE], "Fuel surcharge", 5, "claim", (197, 5, 192), 50, (5, 12)),
        ([TOMATOES, LAMB], "Lamb shoulder: billed, not delivered", 30, "claim", (222, 30, 192), 50, (5, 12)),
        ([TOMATOES, LAMB], "Lamb shoulder: billed, not delivered", 30, "billed", (222, 0, 222), 50, (5, 12)),
    ],
)
def test_each_answer_to_each_difference_and_its_way_back(k, lines, title, difference, answer, money, tomatoes, crate):
    k.receive(k.order)
    before, draft = everything(k), k.bill(*lines, CREAM)
    assert differences(draft) == {title: difference}
    if answer:
        say(k.manager, draft, title, answer)
    invoice = book(k, draft)
    assert (money_of(k), k.stock(k.tomatoes).quantity, terms(k.crate)) == (money, tomatoes, crate)
    assert (invoice.net, sum(owed(k).values())) == money[:2]
    take_back_invoice(actor=k.manager, invoice=invoice)
    assert everything(k) == before


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        ([line("Tomatoes", 50, "2.40", unit="kg"), line("Cream", 24, 3)], {}),
        ([line("Tomatoes", 50, "2.40"), line("Cream 1L", 24, 3, unit="each", packs=dec(2))], {}),
        ([line("Tomatoes", 20, 6, pack="2.5kg"), line("Cream 1L", 2, 36, unit="case")], {}),
        ([line("Tomatoes 11 lb", 10, 12), line("Cream", 2, 36, pack="12/1 LT")], {}),
        ([line("Tomatoes", 10, 13), charge("Promotion", -10, "discount"), CREAM], {}),
        ([line("Tomatoes", 10, 15), line("Cream", 2, 45)], {"adjustments": (charge("20% off", -48, "discount"),)}),
        (
            [line("Tomatoes", 10, "13.20"), line("Cream", 2, "39.60")],
            {"lines_include_tax": True, "taxes": (tax(10, "19.20"),)},
        ),
        ([TOMATOES, line("Cream", 2, "43.20")], {"taxes": (tax(20, "14.40"),), "total": dec("206.40")}),
        ([line("Tomatoes", 6, 12), line("Tomatoes", 4, 12), CREAM], {}),
    ],
)
def test_the_same_goods_billed_in_another_way_are_no_difference(k, lines, found):
    k.receive(k.order)
    before, draft = everything(k), k.bill(*lines, **found)
    assert differences(draft) == {}
    invoice = book(k, draft)
    assert (invoice.net, invoice.total, everything(k)) == (192, draft.total, before)


def test_a_catch_weight_takes_the_invoices_weight_unless_it_was_weighed(k):
    k.receive(k.buy({k.shoulder: 3}))
    draft = k.bill(line("Lamb shldr", "2.15", 15, unit="kg"), line("Lamb shldr", "4.2", 15))
    assert differences(draft) == {}
    book(k, draft)
    assert (k.stock(k.lamb).quantity, money_of(k)) == (dec("6.35"), (dec("95.25"), 0, dec("95.25")))

    order = k.buy({k.shoulder: 3})
    k.receive(order, came(order, weight=dec("5.9")))
    draft = k.bill(line("Lamb shldr", "6.4", 16, unit="kg"))
    assert differences(draft) == {"Lamb shoulder: billed, not delivered": 8, "Lamb shoulder: price up": dec("5.90")}


def test_a_quantity_that_fits_no_pack_is_asked_about_once(k):
    k.receive(k.order)
    draft = k.bill(odd := line("Tomatoes", 4, 30), CREAM)
    assert [each.known.item for each in compared(draft).of_unknown_amount] == [k.tomatoes]
    with pytest.raises(RefusedError):
        book(k, draft)
    drafts.say_what_one_holds(actor=k.staff, draft=draft, line=draft.lines.first(), one_is="12.5")
    say(k.manager, draft, "Tomatoes: new pack", "once")
    book(k, draft)
    assert k.stock(k.tomatoes).quantity == 50
    k.receive(k.buy({k.crate: 10}))
    assert compared(k.bill(odd)).is_understood


def test_another_currency_is_asked_for_in_ours(k):
    k.receive(k.order)
    draft = k.bill(line("Tomatoes", 10, 8), line("Cream", 2, 24), currency="EUR", taxes=(tax(10, "12.80"),))
    assert compared(draft).netted.lacks_exchange
    assert differences(draft) == {}
    drafts.edit_draft(actor=k.staff, draft=draft, home_total=dec("211.20"))
    invoice = book(k, draft)
    assert (invoice.net, invoice.tax, invoice.currency, invoice.foreign_total) == (
        192,
        dec("19.20"),
        "EUR",
        dec("140.80"),
    )


def test_tax_is_put_on_the_lines_that_prove_it_and_otherwise_asked(k):
    k.receive(k.order)
    invoice = book(k, k.bill(TOMATOES, CREAM, taxes=(tax(5, 6), tax(20, "14.40"))))
    assert tax_by_rate(invoice) == [(5, 120, 6), (20, 72, dec("14.40"))]
    draft = k.bill(line("Soap", 1, 10), line("Salt", 1, 10), taxes=(tax(20, 2),))
    assert compared(draft).netted.unplaced_tax
    drafts.set_tax_rates(actor=k.staff, draft=draft, rates={draft.lines.first().pk: dec(20)})
    drafts.place_draft(actor=k.staff, draft=draft)
    assert tax_by_rate(book(k, draft)) == [(0, 10, 0), (20, 10, 2)]
    assert not compared(k.bill(line("Soap", 2, 10), line("Salt", 2, 10), taxes=(tax(20, 4),))).netted.unplaced_tax


def test_what_does_not_add_up_is_not_booked_and_cash_rounding_is(k):
    k.receive(k.order)
    with pytest.raises(RefusedError):
        book(k, k.bill(TOMATOES, total=dec(192)))
    assert book(k, k.bill(TOMATOES, CREAM, total=dec("191.95"))).lines.last().net == dec("-0.05")


def test_an_invoice_that_comes_first_finds_its_order_and_then_its_delivery(k):
    k.buy({k.crate: 3}, TUE)
    draft = k.bill(TOMATOES, CREAM)
    assert compared(draft).place.order == k.order
    receipt = k.receive(k.order, came(k.order, 9))
    assert list(compared(draft).place.receipts) == [receipt]
    book(k, draft)
    assert money_of(k) == (192, 12, 180)


def test_an_invoice_for_goods_still_to_come_waits_for_them(k):
    draft = k.bill(line("Tomatoes", 10, 13), CREAM, order=k.order)
    count(k, draft, k.tomatoes, 6)
    say(k.staff, draft, "Tomatoes: billed, not delivered", "coming")
    receive_from_invoice(actor=k.staff, draft=draft, seen=compared(draft).stamp)
    with pytest.raises(RefusedError, match="still to come"):
        book(k, draft)
    assert owed(k) == {}
    k.set_clock(TUE, "09:00")
    k.receive(k.order)
    for title in differences(draft):
        say(k.manager, draft, title, "accept")
    book(k, draft)
    assert (money_of(k), owed(k), k.stock(k.tomatoes).quantity) == ((202, 0, 202), {}, 50)


def test_a_price_is_claimed_though_the_rest_of_its_line_is_still_to_come(k):
    k.receive(k.order, came(k.order, 6, rest=ToCome(dec(4), WED)))
    draft = k.bill(line("Tomatoes", 6, 13), CREAM)
    say(k.manager, draft, "Tomatoes: price up", "claim")
    book(k, draft)
    assert [(each.packs_to_come, each.due) for each in commitments(k.branch)] == [(4, WED)]
    k.receive(k.order)
    assert (owed(k), money_of(k)) == ({"Tomatoes: above the agreed price": 6}, (198, 6, 192))


def test_one_invoice_covers_several_deliveries(k):
    receipts = [k.receive(k.order)]
    for day, crates in ((TUE, 7), (WED, 9)):
        k.set_clock(day, "09:00")
        receipts.append(k.deliver(k.crate, crates))
    draft = k.bill(line("Tomatoes", 27, 12), CREAM)
    assert list(compared(draft).place.receipts) == receipts
    assert differences(draft) == {"Tomatoes of Wed 4 Mar: billed, not delivered": 12}
    assert [each.net for each in book(k, draft).lines.all()] == [120, 84, 120, 72]
    assert money_of(k) == (396, 12, 384)


def test_two_invoices_share_a_delivery_and_either_is_taken_back_alone(k):
    k.receive(k.order)
    before, first = everything(k), k.bill(line("Tomatoes", 10, 13), FEE)
    say(k.manager, first, "Tomatoes: price up", "claim")
    say(k.manager, first, "Fuel surcharge", "claim")
    first = book(k, first)
    second = k.bill(DEAR_CREAM)
    say(k.manager, second, "Cream: price up", "accept")
    second = book(k, second)
    assert money_of(k) == (213, 15, 198)
    assert compared(k.bill(TOMATOES)).lacks_delivery
    with pytest.raises(RefusedError, match="Take that back first"):
        take_back_delivery(actor=k.manager, receipt=k.branch.receipts.in_force().get())
    take_back_invoice(actor=k.manager, invoice=first)
    assert money_of(k) == (198, 0, 198)
    take_back_invoice(actor=k.manager, invoice=second)
    assert everything(k) == before


def test_an_old_invoice_does_not_overwrite_a_newer_price(k):
    k.receive(k.order)
    old = k.bill(TOMATOES, DEAR_CREAM)
    k.set_clock(WED, "09:00")
    new = k.bill(line("Cream", 2, 40), order=k.buy({k.case: 2}, WED))
    say(k.manager, new, "Cream: price up", "accept")
    book(k, new)
    with pytest.raises(ConflictError):
        say(k.manager, old, "Cream: price up", "accept")
    say(k.manager, old, "Cream: price up", "once")
    book(k, old)
    assert terms(k.case) == (12, 40)


def test_a_credit_note_settles_its_claims_and_holds_their_invoice(k):
    k.receive(k.order, came(k.order, 8))
    draft = k.bill(TOMATOES, DEAR_CREAM)
    say(k.manager, draft, "Cream: price up", "claim")
    invoice = book(k, draft)
    note = book(
        k, k.bill(line("TOMATO VINE 5KG", -2, 12), line("Cream", 1, -4), taxes=(tax(10, "-2.80"),), number="CN1")
    )
    assert (note.is_credit, note.net, note.tax, owed(k)) == (
        True,
        -28,
        dec("-2.80"),
        {"Cream: above the agreed price": 2},
    )
    assert [(each.ingredient, each.net) for each in note.lines.all()] == [(k.tomatoes, -24), (k.cream, -4)]
    with pytest.raises(RefusedError, match="credit note"):
        take_back_invoice(actor=k.manager, invoice=invoice)
    take_back_invoice(actor=k.manager, invoice=note)
    assert sum(owed(k).values()) == 30
    book(k, k.bill(line("Goodwill", 1, 30), is_credit=True))
    assert owed(k) == {}


def test_a_credit_note_that_was_entered_by_hand_is_not_counted_twice(k):
    came_line = k.receive(k.order).lines.first()
    claim = return_goods(actor=k.staff, line=came_line, quantity=dec(10), reason="Soft", key=key())
    settle_credit(actor=k.manager, credit=claim, value=dec(12), reference="cn 9", key=key())
    note = book(k, k.bill(line("Tomatoes", 1, 12), is_credit=True, number="CN-9"))
    assert sum(owed(k).values()) == 12
    take_back_invoice(actor=k.manager, invoice=note)
    assert sum(owed(k).values()) == 12


def test_a_credit_on_the_next_invoice_settles_the_claim(k):
    k.receive(k.order, came(k.order, 8, billed_packs=dec(10)), invoice="A1")
    book(k, k.bill(TOMATOES, CREAM, number="A1"))
    k.deliver(k.crate, 5)
    assert book(k, k.bill(line("Tomatoes", 5, 12), line("Tomatoes", -2, 12))).net == 36
    assert owed(k) == {}


def test_the_same_number_in_another_file_is_a_repeat(k):
    k.receive(k.order)
    first, copy = (k.bill(TOMATOES, CREAM, number=number) for number in ("A-17", "a 17"))
    assert (compared(first).is_repeat, compared(copy).is_repeat) == (False, True)
    book(k, first)
    drafts.deny_repeat(actor=k.manager, draft=copy)
    with pytest.raises(RefusedError, match="here already"):
        book(k, copy)
    next_year = k.bill(CREAM, number="A17")
    drafts.deny_repeat(actor=k.manager, draft=next_year)
    assert not compared(next_year).is_repeat


def test_wording_is_remembered_through_a_merge_and_can_be_forgotten(k):
    k.receive(k.order)
    lines = line("Pomodori", 10, 13, code="77"), CREAM, line("Crate deposit", 1, 3)
    draft = k.bill(*lines)
    assert [known.line.description for known in compared(draft).unknown] == ["Pomodori", "Crate deposit"]
    for row, meaning in ((draft.lines.first(), k.crate), (draft.lines.last(), Kind.OTHER)):
        drafts.say_what_it_is(actor=k.staff, draft=draft, line=row, meaning=meaning)
    say(k.manager, draft, "Tomatoes: price up", "once")
    book(k, draft)

    k.receive(k.buy({k.crate: 10, k.case: 2}))
    kept = k.ingredient("Vine fruit", "g")
    merge_items(**k.as_manager, duplicate=k.tomatoes, kept=kept)
    again = k.bill(*lines)
    say(k.manager, again, "Tomatoes: price up", "accept")
    assert book(k, again).lines.first().ingredient == kept
    assert terms(kept.offers.get()) == (5000, 13)

    forget_wording(**k.as_manager, wording=Wording.objects.get(code="77"))
    assert not compared(k.bill(*lines)).known[0].item


def test_a_draft_does_not_keep_an_item_from_changing_its_unit(k):
    market, flour = k.supplier("Market"), k.ingredient("Flour")
    draft = invoice_of(k, market, line("Farine", 2, 20))
    assert compared(draft).lacks_delivery
    drafts.place_draft(actor=k.staff, draft=draft, into_stock=True)
    drafts.say_what_it_is(actor=k.staff, draft=draft, line=draft.lines.get(), meaning=flour)
    drafts.say_what_one_holds(actor=k.staff, draft=draft, line=draft.lines.get(), one_is="16")
    change_unit(**k.as_manager, item=flour, unit="g", convert=True)
    [received] = book(k, draft).lines.all()
    assert (received.receipt_line.accepted, received.receipt.payable, received.receipt.fact.day) == (32000, 40, MON)


def test_a_weight_at_an_unbelievable_price_is_asked_about_unless_it_is_what_came(k):
    k.receive(k.order)
    assert compared(k.bill(line("Tomatoes", 10, 12, unit="kg"), CREAM)).of_unknown_amount
    for dear in (line("Tomatoes", 50, 5, unit="kg"), line("Tomatoes 5kg", 10, 25)):
        assert differences(k.bill(dear, CREAM)) == {"Tomatoes: price up": 130}


def test_packs_that_were_refused_are_claimed_only_if_they_are_billed(k):
    k.receive(k.order, came(k.order, refused_packs=dec(2)))
    invoice = book(k, draft := k.bill(line("Tomatoes", 8, 12), CREAM))
    assert (owed(k), money_of(k), k.stock(k.tomatoes).quantity) == ({}, (168, 0, 168), 40)
    take_back_invoice(actor=k.manager, invoice=invoice)
    drafts.discard_draft(actor=k.manager, draft=draft)
    assert differences(k.bill(TOMATOES, CREAM)) == {"Tomatoes: billed, and refused": 24}


def test_the_agreed_fee_is_no_difference_and_is_not_paid_unless_it_is_billed(k):
    k.receive(k.buy({k.shoulder: 1}, delivery_fee=dec(5)))
    assert differences(k.bill(LAMB, FEE)) == {}
    assert differences(k.bill(LAMB, charge("Delivery", 8))) == {"Delivery: higher than agreed": 3}
    book(k, k.bill(LAMB))
    assert money_of(k) == (30, 0, 30)


def test_the_rest_of_an_order_is_found_though_it_came_with_a_note_of_its_own(k):
    k.receive(k.order, came(k.order, 6, billed_packs=dec(10), rest=ToCome(dec(4), TUE)), invoice="A1")
    k.receive(k.order, invoice="DN-2")
    assert differences(k.bill(TOMATOES, CREAM, number="A1")) == {}


def test_goods_that_were_read_as_a_fee_are_still_matched_to_the_order(k):
    k.receive(k.order)
    fees = line("Cream whipping", 2, 36, kind="fee"), line("Cream delivery", 1, 5, kind="fee")
    assert differences(k.bill(TOMATOES, *fees)) == {"Cream delivery": 5}
