"""The prep list, and what one tap on it does. Each tap answers with the list that it came from."""

from http import HTTPStatus

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import reswap, retarget

from planning.branches.access import Right, require
from planning.branches.errors import ConflictError, RefusedError
from planning.counting.usual import count_doubts
from planning.ledger.journal import Item
from planning.ledger.models import FactKind
from planning.ledger.notes import MISTAKE
from planning.ledger.services.batches import batch_outputs, record_listed_batch
from planning.ledger.services.prep_routines import set_routine
from planning.ledger.services.retractions import retract
from planning.ledger.services.stock import record_count
from planning.prep.made import MadeBatch
from planning.prep.selectors import prep_list_of
from restock.web.doubts import is_confirmed
from restock.web.forms import DayField, KeyedForm, form_page
from restock.web.freezer.tasks import FreezerTasks
from restock.web.prep import wording
from restock.web.prep.lookups import find_stocked_prep
from restock.web.request import BranchRequest
from restock.web.stock.forms import Quantity

PARTS = {"prep-today": "prep/today.html", "prep-list": "prep/parts/list.html"}


class TapForm(forms.Form):
    batches = forms.DecimalField(max_digits=9, decimal_places=2)
    day = DayField()
    last_batch = forms.IntegerField(min_value=0, max_value=2**62)


@require_safe
def page(request: BranchRequest) -> HttpResponse:
    template = "prep/parts/list.html" if request.htmx else "prep/list.html"
    return render(request, template, _lists(request))


@require_safe
def printable(request: BranchRequest) -> HttpResponse:
    return render(request, "prep/printable.html", _lists(request))


def old_address(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    return page(request)


@require_POST
def made(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    prep, form = find_stocked_prep(pk), TapForm(request.POST)
    if not form.is_valid():
        raise RefusedError(_("Nothing was saved. Reload the page and try again."))
    try:
        fact, is_new = record_listed_batch(actor=request.user, branch=request.branch, prep=prep, **form.cleaned_data)
    except ConflictError as error:
        messages.error(request, str(error))
        return _list_again(request, HTTPStatus.CONFLICT)
    batch = MadeBatch.of(batch_outputs(request.branch).get(fact=fact))
    if is_new:
        messages.success(request, wording.recorded(request.branch, batch))
    else:
        messages.info(request, wording.already_recorded(request.branch, batch))
    return _list_again(request)


@require_POST
def count(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    prep, form = find_stocked_prep(pk), KeyedForm(request.POST)
    form.fields["counted"] = Quantity(prep)
    if not form.is_valid() or form.cleaned_data["counted"] is None:
        unread = form.errors.get("counted")
        raise RefusedError(str(unread[0]) if unread else _("Type how much there is, or 0 if there is none."))
    items = [Item(prep, form.cleaned_data["counted"])]
    if not is_confirmed(form, count_doubts(request.branch, items)):
        return reswap(retarget(form_page(request, "parts/doubts.html", form), f"#prep-doubts-{pk}"), "innerHTML")
    record_count(actor=request.user, branch=request.branch, items=items, key=form.cleaned_data["key"])
    messages.success(request, wording.counted(items[0]))
    return _list_again(request)


@require_POST
def assume(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    set_routine(actor=request.user, branch=request.branch, prep=(prep := find_stocked_prep(pk)), assumed_made=True)
    request.branch.refresh_from_db()
    told = _("Batches of %(prep)s that nobody records are now assumed. You can turn that off in its recipe.")
    messages.success(request, told % {"prep": prep})
    return _list_again(request)


@require_POST
def undo(request: BranchRequest, pk: int) -> HttpResponse:
    fact = get_object_or_404(request.branch.facts, pk=pk, kind=FactKind.BATCH)
    retract(actor=request.user, branch=request.branch, facts=[fact], note=MISTAKE)
    messages.success(request, _("Undone. Its ingredients are back in stock."))
    return _list_again(request)


def _lists(request: BranchRequest) -> dict[str, object]:
    return {"prep_list": prep_list_of(request.branch), "freezer": FreezerTasks(request.branch)}


def _list_again(request: BranchRequest, status: HTTPStatus = HTTPStatus.OK) -> HttpResponse:
    if template := PARTS.get(request.htmx.target or ""):
        return render(request, template, {"prep_list": prep_list_of(request.branch)}, status=status)
    return redirect("prep")
