"""Who can supply what, the search for a plan, and its check."""

from agents.tools.context import ToolContext
from agents.tools.contract import NoPlanError, Signal, ToolResult, ValidatedPlan
from engine import validation
from engine.answer import Answer, Outcome, Reason
from engine.assessment.contract import Candidate
from engine.shortfall_causes import Causes
from engine.wording import listed, weekday


def compare_terms(context: ToolContext) -> ToolResult:
    unmoved = "Prices, supply and the buying rules have not moved enough to matter to the plan."
    return context.moved({"supply", "rules", "time"}, Signal.TERMS_MOVED, unmoved)


def allocate(context: ToolContext) -> ToolResult:
    offers = context.plan.problem.offers
    wanted = dict.fromkeys([*(item.id for item, _ in context.short_days), *context.plan.problem.top_ups])
    if unsold := [context.labels[name] for name in wanted if not offers[name]]:
        _stop_if_infeasible(context)
        return ToolResult(f"No approved supplier has {listed(unsold)} available.", (Signal.NO_SUPPLIER,))
    sellers = {offer.supplier for name in wanted for offer in offers[name]}
    names = listed(supplier.label for supplier in context.snapshot.suppliers if supplier.id in sellers)
    return ToolResult(f"What is needed can be bought from {names}." if names else "Nothing has to be bought.")


def check_feasibility(context: ToolContext) -> ToolResult:
    causes = Causes(context.plan.problem, ())
    late = [
        f"{item.label} on {weekday(days[0])}"
        for item, days in context.short_days
        if causes.of(item, days[0]).cause == "too_late"
    ]
    if late:
        _stop_if_infeasible(context)
        return ToolResult(f"No delivery can come in time for {listed(late)}.", (Signal.TOO_LATE,))
    return ToolResult("Whatever is on offer can be delivered by the day that it is first needed.")


def _stop_if_infeasible(context: ToolContext) -> None:
    """Whether a gap rules out every plan depends on the objective, so only the search's answer can say so."""
    if context.plan.search().reason is Reason.NO_FEASIBLE_SUPPLIER:
        raise NoPlanError(context.plan.search())


def optimise(context: ToolContext) -> ToolResult:
    answer = context.plan.search()
    if answer.outcome is Outcome.ESCALATE:
        raise NoPlanError(answer)
    cost = context.money(answer.new_cash)
    if not answer.orders:
        found = "The best plan buys nothing."
    elif answer.outcome is Outcome.KEEP_CURRENT_PLAN:
        found = f"No plan is enough of a gain to replace the current lines, which cost {cost}."
    else:
        lines = "1 line" if len(answer.orders) == 1 else f"{len(answer.orders)} lines"
        found = f"The best plan has {lines}, for {cost} with fees."
    return ToolResult(found, (Signal.NEW_PLAN if answer.outcome is Outcome.REVISE_PLAN else Signal.PLAN_STANDS,))


def validate(context: ToolContext) -> ToolResult:
    answer, problem = context.plan.search(), context.plan.problem
    faults = validation.validate(
        problem.snapshot,
        answer.orders,
        new_cash=answer.new_cash,
        forecast=problem.forecast,
        money=context.money,
    )
    if faults:
        message = f"The plan did not pass its last check, so it is not offered. {faults[0].message}"
        raise NoPlanError(Answer(outcome=Outcome.ESCALATE, reason=Reason.CALCULATION_INCOMPLETE, message=message))
    concerns = _concerns(context, context.plan.candidate)
    signals = (Signal.PLAN_VALID, Signal.NEEDS_REVIEW) if concerns else (Signal.PLAN_VALID,)
    return ToolResult(
        f"The plan obeys every rule. {concerns}".strip(),
        signals,
        ValidatedPlan(answer, context.plan.candidate, concerns),
    )


def _concerns(context: ToolContext, candidate: Candidate) -> str:
    """What a manager might mend with a telephone call, and the engine cannot."""
    sentences = []
    garnishes = {item.id for item in context.snapshot.ingredients if item.garnish}
    lacking = (gap for gap in candidate.shortfalls if gap.cause == "no_offer" and gap.ingredient not in garnishes)
    if unsold := dict.fromkeys(context.labels[gap.ingredient] for gap in lacking):
        sentences.append(f"It leaves the kitchen short of {listed(unsold)}, which no approved supplier has available.")
    if any(delivery.emergency_fee for delivery in candidate.explanation.deliveries):
        sentences.append("It pays an emergency fee for delivery today.")
    return " ".join(sentences)
