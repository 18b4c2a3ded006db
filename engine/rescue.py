"""After a sent order is short, late or cancelled: buy just the gap, for the least new cash.

This makes a real order, by the `cash` search. The rescues in `procurement.economic` are only simulated.
"""

from collections.abc import Iterable
from datetime import date, timedelta

from engine.answer import Answer
from engine.answering import answer_search, answer_unknown
from engine.planner import plan
from engine.procurement import cash
from engine.procurement.costing import merged
from engine.procurement.problem import Problem
from engine.projection import Source, Stock
from engine.snapshot import Snapshot
from engine.validation import validate


def cover_gap(snapshot: Snapshot, ingredients: Iterable[str], *, due: date | None = None) -> Answer:
    """The current plan plus whatever covers `ingredients` until each one's next regular delivery.

    `due` is the day that the failed order was due, if that is after `start`: deliveries up to then do not end the gap.
    No line of the current plan is cut or moved. The answer is a whole new plan if one can no longer be ordered,
    or if a par item is among `ingredients`: it has a level to reach, and no gap.
    """
    problem, kept, wanted = Problem.to_horizon(snapshot), merged(snapshot.current_plan), set(ingredients)
    if strangers := wanted - {item.id for item in snapshot.ingredients}:
        raise ValueError(f"the snapshot has no ingredient {min(strangers)!r}")
    if unknown := [entry for entry in problem.requirements.unplanned if entry.ingredient in wanted]:
        return answer_unknown(problem, unknown)
    if wanted & problem.levels.keys() or validate(snapshot, kept, cover={}, forecast=problem.forecast):
        return plan(snapshot, problem.forecast)
    after = max(due or snapshot.start, snapshot.start)
    supplies = Stock(problem.snapshot).supplies(kept)
    arrivals = {name: [lot.first for lot in supplies[name] if lot.source is not Source.ON_HAND] for name in wanted}
    days = {name: _days_to_cover(problem, name, arrivals[name], after) for name in sorted(wanted)}
    task = cash.Task(problem, days, kept)
    cover = {name: snapshot.start + timedelta(days=count - 1) for name, count in days.items()}
    return answer_search(task, cash.search(task), cover)


def _days_to_cover(problem: Problem, ingredient: str, arrivals: list[int], after: date) -> int:
    snapshot = problem.snapshot
    if later := [day for day in arrivals if day > (after - snapshot.start).days]:
        return min(later)
    ordinary = problem.next_ordinary_delivery(ingredient, after)
    return (ordinary - snapshot.start).days if ordinary else problem.window_days
