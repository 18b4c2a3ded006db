"""What `restock demo --full` adds to the sample's catalogue. All of it is fictional, and its Spanish is by a model."""

from dataclasses import dataclass
from datetime import time
from decimal import Decimal

from engine.snapshot import WEEKDAYS
from planning.branches.models import Branch, User
from planning.catalogue import services
from planning.catalogue.models import Dish, Ingredient
from planning.demo import sample
from planning.demo.sample import CHICKEN, VEGETABLES, SampleDish, named
from planning.ledger.services.prep_routines import set_routine

BUTCHER, WEEKLY = "Quayside Fresh", "Straits Provisions"
PORK, BEEF, SQUID, BONES, OIL = "Pork belly", "Beef", "Squid", "Chicken bones", "Cooking oil"
STOVE, COLD_BENCH = "Stove", "Cold bench"

INGREDIENTS = {
    PORK: ("kg", 4),
    BEEF: ("kg", 4),
    SQUID: ("kg", 3),
    BONES: ("kg", 4),
    OIL: ("L", 365),
    "Soy sauce": ("L", 365),
    "Dried chillies": ("kg", 180),
    "Chicken stock": ("L", 3),
    "Noodle broth": ("L", 2),
    "Braised pork": ("kg", 3),
    "Sambal": ("kg", 2),
    "Satay skewers": ("each", 2),
}
# Days frozen, days to thaw, and days once thawed.
FREEZES = {PORK: (90, 1, 2), BEEF: (90, 1, 2), SQUID: (120, 1, 2)}
# The wok cook's hand is heavier than the recipe, by this share.
HEAVY_HAND = {BEEF: Decimal("0.2")}

STORAGE = {
    "Meat fridge and freezer": (PORK, BEEF, SQUID, BONES),
    "Sauce shelf": (OIL, "Soy sauce", "Dried chillies"),
    "Prep fridge": ("Chicken stock", "Noodle broth", "Braised pork", "Sambal", "Satay skewers"),
}


@dataclass(frozen=True)
class SamplePrep:
    station: str
    makes: str
    recipe: dict[str, str]
    method: str
    step: str = "0.5"
    lead_days: int = 0


PREPS = {
    "Chicken stock": SamplePrep(
        STOVE,
        "10",
        {BONES: "4", VEGETABLES: "0.5"},
        "Blanch and rinse the bones.\nCover with cold water, and simmer with the vegetables for three hours.\n"
        "Strain, and cool quickly.",
    ),
    "Noodle broth": SamplePrep(
        STOVE,
        "5",
        {"Chicken stock": "4.8", "Soy sauce": "0.2"},
        "Bring the stock to the boil.\nSeason with the soy sauce, and hold hot for service.",
    ),
    "Braised pork": SamplePrep(
        STOVE,
        "3",
        {PORK: "4", "Soy sauce": "0.4"},
        "Sear the belly on every side.\nAdd the soy sauce and water to cover, and braise until tender.\n"
        "Chill under a weight overnight, then slice.",
        lead_days=1,
    ),
    "Sambal": SamplePrep(
        COLD_BENCH,
        "1",
        {"Dried chillies": "0.25", OIL: "0.3", "Spice paste": "0.2"},
        "Soak the chillies for 20 minutes.\nBlend with the paste, then work in the oil.",
        step="0.25",
    ),
    "Satay skewers": SamplePrep(
        COLD_BENCH,
        "60",
        {CHICKEN: "1.8", "Spice paste": "0.15"},
        "Dice the chicken and rub in the paste.\nThread 30 g on each skewer, cover and chill.",
    ),
}

MENU = {
    "Braised pork noodles": SampleDish("10.50", 30, {"Braised pork": "0.1", "Noodle broth": "0.3", "Noodles": "0.18"}),
    "Chicken satay": SampleDish("8.50", 20, {"Satay skewers": "6", "Sambal": "0.02"}),
    "Sambal squid": SampleDish("12.00", 18, {SQUID: "0.16", "Sambal": "0.04", OIL: "0.02"}),
    "Beef hor fun": SampleDish("11.00", 26, {BEEF: "0.12", "Noodles": "0.2", "Soy sauce": "0.02", OIL: "0.03"}),
}

SUPPLIERS: dict[str, dict[str, object]] = {
    BUTCHER: {
        "email": "orders@quayside.example",
        "delivery_days": list(WEEKDAYS),
        "lead_days": 1,
        "cutoff": time(16),
        "delivery_fee": Decimal(5),
        "minimum_order": Decimal(40),
    },
    WEEKLY: {
        "email": "sales@straits-provisions.example",
        "delivery_days": ["thu"],
        "lead_days": 2,
        "cutoff": time(12),
        "delivery_fee": Decimal(10),
        "minimum_order": Decimal(60),
    },
}
OFFERS = {
    BUTCHER: (
        (PORK, "Q-11", "slab", "2", "23.00"),
        (BEEF, "Q-21", "pack", "1", "21.00"),
        (SQUID, "Q-31", "tray", "1", "14.00"),
        (BONES, "Q-41", "bag", "2", "4.00"),
    ),
    WEEKLY: (
        (OIL, "S-02", "bottle", "2", "8.40"),
        (OIL, "S-18", "drum", "18", "52.00"),
        ("Soy sauce", "S-25", "jug", "5", "16.50"),
        ("Dried chillies", "S-40", "bag", "1", "15.00"),
    ),
}

SECOND_NAMES = {
    CHICKEN: "Pollo",
    "Prawns": "Camarones",
    VEGETABLES: "Verduras",
    "Noodles": "Fideos",
    "Eggs": "Huevos",
    "Spice paste": "Pasta de especias",
    "Rice": "Arroz",
    PORK: "Panceta de cerdo",
    BEEF: "Carne de res",
    SQUID: "Calamar",
    BONES: "Huesos de pollo",
    OIL: "Aceite",
    "Soy sauce": "Salsa de soya",
    "Dried chillies": "Chiles secos",
    "Chicken stock": "Fondo de pollo",
    "Noodle broth": "Caldo para fideos",
    "Braised pork": "Cerdo estofado",
    "Satay skewers": "Brochetas de satay",
}
DISHES_SECOND_NAMES = {
    "Chicken rice": "Arroz con pollo",
    "Prawn fried rice": "Arroz frito con camarones",
    sample.STIR_FRY: "Verduras salteadas",
    "Braised pork noodles": "Fideos con cerdo estofado",
    "Chicken satay": "Satay de pollo",
    "Sambal squid": "Calamar con sambal",
    "Beef hor fun": "Hor fun de res",
}


def write_catalogue(manager: User, branch: Branch) -> None:
    """On top of the sample's own."""
    sample.write_ingredients(manager, branch, INGREDIENTS)
    for name, entry in PREPS.items():
        prep, takes = named(Ingredient, name), sample.quantities_of(entry.recipe)
        services.set_prep_recipe(
            actor=manager, branch=branch, prep=prep, quantities=takes, makes=Decimal(entry.makes), stocked=True
        )
        routine = {"station": entry.station, "method": entry.method, "lead_days": entry.lead_days}
        set_routine(actor=manager, branch=branch, prep=prep, step=Decimal(entry.step), **routine)
    sample.write_menu(manager, branch, MENU)
    sample.write_suppliers(manager, branch, SUPPLIERS, OFFERS)
    for name, second_name in SECOND_NAMES.items():
        item = named(Ingredient, name)
        item.second_name = second_name
        if name in FREEZES:
            item.frozen_life_days, item.thaw_days, item.thawed_life_days = FREEZES[name]
        services.save_ingredient(actor=manager, branch=branch, ingredient=item)
    for name, second_name in DISHES_SECOND_NAMES.items():
        dish = named(Dish, name)
        dish.second_name = second_name
        services.save_dish(actor=manager, branch=branch, dish=dish)
