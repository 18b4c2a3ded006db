"""Seeded kitchens small enough to enumerate, that use every rule of the format between them."""

import random

from tests.engine.kitchens import MON, TUE, WED, at, coming, ingredient, kitchen, lot, offer, supplier

DAYS = (MON, TUE, WED)


def random_kitchen(seed):
    rng = random.Random(seed)

    def sometimes(chance, value, otherwise=()):
        return value if rng.random() < chance else otherwise

    names, sellers = ["veg", "fish"][: rng.randint(1, 2)], ["market", "farm"]
    suppliers = [
        supplier(
            name,
            closed=[rng.choice(DAYS)],
            lead_days=sometimes(0.2, 1, 0),
            delivery_fee=rng.choice([0, 1, "2.5"]),
            emergency_fee=rng.choice([0, 3]),
            minimum_order=rng.choice([0, 0, 4, 7]),
            add_ons=rng.random() < 0.5,
            approved=rng.random() < 0.95,
        )
        for name in sellers
    ]
    sold = (
        [(rng.choice(sellers), name) for name in names] if len(names) > 1 else [(seller, "veg") for seller in sellers]
    )
    offers = [
        offer(
            seller,
            name,
            size=rng.choice([1, "1.5", "2.5"]),
            price=rng.choice([2, "2.35", 3, "4.10"]),
            min_packs=rng.choice([1, 1, 2]),
            max_packs=rng.choice([None, None, 2, 3]),
        )
        for seller, name in sold
    ]
    edit = {"offer": rng.choice(offers)["id"], "packs": rng.randint(0, 3), "arrives": rng.choice(DAYS)}
    fridge = {"id": "fridge", "capacity": rng.randint(3, 8), "space": {name: rng.choice([1, "0.5"]) for name in names}}
    return kitchen(
        {name: [rng.choice([0, "0.7", 1, 2, 3]) for _ in DAYS] for name in names},
        now=at(MON, sometimes(0.1, 16, 10)),
        ingredients=[ingredient(name, rng.choice([1, 2, 2, 5])) for name in names],
        suppliers=suppliers,
        offers=offers,
        lots=[lot(rng.choice([1, "2.2", 3]), name, use_by=rng.choice([*DAYS, None])) for name in names],
        commitments=[
            coming(
                rng.randint(1, 2),
                rng.choice(DAYS),
                name,
                supplier=rng.choice(sellers),
                use_by=sometimes(0.3, TUE, None),
            )
            for name in names
            if rng.random() < 0.5
        ],
        pins=sometimes(0.1, {"veg": "farm"}, {}),
        fixed=sometimes(0.2, [edit]),
        storage=sometimes(0.4, [fridge]),
        policy={"objective": "cash", "budget": sometimes(0.2, rng.randint(0, 15), None)},
    )
