"""Planning in full, while keeping the lines that no change has touched."""

from functools import cached_property

from engine.accepted_lines import accepted_lines
from engine.answer import Answer
from engine.assessment.contract import Candidate, Case
from engine.assessment.repair import Repair
from engine.explanation.explaining import explain_plan
from engine.materiality.contract import Materiality
from engine.materiality.weighing import Comparison
from engine.planner import answer_problem
from engine.procurement.problem import Problem
from engine.reading import require_plannable
from engine.shortfalls import shortfalls
from engine.snapshot import FixedLine


class FullPlan:
    """`engine.planner.plan` in steps. Each is done once and kept, since the specialists' tools read them too."""

    def __init__(self, case: Case, materiality: Materiality | None, comparison: Comparison | None = None) -> None:
        """With the `comparison` that materiality weighed, a change to a few ingredients may get a `Repair`."""
        self._case, self._materiality, self._comparison = case, materiality, comparison
        self._held = _untouched_lines(case, materiality)
        fixed = {"fixed": (*case.snapshot.fixed, *self._held)}
        self.snapshot = case.snapshot.model_copy(update=fixed) if self._held else case.snapshot
        self._answer: Answer | None = None

    @cached_property
    def problem(self) -> Problem:
        """With the forecast, and what the recipes make of it."""
        return Problem.to_horizon(self.snapshot) if self._held else self._nothing_held

    def search(self) -> Answer:
        if self._answer is None:
            require_plannable(self.snapshot)
            self._answer = self._repair[0] if self._repair else answer_problem(self.problem, money=self._case.money)
        return self._answer

    @cached_property
    def candidate(self) -> Candidate:
        """It is explained without the held lines as fixed, or the card would say that they were set by hand."""
        answer, problem = self.search(), self._nothing_held
        if self._repair:
            return self._repair[1]
        candidate = Candidate.of(answer, explain_plan(problem, answer.orders))
        if self._held:
            return candidate.model_copy(update={"shortfalls": shortfalls(problem, answer.orders)})
        return candidate

    @cached_property
    def _nothing_held(self) -> Problem:
        return self._comparison.now.problem if self._comparison else Problem.to_horizon(self._case.snapshot)

    @cached_property
    def _repair(self) -> tuple[Answer, Candidate] | None:
        if self._comparison and self._materiality:
            repair = Repair.of(self._case, self._comparison, self._materiality)
            return repair.carry_out(self._nothing_held, self.problem) if repair else None
        return None


def _untouched_lines(case: Case, materiality: Materiality | None) -> tuple[FixedLine, ...]:
    # Findings caused only by time passing are ignored. They must not undo an approval just before its cut-off.
    news = [found for found in (materiality.findings if materiality else ()) if found.material and found.kind != "time"]
    general = {found.supplier for found in news if found.ingredient is None}
    approved = [(supplier, day) for supplier, day in case.approved if not general & {supplier, None}]
    return accepted_lines(case.snapshot, moved={found.ingredient for found in news}, approved=approved)
