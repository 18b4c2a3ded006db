"""All that is to be saved or pulled, what the freezer holds, and what else could go in."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from planning.freezer.moves import moved_today
from planning.plans.status import BranchStatus
from restock.web.freezer.tasks import FreezerTasks
from restock.web.request import BranchRequest
from restock.web.stock.stock_items import stock_items_of


@require_safe
def freezer(request: BranchRequest) -> HttpResponse:
    branch_status = BranchStatus(request.branch)
    stock_items = stock_items_of(request.branch, branch_status.supplies).values()
    fresh = [stock_item for stock_item in stock_items if stock_item.freezable]
    context = {
        "freezer": FreezerTasks(request.branch, branch_status),
        "frozen": [stock_item for stock_item in stock_items if stock_item.stock.frozen],
        "fresh": sorted(fresh, key=lambda stock_item: not stock_item.ingredient.frozen_life_days),
        "moved": moved_today(request.branch),
    }
    return render(request, "freezer/overview.html", context)
