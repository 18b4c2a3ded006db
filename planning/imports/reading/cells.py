"""Cells that are neither numbers nor dates."""

import re
from datetime import date
from decimal import Decimal

from engine.snapshot import WEEKDAYS
from planning.imports.reading.findings import DecimalMark, UnreadableError, quoted
from planning.imports.reading.numbers import FIGURE, read_number
from planning.imports.reading.words import key_of, keys, tidy

YES = keys("yes|y|true|1|x|ja|j|oui|sí|sim|wahr|vrai|void|voided|✓")
NO = keys("no|n|false|0|nein|nee|nej|non|não|falsch|faux|-")
DAY_NAMES = keys("monday|tuesday|wednesday|thursday|friday|saturday|sunday")
# A unit, a fraction or a sum, but not the e of 2.5e3.
WORDED = re.compile(r"(?![eE][-+]?\d)[^\W\d]|[/#×*¼-¾⅐-⅞]|\d ?\+")
DAY_GROUPS = {"daily": "mon-sun", "every day": "mon-sun", "weekdays": "mon-fri"}


def read_text(cell: object) -> str:
    return tidy(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell))


def read_flag(cell: object) -> bool:
    if (word := key_of(read_text(cell))) not in YES + NO:
        raise UnreadableError(f"{quoted(cell)} is neither yes nor no.")
    return word in YES


def read_weekdays(cell: object) -> list[str]:
    """From "Mon-Fri", "Tue, Thu and Sat" or "daily"."""
    text = read_text(cell).casefold()
    days: set[int] = set()
    for part in re.findall(r"[^\s,;/&+|.]+", re.sub(r" ?(?:[-–]|\bto\b) ?", "-", DAY_GROUPS.get(text, text))):
        ends = [[n for n, name in enumerate(DAY_NAMES) if name.startswith(end)] for end in part.split("-")]
        if all(len(end) == 1 for end in ends):
            first, last = ends[0][0], ends[-1][0]
            days |= {(first + k) % 7 for k in range((last - first) % 7 + 1)}
        elif part != "and":
            raise UnreadableError(f"{quoted(cell)} does not name days of the week. Write it like Mon-Fri, or Tue Thu.")
    return [WEEKDAYS[day] for day in sorted(days)]


def read_amount(cell: object, mark: DecimalMark | None) -> str:
    """The text with its figures spelled plainly. What its units come to depends on the ingredient."""
    if isinstance(cell, date):
        raise UnreadableError(f"A spreadsheet has turned this into the date {cell}. Format the column as text.")
    if isinstance(cell, str) and WORDED.search(cell):
        return FIGURE.sub(lambda figure: _plain(read_number(figure[0], mark)), tidy(cell).replace("−", "-"))
    return _plain(read_number(cell, mark))


def _plain(number: Decimal) -> str:
    return f"{round(number, 6).normalize():f}"
