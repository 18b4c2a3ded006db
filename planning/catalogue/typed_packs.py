"""From a quantity as it was typed to whole packs of an offer."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from planning.branches.errors import RefusedError
from planning.branches.wording import amount
from planning.catalogue.models import Offer
from planning.catalogue.quantities import read_quantity
from planning.catalogue.units import COUNT, MASS, VOLUME, Unit

PLAIN = re.compile(r"(?P<number>\d{1,6}(?:\.\d+)?) ?(?P<unit>[a-z]*)")


@dataclass(frozen=True)
class PackReadings:
    words: dict[int, str]
    """Each number of packs that may be meant, with how it was arrived at."""
    guessed: bool = False
    """The words name a container that the records do not know, which is taken for the offer's pack."""


def read_packs(typed: str, offer: Offer) -> PackReadings:
    """A bare number may be packs, or kilos. What is not a whole number of packs is rounded up."""
    item, plain = offer.ingredient, PLAIN.fullmatch(typed)
    as_packs = {}
    if plain and (not plain["unit"] or _is_a_container(plain["unit"])):
        count = math.ceil(Decimal(plain["number"]))
        as_packs = {count: f"{count} × {offer.pack}"} if count else {}
        if names_its_pack(typed, offer) or Unit.named(plain["unit"]).name == "pack":
            return PackReadings(as_packs)
    try:
        wanted = read_quantity(typed, item)
    except RefusedError:
        return PackReadings(as_packs, guessed=True)
    # Pounds kept as kilos are a hair off, which must not cost a pack.
    count = math.ceil(round(wanted / offer.pack_size, 3))
    measured = {count: f"{amount(wanted, item.unit)} {item}, so {count} × {offer.pack}"} if count else {}
    # "Cases" may have been measured by another supplier's case, which says nothing certain of this one's pack.
    kitchens_own = map(Unit.named, (item.unit, *(unit.name for unit in item.own_units())))
    return PackReadings(measured if plain and Unit.named(plain["unit"]) in kitchens_own else measured | as_packs)


def names_its_pack(typed: str, offer: Offer) -> bool:
    """By its name, as in "2 cases", or by its size, as in "2 x 5 kg"."""
    if size := re.fullmatch(r"\d+ ?x ?(.+)", typed):
        with suppress(RefusedError):
            return bool(read_quantity(size[1], offer.ingredient, mark=".") == offer.pack_size)
    unit = plain["unit"] if (plain := PLAIN.fullmatch(typed)) else ""
    return _is_a_container(unit) and Unit.named(unit) in map(Unit.named, offer.pack_name.split())


def _is_a_container(unit: str) -> bool:
    return bool(unit) and Unit.named(unit).base not in (COUNT, MASS, VOLUME)
