"""What an English name suggests about an item. It only fills in a form, which a person then checks."""

from typing import NamedTuple

from planning.catalogue.duplicates import comparable
from planning.catalogue.models import CostCategory


class ItemKind(NamedTuple):
    category: CostCategory
    keeps_days: int | None


FOOD, DRINK = CostCategory.FOOD, CostCategory.DRINK
# The first row with a word of the name applies, so frozen fish is not fresh fish, and tomato paste is not tomatoes.
# After those, the shortest life wins, since it wastes least if it is wrong.
KINDS = [
    (
        ItemKind(CostCategory.CLEANING, 365),
        "bleach detergent sanitiser sanitizer degreaser disinfectant cleaner soap dishwasher rinse scourer mop "
        "washing laundry descaler towel centrefeed 2ply",
    ),
    (
        ItemKind(CostCategory.PACKAGING, 365),
        "napkin serviette foil clingfilm cling parchment greaseproof paper lid container takeaway glove cutlery bin",
    ),
    (ItemKind(FOOD, 90), "frozen frz iqf"),
    (
        ItemKind(FOOD, 180),
        "dried tinned canned flour vinegar powder paste puree ketchup bouillon syrup peppercorn oil",
    ),
    (ItemKind(FOOD, 2), "fish salmon cod haddock sole tuna prawn shrimp mussel oyster squid mince bread baguette bun"),
    (ItemKind(FOOD, 3), "chicken beef pork lamb duck turkey veal steak sausage basil parsley strawberry strawberries"),
    (
        ItemKind(FOOD, 5),
        "milk cream yoghurt yogurt mozzarella tofu bacon ham tomato lettuce spinach cucumber mushroom leek courgette "
        "zucchini aubergine broccoli celery avocado banana pea cake",
    ),
    (
        ItemKind(DRINK, 180),
        "wine beer lager ale cider vodka gin rum whisky cola lemonade tonic coffee tea sparkling prosecco",
    ),
    (ItemKind(FOOD, 14), "egg butter cheddar parmesan onion potato garlic carrot lemon lime apple cabbage ginger"),
    (ItemKind(FOOD, 180), "sugar rice salt spaghetti penne lentil honey jam cocoa"),
]
# E-invoices often bill these as goods, so some other languages' words are here too.
DELIVERY = "delivery freight carriage shipping postage fracht versand versandkosten lieferkosten livraison"
CHARGES = f"{DELIVERY} deposit surcharge levy fee charge discount rebate rounding leergut rabatt consigne statiegeld"
# German runs words together, as in Leergutpfand.
ENDINGS = ("pfand", "pauschale", "zuschlag", "kosten", "gebühr")


def kind_of(name: str) -> ItemKind:
    words = _words(name)
    return next((kind for kind, signs in KINDS if words & _words(signs)), ItemKind(FOOD, None))


def is_a_charge(name: str) -> bool:
    return bool(_words(name) & _words(CHARGES)) or any(word.endswith(ENDINGS) for word in name.casefold().split())


def is_a_delivery_fee(name: str) -> bool:
    return bool(_words(name) & _words(DELIVERY))


def _words(text: str) -> set[str]:
    return set(comparable(text).split())
