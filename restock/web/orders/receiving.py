"""Receiving a delivery, with or without an order, and looking at it afterwards."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.access import Right, require
from planning.catalogue.models import Supplier
from planning.invoices.comparison import drafts_awaiting
from planning.invoices.selectors import drafts_for
from planning.ledger.journal import is_recorded
from planning.orders.bills import bill_of
from planning.orders.counted_deliveries import counts_that_may_hold
from planning.orders.doubts import delivery_doubts, not_due_doubt
from planning.orders.models import COMMITTED, Credit, PurchaseOrder
from planning.orders.selectors import changed_offers, orders_due, returnable
from planning.orders.services.receiving import receive_delivery
from restock.web.doubts import is_confirmed
from restock.web.forms import all_valid, form_page, posted, refusals_on
from restock.web.orders.arrivals import ArrivalForm, line_forms
from restock.web.orders.delivery_form import DeliveryForm, OrderDeliveryForm
from restock.web.orders.items import Range, Rows, doubts_about
from restock.web.orders.lookups import ask_for_supplier, chosen_supplier, find_order
from restock.web.request import BranchRequest


def receive(request: BranchRequest, number: int) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    order, data = find_order(request, number), posted(request)
    is_open = order.status in COMMITTED
    if data is None and not is_open:
        messages.info(request, _("Nothing is expected on order %(number)s.") % {"number": number})
        return redirect("order", number)
    choices = Range(order.supplier, request.branch.currency)
    form, lines, rows = (
        OrderDeliveryForm(data, order),
        line_forms(data, choices, order),
        Rows(ArrivalForm, data, choices),
    )
    saved = _save(request, form, [*lines, *rows.filled], order.supplier, order, form.stamp)
    context = {"order": order, "supplier": order.supplier, "is_open": is_open, "lines": lines, "rows": rows}
    context["invoices"] = drafts_awaiting(order) if data is None else []
    return saved or form_page(request, "orders/receive.html", form, **context)


def receive_without_order(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    branch, data = request.branch, posted(request)
    if not (supplier := chosen_supplier(request)):
        return ask_for_supplier(request, _("Who delivered?"))
    form, rows = DeliveryForm(data), Rows(ArrivalForm, data, Range(supplier, branch.currency))
    saved = _save(request, form, rows.filled, supplier)
    due = orders_due(branch, by=branch.today()).filter(supplier=supplier)
    return saved or form_page(request, "orders/receive.html", form, supplier=supplier, rows=rows, due=due, is_open=True)


def delivery(request: BranchRequest, pk: int) -> HttpResponse:
    receipt = get_object_or_404(request.branch.receipts.select_related("supplier", "order", "fact__author"), pk=pk)
    lines, fact = receipt.lines.select_related("ingredient", "order_line__ingredient"), receipt.fact
    context = {
        "receipt": receipt,
        "fact": fact,
        "bill": bill_of(receipt),
        "invoices": drafts_for(receipt),
        "lines": [(line, not fact.is_retracted and returnable(line)) for line in lines],
        "credits": Credit.objects.in_force().filter(line__receipt=receipt).order_by("id"),
        "changed": [line for line in changed_offers(request.branch) if line.receipt_id == pk],
    }
    return render(request, "orders/delivery.html", context)


def _save(
    request: BranchRequest,
    form: DeliveryForm,
    parts: Sequence[ArrivalForm],
    supplier: Supplier,
    order: PurchaseOrder | None = None,
    seen: str | None = None,
) -> HttpResponse | None:
    arrivals = [arrival for part in parts if (arrival := part.as_it_stands())]
    form.ask_about(request.branch, counts_that_may_hold(request.branch, arrivals, order))
    if not all_valid([form, *parts]):
        return None
    # A second tap, or a form that someone has overtaken, is the service's to answer.
    is_new = not is_recorded(request.branch, form.cleaned_data["key"]) and not (order and seen != order.stamp)
    if is_new:
        doubts = [*delivery_doubts(request.branch, arrivals, order, form.cleaned_data["fees"]), *doubts_about(parts)]
        if not is_confirmed(form, [not_due_doubt(order, arrivals) if order else "", *doubts]):
            return None
    with refusals_on(form):
        receipt = receive_delivery(
            actor=request.user,
            branch=request.branch,
            supplier=supplier,
            order=order,
            arrivals=arrivals,
            seen=seen,
            at=form.cleaned_data["counted"],
            **{name: form.cleaned_data[name] for name in ("key", "invoice", "fees", "note")},
        )
        messages.success(
            request,
            _("Received, and in stock. %(amount)s to pay.")
            % {"amount": local.money(bill_of(receipt).to_pay, request.branch.currency)},
        )
        return redirect("delivery", receipt.pk)
    return None
