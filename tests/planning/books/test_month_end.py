"""What counts in the cost of goods, and what closing a month does to it. Invoices are in test_invoices.py."""

from datetime import date

import pytest

from planning.books.cost_of_goods import CostOfGoods
from planning.books.month_end import figures_of
from planning.books.services.closing import close_month, reopen_month, stamp_of, state_sales
from planning.books.unmatched import Lack, unmatched_of, warnings_of
from planning.branches.errors import ConflictError, NotAllowedError, RefusedError
from planning.branches.services import edit_branch
from planning.house.services.refunds import record_refund
from planning.house.services.tickets import Ticket, TicketLine, record_tickets
from planning.ledger import movements
from planning.ledger.models import Measure
from planning.ledger.services.batches import record_batch
from planning.ledger.services.day_totals import record_day_total
from planning.ledger.services.retractions import retract
from planning.ledger.services.transfers import receive_transfer, send_transfer
from planning.orders.arrivals import Arrival
from planning.orders.goods import Goods
from planning.orders.services.credits import return_goods, settle_credit
from planning.orders.services.delivery_corrections import take_back_delivery
from planning.orders.services.receiving import receive_delivery
from planning.reports.valuation import value_stock
from tests.kitchen import Kitchen, dec, key
from tests.planning.books.cafe import APRIL, MARCH, MAY, Cafe, march

pytestmark = pytest.mark.django_db


def sums(k, month=MARCH):
    whole = k.cost(month).whole
    return whole.opening, whole.purchases, whole.closing, whole.cost


def test_the_cost_is_opening_and_purchases_less_closing():
    k = Cafe()
    assert (sums(k), k.cost(MARCH).net_sales) == ((40, 60, 38, 62), 3100)
    assert figures_of(k.branch, MARCH).gaps == ()


def test_a_claim_is_no_cost_until_it_is_written_off_and_a_return_comes_off_once():
    k = Cafe()
    short = Arrival(goods=Goods.of_offer(k.kilo, dec(5)), billed_packs=dec(8))
    came = receive_delivery(**k.as_staff, supplier=k.grocer, arrivals=[short], fees=dec(3), key=key())
    claim = came.lines.get().credits.get()
    back = return_goods(actor=k.staff, line=came.lines.get(), quantity=dec(1), reason="", key=key())
    assert k.cost(APRIL).whole.purchases == 10 + 3 - 2
    settle_credit(actor=k.manager, credit=back, value=dec(2), key=key())
    settle_credit(actor=k.manager, credit=claim, value=dec(4), key=key(), written_off=True)
    assert {heading: own.purchases for heading, own in k.cost(APRIL).by_heading.items()} == {"food": 12, "fees": 3}
    assert [one.amount for one in unmatched_of(k.branch, APRIL) if one.lack == Lack.CREDIT] == [2]


def test_making_a_prep_costs_nothing():
    k = Cafe()
    stock = k.prep("Stock", {k.veg: 4}, makes=2, stocked=True)
    k.count({stock: 0}, at=k.at(march(1), "08:00"))
    record_batch(**k.as_staff, prep=stock, batches=dec(1), key=key(), at=k.at(march(31), "23:00"))
    assert sums(k) == (40, 60, 38, 62)


def test_a_transfer_is_the_cost_of_the_branch_that_gets_it_with_what_was_lost():
    k = Cafe()
    shed = Kitchen("Shed", owner=k.owner)
    shed.set_clock(APRIL.first, "10:00")
    shed.count({k.veg: 0})
    transfer = send_transfer(**k.as_staff, destination=shed.branch, quantities={k.veg: dec(5)}, key=key())
    assert [one.amount for one in unmatched_of(shed.branch, APRIL)] == [10]
    receive_transfer(actor=shed.staff, transfer=transfer, arrived={transfer.sent.stock_lines.get().pk: dec(4)})
    here, there = k.cost(APRIL).whole, CostOfGoods.of(figures_of(shed.branch, APRIL)).whole
    assert (here.transfers, here.cost) == (-10, 0)
    assert (there.transfers, there.closing, there.cost) == (10, 8, 2)


def test_stock_that_is_unknown_at_one_end_is_named_and_not_taken_for_nothing():
    k = Cafe()
    bleach = k.edit(k.ingredient("Bleach", "L", 300), cost_category="cleaning")
    k.deliver(k.offer(k.grocer, bleach, 5, 10), 1, at=k.at(march(9), "09:00"))
    k.count({bleach: 20}, at=k.at(march(31), "23:00"))
    cleaning = k.cost(MARCH).by_heading["cleaning"]
    assert (cleaning.purchases, cleaning.closing, cleaning.unknown_stock, cleaning.cost) == (10, 40, 40, 10)
    assert k.cost(MARCH).unknown == {"cleaning": ["Bleach"]}
    assert "Bleach on Sat 28 Feb is unknown" in figures_of(k.branch, MARCH).gaps[0]


def test_sales_are_at_each_days_price_or_the_days_takings_less_refunds_and_tax():
    k = Cafe(prices_include_tax=True, sales_tax_percent=dec(25))
    k.set_clock(date(2026, 4, 2), "10:00")
    k.edit(k.soup, price=dec(15))
    k.set_clock(date(2026, 4, 5), "10:00")
    for day in (1, 2):
        k.sell(date(2026, 4, day), {k.soup: 10})
    record_day_total(
        **k.as_staff, day=date(2026, 4, 3), measure=Measure.TAKINGS, figure=dec(200), rate=dec("0.8"), key=key()
    )
    record_tickets(
        **k.as_staff, tickets=[Ticket("1", k.at(APRIL.first, "12:00"), [TicketLine(k.soup, dec(1), dec(10))])]
    )
    record_refund(actor=k.manager, order=k.branch.customer_orders.get(), amount=dec(5), reason="Cold", key=key())
    assert k.cost(MARCH).net_sales == 2480
    assert k.cost(APRIL).net_sales == (100 + 150 + 200 - 5) / dec("1.25")
    assert any("Sales are missing for Sat 4 Apr" in gap for gap in figures_of(k.branch, APRIL).gaps)


def test_a_month_with_no_sales_has_no_share_of_them():
    cost = Cafe().cost(APRIL)
    assert (cost.net_sales, cost.share(cost.whole)) == (None, None)


def test_the_tills_own_figure_takes_the_place_of_ours_until_it_is_cleared():
    k = Cafe()
    state_sales(**k.as_manager, month=MARCH, net=dec(3000))
    k.close(MARCH)
    state_sales(**k.as_manager, month=MARCH, net=None)
    assert (k.cost(MARCH).net_sales, k.cost(APRIL).late_sales) == (3000, 100)


LATE = {
    "delivery": (lambda k: k.deliver(k.kilo, 5, at=k.at(march(30), "09:00")), {"delivery": 10, "closing": -10}),
    "count": (lambda k: k.count({k.veg: 15}, at=k.at(march(31), "23:00")), {"closing": 8}),
    "opening count": (
        lambda k: (k.count({k.veg: 19}, at=k.at(march(31), "23:00")), k.count({k.veg: 25}, at=k.at(march(1), "09:00"))),
        {"opening": 10},
    ),
    "sales": (lambda k: k.sell(march(31), {k.soup: 20}), {"sales": 100, "closing": 2}),
    "take-back": (
        lambda k: (
            k.count({k.veg: 19}, at=k.at(march(31), "23:00")),
            take_back_delivery(actor=k.manager, receipt=k.came),
        ),
        {"delivery": -60},
    ),
}


@pytest.mark.parametrize(("enter", "wanted"), LATE.values(), ids=LATE)
def test_a_late_entry_adjusts_the_open_month_and_the_two_add_up_as_if_it_had_been_on_time(enter, wanted):
    k = Cafe()
    closing, before = k.close(MARCH), k.cost(MARCH)
    enter(k)
    april = k.cost(APRIL)
    assert k.cost(MARCH) == before
    assert k.adjustments(APRIL) == wanted
    assert (april.whole.opening, april.whole.unknown_stock) == (before.whole.closing, 0)
    reopen_month(actor=k.owner, closing=closing)
    assert k.adjustments(APRIL) == {}
    assert k.cost(MARCH).whole.cost + k.cost(APRIL).whole.cost == before.whole.cost + april.whole.cost


def test_an_adjustment_is_made_once_and_comes_back_out_if_it_is_taken_back():
    k = Cafe()
    k.close(MARCH)
    late = k.deliver(k.kilo, 5, at=k.at(march(30), "09:00"))
    k.set_clock(MAY.first, "08:00")
    k.count({k.veg: 4})
    k.close(APRIL)
    assert (k.cost(APRIL).whole.cost, k.adjustments(MAY)) == (38 + 10 - 8, {})
    take_back_delivery(actor=k.manager, receipt=late)
    assert k.adjustments(MAY) == {"delivery": -10}


def test_a_count_that_is_taken_back_after_closing_adjusts_the_open_month():
    k = Cafe()
    count = k.count({k.veg: 9}, at=k.at(march(31), "23:00"))
    k.close(MARCH)
    retract(**k.as_manager, facts=[count], note="Wrong shelf")
    assert k.adjustments(APRIL) == {"closing": -20}


def test_new_prices_settings_and_categories_add_nothing_to_a_closed_month():
    k = Cafe()
    k.count({k.veg: 50}, at=k.at(march(31), "23:00"))
    k.close(MARCH)
    k.edit(k.soup, price=dec(11), tax_percent=dec(5))
    k.offer(k.grocer, k.veg, 10, 5)
    edit_branch(actor=k.owner, branch=k.branch, prices_include_tax=True, sales_tax_percent=dec(20), reclaims_tax=False)
    assert figures_of(k.branch, APRIL).adjustments == ()
    k.edit(k.veg, cost_category="drink")
    april = k.cost(APRIL)
    assert (april.whole.adjustments, april.whole.late) == (0, 0)


def test_months_close_in_order_once_they_have_ended_and_reopen_from_the_latest():
    k = Cafe()
    with pytest.raises(RefusedError, match="April 2026 can be closed once it has ended"):
        k.close(APRIL)
    first = k.close(MARCH)
    assert k.close(MARCH) == first
    k.set_clock(date(2026, 6, 1), "10:00")
    for month, words in ((MAY, "Close April 2026 first"), (MARCH.before, "begin with March 2026")):
        with pytest.raises(RefusedError, match=words):
            k.close(month)
    second = k.close(APRIL)
    with pytest.raises(RefusedError, match="Reopen that one first"):
        reopen_month(actor=k.owner, closing=first)
    with pytest.raises(NotAllowedError):
        reopen_month(actor=k.manager, closing=second)


def test_only_the_figures_that_were_looked_at_are_closed_and_the_warnings_are_kept():
    k = Cafe()

    def stamp():
        figures = figures_of(k.branch, MARCH)
        return stamp_of(figures, warnings_of(k.branch, figures))

    seen = stamp()
    k.sell(march(31), {k.soup: 11})
    with pytest.raises(ConflictError, match="since you looked"):
        close_month(**k.as_manager, month=MARCH, seen=seen)
    warning, stale = close_month(**k.as_manager, month=MARCH, seen=stamp()).left_open
    assert warning.startswith("Deliveries with no invoice: 1, for S$60.00.")
    assert stale.startswith("S$37.80 of the closing stock was not counted in the month's last week: Vegetables.")


def test_a_past_days_stock_does_not_work_out_the_sales_that_came_after_it(monkeypatch):
    k, days, work_out = Cafe(), [], movements._day_of_sales
    monkeypatch.setattr(movements, "_day_of_sales", lambda day, *rest: days.append(day) or work_out(day, *rest))
    assert value_stock(k.branch, march(3)).value_of() == 34
    assert max(days) == march(3)
