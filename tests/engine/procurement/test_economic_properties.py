"""What holds of every `economic` plan, over seeded kitchens with uncertain trade."""

import random
from datetime import timedelta

import pytest

from engine.answer import Outcome, Reason
from engine.planner import plan
from engine.snapshot import WEEKDAYS
from engine.validation import validate
from tests.engine.kitchens import MON, THU, at, changed, coming, ingredient, kitchen, lot, offer, supplier
from tests.engine.random_kitchens import random_kitchen


def trading_kitchen(seed):
    """Five dishes, eight ingredients and three suppliers who sell most of them."""
    rng = random.Random(seed)
    names, days = [f"item {k}" for k in range(8)], rng.choice([3, 7, 14, 21])
    prices = {name: rng.randint(2, 15) for name in names}
    rates = {f"dish {k}": rng.choice([1, 8, 30]) for k in range(5)}
    suppliers = [
        supplier(
            name,
            delivery_days=rng.sample(WEEKDAYS, rng.choice([1, 3, 7])),
            lead_days=rng.randint(0, 2),
            cutoff=f"{rng.randint(0, 23):02}:30",
            delivery_fee=rng.choice([0, 4, 12]),
            emergency_fee=rng.choice([0, 10]),
            minimum_order=rng.choice([0, 40, 120]),
            add_ons=rng.random() < 0.5,
        )
        for name in ("market", "farm", "depot")
    ]
    offers = [
        offer(
            seller["id"],
            name,
            id=f"{seller['id']}/{name}/{size}",
            size=size,
            price=f"{size * prices[name] * rng.uniform(1, 1.3):.2f}",
            min_packs=rng.choice([1, 1, 1, 3]),
            max_packs=rng.choice([None, None, None, 4]),
        )
        for seller in suppliers
        for name in names
        for size in rng.sample([0.5, 1, 5], rng.choice([0, 1, 1, 1, 2]))
    ]
    fridge = {"id": "fridge", "capacity": rng.randint(15, 60), "space": dict.fromkeys(names[:4], 1)}
    return kitchen(
        now=at(MON, rng.randint(0, 23)),
        next_run=rng.choice([None, None, at(MON, 23, 50), at(THU, 9)]),
        days=days,
        closed=[MON + timedelta(days=rng.randrange(days))],
        ingredients=[ingredient(name, rng.choice([1, 3, 5, 9, 400])) for name in names],
        dishes=[
            {"id": dish, "price": rng.randint(9, 25), "recipe": dict.fromkeys(rng.sample(names, 3), "0.15")}
            | {"service_level": rng.choice([None] * 9 + ["0.95"])}
            for dish in rates
        ],
        suppliers=suppliers,
        offers=offers,
        lots=[lot(rng.randint(0, 8), name, use_by=rng.choice([None, MON, THU])) for name in names],
        commitments=[coming(rng.randint(1, 6), THU, name, supplier="farm") for name in names[:3]],
        demand={},
        sales={
            MON - timedelta(days=k): {dish: round(rate * rng.uniform(0.4, 1.6)) for dish, rate in rates.items()}
            for k in range(1, 29)
        },
        storage=[fridge] * (rng.random() < 0.3),
        policy={"budget": rng.choice([None, None, None, 150])},
    )


def edited_kitchen(seed):
    snapshot = random_kitchen(seed)
    return changed(snapshot, policy={"budget": snapshot.policy.budget})


def let_down_kitchen(seed):
    """Its suppliers' recent lines came in full, short or not at all."""
    rng, snapshot = random.Random(seed), (edited_kitchen if seed > 2 else trading_kitchen)(seed)
    records = [dict(seller) | {"fills": rng.choices([1, 1, 0.7, 0], k=8)} for seller in snapshot.suppliers]
    return changed(snapshot, suppliers=records)


KITCHENS = {trading_kitchen: 9, edited_kitchen: 60, let_down_kitchen: 20}


@pytest.mark.parametrize(("make", "seed"), [(make, n) for make, count in KITCHENS.items() for n in range(count)])
def test_every_plan_is_valid_leaves_the_commitments_alone_and_then_stands(make, seed):
    snapshot = make(seed)
    answer = plan(snapshot)
    assert snapshot == make(seed)
    if answer.outcome is Outcome.ESCALATE:
        assert snapshot.fixed
        assert answer.reason is Reason.NO_FEASIBLE_SUPPLIER
    else:
        assert not validate(snapshot, answer.orders, new_cash=answer.new_cash)
        assert plan(changed(snapshot, current_plan=answer.orders)).outcome is Outcome.KEEP_CURRENT_PLAN


@pytest.mark.parametrize("seed", range(4, 7))
def test_the_same_snapshot_gives_the_same_answer(seed):
    assert plan(trading_kitchen(seed)) == plan(trading_kitchen(seed))


@pytest.mark.parametrize("seed", range(6))
def test_what_has_been_ordered_is_not_bought_again(seed):
    rng = random.Random(seed)
    snapshot = kitchen([rng.randint(1, 20) for _ in range(7)], suppliers=[supplier(delivery_fee=3)], policy={})
    orders = plan(snapshot).orders
    assert orders
    assert not plan(changed(snapshot, commitments=[coming(order.packs, order.arrives) for order in orders])).orders
