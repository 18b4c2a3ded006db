"""Quantities as cooks type them: "2 cases, 3 bags, 400 g"."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.errors import RefusedError
from planning.branches.typed_numbers import doubt_about, which_of
from planning.branches.unit_words import joining_words, meaning_of
from planning.catalogue.models import Ingredient
from planning.catalogue.units import Unit, convert, is_standard, kitchen_units

LONGEST = 200
NUMBER = r"(?:\d{1,9} )?\d{1,3}/[1-9]\d{0,2}(?!\d)|\d{1,9}(?:[.,]\d{1,6})?(?!\d)|\.\d{1,6}"
UNIT = r"(?:#[\d.]+ ?cans?|(?:[^\W\d]|[ .#](?!\d))*?)"
# "1 case of 20 x 250 g" is read as a product whose last unit counts.
TERM = re.compile(
    rf"(?P<factors>(?:(?:{NUMBER})(?: ?[x×*] ?|{UNIT} of ))*)(?P<number>{NUMBER}) ?(?P<unit>{UNIT})"
    r"(?:$|(?P<joint> ?[,;+&] ?(?:and )?| and )|(?<=[^\W\d]) ?(?=[\d.]))"
)
BEFORE_A_NUMBER = re.compile(r"(?<= )[^\W\d]+(?= \d)")
# With both marks in it, as in 1.234,5, a number has one reading in any language.
GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?P<group>[.,])\d{3}(?:(?P=group)\d{3})*(?!(?P=group))[.,]\d")


def read_quantity(text: str, ingredient: Ingredient, country: str = "", *, mark: str = "") -> Decimal:
    """The total in the ingredient's own unit, which is also what a bare number is in.

    `mark` is the decimal mark of whoever wrote it, if that is not the person who is reading.
    """
    tidy = _tidy(text)
    total, position = Decimal(0), 0
    while position == 0 or position < len(tidy):
        term = TERM.match(tidy, position) if len(tidy) <= LONGEST else None
        # In "2 cases, 3" the 3 could be cases, kilos or a slip.
        if not term or (not term["unit"] and term.span() != (0, len(tidy)) and "+" not in tidy):
            advice = _("“%(text)s” is not a quantity. Write it like %(figure)s, or 2 cases, 400 g.")
            raise RefusedError(advice % {"text": text.strip()[:60], "figure": local.with_own_marks("2.5")})
        quantity = _number(term["number"], mark)
        for factor in re.findall(NUMBER, term["factors"]):
            quantity *= _number(factor, mark)
        if quantity > 10**12:
            raise RefusedError(_("“%(text)s” is more than a kitchen could hold.") % {"text": text.strip()[:60]})
        total += convert(quantity, unit_meant(term["unit"], ingredient), ingredient, country)
        position = term.end()
    return total


def unit_meant(word: str, ingredient: Ingredient) -> str:
    """The kitchen's own word outranks a translation: "cajas" are cases only where nothing is called a caja."""
    if not (meaning := meaning_of(word)) or is_standard(word):
        return word
    known = {Unit.named(ingredient.unit).name, *kitchen_units(ingredient)}
    if own := next((name for name in (word, meaning.singular) if Unit.named(name).name in known), None):
        return own
    found = {Unit.named(name).name: name for name in meaning.english if name in known or is_standard(name)}
    if len(found) > 1:
        raise RefusedError(which_of(*[f"“{name}”" for name in found.values()][:2]))
    return next(iter(found.values()), meaning.singular)


def unit_of(text: str) -> str:
    """The one unit that a quantity is typed in, as it was spelled. Empty for a bare number or a sum."""
    term = TERM.fullmatch(_tidy(text)[:LONGEST])
    if not term or not term["unit"] or term["joint"]:
        return ""
    spelled = " ".join(text.split())[-len(term["unit"]) :]
    return spelled if spelled.casefold() == term["unit"] else term["unit"]


@lru_cache(maxsize=1024)
def can_follow_a_number(unit: str) -> bool:
    """A pack called "6 x 2.5 kg" cannot, since it would be read as a sum."""
    tidy = _tidy(f"2 {unit}")
    term = TERM.match(tidy)
    return bool(term and term.end() == len(tidy) and term["number"] == "2" and not term["factors"] and term["unit"])


def _tidy(text: str) -> str:
    """One spelling for spaces, fractions, thousands and joining words: 1½ becomes 1 1/2."""
    spaced = re.sub(r"([¼-¾⅐-⅞])", r" \1", text)
    tidy = " ".join(unicodedata.normalize("NFKC", spaced).replace("⁄", "/").casefold().split())
    tidy = BEFORE_A_NUMBER.sub(lambda word: joining_words().get(word[0], word[0]), tidy)
    return GROUPED.sub(lambda number: number[0].replace(number["group"], ""), tidy)


def _number(text: str, mark: str) -> Decimal:
    if "/" in text:
        *whole, numerator, denominator = map(Decimal, re.split("[ /]", text))
        return sum(whole) + numerator / denominator
    if doubt := doubt_about(text, mark):
        raise RefusedError(doubt)
    return Decimal(text.replace(",", "."))
