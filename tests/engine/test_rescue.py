import pytest

from engine.answer import Outcome, Reason
from engine.rescue import cover_gap
from tests.engine.kitchens import (
    FRI,
    MON,
    SAT,
    THU,
    TUE,
    WED,
    at,
    bought,
    changed,
    coming,
    kitchen,
    line,
    lot,
    offer,
    supplier,
)


def short_delivery(rescued):
    """10 kg are needed today; 6 came, 4 follow tomorrow, and `rescued` are arranged elsewhere."""
    return kitchen(
        [10] + [4] * 13,
        lots=[lot(6)],
        commitments=[coming(4, TUE), coming(rescued, MON)],
        suppliers=[supplier(delivery_fee=3, emergency_fee=4)],
        policy={"objective": "economic"},
    )


def test_a_full_rescue_leaves_the_plan_standing():
    assert cover_gap(short_delivery(4), ["veg"]).outcome is Outcome.KEEP_CURRENT_PLAN


def test_a_short_rescue_buys_only_the_missing_two_kilos():
    answer = cover_gap(short_delivery(2), ["veg"])
    assert (answer.outcome, str(answer.new_cash)) == (Outcome.REVISE_PLAN, "11.00")
    assert bought(answer) == [("market/veg", 2, MON)]


def test_after_the_cut_off_the_gap_is_named():
    answer = cover_gap(changed(short_delivery(2), now=at(MON, 16)), ["veg"])
    assert answer.reason is Reason.NO_FEASIBLE_SUPPLIER
    assert "Monday 7 June" in answer.message


def test_other_lines_stay_and_their_delivery_is_shared():
    snapshot = kitchen(
        {"veg": [3, 3, 3], "rice": [1, 1, 50]},
        suppliers=[supplier(delivery_fee=5, minimum_order=20), supplier("farm", delivery_fee=4)],
        offers=[offer(), offer(of="rice"), offer("farm", price=1.5)],
        current_plan=[line(12, MON, "market/rice"), line(10, WED)],
    )
    answer = cover_gap(snapshot, ["veg"])
    assert bought(answer) == [("market/rice", 12, MON), ("market/veg", 6, MON), ("market/veg", 10, WED)]
    assert [(gap.ingredient, gap.day, gap.quantity) for gap in answer.shortfalls] == [("rice", WED, 40)]


def test_with_nothing_coming_the_gap_runs_to_the_next_ordinary_delivery():
    snapshot = kitchen([2] * 7, suppliers=[supplier(delivery_days=["mon", "thu"])])
    assert bought(cover_gap(snapshot, ["veg"])) == [("market/veg", 6, MON)]


def test_a_cancellation_later_in_the_week_looks_past_the_deliveries_before_it():
    snapshot = kitchen([2] * 7, lots=[lot(2)], commitments=[coming(4, TUE), coming(4, SAT)])
    assert bought(cover_gap(snapshot, ["veg"], due=THU)) == [("market/veg", 4, THU)]


def test_a_rescue_respects_the_fridge():
    fridge = [{"id": "fridge", "capacity": 10, "space": {"veg": 1, "rice": 1}}]
    snapshot = kitchen(
        {"veg": [2] * 5, "rice": [0] * 5},
        suppliers=[supplier(delivery_fee=1)],
        storage=fridge,
        current_plan=[line(6, MON, "market/rice"), line(2, FRI)],
    )
    assert bought(cover_gap(snapshot, ["veg"]))[1:3] == [("market/veg", 4, MON), ("market/veg", 4, WED)]


def test_only_the_rescued_ingredient_must_be_known():
    snapshot = kitchen({"veg": [2], "rice": [2]}, lots=[lot(None, "rice")])
    assert bought(cover_gap(snapshot, ["veg"])) == [("market/veg", 2, MON)]
    assert cover_gap(snapshot, ["rice"]).reason is Reason.MISSING_REQUIRED_DATA


def test_a_standing_plan_that_has_missed_its_cut_off_is_made_afresh():
    snapshot = kitchen([0, 5], now=at(MON, 16), current_plan=[line(5)])
    assert bought(cover_gap(snapshot, ["veg"])) == [("market/veg", 5, TUE)]


def test_a_mistyped_ingredient_is_refused():
    with pytest.raises(ValueError, match="no ingredient 'vge'"):
        cover_gap(kitchen(), ["vge"])
