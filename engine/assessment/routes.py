"""Choosing between keeping the plan, a rescue and a full plan, and carrying out a rescue."""

from collections import Counter
from datetime import date

from engine.answer import Answer, Outcome
from engine.assessment.contract import Candidate, Case, Route
from engine.explanation import explain
from engine.materiality.contract import Materiality
from engine.materiality.projected_plan import ProjectedPlan
from engine.materiality.weighing import Comparison
from engine.planner import plan
from engine.rescue import cover_gap
from engine.snapshot import Snapshot
from engine.triggers import Trigger

ABOUT_SENT_ORDERS = {Trigger.ORDER_FELL_SHORT, Trigger.ORDER_PLACED, Trigger.DELIVERY}


def compare(case: Case) -> Comparison | None:
    """None if there is no earlier plan to compare with."""
    if not case.assumed:
        return None
    return Comparison(ProjectedPlan(case.assumed, case.money), ProjectedPlan(case.snapshot, case.money))


def choose_route(case: Case, materiality: Materiality | None) -> Route:
    if not materiality or any(trigger.demands_full_plan for trigger in case.triggers):
        return Route.FULL
    if not materiality.material:
        return Route.HARMLESS
    return Route.RESCUE if _only_a_sent_order_changed(case, materiality) else Route.FULL


def rescue(case: Case) -> tuple[Answer, Candidate | None]:
    """Buy just the gap. If no supplier can fill it, plan in full, which lists the shortage and still buys the rest."""
    answer = cover_gap(case.snapshot, sorted(case.fell_short), due=_last_day_let_down(case))
    if answer.outcome is Outcome.ESCALATE:
        answer = plan(case.snapshot, money=case.money)
    candidate = None if answer.reason else Candidate.of(answer, explain(case.snapshot, answer.orders))
    return answer, candidate


def _only_a_sent_order_changed(case: Case, materiality: Materiality) -> bool:
    touched = {finding.ingredient for finding in materiality.findings if finding.material}
    if not (case.fell_short and case.triggers <= ABOUT_SENT_ORDERS and touched <= case.fell_short):
        return False
    # A rescue leaves the plan's lines alone, and one of them may be what has just been bought elsewhere.
    return Trigger.ORDER_PLACED not in case.triggers or not _buys_soon(case)


def _buys_soon(case: Case) -> bool:
    snapshot = case.snapshot
    offers = {offer.id for offer in snapshot.offers if offer.ingredient in case.fell_short}
    return any(order.offer in offers and snapshot.is_firm(order) for order in snapshot.current_plan)


def _last_day_let_down(case: Case) -> date | None:
    """The last day on which less now arrives than the plan assumed."""
    assert case.assumed
    lost = _arrivals(case.assumed) - _arrivals(case.snapshot)
    return max((day for ingredient, day in lost if ingredient in case.fell_short), default=None)


def _arrivals(snapshot: Snapshot) -> Counter[tuple[str, date]]:
    """In millionths of each ingredient's unit."""
    offers = {offer.id: offer for offer in snapshot.offers}
    coming = [(due.ingredient, due.arrives, due.quantity) for due in snapshot.commitments]
    coming += [
        (offers[line.offer].ingredient, line.arrives, line.packs * offers[line.offer].pack_size)
        for line in snapshot.current_plan
        if line.offer in offers
    ]
    arrivals: Counter[tuple[str, date]] = Counter()
    for ingredient, day, quantity in coming:
        arrivals[ingredient, day] += int(quantity * 10**6)
    return arrivals
