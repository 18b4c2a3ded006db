"""Par levels, learned usage and stocked preps, in one plan with the recipes."""

import random
from decimal import Decimal

import pytest

from engine.explanation import explain
from engine.materiality import weigh
from engine.materiality.contract import Thresholds
from engine.planner import plan
from engine.validation import validate
from tests.engine.kitchens import (
    MON,
    TUE,
    WED,
    bought,
    changed,
    coming,
    ingredient,
    kitchen,
    line,
    lot,
    offer,
    supplier,
)


@pytest.fixture(params=["cash", "economic"])
def policy(request):
    return {"objective": request.param}


def with_rice(stock, par, *, size=10, veg=0, **fields):
    """Rice by par level, beside vegetables that a dish needs today."""
    usual = {
        "ingredients": [ingredient(), ingredient("rice", life=180) | {"par": par}],
        "offers": [offer(), offer(of="rice", size=size, price=15)],
        "lots": [lot(stock, "rice")],
    }
    return kitchen([veg], **usual | fields)


def test_planning_again_gives_one_draft_and_sending_it_leaves_nothing_to_buy(policy):
    snapshot = with_rice(14, {"minimum": 50}, policy=policy)
    first = plan(snapshot)
    again = plan(changed(snapshot, current_plan=first.orders))
    assert (bought(first), again.outcome, bought(again)) == (
        [("market/rice", 4, MON)],
        "KEEP_CURRENT_PLAN",
        bought(first),
    )
    assert bought(plan(changed(snapshot, commitments=[coming(40, MON, "rice")]))) == []


@pytest.mark.parametrize(("stock", "least", "most", "packs", "warning"), [(1, 2, 5, 1, 7), (7, 8, 20, 2, None)])
def test_a_maximum_takes_the_packs_that_fit_and_never_leaves_the_minimum_unmet(
    policy, stock, least, most, packs, warning
):
    snapshot = with_rice(stock, {"minimum": least, "maximum": most}, size=6, policy=policy)
    [delivery] = explain(snapshot, plan(snapshot).orders).deliveries
    assert [(why.basis, why.packs, why.over_maximum) for why in delivery.lines] == [("par", packs, warning)]


def test_par_items_and_recipe_items_reach_one_minimum_and_pay_one_fee(policy):
    sellers = [supplier(minimum_order=30, delivery_fee=5), supplier("dear")]
    offers = [offer(), offer(of="rice", size=10, price=15), offer("dear", price=3), offer("dear", "rice", 10, 19)]
    answer = plan(with_rice(0, {"minimum": 10}, veg=10, suppliers=sellers, offers=offers, policy=policy))
    assert (bought(answer), answer.new_cash) == ([("market/rice", 1, MON), ("market/veg", 10, MON)], 40)


def test_a_par_item_that_nobody_sells_is_named():
    snapshot = with_rice(4, {"minimum": 10}, veg=2, offers=[offer()])
    assert "rice cannot be brought up to its par level" in plan(snapshot).message
    answer = plan(changed(snapshot, policy={}))
    assert bought(answer) == [("market/veg", 2, MON)]
    assert [(short.ingredient, short.quantity, short.cause) for short in answer.shortfalls] == [("rice", 6, "no_offer")]


def test_a_dropped_par_line_stays_dropped(policy):
    dropped = [{"offer": "market/rice", "packs": 0, "arrives": MON}]
    assert bought(plan(with_rice(0, {"minimum": 10}, fixed=dropped, policy=policy))) == []


def test_the_validator_refuses_a_plan_that_leaves_a_par_unmet():
    [fault] = validate(with_rice(14, {"minimum": 50}), [line(3, name="market/rice")])
    assert fault.rule == "par"


@pytest.mark.parametrize(
    ("now", "material"),
    [
        ({"lots": [lot(11, "rice")]}, False),
        ({"lots": [lot(9, "rice")]}, True),
        ({"lots": [lot(55, "rice")]}, True),
        ({"commitments": [coming(40, MON, "rice")], "current_plan": []}, False),
        ({"commitments": [coming(20, MON, "rice")], "current_plan": []}, True),
    ],
)
def test_a_par_item_matters_when_its_packs_would_change(now, material):
    assumed = with_rice(14, {"minimum": 50}, current_plan=[line(4, name="market/rice")])
    assert weigh(assumed, changed(assumed, **now), Thresholds()).material is material


def with_oil(daily, **fields):
    oil = ingredient("oil", life=90) | {"usage": {"daily": daily}}
    offers = [offer(), offer(of="oil", price=4)]
    return kitchen(
        [1, 0, 1], ingredients=[ingredient(), oil], offers=offers, lots=[lot(1, "oil")], closed=[TUE], **fields
    )


def test_usage_is_needed_on_open_days_and_gets_a_margin_only_under_uncertainty():
    def oil(**fields):
        snapshot = with_oil(5, suppliers=[supplier(delivery_days=["mon"])], **fields)
        [delivery] = explain(snapshot, plan(snapshot).orders).deliveries
        return next(why for why in delivery.lines if why.ingredient == "oil")

    assert (oil().basis, oil().need, oil().packs) == ("usage", 10, 9)
    assert 9 < oil(policy={}).packs < 18


def test_usage_not_yet_learned_is_named_and_holds_nothing_else_up():
    answer = plan(with_oil(None, policy={}))
    assert [(entry.ingredient, entry.cause) for entry in answer.unplanned] == [("oil", "unknown_usage")]
    assert {order.offer for order in answer.orders} == {"market/veg"}


def with_sauce(portions, life=3, **fields):
    """Two dishes take a sauce, of which 3 L is made. A 4 L batch takes 5 kg of vegetables."""
    sauce = ingredient("sauce", life=life, unit="L") | {"batch": {"makes": 4, "recipe": {"veg": 5}}}
    dishes = [{"id": name, "price": 12, "recipe": {"sauce": "0.1"}} for name in ("pasta", "pizza")]
    usual = {
        "ingredients": [ingredient(), sauce],
        "dishes": dishes,
        "demand": {day: {"pasta": pasta, "pizza": pizza} for day, (pasta, pizza) in portions.items()},
        "lots": [lot(3, "sauce", use_by=MON)],
    }
    return kitchen([0] * len(portions), **usual | fields)


def test_a_shared_prep_is_made_in_whole_batches_for_what_is_short(policy):
    snapshot = with_sauce({MON: (50, 40)}, policy=policy)
    answer = plan(snapshot)
    assert (bought(answer), answer.shortfalls) == ([("market/veg", 10, MON)], ())
    assert [(batch.prep, batch.batches) for batch in explain(snapshot, answer.orders).making] == [("sauce", 2)]


@pytest.mark.parametrize(("life", "days"), [(3, [MON]), (2, [MON, WED])])
def test_what_is_left_of_a_batch_serves_until_it_spoils(life, days):
    snapshot = with_sauce({MON: (40, 0), TUE: (10, 0), WED: (10, 0)}, life=life)
    assert [batch.day for batch in explain(snapshot, ()).making] == days


def test_a_need_of_exactly_one_batch_makes_one():
    dough = ingredient("sauce") | {"batch": {"makes": "4.35", "recipe": {"veg": 3}}}
    dishes = [{"id": name, "price": 12, "recipe": {"sauce": "0.145"}} for name in ("pasta", "pizza")]
    snapshot = with_sauce({MON: (13, 17)}, ingredients=[ingredient(), dough], dishes=dishes, lots=[])
    assert bought(plan(snapshot)) == [("market/veg", 3, MON)]


def test_a_prep_that_contains_itself_is_refused_by_name():
    loop = [ingredient(a) | {"batch": {"makes": 1, "recipe": {b: 1}}} for a, b in (("veg", "jus"), ("jus", "veg"))]
    with pytest.raises(ValueError, match="veg → jus → veg"):
        kitchen(ingredients=loop)


@pytest.mark.parametrize("seed", range(15))
def test_any_mix_gets_a_valid_plan_that_fills_every_par(seed):
    rng = random.Random(seed)
    needs = {f"cooked {k}": [rng.randint(0, 9) for _ in range(4)] for k in range(3)}
    pars = {f"par {k}": rng.randint(1, 30) for k in range(5)}
    items = [ingredient(name, rng.randint(2, 6)) for name in needs]
    items += [ingredient(name, rng.choice([5, 200])) | {"par": {"minimum": par}} for name, par in pars.items()]
    sellers = [supplier(name, delivery_fee=rng.randint(0, 8), minimum_order=rng.choice([0, 40, 150])) for name in "abc"]
    offers = [
        offer(name, item["id"], rng.randint(1, 6), Decimal(rng.randint(200, 1500)) / 100)
        for item in items
        for name in rng.sample("abc", rng.randint(1, 2))
    ]
    lots = [lot(rng.randint(0, 20), name) for name in pars]
    snapshot = kitchen(needs, ingredients=items, suppliers=sellers, offers=offers, lots=lots, policy={})
    answer = plan(snapshot)
    assert answer.reason is None, answer.message
    assert validate(snapshot, answer.orders, cover=dict.fromkeys(pars, MON)) == ()


@pytest.mark.parametrize("minimum", [0, 90])
@pytest.mark.parametrize("others", [[], [ingredient()]])
def test_a_kitchen_with_par_levels_and_no_dishes_has_its_plan_explained(policy, minimum, others):
    items = [*others, ingredient("rice", life=180) | {"par": {"minimum": 50}}]
    terms = {"offers": [offer(of="rice", size=10, price=15)], "suppliers": [supplier(minimum_order=minimum)]}
    snapshot = with_rice(14, {}, ingredients=items, dishes=[], demand={}, policy=policy, **terms)
    [delivery] = explain(snapshot, plan(snapshot).orders).deliveries
    assert [(line.ingredient, line.packs) for line in delivery.lines] == [("rice", 6 if minimum else 4)]
