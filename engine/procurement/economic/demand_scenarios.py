"""Turns sampled paths of dishes into paths of ingredients, and prices a shortage of each ingredient.

    demand[day, ingredient, path] = Σ over dishes of recipe quantity × portions[dish, day, path]
    margin[ingredient]            = Σ dish's margin × mean portions / Σ recipe quantity × mean portions

`margin` is the stockout cost, in money for each unit short. Charging a dish's whole margin to each of its ingredients
is ReStock's own simplification. It counts the margin twice when two of them run out together.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import TINY, Flags, Floats, Ints, running_total
from engine.procurement import tuning
from engine.procurement.economic.inventory import Inventory
from engine.procurement.economic.purchase_options import PurchaseOptions
from engine.procurement.problem import Problem
from engine.procurement.scenarios import Scenarios
from engine.procurement.unit_costs import margin


@dataclass(frozen=True)
class IngredientDemand:
    """The demand on each ingredient, and the cost of not meeting it."""

    inventory: Inventory
    paths: Floats
    """(day, ingredient, path)"""
    expected: Floats
    """(day, ingredient): the forecast's own mean, less the portions that are ruled out."""
    margin: Floats
    """The margin that is lost for each unit that is short."""
    allowed_risk: Floats
    """The highest chance of being short on a day that the service levels allow; 1 with none."""
    rationed: bool
    """A shortage costs more the deeper it goes, so that scarce cash is spread evenly over a dish's ingredients."""

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self.paths.mean(axis=2, dtype=float))

    @cached_property
    def spread(self) -> Floats:
        """By ingredient, the standard deviation of a usual day, or a tenth of its demand if that is more."""
        return np.asarray(np.maximum(self.paths.std(axis=2).mean(axis=0), self.mean.mean(axis=0) / 10))

    @cached_property
    def daily_after(self) -> Floats:
        """(ingredient, path): the use on each day after the horizon. A path that was busy stays busy."""
        return np.asarray(self.inventory.daily[:, None] * Scenarios.busyness(self.paths.sum(axis=0)), np.float32)

    @cached_property
    def uncovered(self) -> Floats:
        """What would be short on each day and path if nothing more were bought."""
        return self.inventory.project(np.arange(len(self.margin)), np.zeros(self.mean.shape), self.paths).short

    @cached_property
    def uncovered_before(self) -> Floats:
        """The running total of `uncovered`."""
        return running_total(self.uncovered)


@dataclass(frozen=True)
class RecipeArrays:
    items: Ints
    quantities: Floats
    margin: Floats
    """The margin that a portion loses if each of `items` is missing."""
    cost_shares: Floats
    """Each ingredient's share of the portion's cost."""
    service_level: float


@dataclass(frozen=True)
class DishDemand:
    inventory: Inventory
    recipes: tuple[RecipeArrays, ...]
    portions: Floats
    """(dish, day, path)"""
    limits_dishes: Flags
    """By ingredient, whether a shortage of it takes its dishes out of the other ingredients' demand.

    False for a garnish, for one that no supplier sells, and for one that the manager has set by hand.
    """
    garnish: Flags
    use_errors: dict[int, Floats]
    """For each ingredient with uncertain books: (day, path), its real use over the recipes' figure."""

    @classmethod
    def of(cls, problem: Problem, inventory: Inventory) -> Self:
        items = {ingredient: place for place, ingredient in enumerate(problem.offers)}
        prices, recipes = problem.prices, []
        garnish = np.array([item.garnish for item in problem.ingredients], bool)
        for dish in problem.snapshot.dishes:
            used = {name: float(amount) for name, amount in sorted(dish.recipe.items()) if amount and name in items}
            costs = np.array([prices.get(name, 0) * amount + TINY for name, amount in used.items()])
            taken, earned = np.array([items[name] for name in used], int), margin(dish, prices)
            recipe = RecipeArrays(
                items=taken,
                quantities=np.array(list(used.values()), np.float32),
                margin=np.where(garnish[taken], np.minimum(tuning.GARNISH_MARKUP * costs, earned), earned),
                cost_shares=np.where(
                    garnish[taken], 1 / tuning.GARNISH_MARKUP, costs / (costs @ ~garnish[taken] + TINY)
                ),
                service_level=float(dish.service_level or 0),
            )
            recipes.append(recipe)
        by_hand = {name for name, _ in problem.fixed}
        limits_dishes = np.array([name in prices and name not in by_hand for name in items], bool) & ~garnish
        errors = {items[name]: own.use for name, own in problem.scenarios.book_errors.items() if name in items}
        return cls(inventory, tuple(recipes), problem.scenarios.portions, limits_dishes, garnish, errors)

    def servable(self, purchasing: PurchaseOptions) -> tuple[IngredientDemand, Floats]:
        """The demand without the portions that no order could reach in time, and the `supplied` shares."""
        demand = self.demand()
        supplied = self.supplied(demand, demand.uncovered * ~purchasing.reachable(self.inventory.life)[:, :, None])
        return self.demand(supplied) if (supplied < 1).any() else demand, supplied

    def supplied(self, demand: IngredientDemand, short: Floats) -> Floats:
        """(day, ingredient, path): the share of its demand that each ingredient meets, where it is scarce; else 1."""
        scarce = (short.mean(axis=2) > (1 - tuning.SCARCE_BELOW) * demand.mean + TINY) & self.limits_dishes
        share = np.ones_like(short)
        share[scarce] = np.maximum(1 - short[scarce] / (demand.paths[scarce] + TINY), 0)
        return share

    def demand(self, supplied: Floats | None = None, *, rationed: bool = False) -> IngredientDemand:
        """The demand on each ingredient, from the portions that the dish's other ingredients allow.

        Running out of any one ingredient loses the dish's whole margin. When cash is `rationed` they run out together,
        so they share the margin by cost, and the budget then buys whole dishes.
        """
        count = len(self.inventory.life)
        paths = np.zeros((count, *self.portions.shape[1:]), np.float32)
        ruled_out = np.zeros(paths.shape[:2])
        earned, used, allowed_risk = np.zeros(count), np.zeros(count), np.ones(count)
        limiting = np.zeros(count, bool) if supplied is None else supplied.min(axis=(0, 2)) < 1
        for recipe, portions, sold in zip(self.recipes, self.portions, self.portions.mean(axis=(1, 2)), strict=True):
            items, wanted = recipe.items, recipe.quantities[:, None, None] * portions
            if supplied is not None and len(items) > 1 and limiting[items].any():
                idle = wanted * (1 - _allowed_by_others(supplied[:, items].transpose(1, 0, 2)))
                wanted -= idle
                ruled_out[items] += idle.mean(axis=2)
            paths[items] += wanted
            earned[items] += recipe.margin * sold * (recipe.cost_shares if rationed else 1)
            used[items] += recipe.quantities * sold
            if recipe.service_level and len(needed := items[~self.garnish[items]]):
                allowed_risk[needed] = np.minimum(allowed_risk[needed], (1 - recipe.service_level) / len(needed))
        kept = paths.mean(axis=2)
        expected = self.inventory.expected * np.where(ruled_out > 0, kept / (kept + ruled_out + TINY), 1).T
        for item, errors in self.use_errors.items():
            paths[item] *= errors
        by_day = np.ascontiguousarray(paths.transpose(1, 0, 2))
        return IngredientDemand(
            self.inventory, by_day, expected, earned / np.where(used > 0, used, 1), allowed_risk, rationed
        )


def _allowed_by_others(supplied: Floats) -> Floats:
    """For each ingredient of a dish, the least share among the others."""
    least, second = np.partition(supplied, 1, axis=0)[:2]
    return np.asarray(np.where(supplied == least, second, least))
