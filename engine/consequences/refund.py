"""Money back on a customer order."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from engine.consequences.card import Card, Concern, Figure, Risk
from engine.consequences.phrases import cash_figure
from engine.consequences.replanning import Costing
from engine.consequences.week import Week
from engine.wording import Money


@dataclass(frozen=True)
class Bill:
    name: str
    contents: str
    paid: Decimal
    refunded: Decimal
    """By earlier refunds."""
    estimated: bool = False


def refund(week: Week, bill: Bill, amount: Decimal, money: Money) -> Costing:
    card = Card(
        title=f"Refund {money(amount)} on {bill.name}",
        terms=(bill.contents,),
        stake=amount,
        figures=(
            cash_figure(amount, money, "recorded here, and paid at the till"),
            Figure(key="paid", label="The guest paid", value=bill.paid, text=money(bill.paid)),
            Figure(key="refunded", label="Refunded before", value=bill.refunded, text=money(bill.refunded)),
            week.share_figure(amount, "of last week's"),
        ),
        warnings=(*_concerns(bill, amount, money), *week.size_concerns(amount, money)),
    )
    return Costing(card)


def _concerns(bill: Bill, amount: Decimal, money: Money) -> Iterator[Concern]:
    if amount + bill.refunded > bill.paid:
        total = f"With earlier refunds, {money(amount + bill.refunded)}" if bill.refunded else money(amount)
        message = f"{total} would go back, which is more than the {money(bill.paid)} that was paid."
        yield Concern(key="above_paid", risk=Risk.HIGH, message=message)
    elif bill.refunded:
        message = f"This ticket has had {money(bill.refunded)} refunded already."
        yield Concern(key="refunded_before", risk=Risk.MEDIUM, message=message)
    if bill.estimated:
        message = "The till gave no prices for this ticket, so what was paid is taken from the menu."
        yield Concern(key="estimated_bill", risk=Risk.MEDIUM, message=message)
