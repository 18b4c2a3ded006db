"""Tell a supplier's statement from an invoice. Read as one, it would bill again all that it lists."""

import re
from collections.abc import Iterable, Sequence
from statistics import median

from planning.invoices.reading.words import Word

_TITLE_HEIGHT = 1.15
"""A title is this much taller than the usual print on its page."""
_BILL_TITLES = {"invoice", "bill", "billing", "credit", "receipt"}


def is_statement(first_page: Sequence[Word]) -> bool:
    """Only a title counts, since small print names both. Only English ones are known."""
    if not _said(first_page) >= {"statement", "balance"}:
        return False
    usual = median(word.height for word in first_page)
    titles = _said(word for word in first_page if word.height > usual * _TITLE_HEIGHT)
    return "statement" in titles and titles.isdisjoint(_BILL_TITLES)


def _said(words: Iterable[Word]) -> set[str]:
    return set(re.findall(r"[a-z]+", " ".join(word.text for word in words).casefold()))
