"""Find the tax at each rate among the figures that follow the lines.

A row with a rate, a net and a tax proves itself by net × rate = tax. Any other figure that is labelled as tax counts
only if the total bears it out.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations

from planning.invoices.reading.pages.arithmetic import CENT
from planning.invoices.reading.pages.labels import Labelled
from planning.invoices.reading.pages.rows import Row
from planning.invoices.reading.pages.vocabulary import TAX, Label, fold, has
from planning.invoices.reading.result import Tax

_HIGHEST_RATE = 28
_NOT_TAX = (Label.DISCOUNT, Label.FEE, Label.COUNT, Label.PAID)


def readings(figures: Sequence[Labelled]) -> list[tuple[Tax, ...]]:
    """The ways to read the whole tax, with the fullest first."""
    proved = {tax.rate: tax for row in _rows(figures) if (tax := proved_in(row))}
    last_in_row = {
        each.row: each for each in figures if each.label is Label.TAX or (each.label is None and _rate_in(each.row))
    }.values()
    named = [proved_in(each.row) or Tax(rate=_rate_in(each.row), amount=each.value) for each in last_in_row]
    rated = {tax.rate: tax for tax in named if tax.rate is not None} | proved
    single = [Tax(rate=None, amount=each.value) for each in figures if each.label is Label.TAX]
    # "Total includes 6% GST" may be followed by the total or by the tax.
    single += [
        Tax(rate=rate, amount=each.value)
        for each in figures
        if each.label is Label.TOTAL and (rate := _rate_in(each.row))
    ]
    single += [tax for row in _rows(figures) for tax in _between_net_and_gross(row)]
    found = [tuple(rated.values()), tuple(proved.values()), tuple(named), *((tax,) for tax in (*named, *single))]
    return [tuple(sorted(taxes, key=lambda tax: tax.rate or 0)) for taxes in found if taxes]


def named_rates(rows: Sequence[Row]) -> frozenset[Decimal]:
    """The percentages in rows that speak of tax, and any others that are not part of a name."""
    return frozenset(
        token.figure
        for row in rows
        for token in row.figures
        if token.is_percent
        and 0 < token.figure <= _HIGHEST_RATE
        and (not token.in_text or has(fold(row.box.text), TAX))
    )


def amount_of(taxes: Sequence[Tax]) -> Decimal:
    return sum((tax.amount for tax in taxes), Decimal(0))


def proved_in(row: Row) -> Tax | None:
    found = []
    for rate, base, tax in permutations(row.figures[-7:], 3):
        if (
            not (base.is_money and tax.is_money and base.value and 0 <= rate.figure <= _HIGHEST_RATE)
            or rate.has_currency
        ):
            continue
        if base.word.left > tax.word.left and not rate.is_percent:
            continue
        for net in (base.figure, base.figure - tax.figure):
            if is_tax_on(net, rate.figure, tax.figure):
                merit = (bool(tax.value), rate.is_percent, net == base.value, -rate.word.left, base.word.left)
                found.append((merit, Tax(rate=rate.figure, amount=tax.figure, net=net)))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def is_tax_on(net: Decimal, rate: Decimal, tax: Decimal) -> bool:
    """Tax that is rounded line by line strays by a few cents."""
    return abs(net * rate / 100 - tax) <= min(4 * CENT, CENT + abs(tax) / 200) and bool(rate) == bool(tax)


def completed(tax: Tax, nets: Sequence[Decimal], rates: Sequence[Decimal]) -> Tax:
    """With its rate and its net, if they are among those printed elsewhere."""
    if tax.net is None:
        for net in nets:
            for rate in rates if tax.rate is None else [tax.rate]:
                if tax.amount and is_tax_on(net, rate, tax.amount):
                    return Tax(rate=rate, amount=tax.amount, net=net)
    return tax


def rates_by_code(figures: Sequence[Labelled]) -> dict[str, Decimal]:
    """What the letter or digit at the start of each row of a tax table stands for."""
    return {
        row.tokens[0].text.upper().strip("=:()"): rate
        for row in _rows(figures)
        if len(row.tokens[0].text) <= 3 and (rate := tax.rate if (tax := proved_in(row)) else _rate_in(row)) is not None
    }


def _between_net_and_gross(row: Row) -> Iterator[Tax]:
    for net, tax, gross in zip(row.money, row.money[1:], row.money[2:], strict=False):
        if net.figure + tax.figure == gross.figure and 100 * abs(tax.figure) <= _HIGHEST_RATE * abs(net.figure):
            yield Tax(rate=None, amount=tax.figure, net=net.figure)


def _rows(figures: Sequence[Labelled]) -> Iterator[Row]:
    yield from dict.fromkeys(each.row for each in figures if each.label not in _NOT_TAX)


def _rate_in(row: Row) -> Decimal | None:
    return next((token.value for token in row.figures if token.is_percent and 0 <= token.figure <= _HIGHEST_RATE), None)
