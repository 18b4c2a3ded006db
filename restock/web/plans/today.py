"""Today: what must I do now? What is unknown is mended here, in one step."""

from collections.abc import Iterable
from decimal import Decimal
from http import HTTPStatus
from typing import Any, TypeVar
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget

from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.branches.local import short_day, some_of
from planning.catalogue.models import Dish, Entry, Ingredient
from planning.counting.usual import count_doubts
from planning.ledger.journal import Item, is_recorded
from planning.ledger.services.sales import estimate_sales, record_closed_day, record_closing_sheet
from planning.ledger.services.spoilage import discard_all_past_date, discard_past_date
from planning.ledger.services.stock import record_count
from planning.ledger.usual_sales import sales_doubts
from planning.orders.arrivals import Arrival
from planning.orders.counted_deliveries import counts_that_may_hold
from planning.orders.models import Method, Status
from planning.orders.services.late_vans import keep_waiting
from planning.orders.services.receiving import receive_delivery
from planning.plans.services.sending import send_order
from restock.web.doubts import is_confirmed
from restock.web.forms import DayField, FigureField, KeyedForm, form_page
from restock.web.orders.lookups import find_order
from restock.web.plans.agenda import Agenda
from restock.web.plans.pulse import pulse
from restock.web.request import BranchRequest

Named = TypeVar("Named", bound=Entry)
FIGURE = FigureField("", places=3, required=False)


class DayForm(KeyedForm):
    day = DayField()


class ReceivedForm(KeyedForm):
    seen = forms.CharField()


class LotForm(KeyedForm):
    ingredient = forms.ModelChoiceField(Ingredient.objects.all())
    use_by = DayField()


@require_safe
def today(request: BranchRequest) -> HttpResponse:
    if request.htmx and request.GET.get("pulse") == pulse(request.branch):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return _show(request)


@require_POST
def count(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    items = [Item(*pair) for pair in _figures(request, "ingredient", Ingredient.objects.all()).items()]
    if not is_confirmed(form := forms.Form(request.POST), count_doubts(request.branch, items)):
        doubts = form_page(request, "parts/doubts.html", form)
        return reswap(retarget(doubts, "#count-doubts"), "innerHTML")
    record_count(actor=request.user, branch=request.branch, items=items, key=_read(KeyedForm, request)["key"])
    return _show(request, _("Counted %(items)s.") % {"items": some_of(items)})


@require_POST
def throw_away(request: BranchRequest) -> HttpResponse:
    fact = discard_past_date(actor=request.user, branch=request.branch, **_read(LotForm, request))
    return _show(request, _("Thrown away: %(items)s.") % {"items": some_of(fact.stock_lines.all())})


@require_POST
def throw_all_away(request: BranchRequest) -> HttpResponse:
    facts = discard_all_past_date(actor=request.user, branch=request.branch, **_read(DayForm, request))
    lines = [line for fact in facts for line in fact.stock_lines.all()]
    return _show(request, _("Thrown away: %(items)s.") % {"items": some_of(lines)})


@require_POST
def sales(request: BranchRequest) -> HttpResponse:
    posted, portions = _read(DayForm, request), _figures(request, "dish", Dish.objects.all())
    require(request.user, request.branch, Right.RECORD)
    if not is_confirmed(form := forms.Form(request.POST), sales_doubts(request.branch, portions)):
        doubts = form_page(request, "parts/doubts.html", form)
        return reswap(retarget(doubts, f"#sales-doubts-{posted['day']}"), "innerHTML")
    record_closing_sheet(actor=request.user, branch=request.branch, portions=portions, **posted)
    return _show(request, _("The sales of %(day)s are saved.") % {"day": short_day(posted["day"])})


@require_POST
def closed(request: BranchRequest) -> HttpResponse:
    posted = _read(DayForm, request)
    record_closed_day(actor=request.user, branch=request.branch, **posted)
    return _show(request, _("%(day)s is marked as closed.") % {"day": short_day(posted["day"])})


@require_POST
def estimate(request: BranchRequest) -> HttpResponse:
    posted = _read(DayForm, request)
    estimate_sales(actor=request.user, branch=request.branch, **posted)
    done = _("The forecast stands in for %(day)s, until real sales are entered.")
    return _show(request, done % {"day": short_day(posted["day"])})


@require_POST
def waiting(request: BranchRequest, number: int) -> HttpResponse:
    keep_waiting(actor=request.user, order=find_order(request, number))
    return _show(request, _("The plan counts on order %(number)s for today again.") % {"number": number})


@require_POST
def received(request: BranchRequest, number: int) -> HttpResponse:
    """All that was due by today came as ordered."""
    require(request.user, request.branch, Right.RECORD)
    branch, order, posted = request.branch, find_order(request, number), _read(ReceivedForm, request)
    if not is_recorded(branch, posted["key"]):
        due = (line for line in order.lines.all() if line.packs_to_come and line.due <= branch.today())
        arrivals = [Arrival.as_ordered(line) for line in due]
        if posted["seen"] != order.stamp or not arrivals:
            messages.warning(request, _("Nothing was received, because this order has changed. Look at it again."))
            return _leave_for(request, reverse("order", args=[number]))
        if counts_that_may_hold(branch, arrivals, order):
            messages.info(request, _("One question first: this delivery may already be in a count."))
            return _leave_for(request, reverse("order-receive", args=[number]))
        receive_delivery(
            actor=request.user, branch=branch, supplier=order.supplier, order=order, arrivals=arrivals, **posted
        )
    done = _("Order %(number)s from %(supplier)s is in stock. If that is wrong, open it under Orders.")
    return _show(request, done % {"number": number, "supplier": order.supplier})


@require_POST
def send(request: BranchRequest, number: int) -> HttpResponse:
    """By e-mail. If it does not go, the order's page says why and has the other ways."""
    order = find_order(request, number)
    try:
        send_order(actor=request.user, order=order, method=Method.EMAIL)
    except RefusedError as error:
        messages.error(request, str(error))
    if order.status != Status.SENT:
        return _leave_for(request, reverse("order", args=[number]))
    done = _("Order %(number)s is with %(supplier)s.") % {"number": number, "supplier": order.supplier}
    return _show(request, done)


def _leave_for(request: BranchRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def _show(request: BranchRequest, done: str = "") -> HttpResponse:
    if done:
        messages.success(request, done)
        if not request.htmx:
            return redirect("today")
    template = "plans/today/agenda.html" if request.htmx else "plans/today.html"
    return render(request, template, {"agenda": Agenda(request.branch, request.rights), "key": uuid4().hex})


def _read(form_class: type[KeyedForm], request: BranchRequest) -> dict[str, Any]:
    form = form_class(request.POST)
    if not form.is_valid():
        raise RefusedError(_("Nothing was saved, because the form came incomplete. Reload the page and try again."))
    return form.cleaned_data


def _figures(request: BranchRequest, prefix: str, entries: Iterable[Named]) -> dict[Named, Decimal]:
    """The fields named `prefix`-id that were filled in. A blank one is unknown, and never zero."""
    figures = {}
    for entry in entries:
        try:
            figure = FIGURE.clean(request.POST.get(f"{prefix}-{entry.pk}"))
        except ValidationError as error:
            refusal = _("Nothing was saved. %(name)s: %(fault)s") % {"name": entry, "fault": error.messages[0]}
            raise RefusedError(refusal) from error
        if figure is not None:
            figures[entry] = figure
    return figures


urlpatterns = [
    path("", today, name="today"),
    path("today/count/", count, name="today-count"),
    path("today/waste/", throw_away, name="today-waste"),
    path("today/waste/all/", throw_all_away, name="today-waste-all"),
    path("today/sales/", sales, name="today-sales"),
    path("today/waiting/<int:number>/", waiting, name="today-waiting"),
    path("today/received/<int:number>/", received, name="today-received"),
    path("today/send/<int:number>/", send, name="today-send"),
    path("today/closed/", closed, name="today-closed"),
    path("today/estimate/", estimate, name="today-estimate"),
]
