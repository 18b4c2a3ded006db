import pytest

from planning.plans.schedule import next_cutoffs
from planning.plans.selectors import waiting_changes
from planning.plans.tasks import keep_time
from tests.kitchen import MON, THU, TUE, StirFry

pytestmark = pytest.mark.django_db


def queued_at(kitchen, day, clock):
    kitchen.set_clock(day, clock)
    keep_time()
    keep_time()
    summaries = [change.summary for change in waiting_changes(kitchen.branch)]
    waiting_changes(kitchen.branch).update(assessed=True)
    return summaries


@pytest.mark.parametrize("zone", ["Asia/Singapore", "America/Los_Angeles"])
def test_a_full_plan_is_queued_once_before_each_cut_off_in_the_branchs_own_time(zone):
    kitchen = StirFry(in_stock=10, time_zone=zone)
    kitchen.plan()
    assert queued_at(kitchen, MON, "12:59") == []
    assert queued_at(kitchen, MON, "13:01") == ["Grocer's cut-off is at 15:00"]
    assert queued_at(kitchen, MON, "14:30") == queued_at(kitchen, MON, "15:30") == []
    assert queued_at(kitchen, TUE, "13:01") == ["Grocer's cut-off is at 15:00"]


def test_a_cut_off_that_passes_with_its_order_unsent_asks_for_a_new_plan():
    kitchen = StirFry()
    kitchen.plan()
    assert queued_at(kitchen, MON, "15:01") == ["The cut-off of Grocer for Mon 2 Mar has passed"]


def test_the_next_cut_off_follows_delivery_days_and_lead_time():
    kitchen = StirFry()
    kitchen.edit(kitchen.grocer, delivery_days=["mon", "thu"], lead_days=2)
    kitchen.supplier("Sells nothing")
    [cutoff] = next_cutoffs(kitchen.branch)
    assert (cutoff.at, cutoff.arrives) == (kitchen.at(TUE, "15:00"), THU)


def test_an_order_left_unsent_until_its_own_day_is_priced_again_at_midnight():
    kitchen = StirFry(in_stock=10, days=2)
    kitchen.edit(kitchen.grocer, emergency_fee=4)
    kitchen.expect({kitchen.stir_fry: 50}, TUE)
    kitchen.plan()
    assert queued_at(kitchen, MON, "23:59") == []
    assert queued_at(kitchen, TUE, "00:01") == ["Grocer for Tue 3 Mar is now a same-day order"]


@pytest.mark.parametrize(("approved", "supplier"), [(True, "Grocer"), (False, "Market")])
def test_a_saving_too_small_to_matter_never_withdraws_an_approved_order(approved, supplier):
    kitchen = StirFry(objective="economic")
    kitchen.policy(price_percent=30)
    kitchen.plan()
    if approved:
        kitchen.approve()
    kitchen.offer(kitchen.supplier("Market"), kitchen.veg, 1, "1.60")
    kitchen.set_clock(MON, "13:01")
    keep_time()
    kitchen.assess()
    assert kitchen.version.deliveries.get().supplier.name == supplier
    assert not kitchen.branch.orders.filter(status="withdrawn").exists()
