"""Find the rows that bill something, page by page.

Rows that prove themselves, by quantity × price = amount, show where the amounts stand, and where the quantities and
prices do if no heading says. Every row with money in that column is then an entry. One whose own figures do not explain
its amount may borrow from a row beside it, as a weight printed beneath does. What is still unexplained is read by its
columns, with a doubt.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from itertools import pairwise
from statistics import median

from rapidfuzz import fuzz, utils

from planning.invoices.reading import limits
from planning.invoices.reading.pages import arithmetic, columns, labels, taxes
from planning.invoices.reading.pages.arithmetic import Evidence, Working
from planning.invoices.reading.pages.columns import Column, Headings
from planning.invoices.reading.pages.rows import Row, overlap
from planning.invoices.reading.pages.tokens import Token
from planning.invoices.reading.pages.vocabulary import Label, Role, fold
from planning.invoices.reading.result import Prior, UnreadableError
from planning.invoices.reading.words import Word

_IN_TABLE = (None, Label.FEE, Label.DISCOUNT)


@dataclass(eq=False)
class Entry:
    row: Row
    amount: Token
    headings: Headings
    label: Label | None = None
    working: Working | None = None
    is_proved: bool = False
    is_unlikely: bool = False
    """It is a line only if the total needs it."""
    borrowed: list[Row] = field(default_factory=list)

    @property
    def is_surely_a_line(self) -> bool:
        return self.is_proved and self.label is None and bool(self.amount.value)

    def under(self, *roles: Role) -> list[Token]:
        return [
            token
            for token in (*self.row.figures, *(each for row in self.borrowed for each in row.figures if each.named))
            if token is not self.amount and not token.in_text and self.headings.of(token) & set(roles)
        ]


@dataclass(frozen=True)
class Table:
    entries: list[Entry]
    ends: list[Row]
    """Rows at which the lines may be over: totals, tax and payment."""
    headings: set[Row]


@dataclass(frozen=True)
class _Context:
    rates: frozenset[Decimal]
    prior: Prior
    deadline: float
    """In this thread's CPU time."""

    def evidence(self, row: Row, headings: Headings) -> Evidence:
        if time.thread_time() > self.deadline:
            raise UnreadableError("This document has too many figures to be read as an invoice.")
        text = utils.default_process(row.box.text)
        expected = [
            line
            for line in (self.prior.lines if row.money else ())
            if line.code.lower() in text.split() or fuzz.partial_ratio(utils.default_process(line.name), text) > 85
        ]
        return Evidence(cache(headings.of), self.rates, expected)


def find(rows: Sequence[Row], prior: Prior) -> Table:
    context = _Context(taxes.named_rates(rows), prior, time.thread_time() + limits.MOST_PAGE_SECONDS)
    table = Table([], [], set())
    for page in sorted({row.page for row in rows}):
        body = [row for row in rows if row.page == page]
        headings = columns.find(body)
        if headings.rows:
            start = body.index(headings.rows[-1]) + 1
            # A few headings after proved lines belong to another table, such as that of tax.
            earlier = (_best(row, context.evidence(row, Headings()), least=2.5) for row in body[:start])
            if headings.fullness < 3 and any(earlier):
                headings = Headings()
            else:
                table.headings.update(body[:start])
                body = body[start:]
        _read_page(body, headings, context, table)
    return table


def _read_page(body: list[Row], headings: Headings, context: _Context, table: Table) -> None:
    summaries = {row for row in body if _is_summary(row, context.evidence(row, headings))}
    plain = [row for row in body if row not in summaries]
    headings = _with_numbering(headings, plain)
    proved = [each for row in plain if (each := _best(row, context.evidence(row, headings)))]
    headings = _with_learned(headings, proved)
    place = _amounts_place(plain, headings, proved)
    entries = [
        entry for row in plain if place and (entry := _entry(row, place, headings, context.evidence(row, headings)))
    ]

    taken = summaries | {entry.row for entry in entries if entry.label or not entry.is_unlikely}
    for loosely in (False, True):
        for entry in entries:
            is_settled = entry.working and (loosely or entry.working.is_exact)
            may_be_goods = entry.label not in _IN_TABLE and not loosely
            if not is_settled and ((entry.label is None and not entry.is_unlikely) or may_be_goods):
                near = list(_neighbours(body, entry.row, taken))
                _borrow(entry, near, context.evidence(entry.row, headings), loosely)
                taken.update(entry.borrowed)
                if entry.is_proved:
                    entry.label, entry.is_unlikely = None, False
    labelled = {entry.row for entry in entries if entry.label not in _IN_TABLE}
    table.ends.extend(row for row in body if row in summaries or row in labelled)
    lent = {row for entry in entries for row in entry.borrowed}
    table.entries.extend(entry for entry in entries if entry.row not in lent)


def _is_summary(row: Row, evidence: Evidence) -> bool:
    """A total, a payment, a row of the table of tax, or the headings of such things."""
    if row.money:
        text = labels.beside(row, row.money[-1])
        is_coded_tax = len(fold(row.box.text)) <= 3 and any(t.is_percent for t in row.figures) and taxes.proved_in(row)
        if not is_coded_tax and (not labels.is_only_label(text) or labels.label_of(text) in _IN_TABLE):
            return False
        working = _best(row, evidence)
        return working is None or (working.quantity == 1 and not is_coded_tax and labels.is_only_label(row.box.text))
    found = {labels.label_of(cell.text) for cell in row.cells if labels.is_only_label(cell.text)}
    return (
        not row.figures
        and (len(found & {Label.NET, Label.TAX, Label.TOTAL, Label.DUE}) > 1 or found == {Label.TAX})
        and len(row.words) > 1
    )


def _best(row: Row, evidence: Evidence, least: float = 1.5) -> Working | None:
    """The best working of any of a row's last amounts, with a leaning to the right."""
    found = [
        (working.score + at + 2 * (Role.AMOUNT in evidence.roles(amount)), working)
        for at, amount in enumerate(row.money[-3:])
        if amount.value and (working := arithmetic.explain(amount, row.figures, evidence)) and working.score >= least
    ]
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _usual_place(words: Sequence[Word]) -> Word:
    """The column that most of the words are in."""
    most = max(([other for other in words if overlap(word, other) > 0] for word in words[:60]), key=len)
    return replace(most[0], left=median(word.left for word in most), right=median(word.right for word in most))


def _with_numbering(headings: Headings, rows: Sequence[Row]) -> Headings:
    """Figures that count up by one down the left of the page number the lines."""
    firsts = [first for row in rows if row.money and (first := row.tokens[0]).value and not first.places]
    if len(firsts) < 3 or headings.roles(firsts[0].word) or any(b.figure != a.figure + 1 for a, b in pairwise(firsts)):
        return headings
    return replace(headings, columns=(*headings.columns, Column(Role.POSITION, _usual_place([t.word for t in firsts]))))


def _with_learned(headings: Headings, proved: Sequence[Working]) -> Headings:
    learned = []
    for role, tokens in ((Role.QUANTITY, [w.counted for w in proved]), (Role.PRICE, [w.priced for w in proved])):
        words = [token.word for token in tokens if not token.beside_times and not token.in_text]
        if len(words) > 1:
            place = _usual_place(words)
            if 2 * sum(overlap(place, word) > 0 for word in words) > len(proved) and not headings.has(role):
                learned.append(Column(role, place))
    return replace(headings, columns=(*headings.columns, *learned))


def _amounts_place(rows: Sequence[Row], headings: Headings, proved: Sequence[Working]) -> Word | None:
    if proved:
        return _usual_place([working.amount.word for working in proved])
    last = [row.money[-1].word for row in rows if row.money]
    headed = [token.word for row in rows for token in row.figures if Role.AMOUNT in headings.roles(token.word)]
    if not (words := [word for word in last if word in headed] or headed or last):
        return None
    rightmost = max(word.right for word in words)
    return _usual_place([word for word in words if word.right > rightmost - 6 * word.height])


def _entry(row: Row, place: Word, headings: Headings, evidence: Evidence) -> Entry | None:
    in_place = [
        token for token in row.figures if overlap(token.word, place) > -place.height / 2 and not token.is_percent
    ]
    amount = max(in_place, key=lambda token: (token.is_money, overlap(token.word, place)), default=None)
    working = arithmetic.explain(amount, row.figures, evidence) if amount else None
    if not working and not (amount and amount.is_money) and (elsewhere := _best(row, evidence, least=3)):
        amount, working = elsewhere.amount, elsewhere
    if amount is None or (amount.unit and not working):
        return _without_amount(row, place, headings)
    if not amount.is_money and not working and amount.word.score < 1 and not amount.places and abs(amount.figure) >= 10:
        # OCR may have lost the point.
        mended = replace(amount, value=amount.figure.scaleb(-2), places=2, is_mended=True)
        working = arithmetic.explain(mended, [token for token in row.figures if token is not amount], evidence)
        return Entry(row, mended, headings, None, working, is_proved=bool(working), is_unlikely=not working)
    text = labels.beside(row, amount)
    label = labels.label_in_table(text, amount.figure)
    entry = Entry(row, amount, headings, label, working, is_proved=bool(working))
    # Goods may start with a label's word, as "Total yoghurt" does.
    has_figures = working or (entry.under(Role.PRICE) and entry.under(Role.QUANTITY, Role.CASES))
    if has_figures and label not in _IN_TABLE:
        entry.label = None
    is_price = amount.beside_times > 0
    entry.is_unlikely = not working and (entry.label not in _IN_TABLE or not amount.is_money or is_price)
    return entry


def _without_amount(row: Row, place: Word, headings: Headings) -> Entry | None:
    """A row whose amount is lost, under a stamp or off the edge, but which has a quantity and a price."""
    lost = Token(replace(place, text=""), Decimal(0), places=2)
    entry = Entry(row, lost, headings, is_unlikely=True)
    counts, prices = entry.under(Role.WEIGHT) or entry.under(Role.QUANTITY, Role.CASES), entry.under(Role.PRICE)
    if not counts or not prices:
        return None
    quantity, price = counts[-1].figure, prices[-1].figure
    lost.value = (quantity * price).quantize(arithmetic.CENT, ROUND_HALF_UP)
    entry.working = Working(lost, counts[-1], prices[-1], quantity, price, abs(quantity * price), score=0)
    return entry


def _neighbours(body: list[Row], row: Row, taken: set[Row]) -> Iterator[Row]:
    at = body.index(row)
    for side in (body[max(0, at - 2) : at][::-1], body[at + 1 : at + 3]):
        for other in side:
            if other in taken:
                break
            if other.figures:
                yield other


def _borrow(entry: Entry, near: list[Row], evidence: Evidence, loosely: bool) -> None:
    search = arithmetic.nearest if loosely else arithmetic.explain
    found = [
        working
        for figures in (entry.row.figures, *([*row.figures, *entry.row.figures] for row in near))
        if (working := search(entry.amount, figures, evidence)) and (loosely or working.score >= 1)
        if working.is_exact or not entry.working
    ]
    if found:
        entry.working = min(
            found, key=lambda each: abs(each.result - abs(entry.amount.figure)) if loosely else -each.score
        )
        entry.is_proved = not loosely
        entry.borrowed = [row for row in near if any(token in row.figures for token in entry.working.used)]
