"""Converting between units. A conversion that nobody has given is asked for, and never taken as 1."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Self

from babel.core import get_global
from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.errors import RefusedError
from planning.branches.fields import to_quantity
from planning.branches.models import Branch

if TYPE_CHECKING:
    from pint import UnitRegistry

    from planning.catalogue.models import Ingredient

MASS, VOLUME, COUNT = "g", "ml", "each"

# Only these spellings reach pint, which would read "ct" as carats and "cs" as centiseconds.
SPELLINGS = {
    "milligram": "mg|milligram",
    "gram": "g|gr|gm|grm|gram|gramme|gramm|gramo|grama|grammi",
    "kilogram": "kg|kilo|kilogram|kilogramme|kilogramm|kilogramo|quilo|chilo",
    "ounce": "oz|z|ounce",
    "pound": "lb|#|pound",
    "milliliter": "ml|cc|millilitre|milliliter",
    "centiliter": "cl|centilitre|centiliter",
    "deciliter": "dl|decilitre|deciliter",
    "liter": "l|lt|ltr|litre|liter|litro|litri",
    "teaspoon": "tsp|teaspoon",
    "tablespoon": "tbsp|tbl|tablespoon",
    "fluid_ounce": "fl oz|floz|foz|fz|fluid ounce|us fl oz",
    "cup": "cup|us cup",
    "pint": "pt|pint|us pint",
    "quart": "qt|quart|us quart",
    "gallon": "ga|gal|gallon|us gallon",
    "imperial_fluid_ounce": "uk fl oz|imperial fl oz",
    "imperial_pint": "uk pint|uk pt|imperial pint",
    "imperial_quart": "uk quart|uk qt|imperial quart",
    "imperial_gallon": "uk gallon|uk gal|imperial gallon",
}
MEASURES = {spelling: name for name, spellings in SPELLINGS.items() for spelling in spellings.split("|")}
PIECE = "each|ea|pc|piece|ct|count|unit|stück|stk|pièce|pieza|pezzo|stuk"
DOZEN = "dz|doz|dozen|dutzend|douzaine|docena|dozzina|dúzia|dozijn"
COUNTS = dict.fromkeys(PIECE.split("|"), 1) | dict.fromkeys(DOZEN.split("|"), 12)
# What holds a whole pack, and what a pack may hold several of.
OUTER = "case|box|crate|pack|tray|sack|drum|keg|karton|kiste|caisse|colis|caja|cassa|caixa|doos"
INNER = (
    "bag|bottle|can|tin|jar|tub|carton|packet|block|punnet|bunch|loaf|roll|pail|bucket|sleeve|head|flasche|bouteille"
)
OUTERS = frozenset(OUTER.split("|"))
CONTAINERS = OUTERS | frozenset(INNER.split("|"))
IMPERIAL_COUNTRIES = frozenset(("GB", "IE", "IM", "JE", "GG", "GI", "CA", "AU", "NZ", "ZA"))
SHORT_FORMS = {"cs": "case", "bx": "box", "btl": "bottle", "pk": "pack", "pkt": "pack", "cn": "can", "loave": "loaf"}


class MissingConversionError(RefusedError):
    def __init__(self, ingredient: "Ingredient", unit: str) -> None:
        self.ingredient, self.unit = ingredient, unit
        kinds = {Unit.named(unit).base, Unit.named(ingredient.unit).base}
        if kinds == {MASS, VOLUME}:
            question = _("How many %(own_unit)s of %(item)s is 1 %(unit)s? Give its density.")
        else:
            question = _("How many %(own_unit)s of %(item)s is 1 %(unit)s? Add “%(unit)s” to its units.")
        words = {"own_unit": local.unit_word(ingredient.unit, 2), "unit": local.unit_word(unit)}
        super().__init__(question % {"item": ingredient, **words})


@dataclass(frozen=True)
class Unit:
    name: str
    base: str
    """Grams, millilitres or pieces; or its own name, for a unit such as a ladle."""
    size: Fraction

    @classmethod
    @lru_cache(maxsize=1024)
    def named(cls, text: str, country: str = "") -> Self:
        """Pints, quarts, gallons and fluid ounces are the country's own, unless the text says whose."""
        name = _spelling(text)
        if country in IMPERIAL_COUNTRIES and not name.startswith("us ") and (imperial := _imperial(name)):
            return cls(imperial, *_measure(imperial))
        if name in COUNTS:
            return cls(COUNT if COUNTS[name] == 1 else "dozen", COUNT, Fraction(COUNTS[name]))
        if name in MEASURES:
            return cls(MEASURES[name], *_measure(MEASURES[name]))
        return cls(SHORT_FORMS.get(name, name), SHORT_FORMS.get(name, name), Fraction(1))


def is_measure(text: str) -> bool:
    return _spelling(text) in MEASURES


def is_standard(text: str) -> bool:
    """Whether it is the same amount of any product: a measure, a piece or a dozen."""
    return is_measure(text) or _spelling(text) in COUNTS


def container(text: str) -> str:
    """The usual word for it, if it is a case, a bottle or the like."""
    name = SHORT_FORMS.get(_spelling(text), _spelling(text))
    return name if name in CONTAINERS else ""


def country_of(branch: Branch) -> str:
    """The one in its settings, or else that of its time zone."""
    return branch.country or str(get_global("zone_territories").get(branch.time_zone, ""))


def convert(quantity: Decimal, unit: str, ingredient: "Ingredient", country: str = "") -> Decimal:
    """The quantity in the ingredient's own unit. An empty `unit` is that unit."""
    exact = Fraction(quantity) * _factor(unit.strip() or ingredient.unit, ingredient, country)
    return to_quantity(Decimal(exact.numerator) / exact.denominator)


def rate_of(unit: str, ingredient: "Ingredient", country: str = "") -> Decimal:
    """One `unit` in the ingredient's own. The six places of `convert` are too few for such as grams to pounds."""
    many = Decimal(10**9)
    return convert(many, unit, ingredient, country) / many


def after_merges(ingredient: "Ingredient", quantity: Decimal) -> tuple["Ingredient", Decimal]:
    """The item that it is kept as today, and the quantity in that one's unit."""
    while heir := ingredient.merged_into:
        ingredient, quantity = heir, quantity * rate_of(ingredient.unit, heir)
    return ingredient, quantity


def kitchen_units(ingredient: "Ingredient") -> dict[str, tuple[Decimal, str]]:
    """Its own named units, and the names of its packs where every pack of that name is the same size."""
    if not ingredient.pk:
        return {}
    sizes = defaultdict(set)
    for offer in ingredient.named_packs():
        if (pack := Unit.named(offer.pack_name)).name and pack.base == pack.name != COUNT:
            sizes[pack.name].add(offer.pack_size)
    packs = {name: (found.pop(), ingredient.unit) for name, found in sizes.items() if len(found) == 1}
    return packs | {Unit.named(own.name).name: (own.quantity, own.unit) for own in ingredient.own_units()}


def _factor(unit: str, ingredient: "Ingredient", country: str) -> Fraction:
    def named(text: str) -> Unit:
        return Unit.named(text, country or (home_country() if ingredient.pk and _imperial(_spelling(text)) else ""))

    if _spelling(unit) == _spelling(ingredient.unit):
        return Fraction(1)
    source, target = named(unit), named(ingredient.unit)
    if source.base == target.base:
        return source.size / target.size
    # Each link says that one `unit` is so many of another. A cup weighed in this kitchen outranks the density.
    links = [(named(name), Fraction(n), named(of)) for name, (n, of) in kitchen_units(ingredient).items()]
    links.sort(key=lambda link: link[0] != source)
    if ingredient.density:
        links.append((Unit.named(VOLUME), Fraction(ingredient.density), Unit.named(MASS)))
    worth = {target.base: 1 / target.size}
    for _round in links:
        for one, so_many, other in links:
            if other.base in worth:
                worth.setdefault(one.base, so_many * other.size * worth[other.base] / one.size)
            if one.base in worth:
                worth.setdefault(other.base, one.size * worth[one.base] / (so_many * other.size))
    if source.base not in worth:
        raise MissingConversionError(ingredient, unit)
    return source.size * worth[source.base]


def _imperial(spelling: str) -> str:
    """The imperial measure of that name, if there is one."""
    name = f"imperial_{MEASURES.get(spelling)}"
    return name if name in SPELLINGS else ""


def home_country() -> str:
    """Branches share the catalogue, so where none is named it is the first's."""
    first = Branch.objects.order_by("pk").first()
    return country_of(first) if first else ""


def _spelling(text: str) -> str:
    return _singular(" ".join(text.casefold().replace(". ", " ").strip(". ").split()))


def _singular(name: str) -> str:
    if name in SHORT_FORMS or name in MEASURES or not name.endswith("s") or name.endswith("ss"):
        return name
    return name[:-2] if name.endswith(("ches", "shes", "xes", "sses")) else name[:-1]


@cache
def _measure(name: str) -> tuple[str, Fraction]:
    one = _registry().Quantity(1, name)
    base = MASS if one.check("[mass]") else VOLUME
    return base, Fraction(one.to(base).magnitude)


@cache
def _registry() -> "UnitRegistry[Fraction]":
    from pint import UnitRegistry  # slow to load, and most commands convert nothing

    return UnitRegistry(non_int_type=Fraction)
