"""Looking back: every version with its differences, and every assessment with its reasons."""

from collections import Counter

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from agents.gateway import CallOutcome
from planning.plans.archive import load_snapshot
from planning.plans.cash_totals import total_of
from planning.plans.model_gateway import spending_of
from planning.plans.run_report import RunReport
from planning.plans.status import VersionStatus
from restock.web.plans.card import Screen
from restock.web.plans.causes import with_links
from restock.web.plans.differences import differences_to
from restock.web.plans.version_display import VersionDisplay
from restock.web.request import BranchRequest

PER_PAGE = 25
CAUSES_SHOWN = 50


@require_safe
def versions(request: BranchRequest) -> HttpResponse:
    found = (
        request.branch.versions.order_by("-number")
        .select_related("assessment")
        .prefetch_related("deliveries", "decisions__actor", "assessment__changes")
    )
    page = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    rows = [(version, total_of(version.deliveries.all())) for version in page]
    return render(request, "plans/versions.html", {"page": page, "rows": rows})


@require_safe
def version(request: BranchRequest, number: int) -> HttpResponse:
    found = get_object_or_404(request.branch.versions, number=number)
    plan = VersionStatus(found)
    context = {
        "plan": plan,
        "display": VersionDisplay(plan),
        "gaps": plan.run_report.alarms,
        "differences": differences_to(found, Screen.read(request.GET).since),
        "readonly": True,
    }
    return render(request, "plans/version.html", context)


@require_safe
def assessments(request: BranchRequest) -> HttpResponse:
    runs = request.branch.assessments.order_by("-id").select_related("version")
    page = Paginator(runs.prefetch_related("changes"), PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "plans/assessments.html", {"page": page})


@require_safe
def assessment(request: BranchRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(request.branch.assessments.select_related("policy", "version"), pk=pk)
    run_report = RunReport(run) if run.result and run.snapshot_id else None
    materiality = run.result.materiality if run.result else None
    spending = spending_of(run.model_calls.all())
    mishaps = Counter(run.model_calls.exclude(outcome=CallOutcome.OK).order_by("id").values_list("outcome", flat=True))
    changes = list(run.changes.select_related("actor").order_by("-id"))
    context = {
        "run": run,
        "spending": spending,
        "model_seconds": spending.latency_ms / 1000,
        "mishaps": [(CallOutcome(outcome).words, count) for outcome, count in mishaps.items()],
        "changes": changes,
        "causes": with_links(request.branch, changes[:CAUSES_SHOWN]),
        "run_report": run_report,
        "findings": sorted(materiality.findings, key=lambda finding: not finding.material) if materiality else [],
        "repaired": run_report.repaired if run_report else [],
        "gaps": run_report.alarms if run_report and run_report.result.candidate else [],
        "seconds": (run.finished_at - run.started_at).total_seconds() if run.finished_at else None,
    }
    return render(request, "plans/assessment.html", context)


@require_safe
def snapshot(request: BranchRequest, pk: int) -> HttpResponse:
    """As `restock plan` reads it."""
    run = get_object_or_404(request.branch.assessments, pk=pk)
    if not run.snapshot:
        raise Http404
    disposition = content_disposition_header(as_attachment=True, filename=f"snapshot-{run.pk}.json")
    body = load_snapshot(run.snapshot).model_dump_json(indent=1)
    return HttpResponse(body, content_type="application/json", headers={"Content-Disposition": disposition})


urlpatterns = [
    path("plan/versions/", versions, name="plan-versions"),
    path("plan/versions/<int:number>/", version, name="plan-version"),
    path("plan/assessments/", assessments, name="assessments"),
    path("plan/assessments/<int:pk>/", assessment, name="assessment"),
    path("plan/assessments/<int:pk>/snapshot.json", snapshot, name="assessment-snapshot"),
]
