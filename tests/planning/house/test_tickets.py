from datetime import datetime

import pytest

from planning.branches.errors import NotAllowedError, RefusedError
from planning.house.services.tickets import Ticket, TicketLine, record_tickets
from tests.curry_house import YESTERDAY
from tests.kitchen import MON, dec


def test_a_ticket_sent_again_changes_nothing_and_a_line_sent_again_replaces_itself(house):
    assert house.ring_up("1", {house.curry: 2, house.fried_rice: 1}) == 0
    assert house.ring_up("1", {house.curry: 3}) == 1
    assert house.ticket.paid == 35
    assert (house.ring_up("1", {house.fried_rice: 0}), house.ring_up("9", {house.curry: 0})) == (1, 0)
    assert (house.ticket.paid, house.branch.customer_orders.count()) == (30, 3)


def test_a_number_is_one_order_for_a_business_day_which_runs_past_midnight(house):
    rounds = [Ticket("1", datetime(2026, 3, 2, hour), [TicketLine(house.curry, dec(1), dec(9))]) for hour in (1, 9, 9)]
    record_tickets(**house.as_staff, tickets=rounds)
    orders = house.branch.customer_orders.filter(number="1").order_by("day")
    assert [(order.day, order.paid) for order in orders] == [(YESTERDAY, 34), (MON, 18)]


def test_a_line_with_no_price_takes_the_menus_and_keeps_it(house):
    tickets = [Ticket("8", house.at(MON, "09:00"), [TicketLine(house.curry, dec(2))])]
    record_tickets(**house.as_staff, tickets=tickets)
    house.edit(house.curry, price=dec(99))
    assert record_tickets(**house.as_staff, tickets=tickets) == 0
    line = house.branch.customer_orders.get(number="8").lines.get()
    assert (line.paid, line.estimated) == (20, True)


def test_one_bad_ticket_stores_none(house):
    at, line = house.at(MON, "09:00"), TicketLine(house.curry, dec(1))
    for bad in (Ticket(" ", at, [line]), Ticket("9", at, [TicketLine(house.curry, dec(1), dec("NaN"))])):
        with pytest.raises(RefusedError, match="icket"):
            record_tickets(**house.as_staff, tickets=[Ticket("8", at, [line]), bad])
    with pytest.raises(NotAllowedError):
        record_tickets(actor=house.auditor, branch=house.branch, tickets=[Ticket("8", at, [line])])
    assert house.branch.customer_orders.count() == 3
