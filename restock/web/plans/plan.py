"""The plan page: looking at the card, keeping it fresh, and deciding on it."""

from http import HTTPStatus

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import reswap, retarget

from planning.branches.access import Right
from planning.branches.errors import ConflictError
from planning.plans.services.deciding import OutOfDateError, approve_version, reject_version
from planning.plans.services.steering import request_plan
from planning.plans.status import VersionStatus
from restock.web.plans.card import PlanCard, Refusal, Screen, ids, show
from restock.web.plans.differences import differences_to
from restock.web.plans.pulse import pulse
from restock.web.plans.version_display import VersionDisplay
from restock.web.request import BranchRequest
from restock.web.tags import the_rest


@require_safe
def plan(request: BranchRequest) -> HttpResponse:
    screen = Screen(since=Screen.read(request.GET).since)
    return show(
        request, PlanCard(request.branch, screen, early=ids(request.GET, "early"), follow="follow" in request.GET)
    )


@require_safe
def poll(request: BranchRequest) -> HttpResponse:
    """Nothing, a new status above the card as it stands, or a whole new card."""
    seen = Screen.read(request.GET)
    if seen.pulse == pulse(request.branch):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    card = PlanCard(request.branch, seen, early=ids(request.GET, "early"))
    held = Right.MANAGE in request.rights and card.must_hold
    if not held and card.differs_from_screen:
        return reswap(retarget(show(request, card), "#live"), "innerHTML")
    context = {"card": card, "screen": seen.model_copy(update={"pulse": card.pulse}), "held": held}
    if held and card.plan and card.plan.version.number != seen.version:
        context["newer"] = differences_to(card.plan.version, seen.version)
    return render(request, "plans/card/status.html", context)


@require_safe
def outlook(request: BranchRequest, number: int) -> HttpResponse:
    """The later deliveries, once their fold is opened. Those of a version that has been replaced are only to read."""
    version = get_object_or_404(request.branch.versions, number=number)
    card = PlanCard(request.branch, Screen.read(request.GET))
    newest = card.version == number
    display = card.display if newest and card.display else VersionDisplay(VersionStatus(version, card.branch_status))
    context = {"card": card, "screen": card.asked, "display": display, "plan": display.plan, "readonly": not newest}
    return render(request, "plans/card/outlook.html", context)


@require_safe
def gaps(request: BranchRequest, number: int) -> HttpResponse:
    """Those that the card folds away."""
    version = get_object_or_404(request.branch.versions, number=number)
    return render(request, "plans/card/gap_list.html", {"gaps": the_rest(VersionStatus(version).alarms)})


@require_safe
def changes(request: BranchRequest, number: int) -> HttpResponse:
    version = get_object_or_404(request.branch.versions, number=number)
    if not (differences := differences_to(version, Screen.read(request.GET).since)):
        raise Http404
    return render(request, "plans/card/differences.html", {"differences": differences})


@require_safe
def choose(request: BranchRequest, number: int) -> HttpResponse:
    """The approve button, after a tick. It carries the ids that its amount adds up, so the two never differ."""
    card = PlanCard(request.branch, Screen.read(request.GET), early=ids(request.GET, "early"))
    if card.version != number or card.must_hold:
        fresh = PlanCard(request.branch, Screen(since=number), early=card.early)
        return _conflict(request, fresh, Refusal("The plan changed while you were choosing. Look at it again."))
    return render(request, "plans/card/decide.html", {"card": card})


@require_POST
def approve(request: BranchRequest, number: int) -> HttpResponse:
    version = get_object_or_404(request.branch.versions, number=number)
    try:
        decision = approve_version(actor=request.user, version=version, delivery_ids=ids(request.POST, "delivery"))
    except ConflictError as error:
        refusal = Refusal(str(error), says_outcome=isinstance(error, OutOfDateError))
        return _conflict(request, PlanCard(request.branch, Screen(since=number, refused=True), follow=True), refusal)
    if decision:
        messages.success(request, "Approved. Nothing is ordered until you send each order.")
    else:
        messages.info(request, "That is one of two approvals. Another manager or an owner must give the second.")
    return show(request, PlanCard(request.branch, Screen()))


@require_POST
def reject(request: BranchRequest, number: int) -> HttpResponse:
    version = get_object_or_404(request.branch.versions, number=number)
    try:
        reject_version(actor=request.user, version=version, reason=request.POST.get("reason", "").replace("\0", ""))
    except ConflictError as error:
        return _conflict(
            request, PlanCard(request.branch, Screen(since=number)), Refusal(f"Nothing was rejected. {error}")
        )
    return show(request, PlanCard(request.branch, Screen()))


@require_POST
def plan_now(request: BranchRequest) -> HttpResponse:
    since = Screen.read(request.GET).version
    request_plan(actor=request.user, branch=request.branch)
    return show(request, PlanCard(request.branch, Screen(since=since), follow=True))


def _conflict(request: BranchRequest, card: PlanCard, refusal: Refusal) -> HttpResponse:
    response = show(request, card, status=HTTPStatus.CONFLICT, refusal=refusal)
    return reswap(retarget(response, "#live"), "innerHTML show:window:top")  # type: ignore[arg-type]


urlpatterns = [
    path("plan/", plan, name="plan"),
    path("plan/poll/", poll, name="plan-poll"),
    path("plan/now/", plan_now, name="plan-now"),
    path("plan/versions/<int:number>/outlook/", outlook, name="plan-outlook"),
    path("plan/versions/<int:number>/gaps/", gaps, name="plan-gaps"),
    path("plan/versions/<int:number>/changes/", changes, name="plan-changes"),
    path("plan/versions/<int:number>/choose/", choose, name="plan-choose"),
    path("plan/versions/<int:number>/approve/", approve, name="plan-approve"),
    path("plan/versions/<int:number>/reject/", reject, name="plan-reject"),
]
