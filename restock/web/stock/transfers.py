"""Sending stock to another branch, and receiving it there."""

from collections.abc import Iterable
from decimal import Decimal

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from planning.branches import local
from planning.branches.access import Right, require
from planning.branches.models import Branch
from planning.ledger.journal import is_recorded
from planning.ledger.models import StockLine, Transfer, TransferArrival, TransferQuerySet
from planning.ledger.services.transfers import receive_transfer, send_transfer, transfer_doubts
from restock.web.doubts import is_confirmed
from restock.web.forms import KeyedForm, form_page, posted, refusals_on
from restock.web.request import BranchRequest
from restock.web.stock.forms import Quantity
from restock.web.stock.stock_items import StockItem, stock_items_of

PAST_SHOWN = 20


class SendForm(KeyedForm):
    def __init__(
        self, data: QueryDict | None, branch: Branch, stock_items: Iterable[StockItem], asked: QueryDict
    ) -> None:
        """`asked` is what a link fills in. Those items come first."""
        super().__init__(data, initial={name: asked[name] for name in asked if name != "key"})
        others = Branch.objects.exclude(pk=branch.pk)
        only = others[0] if len(others) == 1 else None
        self.fields["destination"] = forms.ModelChoiceField(
            others, label=pgettext("a branch", "To"), empty_label=_("Choose…"), initial=only
        )
        self.fields["note"] = forms.CharField(label=_("Note, if any"), required=False, max_length=200)
        self.rows = []
        for stock_item in stock_items:
            name = f"item-{stock_item.ingredient.pk}"
            # Something that ran out while the form was open is queried by name, rather than dropped unseen.
            if stock_item.stock.inventory.total > 0 or self.data.get(name):
                self.fields[name] = Quantity(stock_item.ingredient, label=str(stock_item.ingredient))
                self.rows.append((stock_item, self[name]))
        self.rows.sort(key=lambda row: row[1].name not in asked)


class ArrivalForm(forms.Form):
    def __init__(self, data: QueryDict | None, lines: Iterable[StockLine]) -> None:
        super().__init__(data)
        self.rows = []
        for line in lines:
            name = f"line-{line.pk}"
            self.fields[name] = Quantity(
                line.ingredient,
                label=str(line.ingredient),
                initial=local.figure(line.quantity),
                required=True,
                error_messages={"required": _("Say how much came. Type 0 for none.")},
            )
            self.rows.append((line, self[name]))


def transfers(request: BranchRequest) -> HttpResponse:
    own = transfers_of(request.branch).in_force().order_by("-sent__happened_at", "-id")
    context = {
        "groups": [
            (_("To receive"), own.on_the_way().filter(destination=request.branch)),
            (_("On the way there"), own.on_the_way().filter(sent__branch=request.branch)),
            (_("Received"), own.filter(arrivals__in=TransferArrival.objects.in_force())[:PAST_SHOWN]),
        ],
        "anything": own.exists(),
        "has_other_branches": Branch.objects.exclude(pk=request.branch.pk).exists(),
    }
    return render(request, "stock/transfers.html", context)


def send(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    form = SendForm(posted(request), request.branch, stock_items_of(request.branch).values(), request.GET)
    if form.is_valid():
        given = form.cleaned_data
        quantities = {stock_item.ingredient: given[field.name] or Decimal(0) for stock_item, field in form.rows}
        doubts = [] if is_recorded(request.branch, given["key"]) else transfer_doubts(request.branch, quantities)
        if is_confirmed(form, doubts):
            with refusals_on(form):
                sent = send_transfer(
                    actor=request.user,
                    branch=request.branch,
                    quantities=quantities,
                    beyond_the_books=bool(doubts),
                    **{name: given[name] for name in ("destination", "key", "note")},
                )
                messages.success(
                    request,
                    _("Sent. It joins the stock at %(branch)s when they receive it.") % {"branch": sent.destination},
                )
                return redirect("transfer", sent.pk)
    return form_page(request, "stock/transfer_send.html", form)


def transfer(request: BranchRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(transfers_of(request.branch), pk=pk)
    if request.method == "POST":
        require(request.user, request.branch, Right.RECORD)
    incoming = found.destination == request.branch
    form = ArrivalForm(posted(request) if incoming else None, found.sent.stock_lines.all())
    if form.is_valid():
        with refusals_on(form):
            arrived = {line.pk: form.cleaned_data[field.name] for line, field in form.rows}
            loss = receive_transfer(actor=request.user, transfer=found, arrived=arrived).loss
            lost = local.money(loss, request.branch.currency)
            messages.success(
                request, _("Received. %(lost)s was lost on the way.") % {"lost": lost} if loss else _("Received.")
            )
            return redirect("transfer", pk)
    return form_page(request, "stock/transfer.html", form, transfer=found, incoming=incoming)


def transfers_of(branch: Branch) -> TransferQuerySet:
    own = Transfer.objects.filter(Q(destination=branch) | Q(sent__branch=branch))
    related = own.select_related("destination", "sent__branch", "sent__author")
    return related.prefetch_related("sent__stock_lines__ingredient", "arrivals__received__retraction")
