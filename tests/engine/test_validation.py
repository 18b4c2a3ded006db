from decimal import Decimal
from functools import cache

import pytest

from engine.planner import plan
from engine.validation import validate
from tests.engine.kitchens import MON, SUN, TUE, at, changed, kitchen, line, lot, offer, supplier
from tests.engine.random_kitchens import random_kitchen


@cache
def good_plans():
    answers = [(snapshot, plan(snapshot)) for snapshot in map(random_kitchen, range(200, 240))]
    return [(snapshot, answer) for snapshot, answer in answers if answer.orders and not snapshot.fixed]


def first_line(**fields):
    return lambda snapshot, orders: (snapshot, (orders[0].model_copy(update=fields), *orders[1:]))


def every(field, **terms):
    def corrupt(snapshot, orders):
        return changed(snapshot, **{field: [dict(entry) | terms for entry in getattr(snapshot, field)]}), orders

    return corrupt


def rule(**fields):
    return lambda snapshot, orders: (changed(snapshot, **fields), orders)


def pinned_elsewhere(snapshot, orders):
    seller, ingredient = orders[0].offer.split("/")
    return changed(snapshot, pins={ingredient: "farm" if seller == "market" else "market"}), orders


def edited(snapshot, orders):
    return changed(snapshot, fixed=[{"offer": orders[0].offer, "packs": 0, "arrives": orders[0].arrives}]), orders


def no_room(snapshot, orders):
    space = {item.id: 1 for item in snapshot.ingredients}
    return changed(snapshot, storage=[{"id": "fridge", "capacity": 0, "space": space}]), orders


def under_minimum(snapshot, orders):
    return every("suppliers", minimum_order=1000, add_ons=False)(snapshot, orders)


CORRUPTIONS = [
    ("unknown_offer", first_line(offer="invented")),
    ("repeated_line", lambda snapshot, orders: (snapshot, (*orders, orders[0]))),
    ("window", first_line(arrives=SUN)),
    ("order_by", first_line(order_by=at(SUN, 15))),
    ("not_approved", every("suppliers", approved=False)),
    ("delivery_day", every("suppliers", delivery_days=["sun"])),
    ("cutoff", every("suppliers", lead_days=3)),
    ("cutoff", rule(now=at(SUN, 9))),
    ("minimum", under_minimum),
    ("packs", every("offers", max_packs=0)),
    ("packs", every("offers", min_packs=99, max_packs=None)),
    ("cash", every("offers", pack_price="2.36")),
    ("pin", pinned_elsewhere),
    ("fixed", edited),
    ("budget", rule(next_run=at(SUN, 9), policy={"objective": "cash", "budget": 1})),
    ("storage", no_room),
    ("coverage", lambda snapshot, orders: (snapshot, ())),
    ("unknown", rule(lots=[lot(None)])),
]


def test_good_plans_pass():
    assert len(good_plans()) > 10
    assert not any(validate(snapshot, answer.orders, new_cash=answer.new_cash) for snapshot, answer in good_plans())


@pytest.mark.parametrize(("broken", "corrupt"), CORRUPTIONS, ids=[name for name, _ in CORRUPTIONS])
def test_each_kind_of_corrupted_plan_is_refused(broken, corrupt):
    for snapshot, answer in good_plans():
        violations = validate(*corrupt(snapshot, answer.orders), new_cash=answer.new_cash)
        assert broken in {violation.rule for violation in violations}


def test_one_pack_fewer_than_the_cheapest_plan_is_never_valid():
    for snapshot, answer in good_plans():
        first, *rest = answer.orders
        fewer = [first.model_copy(update={"packs": first.packs - 1})] if first.packs > 1 else []
        assert validate(snapshot, [*fewer, *rest])


def test_a_forgotten_emergency_fee_is_noticed():
    snapshot = kitchen(suppliers=[supplier(delivery_fee=3, emergency_fee=4)])
    assert [v.message for v in validate(snapshot, [line(10)], new_cash=Decimal(23))] == [
        "Goods and fees come to 27.00, not 23.00."
    ]


def test_more_than_an_offer_can_bring_is_refused():
    assert [v.rule for v in validate(kitchen(offers=[offer(max_packs=9)]), [line(10)])] == ["packs"]


def test_running_short_is_allowed_under_economic_unless_cover_is_asked_for():
    snapshot = kitchen([5, 5], policy={"objective": "economic"})
    assert not validate(snapshot, [line(5)])
    assert not validate(snapshot, [line(5)], cover={"veg": MON})
    assert [(v.rule, v.day) for v in validate(snapshot, [line(5)], cover={"veg": TUE})] == [("coverage", TUE)]
