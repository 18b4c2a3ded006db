"""Tell figures from words.

A printed word is first cut where a figure is glued to something else, as in "2x4.50" or "TOTAL:12.00". A figure may
carry a sign, a currency, a percent sign, a unit or a tax letter. Its last point or comma is the decimal mark, unless
three digits follow it: then the document's own habit decides, and the other value is kept for arithmetic to try.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from planning.invoices.reading.pages.vocabulary import CURRENCIES, UNITS, Role
from planning.invoices.reading.words import Word

TIMES = frozenset("xX×*@à")
_CURRENCY = "|".join(map(re.escape, sorted(CURRENCIES, key=len, reverse=True)))
_DIGITS = r"\d{1,3}(?:[.,'’]\d{3}){1,3}(?:[.,]\d{1,4})?|\d{1,7}(?:[.,]\d{1,5})?|[.,]\d{2}"
_FIGURE = re.compile(
    rf"[*=:+]*(?P<open>\()?(?P<minus>-)?(?P<before>{_CURRENCY})?\.??(?P<inner>-)?(?P<digits>{_DIGITS})(?P<whole>[.,]--?)?"
    rf"(?P<after>{_CURRENCY})?(?P<trailing>-|cr)?(?P<rest>[^\d]*)",
    re.IGNORECASE,
)
_CUTS = re.compile(
    r"(?<=[\d)])(?=[x×*@][$£€]?\d|[x×@]$)|(?<=[\d)][x×*@])(?=[$£€]?\d)|(?<=^[x×@])(?=[$£€]?\d)|(?<=\(@)"
    r"|(?<=[a-z.][:=])(?=\S)|(?<=[a-z])(?=@)|(?<=[a-z]@)|(?<=[a-z]{4})(?=\d+[.,]\d\d$|\d+(?:[.,]\d+)?%)|(?<=\.\.\.)(?=\d)",
    re.IGNORECASE,
)
_LOOK_ALIKES = str.maketrans("OoIl", "0011")


@dataclass(eq=False)
class Token:
    word: Word
    value: Decimal | None = None
    places: int = 0
    other_value: Decimal | None = None
    """With the mark before three digits read the other way."""
    is_percent: bool = False
    has_currency: bool = False
    unit: str = ""
    per: str = ""
    """The unit after a price, as in 7.49/kg."""
    letters: str = ""
    """Any others that follow the figure, such as a tax code."""
    is_glued: bool = False
    """No space comes before it."""
    is_mended: bool = False
    """Its decimal point was not seen."""
    in_text: bool = False
    """It follows a word closely, as the 2021 of "Rioja 2021" does."""
    named: Role | None = None
    """By the word before it, as in "Qty: 3"."""
    beside_times: int = 0
    """-1 before a sign of multiplication, and 1 after one."""
    parts: list["Token"] = field(default_factory=list)
    """The figures that a space parted, if they were joined to make this one."""

    @property
    def text(self) -> str:
        return self.word.text

    @property
    def figure(self) -> Decimal:
        return Decimal(0) if self.value is None else self.value

    @property
    def is_money(self) -> bool:
        return (
            self.value is not None and not self.is_percent and not self.unit and (self.places == 2 or self.has_currency)
        )


def decimal_mark(words: Iterable[Word]) -> str:
    marks = Counter(found[1] for word in words if (found := re.search(r"\d([.,])\d\d(?![\d.,/-])", word.text)))
    return "," if marks[","] > marks["."] else "."


def cut(word: Word, mark: str) -> list[Token]:
    text = re.sub("[−–—]", "-", word.text)
    found, start, width = [], 0, (word.right - word.left) / len(text)
    for piece in filter(None, _CUTS.split(text)):
        left = word.left + start * width
        found.append(parse(Word(piece, left, word.top, left + len(piece) * width, word.bottom, word.score), mark))
        found[-1].is_glued = start > 0
        start += len(piece)
    return found


def parse(word: Word, mark: str) -> Token:
    text = word.text
    if word.score < 1 and re.fullmatch(r"-?[\dOoIl]+[.,][\dOo]{2}", text) and re.search(r"\d", text):
        text = text.translate(_LOOK_ALIKES)
    if chain := re.fullmatch(r"(\d\d?)%?\+(\d\d?)%?", text):
        # One discount after another: 10+5 is 14.5% in all.
        return Token(word, 100 - Decimal((100 - int(chain[1])) * (100 - int(chain[2]))) / 100, is_percent=True)
    found = _FIGURE.fullmatch(text)
    if not found or re.match(r"0\d+$", found["digits"]):
        return Token(word)
    value, places, other = _value(found["digits"], mark)
    rest = found["rest"].lower().replace("(s)", "").strip(".,:;)*#|")
    unit, per = UNITS.get(rest, ""), UNITS.get(rest[1:], "") if rest.startswith("/") else ""
    if rest and not (unit or per or rest.startswith("%") or (places >= 2 and len(rest) <= 3)):
        return Token(word)
    bracketed = found["open"] and ")" in found["rest"] and places == 2 and not rest
    sign = -1 if found["minus"] or found["inner"] or (found["trailing"] and places) or bracketed else 1
    return Token(
        word,
        value=sign * value,
        places=2 if found["whole"] else places,
        other_value=other and sign * other,
        is_percent=rest.startswith("%"),
        has_currency=bool(found["before"] or found["after"]),
        unit=unit,
        per=per,
        letters=rest.upper() if rest.isalpha() and not unit else "",
    )


def _value(digits: str, mark: str) -> tuple[Decimal, int, Decimal | None]:
    *groups, last = re.split(r"[.,'’]", digits)
    whole = Decimal("".join(groups) + last)
    if not groups:
        return whole, 0, None
    decimal = whole.scaleb(-len(last))
    if len(last) != 3 or groups[0] == "0" or len(groups[0]) > 3:
        return decimal, len(last), None
    return (decimal, 3, whole) if digits[-4] == mark else (whole, 0, decimal)
