"""Correcting a delivery on the form that received it, or taking it back."""

from decimal import Decimal

from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect

from planning.branches.access import Right, require
from planning.branches.wording import money
from planning.ledger.corrections import latest_version
from planning.orders.arrivals import Arrival
from planning.orders.bills import bill_of
from planning.orders.doubts import delivery_doubts
from planning.orders.holds import require_not_held
from planning.orders.models import Credit, Receipt
from planning.orders.services.delivery_corrections import correct_delivery, lines_without, take_back_delivery
from restock.web.correcting import CorrectionForm, announce, is_past_correcting, reason_to_take_back
from restock.web.doubts import is_confirmed
from restock.web.forms import all_valid, form_page, posted, refusals_on
from restock.web.orders.arrivals import ArrivalForm, LineForm, typed_for
from restock.web.orders.delivery_form import DeliveryForm, OrderDeliveryForm
from restock.web.orders.items import Range, Rows, doubts_about
from restock.web.request import BranchRequest


class UnorderedCorrectionForm(CorrectionForm, DeliveryForm):
    pass


class OrderCorrectionForm(CorrectionForm, OrderDeliveryForm):
    pass


def correct(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    branch, data = request.branch, posted(request)
    receipt = get_object_or_404(branch.receipts.select_related("supplier", "order", "fact"), pk=pk)
    if is_past_correcting(request, receipt.fact):
        return redirect("delivery", latest_version(receipt.fact).receipt.pk)
    require_not_held(receipt)
    if (reason := reason_to_take_back(request)) is not None:
        take_back_delivery(actor=request.user, receipt=receipt, reason=reason)
        expected = f" Order {receipt.order.number} is expected again." if receipt.order else ""
        announce(request, f"Taken back.{expected}", receipt.fact)
        return redirect("delivery", pk)

    choices = Range(receipt.supplier, branch.currency)
    choices.include(receipt.lines.all())
    unordered = [typed_for(Arrival.as_recorded(came), choices) for came in receipt.lines.filter(order_line=None)]
    form, lines = _form(data, receipt), _line_forms(data, choices, receipt)
    rows = Rows(ArrivalForm, data, choices, initial=unordered)
    if all_valid([form, *lines, *rows.filled]):
        parts = [*lines, *(row for row in rows.filled if row.arrival.goods.packs or row.arrival.billed_packs)]
        arrivals, typed = [arrival for part in parts if (arrival := part.as_it_stands())], form.cleaned_data
        fees = typed["fees"] or Decimal(0)
        if is_confirmed(form, [*delivery_doubts(branch, arrivals, receipt.order, fees), *doubts_about(parts)]):
            with refusals_on(form):
                new = correct_delivery(
                    actor=request.user,
                    receipt=receipt,
                    arrivals=arrivals,
                    fees=fees,
                    seen=form.stamp if isinstance(form, OrderDeliveryForm) else None,
                    **{name: typed[name] for name in ("key", "invoice", "at", "note", "reason")},
                )
                announce(request, f"Corrected. {money(bill_of(new).to_pay, branch.currency)} to pay.", new.fact)
                return redirect("delivery", new.pk)
    context = {"order": receipt.order, "supplier": receipt.supplier, "is_open": True, "lines": lines, "rows": rows}
    credits = Credit.objects.in_force().filter(line__receipt=receipt).order_by("id")
    return form_page(request, "orders/correct_delivery.html", form, receipt=receipt, credits=credits, **context)


def _form(data: QueryDict | None, receipt: Receipt) -> DeliveryForm:
    form = OrderCorrectionForm(data, receipt.order) if receipt.order else UnorderedCorrectionForm(data)
    form.initial = {**form.initial, "invoice": receipt.invoice, "fees": receipt.fees or None, "note": receipt.fact.note}
    form.fields["fees"].widget.attrs["placeholder"] = "none"
    form.fields["at"].help_text = "Leave it empty to keep the time that it has."
    return form


def _line_forms(data: QueryDict | None, choices: Range, receipt: Receipt) -> list[LineForm]:
    """The lines that it brought, then those of the order that are still to come."""
    if not receipt.order:
        return []
    today, came = receipt.branch.today(), {line.order_line_id: line for line in receipt.lines.all()}
    forms = []
    for line in lines_without(receipt):
        forms.append(form := LineForm(data, choices, line, today=today, later=False))
        form.start_from(came[line.pk])
    others = receipt.order.lines.filter(packs_to_come__gt=0).exclude(pk__in=[form.line.pk for form in forms])
    shown = [line for line in others if data is None or f"line{line.pk}-packs" in data]
    return forms + [LineForm(data, choices, line, today=today, later=True) for line in shown]
