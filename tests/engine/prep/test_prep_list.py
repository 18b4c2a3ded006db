"""What to make this morning, and that the plan buys for the same batches."""

import random
from datetime import timedelta
from decimal import Decimal

import pytest

from engine.explanation import explain
from engine.planner import plan
from engine.prep.listing import prep_list
from engine.validation import validate
from tests.engine.kitchens import (
    FRI,
    MON,
    SUN,
    THU,
    TUE,
    WED,
    bought,
    changed,
    coming,
    ingredient,
    kitchen,
    lot,
    offer,
    supplier,
    trading,
)


def prep(name="sauce", life=3, makes=10, recipe=None, **routine):
    return ingredient(name, life, "L") | {"batch": {"makes": makes, "recipe": recipe or {"veg": 5}} | routine}


def serving(*preps, price=12, **dish):
    """A dish that takes a litre of the first prep."""
    return {
        "ingredients": [ingredient(life=30), *preps],
        "dishes": [{"id": "veg dish", "price": price, "recipe": {preps[0]["id"]: 1}} | dish],
    }


def booked(portions, *preps, **fields):
    return kitchen(portions, **{"policy": {}, "lots": [lot(100)]} | serving(*preps) | fields)


def uncertain(*preps, price=12, **fields):
    """About 20 portions a day, give or take 4."""
    return trading(**{"lots": [lot(500)]} | serving(*preps, price=price) | fields)


def lines(snapshot):
    return {line.prep: line for line in prep_list(snapshot).lines}


def making(snapshot):
    return [(batch.prep, batch.day, batch.batches) for batch in explain(snapshot, ()).making]


@pytest.mark.parametrize(("step", "batches"), [(1, 2), ("0.5", "1.5"), ("0.25", "1.25")])
def test_what_is_short_is_rounded_up_to_the_smallest_amount_that_is_made(step, batches):
    line = lines(booked([15, 15], prep(step=step), lots=[lot(100), lot(3, "sauce")]))["sauce"]
    assert (line.on_hand, line.needed, line.until, line.batches) == (3, 15, MON, Decimal(batches))
    assert (line.use_by, line.next_making, line.risk_without, line.risk) == (WED, TUE, 1, 0)


def test_a_prep_made_twice_a_week_covers_the_days_between():
    snapshot = booked([10] * 7, prep(life=5, days=["mon", "thu"]))
    assert (lines(snapshot)["sauce"].until, making(snapshot)) == (WED, [("sauce", MON, 3), ("sauce", THU, 4)])


def test_nothing_is_made_for_days_that_a_batch_cannot_last_to():
    assert making(booked([10] * 4, prep(life=2, days=["mon"]))) == [("sauce", MON, 2)]


def test_stock_that_expires_first_does_not_count_for_the_days_after():
    stock = [lot(100), lot(25, "sauce", use_by=MON)]
    line = lines(booked([10] * 4, prep(days=["mon", "thu"]), lots=stock))["sauce"]
    assert (line.on_hand, line.needed, line.expiring, line.batches) == (25, 30, 15, 2)


def test_between_making_days_the_list_says_what_will_be_short():
    line = lines(booked([10] * 4, prep(days=["wed"]), lots=[lot(100), lot(14, "sauce")]))["sauce"]
    assert (line.is_making_day, line.batches, line.until, line.next_making) == (False, 0, TUE, WED)
    assert (line.short_before_ready, line.risk) == (6, 1)


def test_an_overnight_braise_is_started_the_day_before_and_keeps_from_when_it_is_ready():
    line = lines(booked([4, 18, 0], prep(lead_days=1), lots=[lot(100), lot(1, "sauce")]))["sauce"]
    assert (line.batches, line.ready, line.use_by, line.until, line.short_before_ready) == (2, TUE, THU, TUE, 3)


def test_a_braise_that_is_in_the_oven_is_not_asked_for_again():
    stock = [lot(100), lot(20, "sauce", usable_from=TUE, use_by=THU)]
    line = lines(booked([0, 18, 0], prep(lead_days=1), lots=stock))["sauce"]
    assert (line.on_hand, line.coming, line.batches) == (0, 20, 0)


def test_an_overnight_prep_for_the_day_after_a_closure_is_started_before_it():
    assert making(booked([0, 0, 10], prep(lead_days=1), closed=[TUE])) == [("sauce", MON, 1)]


def test_a_prep_day_counts_if_the_kitchen_never_serves_on_it_but_not_if_it_is_a_holiday():
    need, sauce = [0, 10] + [0] * 12, prep(days=["mon"])
    assert making(booked(need, sauce, closed=[MON, MON + timedelta(days=7)])) == [("sauce", MON, 1)]
    assert making(booked(need, sauce, closed=[MON])) == []


def test_a_prep_within_a_prep_comes_first_and_is_made_for_that_batch():
    found = prep_list(booked([15], prep(recipe={"stock": 6}), prep("stock"))).lines
    assert [(line.prep, line.batches, line.for_preps, line.lacking) for line in found] == [
        ("stock", 2, {"sauce": 12}, ()),
        ("sauce", 2, {}, ()),
    ]


def test_an_overnight_stock_is_started_the_day_before_its_sauce():
    snapshot = booked([0, 0, 10], prep(recipe={"stock": 6}), prep("stock", lead_days=1))
    assert making(snapshot) == [("stock", TUE, 1), ("sauce", WED, 1)]


def test_two_preps_cannot_both_have_the_same_vegetables():
    dishes = [{"id": "veg dish", "price": 12, "recipe": {"sauce": 1, "soup": 1}}]
    stock = {"lots": [lot(16)], "commitments": [coming(8, MON)]}
    first, second = prep_list(booked([20], prep(), prep("soup"), dishes=dishes, **stock)).lines
    assert (first.possible_batches, first.lacking, second.batches, second.possible_batches) == (2, (), 2, 1)
    assert [(lack.ingredient, lack.short, lack.due_today) for lack in second.lacking] == [("veg", 4, 8)]


def test_a_batch_that_lacks_its_ingredients_today_has_them_bought_for_the_next_delivery():
    snapshot = booked([3, 3, 3], prep(), lots=[], suppliers=[supplier(lead_days=1)])
    assert lines(snapshot)["sauce"].possible_batches == 0
    assert bought(plan(snapshot)) == [("market/veg", 5, TUE)]


def test_a_batch_that_is_only_for_a_busy_day_raises_no_alarm_when_its_ingredients_cannot_come():
    def short(sauce):
        snapshot = uncertain(prep(), lots=[lot(sauce, "sauce")], suppliers=[supplier(lead_days=1)])
        line = lines(snapshot)["sauce"]
        assert line.batches > line.possible_batches == 0
        return [(gap.ingredient, gap.day, gap.quantity) for gap in plan(snapshot).shortfalls]

    assert short(sauce=24) == []
    assert short(sauce=14) == [("veg", MON, 5)]


def test_a_batch_for_a_busy_day_names_a_day_that_the_stock_would_not_cover():
    found = [lines(uncertain(prep(), lots=[lot(500), lot(held, "sauce")]))["sauce"] for held in range(22, 36)]
    assert any(line.batches and line.risk_without < 0.1 for line in found)
    assert all(line.needed_if_busy > line.on_hand for line in found if line.batches)


def test_what_is_never_bought_or_counted_is_never_lacking():
    items = [ingredient(), ingredient("water"), prep(recipe={"veg": 5, "water": 8})]
    assert lines(booked([10], prep(), ingredients=items))["sauce"].lacking == ()


def test_an_uncounted_prep_and_one_for_a_dish_with_no_sales_are_unknown():
    assert lines(booked([10], prep(), lots=[lot(None, "sauce")]))["sauce"].unknown == "stock"
    assert lines(uncertain(prep(), sales={}))["sauce"].unknown == "demand"


def test_a_cheap_prep_is_made_for_a_busy_day_and_a_dear_one_for_a_quiet_one():
    sauce = prep(life=1, step="0.1")
    cheap, dear = (lines(uncertain(sauce, price=price))["sauce"] for price in (20, "1.25"))
    assert dear.quantity < dear.needed < cheap.quantity < 2 * cheap.needed
    assert dear.risk > 0.5 > 0.1 > cheap.risk
    assert cheap.waste > dear.waste


def test_a_dish_that_must_not_run_out_is_covered_whatever_the_waste():
    sauce = prep(life=1, step="0.1")
    dishes = serving(sauce, price="1.25", service_level="0.95")["dishes"]
    assert lines(uncertain(sauce, dishes=dishes))["sauce"].risk <= 0.05


def test_a_large_batch_that_would_mostly_spoil_is_not_made_for_a_small_chance():
    def batches(life):
        return lines(uncertain(prep(life=life, makes=60, recipe={"veg": 90}), lots=[lot(500), lot(24, "sauce")]))

    assert (batches(1)["sauce"].batches, batches(5)["sauce"].batches) == (0, 1)


def test_a_prep_that_keeps_is_not_made_for_weeks_ahead():
    line = lines(uncertain(prep(life=90, step="0.25"), price=200))["sauce"]
    assert line.needed < line.quantity < 2 * line.needed


def test_a_booking_is_covered_even_at_a_loss():
    line = lines(booked([1], prep(life=1), offers=[offer(price=100)]))["sauce"]
    assert (line.batches, line.booked) == (1, 1)


@pytest.mark.parametrize("seed", range(12))
def test_the_plan_buys_for_the_list_and_making_the_list_clears_it(seed):
    rng = random.Random(seed)

    def routine():
        days = rng.choice([(), (), ("mon", "thu"), ("tue", "fri")])
        return {"life": rng.randint(1, 6), "makes": rng.choice([4, 10, 45]), "days": days} | {
            "step": rng.choice([1, "0.5", "0.25"]),
            "lead_days": rng.choice([0, 0, 1]),
        }

    sauce, stock = prep(recipe={"stock": 3, "veg": 1}, **routine()), prep("stock", **routine())
    held = [lot(rng.randint(0, 40), "sauce", use_by=rng.choice([MON, WED, FRI])), lot(200, "stock", use_by=MON)]
    snapshot = uncertain(sauce, stock, lots=[lot(500, use_by=SUN), *held])
    listed, answer = lines(snapshot), plan(snapshot)
    assert not validate(snapshot, answer.orders)
    today = {name: batches for name, day, batches in making(snapshot) if day == MON}
    assert today == {name: line.batches for name, line in listed.items() if line.batches}

    made = listed["sauce"]
    batch = lot(made.quantity, "sauce", usable_from=made.ready, use_by=made.use_by)
    assert lines(changed(snapshot, lots=[*snapshot.lots, batch]))["sauce"].batches == 0
