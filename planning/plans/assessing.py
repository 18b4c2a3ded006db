"""From a frozen case to its result. Nothing here touches the database."""

import logging

from agents.coordinator import coordinate, reasoners_for
from agents.gateway import Gateway
from agents.result import Result
from engine.answer import Outcome
from engine.assessment.contract import Case, Route
from engine.assessment.full_plan import FullPlan
from engine.assessment.routes import choose_route, compare, rescue
from engine.materiality.contract import Materiality

logger = logging.getLogger(__name__)


def assess(case: Case, gateway: Gateway | None = None) -> Result:
    """With a gateway, its model chooses what the specialists look at. Only a full plan consults them."""
    comparison = compare(case)
    materiality = comparison.weigh(case.thresholds) if comparison else None
    route = choose_route(case, materiality)
    match route:
        case Route.HARMLESS:
            outcome = Outcome.KEEP_CURRENT_PLAN
            return Result(run=case.run, revision=case.revision, route=route, outcome=outcome, materiality=materiality)
        case Route.RESCUE:
            answer, candidate = rescue(case)
            return Result.of(case, route, materiality, answer, candidate)
        case Route.FULL:
            return _plan_in_full(case, materiality, FullPlan(case, materiality, comparison), gateway)


def _plan_in_full(case: Case, materiality: Materiality | None, plan: FullPlan, gateway: Gateway | None) -> Result:
    """The engine plans first. The coordinator then has the plan checked, and may ask a manager to review it."""
    try:
        plan.search()
    except Exception:
        # The coordinator's tools repeat the search. If it fails again, the manager is told at which step.
        logger.exception("The search of assessment %s failed", case.run)
    return coordinate(case, materiality, plan, reasoners_for(gateway), gateway)
