"""A month's figures: as it was closed, or as they stand, with what has changed in the closed months before it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from planning.books.figures import Entry, Figures, Heading, Registered, Source, Terms, netted
from planning.books.models import Closing
from planning.books.months import Month
from planning.books.purchases import Purchases
from planning.books.sales import Sales
from planning.branches.models import DAY, Branch
from planning.branches.wording import short_day, some_of
from planning.catalogue.models import CostCategory
from planning.reports.valuation import Valuation, value_stock

RESTATED_STOCK = (Source.OPENING, Source.CLOSING)


def closings_of(branch: Branch) -> list[Closing]:
    """Those in force, earliest first. Their figures are read only when they are asked for."""
    return list(
        branch.closings.filter(reversal=None).select_related("actor").defer("figures_json").order_by("first_day")
    )


def figures_of(branch: Branch, month: Month) -> Figures:
    own, closed = _stored(branch, month)
    return own or _open_month(branch, month, closed)


def registered_in(branch: Branch, month: Month) -> tuple[Registered, ...]:
    """`Figures.registered`, without the cost of valuing stock."""
    own, closed = _stored(branch, month)
    return own.registered if own else _register(branch, month, closed)


def closing_stock_of(branch: Branch, month: Month) -> Valuation:
    """`Figures.closing`, without the cost of working out the rest."""
    own = branch.closings.filter(reversal=None, first_day=month.first).first()
    return own.figures.closing if own else _stock_at_end(branch, month)


def _stock_at_end(branch: Branch, month: Month) -> Valuation:
    return value_stock(branch, min(month.last, branch.today()))


def closed_terms(branch: Branch, now: Terms) -> dict[Month, Terms]:
    """The settings that each closed month keeps, without the cost of reading its figures."""
    stored = branch.closings.filter(reversal=None).values_list("first_day", "figures_json__terms")
    return {Month(day): Terms.model_validate(terms).extended(now) for day, terms in stored}


def _stored(branch: Branch, month: Month) -> tuple[Figures | None, list[Figures]]:
    """The month's own if it is closed. Or every closed month's, if it is the one that takes their adjustments."""
    closings = branch.closings.filter(reversal=None).order_by("first_day")
    if own := closings.filter(first_day=month.first).first():
        return own.figures, []
    follows = closings.filter(first_day=month.before.first).exists()
    return None, [closing.figures for closing in closings] if follows else []


def _open_month(branch: Branch, month: Month, closed: Sequence[Figures]) -> Figures:
    now = Terms.now(branch)
    terms = {figures.month: figures.terms.extended(now) for figures in closed} | {month: now}
    purchases, sales = Purchases(branch, terms), Sales(branch, terms)
    entries = [*purchases.entries(), *sales.entries()]
    opening = value_stock(branch, month.first - DAY, closed[-1].closing.listed_costs if closed else None)
    closing = _stock_at_end(branch, month)
    reported = (entry for figures in closed for entry in (*figures.entries, *figures.adjustments))
    changed = [
        *(entry for entry in entries if entry.day not in month),
        *(entry.negated() for entry in reported if entry.source not in RESTATED_STOCK),
        *_restated_stock(branch, closed, opening),
    ]
    brought = closed[-1].closing if closed else opening
    return Figures(
        first_day=month.first,
        terms=now,
        brought_forward={Heading(category): brought.value_of(category) for category in CostCategory},
        opening=opening,
        closing=closing,
        entries=netted(entry for entry in entries if entry.day in month),
        adjustments=netted(changed),
        registered=_register(branch, month, closed),
        has_sales=sales.are_known(month),
        gaps=(*_stock_gaps(opening, closing), *purchases.gaps(month), *sales.gaps(month)),
    )


def stock_at_ends(opening: Valuation, closing: Valuation) -> Iterator[Entry]:
    """Opening less closing, item by item. An item that is unknown at either end is taken not to have changed."""
    unknown = opening.unknown.keys() | closing.unknown.keys()
    for valuation, source, sign in ((opening, Source.OPENING, 1), (closing, Source.CLOSING, -1)):
        for held in valuation.holdings:
            if held.value and held.item_id not in unknown:
                terms = {"ref": str(held.item_id), "heading": held.category.value, "label": f"Stock of {held.name}"}
                yield Entry(source=source, day=valuation.day, amount=sign * held.value, **terms)


def _stock_used(opening: Valuation, closing: Valuation) -> Iterator[Entry]:
    """Both ends are put on the last day, so that they net to one entry for each item."""
    for entry in stock_at_ends(opening, closing):
        yield entry.model_copy(update={"source": Source.CLOSING, "day": closing.day})


def _restated_stock(branch: Branch, closed: Sequence[Figures], restated: Valuation) -> Iterator[Entry]:
    """Stock that ends one closed month opens the next, so a change to it cancels out everywhere but at the two ends."""
    if not closed:
        return
    last = closed[-1]
    as_restated = list(_stock_used(last.opening, restated))
    yield from as_restated
    yield from (entry.negated() for entry in _stock_used(last.opening, last.closing))
    if len(closed) == 1:
        opening = value_stock(branch, last.opening.day, last.opening.listed_costs)
        for entry in (*_stock_used(opening, restated), *(entry.negated() for entry in as_restated)):
            yield entry.model_copy(update={"source": Source.OPENING, "day": opening.day})


def _register(branch: Branch, month: Month, closed: Sequence[Figures]) -> tuple[Registered, ...]:
    first = closed[0].first_day if closed else month.first
    standing = branch.invoices.in_force().filter(date__range=(first, month.last)).values_list("pk", flat=True)
    signs = Counter(standing)
    for figures in closed:
        signs.subtract({row.invoice_id: row.sign for row in figures.registered})
    return tuple(Registered(invoice_id=pk, sign=sign) for pk, sign in sorted(signs.items()) if sign)


def _stock_gaps(opening: Valuation, closing: Valuation) -> Iterator[str]:
    unchanged = "Whatever was bought of such an item counts as used."
    if names := some_of(held.name for pk, held in opening.unknown.items() if pk not in closing.unknown):
        yield f"The stock of {names} on {short_day(opening.day)} is unknown. {unchanged}"
    if closing.unknown:
        yield " ".join([*closing.gaps, unchanged])
