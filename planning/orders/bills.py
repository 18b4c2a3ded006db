"""What a delivery was billed at, what is claimed back, and what is to pay. Every page takes them from here."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from planning.orders.models import Receipt

# With these, the bills of a list of deliveries take no further query.
BILL_ROWS = (
    "lines__credits__returned__retraction",
    "lines__credits__cancellation",
    "lines__credits__settlements__reversal",
)


@dataclass(frozen=True)
class Bill:
    billed: Decimal
    """The invoice, with its fees."""
    claimed: Decimal
    """Credited or still owed. What was written off is claimed no longer."""
    written_off: Decimal
    to_pay: Decimal
    """For the goods that were kept, the fees, and what was written off."""

    @property
    def billed_ahead(self) -> Decimal:
        """For goods that are left to a later delivery, and paid for with it."""
        return max(Decimal(0), self.billed - self.claimed - self.to_pay)

    @property
    def billed_before(self) -> Decimal:
        """On the invoice of an earlier delivery."""
        return max(Decimal(0), self.to_pay + self.claimed - self.billed)


def bill_of(receipt: Receipt) -> Bill:
    lines = receipt.lines.all()
    credits = [credit for line in lines for credit in line.credits.all() if credit.is_in_force]
    written_off = _sum(part.amount for credit in credits for part in credit.settlements_in_force if part.written_off)
    returned = _sum(credit.amount for credit in credits if credit.returned_id)
    disputed = _sum(credit.amount for credit in credits if credit.is_for_a_charge)
    return Bill(
        billed=receipt.fees + disputed + _sum(line.billed for line in lines),
        claimed=_sum(credit.amount for credit in credits) - written_off,
        written_off=written_off,
        to_pay=receipt.payable - returned + written_off,
    )


def _sum(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, Decimal(0))
