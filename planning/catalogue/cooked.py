"""Whatever can have a recipe."""

from planning.catalogue.models import Dish, Ingredient, Modifier

Cooked = Dish | Ingredient | Modifier


def cooked_now() -> list[Cooked]:
    """Without the dishes that are off the menu, and the retired items."""
    return [*Dish.objects.filter(active=True), *Ingredient.objects.filter(active=True), *Modifier.objects.all()]
