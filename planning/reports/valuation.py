"""What the stock was worth as a day ended. The Stock value report and the month end both read it from here."""

from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from typing import Literal

from engine.values import Frozen
from planning.branches.fields import to_money
from planning.branches.models import Branch
from planning.branches.wording import some_of
from planning.catalogue.costing import Costs
from planning.catalogue.history import Edits
from planning.catalogue.models import CostCategory
from planning.ledger.stock import Stock, stock_after
from planning.reports.table import CHARTED, UNIT, Bars, Column, Headline, Period, Report, total, worth

METHOD = (
    "Each lot at what was paid for it, without tax, and the first to expire is used first. A prep, and what no "
    "delivery accounts for, is at the cheapest offers of that day. A count made before the next day's service and "
    "deliveries stands for that evening."
)


class Holding(Frozen):
    item_id: int
    name: str
    unit: str
    category: CostCategory
    quantity: Decimal | None
    basis: Literal["counted", "estimated", "below zero", "not counted", "sales missing"]
    value: Decimal | None = None
    """None is unknown."""
    past_date: Decimal = Decimal(0)
    counted_on: date | None = None


class Valuation(Frozen):
    day: date
    holdings: tuple[Holding, ...]
    """An item that is not among them had no stock."""
    listed_costs: dict[int, Decimal]
    """By item, the cost of a unit that was taken from the offers."""

    @property
    def unknown(self) -> dict[int, Holding]:
        return {held.item_id: held for held in self.holdings if held.value is None}

    def value_of(self, category: str | None = None, among: Iterable[int] | None = None) -> Decimal:
        """Of what is known."""
        chosen = None if among is None else set(among)
        own = (held for held in self.holdings if category in (None, held.category))
        return total(held.value for held in own if chosen is None or held.item_id in chosen)

    @property
    def gaps(self) -> list[str]:
        def named(*bases: str) -> str:
            return some_of(held.name for held in self.unknown.values() if held.basis in bases)

        sentences = {
            "The stock of {} is unknown and left out: count it.": named("not counted"),
            "The stock of {} is unknown and left out: enter the missing sales, or count it.": named("sales missing"),
            "The books are below zero for {}, which the total leaves out: count it.": named("below zero"),
            "The totals leave out {}, for lack of a price: add an offer.": named("counted", "estimated"),
        }
        return [sentence.format(names) for sentence, names in sentences.items() if names]


def value_stock(branch: Branch, day: date, listed_costs: Mapping[int, Decimal] | None = None) -> Valuation:
    """`listed_costs` are those of an earlier valuation of the day, so that edits to offers since then move nothing."""
    ended = branch.day_end(day)
    costs, retired = Costs.load(at=ended), Edits.since(ended, branch, "ingredient", "active")
    listed, holdings = dict(listed_costs or {}), []
    for pk, stock in stock_after(branch, day, costs.book).items():
        item = stock.ingredient
        # A merge moves the stock to the kept item, so the books of the other are right for every day.
        is_held = stock.counts if item.merged_into_id else retired.value_at(ended, pk, item.active)
        if not is_held or costs.book.passes_through(pk, ended) or stock.quantity == 0:
            continue
        if pk not in listed and any(lot.unit_cost is None for lot in stock.lots):
            listed |= {} if (cost := costs.of_unit(pk)) is None else {pk: cost}
        holdings.append(_holding(branch, stock, listed.get(pk), min(day, branch.calendar_day())))
    holdings.sort(key=lambda held: (-(held.value or 0), held.name))
    return Valuation(day=day, holdings=tuple(holdings), listed_costs=listed)


def _holding(branch: Branch, stock: Stock, listed_cost: Decimal | None, day: date) -> Holding:
    item, quantity = stock.ingredient, stock.quantity
    known = {"item_id": item.pk, "name": item.name, "unit": item.unit, "category": item.cost_category}
    known["counted_on"] = stock.counted_at and branch.business_day(stock.counted_at)
    if quantity is None:
        return Holding(**known, quantity=None, basis="sales missing" if stock.counts else "not counted")
    if quantity < 0:
        return Holding(**known, quantity=quantity, basis="below zero")
    values = [worth(lot.quantity, listed_cost if lot.unit_cost is None else lot.unit_cost) for lot in stock.lots]
    return Holding(
        **known,
        quantity=quantity,
        basis="estimated" if stock.estimated else "counted",
        value=None if None in values else to_money(total(values)),
        past_date=to_money(total(value for lot, value in zip(stock.lots, values, strict=True) if lot.use_by < day)),
    )


def stock_value(branch: Branch, period: Period) -> Report:
    """As the period's last day ended, or now if it has not."""
    return report_of(value_stock(branch, min(period.last, branch.today())), branch)


def report_of(valuation: Valuation, branch: Branch) -> Report:
    held = valuation.holdings
    categories = [category for category in CostCategory if any(one.category == category for one in held)]
    is_mixed = categories not in ([], [CostCategory.FOOD])
    largest = [one for one in held if one.quantity is not None][:CHARTED]
    return Report(
        columns=[
            Column("Ingredient"),
            UNIT,
            Column("In stock", "quantity"),
            Column("Figure is"),
            Column("Value", "money"),
            *[Column("Counts as")] * is_mixed,
        ],
        rows=[
            (one.name, one.unit, one.quantity, one.basis, one.value, *[one.category.label] * is_mixed) for one in held
        ]
        if largest
        else [],
        headlines=[
            Headline("Stock now" if valuation.day == branch.today() else "Stock that night", valuation.value_of()),
            *(Headline(category.label, valuation.value_of(category)) for category in categories if is_mixed),
            Headline("Of it, past its date", total(one.past_date for one in held)),
        ],
        bars=Bars("Where the money sits", [one.name for one in largest], {"Value": [one.value for one in largest]}),
        method=METHOD,
        if_empty="Nothing is known to be in stock. Start with a count.",
        gaps=" ".join(valuation.gaps),
    )
