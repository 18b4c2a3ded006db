"""Whatever can have a recipe."""

from planning.branches.errors import RefusedError
from planning.branches.wording import some_of
from planning.catalogue.models import Dish, Ingredient, Modifier
from planning.catalogue.recipes import RecipeBook, subject_of

Cooked = Dish | Ingredient | Modifier


def cooked_now() -> list[Cooked]:
    """Without the dishes that are off the menu, and the retired items."""
    return [*Dish.objects.filter(active=True), *Ingredient.objects.filter(active=True), *Modifier.objects.all()]


def check_comeback(row: Dish | Ingredient) -> None:
    """What it takes may have been retired while it was away. No plan can be made for a recipe with such an item."""
    subject = subject_of(row)
    lines = RecipeBook.load(**{subject[0]: row}).version(subject).lines
    if retired := Ingredient.objects.filter(pk__in=lines, active=False):
        raise RefusedError(
            f"{row} takes {some_of(retired)}, which {'is' if len(retired) == 1 else 'are'} no longer in use. "
            "Bring that back first, or change the recipe."
        )
