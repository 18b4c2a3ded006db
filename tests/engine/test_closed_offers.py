import pytest

from engine.materiality import weigh
from engine.materiality.contract import Thresholds
from engine.planner import plan
from engine.validation import validate
from tests.engine.kitchens import MON, TUE, WED, bought, changed, ingredient, kitchen, line, offer, supplier


def fish_kitchen(closed=(), objective="cash", **fields):
    """Fish keeps for a day. The market is cheaper than the farm, and also sells the veg."""
    usual = {
        "ingredients": [ingredient("fish", life=1), ingredient("veg", life=1)],
        "suppliers": [supplier(), supplier("farm")],
        "offers": [offer(of="fish", closed=closed), offer("farm", "fish", price=3), offer()],
        "policy": {"objective": objective},
    }
    return kitchen({"fish": (2, 2, 2), "veg": (1, 1, 1)}, **usual | fields)


@pytest.mark.parametrize("objective", ["cash", "economic"])
def test_the_market_has_no_fish_for_two_days_and_still_brings_the_veg(objective):
    lines = {(name, day) for name, _, day in bought(plan(fish_kitchen((MON, TUE), objective)))}

    assert lines == {("farm/fish", MON), ("farm/fish", TUE), ("market/fish", WED)} | {
        ("market/veg", day) for day in (MON, TUE, WED)
    }


def test_a_par_item_comes_with_the_first_delivery_that_has_it():
    foil = ingredient("veg", life=100) | {"par": {"minimum": 4}}
    assert bought(plan(kitchen((0, 0), ingredients=[foil], offers=[offer(closed=[MON])]))) == [("market/veg", 4, TUE)]


def test_the_validator_refuses_a_line_on_a_closed_day():
    faults = validate(fish_kitchen((MON,)), [line(2, MON, "market/fish"), line(2, TUE, "market/fish")], cover={})
    assert [(fault.rule, fault.day) for fault in faults] == [("delivery_day", MON)]


@pytest.mark.parametrize(
    ("before", "after", "matters"), [((), (TUE,), True), ((TUE,), (), True), ((TUE,), (TUE,), False)]
)
def test_closing_a_day_that_the_plan_uses_matters_and_so_does_opening_a_cheaper_one(before, after, matters):
    orders = plan(fish_kitchen(before)).orders
    then, now = (changed(fish_kitchen(closed), current_plan=orders) for closed in (before, after))
    assert weigh(then, now, Thresholds()).material is matters


def test_closing_an_offer_that_the_plan_does_not_use_is_harmless():
    then = changed(fish_kitchen(), current_plan=plan(fish_kitchen()).orders)
    now = changed(then, offers=[offer(of="fish"), offer("farm", "fish", price=3, closed=[TUE]), offer()])
    (finding,) = weigh(then, now, Thresholds()).findings
    assert not finding.material
    assert "cannot come on Tuesday" in finding.message
