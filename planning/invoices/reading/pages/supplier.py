"""Find the supplier's name: one that the prior knows, or else a company's name, or else the most prominent words.

Names that stand under a label such as "Bill to" are the buyer's.
"""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz, utils

from planning.invoices.reading.pages.rows import Row, above
from planning.invoices.reading.pages.vocabulary import LABEL_WORDS, fold
from planning.invoices.reading.result import Prior
from planning.invoices.reading.words import Word

_COMPANY = re.compile(
    r".{2,60}?\b(?:ltd|limited|llc|inc|plc|pty ltd|gmbh(?: & co\.? kg)?|ohg|sarl|sas|eurl|srl|spa|lda|bhd|aps"
    r"|s\.?r\.?l|s\.p\.a|s\.[al]|[bn]\.?v|v\.o\.f|a/s|sp\. z o\.o|(?-i:AG|SA|SL|AB|Oy|Co))(?![\w-])\.?",
    re.IGNORECASE,
)
_BUYER = re.compile(
    r"\b(?:bill|billed|invoice|ship|sold|deliver) to\b|customer|client|kunde|kaufer|empfanger|factuuradres|afleveradres"
    r"|livraison|destinat|spett|nabywca"
)
_NOT_A_NAME = re.compile(
    r"invoice|receipt|rechnung|factu|fattura|faktur|credit note|gutschrift|avoir"
    r"|\b(?:page|date|tel|copy|thank|welcome)\b"
)
_TOP_ROWS = 8
_ALIKE = 88


def find(rows: Sequence[Row], table_rows: set[Row], prior: Prior) -> str:
    cells = [(at, cell) for at, row in enumerate(rows) if row not in table_rows for cell in row.cells]
    for _, cell in cells:
        if known := [name for name in prior.suppliers if _names(cell, name)]:
            return max(known, key=len)
    ours = [
        (at, cell)
        for at, cell in cells
        if not _names(cell, prior.buyer)
        and not any(_BUYER.search(fold(each.text)) for each in (cell, *above(rows, at, cell, reach=2)))
    ]
    top = [cell for at, cell in ours if at < _TOP_ROWS and _may_be_name(cell.text)]
    tallest = max((cell.height for cell in top), default=0)
    for at, cell in ours:
        for part in re.split(r" [-|·•] |: ", cell.text):
            if company := _COMPANY.match(part):
                # "SDN BHD" or "Co. Ltd" alone ends a name that began before it.
                before = [each for each in rows[at].cells if each.left < cell.left][-1:] or above(rows, at, cell)
                start = [each.text for each in before] if len(company[0]) < 8 else []
                return " ".join([*start, company[0]])
    return next((cell.text for cell in top if cell.height > 0.6 * tallest), "")


def _names(cell: Word, name: str) -> bool:
    wanted, text = utils.default_process(name), utils.default_process(cell.text)
    if len(wanted) < 8:
        return bool(wanted) and f" {wanted} " in f" {text} "
    return len(text) >= 0.8 * len(wanted) and fuzz.partial_ratio(wanted, text) >= _ALIKE


def _may_be_name(text: str) -> bool:
    letters = sum(letter.isalpha() for letter in text)
    if re.search(r"\d{2}|^\d|\d$|[:@,]", text) or _NOT_A_NAME.search(fold(text)) or fold(text) in LABEL_WORDS:
        return False
    return letters >= 4 and len(text.split()) <= 6
