"""Receiving a delivery from its invoice, and booking it."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from planning.branches import local
from planning.branches.access import Right, require
from planning.catalogue.plausibility import terms_doubts
from planning.invoices.comparison import Comparison
from planning.invoices.models import Draft, State
from planning.invoices.rows import Answer
from planning.invoices.services.booking import book_invoice, receive_from_invoice
from planning.orders.counted_deliveries import counts_that_may_hold
from planning.orders.doubts import delivery_doubts, not_due_doubt
from restock.web.doubts import is_confirmed
from restock.web.forms import refusals_on
from restock.web.invoices.invoice import find_draft, page
from restock.web.orders.delivery_form import DeliveryForm
from restock.web.request import BranchRequest

# An invoice this far from today more likely has its year misread, or its day taken for its month.
DAYS_AHEAD, DAYS_BEHIND = 7, 180


class FinishingForm(DeliveryForm):
    key = invoice = fees = note = None  # type: ignore[assignment]
    seen = forms.CharField(max_length=64)


@require_POST
def receive(request: BranchRequest, pk: int) -> HttpResponse:
    draft = find_draft(request, pk)
    require(request.user, request.branch, Right.RECORD)
    if _is_ready(form := FinishingForm(request.POST), draft, is_booking=False):
        with refusals_on(form):
            receive_from_invoice(actor=request.user, draft=draft, **_terms(form))
            messages.success(request, _("Received, and in stock. The invoice waits to be booked."))
            return _back(request, pk)
    return page(request, find_draft(request, pk), form)


@require_POST
def book(request: BranchRequest, pk: int) -> HttpResponse:
    draft = find_draft(request, pk)
    require(request.user, request.branch, Right.MANAGE)
    if _is_ready(form := FinishingForm(request.POST), draft, is_booking=True):
        with refusals_on(form):
            book_invoice(actor=request.user, draft=draft, **_terms(form))
            messages.success(
                request, _("Booked, and the goods are in stock.") if "receives" in request.POST else _("Booked.")
            )
            return _back(request, pk)
    return page(request, find_draft(request, pk), form)


def _terms(form: FinishingForm) -> dict[str, Any]:
    return {"seen": form.cleaned_data["seen"], "at": form.cleaned_data["counted"]}


def _back(request: BranchRequest, pk: int) -> HttpResponse:
    address = reverse("invoice", args=[pk])
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)


def _is_ready(form: FinishingForm, draft: Draft, *, is_booking: bool) -> bool:
    """A second tap, or a page that someone has overtaken, is the service's to answer."""
    comparison, branch, doubts = Comparison(draft), draft.branch, []
    if draft.state != State.OPEN or form.data.get("seen") != comparison.stamp or not comparison.is_understood:
        return form.is_valid()
    if comparison.is_at_the_door:
        arrivals, order = comparison.arrivals(as_billed=False), comparison.place.order
        form.ask_about(branch, counts_that_may_hold(branch, arrivals, order))
        doubts += [not_due_doubt(order, arrivals) if order else "", *delivery_doubts(branch, arrivals, order, None)]
    if is_booking:
        for row in comparison.rows:
            if row.parts and row.price_answer == Answer.ACCEPT:
                terms = replace(row.goods, pack_size=row.pack_size, pack_price=row.pack_price)
                doubts += terms_doubts(row.item, terms, branch.currency, before=row.agreed)
        if draft.date and not -DAYS_BEHIND <= (draft.date - branch.today()).days <= DAYS_AHEAD:
            doubts.append(_("It is dated %(day)s.") % {"day": local.full_day(draft.date)})
    return form.is_valid() and is_confirmed(form, doubts)
