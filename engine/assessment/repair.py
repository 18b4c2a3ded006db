"""Repairs a plan after a change to a few ingredients, without planning the rest again.

This is one step of fix-and-optimise. The ingredients that have moved are searched again. If one of their dishes runs
out, so are its other ingredients, which are then needed less. Every other line stays, and so does its explanation. The
validator then checks the whole plan.

The other ingredients cannot pad a minimum or give up cash or room. So where a minimum or a limit bears on what has
moved, there is no repair, and the whole kitchen is planned.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Self

from engine.answer import Answer, Shortfall
from engine.answering import checked_answer
from engine.assessment.contract import Candidate, Case
from engine.assessment.moved import moved_ingredients
from engine.explanation.contract import Explanation
from engine.explanation.renewing import explain_part
from engine.materiality.contract import Materiality
from engine.materiality.weighing import Comparison
from engine.procurement import economic
from engine.procurement.costing import baskets, is_near_minimum
from engine.procurement.problem import Problem
from engine.procurement.solver import SolveStatus
from engine.procurement.subproblem import subproblem
from engine.shortfalls import shortfalls
from engine.snapshot import Order
from engine.worth_counting import worth_counting

# The share of a kitchen's ingredients up to which a repair is tried.
FEW = 0.2


@dataclass(frozen=True)
class Repair:
    case: Case
    earlier: Candidate
    ingredients: frozenset[str]
    """Those that are searched again."""
    whole_dishes: bool
    """They include the other ingredients of the moved ones' dishes."""

    @classmethod
    def of(cls, case: Case, comparison: Comparison, materiality: Materiality) -> Self | None:
        earlier, problem = case.earlier, comparison.now.problem
        if not earlier or earlier.explanation.schedule is None or any(t.demands_full_plan for t in case.triggers):
            return None
        moved = moved_ingredients(comparison, earlier.explanation)
        if not moved or any(found.material and found.ingredient not in moved for found in materiality.findings):
            return None
        around = problem.sharing_a_dish(moved)
        whole_dishes = any(_limits_dishes(comparison, name) for name in around)
        touched = around if whole_dishes else moved
        tied = _near_a_minimum(problem, earlier.orders) | _in_padded_deliveries(problem, earlier.explanation)
        free = frozenset((touched & problem.offers.keys()) - tied - problem.levels.keys())
        if moved - free or len(free) > FEW * len(problem.offers) or _others_could_help(earlier.shortfalls, free):
            return None
        return cls(case, earlier, free, whole_dishes)

    def carry_out(self, problem: Problem, held: Problem) -> tuple[Answer, Candidate] | None:
        """`held` is `problem` with the approved lines fixed. None if the whole kitchen must be planned after all."""
        own = {offer.id for offer in problem.snapshot.offers if offer.ingredient in self.ingredients}
        others = [line for line in problem.snapshot.current_plan if line.offer not in own]
        schedule = set(self.earlier.explanation.schedule or ())
        part = subproblem(problem, self.ingredients, others, schedule)
        searched = part if held is problem else subproblem(held, self.ingredients, others, schedule)
        if (found := economic.search(searched)).status is not SolveStatus.COMPLETE:
            return None
        answer = checked_answer(held, [*others, *found.orders], money=self.case.money)
        short = answer.shortfalls if held is problem else shortfalls(problem, answer.orders)
        tied = self.ingredients & _near_a_minimum(problem, answer.orders)
        stops_a_dish = not self.whole_dishes and any(gap.ingredient in self.ingredients for gap in short)
        if answer.reason or tied or stops_a_dish or _others_could_help(short, self.ingredients):
            return None
        counts = [count for count in self.earlier.worth_counting if count.ingredient not in self.ingredients]
        return answer, Candidate(
            orders=answer.orders,
            explanation=explain_part(part, answer.orders, self.earlier.explanation),
            shortfalls=short,
            unplanned=answer.unplanned,
            worth_counting=tuple(sorted([*counts, *worth_counting(part, found.orders)], key=lambda c: -c.value)),
            repaired=tuple(sorted(self.ingredients)),
        )


def _limits_dishes(comparison: Comparison, ingredient: str) -> bool:
    """Whether the earlier plan left it short, or it now runs short before any delivery could come."""
    problem = comparison.now.problem
    arrivals = (slot.arrives for offer in problem.offers.get(ingredient, ()) for slot in problem.slots_of(offer))
    first = min(arrivals, default=date.max)
    return bool(comparison.then.short.get(ingredient)) or any(
        day < first for day in comparison.now.short.get(ingredient, ())
    )


def _near_a_minimum(problem: Problem, orders: Iterable[Order]) -> set[str]:
    """The ingredients of the deliveries that only just reach their minimum."""
    deliveries = baskets(problem.snapshot, orders).items()
    return {offer.ingredient for slot, basket in deliveries if is_near_minimum(slot, basket) for offer, _ in basket}


def _in_padded_deliveries(problem: Problem, explanation: Explanation) -> set[str]:
    """With the ingredients that their alternatives would change."""
    offers = set[str]()
    for delivery in explanation.deliveries:
        if any(extra.cause == "minimum" for line in delivery.lines for extra in line.extras):
            offers |= {line.offer for line in delivery.lines}
            offers |= {change.offer for change in delivery.alternative.changes} if delivery.alternative else set()
    return {offer.ingredient for offer in problem.snapshot.offers if offer.id in offers}


def _others_could_help(gaps: Iterable[Shortfall], ingredients: Collection[str]) -> bool:
    """Whether something runs short that moving other ingredients' lines might cover."""
    return any(
        gap.obstacle in ("budget", "storage") or (gap.ingredient in ingredients and gap.obstacle in ("fee", "minimum"))
        for gap in gaps
    )
