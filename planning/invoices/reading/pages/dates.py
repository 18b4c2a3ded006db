"""Find the invoice's date and the day that it is due.

03/04/2026 is read by the first of these that decides: another date on the page that can be read only one way, nearness
to the prior's date, and the custom of the currency. If none does, there is a doubt.
"""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from anyascii import anyascii
from babel.dates import get_month_names

from planning.invoices.reading.pages.rows import Row, above
from planning.invoices.reading.pages.vocabulary import fold

_LANGUAGES = ("en", "de", "fr", "nl", "es", "it", "pt", "pl", "sv", "da", "nb")
_YEAR = r"(?P<year>20\d\d|\d\d(?![\d:]))"
_FORMS = [
    re.compile(form)
    for form in (
        r"(?<![\w/-])(?P<year>20\d\d)(?P<mark>[./-])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)",
        rf"(?<![\d./-])(?P<day>\d\d?)(?P<mark>[./-]) ?(?P<month>\d\d?)(?P=mark) ?{_YEAR}",
        rf"(?<![\d.,])(?P<day>\d\d?)(?:st|nd|rd|th|er)?[ ./-]*(?:de )?(?P<name>[a-z]{{3,12}})[ .,/-]*(?:de )?{_YEAR}",
        r"(?P<name>[a-z]{3,12})\.? ?(?P<day>\d\d?)(?:st|nd|rd|th)? ?[, ] ?(?P<year>20\d\d)",
    )
]
_DUE = re.compile(r"\bdue\b|fallig|zahlbar|echeance|verval|venc|scaden|termin|forfall|pay by")
_OTHER = re.compile(
    r"deliver|order|ship|period|liefer|leistung|bestell|auftrag|livr|command|lever|albaran|pedido|ddt|dlc"
)
_INVOICE = re.compile(r"invoice|issue|tax point|rechnung|beleg|factu|fattura|fatura|faktur|document")
_DATE = re.compile(r"date|datum|fecha|data|dato")
_DAYS_NEAR = 45


@dataclass(frozen=True)
class Dates:
    date: datetime.date | None = None
    due: datetime.date | None = None
    doubt: str = ""


@dataclass(frozen=True)
class _Found:
    day_first: datetime.date | None
    month_first: datetime.date | None
    is_numeric: bool
    label: str

    def read(self, month_first: bool) -> datetime.date | None:
        return (self.month_first if month_first else self.day_first) or self.day_first or self.month_first


def find(rows: Sequence[Row], near: datetime.date | None, currency: str) -> Dates:
    found = list(_all(rows))
    due = next((each for each in found if _DUE.search(each.label)), None)
    dated = max((each for each in found if not _DUE.search(each.label)), key=_rank, default=None)
    if dated is None:
        return Dates(doubt="No date was found.")
    has_dollars = any("$" in row.box.text for row in rows)
    month_first = _is_month_first(dated, found, near, currency or ("$" if has_dollars else ""))
    guess = month_first is not False
    date, other = dated.read(guess), dated.read(not guess)
    doubt = ""
    if month_first is None and date and other and date != other:
        doubt = f"The date is taken to be {date.day} {date:%B %Y}, but it could be {other.day} {other:%B %Y}."
    return Dates(date, due.read(guess) if due else None, doubt)


def is_date(text: str) -> bool:
    return any(form.fullmatch(text) for form in _FORMS[:2])


def _rank(found: _Found) -> int:
    return (
        2 * bool(_INVOICE.search(found.label)) + bool(_DATE.search(found.label)) - 3 * bool(_OTHER.search(found.label))
    )


def _is_month_first(dated: _Found, found: Sequence[_Found], near: datetime.date | None, currency: str) -> bool | None:
    shown = {each.day_first is None for each in found if each.is_numeric and not (each.day_first and each.month_first)}
    if len(shown) == 1:
        return shown.pop()
    if near and dated.day_first and dated.month_first:
        day_first, month_first = abs((dated.day_first - near).days), abs((dated.month_first - near).days)
        if min(day_first, month_first) <= _DAYS_NEAR:
            return month_first < day_first
    return None if currency in ("$", "CAD") else currency == "USD"


def _all(rows: Sequence[Row]) -> Iterator[_Found]:
    for at, row in enumerate(rows):
        for index, cell in enumerate(row.cells):
            text = anyascii(cell.text).lower()
            start = 0
            for match in sorted((match for form in _FORMS for match in form.finditer(text)), key=re.Match.start):
                parts = match.groupdict()
                month = _months().get(parts["name"], 0) if "name" in parts else int(parts["month"])
                year, day = 2000 + int(parts["year"]) % 100, int(parts["day"])
                # Points are used only where the day comes first.
                is_numeric = match.re is _FORMS[1] and parts["mark"] != "."
                readings = _date(year, month, day), _date(year, day, month) if is_numeric else None
                if any(readings):
                    left = [each.text for each in row.cells[:index][-1:] if not re.search(r"\d", each.text)]
                    labels = [text[start : match.start()], *left, *(each.text for each in above(rows, at, cell))]
                    yield _Found(*readings, is_numeric, next(filter(_is_label, map(fold, labels)), ""))
                    start = match.end()


def _is_label(words: str) -> bool:
    return any(kind.search(words) for kind in (_DUE, _OTHER, _INVOICE, _DATE))


def _date(year: int, month: int, day: int) -> datetime.date | None:
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None


@cache
def _months() -> dict[str, int]:
    return {"sept": 9} | {
        anyascii(name).lower().rstrip("."): number
        for language in _LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
