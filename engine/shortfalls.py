"""The expected demand that a plan leaves uncovered, and why."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from engine.answer import Cause, Shortfall
from engine.procurement.calendar import Slot
from engine.procurement.costing import baskets, goods
from engine.procurement.problem import Problem
from engine.projection import Stock, shortage
from engine.snapshot import Ingredient, Offer, Order
from engine.wording import rounded


def shortfalls(problem: Problem, orders: Sequence[Order]) -> tuple[Shortfall, ...]:
    """One for each ingredient and day, earliest first. A par item left under its level has one, with no dish."""
    snapshot, requirements = problem.snapshot, problem.requirements
    supplies, causes, window = Stock(snapshot).supplies(orders), Causes(problem, orders), snapshot.window
    found = [
        Shortfall(
            ingredient=item.id,
            day=window[day],
            quantity=rounded(short),
            dishes=tuple(dish for dish in requirements.users[item.id] if requirements.portions[dish][day]),
            cause=causes.of(item, window[day]),
        )
        for item in problem.ingredients
        for day, short in enumerate(shortage(supplies[item.id], requirements.need[item.id]))
        if short
    ]
    found = list(_worth_telling(problem, found))
    for item in problem.ingredients:
        if item.par and (under := item.par.minimum - sum(lot.quantity for lot in supplies[item.id])) > 0:
            cause: Cause = "limit" if problem.offers[item.id] else "no_offer"
            found.append(Shortfall(ingredient=item.id, day=window[0], quantity=under, dishes=(), cause=cause))
    return tuple(sorted(found, key=lambda shortfall: shortfall.day))


def _worth_telling(problem: Problem, found: Sequence[Shortfall]) -> Iterator[Shortfall]:
    """Leave out what the plan chose not to buy, if that is under a portion or something else rules its dishes out."""
    ruled_out = {(dish, short.day) for short in found if short.cause != "not_worth_it" for dish in short.dishes}
    for short in found:
        takes = problem.requirements.users[short.ingredient]
        lost = (dish for dish in short.dishes if (dish, short.day) not in ruled_out and short.quantity >= takes[dish])
        if short.cause != "not_worth_it" or any(lost):
            yield short


class Causes:
    def __init__(self, problem: Problem, orders: Sequence[Order]) -> None:
        self._problem = problem
        self._packs = {(order.offer, order.arrives): order.packs for order in orders}
        self._baskets = baskets(problem.snapshot, orders)
        self._firm_cash = sum(goods(basket) + slot.fee for slot, basket in self._baskets.items() if slot.firm)
        self._stored = {ingredient for limit in problem.snapshot.storage for ingredient in limit.space}

    def of(self, item: Ingredient, day: date) -> Cause:
        if not self._problem.offers[item.id]:
            return "no_offer"
        ways = list(self._ways(item, day))
        if not ways:
            return "too_late"
        if item.id in self._stored or any(self._is_limited(offer, slot) for offer, slot in ways):
            return "limit"
        return "not_worth_it"

    def _ways(self, item: Ingredient, day: date) -> Iterator[tuple[Offer, Slot]]:
        """The lines that could have been good on that day."""
        for offer in self._problem.offers[item.id]:
            for slot in self._problem.slots_of(offer):
                if timedelta(0) <= day - slot.arrives < timedelta(days=item.shelf_life_days):
                    yield offer, slot

    def _is_limited(self, offer: Offer, slot: Slot) -> bool:
        """Whether a rule forbids more of this line."""
        packs, budget = self._packs.get((offer.id, slot.arrives), 0), self._problem.snapshot.policy.budget
        if (offer.ingredient, slot.arrives) in self._problem.fixed or packs == offer.max_packs:
            return True
        more = offer.pack_price * (1 if packs else max(offer.min_packs, 1))
        if slot not in self._baskets:
            more = max(more, slot.minimum) + slot.fee
        return budget is not None and slot.firm and self._firm_cash + more > budget
