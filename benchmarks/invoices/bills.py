"""A known order, delivered in full, and the supplier's bill for it. Half of the bills have planted overcharges."""

import datetime
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from random import Random

from benchmarks.invoices.products import PRODUCTS, Product

BUYER = "The Copper Pot"


class Overcharge(StrEnum):
    PRICE = "a price above the agreed one"
    QUANTITY = "more billed than delivered"
    ARITHMETIC = "an amount above quantity × price"


@dataclass(frozen=True)
class Terms:
    """How one supplier bills."""

    supplier: str
    language: str
    rates: tuple[str, str]
    """Of tax, reduced and standard."""
    lines: tuple[int, int] = (5, 14)
    weighs: bool = False
    prices_units: bool = False
    """The price is of a unit in the case."""
    discounts: bool = False
    charges_delivery: bool = False
    includes_tax: bool = False


@dataclass(frozen=True)
class Billed:
    product: Product
    name: str
    code: str
    ordered: int
    agreed: Decimal
    """For a case, after any discount."""
    in_a_case: Decimal
    """How much of `quantity` makes one."""
    cases: int
    weight: Decimal | None
    quantity: Decimal
    """What the price multiplies: cases, units or weight."""
    price: Decimal
    discount: int
    amount: Decimal
    rate: Decimal
    overcharge: Overcharge | None


@dataclass(frozen=True)
class Bill:
    terms: Terms
    number: str
    order: str
    date: datetime.date
    lines: list[Billed]
    fee: Decimal

    @property
    def goods(self) -> Decimal:
        return sum((line.amount for line in self.lines), Decimal(0))

    @property
    def taxes(self) -> list[tuple[Decimal, Decimal, Decimal]]:
        """Each rate, with its net and its tax."""
        sums = {Decimal(self.terms.rates[1]): self.fee}
        for line in self.lines:
            sums[line.rate] = sums.get(line.rate, 0) + line.amount
        found = []
        for rate, amount in sorted(sums.items()):
            tax = cents(amount * rate / (100 + rate if self.terms.includes_tax else 100))
            found += [(rate, amount - tax if self.terms.includes_tax else amount, tax)] if amount else []
        return found

    @property
    def net(self) -> Decimal:
        return sum((net for _, net, _ in self.taxes), Decimal(0))

    @property
    def total(self) -> Decimal:
        return self.net + sum(tax for _, _, tax in self.taxes)


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def make(terms: Terms, random: Random) -> Bill:
    products = random.sample(PRODUCTS, random.randint(*terms.lines))
    planted = random.sample(products, random.choice((0, 0, 1, 2)))
    return Bill(
        terms,
        number=random.choice(("", "F", "INV-", "2026/")) + str(random.randint(10_000, 999_999)),
        order=f"PO-{random.randint(1000, 9999)}",
        date=datetime.date(2026, 1, 1) + datetime.timedelta(random.randrange(360)),
        lines=[
            _billed(product, terms, random.choice(list(Overcharge)) if product in planted else None, random)
            for product in products
        ],
        fee=Decimal(random.choice(("0", "7.50", "12.00")) if terms.charges_delivery else 0),
    )


def _billed(product: Product, terms: Terms, overcharge: Overcharge | None, random: Random) -> Billed:
    ordered = random.choice((1, 1, 1, 2, 2, 3, 4, 5, 6, 10, 12))
    cases = ordered + (max(1, ordered // 3) if overcharge is Overcharge.QUANTITY else 0)
    price = cents(product.price * random.randint(85, 120) / 100)
    in_a_case = product.size if product.weighed else Decimal(product.units)
    weight = None
    if product.weighed and terms.weighs:
        quantity = weight = cents(cases * in_a_case * random.randint(960, 1040) / 1000)
    elif terms.prices_units and not product.weighed:
        quantity = cases * in_a_case
    else:
        quantity, price, in_a_case = Decimal(cases), cents(price * in_a_case), Decimal(1)
    discount = random.choice((0, 0, 5, 10, 15)) if terms.discounts else 0
    agreed = cents(price * in_a_case * (100 - discount) / 100)
    if overcharge is Overcharge.PRICE:
        price = cents(price * random.randint(104, 115) / 100)
    amount = cents(quantity * price * (100 - discount) / 100)
    if overcharge is Overcharge.ARITHMETIC:
        amount += random.choice((1, 5, 9, 10))
    name, rate = product.names[terms.language], Decimal(terms.rates[product.standard_rate])
    code = str(random.randint(10_000, 999_999))
    return Billed(
        product,
        name,
        code,
        ordered,
        agreed,
        in_a_case,
        cases,
        weight,
        quantity,
        price,
        discount,
        amount,
        rate,
        overcharge,
    )
