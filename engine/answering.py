"""From a search's result to an answer. No plan leaves here without passing the validator."""

from collections.abc import Mapping, Sequence
from datetime import date

from engine import wording
from engine.answer import Answer, Detail, Outcome, Reason, Unplanned
from engine.procurement import cash
from engine.procurement.costing import baskets, merged, new_cash
from engine.procurement.problem import Problem, SearchResult
from engine.procurement.solver import SolveStatus
from engine.sampled_stock import expected_waste, total_value
from engine.shortfall_causes import Causes
from engine.shortfalls import shortfalls
from engine.snapshot import Order
from engine.validation import validate
from engine.wording import Money, listed, weekday
from engine.worth_counting import worth_counting

WHY_NOT = {
    "no_offer": "no approved supplier has it available",
    "too_late": "no delivery that can still be ordered would be there and in date",
}


def answer_search(
    task: cash.Task, search: SearchResult, cover: Mapping[str, date] | None = None, *, money: Money = wording.money
) -> Answer:
    if search.status is SolveStatus.INFEASIBLE:
        return _escalation(task.problem, Reason.NO_FEASIBLE_SUPPLIER, _why_infeasible(task, money))
    if search.status is SolveStatus.FAILED:
        message = "The solver failed, and more time would not help. Look for a price or a pack that is far off."
        return _escalation(task.problem, Reason.CALCULATION_INCOMPLETE, message)
    if search.status is SolveStatus.STOPPED:
        return Answer(
            outcome=Outcome.ESCALATE,
            reason=Reason.CALCULATION_INCOMPLETE,
            detail=Detail.SEARCH_LIMIT_REACHED,
            message="The search ran out of time before it had proved a plan. Allow it longer, or plan fewer days.",
            unplanned=task.problem.requirements.unplanned,
            diagnostic=search.orders,
        )
    return answer_orders(task.problem, search.orders, cover, money=money)


def answer_orders(
    problem: Problem, orders: Sequence[Order], cover: Mapping[str, date] | None = None, *, money: Money = wording.money
) -> Answer:
    """The answer that proposes exactly these lines, or an escalation if the validator refuses them."""
    snapshot, answer = problem.snapshot, checked_answer(problem, orders, cover, money=money)
    if answer.reason or snapshot.policy.objective != "economic":
        return answer
    waste = total_value(expected_waste(problem, filter(snapshot.is_firm, answer.orders)), snapshot.money_places)
    return answer.model_copy(update={"expected_waste": waste, "worth_counting": worth_counting(problem, answer.orders)})


def checked_answer(
    problem: Problem, orders: Sequence[Order], cover: Mapping[str, date] | None = None, *, money: Money = wording.money
) -> Answer:
    """`answer_orders` without the figures that need a simulation."""
    snapshot, lines = problem.snapshot, merged(orders)
    order_by = {order: slot.order_by for slot, basket in baskets(snapshot, lines).items() for _, order in basket}
    dated = tuple(line.model_copy(update={"order_by": order_by.get(line)}) for line in lines)
    total = new_cash(snapshot, lines)
    if violations := validate(snapshot, dated, new_cash=total, cover=cover, forecast=problem.forecast, money=money):
        message = f"The plan that was found failed its check, so it is not offered. {violations[0].message}"
        return _escalation(problem, Reason.CALCULATION_INCOMPLETE, message)
    return Answer(
        outcome=Outcome.KEEP_CURRENT_PLAN if lines == merged(snapshot.current_plan) else Outcome.REVISE_PLAN,
        orders=dated,
        new_cash=total,
        shortfalls=shortfalls(problem, lines),
        unplanned=problem.requirements.unplanned,
    )


def answer_unknown(problem: Problem, unknown: Sequence[Unplanned]) -> Answer:
    labels = {item.id: item.label for item in problem.snapshot.ingredients}
    sentences = []
    if uncounted := [labels[entry.ingredient] for entry in unknown if entry.cause == "unknown_stock"]:
        sentences.append(f"The stock of {listed(uncounted)} is unknown: count it.")
    sentences += [entry.remedy for entry in unknown if entry.cause == "unknown_usage"][:1]
    if unforecast := {dish for entry in unknown for dish in entry.dishes}:
        dishes = listed(dish.label for dish in problem.snapshot.dishes if dish.id in unforecast)
        sentences.append(f"Demand for {dishes} is unknown: enter past sales, or say about how many sell in a day.")
    return _escalation(problem, Reason.MISSING_REQUIRED_DATA, " ".join(sentences))


def _escalation(problem: Problem, reason: Reason, message: str) -> Answer:
    return Answer(outcome=Outcome.ESCALATE, reason=reason, message=message, unplanned=problem.requirements.unplanned)


def _limits(problem: Problem, ingredient: str) -> str:
    snapshot = problem.snapshot
    limits = [
        *(["the budget"] if snapshot.policy.budget is not None else []),
        *(f"the room in {limit.label}" for limit in snapshot.storage if ingredient in limit.space),
        *(["the edited lines"] if problem.fixed else []),
        "the suppliers' limits",
    ]
    return f"not enough can be bought within {listed(limits)}"


def _why_infeasible(task: cash.Task, money: Money) -> str:
    problem = task.problem
    if any(task.days.values()) and (gap := cash.first_gap(task)):
        ingredient, day = gap
        item = next(item for item in problem.ingredients if item.id == ingredient)
        if item.par:
            why = _limits(problem, ingredient) if problem.offers[ingredient] else WHY_NOT["no_offer"]
            return f"{item.label} cannot be brought up to its par level: {why}."
        found = Causes(problem, task.kept).of(item, day)
        why = WHY_NOT.get(found.cause) or _limits(problem, ingredient)
        if found.obstacle == "pin":
            why = f"it is pinned to {next(s.label for s in problem.snapshot.suppliers if s.id == found.supplier)}"
        return f"{item.label} runs short on {weekday(day)}: {why}."
    if violations := validate(problem.snapshot, problem.fixed_orders, cover={}, forecast=problem.forecast, money=money):
        return f"The edited lines cannot be ordered as they are. {violations[0].message}"
    return "No plan meets the suppliers' terms together with the budget, the storage limits and the edited lines."
