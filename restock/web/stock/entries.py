"""Today's quick entries, and taking one back."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from planning.branches.models import Branch
from planning.ledger.models import Fact, FactKind
from planning.ledger.notes import MISTAKE
from planning.ledger.services.retractions import retract
from restock.web.request import BranchRequest

PAGES: dict[str, str] = {
    FactKind.WASTE: "waste",
    FactKind.SOLD_OUT: "sold-out",
    FactKind.BATCH: "prep",
    FactKind.COUNT: "stock",
    FactKind.FREEZE: "freezer",
    FactKind.THAW: "freezer",
}


def entered_today(branch: Branch, kind: FactKind) -> QuerySet[Fact]:
    facts = branch.facts.in_force().filter(kind=kind, day=branch.today()).select_related("author")
    return facts.prefetch_related("stock_lines__ingredient", "dish_lines__dish").order_by("-id")


@require_POST
def undo(request: BranchRequest, pk: int) -> HttpResponse:
    fact = get_object_or_404(request.branch.facts, pk=pk, kind__in=PAGES)
    retract(actor=request.user, branch=request.branch, facts=[fact], note=MISTAKE)
    messages.success(request, _("Undone."))
    return redirect(PAGES[fact.kind])
