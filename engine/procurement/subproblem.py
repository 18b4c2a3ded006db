"""A problem narrowed to some ingredients, while the lines of all the others stay as they are."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date

from engine.procurement.calendar import Slot
from engine.procurement.costing import baskets, goods
from engine.procurement.problem import Problem
from engine.projection import ZERO
from engine.snapshot import Order


def subproblem(
    problem: Problem, ingredients: Collection[str], others: Sequence[Order], schedule: Collection[tuple[str, date]]
) -> Problem:
    """`others` are the lines that stay. `schedule` has the deliveries after the window that the kitchen counts on.

    Both kinds of delivery come anyway, so these ingredients pay no fee for them. The snapshot keeps every dish and
    every lot, so margins and sampled paths are those of the whole kitchen.
    """
    snapshot, requirements = problem.snapshot, problem.requirements
    spent = {(slot.supplier, slot.arrives): goods(basket) for slot, basket in baskets(snapshot, others).items()}

    def shared(slot: Slot) -> Slot:
        if (place := (slot.supplier, slot.arrives)) in spent:
            return replace(slot.paid_for(max(slot.minimum - spent[place], ZERO)), forced=True)
        return slot.paid_for(ZERO) if place in schedule else slot

    offers = tuple(offer for offer in snapshot.offers if offer.ingredient in ingredients)
    own = {offer.id for offer in offers}
    narrowed = {
        "ingredients": tuple(
            item.model_copy(update={"par": None}) if item.par else item for item in snapshot.ingredients
        ),
        "current_plan": tuple(line for line in snapshot.current_plan if line.offer in own),
        "fixed": tuple(line for line in snapshot.fixed if line.offer in own),
    }
    items = tuple(item for item in problem.ingredients if item.id in ingredients)
    return replace(
        problem.with_terms(shared),
        snapshot=snapshot.model_copy(update=narrowed),
        requirements=replace(
            requirements,
            users={item.id: requirements.users[item.id] for item in items},
            need={item.id: requirements.need[item.id] for item in items},
        ),
        ingredients=items,
        offers={item.id: problem.offers[item.id] for item in items},
        whole=problem,
    )
