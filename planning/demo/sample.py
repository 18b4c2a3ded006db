"""The sample restaurant's catalogue. Every name, price and address here is fictional."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import time
from decimal import Decimal
from typing import TypeVar

from django.utils.text import slugify

from engine.snapshot import WEEKDAYS
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, User
from planning.catalogue import services
from planning.catalogue.models import Dish, Ingredient, Offer, StorageArea, Supplier


@dataclass(frozen=True)
class Site:
    street: str
    number: int
    busyness: float
    """Its trade, as a share of the first branch's."""

    @property
    def name(self) -> str:
        return f"{self.street} (fictional)"

    def branch(self) -> Branch:
        return Branch(
            name=self.name,
            address=f"{self.number} {self.street}, Singapore\nA fictional restaurant with fictional suppliers",
            email=f"kitchen@{slugify(self.street)}.example",
            time_zone="Asia/Singapore",
            currency="SGD",
            country="SG",
            is_demo=True,
        )


# The single demo is the first alone.
SITES = (Site("Lantern Lane", 8, 1), Site("Orchid Quay", 21, 1.35), Site("Tamarind Hill", 3, 0.7))

VEGETABLES, CHICKEN = "Vegetables", "Chicken"
LAKSA, STIR_FRY = "Laksa", "Stir-fried vegetables"
WHOLESALER, DRY_GOODS, MARKET = "Harbour Fresh", "Golden Grain", "Morning Market"

# Name to unit and shelf life in days.
INGREDIENTS = {
    CHICKEN: ("kg", 3),
    "Prawns": ("kg", 3),
    VEGETABLES: ("kg", 4),
    "Tofu": ("kg", 4),
    "Noodles": ("kg", 4),
    "Eggs": ("each", 21),
    "Spice paste": ("kg", 45),
    "Rice": ("kg", 180),
}

STORAGE = {
    "Walk-in chiller": (CHICKEN, "Prawns", VEGETABLES, "Tofu", "Noodles"),
    "Dry store": ("Eggs", "Spice paste", "Rice"),
}


@dataclass(frozen=True)
class SampleDish:
    price: str
    daily: int
    """Portions on an average day."""
    recipe: Mapping[str, str]


MENU = {
    "Chicken rice": SampleDish("7.80", 68, {CHICKEN: "0.25", "Rice": "0.12", VEGETABLES: "0.05"}),
    LAKSA: SampleDish(
        "9.50", 46, {"Noodles": "0.18", "Prawns": "0.07", "Tofu": "0.04", "Spice paste": "0.07", "Eggs": "1"}
    ),
    "Prawn fried rice": SampleDish("8.80", 32, {"Rice": "0.14", "Prawns": "0.09", "Eggs": "2", VEGETABLES: "0.04"}),
    "Mee goreng": SampleDish(
        "7.00", 28, {"Noodles": "0.22", CHICKEN: "0.08", "Eggs": "1", VEGETABLES: "0.08", "Spice paste": "0.03"}
    ),
    STIR_FRY: SampleDish("6.00", 22, {VEGETABLES: "0.2", "Tofu": "0.12", "Rice": "0.12"}),
}

SUPPLIERS: dict[str, dict[str, object]] = {
    WHOLESALER: {
        "email": "orders@harbour-fresh.example",
        "delivery_days": list(WEEKDAYS),
        "lead_days": 1,
        "cutoff": time(17),
        "delivery_fee": Decimal(8),
        "minimum_order": Decimal(120),
        "add_ons": True,
    },
    DRY_GOODS: {
        "email": "sales@golden-grain.example",
        "delivery_days": ["tue", "fri"],
        "lead_days": 2,
        "cutoff": time(15),
        "delivery_fee": Decimal(12),
        "minimum_order": Decimal(80),
    },
    MARKET: {
        "email": "stall@morning-market.example",
        "delivery_days": list(WEEKDAYS[1:]),
        "lead_days": 0,
        "cutoff": time(14),
        "delivery_fee": Decimal(3),
        "emergency_fee": Decimal(4),
        "minimum_order": Decimal(0),
        "add_ons": False,
    },
}

# Ingredient, the supplier's code, the pack's name, its size and its price.
OFFERS = {
    WHOLESALER: (
        (CHICKEN, "HF-110", "bag", "2", "15.20"),
        (CHICKEN, "HF-112", "case", "10", "72.00"),
        ("Prawns", "HF-204", "tray", "1", "19.00"),
        (VEGETABLES, "HF-310", "bag", "2", "3.40"),
        (VEGETABLES, "HF-315", "crate", "5", "8.00"),
        ("Tofu", "HF-402", "tub", "1", "4.50"),
        ("Noodles", "HF-420", "bag", "3", "7.80"),
        ("Eggs", "HF-501", "tray", "30", "8.40"),
        ("Spice paste", "HF-610", "tub", "1", "13.00"),
    ),
    DRY_GOODS: (
        ("Rice", "R25", "sack", "25", "42.50"),
        ("Rice", "R10", "bag", "10", "18.50"),
        ("Spice paste", "P05", "pail", "5", "55.00"),
        ("Spice paste", "P01", "jar", "1", "12.20"),
        ("Eggs", "E180", "case", "180", "43.20"),
        ("Noodles", "N05", "carton", "5", "13.50"),
        (VEGETABLES, "V01", "bag", "1", "2.40"),
    ),
    MARKET: (
        (CHICKEN, "", "", "1", "9.20"),
        ("Prawns", "", "", "0.5", "12.00"),
        (VEGETABLES, "", "", "1", "2.00"),
        ("Tofu", "", "", "0.5", "2.80"),
        ("Noodles", "", "", "1", "3.30"),
        ("Eggs", "", "box", "10", "3.30"),
        ("Spice paste", "", "jar", "0.5", "7.80"),
        ("Rice", "", "bag", "5", "12.50"),
    ),
}


Named = TypeVar("Named", Ingredient, Dish, Supplier)


def named(model: type[Named], name: str) -> Named:
    if row := model.objects.filter(name=name).first():
        return row
    raise RefusedError(f"This needs the {model._meta.verbose_name} “{name}”. Give it that name back under Records.")


def write_catalogue(manager: User, branch: Branch) -> None:
    write_ingredients(manager, branch, INGREDIENTS)
    write_menu(manager, branch, MENU)
    write_suppliers(manager, branch, SUPPLIERS, OFFERS)


def write_ingredients(manager: User, branch: Branch, ingredients: Mapping[str, tuple[str, int]]) -> None:
    for name, (unit, life) in ingredients.items():
        ingredient = Ingredient(name=name, unit=unit, shelf_life_days=life)
        services.save_ingredient(actor=manager, branch=branch, ingredient=ingredient)


def quantities_of(recipe: Mapping[str, str]) -> dict[Ingredient, Decimal]:
    return {named(Ingredient, item): Decimal(quantity) for item, quantity in recipe.items()}


def write_menu(manager: User, branch: Branch, menu: Mapping[str, SampleDish]) -> None:
    for name, entry in menu.items():
        dish = services.save_dish(actor=manager, branch=branch, dish=Dish(name=name, price=Decimal(entry.price)))
        services.set_recipe(actor=manager, branch=branch, dish=dish, quantities=quantities_of(entry.recipe))


def write_suppliers(
    manager: User,
    branch: Branch,
    suppliers: Mapping[str, Mapping[str, object]],
    offers: Mapping[str, Iterable[tuple[str, str, str, str, str]]],
) -> None:
    for name, terms in suppliers.items():
        supplier = Supplier(name=name, note="A fictional supplier.", **terms)
        services.save_supplier(actor=manager, branch=branch, supplier=supplier)
        for item, code, pack, size, price in offers[name]:
            offer = Offer(supplier=supplier, ingredient=named(Ingredient, item), code=code, pack_name=pack)
            offer.pack_size, offer.pack_price = Decimal(size), Decimal(price)
            services.save_offer(actor=manager, branch=branch, offer=offer)


def write_storage(manager: User, branch: Branch, areas: Mapping[str, Iterable[str]]) -> None:
    for name, held in areas.items():
        shelves = [(named(Ingredient, item), Decimal(1)) for item in held]
        services.save_storage_area(actor=manager, area=StorageArea(branch=branch, name=name), shelves=shelves)
