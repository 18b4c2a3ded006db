"""Read an invoice from the words on its pages."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from planning.invoices.reading.pages import balancing, dates, header, lines, rows, supplier, table, taxes
from planning.invoices.reading.pages.balancing import Balance
from planning.invoices.reading.pages.rows import Row
from planning.invoices.reading.result import Prior, Reading, Source, Tax
from planning.invoices.reading.statements import is_statement
from planning.invoices.reading.words import Word

STATEMENT = "This looks like a statement, which lists other invoices. Booking it would bill them again."
_SURE = 0.55
"""OCR's score for a letter below which it is doubted."""


def read(pages: Sequence[Sequence[Word]], prior: Prior, source: Source) -> Reading:
    every_row = rows.of_pages(pages)
    found = table.find(every_row, prior)
    balance = balancing.balance(every_row, found)
    totals, by_rate = balance.totals, _taxes(every_row, balance)
    number, currency = header.number(every_row), header.currency(every_row)
    dated = dates.find(every_row, prior.near, currency)
    billed, on_the_whole = lines.of(every_row, found, balance, by_rate)
    return Reading(
        source=source,
        is_credit=header.is_credit(every_row) or bool(totals and totals.total < 0),
        supplier=supplier.find(every_row, {entry.row for entry in balance.amounts}, prior),
        number=number.text if number else None,
        date=dated.date,
        due=dated.due,
        currency=currency,
        references=header.references(every_row, number.text if number else None),
        lines=tuple(billed),
        adjustments=(*on_the_whole, *(totals.adjustments if totals else ())),
        lines_include_tax=bool(totals and not totals.is_tax_added and taxes.amount_of(by_rate)),
        taxes=by_rate,
        net=totals.total - taxes.amount_of(by_rate) if totals else None,
        total=totals.total if totals else None,
        doubts=(
            *([STATEMENT] if pages and is_statement(pages[0]) else []),
            *balance.doubts,
            *_tax_doubts(balance, by_rate),
            *_header_doubts(every_row, len(pages), number, dated.doubt),
        ),
    )


def _taxes(every_row: Sequence[Row], balance: Balance) -> tuple[Tax, ...]:
    if balance.totals is None:
        return ()
    nets = [balance.totals.total - taxes.amount_of(balance.totals.taxes), *(each.value for each in balance.figures)]
    rates = sorted({token.figure for row in every_row for token in row.figures if token.is_percent})
    return tuple(taxes.completed(tax, nets, rates) for tax in balance.totals.taxes)


def _tax_doubts(balance: Balance, by_rate: Sequence[Tax]) -> Iterator[str]:
    totals, tax = balance.totals, taxes.amount_of(by_rate)
    if totals and tax and not totals.is_tax_added and sum(each.net or Decimal(0) for each in by_rate) == totals.total:
        yield f"Tax of {tax} is charged on {totals.total}, but no total with that tax was found."


def _header_doubts(every_row: Sequence[Row], pages: int, number: Word | None, about_date: str) -> Iterator[str]:
    if (named := header.pages_named(every_row)) > pages:
        yield f"The invoice has {named} pages, and only {pages} of them came."
    if number is None:
        yield "No invoice number was found."
    elif number.score < _SURE:
        yield f"The invoice number is hard to read. It is taken to be {number.text}."
    if about_date:
        yield about_date
