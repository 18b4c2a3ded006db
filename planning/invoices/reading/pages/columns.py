"""Find the row of column headings, and say which heading a figure stands under.

Headings are evidence and never proof: "Price" heads the amounts on some invoices, and OCR loses others. Where they are
stacked in two rows, a figure has the roles of both words.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from planning.invoices.reading.pages.rows import Row, are_close, join, overlap
from planning.invoices.reading.pages.tokens import Token
from planning.invoices.reading.pages.vocabulary import ROLES, TAX, WITH, WITHOUT, Role, fold
from planning.invoices.reading.words import Word

_QUALIFIERS = WITH | WITHOUT | {"ht", "ttc", "net", "netto", "brutto", "per"}
_COUNTED = {Role.QUANTITY, Role.CASES, Role.WEIGHT}


@dataclass(frozen=True)
class Column:
    role: Role | None
    place: Word


@dataclass(frozen=True)
class Headings:
    rows: tuple[Row, ...] = ()
    columns: tuple[Column, ...] = ()

    def roles(self, word: Word) -> set[Role]:
        nearest = max(self.columns, key=lambda column: overlap(column.place, word), default=None)
        if nearest is None or overlap(nearest.place, word) < -2.5 * word.height:
            return set()
        stacked = (each for each in self.columns if overlap(each.place, nearest.place) > word.height / 2)
        return {each.role for each in (nearest, *stacked) if each.role}

    def of(self, token: Token) -> set[Role]:
        return {token.named} if token.named else self.roles(token.word)

    @property
    def fullness(self) -> int:
        """How many of description, quantity, price and amount are headed."""
        return self.has(Role.DESCRIPTION) + self.has(*_COUNTED) + self.has(Role.PRICE) + self.has(Role.AMOUNT)

    def has(self, *roles: Role) -> bool:
        return any(column.role in roles for column in self.columns)


def find(rows: Sequence[Row]) -> Headings:
    """The fullest headings of a table of lines among one page's rows, and the first of those."""
    found = []
    for at, row in enumerate(rows):
        if row.money or len({column.role for column in _columns(row)} - {None}) < 2:
            continue
        near = [each for each in rows[max(0, at - 2) : at + 3] if each is row or _continues(each, row)]
        headings = Headings(tuple(near), tuple(column for each in near for column in _columns(each)))
        known = sum(column.role is not None for column in headings.columns)
        is_of_tax = headings.has(Role.TAX) and not headings.has(Role.DESCRIPTION, *_COUNTED)
        # "Items: 2   Qty: 4" has its figures with it, and heads nothing.
        if headings.fullness >= (3 if row.figures else 2) and not is_of_tax and known >= 0.4 * len(headings.columns):
            found.append(headings)
    return max(found, key=lambda headings: min(headings.fullness, 3), default=Headings())


def _continues(row: Row, first: Row) -> bool:
    columns = _columns(row)
    gap = max(row.box.top - first.box.bottom, first.box.top - row.box.bottom)
    return (
        gap < 0.8 * first.words[0].height
        and not any(letter.isdigit() for letter in row.box.text)
        and 2 * sum(column.role is not None for column in columns) > len(columns) - (len(row.cells) > 1)
    )


def _columns(row: Row) -> list[Column]:
    found: list[Column] = []
    words, last = list(row.words), ""
    while words:
        pair = fold(join(words[:2]).text) if len(words) > 1 and are_close(words[0], words[1]) else ""
        taken = 2 if pair in ROLES and all(fold(word.text) for word in words[:2]) else 1
        place, words = join(words[:taken]), words[taken:]
        name = fold(place.text)
        role = ROLES.get(name) or next((ROLES[part] for part in name.split() if part in ROLES), None)
        qualifies = role is None or name in _QUALIFIERS or (name in TAX and last in WITH | WITHOUT)
        if found and qualifies and are_close(found[-1].place, place, 0.6):
            found[-1] = Column(found[-1].role, found[-1].place.joined(place, " "))
        else:
            found.append(Column(role, place))
        last = name
    return found
