"""A plan relies on stock that is frozen, thawing or cooking only from the day on which it can be used."""

import random
from datetime import timedelta
from decimal import Decimal

import pytest

from engine.answer import Reason
from engine.consequences.days_of_cover import Cover
from engine.explanation.explaining import explain
from engine.forecast import forecast_demand
from engine.planner import plan
from engine.real_use.restating import less_unrecorded
from engine.rescue import cover_gap
from engine.snapshot import Lot
from engine.validation import validate
from tests.engine.kitchens import MON, THU, TUE, WED, bought, changed, ingredient, kitchen, line, lot, offer, supplier
from tests.engine.random_kitchens import random_kitchen, trading_kitchen

BOTH = pytest.mark.parametrize("objective", ["cash", "economic"])


def frozen(quantity, usable_from, **fields):
    return lot(quantity, usable_from=usable_from, frozen=True, **fields)


def packs(answer):
    return sum(order.packs for order in answer.orders)


@BOTH
def test_the_days_before_it_could_be_thawed_are_bought_for_and_no_more(objective):
    answer = plan(snapshot := kitchen((10, 10, 10), lots=[lot(4), frozen(50, WED)], policy={"objective": objective}))
    assert (packs(answer), answer.shortfalls) == (16, ())
    first = explain(snapshot, answer.orders).deliveries[0].lines[0]
    assert first.need - first.usable == first.quantity
    assert first.usable == 4 + 10 * (first.until == WED)


def test_the_validator_refuses_a_plan_that_serves_monday_from_the_freezer():
    snapshot = kitchen((10, 10), lots=[frozen(20, TUE)])
    assert [violation.message for violation in validate(snapshot, [])] == ["veg is 10 kg short on Monday 7 June."]
    assert not validate(snapshot, [line(10)])


def test_a_lot_that_passes_its_date_before_it_is_ready_counts_for_nothing():
    assert packs(plan(kitchen((0, 0, 10), lots=[frozen(20, WED, use_by=TUE)]))) == 10


def test_cover_ends_where_only_frozen_stock_is_left():
    snapshot = kitchen((10, 10, 10), lots=[lot(15), frozen(50, WED)])
    assert Cover(snapshot, forecast_demand(snapshot)).days("veg") == Decimal("1.5")


@BOTH
def test_a_full_freezer_leaves_the_fridge_free_but_what_is_thawing_fills_it(objective):
    fridge = [{"id": "fridge", "capacity": 10, "space": {"veg": 1, "fish": 1}}]
    snapshot = kitchen({"veg": (0, 1), "fish": (8, 8)}, storage=fridge, policy={"objective": objective})
    answer = plan(changed(snapshot, lots=[frozen(40, TUE)]))
    assert (packs(answer), answer.shortfalls) == (16, ())

    thawing = changed(snapshot, lots=[lot(6, usable_from=TUE)])
    assert [violation.rule for violation in validate(thawing, [line(8, MON, "market/fish")], cover={})] == ["storage"]
    answer = plan(thawing)
    assert answer.shortfalls or answer.reason is Reason.NO_FEASIBLE_SUPPLIER


@BOTH
def test_frozen_stock_counts_toward_a_par_level(objective):
    items = [ingredient() | {"par": {"minimum": 10}}]
    assert packs(plan(kitchen((0,), ingredients=items, lots=[frozen(7, WED)], policy={"objective": objective}))) == 3


def test_a_scrap_in_the_freezer_does_not_end_a_rescue_early():
    sellers = [supplier(delivery_days=["mon"]), supplier("farm", delivery_days=["thu"], lead_days=1)]
    snapshot = kitchen((5,) * 4, suppliers=sellers, offers=[offer(), offer("farm")], lots=[frozen(1, TUE)])
    assert bought(cover_gap(snapshot, ["veg"])) == [("market/veg", 14, MON)]


def test_what_goes_unrecorded_comes_out_of_the_fridge_first():
    lots = [Lot(**frozen(5, TUE, use_by=WED)), Lot(**lot(3, use_by=THU))]
    assert [(own.frozen, own.quantity) for own in less_unrecorded(lots, Decimal(2), MON)] == [(False, 1), (True, 5)]


@pytest.mark.parametrize(
    ("build", "seed"), [*((random_kitchen, n) for n in range(30)), *((trading_kitchen, n) for n in (1, 4, 7))]
)
def test_whatever_waits_the_searches_and_the_validator_agree(build, seed):
    rng, snapshot = random.Random(seed), build(seed)
    waiting = [
        lot(
            rng.randint(1, 9),
            item.id,
            usable_from=MON + timedelta(rng.choice([0, 1, 2, 30])),
            frozen=rng.random() < 0.6,
        )
        | {"use_by": rng.choice([TUE, THU, MON + timedelta(90)])}
        for item in snapshot.ingredients
    ]
    store = {"id": "fridge", "capacity": 9 * len(waiting), "space": {item.id: 1 for item in snapshot.ingredients}}
    snapshot = changed(snapshot, lots=[*snapshot.lots, *waiting], storage=snapshot.storage or [store])
    assert plan(snapshot).reason is not Reason.CALCULATION_INCOMPLETE
