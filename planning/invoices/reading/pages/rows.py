"""Put a page's words in rows, and join the pieces of figures that spaces have parted.

Words are taken from left to right, and each joins the row whose last word is most nearly level with it. A row can so
follow paper that curls.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from planning.invoices.reading.pages import tokens
from planning.invoices.reading.pages.tokens import TIMES, Token
from planning.invoices.reading.pages.vocabulary import CURRENCIES, MEASURES, ROLES, UNITS, fold
from planning.invoices.reading.words import Word

CLOSE = 0.9
"""Words no further apart than this many times their height are one phrase."""


@dataclass(eq=False)
class Row:
    page: int
    words: list[Word]
    tokens: list[Token]

    @cached_property
    def box(self) -> Word:
        """The whole row as one word."""
        return join(self.words)

    @cached_property
    def cells(self) -> list[Word]:
        """Each phrase as one word."""
        found = [self.words[0]]
        for before, word in pairwise(self.words):
            found[-1:] = [found[-1].joined(word, " ")] if are_close(before, word) else [found[-1], word]
        return found

    @cached_property
    def figures(self) -> list[Token]:
        return [token for token in self.tokens if token.value is not None]

    @cached_property
    def money(self) -> list[Token]:
        return [token for token in self.tokens if token.is_money]


def join(words: Sequence[Word]) -> Word:
    whole = words[0]
    for word in words[1:]:
        whole = whole.joined(word, " ")
    return whole


def are_close(before: Word, after: Word, share: float = CLOSE) -> bool:
    # Tills print some rows in type of double width.
    letter = (before.right - before.left + after.right - after.left) / (len(before.text) + len(after.text))
    return after.left - before.right <= share * max(before.height, after.height, 1.7 * letter)


def overlap(one: Word, other: Word) -> float:
    """How much width they share. A gap between them is negative."""
    return min(one.right, other.right) - max(one.left, other.left)


def above(rows: Sequence[Row], at: int, word: Word, reach: int = 1) -> list[Word]:
    """The phrases over a word of row `at`, nearest first."""
    near = [row for row in rows[max(0, at - reach) : at] if row.page == rows[at].page]
    return [
        cell
        for row in reversed(near)
        for cell in sorted(row.cells, key=lambda cell: -overlap(cell, word))[:1]
        if overlap(cell, word) > 0 and word.top - cell.bottom < 2 * reach * word.height
    ]


def of_pages(pages: Sequence[Sequence[Word]]) -> list[Row]:
    mark = tokens.decimal_mark(word for page in pages for word in page)
    rows = [Row(page, line, _tokens(line, mark)) for page, words in enumerate(pages, 1) for line in _lines(words)]
    if not any(token.places == 2 for row in rows for token in row.tokens if token.is_money):
        # The currency has no small coins, or none were needed.
        for row in rows:
            for token in row.figures[-2:]:
                token.has_currency |= not token.in_text and token is not row.tokens[0]
    for row in rows:
        # A spreadsheet prints 7.50 as 7.5.
        row.tokens[-1].has_currency |= row.tokens[-1].places == 1 and not row.tokens[-1].in_text
    return rows


def _lines(words: Sequence[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.left):
        level = [
            line
            for line in lines
            if abs(line[-1].middle - word.middle) < 0.28 * (line[-1].height + word.height)
            and abs(line[0].middle - word.middle) < max(line[0].height, word.height)
            and line[-1].right - word.left < 0.8 * word.height
        ]
        if level:
            min(level, key=lambda line: abs(line[-1].middle - word.middle)).append(word)
        else:
            lines.append([word])
    return sorted(lines, key=lambda line: sum(word.middle for word in line) / len(line))


def _tokens(words: list[Word], mark: str) -> list[Token]:
    found: list[Token] = []
    for token in (token for word in words for token in tokens.cut(word, mark)):
        while found and (whole := _joined(found[-1], token, mark)):
            token = whole
            token.is_glued = found.pop().is_glued
        found.append(token)
    rest = max((at + 1 for at, token in enumerate(found) if token.places), default=0)
    found[rest:] = _with_faded_points(found[rest:], mark)
    _mark_neighbours(found)
    return found


def _mark_neighbours(found: list[Token]) -> None:
    for before, token in pairwise(found):
        if before.text[-1] in ":=" and are_close(before.word, token.word):
            token.named = ROLES.get(fold(before.text))
        if before.value is None and before.text[-1].isalnum() and are_close(before.word, token.word, 0.6):
            token.in_text = sum(letter.isalpha() for letter in before.text) > 2
    for left, sign, right in zip([None, *found], found, [*found[1:], None], strict=False):
        if sign.text in TIMES:
            is_pack = right is not None and right.unit in MEASURES
            for factor, side in ((left, -1), (right, 1)):
                if factor:
                    factor.beside_times, factor.in_text = 0 if is_pack else side, is_pack


def _joined(before: Token, after: Token, mark: str) -> Token | None:
    """The figure that the two make together, if they make one."""
    one, other = before.text, after.text
    name = other.lower().replace("(s)", "").rstrip(".")
    touching, close = are_close(before.word, after.word, 0.5), are_close(before.word, after.word)
    is_bare = before.value is not None and one[-1].isdigit()
    # Spaces between thousands go with a decimal comma, so beside a point only a narrow one is believed.
    thousands = (
        are_close(before.word, after.word, 0.65 if mark == "," else 0.35)
        and re.fullmatch(r"\D?-?[1-9]\d{0,2}", one)
        and re.match(r"\d{3}[.,]\d\d(?!\d)", other)
    )
    if (
        thousands
        or (close and is_bare and (other == "%" or name in CURRENCIES))
        or (close and before.is_money and name.startswith("/") and name[1:] in UNITS)
        or (close and is_bare and name in UNITS and not (before.places == 2 and len(name) == 1 and other.isupper()))
        or (close and one.lower().lstrip("-") in CURRENCIES and after.value is not None and not after.has_currency)
        or (touching and one == "-" and after.is_money and before.word.right > after.word.left - after.word.height / 3)
        or (touching and before.is_money and other in ("-", "CR"))
        or (touching and re.fullmatch(r"-?\d+[.,] \d\d|-?\d+ [.,]\d\d", f"{one} {other}"))
    ):
        whole = tokens.parse(before.word.joined(after.word), mark)
        if whole.value is not None:
            whole.parts = [before, after] if thousands else before.parts or after.parts
            return whole
    return None


def _with_faded_points(found: list[Token], mark: str) -> list[Token]:
    """OCR sees "21 20" where the point has faded."""
    mended: list[Token] = []
    for token in found:
        last = mended[-1] if mended else None
        if (
            last
            and token.word.score < 1
            and re.fullmatch(r"\d{1,4} \d\d", f"{last.text} {token.text}")
            and are_close(last.word, token.word, 0.6)
        ):
            whole = tokens.parse(last.word.joined(token.word, "."), mark)
            mended[-1] = replace(whole, is_mended=True)
        else:
            mended.append(token)
    return mended
