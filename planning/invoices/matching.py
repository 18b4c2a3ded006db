"""Which of the expected lines each line of an invoice is. It is a pure function, and needs no Django.

Each pair is scored by code, name and figures, and the best pairs are taken first. A price never rules a pair out, since
a wrong price is what the match is there to find.
"""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from planning.invoices.reading.result import ExpectedLine, Line, LineKind

# What OCR mistakes for each other.
LOOKALIKES = str.maketrans("oilsb", "01158")
FILLERS = frozenset(
    ("and", "the", "of", "de", "per", "kg", "lb", "lbs", "oz", "ml", "cl", "ltr", "each", "case", "box")
)
SHORTEST_WORD, SHORTEST_RUN_ON, SHORTEST_CODE = 3, 4, 4
MISSPELT = 80
HALF_THE_NAME, WHOLE_NAME = 0.45, 0.75
NEAR = Decimal("1.35")
# A pair is not sure if another expected line that is still free scores within this much of it.
CLEAR_LEAD = 0.08


class Match(NamedTuple):
    expected: int
    """Its place among the expected lines."""
    is_sure: bool
    """If not, it is only the likeliest, and a person should be asked."""


class _Pair(NamedTuple):
    score: float
    line: int
    expected: int
    is_sure: bool
    same_code: bool


def match_lines(lines: Sequence[Line], expected: Sequence[ExpectedLine]) -> list[Match | None]:
    """For each of `lines`, in order. Fees, discounts and what was not expected get None.

    Lines share an expected one only if they have its code or are worded alike, as the boxes of a catch weight are.
    """
    names = [_words(wanted.name) for wanted in expected]
    pairs = [
        pair
        for i, line in enumerate(lines)
        if line.kind == LineKind.GOODS
        for printed in [_words(line.description)]
        for j, wanted in enumerate(expected)
        if (pair := _pair(i, line, printed, j, wanted, names[j]))
    ]
    pairs.sort(key=lambda pair: (-pair.score, pair.line, pair.expected))
    chosen: dict[int, _Pair] = {}
    taken: dict[int, _Pair] = {}
    for pair in pairs:
        if pair.line in chosen:
            continue
        if not (first := taken.get(pair.expected)):
            chosen[pair.line] = taken[pair.expected] = pair
        elif (pair.same_code or _alike(lines[pair.line], lines[first.line])) and not any(
            other.line == pair.line and other.expected not in taken and other.score > pair.score - CLEAR_LEAD
            for other in pairs
        ):
            chosen[pair.line] = pair._replace(is_sure=pair.is_sure or first.is_sure)
    in_doubt = {
        rival.line
        for rival in pairs
        if rival.expected not in taken
        and (pair := chosen.get(rival.line))
        and rival.score > pair.score - CLEAR_LEAD
        and expected[rival.expected] != expected[pair.expected]
    }
    return [
        Match(chosen[i].expected, chosen[i].is_sure and i not in in_doubt) if i in chosen else None
        for i in range(len(lines))
    ]


def plain_text(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, _unaccented(text)))


def _pair(i: int, line: Line, printed: list[str], j: int, wanted: ExpectedLine, name: list[str]) -> _Pair | None:
    same_code, found = _has_code(line, wanted.code), _share_found(name, printed)
    same_price = bool(wanted.unit_price) and wanted.unit_price in _prices(line)
    same_quantity = wanted.quantity is not None and wanted.quantity in (line.quantity, line.packs)
    cost = wanted.quantity * wanted.unit_price if wanted.quantity and wanted.unit_price else None
    same_figures = cost == line.amount or (same_price and same_quantity)
    if not (same_code or found >= HALF_THE_NAME or same_figures):
        return None
    explained = _share_found(printed, name)
    is_near = _is_near(line.amount, cost) or any(_is_near(price, wanted.unit_price) for price in _prices(line))
    other_code = bool(line.code and wanted.code) and not same_code
    score = 2 * same_code + found + 0.3 * explained - 0.2 * other_code
    score += 0.35 * (same_price or same_figures) + 0.1 * is_near + 0.1 * same_quantity
    by_name = found >= WHOLE_NAME and (explained >= WHOLE_NAME or (is_near and not other_code))
    is_sure = same_code or by_name or (found >= HALF_THE_NAME and (same_price or same_figures) and not other_code)
    return _Pair(score, i, j, is_sure, same_code)


def _has_code(line: Line, code: str) -> bool:
    if not (wanted := _code(code)):
        return False
    in_words = len(wanted) >= SHORTEST_CODE and wanted in map(_code, line.description.split())
    return in_words or wanted == _code(line.code)


@lru_cache(maxsize=4096)
def _code(text: str) -> str:
    return plain_text(text).translate(LOOKALIKES).lstrip("0")


def _prices(line: Line) -> list[Decimal]:
    worked_out = [round(line.amount / count, 2) for count in (line.quantity, line.packs) if count]
    return [line.unit_price, *worked_out] if line.unit_price else worked_out


def _is_near(one: Decimal, other: Decimal | None) -> bool:
    return bool(other and other / NEAR <= one <= other * NEAR)


def _alike(one: Line, other: Line) -> bool:
    return (_code(one.code), _words(one.description)) == (_code(other.code), _words(other.description))


def _unaccented(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+", _unaccented(text))
    return [word for word in words if word not in FILLERS and (len(word) > 1 or not word.isascii())]


def _share_found(words: list[str], among: list[str]) -> float:
    """From 0 to 1. OCR may run words together, and some languages have no spaces."""
    if not words or not among:
        return 0
    run_on = "".join(among)
    found = (
        max(
            0.85 * (word in run_on and (len(word) >= SHORTEST_RUN_ON or not word.isascii())),
            *(_likeness(word, other) for other in among),
        )
        for word in words
    )
    return sum(found) / len(words)


@lru_cache(maxsize=65536)
def _likeness(one: str, other: str) -> float:
    short, long = sorted((one, other), key=len)
    if long in (short, f"{short}s", f"{short}es"):
        return 1
    if len(short) < SHORTEST_WORD:
        return 0
    if long.startswith(short):
        return 0.85
    if (ratio := fuzz.ratio(short, long)) >= MISSPELT:
        return 0.9 * ratio / 100
    # Suppliers drop vowels: CHKN is chicken.
    is_shortened = short[0] == long[0] and LCSseq.similarity(short, long) == len(short)
    return 0.8 if is_shortened and sum(char in "aeiou" for char in short[1:]) * 3 < len(short) else 0
