"""The label for a batch's tub."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from planning.ledger.services.batches import batch_outputs
from planning.prep.made import MadeBatch
from restock.web.request import BranchRequest


@require_safe
def label(request: BranchRequest, pk: int) -> HttpResponse:
    batch = MadeBatch.of(get_object_or_404(batch_outputs(request.branch), fact=pk))
    return render(request, "prep/label.html", {"batch": batch})
