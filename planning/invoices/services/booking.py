"""Receiving a delivery from its invoice, and booking a draft. Each does what the page showed, or nothing."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planning.branches.access import Right
from planning.branches.currency import money_step
from planning.branches.edits import validate
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.models import User
from planning.branches.revisions import acting, audit, lock_every_branch
from planning.branches.wording import money
from planning.invoices import deliveries, offers
from planning.invoices.charges import agreed_fees_of
from planning.invoices.comparison import STOCK, Comparison
from planning.invoices.differences import differences_of
from planning.invoices.identifying import Known, kept_item
from planning.invoices.models import Draft, Invoice, InvoiceLine, Kind, State
from planning.invoices.netting import shares
from planning.invoices.refunds import refunds_of
from planning.invoices.rows import Answer, Row
from planning.invoices.selectors import invoices_for
from planning.invoices.services.drafts import require_open
from planning.invoices.services.wordings import remember
from planning.orders.claim_causes import FEE_TOO_HIGH, NOT_AGREED
from planning.orders.models import Receipt, ReceiptLine
from planning.orders.services.credits import claim_charge, settle_credit
from planning.orders.services.receiving import receive_delivery

ZERO = Decimal(0)
CHANGED = gettext_lazy(
    "Nothing was saved: this invoice or its delivery changed while you had it open. Look at it again."
)


def why_not_bookable(comparison: Comparison) -> str:
    """A sentence, or "" if a manager can book it now."""
    draft = comparison.draft
    if comparison.is_repeat:
        return _("%(draft)s is here already.") % {"draft": draft}
    if not comparison.is_understood:
        return _("Answer the questions about this invoice first.")
    if not draft.date:
        return _("Give the invoice's date first.")
    if comparison.waits_for_the_rest:
        return _("It bills goods that are still to come. Book it when they have, or take them off the order.")
    if unanswered := [each for each in differences_of(comparison) if each.is_open]:
        return _("Choose what to do about “%(title)s”.") % {"title": unanswered[0].title}
    return ""


def receive_from_invoice(*, actor: User, draft: Draft, seen: str, at: datetime | None = None) -> Receipt:
    """Stock goes in at the agreed prices, and the draft waits for a manager. Doing it twice changes nothing."""
    with acting(actor, branch := draft.branch, Right.RECORD):
        draft.refresh_from_db()
        if repeated := draft.receipts.in_force().filter(fact__key__endswith=f"/{seen}").first():
            return repeated
        comparison = _as_seen(draft, seen)
        if not comparison.is_at_the_door or not comparison.is_understood:
            raise RefusedError(_("There is nothing to receive from this invoice as it stands."))
        # The revision makes it a new request, if the same delivery was received before and taken back.
        receipt = _receive(actor, comparison, f"invoice/{draft.pk}/{branch.revision}/{seen}", at, as_billed=False)
        draft.save()
        return receipt


@transaction.atomic
def book_invoice(*, actor: User, draft: Draft, seen: str, at: datetime | None = None) -> Invoice:
    """Goods that have not been received go into stock, as having come `at`. Doing it twice changes nothing."""
    lock_every_branch()
    with acting(actor, branch := draft.branch, Right.MANAGE):
        draft.refresh_from_db()
        if booked := draft.invoices.in_force().first():
            return booked
        comparison = _as_seen(draft, seen)
        if cause := why_not_bookable(comparison):
            raise RefusedError(cause)
        invoice = _Booking(actor, comparison).carry_out(at)
        draft.state = State.BOOKED
        draft.save()
        summary = f"Booked {invoice}: {money(invoice.total, branch.currency)}"
        audit(branch, actor=actor, action="invoice.book", summary=summary, detail={"id": draft.pk})
        return invoice


def _as_seen(draft: Draft, seen: str) -> Comparison:
    require_open(draft)
    if (comparison := Comparison(draft)).stamp != seen:
        raise ConflictError(str(CHANGED))
    return comparison


def _receive(actor: User, comparison: Comparison, key: str, at: datetime | None, *, as_billed: bool) -> Receipt:
    draft, order = comparison.draft, comparison.place.order
    assert draft.supplier
    number = deliveries.free_number(Receipt(branch=draft.branch, supplier=draft.supplier), draft.number)
    receipt = receive_delivery(
        actor=actor,
        branch=draft.branch,
        supplier=draft.supplier,
        order=order,
        arrivals=comparison.arrivals(as_billed=as_billed),
        invoice=number,
        fees=comparison.fees_to_pay if as_billed else None,
        key=key,
        at=at,
    )
    remember(draft.supplier, comparison.known)
    draft.is_placed, draft.order = True, order
    # What came is now on the delivery.
    draft.answers = {
        name: said for name, said in draft.answers.items() if not name.startswith(("came/", "rest/", STOCK))
    }
    draft.receipts.set([receipt])
    return receipt


class _Booking:
    def __init__(self, actor: User, comparison: Comparison) -> None:
        self.actor, self.comparison, self.draft, self.branch = actor, comparison, comparison.draft, comparison.branch
        self.key = f"invoice/{self.draft.pk}/book-{self.draft.invoices.count()}"
        self.undo: dict[str, list[Any]] = defaultdict(list)
        self.receipts: list[Receipt] = []
        self.receipt_lines: dict[str, ReceiptLine] = {}
        """By the key of the row."""

    def carry_out(self, at: datetime | None) -> Invoice:
        comparison, draft = self.comparison, self.draft
        assert draft.supplier
        accepted = [row for row in comparison.rows if row.parts and row.price_answer == Answer.ACCEPT]
        # Before the deliveries change, since correcting one may itself put an offer back.
        new_terms = {offer: offers.terms_of(row, offer) for row in accepted if (offer := offers.offer_to_update(row))}
        claims = [charge for charge in comparison.charges if charge.claimed]
        if comparison.is_at_the_door:
            self._receive(at)
        else:
            remember(draft.supplier, comparison.known)
            self._correct_deliveries()
        for charge in claims:
            reason = f"{charge.name}: {FEE_TOO_HIGH if charge.agreed else NOT_AGREED}"
            claim_charge(self.branch, self.receipts[-1], charge.claimed, reason)
            self.undo["charges"].append({"receipt": self.receipts[-1].pk, "amount": charge.claimed, "reason": reason})
        self.undo["offers"] = [offers.accept(self.branch, self.actor, *edit) for edit in new_terms.items()]
        return self._write(list(self._lines()))

    def _receive(self, at: datetime | None) -> None:
        comparison = self.comparison
        order, unbooked = comparison.place.order, comparison.arrivals(as_billed=False)
        fees = order.unpaid_fees if order else ZERO
        self.receipts = [receipt := _receive(self.actor, comparison, self.key, at, as_billed=True)]
        self.receipt_lines = dict(zip((row.key for row in comparison.rows), receipt.lines.all(), strict=True))
        lines = {n: deliveries.figures_of(unbooked[n]) for n, row in enumerate(comparison.rows) if row.parts}
        self.undo["deliveries"].append({"receipt": receipt.pk, "lines": lines, "fees": receipt.fees - fees})

    def _correct_deliveries(self) -> None:
        comparison = self.comparison
        billed = [row for row in comparison.rows if row.parts]
        own = {
            receipt: [row for row in billed if _receipt_id(row) == receipt.pk] for receipt in comparison.place.receipts
        }
        # A delivery of which it bills nothing is left to another invoice.
        receipts = [receipt for receipt, rows in own.items() if rows] or list(comparison.place.receipts[-1:])
        fees = comparison.fees_to_pay
        for receipt in receipts:
            is_last = receipt == receipts[-1]
            share = fees if is_last else min(fees, agreed_fees_of(receipt))
            fees -= share
            self._correct(receipt, own[receipt], [row for row in billed if is_last and not row.expected], share)
        if receipts:
            self.draft.is_placed, self.draft.order = True, None
            self.draft.receipts.set(self.receipts)

    def _correct(self, receipt: Receipt, rows: list[Row], extra: list[Row], fees: Decimal) -> None:
        before, tomorrow = list(receipt.lines.all()), self.comparison.tomorrow
        places = {before.index(row.came): row for row in rows if row.came}
        new = deliveries.restate(
            receipt,
            actor=self.actor,
            changed={place: row.as_billed(tomorrow) for place, row in places.items()},
            added=[row.as_billed(tomorrow) for row in extra],
            # Until an invoice is booked for it, a delivery's fees are only those that were expected.
            fees=fees + (receipt.fees if invoices_for(receipt).exists() else ZERO),
            number=self.draft.number,
            key=f"{self.key}/{receipt.pk}",
            reason=f"As billed: {self.draft}",
        )
        places |= dict(enumerate(extra, len(before)))
        after = list(new.lines.all())
        self.receipts.append(new)
        self.receipt_lines |= {row.key: after[place] for place, row in places.items() if place < len(after)}
        was = {n: deliveries.figures_of(deliveries.as_stored(before[n])) if n < len(before) else {} for n in places}
        self.undo["deliveries"].append({"receipt": new.pk, "lines": was, "fees": new.fees - receipt.fees})

    def _lines(self) -> Iterator[InvoiceLine]:
        """Claims are settled last, since the invoice may itself have raised them."""
        comparison, sign = self.comparison, -1 if self.draft.is_credit else 1
        split: dict[int, list[InvoiceLine]] = defaultdict(list)
        for row in comparison.rows:
            came = self.receipt_lines.get(row.key)
            for part in row.parts:
                links = {"receipt_line": came, "receipt": came and came.receipt}
                split[part.known.line.pk].append(_line(part.known, part.net, part.tax, **links))
        split |= self._settle()
        receipt = self.receipts[-1] if self.receipts else None
        for known in comparison.known:
            whole = _line(known, known.cost.net, known.cost.tax, receipt=receipt if known.cost.net > 0 else None)
            for line in split.get(known.line.pk) or [whole]:
                line.net, line.tax = line.net * sign, line.tax * sign
                yield line
        if rounding := comparison.netted.rounding:
            yield InvoiceLine(kind=Kind.OTHER, description="Rounding", net=rounding * sign, tax=ZERO)

    def _settle(self) -> dict[int, list[InvoiceLine]]:
        refunds, lines = refunds_of(self.draft, self.comparison.known), defaultdict(list)
        for n, settling in enumerate(refunds.settlings):
            known, claim = settling.known, settling.claim
            settlement = settling.entered or settle_credit(
                actor=self.actor,
                credit=claim,
                value=settling.amount,
                reference=self.draft.number,
                key=f"{self.key}/{n}",
            )
            if not settling.entered:
                self.undo["settlements"].append(settlement.pk)
            line = _line(known, settling.amount.copy_sign(known.cost.net), ZERO, settlement=settlement)
            line.receipt = claim.line.receipt
            if not claim.is_for_a_charge:
                line.kind, line.receipt_line, line.ingredient = Kind.GOODS, claim.line, kept_item(claim.line.ingredient)
            lines[known.line.pk].append(line)
        for known in refunds.lines:
            parts = lines[known.line.pk]
            if rest := known.cost.net - sum(part.net for part in parts):
                parts.append(_line(known, rest, ZERO))
            for part, tax in zip(parts, shares(known.cost.tax, [p.net for p in parts], money_step()), strict=True):
                part.tax = tax
        return lines

    def _write(self, lines: list[InvoiceLine]) -> Invoice:
        draft, netted = self.draft, self.comparison.netted
        printed = (netted.comes_to if draft.total is None else draft.total) * (-1 if draft.is_credit else 1)
        invoice = Invoice(
            branch=self.branch,
            draft=draft,
            net=sum(line.net for line in lines),
            tax=sum(line.tax for line in lines),
            foreign_total=printed if draft.currency else None,
            actor=self.actor,
            booked_at=self.branch.now(),
            undo_json=self.undo,
            **{name: getattr(draft, name) for name in ("supplier", "is_credit", "number", "invoice_key")},
            **{name: getattr(draft, name) for name in ("date", "due", "currency")},
        )
        validate(invoice)
        invoice.save()
        for line in lines:
            line.invoice = invoice
        InvoiceLine.objects.bulk_create(lines)
        return invoice


def _receipt_id(row: Row) -> int | None:
    return row.came.receipt_id if row.came else None


def _line(known: Known, net: Decimal, tax: Decimal, **links: object) -> InvoiceLine:
    return InvoiceLine(
        kind=known.kind,
        description=known.line.description,
        ingredient=known.item if known.is_sure else None,
        net=net,
        tax=tax,
        tax_rate=known.cost.rate,
        **links,
    )
