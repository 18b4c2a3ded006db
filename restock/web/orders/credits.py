"""Sending goods back, and following each claim until it is settled."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planning.branches import local
from planning.branches.access import Right, require
from planning.ledger.journal import is_recorded
from planning.orders.doubts import return_doubt, settlement_doubts
from planning.orders.models import Credit, ReceiptLine
from planning.orders.selectors import open_credits, returnable
from planning.orders.services.credits import return_goods, settle_credit
from restock.web.doubts import is_confirmed
from restock.web.forms import FigureField, KeyedForm, form_page, posted, refusals_on
from restock.web.money_boxes import MoneyFigure
from restock.web.request import BranchRequest


class ReturnForm(KeyedForm):
    quantity = FigureField(gettext_lazy("How much goes back"))
    reason = forms.CharField(label=gettext_lazy("What is wrong with it"), max_length=200)


class SettlementForm(KeyedForm):
    value = MoneyFigure(gettext_lazy("Amount"))
    reference = forms.CharField(label=gettext_lazy("Credit note number"), required=False, max_length=60)


def claims(request: BranchRequest) -> HttpResponse:
    owed = open_credits(request.branch)
    return render(request, "orders/credits.html", {"credits": owed, "total": sum(credit.owed for credit in owed)})


def claim(request: BranchRequest, pk: int) -> HttpResponse:
    credit = get_object_or_404(Credit, line__receipt__branch=request.branch, pk=pk)
    if request.POST:
        require(request.user, request.branch, Right.MANAGE)
    form = SettlementForm(posted(request), initial={"value": credit.owed})
    written_off = "write_off" in request.POST
    if form.is_valid() and _is_believed(form, credit, written_off=written_off):
        with refusals_on(form):
            settle_credit(actor=request.user, credit=credit, written_off=written_off, **form.cleaned_data)
            left = local.money(credit.owed, request.branch.currency)
            messages.success(
                request,
                _("Saved. %(left)s is still owed.") % {"left": left} if credit.owed else _("That claim is settled."),
            )
            return redirect("credits")
    return form_page(request, "orders/credit.html", form, credit=credit, receipt=credit.line.receipt)


def send_back(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    line = get_object_or_404(ReceiptLine, receipt__branch=request.branch, pk=pk)
    form = ReturnForm(posted(request))
    form.fields["quantity"].label = _("How much goes back, in %(unit)s") % {
        "unit": local.unit_word(line.ingredient.unit, 2)
    }
    if form.is_valid() and (
        is_recorded(request.branch, form.cleaned_data["key"])
        or is_confirmed(form, [return_doubt(line, form.cleaned_data["quantity"])])
    ):
        with refusals_on(form):
            credit = return_goods(actor=request.user, line=line, **form.cleaned_data)
            owed = local.money(credit.amount, request.branch.currency)
            terms = {"supplier": line.receipt.supplier, "owed": owed}
            messages.success(
                request,
                _("Taken out of stock. %(supplier)s owes %(owed)s.") % terms,
            )
            return redirect("delivery", line.receipt_id)
    return form_page(request, "orders/return.html", form, line=line, left=returnable(line))


def _is_believed(form: SettlementForm, credit: Credit, *, written_off: bool) -> bool:
    """A second tap is not held against what the first one saved."""
    typed = form.cleaned_data
    doubts = settlement_doubts(credit, typed["value"], typed["reference"], written_off=written_off)
    return credit.settlements.filter(key=typed["key"]).exists() or is_confirmed(form, doubts)
