"""Give each line its description, its code and its pack.

The description is what is left of the line's row once its figures and code are taken out. Where nothing is left, it is
in a row of words above or below, on the same side for every line: the side where more of the rows look like names.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from planning.invoices.reading.pages.rows import Row, are_close
from planning.invoices.reading.pages.table import Entry, Table
from planning.invoices.reading.pages.tokens import TIMES, Token
from planning.invoices.reading.pages.vocabulary import CURRENCIES, MEASURES, UNITS, Role, fold

_MEASURE = "|".join(sorted((name for name, unit in UNITS.items() if unit in MEASURES), key=len, reverse=True))
_PACK = re.compile(rf"(?<![\w.,])(?:\d+ ?[x×*/] ?)?\d+(?:[.,]\d+)? ?(?:{_MEASURE})\b", re.IGNORECASE)
_CODE = re.compile(r"[\[*(]?((?=[\w./-]*\d)[A-Z\d][A-Z\d_./-]{2,19}|[A-Z]+_[A-Z]+)[\]*)]?")
_NAMED_CODE = re.compile(r"\b(?:sku|code|art\.?-?\s?nr|ref)\b[.:# ]*([\w-]*\d[\w-]*)", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}[./-]\d\d?[./-]\d{2,4}")
_NOTE = re.compile(r"\d{4,}|[:=]|\d[./-]\d\d?[./-]\d|^\W")
_NOT_WORDS = {Role.POSITION, Role.QUANTITY, Role.ORDERED, Role.CASES, Role.WEIGHT, Role.PRICE, Role.DISCOUNT, Role.TAX}


@dataclass(frozen=True)
class Wording:
    description: str
    code: str
    pack: str


def describe(rows: Sequence[Row], table: Table, counts: Mapping[Entry, Token | None]) -> dict[Entry, Wording]:
    entries = list(counts)
    busy = {entry.row for entry in table.entries if not entry.is_unlikely or entry in counts} | {
        *table.ends,
        *table.headings,
    }
    place = {row: at for at, row in enumerate(rows)}
    own = {entry: _parts(entry, entry.row, counts[entry]) for entry in entries}

    def beside(entry: Entry, step: int) -> list[Row]:
        at = place[entry.row]
        side = rows[at + 1 : at + 4] if step > 0 else rows[max(0, at - 3) : at][::-1]
        free = takewhile(lambda row: row not in busy and row.page == entry.row.page, side)
        return [row for row in free if _is_near(row, entry.row) and _letters(_parts(entry, row, None)[0]) > 1]

    # Beside the figures there may be a short word that is only a unit, such as "PKT".
    are_short = all(_letters(text) <= 4 and " " not in text for text, _, _ in own.values())
    bare = [entry for entry in entries if are_short or _letters(own[entry][0]) < 2]
    names = {
        step: sum(
            2 - bool(_NOTE.search(_parts(entry, row, None)[0])) for entry in bare for row in beside(entry, step)[:1]
        )
        for step in (1, -1)
    }
    is_below = names[1] > names[-1] or (names[1] == names[-1] and not _reads_upwards(bare, table, rows, place))
    step = 1 if is_below else -1
    taken = {entry: side[0] for entry in bare if (side := beside(entry, step) or beside(entry, -step))}

    found = {}
    for entry in entries:
        text, code, pack = own[entry]
        if entry in taken:
            text, other_code, other_pack = _parts(entry, taken[entry], counts[entry])
            code, pack = code or other_code, pack or other_pack
        # Figures that are centred on two rows of words may have been put with the second.
        level = [row for row in beside(entry, -1)[:1] if row.box.bottom - entry.amount.word.top > row.box.height / 4]
        if level and entry not in taken and _starts_with_description(entry.row, level[0]):
            code, pack = code or next(iter(_NAMED_CODE.findall(text)), ""), pack or next(iter(_PACK.findall(text)), "")
            text = level[0].box.text if _NOTE.search(text) else f"{level[0].box.text} {text}"
        beneath = [row for row in beside(entry, 1)[:1] if row not in taken.values()]
        more = beneath[0].box.text if beneath else ""
        if beneath and not _NOTE.search(more) and _starts_with_description(beneath[0], taken.get(entry, entry.row)):
            text = f"{text} {more}"
        code = code or next(iter(_NAMED_CODE.findall(more)), "")
        packs = _PACK.findall(text) or ([] if entry.borrowed else _PACK.findall(more))
        found[entry] = Wording(text, code, pack or (packs[-1] if packs else ""))
    return found


def _reads_upwards(bare: Sequence[Entry], table: Table, rows: Sequence[Row], place: dict[Row, int]) -> bool:
    """Words between the headings and the first line's figures are that line's."""
    if not bare or not table.headings or bare[0] is not table.entries[0]:
        return False
    before = rows[place[bare[0].row] - 1]
    return before not in table.headings and before.box.left < bare[0].amount.word.left / 2 + bare[0].row.box.left / 2


def _is_near(row: Row, other: Row) -> bool:
    return max(row.box.top - other.box.bottom, other.box.top - row.box.bottom) < 2.5 * other.words[0].height


def _starts_with_description(row: Row, first: Row) -> bool:
    height = first.words[0].height
    aligned = any(abs(word.left - row.box.left) < height / 2 for word in first.words)
    return aligned and min(len(row.cells), len(first.cells)) == 1 and row.box.top - first.box.bottom < 0.6 * height


def _letters(text: str) -> int:
    return sum(letter.isalpha() for letter in text)


def _parts(entry: Entry, row: Row, count: Token | None) -> tuple[str, str, str]:
    """A row's words, its code and what stands under the heading for packs."""
    used = [token.word for token in (*(entry.working.used if entry.working else []), entry.amount, count) if token]
    phrases: list[list[Token]] = [[]]
    for token in row.tokens:
        is_figure = (token.word in used and (token.is_money or not token.in_text)) or (
            token.text in TIMES and not phrases[-1]
        )
        if is_figure or (phrases[-1] and not are_close(phrases[-1][-1].word, token.word)):
            phrases.append([])
        if not is_figure and (row is not entry.row or token.word.left < entry.amount.word.right):
            phrases[-1].append(token)
    words: list[str] = []
    units: list[str] = []
    codes, packs = [], []
    for phrase in filter(None, phrases):
        roles, first = entry.headings.roles(phrase[0].word), phrase[0]
        if not words and len(phrase) > 1 and first.value and roles & {Role.POSITION}:
            phrase, first = phrase[1:], phrase[1]
        code = _CODE.fullmatch(first.text)
        is_code = code and not (first.places or first.unit or first.is_percent or _DATE.match(first.text))
        if code and is_code and (Role.CODE in roles or (not roles & _NOT_WORDS and len(code[1]) > 3 and not words)):
            codes.append(code[1])
            phrase = phrase[1:]
        text = "".join(token.text if token.is_glued else f" {token.text}" for token in phrase).strip()
        if Role.PACK in roles and re.fullmatch(rf"(\d+ )?({_PACK.pattern})|\d+", text, re.IGNORECASE):
            packs.append(re.sub(r"^(\d+) (?=\d)", r"\1 x ", text))
        elif (
            Role.CODE in roles
            and len(phrase) == 1
            and not codes
            and text.isupper()
            and entry.headings.has(Role.DESCRIPTION)
        ):
            codes.append(text)
        elif _is_wording(phrase, text) and not (words and roles & {*_NOT_WORDS, Role.UNIT}):
            # One word under the heading for units, such as "punnet", is the name only if nothing else is.
            (units if roles == {Role.UNIT} and text.isalpha() else words).append(text)
    pack, shortest = " x ".join(packs), min(codes, key=lambda code: len(code) > 11, default="")
    return " ".join(words or units), shortest, pack if _PACK.search(pack) else ""


def _is_wording(phrase: Sequence[Token], text: str) -> bool:
    plain = [token for token in phrase if token.value is None]
    name = fold(" ".join(token.text for token in plain))
    return bool(_PACK.fullmatch(text)) or (len(name) > 1 and name not in UNITS and name not in CURRENCIES)
