"""What would be left over, and what is offered to save it."""

import pytest

from planning.catalogue.models import PrepRoutine
from planning.freezer.spoiling import spoiling_soon
from planning.ledger.services.batches import record_batch
from planning.ledger.services.transfers import send_transfer
from planning.plans.status import BranchStatus
from tests.bao_house import BaoHouse
from tests.kitchen import FRI, MON, SAT, SUN, THU, TUE, WED, dec, key

pytestmark = pytest.mark.django_db


@pytest.fixture
def k():
    return BaoHouse()


def test_on_monday_it_says_what_wednesday_will_leave_and_freezing_that_ends_the_matter(k):
    [line] = k.spoiling()
    assert (line.quantity, line.value, line.use_by) == (4, 48, WED)
    assert (line.pushing, line.cooking, line.sending) == ([(k.bao, 40, 4)], None, None)
    k.freeze(line.quantity, use_by=line.use_by, key=line.freeze_key)
    assert k.spoiling() == []


@pytest.mark.parametrize("held", [5, 6.5])
def test_nothing_is_said_of_what_will_be_sold_or_might_well_be(k, held):
    k.count({k.pork: held})
    assert k.spoiling() == []


def test_nothing_is_said_of_a_sliver_of_unknown_stock_or_of_what_no_recipe_takes(k):
    chives, lemons = k.ingredient("Chives"), k.ingredient("Lemons")
    k.recipe(k.bao, {k.pork: 0.1, chives: 0.001})
    k.count({chives: 0, lemons: 0})
    for item, price in ((chives, 1), (lemons, 30)):
        k.deliver(k.offer(k.kilo.supplier, item, 1, price), 1, use_by=TUE)
    assert [line.item for line in k.spoiling()] == [k.pork]
    k.set_clock(TUE, "10:00")
    assert k.spoiling() == [], "Monday's sales are missing"


def test_the_dearest_comes_first_and_nobody_is_asked_to_sell_a_thousand_more(k):
    prawns = k.ingredient("Prawns")
    k.recipe(k.bao, {k.pork: 0.1, prawns: 0.003})
    k.count({prawns: 0})
    k.deliver(k.offer(k.kilo.supplier, prawns, 3, 90), 1, use_by=THU)
    assert [(line.item, bool(line.pushing)) for line in k.spoiling()] == [(prawns, False), (k.pork, True)]


def test_where_a_dish_cannot_use_it_all_it_says_how_much_it_could(k):
    k.deliver(k.kilo, 5, use_by=WED)
    [line] = k.spoiling()
    assert (line.quantity, line.pushing) == (9, [(k.bao, 50, 5)])


def test_after_service_on_its_last_day_it_can_only_be_frozen(k):
    for day in (MON, TUE, WED):
        k.serve(day)
    [line] = k.spoiling()
    assert (line.quantity, line.pushing, line.to_freeze) == (4, [], 4)


def test_what_has_been_thawed_is_not_offered_for_freezing(k):
    k.freeze(10)
    k.thaw(10)
    [line] = k.spoiling()
    assert (line.quantity, line.use_by, line.to_freeze) == (4, THU, 0)


def test_a_little_thawed_pork_of_the_same_date_does_not_keep_the_fresh_out_of_the_freezer(k):
    k.count({k.pork: 1})
    k.freeze(1)
    k.thaw(1)
    k.deliver(k.kilo, 12, use_by=THU)
    [line] = k.spoiling()
    assert (line.quantity, line.to_freeze) == (5, 5)
    k.freeze(line.to_freeze, use_by=THU)
    assert {(quantity, state) for quantity, state, use_by in k.lots() if use_by == THU} == {(1, "thawed"), (7, "fresh")}


def test_it_is_said_before_any_plan_has_been_made(k):
    [line] = spoiling_soon(BranchStatus(k.branch))
    assert (line.quantity, line.value, line.use_by, line.pushing) == (4, 48, WED, [(k.bao, 40, 4)])


def test_it_is_still_said_while_another_item_holds_the_plan_up(k):
    k.policy(objective="cash")
    k.deliver(k.kilo, 4, use_by=FRI)
    flour = k.ingredient("Flour", shelf_life_days=90)
    k.recipe(k.bao, {k.pork: 0.1, flour: 0.1})
    k.offer(k.kilo.supplier, flour, 1, 1)
    k.count({flour: 50})
    k.plan()
    k.recipe(k.bao, {k.pork: 0.1, flour: 0.2})
    k.count({flour: 0})
    assert [(line.item, line.quantity) for line in k.spoiling()] == [(k.pork, 4)]
    assert BranchStatus(k.branch).blocked


def ragu(k, keeps):
    """A batch takes 1 kg of the pork, and a day's noodles take a batch."""
    prep = k.prep(k.ingredient("Ragu", shelf_life_days=keeps), {k.pork: 1}, makes=2, stocked=True)
    k.noodles = k.dish("Noodles", {prep: 0.2})
    k.expect({k.noodles: 10}, MON, TUE, WED, THU, FRI, SAT, SUN)
    k.count({prep: 0, k.pork: 0})
    k.deliver(k.kilo, 13, use_by=WED)
    return prep


def test_it_can_be_cooked_into_as_much_of_a_prep_as_would_be_eaten_in_time(k):
    prep = ragu(k, keeps=5)
    [line] = k.spoiling()
    assert (line.quantity, line.cooking) == (4, (prep, 2, 4, 6)), "Thursday's and Friday's, on top of today's batch"


def test_a_prep_that_would_not_outlast_it_or_is_not_made_today_is_no_remedy(k):
    prep = ragu(k, keeps=3)
    assert k.spoiling()[0].cooking is None
    k.edit(prep, shelf_life_days=5)
    PrepRoutine.objects.create(prep=prep, days=["tue"])
    assert k.spoiling()[0].cooking is None


def test_no_more_is_cooked_than_the_other_ingredients_allow(k):
    onions = k.ingredient("Onions", shelf_life_days=30)
    k.count({onions: 2})
    prep = ragu(k, keeps=7)
    k.prep(prep, {k.pork: 1, onions: 1}, makes=2, stocked=True)
    assert k.spoiling()[0].cooking.takes == 1


def test_a_prep_that_was_made_in_excess_is_listed_too(k):
    prep = ragu(k, keeps=2)
    record_batch(**k.as_staff, prep=prep, batches=dec(3), key=key())
    [line] = [line for line in k.spoiling() if line.item == prep]
    assert (line.quantity, line.value, line.use_by, line.pushing) == (2, 12, TUE, [(k.noodles, 10, 2)])


def test_another_branch_is_offered_what_it_would_use_and_only_once(k):
    harbour = k.next_door(10)
    assert k.spoiling()[0].sending == (harbour.branch.pk, "Harbour", 3)
    send_transfer(**k.as_staff, destination=harbour.branch, quantities={k.pork: dec(3)}, key=key())
    [line] = k.spoiling()
    assert (line.quantity, line.sending) == (1, None)
