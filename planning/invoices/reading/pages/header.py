"""Find the invoice's number, the numbers that it refers to, its currency, and whether it is a credit note.

A number is the word with a digit in it that follows its label, or stands to the right of it or beneath it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from anyascii import anyascii

from planning.invoices.reading.pages import dates
from planning.invoices.reading.pages.rows import Row, overlap
from planning.invoices.reading.pages.vocabulary import CURRENCIES
from planning.invoices.reading.words import Word

_NO = r"(?:number|nummer|numero|num|no|nr|n|id|#)"
_CREDIT = (
    r"credit ?(?:note|memo|nota|factuur)|gutschrift|rechnungskorrektur|stornorechnung|avoir|nota (?:di|de) credito"
    r"|factura rectificativa|abono|kreditnota|kreditfaktura"
)
_INVOICE = (
    r"invoice|inv|(?:handels|waren|sammel|bar)?rechnungs?|facture|factuur|factura|fattura|fatura|faktura(?: vat)?"
)
_DOCUMENT = r"receipt|rcpt|doc|document|documento|beleg|bill|ticket|bon|slip|trn|trans|transaction|check"
_REFERENCE = (
    r"order|p\.? ?o|your ref(?:erence)?|delivery note|bestellung|bestell|lieferschein|commande|votre reference"
    r"|bon de livraison|bl|uw referentie|pakbon|pedido|albaran|ordine|ddt"
)
_VALUE = re.compile(r"[ .:#-]*?((?=[\w/.-]*\d)[A-Za-z\d][\w/.-]*)")
_US_ADDRESS = re.compile(r"\b[A-Z]{2},? \d{5}(?:-\d{4})?$")
_PAGE_OF = re.compile(r"\b(?:page|seite|pagina|blad)\W*\d+ ?(?:/|of|von|de|sur|van|di) ?(\d\d?)\b", re.IGNORECASE)
_TITLE_ROWS = 25


def _label(names: str, numbered: bool) -> re.Pattern[str]:
    after = rf"(?:{names})(?: ?\(\w*\))?[ .-]*{_NO}|{_NO}[ .]*(?:de |di )?(?:{names})" if numbered else names
    return re.compile(rf"(?<![a-z])(?:{after})(?![a-z])\.?", re.IGNORECASE)


_NUMBER_LABELS = [
    *(_label(names, numbered) for names in (_CREDIT, f"(?:tax ?)?(?:{_INVOICE})") for numbered in (True, False)),
    *(_label(_DOCUMENT, numbered) for numbered in (True, False)),
    re.compile(rf"^{_NO}(?![a-z])\.?(?= ?:|$)|^(?:number|nummer|numero)\b", re.IGNORECASE),
]


def number(rows: Sequence[Row]) -> Word | None:
    return next((value for label in _NUMBER_LABELS for value in _values(rows, label)), None)


def references(rows: Sequence[Row], own: str | None) -> tuple[str, ...]:
    labels = [_label(names, numbered) for names in (_REFERENCE, _INVOICE) for numbered in (True, False)]
    found = dict.fromkeys(value.text for label in labels for value in _values(rows, label))
    return tuple(each for each in found if each != own)


def is_credit(rows: Sequence[Row]) -> bool:
    title = re.compile(rf"(?:tax )?(?:{_CREDIT})\b", re.IGNORECASE)
    return any(title.match(anyascii(cell.text)) for row in rows[:_TITLE_ROWS] if not row.money for cell in row.cells)


def currency(rows: Sequence[Row]) -> str:
    signs = Counter(
        CURRENCIES[sign]
        for row in rows
        for sign in re.findall(r"[€£₹]|[^\W\d]+", row.box.text.lower())
        if CURRENCIES.get(sign)
    )
    if signs:
        return signs.most_common(1)[0][0]
    return "USD" if any(_US_ADDRESS.search(cell.text) for row in rows for cell in row.cells) else ""


def pages_named(rows: Sequence[Row]) -> int:
    """The 3 of "page 1 of 3"."""
    return max((int(count) for row in rows for count in _PAGE_OF.findall(row.box.text)), default=0)


def _plain(text: str) -> str:
    return anyascii(re.sub("[°º]", "o", text))


def _values(rows: Sequence[Row], label: re.Pattern[str]) -> Iterator[Word]:
    for at, row in enumerate(rows):
        for index, cell in enumerate(row.cells):
            text = _plain(cell.text)
            if not (found := label.search(text)):
                continue
            if (rest := text[found.end() :]).strip(" .:#"):
                # In INV-100 the label is a part of the number.
                places = [
                    (
                        text[found.start() :]
                        if re.match(r"[-/]?\d", rest) and found[0].lower() in ("inv", "po")
                        else rest,
                        cell,
                    )
                ]
            else:
                right = [each for each in row.cells[index + 1 :] if each.text.strip(":.")][:1]
                below = [each for other in rows[at + 1 : at + 3] for each in other.cells if overlap(each, cell) > 0]
                below = [
                    each for each in below[:1] if each.top - cell.bottom < 2 * cell.height and " " not in each.text
                ]
                places = [(_plain(each.text), each) for each in (*right, *below)]
            for candidate, place in places:
                value = match[1].rstrip(".-/") if (match := _VALUE.match(candidate)) else ""
                if value and not dates.is_date(value) and not re.match(r"[ :]*[A-Z$]{0,3}[\d,.]+[.,]\d\d\b", candidate):
                    score = min(
                        (word.score for each in rows[at : at + 3] for word in each.words if value in word.text),
                        default=1,
                    )
                    yield Word(value, place.left, place.top, place.right, place.bottom, score)
                    break
