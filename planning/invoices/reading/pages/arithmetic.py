"""Find how a line's amount was worked out from the figures beside it.

Every choice of a quantity and a price is tried, alone and with a second count (cases × units), a discount, a tax or a
price by the hundred. Each that gives the amount is scored by the evidence for it: the headings over its figures, their
decimals, units and order, and last of all the prior. The best is taken, and a close rival is reported.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import permutations

from planning.invoices.reading.pages.tokens import Token
from planning.invoices.reading.pages.vocabulary import MEASURES, WEIGHTS, Role
from planning.invoices.reading.result import ExpectedLine

CENT = Decimal("0.01")
_MOST_ROUNDING = Decimal("0.25")
_MOST_FIGURES = 10
_BOLD = 1.5
"""What is taken off the score for moving a price's decimal point."""
_COUNTS = {Role.QUANTITY, Role.CASES, Role.WEIGHT}
_NEVER_FACTORS = {Role.POSITION, Role.CODE, Role.TAX, Role.DISCOUNT}
CONVINCING = 0.0
"""A working that scores less may be a coincidence."""


@dataclass(frozen=True)
class Evidence:
    roles: Callable[[Token], set[Role]]
    rates: frozenset[Decimal] = frozenset()
    """The rates of tax that the document names."""
    expected: Sequence[ExpectedLine] = ()


@dataclass(frozen=True)
class Working:
    amount: Token
    counted: Token
    priced: Token
    quantity: Decimal
    price: Decimal
    result: Decimal
    """What the figures come to, which is the amount if the working is right."""
    score: float
    units: Token | None = None
    """The second count, in cases × units × price."""
    off: Token | None = None
    """The discount."""
    has_tax: bool = False
    """The amount includes a tax that the price does not."""
    rival: Decimal | None = None
    """Another quantity that fits about as well."""

    @property
    def is_exact(self) -> bool:
        return not self.has_tax and abs(self.result - abs(self.amount.figure)) <= CENT

    @property
    def used(self) -> list[Token]:
        return [token for token in (self.amount, self.counted, self.priced, self.units, self.off) if token]


def explain(amount: Token, figures: Sequence[Token], evidence: Evidence) -> Working | None:
    fits = [each for each in _workings(amount, figures, evidence) if _fits(each) and each.score >= CONVINCING]
    if not fits:
        return None
    best = max(fits, key=lambda each: each.score)
    rivals = (
        each.quantity for each in fits if abs(each.quantity) != abs(best.quantity) and best.score - each.score < 0.4
    )
    return replace(best, rival=next(rivals, None) if amount.value else None)


def nearest(amount: Token, figures: Sequence[Token], evidence: Evidence) -> Working | None:
    """For an amount that nothing explains: what the figures marked as its quantity and price come to."""

    def is_marked(working: Working) -> bool:
        counted, priced = working.counted, working.priced
        counts = evidence.roles(counted) & {*_COUNTS, Role.PACK} or counted.beside_times < 0 or _is_weight(counted)
        return bool(counts) and (Role.PRICE in evidence.roles(priced) or priced.beside_times > 0 or bool(priced.per))

    def merit(working: Working) -> float:
        low, high = sorted((working.result, abs(amount.figure)))
        is_weight = _is_weight(working.counted) and not working.units
        return working.score + 12 * float(low / high if high else 1) + 4 * is_weight

    return max(filter(is_marked, _workings(amount, figures, evidence, printed_only=True)), key=merit, default=None)


def _is_weight(token: Token) -> bool:
    """Scales give two or three decimals, where the size of a pack has one at most."""
    return token.places >= 2 and not token.is_money


def _fits(working: Working) -> bool:
    """A price that was rounded for printing may be out by half of its last digit, for each one bought."""
    rounding = abs(working.quantity) * Decimal(5).scaleb(-max(2, working.priced.places) - 1)
    amount = abs(working.amount.figure)
    return abs(working.result - amount) <= max(CENT, min(rounding, _MOST_ROUNDING, amount / 100))


def _workings(
    amount: Token, figures: Sequence[Token], evidence: Evidence, printed_only: bool = False
) -> Iterator[Working]:
    others = [token for token in figures if token is not amount][-_MOST_FIGURES:]
    factors = [
        each for token in others for each in (token, *token.parts) if each.value is not None and not each.is_percent
    ]
    for counted, priced in permutations(factors, 2):
        score = _as_count(counted, amount, evidence) + _as_price(priced, amount, evidence)
        if score < CONVINCING - 1 or _share_a_word(counted, priced) or (amount.value and not counted.value):
            continue
        score += 0.5 * (counted.word.left < priced.word.left)
        rest = [token for token in others if not _share_a_word(token, counted) and not _share_a_word(token, priced)]
        for quantity, price, cost in _values(counted, priced, evidence, printed_only):
            plain = Working(amount, counted, priced, quantity, price, abs(quantity * price), score - cost)
            # With a second guess on top of a bold one, nearly anything would fit.
            for working in [plain] if cost >= _BOLD else _variants(plain, rest, evidence, printed_only):
                yield (
                    replace(working, score=working.score + _agreement(working, evidence))
                    if evidence.expected
                    else working
                )


def _share_a_word(one: Token, other: Token) -> bool:
    return one is other or one in other.parts or other in one.parts


def _values(
    counted: Token, priced: Token, evidence: Evidence, printed_only: bool
) -> Iterator[tuple[Decimal, Decimal, float]]:
    quantity, price = counted.figure, priced.figure
    yield quantity, price, 0
    if printed_only:
        return
    if counted.other_value:
        yield counted.other_value, price, 1
    if priced.other_value:
        yield quantity, priced.other_value, 1
    if priced.word.score < 1 and not priced.places and price >= 10:
        yield quantity, price.scaleb(-2), _BOLD  # OCR has lost the point.
    if counted.unit in ("g", "ml") and not counted.in_text and Role.PACK not in evidence.roles(counted):
        yield from ((quantity, price / per, _BOLD) for per in (100, 1000))


def _variants(plain: Working, rest: Sequence[Token], evidence: Evidence, printed_only: bool) -> Iterator[Working]:
    yield plain
    bases = [plain]
    for token in rest:
        if 1 < token.figure <= 1000 and not token.is_percent and not token.is_money and plain.quantity != 1:
            roles = evidence.roles(token)
            cost = 0.5 if roles & (_COUNTS | {Role.PACK}) else 6 if roles & _NEVER_FACTORS else 3
            if token.value in (100, 1000):
                price = plain.price / token.figure
                yield replace(plain, price=price, result=plain.result / token.figure, score=plain.score - 3)
            quantity, result = plain.quantity * token.figure, plain.result * token.figure
            bases.append(replace(plain, quantity=quantity, result=result, score=plain.score - cost, units=token))
            yield bases[-1]
    for base in bases:
        for token in rest:
            if token.value and token is not base.units:
                yield from _discounted(base, token, evidence.roles(token), printed_only)
    if not printed_only:
        taxes = [plain.result * rate / 100 for rate in evidence.rates if rate]
        taxes += [token.figure for token in rest if token.is_money and 0 < token.figure < plain.result * Decimal("0.3")]
        yield from (replace(plain, result=plain.result + tax, score=plain.score - 3.5, has_tax=True) for tax in taxes)


def _discounted(base: Working, token: Token, roles: set[Role], printed_only: bool) -> Iterator[Working]:
    headed, off = Role.DISCOUNT in roles, abs(token.figure)
    if not headed and (printed_only or roles - {Role.PRICE, Role.AMOUNT} or token.unit):
        return
    offs = [base.result * off / 100] if off <= 100 and (headed or token.is_percent or not token.in_text) else []
    if token.is_money:
        offs += [off, off * abs(base.quantity)]
    score = base.score + (1.5 if headed else -1 if token.is_percent or token.figure < 0 else -2.5)
    yield from (replace(base, result=base.result - each, score=score, off=token) for each in offs)


def _as_count(token: Token, amount: Token, evidence: Evidence) -> float:
    roles = evidence.roles(token)
    return (
        (3 if roles & _COUNTS else 0.5 if Role.PACK in roles else -3 if roles & {*_NEVER_FACTORS, Role.PRICE} else 0)
        - 1.5 * (Role.ORDERED in roles)
        + 2 * (token.beside_times < 0 and not token.is_money)
        + (1 if token.unit and (token.unit in WEIGHTS or not token.in_text) else 0)
        + (1 if token.figure % 1 == 0 or token.places == 3 else 0)
        - 4 * ((token.has_currency and token.places > 0) or bool(token.per))
        - 1.5 * token.in_text
        - 2 * (token.figure >= 1000)
        + 0.5 * (token.figure < 0 and amount.figure < 0)
        - 1 * (token.word.left > amount.word.right)
    )


def _as_price(token: Token, amount: Token, evidence: Evidence) -> float:
    roles = evidence.roles(token)
    return (
        (3 if Role.PRICE in roles else -3 if roles & (_NEVER_FACTORS | _COUNTS) else 0)
        + (1 if token.places >= 2 or token.has_currency else -2)
        + (1 if token.has_currency or token.per or token.beside_times > 0 else 0)
        - 4 * (token.unit in MEASURES)
        - 3 * (token.word.left > amount.word.right)
    )


def _agreement(working: Working, evidence: Evidence) -> float:
    """Less than a heading is worth, so that it only settles what the page leaves open."""
    return max(
        0.5 * (line.quantity == working.quantity) + (line.unit_price == working.price) for line in evidence.expected
    )
