"""The list, the ledger and the plan, through the services."""

import pytest

from engine.answer import Outcome
from planning.branches.errors import ConflictError
from planning.ledger.checkpoints import keep_checkpoints
from planning.ledger.services.batches import record_listed_batch
from planning.ledger.services.retractions import retract
from planning.ledger.verifying import differences
from planning.plans.status import BranchStatus
from planning.prep.selectors import prep_list_of
from tests.kitchen import MON, THU, TUE, WED, Kitchen, dec
from tests.noodle_bar import NoodleBar


def tap(k, row, actor=None):
    terms = {"prep": row.prep, "batches": row.line.batches, "day": row.day, "last_batch": row.last_batch}
    return record_listed_batch(actor=actor or k.staff, branch=k.branch, **terms)


def work_through(k):
    for row in k.prep_list.open_now:
        tap(k, row)


def close(k, day, next_day):
    k.set_clock(day, "22:30")
    k.sell(day, {k.ramen: 20})
    k.set_clock(next_day, "07:00")
    keep_checkpoints(k.branch)
    assert not list(differences(k.branch))


def test_stock_is_made_before_the_broth_that_takes_it_though_at_another_station(k):
    assert k.to_make() == [("Braised pork", 1), ("Stock", 1), ("Broth", 2)]
    assert list(k.prep_list.stations) == ["Stove", "Noodles"]
    assert k.prep_list.row_of(k.broth).waits_for == [k.bone_stock]
    assert k.prep_list.row_of(k.bone_stock).goes_into == [(k.broth, 8)]


def test_nested_batches_over_three_days(k):
    work_through(k)
    assert k.to_make() == []
    assert k.holds(k.bones, k.miso, k.bone_stock, k.broth) == [16, 4, 2, 8]
    close(k, MON, TUE)
    work_through(k)
    assert k.holds(k.bones, k.miso, k.bone_stock, k.broth) == [12, 3, 4, 8]
    close(k, TUE, WED)
    work_through(k)
    close(k, WED, THU)
    assert k.holds(k.bones, k.miso, k.bone_stock, k.broth) == [8, 2, 6, 0]


def test_an_overnight_braise_takes_its_pork_now_and_its_life_begins_tomorrow(k):
    tap(k, k.prep_list.row_of(k.braise))
    started = k.stock(k.braise).lots[-1]
    assert (started.quantity, started.ready_on, started.use_by, started.date_estimated) == (2, TUE, THU, False)
    line = k.prep_list.row_of(k.braise).line
    assert (k.stock(k.belly).quantity, line.on_hand, line.coming, line.batches) == (9, 2, 2, 0)
    work_through(k)
    close(k, MON, TUE)
    assert k.stock(k.braise).lots == [started]
    assert k.prep_list.row_of(k.braise).line.on_hand == 2


def test_a_braise_started_today_does_not_save_today(k):
    k.count({k.braise: 0.5})
    tap(k, k.prep_list.row_of(k.braise))
    row = k.prep_list.row_of(k.braise)
    assert (row.runs_out, row.line.short_before_ready, row.is_to_make) == (True, dec(1.5), False)


@pytest.mark.parametrize("sales_are_in", [True, False])
def test_after_closing_the_list_is_tomorrows_but_the_braise_can_still_go_on(k, sales_are_in):
    k.make(k.bone_stock)
    k.make(k.broth, 2)
    k.set_clock(MON, "22:30")
    if sales_are_in:
        k.sell(MON, {k.ramen: 20})
    listed = k.prep_list
    assert (listed.day, listed.awaits_sales, k.to_make()) == (TUE, not sales_are_in, [("Braised pork", 1)])
    assert [(row.prep, row.line.batches) for row in listed.for_tomorrow] == [(k.bone_stock, 1), (k.broth, 2)]
    work_through(k)
    assert k.to_make() == []
    assert not k.prep_list.row_of(k.braise).runs_out


def test_in_the_middle_of_service_only_the_rest_of_the_day_is_needed(k):
    k.make(k.bone_stock)
    k.make(k.broth, 2)
    k.set_clock(MON, "16:30")
    k.sell_so_far({k.ramen: 10})
    line = k.prep_list.row_of(k.broth).line
    assert (line.on_hand, line.needed, line.batches) == (4, 4, 0)


def test_nothing_is_made_on_a_closed_day(db):
    k = NoodleBar(closed_weekdays=["sun"])
    k.set_clock(MON.replace(day=8), "09:00")
    assert k.prep_list.is_closed
    assert not any(row.line.batches for row in k.prep_list.rows)


def test_two_cooks_who_tap_the_same_line_make_one_batch(k):
    row = k.prep_list.row_of(k.bone_stock)
    first, second = tap(k, row), tap(k, row, k.manager)
    assert (first[1], second) == (True, (first[0], False))
    assert k.holds(k.bones, k.bone_stock) == [16, 10]


def test_a_line_can_be_tapped_again_after_it_is_undone(k):
    row = k.prep_list.row_of(k.bone_stock)
    retract(**k.as_staff, facts=[tap(k, row)[0]], note="Wrong line")
    assert k.holds(k.bones, k.bone_stock) == [20, 0]
    assert tap(k, row)[1]
    assert k.holds(k.bones, k.bone_stock) == [16, 10]


def test_a_list_left_open_overnight_records_nothing(k):
    row = k.prep_list.row_of(k.bone_stock)
    k.set_clock(TUE, "07:00")
    with pytest.raises(ConflictError, match="another day"):
        tap(k, row)


def test_a_batch_sent_again_the_next_day_is_the_same_batch(k):
    first = k.make(k.braise, key="once")
    k.set_clock(TUE, "07:00")
    assert k.make(k.braise, key="once") == first


@pytest.mark.parametrize("objective", ["cash", "economic"])
def test_the_plan_buys_for_the_lists_part_batches_and_stands_once_they_are_made(db, objective):
    k = NoodleBar(objective=objective)
    k.history({k.ramen: 20})
    k.routine(k.bone_stock, step=dec(0.25))
    k.routine(k.broth, step=dec(0.5))
    k.count({k.bones: 5, k.belly: 3, k.broth: 2})
    k.plan()
    making = BranchStatus(k.branch).plan.run_report.candidate.explanation.making
    listed = {str(row.prep.pk): float(row.line.batches) for row in k.prep_list.open_now}
    assert {batch.prep: batch.batches for batch in making if batch.day == MON} == listed
    assert listed[str(k.broth.pk)] == 1.5
    for row in k.prep_list.open_now:
        tap(k, row)
        assert k.assess().outcome == Outcome.KEEP_CURRENT_PLAN, row.prep


def test_a_kitchen_with_no_batches_has_no_list(db, django_assert_num_queries):
    k = Kitchen()
    k.prep("Dressing", {k.ingredient("Oil"): 1}, makes=1)
    with django_assert_num_queries(1):
        assert prep_list_of(k.branch) is None
