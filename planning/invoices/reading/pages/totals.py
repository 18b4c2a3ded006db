"""Work out what the lines must come to, from the figures that follow them.

lines + charges − discounts + tax ± rounding = total. Each printed total is tried with each reading of the tax and each
choice of the charges, since some of those are only for information. That gives every sum of lines that the page could
bear out. Where several ways lead to one sum, the way that accounts for most of the figures wins.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate, combinations

from planning.invoices.reading.pages import taxes
from planning.invoices.reading.pages.arithmetic import CENT
from planning.invoices.reading.pages.labels import Labelled
from planning.invoices.reading.pages.vocabulary import Label
from planning.invoices.reading.result import Line, LineKind, Tax

_CASH_ROUNDING = 5 * CENT
_MOST_ADJUSTMENTS = 6
_MOST_TOTALS = 12
_RANKS = {Label.TOTAL: 3, Label.DUE: 2, Label.NET: 0, None: -1}
FINAL = (Label.TOTAL, Label.DUE)


@dataclass(frozen=True)
class Totals:
    total: Decimal
    label: Label | None
    taxes: tuple[Tax, ...] = ()
    is_tax_added: bool = False
    adjustments: tuple[Line, ...] = ()

    @property
    def lines(self) -> Decimal:
        """What the lines must come to."""
        added = taxes.amount_of(self.taxes) if self.is_tax_added else 0
        return self.total - added - sum(each.amount for each in self.adjustments)

    @property
    def merit(self) -> tuple[bool, int, int]:
        return self.label in FINAL, self.is_tax_added + len(self.adjustments), _RANKS[self.label]


def possible(figures: Sequence[Labelled]) -> dict[Decimal, Totals]:
    """By the sum of the lines."""
    readings = taxes.readings(figures)
    added = {taxes.amount_of(each): each for each in reversed(readings) if taxes.amount_of(each)}
    adjustments = list(_adjustments(figures))
    printed = {(each.value, each.label): None for each in figures if each.label in _RANKS}
    own = less_earlier_balance(figures)
    if own and not any(each.value == own and each.label in FINAL for each in figures):
        printed[own, Label.DUE] = None
    found: dict[Decimal, Totals] = {}
    for total, label in sorted(printed, key=lambda pair: -_RANKS[pair[1]])[:_MOST_TOTALS]:
        included = next((each for each in readings if 0 < abs(taxes.amount_of(each)) < abs(total) / 4), ())
        for chosen in adjustments:
            ways = [Totals(total, label, each, True, chosen) for each in added.values()]
            for way in (Totals(total, label, included, False, chosen), *ways):
                if way.lines not in found or way.merit > found[way.lines].merit:
                    found[way.lines] = way
    return found


def less_earlier_balance(figures: Sequence[Labelled]) -> Decimal | None:
    """What is due at the foot of the page, less the earlier balance that is printed on the way to it."""
    balances = [at for at, each in enumerate(figures) if each.label is Label.BALANCE]
    due = [each for each in figures[balances[-1] :] if each.label in FINAL] if balances else []
    return due[-1].value - figures[balances[-1]].value if due else None


def likeliest(figures: Sequence[Labelled], ways: dict[Decimal, Totals], lines: Decimal) -> Totals | None:
    """For lines that add up to nothing printed: the greatest total, reached in the way that comes nearest to them."""
    has_balance = any(each.label is Label.BALANCE and each.value for each in figures)
    finals = [each for each in figures if each.label in FINAL]
    finals = (
        finals[: 1 + max((at for at, each in enumerate(finals) if each.label is Label.TOTAL), default=len(finals))]
        if has_balance
        else finals
    )
    if not finals:
        return None
    best = max(finals, key=lambda each: abs(each.value))
    near = [way for way in ways.values() if way.total == best.value]
    nets = {each.value for each in figures if each.label is Label.NET}
    plain = Totals(best.value, best.label)
    return min(near, key=lambda way: (way.lines not in nets, abs(way.lines - lines)), default=plain)


def rounded(totals: Totals, figures: Sequence[Labelled]) -> Totals:
    """With a later total that is rounded for cash, which may be called a net total."""
    finals = [each.value for each in figures if each.label in (*FINAL, Label.NET)]
    later = finals[finals.index(totals.total) :] if totals.total in finals else finals
    for value in later:
        if (
            0 < abs(value - totals.total) < _CASH_ROUNDING
            and value % _CASH_ROUNDING == 0 != totals.total % _CASH_ROUNDING
        ):
            return replace(totals, total=value, adjustments=(*totals.adjustments, _rounding(value - totals.total)))
    return totals


def rounded_to(ways: dict[Decimal, Totals], lines: Decimal) -> Totals | None:
    """A way to a total that is rounded for cash, where the sum before rounding is not printed."""
    for way in sorted(ways.values(), key=lambda way: way.merit, reverse=True):
        if way.label in FINAL and way.total % _CASH_ROUNDING == 0 and abs(way.lines - lines) < _CASH_ROUNDING / 2:
            return replace(way, adjustments=(*way.adjustments, _rounding(way.lines - lines)))
    return None


def sequel(totals: Totals, figures: Sequence[Labelled]) -> Decimal | None:
    """A printed figure that is this total with one more tax, charge or rounding. It may be the true total."""
    taken = {abs(each.amount) for each in totals.adjustments} | {
        abs(each.amount) for each in totals.taxes if totals.is_tax_added
    }
    taken |= {abs(taxes.amount_of(totals.taxes))} if totals.is_tax_added else set()
    printed = {each.value for each in figures if each.label is not Label.BALANCE}
    for each in figures:
        if (each.value > 0 or each.label) and each.value not in (0, totals.total) and abs(each.value) not in taken:
            signs = {None: [1], Label.TAX: [1], Label.FEE: [1], Label.ROUNDING: [1, -1]}.get(each.label, [])
            for sign in signs:
                if totals.total + sign * each.value in printed:
                    return totals.total + sign * each.value
    return None


def unexplained(totals: Totals, figures: Sequence[Labelled], amounts: Sequence[Decimal]) -> list[Decimal]:
    """Figures that are called a total, and are neither this one nor a step on the way to it or from it."""
    tax = taxes.amount_of(totals.taxes)
    steps = set(accumulate((each.amount for each in totals.adjustments), initial=totals.lines))
    known = {Decimal(0), totals.total, *steps, *accumulate(amounts), *accumulate(reversed(amounts))}
    known |= {step + sign * tax for step in (totals.total, *steps) for sign in (1, -1)} | {tax}
    known |= {step + each.amount for step in known for each in totals.taxes}
    known |= {figure for each in totals.taxes if each.net for figure in (each.net, each.net + each.amount)}
    settled = [abs(each.value) for each in figures if each.label in (Label.PAID, Label.BALANCE)]
    known |= {totals.total + sign * value for value in (*settled, sum(settled)) for sign in (1, -1)}
    # What is still due is the total less a payment, whatever the payment is called.
    owed = {totals.total - abs(each.value) for each in figures if each.label is None}
    known |= {each.value for each in figures if each.label is Label.DUE} & owed
    greatest = {
        each.row: each.value for each in sorted(figures, key=lambda each: abs(each.value)) if each.label in FINAL
    }
    return [value for value in greatest.values() if value not in known and -value not in known]


def _rounding(amount: Decimal) -> Line:
    return Line(description="Rounding", amount=amount, kind=LineKind.FEE if amount > 0 else LineKind.DISCOUNT)


def _adjustments(figures: Sequence[Labelled]) -> Iterator[tuple[Line, ...]]:
    printed = []
    roundings: list[tuple[Line, ...]] = [()]
    for each in {
        each.row: each for each in figures if each.label in (Label.FEE, Label.DISCOUNT, Label.ROUNDING)
    }.values():
        name = each.text.strip(" :")
        if not each.value:
            continue
        if each.label is Label.FEE:
            printed.append(Line(description=name, amount=each.value, kind=LineKind.FEE))
        elif each.label is Label.DISCOUNT:
            printed.append(Line(description=name, amount=-abs(each.value), kind=LineKind.DISCOUNT))
        elif abs(each.value) < 1:
            roundings[1:] = [(_rounding(each.value),), (_rounding(-each.value),)]
    for count in range(min(len(printed), _MOST_ADJUSTMENTS) + 1):
        for chosen in combinations(printed[:_MOST_ADJUSTMENTS], count):
            yield from (chosen + rounding for rounding in roundings)
