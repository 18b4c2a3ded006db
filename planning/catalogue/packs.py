"""Pack sizes in suppliers' notation: `6/5 LB`, `6x2.5kg`, `2/9-11 LBA`. A slash multiplies, and is never a fraction."""

import re
from dataclasses import dataclass
from decimal import Decimal
from math import prod

from planning.branches.errors import RefusedError
from planning.catalogue.models import Ingredient
from planning.catalogue.units import COUNT, COUNTS, MEASURES, VOLUME, Unit, convert

NUMBER = r"\d{1,6}(?:\.\d{1,6}|,\d{1,2})?|\.\d{1,6}"
WORDS = r"(?:[^\W\d]|[ .#+])"
FACTORS = r"(?:x ?)?(?P<factors>(?:\d{1,4} ?[a-wyz]* ?[/x*] ?){0,3})"
MEASURED = re.compile(rf"{FACTORS}(?P<low>{NUMBER})(?: ?- ?(?P<high>{NUMBER}))? ?(?P<unit>{WORDS}*)")
# A # before a number is a can's size. Some lists drop it, but nobody packs ten cans to an inner box.
CANNED = re.compile(rf"{FACTORS}(?:# ?(?P<size>{NUMBER})(?: ?ca?ns?)?|(?<=/)(?P<bare>10|2\.5|300|303) ?ca?ns?)")
CONTAINER = re.compile(r"[^\W\d]+(?: of)? (?=\d)")
ABOUT = re.compile(r" ?(?:\+|avg\.?|av|average|approx\.?)$")
PIECES = {"", "pack", "slice", "portion"}


@dataclass(frozen=True)
class Pack:
    total: Decimal
    unit: str
    catch_weight: bool = False

    def size_of(self, ingredient: Ingredient) -> Decimal:
        """In the ingredient's unit. Raises `MissingConversionError` where that depends on the product."""
        is_fluid = Unit.named(self.unit).name == "ounce" and Unit.named(ingredient.unit).base == VOLUME
        return convert(self.total, "fl oz" if is_fluid else self.unit, ingredient)


def read_pack(text: str) -> Pack:
    # Brackets only restate the total, or name the box.
    tidy = " ".join(re.sub(r"\(.*?\)", " ", text[:100]).casefold().replace("×", "x").split())
    if tidy.startswith("per "):
        unit = tidy.removeprefix("per ")
        return Pack(Decimal(1), unit, catch_weight=Unit.named(unit).name in MEASURES.values())
    if tidy in MEASURES or tidy in COUNTS:
        return Pack(Decimal(1), tidy)
    if lead := CONTAINER.match(tidy):
        tidy = tidy[lead.end() :]
    if can := CANNED.fullmatch(tidy):
        pack = Pack(Decimal(_product(can["factors"])), f"#{can['size'] or can['bare']} can")
    elif measured := MEASURED.fullmatch(tidy):
        ends = [Decimal(end.replace(",", ".")) for end in (measured["low"], measured["high"]) if end]
        unit, varies = _unit(measured["unit"].strip())
        pack = Pack(_product(measured["factors"]) * sum(ends, Decimal(0)) / len(ends), unit, varies or len(ends) > 1)
    else:
        pack = None
    if not pack or not pack.total:
        raise RefusedError(f"The pack size “{text.strip()[:60]}” cannot be read. Write it like 6 x 2.5 kg, or 6/5 LB.")
    return pack


def _product(factors: str) -> int:
    return prod(int(factor) for factor in re.findall(r"\d+", factors))


def _unit(text: str) -> tuple[str, bool]:
    """The unit, and whether the weight is only an average."""
    unit = ABOUT.sub("", text)
    varies = unit != text
    if not _is_standard(unit) and unit.endswith("a") and _is_standard(unit[:-1]):
        unit, varies = unit[:-1], True
    # "5 lb bag" is five pounds.
    if not _is_standard(unit) and _is_standard(measure := unit.rpartition(" ")[0]):
        unit = measure
    return COUNT if Unit.named(unit).name in PIECES else unit, varies


def _is_standard(unit: str) -> bool:
    name = Unit.named(unit).name
    return name in MEASURES.values() or name in COUNTS
