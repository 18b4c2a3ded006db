"""Correcting this branch's end of a transfer, or taking it back."""

from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.access import Right, require
from planning.ledger.corrections import latest_version
from planning.ledger.journal import Item
from planning.ledger.models import Transfer, TransferArrival
from planning.ledger.services import transfer_corrections as corrections
from planning.ledger.services.transfers import quantities_in, transfer_doubts
from restock.web.correcting import CorrectionForm, announce, is_past_correcting, reason_to_take_back
from restock.web.doubts import is_confirmed
from restock.web.forms import form_page, posted, refusals_on
from restock.web.request import BranchRequest
from restock.web.stock.forms import Quantity
from restock.web.stock.transfers import ArrivalForm, transfers_of

TEMPLATE = "stock/transfer_correct.html"


class SentForm(CorrectionForm):
    def __init__(self, data: QueryDict | None, transfer: Transfer) -> None:
        super().__init__(data)
        self.rows = []
        for item, quantity in quantities_in(transfer.sent).items():
            name, missing = f"item-{item.pk}", {"required": _("Say how much went. Type 0 for none.")}
            options = {"label": str(item), "required": True, "error_messages": missing}
            self.fields[name] = Quantity(item, initial=local.figure(quantity), **options)
            self.rows.append((Item(item, quantity), self[name]))


class ArrivedForm(CorrectionForm, ArrivalForm):
    pass


def correct_sent(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    transfer = get_object_or_404(transfers_of(request.branch), pk=pk, sent__branch=request.branch)
    if is_past_correcting(request, transfer.sent):
        return redirect("transfer", latest_version(transfer.sent).transfer.pk)
    if (reason := reason_to_take_back(request)) is not None:
        corrections.take_back_transfer(actor=request.user, transfer=transfer, reason=reason)
        announce(request, _("Taken back."), transfer.sent)
        return redirect("transfer", pk)
    form = SentForm(posted(request), transfer)
    if form.is_valid():
        typed = form.cleaned_data
        quantities = {was.ingredient: typed[field.name] for was, field in form.rows}
        more = {was.ingredient: typed[field.name] - was.quantity for was, field in form.rows}
        if is_confirmed(form, transfer_doubts(request.branch, more)):
            with refusals_on(form):
                new = corrections.correct_transfer(
                    actor=request.user,
                    transfer=transfer,
                    quantities=quantities,
                    key=typed["key"],
                    reason=typed["reason"],
                )
                announce(request, _("Corrected."), new.sent)
                return redirect("transfer", new.pk)
    return form_page(request, TEMPLATE, form, transfer=transfer, incoming=False)


def correct_arrived(request: BranchRequest, pk: int) -> HttpResponse:
    """`pk` is the arrival's, so that a form that was opened on an earlier one cannot overwrite its correction."""
    require(request.user, request.branch, Right.MANAGE)
    arrival = get_object_or_404(TransferArrival, pk=pk, transfer__destination=request.branch)
    transfer = arrival.transfer
    if is_past_correcting(request, arrival.received):
        return redirect("transfer", latest_version(transfer.sent).transfer.pk)
    if (reason := reason_to_take_back(request)) is not None:
        corrections.take_back_arrival(actor=request.user, arrival=arrival, reason=reason)
        announce(request, _("Taken back. It is on its way again."), arrival.received)
        return redirect("transfer", transfer.pk)
    form = ArrivedForm(posted(request), transfer.sent.stock_lines.order_by("id"))
    came = corrections.arrived_by_line(transfer, arrival.received)
    form.initial = {field.name: local.figure(came[line.pk]) for line, field in form.rows}
    if form.is_valid():
        with refusals_on(form):
            typed = form.cleaned_data
            arrived = {line.pk: typed[field.name] for line, field in form.rows}
            new = corrections.correct_arrival(
                actor=request.user, arrival=arrival, arrived=arrived, key=typed["key"], reason=typed["reason"]
            )
            announce(request, _("Corrected."), new.received)
            return redirect("transfer", transfer.pk)
    return form_page(request, TEMPLATE, form, transfer=transfer, incoming=True)
