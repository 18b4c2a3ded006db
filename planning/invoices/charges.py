"""What an invoice bills beside its goods: delivery fees, and things that are not stock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from planning.invoices.identifying import Known
from planning.invoices.placing import Place
from planning.invoices.rows import Answer
from planning.invoices.selectors import invoices_for
from planning.orders.models import Receipt

ZERO = Decimal(0)


@dataclass(frozen=True)
class Charge:
    key: str
    lines: Sequence[Known]
    agreed: Decimal
    answers: Mapping[str, str]
    is_fee: bool

    @property
    def name(self) -> str:
        return ", ".join(dict.fromkeys(each.line.description for each in self.lines))

    @property
    def cost(self) -> Decimal:
        return sum((each.cost.net for each in self.lines), ZERO)

    @property
    def excess(self) -> Decimal:
        return max(ZERO, self.cost - self.agreed)

    @property
    def question(self) -> str:
        return f"charge/{self.key}/{self.excess:f}"

    @property
    def answer(self) -> Answer | None:
        """None while a fee above the agreed one waits for a manager."""
        if self.excess and (said := self.answers.get(self.question)) in (Answer.ACCEPT, Answer.CLAIM):
            return Answer(said)
        return None if self.excess and self.is_fee else Answer.ACCEPT

    @property
    def claimed(self) -> Decimal:
        return self.excess if self.answer == Answer.CLAIM else ZERO


def agreed_fees(place: Place, usual: Decimal) -> Decimal:
    """`usual` is the supplier's own fee, for goods that come with no order."""
    if place.order:
        return place.order.unpaid_fees
    return sum(map(agreed_fees_of, place.receipts), ZERO) if place.receipts else usual


def agreed_fees_of(receipt: Receipt) -> Decimal:
    """An order's fees are paid once, whichever of its deliveries and invoices they are on."""
    billed = receipt.fees if invoices_for(receipt).exists() else ZERO
    if not (order := receipt.order):
        return max(ZERO, max(receipt.fees, receipt.supplier.delivery_fee) - billed)
    first = order.receipts.in_force().earliest("fact__happened_at", "id")
    return max(ZERO, order.delivery_fee + order.emergency_fee - billed) if receipt == first else ZERO
