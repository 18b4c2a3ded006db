"""Why a plan leaves an ingredient short: the one thing that would have to change."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from engine.answer import Cause, Obstacle
from engine.procurement.calendar import Calendar, Slot
from engine.procurement.costing import baskets, goods
from engine.procurement.problem import Problem
from engine.procurement.unit_costs import margin
from engine.projection import ZERO, Stock, project
from engine.snapshot import Ingredient, Offer, Order

PossibleLine = tuple[Offer, Slot]
"""A line that could be ordered."""
Lacking = Mapping[str, Sequence[Decimal]]


class Diagnosis(NamedTuple):
    cause: Cause
    obstacle: Obstacle | None = None
    supplier: str | None = None


class Causes:
    def __init__(self, problem: Problem, orders: Sequence[Order], lacking: Lacking | None = None) -> None:
        """`lacking` is what `orders` leave short of each ingredient on each day."""
        self._problem, self._snapshot, self._orders, self._lacking = problem, problem.snapshot, orders, lacking or {}
        self._packs = {(order.offer, order.arrives): order.packs for order in orders}
        self._baskets = baskets(self._snapshot, orders)
        self._suppliers = {supplier.id: supplier for supplier in self._snapshot.suppliers}

    def of(self, item: Ingredient, day: date) -> Diagnosis:
        return self._why(item, day, lambda arrives: 0 <= (day - arrives).days < item.shelf_life_days)

    def of_par(self, item: Ingredient) -> Diagnosis:
        """A par item is bought whatever it costs, so its cause is never `not_worth_it`."""
        why = self._why(item, self._snapshot.window[-1], lambda _: True)
        return Diagnosis("limit") if why.cause == "not_worth_it" else why

    def _why(self, item: Ingredient, day: date, serves: Callable[[date], bool]) -> Diagnosis:
        problem = self._problem
        lines = self._possible_lines(problem.offers[item.id], serves)
        if limit := next(filter(None, (self._limit(item, day, line) for line in lines)), None):
            return limit
        # The budget can be the cause only if every possible line is firm, since a later run has a budget of its own.
        if (
            lines
            and all(slot.firm for _, slot in lines)
            and any(self._is_over_budget(item, day, line) for line in lines)
        ):
            return Diagnosis("limit", "budget")
        if self._possible_lines(self._barred_by_pin(item), serves):
            return Diagnosis("limit", "pin", self._snapshot.pins[item.id])
        if lines:
            return self._too_dear(item, min(lines, key=lambda line: self._outlay(line, self._lacks(item))))
        if closed := next((offer for offer in problem.offers[item.id] if self._would_come(offer, serves)), None):
            return Diagnosis("too_late", "outage", closed.supplier)
        if earlier := self._possible_lines(problem.offers[item.id], lambda arrives: arrives <= day):
            return Diagnosis("too_late", "shelf_life", max(earlier, key=lambda line: line[1].arrives)[0].supplier)
        return Diagnosis("too_late" if problem.offers[item.id] else "no_offer")

    def _possible_lines(self, offers: Iterable[Offer], serves: Callable[[date], bool]) -> list[PossibleLine]:
        return [(offer, slot) for offer in offers for slot in self._problem.slots_of(offer) if serves(slot.arrives)]

    def _barred_by_pin(self, item: Ingredient) -> Iterable[Offer]:
        if item.id not in self._snapshot.pins:
            return ()
        sold = (o for o in self._snapshot.offers if o.ingredient == item.id and o.supplier in self._problem.slots)
        return (offer for offer in sold if offer.max_packs != 0 and not self._snapshot.allows(offer))

    def _would_come(self, offer: Offer, serves: Callable[[date], bool]) -> bool:
        """Whether the offer could arrive in time if neither it nor its supplier had closed days."""
        supplier = self._suppliers[offer.supplier]
        if not (offer.closed or supplier.closed):
            return False
        as_usual = Calendar(self._snapshot).upcoming(supplier.model_copy(update={"closed": ()}))
        return any(serves(slot.arrives) for slot in as_usual)

    def _limit(self, item: Ingredient, day: date, line: PossibleLine) -> Diagnosis | None:
        """The rule that forbids more of this line."""
        offer, slot = line
        if (item.id, slot.arrives) in self._problem.fixed:
            return Diagnosis("limit", "edit")
        if self._packs.get((offer.id, slot.arrives)) == (offer.max_packs or math.inf):
            return Diagnosis("limit", "most_packs", offer.supplier)
        return Diagnosis("limit", "storage") if self._is_full(line, day) else None

    def _is_over_budget(self, item: Ingredient, day: date, line: PossibleLine) -> bool:
        """Whether covering the gap would pay, but the budget has too little left.

        The cash needed includes the other ingredients that the same dishes lack on that day.
        """
        if (budget := self._snapshot.policy.budget) is None:
            return False
        left = budget - sum(goods(basket) + slot.fee for slot, basket in self._baskets.items() if slot.firm)
        users, prices = self._problem.requirements.users, self._problem.prices
        others = (name for name in self._lacking if name != item.id and users[name].keys() & users[item.id].keys())
        place = (day - self._snapshot.start).days
        alongside = sum(float(sum(self._lacking[name][place : place + 1])) * prices.get(name, 0) for name in others)
        outlay = self._outlay(line, self._lacks(item))
        return float(left) < float(outlay) + alongside and (bool(item.par) or self._pays(item, line))

    def _pays(self, item: Ingredient, line: PossibleLine) -> bool:
        """Whether the gap loses more than the fee, the work and the premium of covering it."""
        (offer, slot), takes, prices = line, self._problem.requirements.users[item.id], self._problem.prices
        dishes = (dish for dish in self._snapshot.dishes if dish.id in takes)
        earns = max((margin(dish, prices) / float(takes[dish.id]) for dish in dishes), default=0)
        premium = float(offer.unit_price) - prices[item.id]
        return float(self._lacks(item)) * (earns - premium) > float(slot.fee + slot.work) * (slot not in self._baskets)

    def _is_full(self, line: PossibleLine, day: date) -> bool:
        """Whether one more order of it would overfill a store before it is eaten."""
        (offer, slot), start = line, self._snapshot.start
        more = offer.pack_size * self._least_more(line)
        return any(
            min(self._free[store.id][(slot.arrives - start).days : (day - start).days + 1], default=store.capacity)
            < more * store.space[offer.ingredient]
            for store in self._snapshot.storage
            if offer.ingredient in store.space
        )

    @cached_property
    def _free(self) -> dict[str, list[Decimal]]:
        """By store, the room that is left after each day's deliveries."""
        supplies, need = Stock(self._snapshot).supplies(self._orders), self._problem.requirements.need
        free = {}
        for store in self._snapshot.storage:
            taken = [
                [day.held * room for day in project(supplies[name], need[name])]
                for name, room in store.space.items()
                if name in need
            ]
            days = zip(self._problem.capacities[store.id], *taken, strict=True)
            free[store.id] = [capacity - sum(filled, ZERO) for capacity, *filled in days]
        return free

    def _too_dear(self, item: Ingredient, line: PossibleLine) -> Diagnosis:
        """Names the largest part of what the cheapest cover would cost beyond the missing food itself."""
        (offer, slot), lacks = line, self._lacks(item)
        packed, joins = self._packs_for(line, lacks) * offer.pack_price, slot in self._baskets
        parts: dict[Obstacle, Decimal] = {
            "price": lacks * (offer.unit_price - Decimal(self._problem.prices[item.id])),
            "pack": packed - lacks * offer.unit_price,
            "fee": ZERO if joins else slot.fee + slot.work,
            "minimum": ZERO if joins else slot.minimum - packed,
        }
        return Diagnosis("not_worth_it", max(parts, key=parts.__getitem__), offer.supplier)

    def _outlay(self, line: PossibleLine, quantity: Decimal) -> Decimal:
        """The new cash that this much more of the line takes."""
        offer, slot = line
        packed = self._packs_for(line, quantity) * offer.pack_price
        return packed if slot in self._baskets else max(packed, slot.minimum) + slot.fee

    def _packs_for(self, line: PossibleLine, quantity: Decimal) -> int:
        return max(math.ceil(quantity / line[0].pack_size), self._least_more(line))

    def _least_more(self, line: PossibleLine) -> int:
        offer, slot = line
        return 1 if (offer.id, slot.arrives) in self._packs else max(offer.min_packs, 1)

    def _lacks(self, item: Ingredient) -> Decimal:
        level = self._problem.levels.get(item.id)
        return level.lacking if level else sum(self._lacking.get(item.id, ()), ZERO)
