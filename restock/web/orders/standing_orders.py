"""Standing orders: listing, starting, editing and stopping them."""

from collections.abc import Mapping
from decimal import Decimal
from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from engine.snapshot import WEEKDAYS
from planning.branches.access import Right, require
from planning.branches.models import DAY
from planning.catalogue.models import Supplier
from planning.house.two_approvers import NeedsTwoError
from planning.orders.doubts import purchase_doubts
from planning.orders.goods import Goods
from planning.orders.models import COMMITTED, StandingOrder
from planning.orders.services.standing import edit_standing_order, start_standing_order, stop_standing_order
from planning.orders.standing_schedule import schedule_of
from restock.web.doubts import is_confirmed
from restock.web.forms import DayField, FigureField, OptionallyKeyedForm, all_valid, form_page, posted, refusals_on
from restock.web.money_boxes import Fee
from restock.web.orders.items import Range
from restock.web.orders.lookups import ask_for_supplier, chosen_supplier
from restock.web.orders.second_approval import hold
from restock.web.request import BranchRequest


class StandingForm(OptionallyKeyedForm):
    weekdays = forms.MultipleChoiceField(
        label="It comes every",
        choices=[(day, day.capitalize()) for day in WEEKDAYS],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one day."},
    )
    first_day = DayField(label="Starting")
    delivery_fee = Fee("Fee for each delivery")


class PacksForm(forms.Form):
    def __init__(self, data: QueryDict | None, choices: Range, packs: Mapping[int, Decimal]) -> None:
        """`packs` is what it brings now, by offer id."""
        super().__init__(data)
        for name, offer in choices.offers.items():
            if offer.available or offer.pk in packs:
                label = choices.describe(offer) + ("" if offer.available else " (not available)")
                self.fields[name] = FigureField(label, required=False, placeholder="0", initial=packs.get(offer.pk))


def standing_orders(request: BranchRequest) -> HttpResponse:
    branch = request.branch
    active = branch.standing_orders.filter(active=True).select_related("supplier").order_by("supplier__name", "pk")
    rows = [
        (standing, standing.orders.filter(status__in=COMMITTED).order_by("arrives"), schedule_of(branch, standing))
        for standing in active
    ]
    return render(request, "orders/standing.html", {"rows": rows})


def start(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    if not (supplier := chosen_supplier(request)):
        return ask_for_supplier(request, "Who brings it?")
    return _ask_for_terms(request, supplier, None)


def edit(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    standing = get_object_or_404(request.branch.standing_orders, pk=pk)
    return _ask_for_terms(request, standing.supplier, standing)


def _ask_for_terms(request: BranchRequest, supplier: Supplier, standing: StandingOrder | None) -> HttpResponse:
    branch, data, tomorrow = request.branch, posted(request), request.branch.today() + DAY
    choices, initial = Range(supplier, branch.currency), dict[str, object](first_day=tomorrow)
    if standing:
        initial = {"weekdays": standing.weekdays, "first_day": max(tomorrow, standing.first_day)}
        initial["delivery_fee"] = standing.delivery_fee or None
    form = StandingForm(data, initial=initial)
    packs = PacksForm(data, choices, dict(standing.lines.values_list("offer", "packs")) if standing else {})
    page = partial(
        form_page, request, "orders/standing_start.html", form, supplier=supplier, packs=packs, standing=standing
    )
    if all_valid([form, packs]):
        wanted = {choices.offers[name]: count for name, count in packs.cleaned_data.items() if count}
        with refusals_on(form):
            terms, goods = dict(form.cleaned_data), [Goods.of_offer(offer, count) for offer, count in wanted.items()]
            key = terms.pop("key")
            if not is_confirmed(
                form, purchase_doubts(branch, supplier, goods, terms["delivery_fee"], instead_of=standing)
            ):
                return page()
            try:
                if standing:
                    edit_standing_order(actor=request.user, standing=standing, packs=wanted, **terms)
                else:
                    start_standing_order(actor=request.user, branch=branch, supplier=supplier, packs=wanted, **terms)
            except NeedsTwoError:
                day = terms.pop("first_day")
                return hold(request, supplier=supplier, goods=goods, day=day, key=key, changes=standing, **terms)
            messages.success(request, "The plan now counts on each delivery that is booked.")
            return redirect("standing-orders")
    return page()


@require_POST
def stop(request: BranchRequest, pk: int) -> HttpResponse:
    standing = get_object_or_404(request.branch.standing_orders, pk=pk)
    stop_standing_order(actor=request.user, standing=standing)
    messages.success(
        request, _("Stopped after today. Tell %(supplier)s, if you have not.") % {"supplier": standing.supplier}
    )
    return redirect("standing-orders")
