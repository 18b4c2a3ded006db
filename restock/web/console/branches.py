"""Every branch that a person has a role at, side by side."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from planning.reports.table import total
from restock.tools.reading.business import Business
from restock.web.request import BranchRequest


@require_safe
def overview(request: BranchRequest) -> HttpResponse:
    branches = [Business.of(branch) for branch in request.branches]
    takings = [business.takings_last_7_days for business in branches]
    context = {
        "branches": branches,
        "takings": None if set(takings) == {None} else total(takings),
        "incomplete": any(business.days_missing_sales for business in branches),
        "awaiting": total(business.plan_awaiting_approval for business in branches),
        "proposals": sum(business.proposals_waiting for business in branches),
    }
    return render(request, "console/branches.html", context)
