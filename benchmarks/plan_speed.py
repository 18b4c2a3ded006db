"""Time `economic` plans, from JSON text to the validated answer, for made-up kitchens of several sizes.

    uv run python benchmarks/plan_speed.py [INGREDIENTS ...] [--days 14] [--budget SHARE]

Each kitchen has a year of sales, two dishes for every three ingredients, and two or three offers an ingredient.
"""

import argparse
import json
import resource
import statistics
import time
from datetime import date, timedelta
from typing import Any

import numpy as np

from engine.planner import plan
from engine.reading import read_snapshot
from engine.snapshot import WEEKDAYS

MONDAY = date(2027, 6, 7)
# Shelf life, price a kilo, and the suppliers with their markups.
KINDS = (
    (4, 4.0, {"grower": 1.0, "courier": 1.35}),
    (3, 15.0, {"wholesaler": 1.0, "fishmonger": 1.06, "courier": 1.35}),
    (9, 7.0, {"wholesaler": 1.0, "grower": 1.1, "courier": 1.35}),
    (120, 3.0, {"wholesaler": 1.0, "courier": 1.35}),
)
DELIVERY_DAYS = {"grower": WEEKDAYS[:6], "fishmonger": WEEKDAYS[1::2], "wholesaler": WEEKDAYS[::3], "courier": WEEKDAYS}
PORTION = 0.1


def kitchen(ingredients: int, start: date, days: int, budget: float | None) -> dict[str, Any]:
    rng = np.random.default_rng(1)
    kinds = [KINDS[item % len(KINDS)] for item in range(ingredients)]
    recipes = [rng.choice(ingredients, 4, replace=False).tolist() for _ in range(ingredients * 2 // 3)]
    rates = rng.lognormal(2, 0.8, len(recipes))
    use = np.bincount(np.ravel(recipes), np.repeat(rates, 4) * PORTION, ingredients)
    spend = sum(kilos * price for kilos, (_, price, _) in zip(use.tolist(), kinds, strict=True))
    past = [start - timedelta(days=back) for back in range(365, 0, -1)]
    trade = np.array([0.8 + 0.5 * (day.weekday() > 3) for day in past]) * rng.gamma(30, 1 / 30, len(past))
    terms = {"lead_days": 1, "cutoff": "23:00", "delivery_fee": round(spend / 40), "minimum_order": round(spend / 8)}
    return {
        "now": f"{past[-1]}T22:00",
        "start": str(start),
        "days": days,
        "ingredients": [{"id": f"i{k}", "unit": "kg", "shelf_life_days": kind[0]} for k, kind in enumerate(kinds)],
        "dishes": [
            {"id": f"d{k}", "price": 11, "recipe": {f"i{item}": PORTION for item in recipe}}
            for k, recipe in enumerate(recipes)
        ],
        "suppliers": [{"id": name, "delivery_days": when} | terms for name, when in DELIVERY_DAYS.items()],
        "offers": [
            {"id": f"{name}/{k}", "supplier": name, "ingredient": f"i{k}", "pack_size": 1}
            | {"pack_price": round(price * markup, 2)}
            for k, (_, price, sellers) in enumerate(kinds)
            for name, markup in sellers.items()
        ],
        "lots": [
            {"ingredient": f"i{k}", "quantity": round(kilos, 2), "use_by": str(start + timedelta(days=2))}
            for k, kilos in enumerate((use * rng.uniform(0.5, 3, ingredients)).tolist())
        ],
        "sales": {
            str(day): {f"d{k}": count for k, count in enumerate(sold)}
            for day, sold in zip(past, rng.poisson(trade[:, None] * rates).tolist(), strict=True)
        },
        "policy": {"budget": budget and round(budget * spend)},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ingredients", nargs="*", type=int, default=[30, 300, 3000])
    parser.add_argument("--days", type=int, default=14)
    parser.add_argument("--budget", type=float, help="as a share of a day's food")
    args = parser.parse_args()
    for size in args.ingredients:
        seconds = []
        for weekday in range(3):
            text = json.dumps(kitchen(size, MONDAY + timedelta(days=weekday), args.days, args.budget))
            began = time.process_time()
            answer = plan(read_snapshot(text))
            seconds.append(time.process_time() - began)
            if not answer.orders:
                raise SystemExit(f"{size} ingredients: nothing was planned. {answer.message}")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{size} ingredients: {statistics.median(seconds):.2f} s of CPU a plan, {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
