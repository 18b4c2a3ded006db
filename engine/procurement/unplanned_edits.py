"""Lets the search carry a manager's order for an ingredient whose stock or demand is unknown."""

from dataclasses import replace

from engine.procurement.problem import Problem
from engine.snapshot import Ingredient, Offer


def with_placeholders(problem: Problem) -> Problem:
    """Replace each unknown ingredient that a manager has ordered by a placeholder that no dish uses.

    Its lines then share fees, minimums and the budget like any other. The offers keep their ids, so the orders that are
    found are also valid for the real problem.
    """
    unplanned = frozenset(name for name, _ in problem.fixed if name not in problem.offers)
    return problem.once(_replacing, unplanned) if unplanned else problem


def _replacing(problem: Problem, unplanned: frozenset[str]) -> Problem:
    snapshot = problem.snapshot
    ordered = {(line.offer, line.arrives) for line in problem.fixed_orders}
    edited = {offer for offer, _ in ordered}
    placeholders = {
        name: Ingredient(id=f"{name} by hand", unit="each", shelf_life_days=1) for name in sorted(unplanned)
    }

    def restated(offer: Offer) -> Offer:
        if offer.ingredient not in unplanned or offer.id not in edited:
            return offer
        # Closed on every other day, so that no more of it is bought to pad a minimum.
        closed = tuple(
            slot.arrives for slot in problem.slots[offer.supplier] if (offer.id, slot.arrives) not in ordered
        )
        return offer.model_copy(update={"ingredient": placeholders[offer.ingredient].id, "closed": closed})

    theirs = {offer.id for offer in snapshot.offers if offer.ingredient in unplanned}
    parts = {
        "ingredients": (*snapshot.ingredients, *placeholders.values()),
        "offers": tuple(map(restated, snapshot.offers)),
        "fixed": tuple(
            line for line in snapshot.fixed if line.offer not in theirs or (line.offer, line.arrives) in ordered
        ),
    }
    wider = Problem.of(snapshot.model_copy(update=parts), problem.forecast)
    return replace(
        problem,
        snapshot=wider.snapshot,
        requirements=wider.requirements,
        ingredients=wider.ingredients,
        offers=wider.offers,
    )
