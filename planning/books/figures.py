"""A month's figures, in the form in which closing it stores them. A field that is added needs a default."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Self

from django.db import models

from engine.values import Frozen
from planning.books.months import Month
from planning.branches.models import Branch
from planning.branches.tax import TAX_SETTINGS
from planning.catalogue.models import Dish, Ingredient
from planning.reports.table import total
from planning.reports.valuation import Valuation


class Heading(models.TextChoices):
    """The items' cost categories, and what belongs to no item."""

    FOOD = "food"
    DRINK = "drink"
    PACKAGING = "packaging"
    CLEANING = "cleaning"
    FEES = "fees", "Fees and discounts"
    OTHER = "other", "Not stock"
    SALES = "sales", "Net sales"


COSTS = [heading for heading in Heading if heading != Heading.SALES]


class Source(models.TextChoices):
    DELIVERY = "delivery"
    RETURN = "return"
    WRITE_OFF = "write_off", "Claim written off"
    INVOICE = "invoice", "Only on an invoice"
    TAX = "tax", "Tax not reclaimed"
    TRANSFER = "transfer"
    SALES = "sales"
    OPENING = "opening", "Opening stock"
    CLOSING = "closing", "Closing stock"


class Entry(Frozen):
    source: Source
    day: date
    ref: str
    """Among those of its source and day. It stays the same when what it stands for is corrected."""
    heading: Heading
    label: str
    amount: Decimal
    """What it adds to the cost of goods, or to net sales."""

    def negated(self) -> Self:
        return self.model_copy(update={"amount": -self.amount})


def netted(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """One for each thing, by day, with the label that came first. What comes to nothing is left out."""
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.day, entry.source, entry.ref, entry.heading].append(entry)
    sums = (own[0].model_copy(update={"amount": sum_of(own)}) for _, own in sorted(groups.items()))
    return tuple(entry for entry in sums if entry.amount)


def sum_of(entries: Iterable[Entry], heading: Heading | None = None) -> Decimal:
    return total(entry.amount for entry in entries if heading in (None, entry.heading))


class Terms(Frozen):
    """The settings that a month is worked out by. A closed month keeps its own, so changing one adjusts nothing."""

    reclaims_tax: bool
    prices_include_tax: bool
    sales_tax_percent: Decimal
    dish_tax: dict[int, Decimal | None]
    headings: dict[int, Heading]
    """By item. One that was merged has that of the item that was kept."""

    @classmethod
    def now(cls, branch: Branch) -> Self:
        items = {pk: rest for pk, *rest in Ingredient.objects.values_list("pk", "cost_category", "merged_into")}

        def heading(pk: int) -> object:
            category, kept = items[pk]
            return heading(kept) if isinstance(kept, int) else category

        return cls(
            **{name: getattr(branch, name) for name in TAX_SETTINGS},
            dish_tax=dict(Dish.objects.values_list("pk", "tax_percent")),
            headings={pk: heading(pk) for pk in items},
        )

    def extended(self, later: "Terms") -> Self:
        """With the dishes and items that have been added since."""
        added = {"dish_tax": later.dish_tax | self.dish_tax, "headings": later.headings | self.headings}
        return self.model_copy(update=added)

    def as_branch(self) -> Branch:
        """For the functions in `planning.branches.tax`."""
        return Branch(**{name: getattr(self, name) for name in TAX_SETTINGS})


class Registered(Frozen):
    invoice_id: int
    sign: int = 1
    """-1 cancels one that a closed month holds, and that has been taken back since."""


class Figures(Frozen):
    first_day: date
    terms: Terms
    brought_forward: dict[Heading, Decimal]
    """The opening stock as the month before was closed with it. `opening` has what was entered since."""
    opening: Valuation
    closing: Valuation
    entries: tuple[Entry, ...]
    adjustments: tuple[Entry, ...]
    """What has changed in closed months, and is in no earlier month's figures."""
    registered: tuple[Registered, ...]
    has_sales: bool
    gaps: tuple[str, ...]

    @property
    def month(self) -> Month:
        return Month(self.first_day)
