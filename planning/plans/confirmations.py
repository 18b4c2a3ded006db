"""Whether a version still stands, given what has happened since it was last confirmed. Hold the branch's lock."""

from engine.answer import Outcome
from engine.materiality import weigh
from engine.materiality.contract import Finding
from engine.snapshot import Snapshot
from engine.triggers import Trigger
from planning.branches.models import Branch
from planning.branches.wording import money_in
from planning.plans.archive import load_snapshot
from planning.plans.freezing import freeze
from planning.plans.models import Assessment, Confirmation, Execution, PlanVersion
from planning.plans.selectors import changes_since, confirmation_of, policy_of


def assumed_by(confirmation: Confirmation, current: Snapshot) -> Snapshot:
    """The snapshot that the version was worked out from, with the version's lines as its current plan.

    The fixed lines come from `current`. Sending an edited line removes it from them, which must not look like a new
    edit. `recheck` finds real edits by their trigger instead.
    """
    assert confirmation.basis.snapshot
    stored = load_snapshot(confirmation.basis.snapshot)
    return stored.model_copy(update={"current_plan": confirmation.candidate.orders, "fixed": current.fixed})


def confirm(version: PlanVersion, *, revision: int, basis: Assessment) -> None:
    version.confirmations.create(revision=revision, at=version.branch.now(), basis=basis)


def recheck(branch: Branch, version: PlanVersion) -> list[Finding]:
    """The material changes that the version has not been checked against. With none, it is confirmed as of now."""
    confirmation = confirmation_of(version)
    is_current = confirmation.revision == branch.revision and not _day_has_turned(branch, confirmation)
    if is_current and not _last_check_was_of_sales(branch):
        return []
    edits = changes_since(confirmation).filter(trigger=Trigger.MANAGER_EDIT)
    if findings := [Finding(kind="rules", material=True, message=edit.summary) for edit in edits]:
        return findings
    current = freeze(branch)
    assumed, thresholds = assumed_by(confirmation, current), policy_of(branch).thresholds
    if branch.is_backfilling:
        # Part of a history says nothing. The whole of it is assessed once it has arrived.
        history = {"sales": assumed.sales, "total_sales": assumed.total_sales, "counts": assumed.counts}
        current = current.model_copy(update=history)
    materiality = weigh(assumed, current, thresholds, money=money_in(branch.currency))
    if not materiality.material:
        confirm(version, revision=branch.revision, basis=confirmation.basis)
    return [finding for finding in materiality.findings if finding.material]


def _last_check_was_of_sales(branch: Branch) -> bool:
    """That may have been the quick check, which does not see modifiers, stocked preps or par levels."""
    run = branch.assessments.filter(status=Execution.SUCCEEDED).exclude(outcome=Outcome.ESCALATE).order_by("id").last()
    return run is not None and run.snapshot_id is None


def _day_has_turned(branch: Branch, confirmation: Confirmation) -> bool:
    """With no new fact at all, a new day can still bring an emergency fee, missing sales or an overdue delivery."""
    then, now = confirmation.at, branch.now()
    return branch.local(then).date() != now.date() or branch.business_day(then) != branch.business_day(now)
