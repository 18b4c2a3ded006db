"""Cells that are neither numbers nor dates."""

import re
from datetime import date
from decimal import Decimal

from engine.snapshot import WEEKDAYS
from planning.branches.fields import LARGEST_MONEY
from planning.imports.reading.findings import DecimalMark, UnreadableError, quoted
from planning.imports.reading.numbers import FIGURE, read_number
from planning.imports.reading.words import key_of, keys, tidy

YES = keys("yes|y|true|1|x|ja|j|oui|sí|sim|wahr|vrai|void|voided|✓")
NO = keys("no|n|false|0|nein|nee|nej|non|não|falsch|faux|-")
DAY_NAMES = keys("monday|tuesday|wednesday|thursday|friday|saturday|sunday")
# A unit, a fraction or a sum, but not the e of 2.5e3.
WORDED = re.compile(r"(?![eE][-+]?\d)[^\W\d]|[/#×*¼-¾⅐-⅞]|\d ?\+")
NOTHING = frozenset(("-", "–", "—", "--", "n/a", "na", "n.a.", "none"))
FREE = frozenset(("free", "foc", "nil", "no charge", "no minimum", "no min", "gratis", "kostenlos", "gratuit"))
SMALL_CHANGE = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:p|pence|c|¢|cents?)", re.IGNORECASE)
PRICED_PER = re.compile(
    r"(.*?\d\D{0,4}?) ?(?:(?:/|\b(?:per|pro|je|par|por|an?|le|au|al|el) ) ?(.+)|(?<![^\W\d])(each|ea|kg|kilo|lb)\.?)",
    re.IGNORECASE,
)
DAY_BEFORE = re.compile(r"(.+?),? \(?(?:on )?(?:the )?((?:day|night|evening) before|previous day)\)?", re.IGNORECASE)
PERIOD = re.compile(r"(.*?\d) ?([^\W\d]+)\.?")
NAMED_DAYS = {"same day": 0, "next day": 1, "day before": 1, "overnight": 1, "a week": 7, "a month": 30, "a year": 365}
HOURS_IN = {
    key: hours
    for hours, spellings in {
        1: "h|hr|hrs|hour|hours|stunden|heures|horas",
        24: "d|day|days|tag|tage|jour|jours|día|días|giorni|dagen",
        168: "w|wk|wks|week|weeks|woche|wochen|semaine|semaines|semana|semanas",
        720: "mo|mth|mths|month|months|monat|monate|mois|mes|meses",
        8760: "y|yr|yrs|year|years|jahr|jahre|an|ans|año|años",
    }.items()
    for key in keys(spellings)
}
DAY_GROUPS = {"daily": "mon-sun", "every day": "mon-sun", "weekdays": "mon-fri"}


def read_text(cell: object) -> str:
    return tidy(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell))


def says_nothing(cell: object) -> bool:
    return isinstance(cell, str) and cell.strip().casefold() in NOTHING


def split_price(cell: object) -> tuple[object, str]:
    """The money, and what it is for if the cell says: "£28.50/kg"."""
    found = PRICED_PER.fullmatch(tidy(cell)) if isinstance(cell, str) else None
    return (found[1].strip(), found[2] or found[3]) if found else (cell, "")


def split_cutoff(cell: object) -> tuple[object, str]:
    """The time, and the words that put it on the day before a delivery: "10pm night before"."""
    found = DAY_BEFORE.fullmatch(tidy(cell)) if isinstance(cell, str) else None
    return (found[1], found[2]) if found else (cell, "")


def read_money(cell: object, mark: DecimalMark | None, *, in_cents: bool = False) -> Decimal:
    text = tidy(str(cell)).casefold()
    if text in FREE or text in NOTHING:
        return Decimal(0)
    if change := SMALL_CHANGE.fullmatch(text):
        # In "6.80 p/kg" the p stands for "per".
        if re.search(r"[.,]\d\d ?p$", text):
            raise UnreadableError(f"Is {quoted(cell)} in pence or in pounds? Write it without the p, in pounds.")
        return read_number(change[1], mark) / 100
    return read_number(cell, mark, LARGEST_MONEY) / (100 if in_cents and not re.search(r"[$€£]", text) else 1)


def read_days(cell: object, mark: DecimalMark | None, heading: str = "") -> Decimal:
    """From "5", "3 weeks" or "48h". A bare number is in the heading's unit, or else in days."""
    if (key := key_of(str(cell))) in NAMED_DAYS:
        return Decimal(NAMED_DAYS[key])
    period = PERIOD.fullmatch(tidy(cell)) if isinstance(cell, str) else None
    if period and key_of(period[2]) in HOURS_IN:
        cell, heading = period[1], period[2]
    hours = next((HOURS_IN[word] for word in key_of(heading).split() if word in HOURS_IN), 24)
    return read_number(cell, mark) * hours / 24


def read_flag(cell: object) -> bool:
    if (word := key_of(read_text(cell))) not in YES + NO:
        raise UnreadableError(f"{quoted(cell)} is neither yes nor no.")
    return word in YES


def read_weekdays(cell: object) -> list[str]:
    """From "Mon-Fri", "Tue, Thu and Sat", "Wednesdays only" or "daily"."""
    text = read_text(cell).casefold()
    days: set[int] = set()
    for part in re.findall(r"[^\s,;/&+|.]+", re.sub(r" ?(?:[-–]|\bto\b) ?", "-", DAY_GROUPS.get(text, text))):
        ends = [[n for n, name in enumerate(DAY_NAMES) if f"{name}s".startswith(end)] for end in part.split("-")]
        if all(len(end) == 1 for end in ends):
            first, last = ends[0][0], ends[-1][0]
            days |= {(first + k) % 7 for k in range((last - first) % 7 + 1)}
        elif part not in ("and", "every", "only"):
            raise UnreadableError(f"{quoted(cell)} does not name days of the week. Write it like Mon-Fri, or Tue Thu.")
    return [WEEKDAYS[day] for day in sorted(days)]


def read_amount(cell: object, mark: DecimalMark | None) -> str:
    """The text with its figures spelled plainly. What its units come to depends on the ingredient."""
    if isinstance(cell, date):
        raise UnreadableError(f"A spreadsheet has turned this into the date {cell}. Format the column as text.")
    if isinstance(cell, str) and re.search(r"[$€£¥]", cell):
        raise UnreadableError(f"{quoted(cell)} is money, and not a quantity.")
    if isinstance(cell, str) and WORDED.search(cell):
        return FIGURE.sub(lambda figure: _plain(read_number(figure[0], mark)), tidy(cell).replace("−", "-"))
    return _plain(read_number(cell, mark))


def _plain(number: Decimal) -> str:
    return f"{round(number, 6).normalize():f}"
