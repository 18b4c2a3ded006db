"""Purchases that wait under Orders for a second approver."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from planning.orders.services.second_approval import approve_held_purchase, drop_held_purchase, hold_purchase
from restock.web.request import BranchRequest


def hold(request: BranchRequest, **terms: Any) -> HttpResponse:
    if not hold_purchase(actor=request.user, branch=request.branch, **terms).closed_at:
        messages.info(request, "That is one of two approvals. Another manager or an owner must give the second.")
    return redirect("orders")


@require_POST
def approve(request: BranchRequest, pk: int) -> HttpResponse:
    approve_held_purchase(actor=request.user, held=get_object_or_404(request.branch.held_purchases, pk=pk))
    messages.success(request, _("Approved. The plan counts on it, and will not buy it again."))
    return redirect("orders")


@require_POST
def drop(request: BranchRequest, pk: int) -> HttpResponse:
    held = get_object_or_404(request.branch.held_purchases, pk=pk)
    drop_held_purchase(actor=request.user, held=held)
    messages.success(
        request, _("Dropped. If it was agreed with %(supplier)s, tell them.") % {"supplier": held.supplier}
    )
    return redirect("orders")
