"""The count sheet. static/js/counting.js keeps what is typed on the phone, and exchanges it with `sync`."""

from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from pydantic import TypeAdapter, ValidationError

from planning.branches import local
from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.branches.models import Branch
from planning.branches.wording import plain
from planning.catalogue.models import Ingredient
from planning.catalogue.services import save_kitchen_unit
from planning.counting.measures import all_measures
from planning.counting.models import Figure as SheetFigure
from planning.counting.services import Intake, Typed, enter_figures, finish_count, first_typed_at
from planning.counting.sheet import CountSheet, IngredientTotal, ParsedFigure, lately_recorded
from planning.counting.variances import findings_of
from restock.web.forms import FigureField
from restock.web.request import BranchRequest
from restock.web.stock.forms import posted_key

TYPED = TypeAdapter(list[Typed])


class UnitForm(forms.Form):
    name = forms.CharField()
    quantity = FigureField("Size")


def sheet(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    current = CountSheet(request.branch)
    measures = {
        pk: [(name, plain(size)) for name, size in own.items()] for pk, own in all_measures(request.branch).items()
    }
    reminders = _reminders(current)
    # As text, since a template takes several times as long to write a number.
    places = [
        (
            section,
            [
                (f"{section.area_id or 0}-{item.pk}", item, local.unit_word(item.unit, 2), reminders.get(item.pk))
                for item in section.ingredients
            ],
        )
        for section in current.sections
    ]
    context = {
        "sections": current.sections,
        "places": places,
        "opening": {"measures": measures, **_state(request.branch, current, request.branch.now())},
    }
    return render(request, "stock/sheet.html", context)


def printable(request: BranchRequest) -> HttpResponse:
    measures, current = all_measures(request.branch), CountSheet(request.branch)
    reminders = _reminders(current)
    sections = [
        (section, [(item, measures.get(item.pk, {}), reminders.get(item.pk)) for item in section.ingredients])
        for section in current.sections
    ]
    return render(request, "stock/printable.html", {"sections": sections})


@require_POST
def sync(request: BranchRequest) -> HttpResponse:
    """Takes a list of figures, which may be empty, and answers with the whole sheet."""
    try:
        typed = TYPED.validate_json(request.body)
    except ValidationError as error:
        raise RefusedError(
            _("The figures could not be read: %(cause)s. Reload the page.") % {"cause": error.errors()[0]["msg"]}
        ) from error
    since = first_typed_at(typed, request.branch.now())
    intake = enter_figures(actor=request.user, branch=request.branch, typed=typed) if typed else Intake()
    return JsonResponse(asdict(intake) | _state(request.branch, CountSheet(request.branch), since))


@require_POST
def define_unit(request: BranchRequest, pk: int) -> HttpResponse:
    ingredient, form = get_object_or_404(Ingredient, pk=pk), UnitForm(request.POST)
    if not form.is_valid() or not form.cleaned_data["quantity"]:
        raise RefusedError(
            _("Say how many %(unit)s that is, as a number above zero such as 2.5.")
            % {"unit": local.unit_word(ingredient.unit, 2)}
        )
    save_kitchen_unit(
        actor=request.user, branch=request.branch, ingredient=ingredient, unit=ingredient.unit, **form.cleaned_data
    )
    return HttpResponse(status=204)


@require_POST
def finish(request: BranchRequest) -> HttpResponse:
    try:
        stocktake = finish_count(actor=request.user, branch=request.branch, key=posted_key(request))
    except RefusedError as error:
        messages.warning(request, str(error))
        return redirect("count")
    return redirect("stocktake", stocktake.pk)


def findings(request: BranchRequest, pk: int) -> HttpResponse:
    stocktake = get_object_or_404(request.branch.stocktakes, pk=pk)
    latest = not request.branch.stocktakes.filter(pk__gt=pk).exists()
    found = findings_of(stocktake)
    context = {
        "stocktake": stocktake,
        "findings": found,
        "days_without_sales": [local.short_day(day) for day in found.days_without_sales],
        "held_back": CountSheet(request.branch).held_back if latest else [],
        "earlier": request.branch.stocktakes.filter(pk__lt=pk).order_by("id").last(),
    }
    return render(request, "stock/findings.html", context)


@login_not_required
@never_cache
def offline_worker(request: HttpRequest) -> HttpResponse:
    """A service worker controls only the pages under its own address, so this one cannot be served from /static/."""
    return HttpResponse(Path(str(finders.find("js/counting-worker.js"))).read_bytes(), content_type="text/javascript")


def _reminders(current: CountSheet) -> dict[int, str]:
    items = (item for section in current.sections for item in section.ingredients)
    return {item.pk: apart.reminder(item) for item in items if (apart := current.out_of_sight.get(item.pk))}


def _state(branch: Branch, current: CountSheet, since: datetime) -> dict[str, object]:
    figures = {
        f"{section.area_id or 0}-{tally.ingredient.pk}": _figure(branch, tally, reading)
        for tally in current.tallies
        for section, reading in tally.readings
    }
    recorded = {
        f"{area_id or 0}-{pk}": _as_typed(branch, figure)
        for (area_id, pk), figure in lately_recorded(branch, since).items()
    }
    return {"figures": figures, "recorded": recorded, "ready": len(current.ready), "at": branch.now().timestamp()}


def _as_typed(branch: Branch, figure: SheetFigure) -> dict[str, str]:
    typed = branch.local(figure.typed_at)
    day = "" if branch.business_day(figure.typed_at) == branch.today() else f"{local.short_day(typed)} "
    return {"key": figure.key, "text": figure.text, "author": str(figure.author), "time": f"{day}{typed:%H:%M}"}


def _figure(branch: Branch, tally: IngredientTotal, reading: ParsedFigure) -> dict[str, object]:
    unit = tally.ingredient.unit
    whole = ""
    if tally.skipped:
        whole = tally.obstacle
    elif len(tally.readings) > 1 and not tally.obstacle:
        whole = _("%(quantity)s in all.") % {"quantity": local.amount(tally.total, unit)}
    return {
        **_as_typed(branch, reading.figure),
        "amount": "" if reading.quantity is None else local.amount(reading.quantity, unit),
        "doubt": reading.doubt,
        "question": reading.question,
        "unit": reading.unknown_unit,
        "whole": whole,
    }
