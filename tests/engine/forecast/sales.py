"""Made-up sales whose true distribution is known."""

from datetime import date, timedelta

import numpy as np

from engine.snapshot import Snapshot

MONDAY = date(2026, 3, 2)
WEEK = np.array([0.7, 0.8, 0.9, 1.0, 1.3, 1.5, 0.8])


def day(offset):
    return MONDAY + timedelta(days=offset)


def steady(days=70, **daily):
    """The same sales on each of the `days` before Monday."""
    return {day(k): dict(daily) for k in range(-days, 0)}


def trading(days=140, *, seed=0, shock=0.1, week=WEEK, **daily):
    """Poisson sales around `daily`, with a weekday pattern and busy days that move all dishes."""
    rng = np.random.default_rng(seed)
    sales = {}
    for k in range(-days, 0):
        busy = week[k % 7] * rng.gamma(shock**-2, shock**2)
        sales[day(k)] = {dish: int(rng.poisson(busy * mean)) for dish, mean in daily.items()}
    return sales


def snapshot(sales, dishes=None, **fields):
    """A week from Monday. `dishes` holds ids or whole dishes, and defaults to all that sold."""
    if dishes is None:
        dishes = dict.fromkeys(dish for sold in sales.values() for dish in sold)
    menu = [{"id": dish} if isinstance(dish, str) else dish for dish in dishes]
    return Snapshot.model_validate(
        {"now": f"{day(-1)}T22:00", "start": MONDAY, "days": 7, "sales": sales, "dishes": menu, **fields}
    )
