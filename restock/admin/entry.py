"""The pages on which facts are entered and taken back."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from planning.branches.access import Right, require
from planning.house.models import Refund
from planning.house.services.refunds import take_back_refund
from planning.ledger.services.retractions import retract
from restock.admin.entry_forms import EntryForm, SalesEntry
from restock.web.doubts import is_confirmed
from restock.web.forms import form_page, posted, refusals_on
from restock.web.request import BranchRequest


class ReasonForm(forms.Form):
    note = forms.CharField(label="Why is it wrong?", max_length=500)


def sales_from_stock(request: BranchRequest) -> HttpResponse:
    """The sheet as cooks reach it: in their language, and leading back to Stock."""
    return enter(request, SalesEntry, back="stock")


def enter(request: BranchRequest, kind: type[EntryForm], back: str = "admin:index") -> HttpResponse:
    """`?day=` fills in the day."""
    require(request.user, request.branch, Right.RECORD)
    initial = {"day": request.GET["day"]} if "day" in request.GET else {}
    form = kind(posted(request), actor=request.user, branch=request.branch, initial=initial)
    if form.is_valid() and is_confirmed(form, form.doubtful_figures()) and _carried_out(form, form.record):
        messages.success(request, _("%(sheet)s saved. The plan is being checked against it.") % {"sheet": form.title})
        return redirect(back)
    return form_page(request, "admin/records/sheet.html", form, back=back)


def take_back(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    fact, form = get_object_or_404(request.branch.facts, pk=pk), ReasonForm(posted(request))
    if _carried_out(
        form, lambda: retract(actor=request.user, branch=request.branch, facts=[fact], note=form.cleaned_data["note"])
    ):
        messages.success(request, f"Taken back: {fact}. It stays on record, and no longer counts.")
        return redirect("admin:ledger_fact_changelist")
    return form_page(request, "admin/records/take_back.html", form, fact=fact)


def take_refund_back(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    refund, form = get_object_or_404(Refund, order__branch=request.branch, pk=pk), ReasonForm(posted(request))
    if _carried_out(
        form, lambda: take_back_refund(actor=request.user, refund=refund, reason=form.cleaned_data["note"])
    ):
        messages.success(request, f"Taken back: {refund}. It stays on record, and no longer counts.")
        return redirect("admin:house_refund_changelist")
    return form_page(request, "admin/records/take_back_refund.html", form, refund=refund)


def _carried_out(form: forms.Form, act: Callable[[], object]) -> bool:
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            act()
    return form.is_valid()
