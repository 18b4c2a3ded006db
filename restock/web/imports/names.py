"""The queue of till names that are matched to nothing yet, and those that are settled."""

from decimal import Decimal

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.catalogue.models import Dish, Modifier
from planning.imports.models import TillName
from planning.imports.services.matching import add_as_dish, match_name
from planning.imports.till.queue import candidates, likeliest, waiting_names
from restock.web.request import BranchRequest

NAMES_A_PAGE = 20


class MatchForm(forms.Form):
    act = forms.ChoiceField(choices=[(act, act) for act in ("match", "ignore", "add")])
    to = forms.IntegerField(required=False)
    price = forms.DecimalField(required=False, min_value=0, decimal_places=2)


@require_GET
def show(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    waiting, settled = waiting_names(request.branch), "settled" in request.GET
    options = {is_modifier: candidates(is_modifier=is_modifier) for is_modifier in (False, True)}
    sold = {entry.name: entry for entry in waiting}
    known = request.branch.till_names.filter(Q(ignored=True) | Q(dish__isnull=False) | Q(modifier__isnull=False))
    page = Paginator(list(known.order_by("key") if settled else sold), NAMES_A_PAGE).get_page(request.GET.get("page"))
    rows = [
        {
            "name": name,
            "waiting": sold.get(name),
            "options": options[name.is_modifier].items(),
            "chosen": name.dish_id or name.modifier_id if settled else likeliest(name.label, options[name.is_modifier]),
        }
        for name in page
    ]
    percent = sum(entry.percent for entry in waiting if not entry.name.is_modifier)
    context = {"rows": rows, "page": page, "settled": settled, "waiting": len(waiting), "percent": percent}
    return render(request, "imports/names.html", context)


@require_POST
def match(request: BranchRequest, pk: int) -> HttpResponse:
    name, form = get_object_or_404(request.branch.till_names, pk=pk), MatchForm(request.POST)
    if not form.is_valid():
        raise RefusedError("Choose from the list, or give a price such as 12.50.")
    messages.success(request, _settle(request, name, **form.cleaned_data))
    return redirect(reverse("till-names", query=request.GET))


def _settle(request: BranchRequest, name: TillName, act: str, to: int | None, price: Decimal | None) -> str:
    if act == "ignore":
        match_name(actor=request.user, name=name, to=None)
        return f"{name} is ignored from now on."
    if act == "add":
        if price is None:
            raise RefusedError(f"Give {name} a price.")
        return f"{add_as_dish(actor=request.user, name=name, price=price)} is on the menu. Give it a recipe next."
    choices = Modifier.objects.all() if name.is_modifier else Dish.objects.all()
    if not (entry := choices.filter(pk=to or 0).first()):
        raise RefusedError(f"Choose what {name} is.")
    match_name(actor=request.user, name=name, to=entry)
    return f"Sales of {name} now count as {entry}, past ones too."
