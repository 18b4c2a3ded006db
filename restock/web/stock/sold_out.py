"""Marking a dish as sold out for today."""

from uuid import uuid4

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from planning.branches.access import Right, require
from planning.catalogue.models import Dish
from planning.ledger.models import FactKind
from planning.ledger.services.sales import record_sold_out
from restock.web.request import BranchRequest
from restock.web.stock.entries import entered_today
from restock.web.stock.forms import posted_key


def dishes(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    entries = entered_today(request.branch, FactKind.SOLD_OUT)
    gone = {line.dish_id for fact in entries for line in fact.dish_lines.all()}
    on_sale = sorted(Dish.objects.filter(active=True).exclude(pk__in=gone), key=lambda dish: dish.sort_key)
    context = {"dishes": on_sale, "entries": entries, "key": uuid4().hex}
    return render(request, "stock/sold_out.html", context)


@require_POST
def mark(request: BranchRequest, pk: int) -> HttpResponse:
    dish = get_object_or_404(Dish, pk=pk, active=True)
    record_sold_out(actor=request.user, branch=request.branch, dishes=[dish], key=f"{posted_key(request)}/{pk}")
    messages.success(request, _("%(dish)s is sold out for today.") % {"dish": dish})
    return redirect("sold-out")
