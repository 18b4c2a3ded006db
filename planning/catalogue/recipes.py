"""Which recipe a dish had at a given moment."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Self

from planning.catalogue.models import Recipe

Quantities = dict[int, Decimal]
"""Ingredient id to quantity."""


@dataclass(frozen=True)
class RecipeBook:
    versions: Mapping[int, list[tuple[datetime, Quantities]]]
    """Dish id to its recipes, oldest first."""

    @classmethod
    def load(cls, **filters: object) -> Self:
        versions = defaultdict(list)
        for recipe in Recipe.objects.filter(**filters).order_by("effective_at", "id").prefetch_related("lines"):
            lines = {line.ingredient_id: line.quantity for line in recipe.lines.all()}
            versions[recipe.dish_id].append((recipe.effective_at, lines))
        return cls(dict(versions))

    def current(self, dish_id: int) -> Quantities:
        versions = self.versions.get(dish_id)
        return versions[-1][1] if versions else {}

    def at(self, dish_id: int, moment: datetime) -> Quantities:
        versions = self.versions.get(dish_id)
        if not versions:
            return {}
        return versions[max(0, bisect_right(versions, moment, key=lambda version: version[0]) - 1)][1]

    def usage(self, portions: Mapping[int, Decimal], moment: datetime) -> Quantities:
        used: Quantities = defaultdict(Decimal)
        for dish_id, count in portions.items():
            for ingredient_id, quantity in self.at(dish_id, moment).items():
                used[ingredient_id] += count * quantity
        return used
