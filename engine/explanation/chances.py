"""Expected waste and the risk of running out, from the plan played against the forecast's demand paths."""

from collections.abc import Iterator
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from engine.explanation.contract import DishRisk
from engine.procurement.problem import Problem
from engine.projection import Supply

PATHS = 200
SEED = 0
# A shortage below this share of the day's use is float rounding.
ROUNDING = 1e-5


def simulate(problem: Problem, supplies: dict[str, list[Supply]]) -> tuple[Decimal, tuple[DishRisk, ...]]:
    """Waste is valued at each ingredient's cheapest offer. Only dishes at some risk are listed, likeliest first."""
    paths = problem.forecast.paths(PATHS, np.random.default_rng(SEED))
    portions = dict(zip(problem.forecast.dishes, np.ascontiguousarray(paths.transpose(2, 1, 0)), strict=True))
    prices = problem.snapshot.cheapest_prices
    waste, runs_out = 0.0, {}
    for item in problem.ingredients:
        use = np.zeros((problem.snapshot.days, PATHS))
        for dish, quantity in problem.requirements.users[item.id].items():
            use += float(quantity) * portions[dish]
        short, expired = _serve(supplies[item.id], use)
        # Nothing says how fast a par item is used, so its stock would all seem to expire.
        waste += 0 if item.par else expired * float(prices.get(item.id, 0))
        runs_out[item.id] = short > ROUNDING * use
        runs_out[item.id][_first_day_to_restock(problem, item.id) :] = False
    risks = sorted(_risks(problem, runs_out, portions), key=lambda risk: -risk.chance)
    return Decimal(f"{waste:.2f}"), tuple(risks)


def _serve(supplies: list[Supply], use: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
    """The shortage by day and path, and the mean quantity that expires in the window."""
    short, expired = use.copy(), 0.0
    for lot in sorted(supplies):
        wanted, quantity = short[lot.first : lot.last + 1], float(lot.quantity)
        if not len(wanted):
            continue
        beyond = wanted.cumsum(axis=0) - quantity
        if lot.last < len(use):
            expired -= float(np.minimum(beyond[-1], 0).sum()) / PATHS
        np.minimum(wanted, np.maximum(beyond, 0), out=wanted)
    return short, expired


def _first_day_to_restock(problem: Problem, ingredient: str) -> int:
    day = problem.next_ordinary_delivery(ingredient)
    return (day - problem.snapshot.start).days if day else problem.snapshot.days


def _risks(
    problem: Problem, runs_out: dict[str, NDArray[np.bool_]], portions: dict[str, NDArray[np.float32]]
) -> Iterator[DishRisk]:
    for dish in problem.snapshot.dishes:
        lacks = [runs_out[name] for name, quantity in dish.recipe.items() if quantity and name in runs_out]
        if lacks and (missed := np.logical_or.reduce(lacks) & (portions[dish.id] > 0)).any():
            yield DishRisk(
                dish=dish.id,
                chance=Decimal(int(missed.any(axis=0).sum())) / PATHS,
                day=problem.forecast.days[missed.sum(axis=1).argmax()],
            )
