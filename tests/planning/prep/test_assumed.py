"""A prep whose batches nobody records. Each day's twenty bowls take 8 L of broth, and a batch makes 4 L."""

from datetime import date

import pytest

from planning.branches.errors import NotAllowedError, RefusedError
from planning.branches.models import DAY
from planning.catalogue.models import PrepRoutine
from planning.catalogue.recipes import RecipeBook
from planning.ledger.checkpoints import keep_checkpoints
from planning.ledger.services.batches import record_listed_batch
from planning.ledger.services.prep_routines import set_routine
from planning.ledger.stock import stock_after
from planning.ledger.verifying import differences
from planning.plans.services.merging import merge_items
from tests.kitchen import MON, THU, TUE, WED, dec


@pytest.fixture
def k(k):
    k.count({k.bone_stock: 100, k.braise: 50})
    yield k
    assert not list(differences(k.branch))


def serve(k, day, bowls=20):
    k.set_clock(day, "22:30")
    k.sell(day, {k.ramen: bowls})
    k.set_clock(day + DAY, "07:00")
    keep_checkpoints(k.branch)


def test_whole_batches_make_up_for_what_was_sold_and_use_their_ingredients(k):
    k.routine(k.broth, assumed_made=True)
    serve(k, MON, 15)
    assert k.holds(k.broth, k.bone_stock, k.miso) == [2, 92, 4]
    assert (k.stock(k.broth).assumed_batch.day, k.stock(k.miso).estimated) == (MON, True)
    serve(k, TUE, 5)
    assert k.holds(k.broth, k.miso) == [0, 4]


def test_an_assumed_batch_makes_the_assumed_prep_inside_it(k):
    k.count({k.bone_stock: 0})
    k.routine(k.bone_stock, assumed_made=True, step=dec(0.5))
    k.routine(k.broth, assumed_made=True)
    serve(k, MON, 10)
    assert k.holds(k.broth, k.bone_stock, k.bones) == [0, 1, 18]


def test_a_batch_logged_after_closing_takes_the_estimates_place(k):
    k.routine(k.broth, assumed_made=True)
    k.set_clock(MON, "23:00")
    k.sell(MON, {k.ramen: 20})
    k.make(k.broth, 2)
    assert (k.holds(k.broth, k.miso), k.stock(k.broth).assumed) == ([0, 4], [])


def test_so_does_one_entered_days_later_for_its_own_day(k):
    k.routine(k.broth, assumed_made=True)
    serve(k, MON)
    serve(k, TUE)
    k.make(k.broth, 2, at=k.at(MON, "11:00"))
    assert k.holds(k.broth, k.miso) == [0, 3]
    assert [batch.day for batch in k.stock(k.broth).assumed] == [TUE]


def test_a_batch_that_the_list_asks_for_on_top_of_the_estimate_is_another(k):
    k.routine(k.broth, assumed_made=True)
    k.set_clock(MON, "15:00")
    k.sell_so_far({k.ramen: 9})
    k.set_clock(MON, "15:05")
    record_listed_batch(**k.as_staff, prep=k.broth, batches=dec(1), day=MON, last_batch=0)
    k.set_clock(MON, "15:30")
    k.sell_so_far({k.ramen: 10})
    assert k.holds(k.broth, k.miso) == [4, 4]


def test_ingredients_counted_during_service_are_not_used_twice(k):
    k.routine(k.broth, assumed_made=True)
    k.set_clock(MON, "15:00")
    k.count({k.miso: 4})
    serve(k, MON)
    assert (k.stock(k.miso).quantity, k.stock(k.miso).counts[-1].variance) == (4, 0)


def test_a_count_that_finds_a_batch_uses_its_ingredients_once(k):
    k.routine(k.broth, assumed_made=True)
    serve(k, MON)
    k.count({k.broth: 7.8})
    assert (k.holds(k.broth, k.miso), k.stock(k.broth).assumed_batch) == ([dec(7.8), 3], None)
    serve(k, TUE, 19)
    assert k.holds(k.broth, k.miso) == [dec(0.2), 3]


def test_a_slip_in_a_count_that_is_put_right_uses_nothing(k):
    k.routine(k.broth, assumed_made=True)
    serve(k, MON)
    k.count({k.broth: 40})
    k.count({k.broth: 4})
    assert k.holds(k.broth, k.miso) == [4, dec(3.5)]


def test_turning_it_on_mends_a_prep_that_has_gone_negative(k):
    serve(k, MON)
    serve(k, TUE)
    assert k.holds(k.broth, k.miso) == [-16, 5]
    k.routine(k.broth, assumed_made=True)
    assert k.holds(k.broth, k.miso) == [0, 3]


def test_turning_it_on_does_not_double_a_batch_that_was_logged_a_day_late(k):
    serve(k, MON)
    k.make(k.broth, 2)
    serve(k, TUE)
    k.routine(k.broth, assumed_made=True)
    assert k.holds(k.broth, k.miso) == [0, 3]


def test_turning_it_off_the_same_day_leaves_no_trace(k):
    serve(k, MON)
    k.routine(k.broth, assumed_made=True)
    keep_checkpoints(k.branch)
    k.routine(k.broth, assumed_made=False)
    assert k.holds(k.broth, k.miso) == [-8, 5]


def test_turning_it_off_later_keeps_the_past(k):
    k.routine(k.broth, assumed_made=True)
    serve(k, MON)
    serve(k, TUE)
    k.routine(k.broth, assumed_made=False)
    serve(k, WED)
    assert k.holds(k.broth, k.miso) == [-8, 3]


def test_last_month_stays_as_it_was(k):
    last = date(2026, 3, 31)
    k.set_clock(last, "08:00")
    k.count({k.broth: 0, k.miso: 5, k.bone_stock: 100, k.braise: 50})
    serve(k, last)
    k.routine(k.broth, assumed_made=True)
    march = stock_after(k.branch, last, RecipeBook.load())
    assert (march[k.broth.pk].quantity, march[k.miso.pk].quantity) == (-8, 5)
    assert k.holds(k.broth, k.miso) == [0, 5]


def test_a_merge_hands_the_routine_to_a_prep_that_has_none(k):
    twin = k.prep(k.ingredient("Ramen broth", "L"), {k.miso: 0.5}, makes=4, stocked=True)
    k.count({twin: 0})
    k.routine(k.broth, assumed_made=True, method="Whisk.")
    serve(k, MON)
    merge_items(**k.as_manager, duplicate=k.broth, kept=twin)
    assert (PrepRoutine.of(twin).station, PrepRoutine.of(twin).method) == ("Noodles", "Whisk.")
    serve(k, TUE)
    assert k.holds(twin, k.broth, k.miso) == [0, 0, 3]


def test_an_edit_is_audited_and_moves_the_revision(k):
    k.branch.refresh_from_db()
    before = k.branch.revision
    k.routine(k.broth, station=" stove ", days=["thu"])
    k.routine(k.broth, station="Stove")
    k.branch.refresh_from_db()
    assert k.branch.revision == before + 1
    assert k.branch.changes.latest("id").summary == "How Broth is made: station Noodles → Stove, made on none → thu"
    assert k.prep_list.row_of(k.broth).line.next_making == THU


@pytest.mark.parametrize("slip", [{"lead_days": 400}, {"days": ["someday"]}, {"step": dec(0.3)}, {"colour": "red"}])
def test_a_routine_that_makes_no_sense_is_refused(k, slip):
    with pytest.raises(RefusedError):
        k.routine(k.broth, station="Wok", **slip)
    assert PrepRoutine.of(k.broth).station == "Noodles"


def test_a_cook_cannot_turn_it_on(k):
    with pytest.raises(NotAllowedError):
        set_routine(**k.as_staff, prep=k.broth, assumed_made=True)
