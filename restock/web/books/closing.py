"""Closing a month, reopening it, and stating its sales."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from planning.books.cost_of_goods import CostOfGoods
from planning.books.figures import Heading, sum_of
from planning.books.month_end import figures_of
from planning.books.sales import stated_sales
from planning.books.services import closing as services
from planning.books.unmatched import warnings_of
from planning.branches.access import Right, require
from planning.branches.wording import money
from restock.web.books.months import ChosenMonth
from restock.web.correcting import reason_to_take_back
from restock.web.doubts import is_confirmed
from restock.web.forms import form_page, posted, refusals_on
from restock.web.money_boxes import MoneyFigure
from restock.web.request import BranchRequest

# Discounts and what is not on the menu move the till's figure by less than this. A slipped digit moves it by more.
FAR = 2


class CloseForm(forms.Form):
    seen = forms.CharField(max_length=64)


class SalesForm(forms.Form):
    net = MoneyFigure(
        "Net sales", required=False, help_text="Without tax and tips, after discounts and refunds. Empty goes back."
    )


def close(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    chosen, form = ChosenMonth(request), CloseForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            services.close_month(actor=request.user, branch=request.branch, month=chosen.month, **form.cleaned_data)
            messages.success(request, f"{chosen.month} is closed. Its figures will not change.")
            return chosen.back_to("books")
    if chosen.closing or chosen.obstacle:
        messages.warning(request, f"{chosen.month} is closed already." if chosen.closing else chosen.obstacle)
        return chosen.back_to("books")
    figures = figures_of(request.branch, chosen.month)
    warnings = warnings_of(request.branch, figures)
    context = {"cost": CostOfGoods.of(figures), "warnings": warnings, "stamp": services.stamp_of(figures, warnings)}
    return form_page(request, "books/close.html", form, chosen=chosen, **context)


@require_POST
def reopen(request: BranchRequest, pk: int) -> HttpResponse:
    closing = get_object_or_404(request.branch.closings, pk=pk)
    services.reopen_month(actor=request.user, closing=closing, reason=reason_to_take_back(request) or "")
    messages.success(request, f"That closing of {closing.month} is taken back.")
    return redirect(reverse("books", query={"month": closing.month.slug}))


def sales(request: BranchRequest) -> HttpResponse:
    require(request.user, branch := request.branch, Right.MANAGE)
    chosen = ChosenMonth(request)
    form = SalesForm(posted(request), initial={"net": stated_sales(branch).get(chosen.month)})
    if form.is_valid():
        net, held = form.cleaned_data["net"], sum_of(figures_of(branch, chosen.month).entries, Heading.SALES)
        is_far = net is not None and held > 0 and not held / FAR < net < held * FAR
        doubt = f"ReStock has {money(held, branch.currency)} of net sales for {chosen.month}."
        if is_confirmed(form, [doubt] * is_far):
            with refusals_on(form):
                services.state_sales(actor=request.user, branch=branch, month=chosen.month, net=net)
                closed = f" {chosen.month} is closed, so any difference is an adjustment in the open month."
                messages.success(request, "Saved." + closed * bool(chosen.closing))
                return chosen.back_to("books")
    return form_page(request, "books/sales.html", form, chosen=chosen)
