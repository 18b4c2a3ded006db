"""A manager makes one of the six changes, and sees its card before deciding."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from planning.branches.access import Right, require
from planning.proposals.parties import By
from planning.proposals.services.proposing import propose
from restock.web.forms import form_page, posted, refusals_on
from restock.web.proposals import forms
from restock.web.request import BranchRequest

FORMS: dict[str, type[forms.ChangeForm]] = {
    "price": forms.PriceForm,
    "menu": forms.MenuForm,
    "stock": forms.CorrectionForm,
    "order": forms.PurchaseForm,
    "refund": forms.RefundForm,
    "shift": forms.ShiftForm,
}


def make(request: BranchRequest, name: str) -> HttpResponse:
    if name not in FORMS:
        raise Http404
    require(request.user, request.branch, Right.MANAGE)
    form = FORMS[name](posted(request), branch=request.branch, query=request.GET)
    if form.is_valid():
        with refusals_on(form):
            reason, key = form.cleaned_data["reason"], form.cleaned_data["key"]
            made = propose(branch=request.branch, payload=form.payload(), reason=reason, key=key, by=By(request.user))
            return redirect("proposal", made.pk)
    return form_page(request, "proposals/by_hand.html", form, name=name)


urlpatterns = [path("proposals/new/<slug:name>/", make, name="proposal-new")]
