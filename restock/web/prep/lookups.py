from django.http import Http404
from django.shortcuts import get_object_or_404

from planning.catalogue.models import Ingredient
from planning.catalogue.recipes import RecipeBook


def find_stocked_prep(pk: int) -> Ingredient:
    prep = get_object_or_404(Ingredient, pk=pk, active=True)
    recipe = RecipeBook.load(prep=prep).version(("prep", pk))
    if not (recipe.stocked and recipe.lines):
        raise Http404
    return prep
