"""What was bought, on the day that the goods came.

A delivery counts at what is payable for the goods that were kept, whether or not its invoice has come. An invoice
then adds only what the delivery does not hold already. So a claim is no cost unless it is written off, and the
credit note that settles it takes nothing off.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import cached_property

from planning.books.figures import Entry, Heading, Source, Terms
from planning.books.months import Month
from planning.books.paperwork import Paperwork
from planning.branches.fields import to_money
from planning.branches.models import Branch
from planning.branches.tax import cost_to_kitchen
from planning.branches.wording import some_of
from planning.invoices.models import Kind
from planning.ledger.models import FactKind, StockLine
from planning.orders.models import Credit, ReceiptLine, number_key
from planning.reports.table import Period

ZERO = Decimal(0)


def heading_of(terms: Terms, kind: str, item_id: int | None) -> Heading:
    """Goods that nobody has matched to an item are food, as an item is until someone says otherwise."""
    if item_id:
        return terms.headings[item_id]
    return {Kind.GOODS: Heading.FOOD, Kind.OTHER: Heading.OTHER}.get(Kind(kind), Heading.FEES)


class Purchases:
    """Of the months that `terms` are given for, which follow each other."""

    def __init__(self, branch: Branch, terms: Mapping[Month, Terms]) -> None:
        self._branch, self._terms, self._period = branch, terms, Period(min(terms).first, max(terms).last)
        self._days, self._paper = (self._period.first, self._period.last), Paperwork(branch)

    def entries(self) -> Iterator[Entry]:
        parts = (self._delivered, self._returned, self._claimed, self._invoiced, self._credited_by_hand, self._moved)
        return (entry for part in parts for entry in part() if entry)

    def gaps(self, month: Month) -> Iterator[str]:
        if names := some_of({name: None for day, *_, name, cost in self._transfers if day in month and cost is None}):
            yield f"Transfers of {names} had no price, and are left out."
        invoiced = {line.delivery for line in self._paper.lines}
        waiting = {
            own.supplier_id for own in self._paper.deliveries.values() if own.day in month and own not in invoiced
        }
        if waiting and not self._terms[month].reclaims_tax:
            yield "The tax on a delivery is unknown, and left out, until its invoice is booked."
        loose = (line for line in self._paper.lines if line.lacks_delivery and line.day in month)
        if names := some_of({line.label: None for line in loose if line.supplier_id in waiting}):
            yield (
                f"{names} may be counted twice: it has no delivery, and a delivery from that supplier has no invoice. "
                "If they belong together, take the invoice back and match them."
            )

    def _entry(
        self,
        source: Source,
        day: date,
        ref: object,
        label: str,
        amount: Decimal,
        item_id: int | None,
        kind: str = Kind.FEE,
    ) -> Entry | None:
        if not amount or day not in self._period:
            return None
        heading = heading_of(self._terms[Month.of(day)], kind, item_id)
        return Entry(source=source, day=day, ref=str(ref), heading=heading, label=label, amount=to_money(amount))

    def _delivered(self) -> Iterator[Entry | None]:
        deliveries = self._paper.deliveries
        lines = ReceiptLine.objects.filter(receipt__branch=self._branch, receipt__fact__day__range=self._days)
        fees = ((own.pk, None, own.fees) for own in set(deliveries.values()))
        for receipt_id, item_id, amount in (*lines.values_list("receipt", "ingredient", "payable"), *fees):
            if (own := deliveries.get(receipt_id)) and own.pk == receipt_id:
                yield self._entry(Source.DELIVERY, own.day, own.ref, own.label, amount, item_id)

    def _returned(self) -> Iterator[Entry | None]:
        returns = Credit.objects.in_force().filter(returned__branch=self._branch, returned__day__range=self._days)
        columns = ("returned__day", "line__receipt__supplier", "line__receipt__supplier__name", "line__ingredient")
        for day, supplier_id, supplier, item_id, amount in returns.values_list(*columns, "amount"):
            yield self._entry(Source.RETURN, day, supplier_id, f"Returned to {supplier}", -amount, item_id)

    @cached_property
    def _claims(self) -> list[Credit]:
        claims = Credit.objects.in_force().filter(line__receipt__branch=self._branch).order_by("id")
        return list(claims.select_related("line__receipt__supplier").prefetch_related("settlements__reversal"))

    def _claimed(self) -> Iterator[Entry | None]:
        """A delivery leaves out the goods and fees that are claimed. It never held the lines that are not stock."""
        others = [line for line in self._paper.lines if line.delivery and line.kind == Kind.OTHER]
        for claim in self._claims:
            item_id: int | None = claim.line.ingredient_id
            kind, supplier = Kind.GOODS, claim.line.receipt.supplier
            if claim.is_for_a_charge:
                came = self._paper.deliveries.get(claim.line.receipt_id)
                own = (one for one in others if one.delivery == came and claim.reason.startswith(f"{one.description}:"))
                line = next(own, None)
                item_id, kind = (line.item_id, Kind.OTHER) if line else (None, Kind.FEE)
                if line and came:
                    yield self._entry(Source.INVOICE, came.day, line.ref, line.label, -claim.amount, item_id, kind)
            for part in claim.settlements_in_force:
                if part.written_off:
                    day, label = self._branch.business_day(part.at), f"Claim on {supplier} written off"
                    yield self._entry(Source.WRITE_OFF, day, supplier.pk, label, part.amount, item_id, kind)

    def _invoiced(self) -> Iterator[Entry | None]:
        """Booking an invoice writes its goods and fees to the delivery, so they are not counted again here."""
        taxed = {month: terms.as_branch() for month, terms in self._terms.items()}
        for line in self._paper.lines:
            day = line.delivery.day if line.delivery else line.day
            if day in self._period:
                is_counted = line.settlement_id or (line.delivery and line.kind in (Kind.GOODS, Kind.FEE))
                tax = cost_to_kitchen(taxed[Month.of(day)], ZERO, line.tax)
                for source, amount in ((Source.INVOICE, ZERO if is_counted else line.net), (Source.TAX, tax)):
                    yield self._entry(source, day, line.ref, line.label, amount, line.item_id, line.kind)

    def _credited_by_hand(self) -> Iterator[Entry | None]:
        """A credit note that was booked with no claim, and then entered on one by its number, is one credit."""
        by_hand: dict[tuple[int, str], Decimal] = defaultdict(Decimal)
        for claim in self._claims:
            for part in claim.settlements_in_force:
                by_hand[claim.line.receipt.supplier_id, number_key(part.reference)] += part.amount * (
                    not part.written_off
                )
        given = [line for line in self._paper.lines if line.is_credit and line.key and line.net < 0]
        for line in sorted(given, key=lambda line: not line.settlement_id):
            amount = min(-line.net, by_hand[line.supplier_id, line.key])
            by_hand[line.supplier_id, line.key] -= amount
            if not line.settlement_id:
                yield self._entry(Source.INVOICE, line.day, line.ref, line.label, amount, line.item_id, line.kind)

    @cached_property
    def _transfers(self) -> list[tuple[date, str, str, int, str, Decimal | None]]:
        """The branch that receives one bears what is lost on the way, so it is charged for all that was sent."""
        facts = self._branch.facts.in_force().filter(day__range=self._days)
        columns, to = ("ingredient", "ingredient__name", "cost"), "fact__transfer__destination"
        sent = StockLine.objects.filter(fact__in=facts.filter(kind=FactKind.TRANSFER_OUT))
        out = sent.values_list("fact__day", to, f"{to}__name", *columns)
        came = StockLine.objects.filter(fact__transfer__arrivals__received__in=facts.filter(kind=FactKind.TRANSFER_IN))
        into = came.values_list(
            "fact__transfer__arrivals__received__day", "fact__branch", "fact__branch__name", *columns
        )
        return [
            *(
                (day, f"to/{at}", f"Sent to {other}", pk, name, cost and -cost)
                for day, at, other, pk, name, cost in out
            ),
            *((day, f"from/{at}", f"Received from {other}", pk, name, cost) for day, at, other, pk, name, cost in into),
        ]

    def _moved(self) -> Iterator[Entry | None]:
        for day, ref, label, item_id, _, cost in self._transfers:
            yield self._entry(Source.TRANSFER, day, ref, label, cost or ZERO, item_id)
