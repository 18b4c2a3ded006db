"""How fast things really go, against the recipes, and what to do about it."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from planning.branches.access import Right, require
from planning.catalogue.models import Ingredient
from planning.plans.services.real_use import adopt_real_use, set_as_written
from planning.plans.use_findings import use_findings
from restock.web.request import BranchRequest


@require_safe
def overview(request: BranchRequest) -> HttpResponse:
    findings = use_findings(request.branch)
    context = {
        "clear": [found for found in findings if found.is_clear],
        "switched_off": [found for found in findings if found.use.as_written],
        "others": [found for found in findings if not (found.is_clear or found.use.as_written)],
    }
    return render(request, "stock/real_use.html", context)


@require_POST
def switch(request: BranchRequest, pk: int) -> HttpResponse:
    item, as_written = get_object_or_404(Ingredient, pk=pk), "as_written" in request.POST
    set_as_written(actor=request.user, branch=request.branch, ingredient=item, as_written=as_written)
    if as_written:
        messages.success(request, _("Plans buy %(item)s for what the recipes say.") % {"item": item})
    else:
        messages.success(request, _("Plans buy %(item)s for what its counts show.") % {"item": item})
    return redirect("stock-item", pk)


@require_POST
def adopt(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    item = get_object_or_404(Ingredient, pk=pk)
    try:
        percent = int(request.POST.get("percent", ""))
    except ValueError as error:
        raise BadRequest("percent takes a whole number") from error
    adopt_real_use(actor=request.user, branch=request.branch, ingredient=item, percent=percent)
    if percent > 0:
        messages.success(
            request, _("Your recipes now take %(percent)s%% more %(item)s.") % {"percent": percent, "item": item}
        )
    else:
        messages.success(
            request, _("Your recipes now take %(percent)s%% less %(item)s.") % {"percent": -percent, "item": item}
        )
    return redirect("stock-item", pk)
