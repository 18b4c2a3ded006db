"""The states in which an import finds and leaves the catalogue, and how each is put back."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from planning.branches.models import Branch, User
from planning.catalogue import services
from planning.catalogue.models import Basis, Dish, Ingredient, Modifier, Offer, PrepRoutine, StorageArea, Supplier
from planning.catalogue.recipes import RecipeBook, subject_of
from planning.catalogue.services.correcting import RightRecipe
from planning.ledger.services.prep_routines import routine_values, set_routine
from planning.ledger.services.recipe_corrections import correct_recipe

MODELS: dict[str, type[models.Model]] = {
    str(model._meta.model_name): model for model in (Ingredient, Dish, Modifier, Supplier, Offer, StorageArea)
}
# Catalogue entries are retired, never deleted.
IN_USE = {"ingredient": "active", "dish": "active", "supplier": "approved", "offer": "available"}


@dataclass(frozen=True)
class CatalogueEditor:
    """Writes through the catalogue's services, as one person."""

    actor: User
    branch: Branch

    def state(self, aspect: str, row: Any) -> Any:
        """As JSON would give it back."""
        readers: dict[str, Callable[[Any], object]] = {
            "fields": lambda row: type(row).objects.filter(pk=row.pk).values().first(),
            "recipe": _recipe,
            "routine": _routine,
            "rule": lambda row: (
                row.buying_rules.filter(branch=self.branch).values("basis", "minimum", "maximum").first()
            ),
            "units": lambda row: list(row.units.values_list("name", "quantity", "unit")),
            "shelves": lambda row: list(row.shelves.values_list("ingredient", "space")) if row.pk else [],
        }
        return json.loads(json.dumps(readers[aspect](row), cls=DjangoJSONEncoder))

    def restore(self, aspect: str, row: Any, state: Any) -> None:
        who: dict[str, Any] = {"actor": self.actor, "branch": self.branch}
        match aspect:
            case "fields" if state:
                held = (field for field in row._meta.fields if field.attname in state)
                self.save(row, {field.attname: field.to_python(state[field.attname]) for field in held})
            case "fields" if row._meta.model_name in IN_USE:
                self.save(row, {IN_USE[row._meta.model_name]: False})
            case "recipe":
                lines = {Ingredient.objects.get(pk=pk): Decimal(n) for pk, n in state["lines"].items()}
                right = RightRecipe(lines, makes=Decimal(state["makes"]), stocked=state["stocked"])
                # The import's version is corrected, so that the days since go by the earlier recipe too.
                if RecipeBook.load(**{subject_of(row)[0]: row}).versions:
                    correct_recipe(**who, row=row, right=right)
            case "routine":
                set_routine(**who, prep=row, **state)
            case "rule":
                levels: dict[str, Any] = {
                    name: Decimal(level) for name in ("minimum", "maximum") if (level := (state or {}).get(name))
                }
                services.set_buying_rule(
                    **who, ingredient=row, basis=Basis(state["basis"] if state else "recipes"), **levels
                )
            case "units":
                for unit in row.units.all():
                    services.remove_kitchen_unit(**who, unit=unit)
                for name, quantity, of in state:
                    services.save_kitchen_unit(**who, ingredient=row, name=name, quantity=Decimal(quantity), unit=of)
            case "shelves":
                shelves = [(Ingredient.objects.get(pk=pk), Decimal(space)) for pk, space in state]
                services.save_storage_area(actor=self.actor, area=row, shelves=shelves)

    def save(self, row: models.Model, values: Mapping[str, object]) -> None:
        for name, value in values.items():
            setattr(row, name, value)
        kind = str(row._meta.model_name)
        words = {"pack_words": values["pack_words"]} if "pack_words" in values else {}
        getattr(services, f"save_{kind}")(actor=self.actor, branch=self.branch, **{kind: row}, **words)

    def set_recipe(
        self,
        row: Dish | Ingredient | Modifier,
        lines: Mapping[Ingredient, Decimal],
        makes: Decimal,
        stocked: bool,
        units: Mapping[Ingredient, str] | None = None,
    ) -> None:
        common: dict[str, Any] = {"actor": self.actor, "branch": self.branch, "quantities": lines, "units": units}
        if isinstance(row, Dish):
            services.set_recipe(**common, dish=row)
        elif isinstance(row, Modifier):
            services.set_modifier_recipe(**common, modifier=row)
        else:
            services.set_prep_recipe(**common, prep=row, makes=makes, stocked=stocked)


def _routine(prep: Ingredient) -> dict[str, object]:
    routine = PrepRoutine.of(prep)
    return routine_values(routine) | {"step": routine.step.normalize()}


def _recipe(row: Dish | Ingredient | Modifier) -> dict[str, object]:
    subject = subject_of(row)
    version = RecipeBook.load(**{subject[0]: row}).version(subject)
    return {"lines": version.lines, "makes": version.makes.normalize(), "stocked": version.stocked}
