"""Edits to the catalogue. `branch` is where the actor is a manager; the edit moves every branch's revision on."""

from planning.catalogue.services.ingredients import remove_kitchen_unit, save_ingredient, save_kitchen_unit
from planning.catalogue.services.recipes import (
    save_dish,
    save_modifier,
    set_modifier_recipe,
    set_prep_recipe,
    set_recipe,
)
from planning.catalogue.services.stocking import save_storage_area, set_buying_rule, set_storage_areas
from planning.catalogue.services.supply import remove_closure, save_closure, save_offer, save_supplier

__all__ = [
    "remove_closure",
    "remove_kitchen_unit",
    "save_closure",
    "save_dish",
    "save_ingredient",
    "save_kitchen_unit",
    "save_modifier",
    "save_offer",
    "save_storage_area",
    "save_supplier",
    "set_buying_rule",
    "set_modifier_recipe",
    "set_prep_recipe",
    "set_recipe",
    "set_storage_areas",
]
