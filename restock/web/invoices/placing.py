"""Saying which deliveries an invoice is for."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.invoices.comparison import Comparison
from planning.invoices.services.drafts import place_draft
from restock.web.invoices.invoice import find_draft
from restock.web.request import BranchRequest


def place(request: BranchRequest, pk: int) -> HttpResponse:
    draft = find_draft(request, pk)
    require(request.user, request.branch, Right.RECORD)
    comparison = Comparison(draft)
    if not (places := comparison.places):
        return redirect("invoice", pk)
    if request.method != "POST":
        context = {"draft": draft, "deliveries": places.deliveries[::-1], "orders": places.orders}
        return render(request, "invoices/place.html", context | {"place": comparison.place})
    ticked, named = request.POST.getlist("receipts"), request.POST.get("order")
    receipts = [each.receipts[0] for each in places.deliveries if str(each.receipts[0].pk) in ticked]
    order = next((each.order for each in places.orders if each.order and str(each.order.pk) == named), None)
    if not receipts and not order:
        raise RefusedError(_("Go back, and tick the deliveries that it is for."))
    place_draft(actor=request.user, draft=draft, receipts=receipts, order=order)
    return redirect("invoice", pk)
