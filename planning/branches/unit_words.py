"""The usual words for units and packs, each as a function from a number to the word in the reader's language."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from unicodedata import combining, normalize

from django.conf import settings
from django.utils.translation import npgettext, override, pgettext

UNIT_WORDS: dict[str, Callable[[int], str]] = {
    "each": lambda count: npgettext("unit", "each", "each", count),
    "piece": lambda count: npgettext("unit", "piece", "pieces", count),
    "dozen": lambda count: npgettext("unit", "dozen", "dozen", count),
    "case": lambda count: npgettext("unit", "case", "cases", count),
    "box": lambda count: npgettext("unit", "box", "boxes", count),
    "crate": lambda count: npgettext("unit", "crate", "crates", count),
    "pack": lambda count: npgettext("unit", "pack", "packs", count),
    "tray": lambda count: npgettext("unit", "tray", "trays", count),
    "sack": lambda count: npgettext("unit", "sack", "sacks", count),
    "drum": lambda count: npgettext("unit", "drum", "drums", count),
    "keg": lambda count: npgettext("unit", "keg", "kegs", count),
    "bag": lambda count: npgettext("unit", "bag", "bags", count),
    "bottle": lambda count: npgettext("unit", "bottle", "bottles", count),
    "can": lambda count: npgettext("unit", "can", "cans", count),
    "tin": lambda count: npgettext("unit", "tin", "tins", count),
    "jar": lambda count: npgettext("unit", "jar", "jars", count),
    "tub": lambda count: npgettext("unit", "tub", "tubs", count),
    "carton": lambda count: npgettext("unit", "carton", "cartons", count),
    "packet": lambda count: npgettext("unit", "packet", "packets", count),
    "block": lambda count: npgettext("unit", "block", "blocks", count),
    "punnet": lambda count: npgettext("unit", "punnet", "punnets", count),
    "bunch": lambda count: npgettext("unit", "bunch", "bunches", count),
    "loaf": lambda count: npgettext("unit", "loaf", "loaves", count),
    "roll": lambda count: npgettext("unit", "roll", "rolls", count),
    "pail": lambda count: npgettext("unit", "pail", "pails", count),
    "bucket": lambda count: npgettext("unit", "bucket", "buckets", count),
    "sleeve": lambda count: npgettext("unit", "sleeve", "sleeves", count),
    "head": lambda count: npgettext("unit", "head", "heads", count),
    "portion": lambda count: npgettext("unit", "portion", "portions", count),
    "batch": lambda count: npgettext("unit", "batch", "batches", count),
    "slice": lambda count: npgettext("unit", "slice", "slices", count),
    "ladle": lambda count: npgettext("unit", "ladle", "ladles", count),
    "cup": lambda count: npgettext("unit", "cup", "cups", count),
    "tbsp": lambda count: npgettext("unit", "tbsp", "tbsp", count),
    "tsp": lambda count: npgettext("unit", "tsp", "tsp", count),
    "gallon": lambda count: npgettext("unit", "gallon", "gallons", count),
    "pint": lambda count: npgettext("unit", "pint", "pints", count),
    "quart": lambda count: npgettext("unit", "quart", "quarts", count),
    "unit": lambda count: npgettext("unit", "unit", "units", count),
    "ea": lambda count: npgettext("unit", "ea", "ea", count),
    "pc": lambda count: npgettext("unit", "pc", "pcs", count),
    "pound": lambda count: npgettext("unit", "pound", "pounds", count),
    "ounce": lambda count: npgettext("unit", "ounce", "ounces", count),
    "millilitre": lambda count: npgettext("unit", "millilitre", "millilitres", count),
    "tablespoon": lambda count: npgettext("unit", "tablespoon", "tablespoons", count),
    "teaspoon": lambda count: npgettext("unit", "teaspoon", "teaspoons", count),
}


@dataclass(frozen=True)
class Meaning:
    singular: str
    english: list[str]


def meaning_of(word: str) -> Meaning | None:
    """In any of ReStock's languages, since one person may read what another typed."""
    return _meanings().get(folded(word).strip(". "))


@cache
def joining_words() -> dict[str, str]:
    """The English for the other languages' words in "2 cases of 6 and 1 bag"."""
    words: dict[str, str] = {}
    for language, _name in settings.LANGUAGES:
        with override(language):
            words |= {pgettext("in a quantity", "and"): "and", pgettext("in a quantity", "of"): "of"}
    return words


def folded(text: str) -> str:
    """Without capitals or accents."""
    return "".join(letter for letter in normalize("NFD", text.casefold()) if not combining(letter))


@cache
def _meanings() -> dict[str, Meaning]:
    meanings: dict[str, Meaning] = {}
    for language in dict(settings.LANGUAGES).keys() - {settings.LANGUAGE_CODE}:
        with override(language):
            for english, word in UNIT_WORDS.items():
                for count in range(1, 6):
                    known = meanings.setdefault(folded(word(count)), Meaning(word(1), [])).english
                    if english not in known:
                        known.append(english)
    return meanings
