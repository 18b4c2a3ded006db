"""From paths of dishes to paths of ingredients, and from short ingredients back to lost dishes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from engine.procurement.economic.arrays import TINY, Floats, Ints, running_total
from engine.procurement.economic.larder import Larder
from engine.procurement.problem import Problem

# The margin of a dish with no price, over what its ingredients cost: a food cost of 30%.
USUAL_MARKUP = 7 / 3
SEED = 0


@dataclass(frozen=True)
class Demand:
    """What is asked of each ingredient."""

    larder: Larder
    paths: Floats
    """(day, ingredient, path)"""
    margin: Floats
    """What is lost for each unit that is short."""
    tolerated: Floats
    """The highest chance of being short on a day that the service levels allow; 1 with none."""

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self.paths.mean(axis=2, dtype=float))

    @cached_property
    def spread(self) -> Floats:
        """By ingredient, the standard deviation of a usual day, or a tenth of its demand if that is more."""
        return np.asarray(np.maximum(self.paths.std(axis=2).mean(axis=0), self.mean.mean(axis=0) / 10))

    @cached_property
    def uncovered(self) -> Floats:
        """What would be short on each day and path if nothing more were bought."""
        return self.larder.project(np.arange(len(self.margin)), np.zeros(self.mean.shape), self.paths).short

    @cached_property
    def uncovered_before(self) -> Floats:
        return running_total(self.uncovered)


@dataclass(frozen=True)
class Recipe:
    items: Ints
    quantities: Floats
    margin: float
    service_level: float


@dataclass(frozen=True)
class Menu:
    larder: Larder
    recipes: tuple[Recipe, ...]
    portions: Floats
    """(dish, day, path)"""

    @classmethod
    def of(cls, problem: Problem, larder: Larder, paths: int) -> Self:
        items = {ingredient: place for place, ingredient in enumerate(problem.offers)}
        cheapest = _cheapest_prices(problem)
        recipes = []
        for dish in problem.snapshot.dishes:
            cost = sum(cheapest.get(ingredient, 0) * float(quantity) for ingredient, quantity in dish.recipe.items())
            used = {items[item]: float(amount) for item, amount in dish.recipe.items() if amount and item in items}
            margin = float(dish.price) - cost if dish.price else USUAL_MARKUP * cost or 1.0
            quantities = np.array(list(used.values()), np.float32)
            recipes.append(
                Recipe(np.array(list(used), int), quantities, max(margin, 0), float(dish.service_level or 0))
            )
        portions = problem.forecast.paths(paths, np.random.default_rng(SEED))
        if (portions == portions[:1]).all():
            portions = portions[:1]
        return cls(larder, tuple(recipes), np.ascontiguousarray(portions.transpose(2, 1, 0)))

    def demand(self, supplied: Floats | None = None) -> Demand:
        """The demand on each ingredient, from the portions that the dish's other ingredients allow.

        `supplied` (day, ingredient, path) is the share of its demand that each ingredient meets: all, by default.
        """
        count = len(self.larder.life)
        paths = np.zeros((count, *self.portions.shape[1:]), np.float32)
        earned, used, tolerated = np.zeros(count), np.zeros(count), np.ones(count)
        limiting = np.zeros(count, bool) if supplied is None else supplied.min(axis=(0, 2)) < 1
        for recipe, portions in zip(self.recipes, self.portions, strict=True):
            items, sold = recipe.items, float(portions.mean()) + TINY
            if supplied is not None and len(items) > 1 and limiting[items].any():
                portions = portions * _allowed_by_others(supplied[:, items].transpose(1, 0, 2))
            paths[items] += recipe.quantities[:, None, None] * portions
            earned[items] += recipe.margin * sold
            used[items] += recipe.quantities * sold
            if recipe.service_level and len(items):
                tolerated[items] = np.minimum(tolerated[items], (1 - recipe.service_level) / len(items))
        margin = earned / np.where(used > 0, used, 1)
        return Demand(self.larder, np.ascontiguousarray(paths.transpose(1, 0, 2)), margin * SCALE, tolerated)


SCALE = 1.0


def _allowed_by_others(supplied: Floats) -> Floats:
    """For each ingredient of a dish, the least share among the others."""
    least, second = np.partition(supplied, 1, axis=0)[:2]
    return np.where(supplied == least, second, least)


def _cheapest_prices(problem: Problem) -> dict[str, float]:
    """By ingredient. Every offer counts, since a dish costs money to make even while a supplier is out of stock."""
    prices: dict[str, float] = {}
    for offer in problem.snapshot.offers:
        price = float(offer.pack_price / offer.pack_size)
        prices[offer.ingredient] = min(price, prices.get(offer.ingredient, price))
    return prices
