"""Suppliers' invoices and credit notes."""

import datetime
from decimal import Decimal
from typing import Literal

from django.db.models import Prefetch, Q
from pydantic import Field

from engine.values import Frozen
from planning.branches.currency import places_of
from planning.invoices.models import Draft, Invoice, State
from planning.invoices.selectors import WAITING
from restock.tools.contract import AtBranch, Caller, Search
from restock.tools.replies import Page, Paged

STATES = {"all": (*WAITING, State.BOOKED), "waiting": WAITING, "booked": (State.BOOKED,)}


class InvoiceQuery(AtBranch, Paged):
    which: Literal["all", "waiting", "booked"] = "all"
    search: Search = Field("", description="Part of a supplier's name or of a number.")


class Billed(Frozen):
    invoice_id: int
    state: State
    is_credit_note: bool
    supplier: str | None
    number: str
    date: datetime.date | None
    due: datetime.date | None
    currency: str
    net: Decimal | None
    tax: Decimal | None
    total: Decimal | None


def list_invoices(caller: Caller, asked: InvoiceQuery) -> Page[Billed]:
    """Suppliers' invoices and credit notes, newest first. Credits are negative. Only booked figures were checked."""
    branch = caller.branch(asked)

    def read(draft: Draft) -> Billed:
        booked = next(iter(draft.invoices.all()), None)
        currency = branch.currency if booked else draft.currency or branch.currency
        printed = draft.total and round(draft.total, places_of(currency)) * (-1 if draft.is_credit else 1)
        return Billed(
            invoice_id=draft.pk,
            state=State(draft.state),
            is_credit_note=draft.is_credit,
            supplier=draft.supplier.name if draft.supplier else None,
            number=draft.number,
            date=draft.date,
            due=draft.due,
            currency=currency,
            net=booked.net if booked else None,
            tax=booked.tax if booked else None,
            total=booked.total if booked else printed,
        )

    named = Q(supplier__name__icontains=asked.search) | Q(number__icontains=asked.search)
    drafts = branch.invoice_drafts.filter(named, state__in=STATES[asked.which]).select_related("supplier")
    drafts = drafts.defer("reading_json").prefetch_related(Prefetch("invoices", Invoice.objects.in_force()))
    return Page[Billed].of(drafts.order_by("-id"), asked, read)
