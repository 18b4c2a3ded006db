"""Whatever way a delivery, its invoice and its credit note come in, each amount is counted once."""

import pytest

from planning.books.month_end import figures_of
from planning.books.register import register_of
from planning.books.unmatched import Lack, unmatched_of
from planning.invoices.models import Kind
from planning.invoices.services.intake import start_typing
from planning.invoices.services.taking_back import take_back_invoice
from planning.orders.arrivals import Arrival
from planning.orders.goods import Goods
from planning.orders.selectors import open_credits
from planning.orders.services.credits import return_goods, settle_credit
from planning.orders.services.receiving import receive_delivery
from tests.kitchen import dec, key
from tests.planning.books.cafe import APRIL, MARCH, Cafe, book, march

pytestmark = pytest.mark.django_db


def bought(k, month=MARCH):
    return {heading.value: sums.purchases for heading, sums in k.cost(month).by_heading.items() if sums.purchases}


def lacks(k, month=MARCH):
    return [(one.lack, one.amount) for one in unmatched_of(k.branch, month)]


def test_an_invoice_dated_in_april_for_a_march_delivery_is_marchs_cost_and_in_aprils_register():
    k = Cafe()
    assert lacks(k) == [(Lack.INVOICE, 60)]
    book(k, k.grocer, "1", APRIL.first, (k.kilo, "Veg", 30, 63), (Kind.OTHER, "Crate", 1, 5), receipts=[k.came])
    assert (bought(k), bought(k, APRIL), lacks(k)) == ({"food": 63, "other": 5}, {}, [])
    assert [[row.net for row in register_of(k.branch, month)] for month in (MARCH, APRIL)] == [[], [68]]


def test_what_is_claimed_of_a_price_a_fee_and_a_crate_is_a_cost_only_when_it_is_written_off():
    k = Cafe()
    lines = (k.kilo, "Veg", 30, 66), (Kind.FEE, "Fuel", 1, 4), (Kind.OTHER, "Crate", 1, 5)
    book(k, k.grocer, "1", march(10), *lines, receipts=[k.came], answer="claim")
    assert bought(k) == {"food": 60}
    for claim in open_credits(k.branch):
        settle_credit(actor=k.manager, credit=claim, value=claim.owed, key=key(), written_off=True)
    assert (bought(k), bought(k, APRIL)) == ({"food": 60}, {"food": 6, "fees": 4, "other": 5})


def test_a_credit_note_takes_off_only_what_it_gives_beyond_its_claim():
    k = Cafe()
    book(k, k.grocer, "1", march(10), (k.kilo, "Veg", 30, 66), receipts=[k.came], answer="claim")
    book(k, k.grocer, "C1", march(12), (k.kilo, "Veg", 1, 10), is_credit=True)
    assert (bought(k), lacks(k)) == ({"food": 56}, [])


def test_a_credit_note_that_is_booked_before_its_claim_and_then_entered_on_it_counts_once():
    k = Cafe()
    book(k, k.grocer, "CN 1", march(12), (k.kilo, "Veg", 2, 4), is_credit=True)
    at = k.at(march(11), "09:00")
    claim = return_goods(actor=k.staff, line=k.came.lines.get(), quantity=dec(2), reason="", key=key(), at=at)
    assert (Lack.CLAIM, -4) in lacks(k)
    settle_credit(actor=k.manager, credit=claim, value=dec(4), reference="cn-1", key=key())
    assert bought(k) == {"food": 56}


def test_an_invoice_with_no_delivery_counts_until_a_delivery_with_its_number_takes_its_place():
    k = Cafe()
    book(k, k.grocer, "G-2", march(20), (k.kilo, "Veg", 5, 10))
    assert (bought(k), lacks(k)) == ({"food": 70}, [(Lack.INVOICE, 60), (Lack.DELIVERY, 10)])
    assert "Invoice G-2 from Grocer may be counted twice" in figures_of(k.branch, MARCH).gaps[0]
    came, at = [Arrival(goods=Goods.of_offer(k.kilo, dec(5)))], k.at(march(21), "09:00")
    receive_delivery(**k.as_staff, supplier=k.grocer, arrivals=came, invoice="g2", key=key(), at=at)
    assert (bought(k), lacks(k)) == ({"food": 70}, [(Lack.INVOICE, 60)])


def test_a_draft_is_in_no_figure_and_is_listed():
    k = Cafe()
    start_typing(**k.as_staff, key=key())
    assert lacks(k, APRIL) == [(Lack.BOOKING, None)]


def test_an_invoice_that_is_taken_back_after_closing_is_a_minus_row_in_the_open_month():
    k = Cafe()
    invoice = book(k, k.grocer, "1", march(10), (k.kilo, "Veg", 30, 63), receipts=[k.came])
    k.close(MARCH)
    take_back_invoice(actor=k.manager, invoice=invoice)
    [kept], [minus] = (register_of(k.branch, month) for month in (MARCH, APRIL))
    assert (kept.net, minus.net, minus.note) == (63, -63, "Taken back after March 2026 was closed")
    assert k.adjustments(APRIL) == {"delivery": -3, "closing": dec("1.90")}


def test_a_late_invoice_that_agrees_with_its_delivery_adjusts_nothing():
    k = Cafe()
    k.close(MARCH)
    book(k, k.grocer, "1", march(10), (k.kilo, "Veg", 30, 60), receipts=[k.came])
    assert figures_of(k.branch, APRIL).adjustments == ()
