"""One assessment from end to end: claim and freeze under the lock, compute outside it, publish under it again."""

import logging

from django.db import transaction

from engine.assessment.contract import Case
from engine.snapshot import Snapshot
from engine.triggers import Trigger
from planning.branches.models import Branch
from planning.branches.revisions import locked
from planning.branches.wording import money_in
from planning.plans import claiming
from planning.plans.archive import keep_snapshot
from planning.plans.assessing import assess
from planning.plans.confirmations import assumed_by
from planning.plans.freezing import freeze
from planning.plans.model_gateway import gateway_for
from planning.plans.models import Assessment
from planning.plans.publishing import publish
from planning.plans.sales_check import check_sales
from planning.plans.selectors import changes_since, confirmation_of, newest_version, unsent_deliveries

logger = logging.getLogger(__name__)


def assess_branch(branch_id: int) -> Assessment | None:
    """Assess all that waits at the branch, as one run. Calling it twice, or with nothing waiting, does no harm."""
    branch = Branch.objects.get(pk=branch_id)
    try:
        if checked := check_sales(branch):
            return checked
    except Exception:
        # The whole assessment meets the same fault, and records it where a manager can see it.
        logger.exception("The quick check of sales failed at branch %s", branch_id)
    started = begin(branch)
    if not started:
        return None
    run, case = started
    try:
        with claiming.lease_of(run).renewing(at_most=claiming.LONGEST_RUN):
            publish(run, case, assess(case, gateway_for(run.branch, run)))
    except Exception as error:
        _fail(run, error, case.snapshot)
    return run


def begin(branch: Branch) -> tuple[Assessment, Case] | None:
    with locked(branch):
        run = claiming.claim(branch)
        if not run:
            return None
        try:
            with transaction.atomic():
                return run, _freeze_case(branch, run)
        except Exception as error:
            _fail(run, error)
            return None


def _freeze_case(branch: Branch, run: Assessment) -> Case:
    snapshot = freeze(branch)
    version = newest_version(branch)
    confirmation = confirmation_of(version) if version else None
    # A run that found no plan marks its changes as assessed but does not confirm the version, so those are included.
    changes = [*run.changes.all(), *(changes_since(confirmation) if confirmation else ())]
    unsent = unsent_deliveries(version) if version else []
    case = Case(
        run=run.pk,
        revision=run.revision,
        snapshot=snapshot,
        assumed=assumed_by(confirmation, snapshot) if confirmation else None,
        thresholds=run.policy.thresholds,
        triggers=frozenset(Trigger(change.trigger) for change in changes),
        fell_short=frozenset(str(ingredient_id) for change in changes for ingredient_id in change.ingredient_ids),
        approved=frozenset((str(due.supplier_id), due.arrives) for due in unsent if due.order),
        money=money_in(branch.currency),
        earlier=confirmation.candidate if confirmation else None,
    )
    if not case.is_sales_check:
        keep_snapshot(run, snapshot)
    return case


def _fail(run: Assessment, error: Exception, snapshot: Snapshot | None = None) -> None:
    logger.error("Assessment %s failed", run.pk, exc_info=error)
    claiming.fail(run, error, snapshot)
