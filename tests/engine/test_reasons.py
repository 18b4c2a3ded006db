"""Each line's extra and each shortage names its real cause. About 20 kg of veg go a day."""

from datetime import timedelta
from decimal import Decimal

import pytest

from engine.explanation import explain
from engine.explanation.extras import LineContext, Needs, split
from engine.planner import plan
from engine.procurement.economic.what_if import Preference
from engine.snapshot import Offer
from tests.engine.kitchens import MON, SAT, THU, TUE, WED, coming, ingredient, kitchen, lot, offer, supplier, trading
from tests.engine.random_kitchens import trading_kitchen

MARKET = supplier(lead_days=1)


def shop(life=60, **fields):
    return trading(**{"ingredients": [ingredient(life=life)], "suppliers": [MARKET], "lots": [lot(24)]} | fields)


def explained(snapshot):
    return explain(snapshot, plan(snapshot).orders)


def first_line(snapshot):
    return explained(snapshot).deliveries[0].lines[0]


SACK = offer(size=800, price=1200, id="sack")


@pytest.mark.parametrize(
    ("cause", "fields"),
    [
        ("pack", {"offers": [offer(size=200, price=400)]}),
        ("busy_day", {"life": 2}),
        ("fee", {"suppliers": [MARKET | {"delivery_fee": 10}]}),
        ("fee", {"policy": {"delivery_work": 10}}),
        ("minimum", {"suppliers": [MARKET | {"minimum_order": 700}]}),
        ("discount", {"offers": [offer(), SACK], "life": 365}),
        ("record", {"life": 2, "suppliers": [MARKET | {"fills": ["0.4", 1] * 10}]}),
    ],
)
def test_the_largest_part_of_a_line_s_extra_is_its_one_cause(cause, fields):
    line = first_line(shop(**fields))
    assert line.extras[0].cause == cause
    assert {extra.cause for extra in line.extras} <= {cause, "pack", "busy_day"}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_the_need_and_the_extras_add_up_to_every_line(seed):
    lines = [line for delivery in explained(trading_kitchen(seed)).deliveries for line in delivery.lines]
    assert lines
    for line in lines:
        assert line.needed + sum(extra.quantity for extra in line.extras) == line.quantity


def test_a_second_pack_is_put_down_to_what_opened_it_and_not_to_rounding():
    crate = Offer.model_validate(offer(size=180, price=38))
    context = LineContext(False, None, False, False, None, Preference(2, 2))
    extras = split(crate, 2, Needs(*map(Decimal, (39, 150, 60, 199))), context)
    assert [(extra.cause, extra.quantity) for extra in extras] == [("busy_day", 180), ("pack", 141)]


def test_the_real_stock_and_every_order_are_shown_whatever_part_of_them_is_used():
    snapshot = kitchen(
        [3] * 7, lots=[lot(27, use_by=TUE), lot(5, use_by=MON - timedelta(days=1))],
        commitments=[coming(200, SAT), coming(30, THU), coming(10, THU)],
    )  # fmt: skip
    position = explained(snapshot).positions["veg"]
    assert (position.on_hand, position.expiring, position.expires, position.daily) == (27, 21, TUE, 3)
    assert position.on_order == {THU: 40, SAT: 200}


def test_a_sack_says_how_long_it_lasts_and_what_it_saves_on_loose_kilos():
    line = first_line(shop(365, offers=[offer(), SACK]))
    assert (line.over_a_month, line.spoils) == (True, 0)
    assert 36 <= (line.lasts_until - TUE).days <= 44
    assert line.saves_on_smaller_pack > 0


def test_a_pack_that_will_partly_spoil_says_so_and_what_going_without_would_lose():
    explanation = explained(shop(3, offers=[offer(size=100, price=200)]))
    line, (waste,) = explanation.deliveries[0].lines[0], explanation.waste
    assert 35 < line.spoils < 55
    assert (line.saves > 0, line.saves_on_smaller_pack) == (True, None)
    assert (waste.proposed, waste.value) == (line.spoils, explanation.expected_waste)


def test_a_padded_delivery_offers_the_shop_that_is_nearly_as_good():
    two = {
        "ingredients": [ingredient(life=1)],
        "suppliers": [supplier(minimum_order=60), supplier("shop", delivery_fee=3)],
        "offers": [offer(price=3), offer("shop", price="3.4")],
    }
    (delivery,) = explained(kitchen([18], policy={}, **two)).deliveries
    other = delivery.alternative
    assert {(line.offer, line.packs) for line in other.changes} == {("market/veg", 0), ("shop/veg", 18)}
    assert (float(other.cash_saved), other.nearly_as_good) == (-4.2, True)
    assert float(other.extra_cost) == pytest.approx(4.2, abs=0.02)


def test_fish_from_a_weekly_supplier_is_short_because_it_does_not_keep():
    weekly = {"ingredients": [ingredient(life=2)], "suppliers": [supplier(delivery_days=["mon"])]}
    (gap,) = plan(kitchen([5, 5, 5], policy={}, **weekly)).shortfalls
    assert (gap.day, gap.cause, gap.obstacle, gap.supplier) == (WED, "too_late", "shelf_life", "market")


FRIDGE = {"id": "fridge", "capacity": 4, "space": {"veg": 1}}
TWO = {"suppliers": [supplier(), supplier("farm", lead_days=2)], "offers": [offer(), offer("farm")]}


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"offers": []}, ("no_offer", None, None)),
        ({"suppliers": [MARKET]}, ("too_late", None, None)),
        ({"suppliers": [supplier(closed=[MON])]}, ("too_late", "outage", "market")),
        ({"offers": [offer(closed=[MON, WED])]}, ("too_late", "outage", "market")),
        (TWO | {"pins": {"veg": "farm"}}, ("limit", "pin", "farm")),
        (TWO | {"pins": {"veg": "farm"}, "offers": [offer()]}, ("limit", "pin", "farm")),
        ({"fixed": [{"offer": "market/veg", "packs": 3, "arrives": MON}]}, ("limit", "edit", None)),
        ({"offers": [offer(max_packs=3)]}, ("limit", "most_packs", "market")),
        ({"policy": {"budget": 9}}, ("limit", "budget", None)),
        ({"policy": {"budget": 9, "delivery_work": 500}}, ("not_worth_it", "fee", "market")),
        ({"storage": [FRIDGE]}, ("limit", "storage", None)),
        ({"suppliers": [supplier(delivery_fee=500)]}, ("not_worth_it", "fee", "market")),
        ({"suppliers": [supplier(delivery_fee=500)], "policy": {"budget": 90}}, ("not_worth_it", "fee", "market")),
        (
            {"suppliers": [supplier(minimum_order=900)], "storage": [FRIDGE | {"capacity": 5000}]},
            ("not_worth_it", "minimum", "market"),
        ),
        ({"offers": [offer(size=500, price=1000)]}, ("not_worth_it", "pack", "market")),
    ],
)
def test_a_shortage_names_what_stands_in_the_way(fields, why):
    (short,) = plan(kitchen(**{"policy": {}, "ingredients": [ingredient(life=1)]} | fields)).shortfalls
    assert (short.cause, short.obstacle, short.supplier) == why
