"""A change to a few ingredients plans only those again."""

import json
from datetime import time, timedelta

import pytest
from django.db import transaction
from django.urls import reverse

from engine.explanation import explain
from engine.validation import validate
from planning.ledger import trade_entries
from planning.plans.archive import load_snapshot
from planning.plans.services.steering import request_plan
from tests.kitchen import MON, Kitchen, dec
from tests.planning.plans.cold_start import forget_everything

pytestmark = pytest.mark.django_db


class Canteen(Kitchen):
    """Twelve dishes of three ingredients each sell 20 a day. Items 0 and 1 come from a dairy."""

    def __init__(self, dairy_minimum=0):
        super().__init__(objective="economic", days=5)
        self.items = [self.ingredient(f"Item {n}") for n in range(36)]
        self.dishes = [self.dish(f"Dish {n}", dict.fromkeys(self.items[n::12], 0.1)) for n in range(12)]
        grocer = self.supplier("Grocer", lead_days=1, cutoff=time(20), delivery_fee=dec(5))
        dairy = self.supplier("Dairy", lead_days=1, cutoff=time(20), minimum_order=dec(dairy_minimum))
        self.offers = [self.offer(dairy if n in (0, 1) else grocer, item, 1, 2) for n, item in enumerate(self.items)]
        self.history(dict.fromkeys(self.dishes, 20), days=14)
        self.count(dict.fromkeys(self.items, 3))
        self.assess()
        self.set_clock(MON, "10:20")


def repaired(run):
    return {int(name) for name in run.result.candidate.repaired}


def lines_without(kitchen, items):
    return [line for line in kitchen.lines() if line[0].ingredient not in items]


def test_a_high_count_changes_only_its_own_lines(client):
    kitchen = Canteen()
    item = kitchen.items[5]
    others = lines_without(kitchen, [item])
    kitchen.count({item: 12})
    run = kitchen.assess()
    assert (repaired(run), run.version.number) == ({item.pk}, 2)
    assert lines_without(kitchen, [item]) == others
    assert [day for offer, _, day in kitchen.lines() if offer.ingredient == item] == [MON + timedelta(days=4)]
    client.force_login(kitchen.manager)
    assert "Planned only Item 5 again" in client.get(reverse("assessment", args=[run.pk])).text


def test_an_empty_shelf_also_plans_the_rest_of_its_dish():
    kitchen = Canteen()
    dish = kitchen.items[5::12]
    others = lines_without(kitchen, dish)
    kitchen.count({dish[0]: 0})
    run = kitchen.assess()
    assert repaired(run) == {item.pk for item in dish}
    assert lines_without(kitchen, dish) == others
    assert [(int(gap.ingredient), gap.day) for gap in run.result.candidate.shortfalls] == [(dish[0].pk, MON)]


@pytest.mark.parametrize("counts", [(0,), (12,), (0, 12), (2.2,)])
def test_a_repair_is_valid_and_says_what_a_whole_explanation_would(counts):
    kitchen = Canteen()
    for minute, found in enumerate(counts):
        kitchen.set_clock(MON, f"10:3{minute}")
        kitchen.count({kitchen.items[5]: found, kitchen.items[7]: 9})
        run = kitchen.assess()
    snapshot, candidate = load_snapshot(run.snapshot), run.result.candidate
    assert candidate.repaired
    assert not validate(snapshot, candidate.orders)
    ours, whole = candidate.explanation, explain(snapshot, candidate.orders)
    assert (ours.stock, ours.positions, ours.restock_from) == (whole.stock, whole.positions, whole.restock_from)
    assert (set(ours.risks), set(ours.waste)) == (set(whole.risks), set(whole.waste))

    def figures(explanation):
        return [
            (due.total, line.offer, line.packs, line.needed) for due in explanation.deliveries for line in due.lines
        ]

    assert figures(ours) == figures(whole)


def test_a_worker_that_has_just_started_publishes_the_same(django_capture_on_commit_callbacks, monkeypatch):
    kitchen, results = Canteen(), []
    monkeypatch.setattr(trade_entries, "MANY", 1)
    kitchen.count({kitchen.items[5]: 0})
    for start in (lambda: None, lambda: None, forget_everything):
        start()
        with transaction.atomic():
            with django_capture_on_commit_callbacks(execute=True):
                run = kitchen.assess()
            frozen = json.loads(run.snapshot.body) | {"now": None}
            results.append((run.result.candidate.model_dump_json(), frozen, kitchen.lines()))
            transaction.set_rollback(True)
    assert results[0] == results[1] == results[2]


def test_an_approved_order_is_kept_when_another_suppliers_item_moves():
    kitchen = Canteen()
    orders = {order.supplier.name: order for order in kitchen.approve()}
    kitchen.count({kitchen.items[0]: 12})
    assert repaired(kitchen.assess()) == {kitchen.items[0].pk}
    for order in orders.values():
        order.refresh_from_db()
    assert {name: order.status for name, order in orders.items()} == {"Grocer": "approved", "Dairy": "withdrawn"}


@pytest.mark.parametrize(
    "also",
    [
        lambda kitchen: kitchen.count(dict.fromkeys(kitchen.items[10:20], 12)),
        lambda kitchen: kitchen.policy(delivery_work=dec(9)),
        lambda kitchen: kitchen.edit(kitchen.offers[5].supplier, delivery_fee=dec(9)),
        lambda kitchen: request_plan(**kitchen.as_manager),
        lambda kitchen: (kitchen.set_clock(MON, "15:00"), kitchen.sell_so_far(dict.fromkeys(kitchen.dishes, 7))),
    ],
    ids=["many ingredients", "the policy", "a supplier", "a request", "trade"],
)
def test_what_every_ingredient_shares_plans_them_all(also):
    kitchen = Canteen()
    kitchen.count({kitchen.items[5]: 12})
    also(kitchen)
    assert not repaired(kitchen.assess())


def test_a_few_minutes_of_trade_allow_a_repair_but_do_not_add_up():
    kitchen, found = Canteen(), []
    for place, clock in enumerate(("15:00", "15:20", "15:40"), start=3):
        kitchen.set_clock(MON, clock)
        kitchen.count({kitchen.items[place]: 12})
        found.append(kitchen.items[place].pk in repaired(kitchen.assess()))
    assert found == [False, True, False]


def test_a_delivery_at_its_minimum_is_planned_with_the_whole_kitchen():
    kitchen = Canteen(dairy_minimum=60)
    kitchen.count({kitchen.items[0]: 12})
    assert not repaired(kitchen.assess())
    kitchen.count({kitchen.items[5]: 12})
    assert repaired(kitchen.assess()) == {kitchen.items[5].pk}
