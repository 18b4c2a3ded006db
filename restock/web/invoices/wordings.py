"""What ReStock remembers of each supplier's wording."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render

from planning.branches.access import Right, require
from planning.invoices.models import Wording
from planning.invoices.services.wordings import forget_wording
from restock.web.request import BranchRequest

ON_A_PAGE = 100


def wordings(request: BranchRequest) -> HttpResponse:
    known = Wording.objects.select_related("supplier", "ingredient", "offer__ingredient")
    if request.method == "POST":
        require(request.user, request.branch, Right.MANAGE)
        pk = request.POST.get("forget", "")
        if wording := known.filter(pk=pk).first() if pk.isdecimal() and len(pk) < 19 else None:
            forget_wording(actor=request.user, branch=request.branch, wording=wording)
            messages.success(request, f"Forgotten. “{wording}” is matched afresh next time.")
        return redirect(request.get_full_path())
    if search := request.GET.get("q", "").replace("\0", "").strip()[:100]:
        columns = ("description", "code", "supplier__name", "ingredient__name")
        known = known.filter(Q(*((f"{column}__icontains", search) for column in columns), _connector=Q.OR))
    page = Paginator(known.order_by("supplier__name", "description", "id"), ON_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "invoices/wordings.html", {"wordings": page, "search": search})
