"""The Till page: how the connection is doing, and the steps to make or end one."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from planning.branches.access import Right, require
from planning.tills.models import Account, PastLocation
from planning.tills.past_locations import past_sales
from planning.tills.services import add_till_key, connect_till, disconnect_till, retry_till, take_back_till_sales
from planning.tills.status import TillStatus
from planning.tills.vendors import VENDORS, offered
from restock.web.forms import form_page, posted, refusals_on
from restock.web.request import BranchRequest
from restock.web.tills.forms import KeyForm, LocationsForm


@require_safe
def show(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    if request.htmx.target == "till-past":
        return render(request, "tills/past.html", _past(request))
    status = TillStatus.of(request.branch)
    if request.htmx:
        return render(request, "tills/state.html", {"status": status}) if status else HttpResponseClientRefresh()
    return render(request, "tills/till.html", {"status": status, "vendors": offered().values(), **_past(request)})


def _past(request: BranchRequest) -> dict[str, object]:
    past = past_sales(request.branch)
    return {"past": past, "taking_back": any(sales.location.taken_back_by_id for sales in past)}


@sensitive_post_parameters()
@sensitive_variables()
def paste_key(request: BranchRequest, name: str) -> HttpResponse:
    require(request.user, request.branch, Right.OWN)
    if not (vendor := offered().get(name)):
        raise Http404
    form = KeyForm(vendor, posted(request))
    if form.is_valid():
        with refusals_on(form):
            account = add_till_key(actor=request.user, branch=request.branch, vendor=vendor, key=form.key())
            return redirect("till-locations", account.pk)
    return form_page(request, "tills/key.html", form, vendor=vendor)


def choose_branches(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.OWN)
    account = get_object_or_404(Account, pk=pk, owner=request.user)
    form, vendor = LocationsForm(account, request.branch, posted(request)), VENDORS[account.vendor]
    if form.is_valid():
        with refusals_on(form):
            connect_till(actor=request.user, account=account, branches=(chosen := form.branches()))
            messages.success(request, f"{vendor.label} is connected to {', '.join(map(str, chosen.values()))}.")
            return redirect("till")
    return form_page(request, "tills/locations.html", form, vendor=vendor)


@require_POST
def retry(request: BranchRequest) -> HttpResponse:
    retry_till(actor=request.user, branch=request.branch)
    messages.success(request, "The till will be tried again in a few seconds.")
    return redirect("till")


@require_POST
def disconnect(request: BranchRequest) -> HttpResponse:
    take_back = "take_back" in request.POST
    disconnect_till(actor=request.user, branch=request.branch, take_back=take_back)
    sales = "are being taken back" if take_back else "stay"
    messages.success(request, f"The till is disconnected. The sales that it sent {sales}.")
    return redirect("till")


@require_POST
def take_back_sales(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.OWN)
    take_back_till_sales(actor=request.user, location=get_object_or_404(PastLocation, pk=pk, branch=request.branch))
    return redirect("till")


urlpatterns = [
    path("till/", show, name="till"),
    path("till/connect/<slug:name>/", paste_key, name="till-key"),
    path("till/keys/<int:pk>/", choose_branches, name="till-locations"),
    path("till/retry/", retry, name="till-retry"),
    path("till/disconnect/", disconnect, name="till-disconnect"),
    path("till/past/<int:pk>/take-back/", take_back_sales, name="till-take-back"),
]
