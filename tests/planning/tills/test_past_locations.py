"""The sales of a location that was disconnected, and taking them back."""

import pytest

from planning.branches.errors import RefusedError
from planning.branches.models import DAY, Role
from planning.branches.services import revoke_role
from planning.ledger.trade import Trade
from planning.tills import past_locations, services
from planning.tills.models import Account, PastLocation
from tests.importing import load
from tests.kitchen import MON
from tests.stand_in_tills.kitchen import kitchen, square, toast, trade

__all__ = ["kitchen", "square", "toast"]
SUNDAY = MON - DAY


@pytest.fixture
def wrong(kitchen, square, monkeypatch):
    """The Quay's eight tickets were read, and are more than one page to take back."""
    monkeypatch.setattr(past_locations, "TICKETS_AT_ONCE", 5)
    trade(kitchen, square, days_ago=(1, 2))
    square.ring_up(kitchen.at(SUNDAY, "20:00"), {"Soup": 50}, location="hill")
    kitchen.connect(square)
    kitchen.sync()
    services.disconnect_till(actor=kitchen.owner, branch=kitchen.branch)
    return PastLocation.objects.get()


def take_back(location, actor, pages=2):
    services.take_back_till_sales(actor=actor, location=location)
    for _ in range(pages):
        past_locations.take_back_a_page(location.pk)


def test_sales_that_were_kept_by_a_slip_are_taken_back_while_the_right_location_is_read(kitchen, square, wrong):
    kitchen.connect(square, location=1)
    kitchen.sync()
    (past,) = past_locations.past_sales(kitchen.branch)
    assert (past.tickets, past.first, past.last, past.shared_days) == (8, SUNDAY - DAY, SUNDAY, 1)
    take_back(wrong, kitchen.owner)
    assert kitchen.closing_figures() == square.totals(kitchen.branch, "hill")
    assert not PastLocation.objects.exists()
    with pytest.raises(RefusedError, match="already taken back"):
        take_back(wrong, kitchen.owner)


def test_days_that_are_taken_back_are_unknown_and_take_a_file(kitchen, square, wrong):
    calls = len(square.requests)
    take_back(wrong, kitchen.owner)
    assert (kitchen.sold(), Account.objects.count(), len(square.requests)) == ({}, 0, calls)
    assert Trade.load(kitchen.branch).missing_days(SUNDAY) == [SUNDAY]
    load(kitchen, "sales", f"date,item,quantity\n{SUNDAY},Soup,7")
    assert kitchen.closing_figures() == {SUNDAY: {"Soup": 7}}


@pytest.mark.parametrize("days_ago", [0, 1])
def test_imported_sales_that_the_wrong_location_hid_count_again(kitchen, toast, days_ago):
    day = MON - days_ago * DAY
    load(kitchen, "sales", f"date,time,ticket,item,quantity\n{day},09:00,0,Soup,7\n{day},09:30,1,Salad,2")
    before = kitchen.sold()
    toast.ring_up(kitchen.at(day, "09:00"), {"Soup": 1})
    toast.ring_up(kitchen.at(SUNDAY - DAY, "20:00"), {"Soup": 1})
    toast.ring_up(kitchen.at(MON, "09:45"), {"Soup": 1})
    kitchen.connect(toast)
    kitchen.sync()
    assert kitchen.sold()[day] != before[day]
    services.disconnect_till(actor=kitchen.owner, branch=kitchen.branch)
    take_back(PastLocation.objects.get(), kitchen.owner)
    assert kitchen.sold() == before


def test_connecting_again_stops_the_taking_back_and_restores_the_sales(kitchen, square, wrong):
    take_back(wrong, kitchen.owner, pages=1)
    kitchen.connect(square)
    kitchen.sync()
    past_locations.take_back_a_page(wrong.pk)
    assert kitchen.closing_figures() == square.totals(kitchen.branch)


def test_taking_back_stops_when_its_owner_leaves_and_another_can_finish(kitchen, wrong):
    partner = kitchen.person("partner", Role.OWNER)
    take_back(wrong, partner, pages=1)
    revoke_role(actor=kitchen.owner, branch=kitchen.branch, user=partner)
    past_locations.take_back_a_page(wrong.pk)
    assert not past_locations.being_taken_back()
    assert past_locations.past_sales(kitchen.branch)[0].tickets == 3
    take_back(wrong, kitchen.owner)
    assert kitchen.sold() == {}
