"""What every connector must do, each against its own stand-in."""

from datetime import timedelta
from itertools import count, cycle

import pytest
from django.utils import timezone

from planning.branches.models import DAY
from planning.imports.models import TillName
from planning.ledger.trade import Trade
from planning.plans.claiming import claim
from planning.plans.models import Assessment
from planning.tills import services, worker
from planning.tills.models import Connection, Problem
from planning.tills.square.client import SquareClient
from planning.tills.status import TillStatus
from tests.importing import load
from tests.kitchen import FRI, MON, THU, TUE, WED, dec
from tests.stand_in_tills.kitchen import kitchen, square, till, trade
from tests.stand_in_tills.server import GARBAGE, HANG_UP, Answer

__all__ = ["kitchen", "square", "till"]
SUNDAY = MON - DAY


class PowerCut(BaseException):
    pass


def test_the_first_sync_brings_the_menu_and_the_history_of_its_own_location(kitchen, till):
    trade(kitchen, till)
    till.ring_up(kitchen.at(SUNDAY, "13:00"), {"Soup": 50}, location="hill")
    till.prices["Pie"] = dec(14.25)
    kitchen.connect(till)
    progress = [TillStatus(kitchen.turn()).history_percent for _ in range(16)]
    assert (progress[0], progress[-1]) == (0, 100)
    assert progress == sorted(progress)
    assert len(set(progress)) > 2
    assert kitchen.closing_figures() == till.totals(kitchen.branch)
    assert TillName.objects.get(label__startswith="Pie").price == dec(14.25)


def test_a_whole_year_is_read_and_nothing_before_it(kitchen, square, monkeypatch):
    monkeypatch.setattr(services, "HISTORY", timedelta(days=365))
    for ago in (1, 365, 366):
        oldest = square.ring_up(kitchen.at(MON - ago * DAY, "20:00"), {"Soup": 1})
    square.edit(oldest, portions={"Soup": 2})
    kitchen.connect(square)
    kitchen.sync()
    assert kitchen.sold() == kitchen.closing_figures() == {SUNDAY: {"Soup": 1}, MON - 365 * DAY: {"Soup": 1}}


def test_totals_are_exact_from_a_till_that_throttles_repeats_edits_and_fails(kitchen, till):
    trade(kitchen, till, days_ago=(1, 2, 3, 9))
    kitchen.connect(till)
    faults = cycle([None, till.too_many(1), None, Answer({}, 503), None, HANG_UP, None, GARBAGE])
    to_edit = list(till.sales.values())[::3]

    def meddle(request):
        if request.path == till.orders_path and len(till.requests) % 2 and to_edit:
            till.edit(to_edit.pop(), portions={"Soup": 7}, voided=len(to_edit) == 2)
        return next(faults)

    till.meddle, till.repeats = meddle, True
    kitchen.sync()
    kitchen.set_clock(MON, "10:05")
    kitchen.sync()
    assert not to_edit
    assert kitchen.closing_figures() == till.totals(kitchen.branch)
    assert (kitchen.connection.problem, kitchen.trouble) == ("", None)


@pytest.mark.parametrize("after", ["claim", "record_live_menu", "record_live_tickets", "close_live_days"])
def test_a_worker_that_dies_at_every_page_loses_and_doubles_nothing(kitchen, till, monkeypatch, after):
    trade(kitchen, till, days_ago=(1, 9))
    kitchen.connect(till)
    step, calls, deaths = getattr(worker, after), count(), 0

    def dying(*arguments, **options):
        done = step(*arguments, **options)
        if next(calls) % 2 == 0:
            raise PowerCut
        return done

    monkeypatch.setattr(worker, after, dying)
    while deaths < 50:
        try:
            kitchen.sync()
            break
        except PowerCut:
            deaths += 1
    assert 0 < deaths < 50
    assert kitchen.closing_figures() == till.totals(kitchen.branch)


def test_a_page_that_arrives_after_a_disconnection_is_not_saved(kitchen, square, monkeypatch):
    kitchen.connect(square)
    kitchen.sync()
    square.ring_up(kitchen.at(MON, "10:01"), {"Soup": 3})
    kitchen.set_clock(MON, "10:05")
    fetch, pk = SquareClient.tickets, kitchen.connection.pk

    def fetch_while_the_owner_disconnects(*arguments):
        services.disconnect_till(actor=kitchen.owner, branch=kitchen.branch)
        return fetch(*arguments)

    monkeypatch.setattr(SquareClient, "tickets", fetch_while_the_owner_disconnects)
    Connection.objects.update(due_at=timezone.now())
    worker.work(pk)
    assert (kitchen.sold(), Connection.objects.count()) == ({}, 0)


def test_a_day_with_only_a_void_and_a_refund_is_still_unknown(kitchen, till):
    till.ring_up(kitchen.at(SUNDAY, "20:00"), {"Soup": 1})
    till.ring_up(kitchen.at(SUNDAY - DAY, "20:00"), {"Soup": 1}, voided=True)
    till.ring_up(
        kitchen.at(SUNDAY - 2 * DAY, "20:00"), {"Soup": 1}, refunded=True, changed=kitchen.at(SUNDAY - DAY, "13:00")
    )
    kitchen.connect(till)
    kitchen.sync()
    assert Trade.load(kitchen.branch).missing_days(SUNDAY - 2 * DAY) == [SUNDAY - DAY]


def test_stock_falls_with_each_ticket_and_follows_edits_voids_and_refunds(kitchen, till):
    kitchen.count({kitchen.veg: 10})
    kitchen.connect(till)

    def left_at(clock):
        kitchen.set_clock(MON, clock)
        kitchen.sync()
        return kitchen.stock(kitchen.veg).quantity

    soups = till.ring_up(kitchen.at(MON, "11:30"), {"Soup": 3}, extras=("Egg",))
    salads = till.ring_up(kitchen.at(MON, "11:31"), {"Salad": 2})
    assert left_at("11:35") == dec(8.1)
    till.edit(soups, portions={"Soup": 1})
    assert left_at("11:40") == dec(8.7)
    till.edit(salads, refunded=True)
    assert left_at("11:45") == dec(8.7)
    till.edit(soups, voided=True)
    assert left_at("11:50") == dec(9)


def test_a_poll_that_finds_nothing_new_records_nothing(kitchen, till):
    till.ring_up(kitchen.at(MON, "09:58"), {"Soup": 1})
    kitchen.connect(till)
    kitchen.sync()
    before = kitchen.branch.audit_entries.count(), kitchen.branch.changes.count(), len(till.requests) + 1
    kitchen.set_clock(MON, "10:04")
    kitchen.sync()
    assert (kitchen.branch.audit_entries.count(), kitchen.branch.changes.count(), len(till.requests)) == before
    assert 60 < kitchen.wait() <= 120


def test_a_day_closes_by_itself_and_a_ticket_72_hours_late_corrects_it(kitchen, till):
    kitchen.connect(till)
    till.ring_up(kitchen.at(MON, "20:00"), {"Soup": 3})
    kitchen.set_clock(TUE, "03:50")
    kitchen.sync()
    assert (kitchen.sold(), kitchen.closing_figures()) == ({MON: {"Soup": 3}}, {})
    for day, clock in ((TUE, "04:15"), (WED, "04:15"), (THU, "04:15"), (THU, "19:00")):
        kitchen.set_clock(day, clock)
        kitchen.sync()
        assert kitchen.closing_figures() == {MON: {"Soup": 3}}
    till.ring_up(kitchen.at(MON, "19:00"), {"Soup": 2})
    kitchen.set_clock(FRI, "04:15")
    kitchen.sync()
    assert kitchen.closing_figures() == {MON: {"Soup": 5}}


def test_a_silent_day_is_unknown_and_never_zero_even_once_the_till_is_back(kitchen, square):
    kitchen.count({kitchen.veg: 10})
    kitchen.connect(square)
    square.ring_up(kitchen.at(MON, "12:00"), {"Soup": 3})
    kitchen.set_clock(WED, "09:00")
    kitchen.sync()
    assert kitchen.trouble.headline == "Square has gone quiet"
    assert Trade.load(kitchen.branch).missing_days(MON) == [MON, TUE]
    assert kitchen.stock(kitchen.veg).quantity is None

    square.ring_up(kitchen.at(WED, "12:00"), {"Soup": 1})
    kitchen.set_clock(WED, "12:05")
    kitchen.sync()
    assert kitchen.trouble is None
    assert Trade.load(kitchen.branch).missing_days(MON) == [TUE]

    square.ring_up(kitchen.at(TUE, "19:00"), {"Soup": 4}, changed=kitchen.branch.now())
    kitchen.set_clock(WED, "12:10")
    kitchen.sync()
    assert kitchen.closing_figures() == {MON: {"Soup": 3}, TUE: {"Soup": 4}}


def test_a_night_and_a_closed_day_are_not_a_quiet_till(kitchen, square):
    kitchen.branch.closed_weekdays = ["tue"]
    kitchen.branch.save()
    kitchen.connect(square)
    square.ring_up(kitchen.at(MON, "21:00"), {"Soup": 3})
    for clock, is_quiet in (("13:30", False), ("14:30", True)):
        kitchen.set_clock(WED, clock)
        kitchen.sync()
        assert bool(kitchen.trouble) == is_quiet


def test_a_429_is_waited_out_in_the_database_for_as_long_as_it_asks(kitchen, till):
    kitchen.connect(till)
    till.meddle = lambda _: till.too_many(600)
    connection, calls = kitchen.turn(), len(till.requests)
    assert 500 < kitchen.wait() <= 600
    services.retry_till(**kitchen.as_manager)
    worker.work(connection.pk)
    assert (len(till.requests), list(worker.unattended()), connection.lease_until) == (calls, [], None)


def test_an_outage_is_retried_ever_more_slowly_and_reaches_today_after_a_while(kitchen, till):
    kitchen.connect(till)
    till.meddle = lambda _: Answer({}, 500)
    for _ in range(12):
        kitchen.turn()
    assert 200 < kitchen.wait() <= 375
    assert (kitchen.connection.problem, kitchen.trouble) == (Problem.FAILING, None)
    kitchen.set_clock(MON, "10:20")
    assert kitchen.trouble.detail == "The till's server answered with error 500."


def test_after_an_expired_key_a_new_one_goes_on_from_the_same_position(kitchen, till):
    trade(kitchen, till, days_ago=[1])
    kitchen.connect(till)
    kitchen.sync()
    till.expire_key()
    till.ring_up(kitchen.at(MON, "20:00"), {"Soup": 3})
    kitchen.set_clock(TUE, "09:00")
    position = kitchen.turn().read_from
    assert kitchen.trouble.headline.endswith("refuses its key")
    assert Trade.load(kitchen.branch).missing_days(SUNDAY) == [MON]
    kitchen.connect(till)
    assert kitchen.connection.read_from == position
    kitchen.sync()
    assert (kitchen.closing_figures(), kitchen.trouble) == (till.totals(kitchen.branch), None)


def test_connecting_again_or_importing_the_same_day_doubles_nothing(kitchen, till):
    trade(kitchen, till, days_ago=[1])
    for _ in range(2):
        kitchen.connect(till)
        kitchen.sync()
        services.disconnect_till(actor=kitchen.owner, branch=kitchen.branch)
    load(kitchen, "sales", f"date,item,quantity\n{SUNDAY},Soup,10\n{SUNDAY},Salad,4")
    assert kitchen.closing_figures() == till.totals(kitchen.branch)


def test_a_dish_that_the_till_renames_stays_matched(kitchen, till):
    kitchen.connect(till)
    till.ring_up(kitchen.at(MON, "09:30"), {"Soup": 1})
    kitchen.sync()
    kitchen.set_clock(MON, "12:00")
    till.rename("Soup", "Winter broth")
    till.ring_up(kitchen.at(MON, "11:55"), {"Soup": 2})
    kitchen.sync()
    assert kitchen.sold() == {MON: {"Soup": 3}}


def test_orders_for_later_count_at_their_time_unless_they_are_cancelled_or_moved(kitchen, till):
    kitchen.connect(till)
    _, cancelled, moved = (
        till.ring_up(kitchen.at(TUE, "19:00"), {"Soup": soups}, changed=kitchen.at(MON, "09:59"))
        for soups in (20, 7, 5)
    )

    def sold_at(day, clock):
        kitchen.set_clock(day, clock)
        kitchen.sync()
        return kitchen.sold()

    assert sold_at(MON, "10:00") == sold_at(TUE, "12:00") == {}
    till.edit(cancelled, voided=True)
    till.edit(moved, at=kitchen.at(FRI, "19:00"))
    assert sold_at(TUE, "18:30") == {}
    assert sold_at(TUE, "19:05") == {TUE: {"Soup": 20}}
    assert sold_at(FRI, "19:05") == {TUE: {"Soup": 20}, FRI: {"Soup": 5}}
    assert kitchen.connection.orders_ahead_json == {}


def test_an_order_for_later_that_the_till_has_lost_is_asked_for_once(kitchen, square):
    square.ring_up(kitchen.at(MON, "19:00"), {"Soup": 20}, changed=kitchen.at(SUNDAY, "12:00"))
    kitchen.connect(square)
    kitchen.sync()
    square.sales.clear()
    kitchen.set_clock(MON, "19:05")
    kitchen.sync()
    assert (kitchen.sold(), kitchen.connection.orders_ahead_json) == ({}, {})


def test_sales_made_while_the_clock_ran_ahead_are_read_once_it_is_put_back(kitchen, square):
    kitchen.connect(square)
    kitchen.set_clock(FRI, "10:00")
    kitchen.sync()
    Connection.objects.update(due_at=timezone.now() + 4 * DAY)
    square.ring_up(kitchen.at(MON, "12:00"), {"Soup": 3})
    kitchen.set_clock(MON, "15:00")
    assert worker.unattended().exists()
    kitchen.sync()
    assert (kitchen.sold(), kitchen.closing_figures()) == ({MON: {"Soup": 3}}, {})


def test_history_waits_for_a_plan_that_is_being_made_and_new_sales_do_not(kitchen, square):
    kitchen.connect(square)
    kitchen.count({kitchen.veg: 10})
    assert claim(kitchen.branch)
    Assessment.objects.update(lease_until=timezone.now() + DAY)
    square.ring_up(kitchen.at(MON, "10:01"), {"Soup": 1})
    kitchen.set_clock(MON, "10:05")
    for _ in range(5):
        connection = kitchen.turn()
    assert (kitchen.sold(), connection.read_from) == ({MON: {"Soup": 1}}, connection.connected_at)
