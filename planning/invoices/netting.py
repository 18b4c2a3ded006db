"""What each line of a draft costs: after discounts, apart from its tax, and in the branch's currency.

Every split is exact, so the lines add up to the printed total and to the printed tax at each rate.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations

from planning.branches.currency import places_of
from planning.invoices.models import Draft, DraftLine, Kind
from planning.invoices.reading.result import Tax

ZERO = Decimal(0)
# In the currency's smallest unit. A till rounds cash to five or ten of them.
MOST_ROUNDING = 5
# The taxed lines are looked for in sets of up to this many, among up to so many lines.
LARGEST_SET, MOST_SEARCHED = 3, 40


@dataclass
class Cost:
    line: DraftLine
    net: Decimal
    rate: Decimal | None
    tax: Decimal = ZERO
    is_discounted: bool = False


@dataclass
class Netted:
    costs: list[Cost]
    """A discount has none of its own, unless there is nothing for it to come off."""
    comes_to: Decimal = ZERO
    """The lines and the tax, in the draft's currency."""
    adds_up: bool = True
    includes_tax: bool = False
    rounding: Decimal = ZERO
    unplaced_tax: Tax | None = None
    """It is not known which lines carry this."""
    lacks_rate: bool = False
    """Prices include tax at a rate that is not known."""
    lacks_exchange: bool = False
    unrated: list[Cost] = field(default_factory=list)

    @property
    def net(self) -> Decimal:
        return sum((cost.net for cost in self.costs), self.rounding)

    @property
    def tax(self) -> Decimal:
        return sum((cost.tax for cost in self.costs), ZERO)

    @property
    def total(self) -> Decimal:
        return self.net + self.tax

    @property
    def has_prices(self) -> bool:
        """Whether the lines' costs can be held against the agreed ones."""
        return not (self.lacks_exchange or self.lacks_rate or self.unplaced_tax)


def shares(amount: Decimal, weights: Sequence[Decimal], step: Decimal) -> list[Decimal]:
    """In proportion, and adding up exactly. Each running total is rounded, so no share is more than a step out."""
    whole, running, given, parts = sum(weights), ZERO, ZERO, []
    for n, weight in enumerate(weights, 1):
        running += weight
        reached = _rounded(amount * running / whole, step) if whole else ZERO
        reached = amount if n == len(weights) else reached
        parts.append(reached - given)
        given = reached
    return parts


def net_out(draft: Draft, lines: Sequence[DraftLine], rates_before: Mapping[str, Decimal]) -> Netted:
    """`rates_before` is the rate of tax that the supplier last charged, by description."""
    step = _step(draft.currency or draft.branch.currency)
    netted = Netted(_after_discounts(lines, step))
    costs, printed = netted.costs, [Tax.model_validate(tax) for tax in draft.taxes_json]
    summed, tax = sum((cost.net for cost in costs), ZERO), sum((tax.amount for tax in printed), ZERO)
    included = draft.lines_include_tax
    if tax and draft.total in (summed, summed + tax):
        included = draft.total == summed
    elif not printed and draft.total == summed and any(cost.rate for cost in costs):
        included = True
    _Taxing(netted, step, included, rates_before).spread(printed)
    netted.includes_tax = included
    netted.comes_to = summed if included else summed + (tax if printed else netted.tax)
    gap = ZERO if draft.total is None else draft.total - netted.comes_to
    netted.adds_up = abs(gap) <= MOST_ROUNDING * step
    netted.rounding = gap if netted.adds_up else ZERO
    _convert(netted, draft)
    return netted


def _step(currency: str) -> Decimal:
    return Decimal(1).scaleb(-places_of(currency))


def _rounded(amount: Decimal, step: Decimal) -> Decimal:
    return amount.quantize(step, ROUND_HALF_UP)


def _after_discounts(lines: Sequence[DraftLine], step: Decimal) -> list[Cost]:
    costs: list[Cost] = []
    on_the_whole = []
    for line in lines:
        above = costs[-1] if costs and line.kind == Kind.DISCOUNT and not line.is_on_the_whole else None
        if line.kind != Kind.DISCOUNT:
            costs.append(Cost(line, line.amount, line.tax_rate))
        elif above and above.net + line.amount >= 0 and line.tax_rate in (None, above.rate):
            above.net, above.is_discounted = above.net + line.amount, True
        else:
            on_the_whole.append(line)
    for line in on_the_whole:
        goods = [cost for cost in costs if cost.line.kind in (Kind.GOODS, Kind.OTHER) and cost.net > 0]
        if line.tax_rate is not None:
            goods = [cost for cost in goods if cost.rate in (None, line.tax_rate)]
        if not goods or sum(cost.net for cost in goods) + line.amount < 0:
            costs.append(Cost(line, line.amount, line.tax_rate))
            continue
        for cost, share in zip(goods, shares(line.amount, [cost.net for cost in goods], step), strict=True):
            cost.net, cost.is_discounted = cost.net + share, True
    return costs


@dataclass
class _Taxing:
    netted: Netted
    step: Decimal
    included: bool
    rates_before: Mapping[str, Decimal]

    def spread(self, printed: Sequence[Tax]) -> None:
        costs = self.netted.costs
        by_rate: dict[Decimal | None, Decimal] = {}
        for tax in printed:
            by_rate[tax.rate] = by_rate.get(tax.rate, ZERO) + tax.amount
        if not printed or by_rate.get(None):
            self._by_the_lines_rates(sum(by_rate.values(), ZERO) if printed else None)
            return
        for rate, amount in by_rate.items():
            if rate is None or not amount:
                continue
            if not (bearers := self._bearers(rate, amount)):
                self.netted.unplaced_tax = Tax(rate=rate, amount=amount)
                self.netted.unrated = [cost for cost in costs if cost.rate is None]
                return
            for cost in bearers:
                cost.rate = rate
            self._charge(bearers, amount, [cost.net for cost in bearers])
        for cost in costs:
            cost.rate = ZERO if cost.rate is None else cost.rate

    def _by_the_lines_rates(self, whole: Decimal | None) -> None:
        """`whole` is the tax, where it is printed without its rates."""
        costs = self.netted.costs
        rated = {rate: [cost for cost in costs if cost.rate == rate] for cost in costs if (rate := cost.rate)}
        worked_out = [self._tax_on(group, rate) for rate, group in rated.items()]
        if rated:
            amounts = worked_out if whole is None else shares(whole, worked_out, self.step)
            for group, amount in zip(rated.values(), amounts, strict=True):
                self._charge(group, _rounded(amount, self.step), [cost.net for cost in group])
        elif self.included and (whole or any(cost.rate is None for cost in costs)):
            self.netted.lacks_rate = True
        elif whole and costs:
            for cost in costs:
                cost.rate = None
            self._charge(costs, whole, [cost.net for cost in costs])

    def _bearers(self, rate: Decimal, amount: Decimal) -> list[Cost]:
        """The lines that carry a printed tax. Those with no rate of their own join only if the sums prove it."""
        marked = [cost for cost in self.netted.costs if cost.rate == rate]
        free = [cost for cost in self.netted.costs if cost.rate is None and cost.net]
        if not free:
            return marked
        as_before = [cost for cost in free if self.rates_before.get(cost.line.description) == rate]
        for some in (free, [], as_before):
            # A supplier may round the tax of each line.
            slack = self.step * max(2, len(marked) + len(some)) / 2
            if abs(self._tax_on([*marked, *some], rate) - amount) <= slack:
                return [*marked, *some]
        if len(free) > MOST_SEARCHED:
            return []
        fits = [
            [*marked, *some]
            for size in range(1, LARGEST_SET + 1)
            for some in combinations(free, size)
            if _rounded(self._tax_on([*marked, *some], rate), self.step) == amount
        ]
        return fits[0] if len(fits) == 1 else []

    def _tax_on(self, costs: Sequence[Cost], rate: Decimal) -> Decimal:
        return sum((cost.net for cost in costs), ZERO) * rate / (100 + rate * self.included)

    def _charge(self, costs: Sequence[Cost], amount: Decimal, weights: Sequence[Decimal]) -> None:
        for cost, share in zip(costs, shares(amount, weights, self.step), strict=True):
            cost.tax, cost.net = share, cost.net - share * self.included


def _convert(netted: Netted, draft: Draft) -> None:
    """To the branch's currency and its places."""
    step = _step(draft.branch.currency)
    if draft.currency and draft.home_total is None:
        netted.lacks_exchange = True
        return
    parts = [*(part for cost in netted.costs for part in (cost.net, cost.tax)), netted.rounding]
    total = draft.home_total if draft.currency and draft.home_total is not None else _rounded(netted.total, step)
    if not draft.currency and all(part == _rounded(part, step) for part in parts):
        converted = [_rounded(part, step) for part in parts]
    else:
        converted = shares(total, parts, step)
    for n, cost in enumerate(netted.costs):
        cost.net, cost.tax = converted[2 * n : 2 * n + 2]
    netted.rounding = converted[-1]
