from django.urls import path

from restock.web.menu import checklist, editor, item, items, lines, merging, offers, recipes, unit_change

urlpatterns = [
    path("start/", checklist.checklist, name="checklist"),
    path("menu/", recipes.dishes, name="menu"),
    path("menu/dishes/new/", editor.edit, {"form_class": editor.DishForm}, name="dish-add"),
    path("menu/dishes/<int:pk>/", recipes.dish, name="dish"),
    path("menu/dishes/<int:pk>/edit/", editor.edit, {"form_class": editor.DishForm}, name="dish-edit"),
    path("menu/preps/", recipes.preps, name="preps"),
    path("menu/preps/new/", editor.edit, {"form_class": editor.PrepForm}, name="prep-add"),
    path("menu/preps/<int:pk>/edit/", editor.edit, {"form_class": editor.PrepForm}, name="prep-edit"),
    path("menu/modifiers/", recipes.modifiers, name="modifiers"),
    path("menu/modifiers/new/", editor.edit, {"form_class": editor.ModifierForm}, name="modifier-add"),
    path("menu/modifiers/<int:pk>/", recipes.modifier, name="modifier"),
    path("menu/modifiers/<int:pk>/edit/", editor.edit, {"form_class": editor.ModifierForm}, name="modifier-edit"),
    path("menu/line/", lines.understood, name="recipe-line"),
    path("menu/items/", items.items, name="items"),
    path("menu/items.csv", items.download, name="items-csv"),
    path("menu/items/new/", item.edit, name="item-add"),
    path("menu/items/<int:pk>/", item.show, name="item"),
    path("menu/items/<int:pk>/edit/", item.edit, name="item-edit"),
    path("menu/items/<int:pk>/unit/", unit_change.change, name="item-unit"),
    path("menu/items/<int:pk>/buying/", items.set_rule, name="item-buying"),
    path("menu/items/<int:pk>/pack/", offers.understood, name="item-pack"),
    path("menu/items/<int:pk>/offers/new/", offers.add, name="offer-add"),
    path("menu/offers/<int:pk>/", offers.edit, name="offer-edit"),
    path("menu/units/<int:pk>/remove/", item.remove_unit, name="unit-remove"),
    path("menu/merge/", merging.choose, name="duplicates"),
    path("menu/merge/<int:duplicate_pk>/into/<int:kept_pk>/", merging.merge, name="merge"),
]
