"""Say what a figure outside the lines is, from the words to its left or, failing those, the words above it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from planning.invoices.reading.pages import vocabulary as v
from planning.invoices.reading.pages.rows import Row, above, are_close
from planning.invoices.reading.pages.tokens import Token
from planning.invoices.reading.pages.vocabulary import Label, fold, has
from planning.invoices.reading.result import LineKind

_FURTHEST_WORD = 30


@dataclass(frozen=True)
class Labelled:
    label: Label | None
    text: str
    token: Token
    row: Row

    @property
    def value(self) -> Decimal:
        return self.token.figure


@lru_cache(maxsize=4096)
def label_of(text: str) -> Label | None:
    words = fold(text)
    total, tax = has(words, v.TOTAL), has(words, v.TAX)
    after = has(words, ("after", "rounded", "nach", "apres"))
    # The first rule that holds decides: "total excl. VAT" is a net, and "VAT total" is a tax.
    rules = (
        (Label.CARRIED, has(words, v.CARRIED)),
        (Label.BALANCE, has(words, v.BALANCE)),
        (Label.COUNT, has(words, v.COUNT)),
        (Label.NET, tax and has(words, v.WITHOUT) and (total or has(words, v.NET | {"amount"}))),
        (Label.TOTAL, total and (after or (has(words, v.WITH) and not words.endswith("included") and "%" not in text))),
        (Label.ROUNDING, has(words, v.ROUNDING)),
        (Label.DISCOUNT, has(words, v.DISCOUNT)),
        (Label.DUE, has(words, v.DUE) and not has(words, ("change",)) and (not tax or has(words, v.WITH))),
        (
            Label.TOTAL,
            (total or has(words, ("amount", "amt"))) and has(words, v.WITH) and not has(words, ("included",)),
        ),
        (Label.NET, has(words, v.NET) and not has(words, v.FEE) and (not tax or has(words, ("base", "subtotal")))),
        (Label.TAX, tax),
        (Label.PAID, has(words, v.PAID)),
        (Label.FEE, has(words, v.FEE) or words in ("port", "porto")),
        (Label.TOTAL, total),
    )
    return next((label for label, holds in rules if holds), None)


def label_in_table(text: str, amount: Decimal) -> Label | None:
    """Among the lines, one word does not make a label: "Fromage frais" is no fee, and "Pizza base" is no subtotal."""
    label, words = label_of(text), fold(text)
    if label is None or is_only_label(text) or has(words, v.NEVER_GOODS) or (label is Label.DISCOUNT and amount < 0):
        return label
    return label if label not in (Label.FEE, Label.DISCOUNT) and words.split()[0] in v.LABEL_WORDS else None


def kind_of(label: Label | None) -> LineKind:
    return LineKind.FEE if label is Label.FEE else LineKind.DISCOUNT if label is Label.DISCOUNT else LineKind.GOODS


def is_only_label(text: str) -> bool:
    """True of "Total sales", and false of "Total Greek yoghurt"."""
    words = [word for word in fold(text).split() if len(word) > 2]
    return 3 * sum(word not in v.LABEL_WORDS for word in words) <= len(words)


def beside(row: Row, token: Token) -> str:
    """The nearest phrase to the left that is a label, or else the nearest that has words."""
    phrases: list[list[Token]] = []
    for each in row.tokens[: row.tokens.index(token)][-_FURTHEST_WORD:]:
        if not phrases or not are_close(phrases[-1][-1].word, each.word, 1.5):
            phrases.append([])
        phrases[-1].append(each)
    texts = [" ".join(each.text for each in phrase if not each.is_money) for phrase in reversed(phrases)]
    worded = [text for text in texts if len(fold(text)) > 1 and fold(text) not in v.CURRENCIES]
    return next((text for text in worded if label_of(text)), worded[0] if worded else "")


def figures(rows: Sequence[Row]) -> list[Labelled]:
    found = []
    for at, row in enumerate(rows):
        for token in row.money:
            text = beside(row, token)
            if not label_of(text):
                words = [cell for cell in above(rows, at, token.word, reach=4) if len(fold(cell.text)) > 1][:1]
                # Words in a row that has money label that money.
                spent = [cell for other in rows[max(0, at - 4) : at] if other.money for cell in other.cells]
                over = [cell.text for cell in words if cell not in spent]
                if not text and at and not rows[at - 1].money:
                    over.append(rows[at - 1].box.text)
                text = next((each for each in over if label_of(each) and is_only_label(each)), text)
            found.append(Labelled(label_of(text), text, token, row))
    return found
