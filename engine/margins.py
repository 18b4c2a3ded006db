"""What a portion earns."""

from collections.abc import Mapping

from engine.snapshot import Dish

# The margin of a dish with no price, over what its ingredients cost: a food cost of 30%.
USUAL_MARKUP = 7 / 3


def margin(dish: Dish, unit_prices: Mapping[str, float]) -> float:
    """Its price less its ingredients, and never below zero. An ingredient with no price costs nothing."""
    cost = sum(unit_prices.get(ingredient, 0) * float(quantity) for ingredient, quantity in dish.recipe.items())
    return max(float(dish.price) - cost, 0) if dish.price else USUAL_MARKUP * cost or 1.0
