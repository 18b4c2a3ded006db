"""The invoices that wait, and those that are booked or discarded."""

from uuid import uuid4

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from planning.invoices.models import State
from planning.invoices.reading import limits
from planning.invoices.selectors import waiting_drafts
from planning.orders.models import number_key
from restock.web.invoices.adding import MOST_AT_ONCE
from restock.web.request import BranchRequest

ON_A_PAGE = 30


def invoices(request: BranchRequest) -> HttpResponse:
    branch = request.branch
    waiting = list(waiting_drafts(branch).defer("reading_json").prefetch_related("files"))
    booked = branch.invoices.in_force().select_related("supplier").order_by("-date", "-id")
    numbers = [draft.invoice_key for draft in waiting if draft.invoice_key]
    seen: set[tuple[int | None, bool, str]] = set(
        booked.filter(invoice_key__in=numbers).values_list("supplier", "is_credit", "invoice_key")
    )
    rows = []
    for draft in waiting:
        number = (draft.supplier_id, draft.is_credit, draft.invoice_key)
        rows.append((draft, bool(draft.supplier_id and draft.invoice_key) and number in seen))
        seen.add(number)
    context = {"waiting": rows, "is_reading": any(draft.state == State.READING for draft in waiting)}
    if request.htmx:
        return render(request, "invoices/parts/waiting.html", context)
    if search := request.GET.get("q", "").replace("\0", "").strip()[:100]:
        by_number = Q(invoice_key__contains=key) if (key := number_key(search)) else Q()
        booked = booked.filter(Q(supplier__name__icontains=search) | by_number)
    discarded = branch.invoice_drafts.filter(state=State.DISCARDED).select_related("supplier").defer("reading_json")
    context |= {
        "booked": Paginator(booked, ON_A_PAGE).get_page(request.GET.get("page")),
        "search": search,
        "discarded": discarded.order_by("-id")[:ON_A_PAGE],
        "limits": {
            "files": MOST_AT_ONCE,
            "megabytes": limits.MOST_BYTES // limits.MEGABYTE,
            "pages": limits.MOST_PAGES,
        },
        "key": uuid4().hex,
    }
    return render(request, "invoices/list.html", context)
