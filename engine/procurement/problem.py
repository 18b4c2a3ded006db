"""What a search is given, and what it hands back."""

import time
from collections.abc import Callable, Hashable, Set
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.forecast import Forecast
from engine.horizon import over_horizon
from engine.par import Level, levels
from engine.procurement.calendar import Calendar, Slot
from engine.procurement.scenarios import Scenarios
from engine.procurement.solver import SolveStatus
from engine.procurement.storage import daily_capacities
from engine.procurement.unit_costs import UnitCost, unit_costs
from engine.projection import UNDATED
from engine.pseudo_dishes import restate
from engine.requirements import Requirements
from engine.snapshot import FixedLine, Ingredient, Offer, Order, Snapshot

DEFAULT_TIME_LIMIT_S = 60

Derived = TypeVar("Derived")


@dataclass(frozen=True)
class Problem:
    snapshot: Snapshot
    """As `restate` gives it, so its dishes include the pseudo-dishes for usage and batches."""
    forecast: Forecast
    requirements: Requirements
    ingredients: tuple[Ingredient, ...]
    """Those that can be planned: their stock and demand are known."""
    slots: dict[str, tuple[Slot, ...]]
    """Every approved supplier to its deliveries that can still be ordered, earliest first."""
    offers: dict[str, tuple[Offer, ...]]
    """Each of `ingredients` to its offers that are approved, available and allowed by the pins."""
    deadline: float
    """A time on the clock of `time.monotonic()`."""
    scenarios: Scenarios
    window_days: int
    """The days of the window. The snapshot's own `days` may reach further."""
    whole: "Problem | None" = None
    """The problem that it is a `subproblem` of."""

    @classmethod
    def to_horizon(cls, snapshot: Snapshot, forecast: Forecast | None = None) -> Self:
        """The problem that a plan solves, which looks past the window as far as its firm lines must last."""
        return replace(cls.of(*over_horizon(snapshot, forecast)), window_days=snapshot.days)

    @classmethod
    def of(cls, snapshot: Snapshot, forecast: Forecast | None = None) -> Self:
        snapshot, forecast = restate(snapshot, forecast)
        requirements = Requirements.of(snapshot, forecast)
        ingredients = tuple(item for item in snapshot.ingredients if item.id in requirements.need)
        calendar = Calendar(snapshot)
        slots = {supplier.id: calendar.slots(supplier) for supplier in snapshot.suppliers if supplier.approved}
        usable: dict[str, list[Offer]] = {item.id: [] for item in ingredients}
        for offer in snapshot.offers:
            if offer.supplier in slots and snapshot.allows(offer) and offer.ingredient in usable:
                usable[offer.ingredient].append(offer)
        limit = snapshot.policy.time_limit_s
        deadline = time.monotonic() + (DEFAULT_TIME_LIMIT_S if limit is None else float(limit))
        offers = {ingredient: tuple(found) for ingredient, found in usable.items()}
        scenarios = Scenarios(snapshot, forecast)
        return cls(snapshot, forecast, requirements, ingredients, slots, offers, deadline, scenarios, snapshot.days)

    def with_terms(self, eased: Callable[[Slot], Slot]) -> Self:
        return replace(self, slots={name: tuple(map(eased, slots)) for name, slots in self.slots.items()})

    def once(self, derive: Callable[..., Derived], *arguments: Hashable) -> Derived:
        """`derive(self, *arguments)`, kept so that the search and the explanation of its plan share it."""
        if (key := (derive, arguments)) not in self._derived:
            self._derived[key] = derive(self, *arguments)
        found: Derived = self._derived[key]
        return found

    @cached_property
    def _derived(self) -> dict[Hashable, Any]:
        return {}

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() >= self.deadline

    def sharing_a_dish(self, ingredients: Set[str]) -> set[str]:
        """These, and all the ingredients of the dishes that take any of them."""
        recipes = (dish.recipe.keys() for dish in self.snapshot.dishes)
        return set(ingredients).union(*(recipe for recipe in recipes if recipe & ingredients))

    def slots_of(self, offer: Offer) -> tuple[Slot, ...]:
        """The deliveries that could bring the offer, earliest first."""
        slots = self.slots[offer.supplier]
        return tuple(slot for slot in slots if slot.arrives not in offer.closed) if offer.closed else slots

    def next_ordinary_delivery(self, ingredient: str, after: date = date.min) -> date | None:
        """The first day after `after` on which an order left to the next run could bring it."""
        days = (slot.arrives for offer in self.offers[ingredient] for slot in self.slots_of(offer) if not slot.firm)
        return min((day for day in days if day > after), default=None)

    def need_answered_for(self, ingredient: str) -> tuple[Decimal, ...]:
        """The daily need that this plan must meet: the window, and later days that no later order could reach."""
        restock = self.next_ordinary_delivery(ingredient) if self.snapshot.days > self.window_days else None
        return self.requirements.need[ingredient][
            : max(self.window_days, (restock - self.snapshot.start).days if restock else 0)
        ]

    def days_of_known_use(self, ingredient: str) -> int:
        """The number of days within which unused stock counts as waste when it expires.

        That is none for a par item, whose rate of use is unknown. It is only the window for an item that is in no
        recipe, which may be used all the same.
        """
        return 0 if ingredient in self.levels else UNDATED if self.requirements.users[ingredient] else self.window_days

    @cached_property
    def sampled_use(self) -> dict[str, NDArray[np.float32]]:
        """Each ingredient's use, as (day, path)."""
        portions, users = self.scenarios.portions, self.requirements.users
        columns = {dish: column for column, dish in enumerate(self.forecast.dishes)}
        use = {name: np.zeros(portions.shape[1:], np.float32) for name in users}
        for name, takes in users.items():
            for dish, quantity in takes.items():
                use[name] += float(quantity) * portions[columns[dish]]
            if errors := self.scenarios.book_errors.get(name):
                use[name] *= errors.use
        return use

    @cached_property
    def unit_costs(self) -> dict[str, UnitCost]:
        """From the offers that may be bought, or from all of an ingredient's if none may."""
        if self.whole:
            return self.whole.unit_costs
        offers = [offer for found in self.offers.values() for offer in found]
        offers += [offer for offer in self.snapshot.offers if not self.offers.get(offer.ingredient)]
        return unit_costs(self.snapshot, offers, self.requirements.daily)

    @cached_property
    def prices(self) -> dict[str, float]:
        """What a unit of each ingredient that has an offer is worth."""
        return {name: cost.price for name, cost in self.unit_costs.items()}

    @cached_property
    def fixed(self) -> dict[tuple[str, date], tuple[FixedLine, ...]]:
        """The manager's edits that still bind, by ingredient and day: nothing else of it may arrive that day.

        An edit lapses when it can no longer be ordered. A dropped line (0 packs) needs no ordering, so it holds.
        """
        offers = {offer.id: offer for offer in self.snapshot.offers}
        binding: dict[tuple[str, date], tuple[FixedLine, ...]] = {}
        for line in self.snapshot.fixed:
            offer = offers.get(line.offer)
            if offer and (line.packs == 0 or self._can_order(offer, line)):
                key = offer.ingredient, line.arrives
                binding[key] = (*binding.get(key, ()), line)
        return binding

    @cached_property
    def capacities(self) -> dict[str, list[Decimal]]:
        """Each storage limit to what it can take on each day."""
        return daily_capacities(self.snapshot, self.requirements.need)

    @cached_property
    def levels(self) -> dict[str, Level]:
        return levels(self.snapshot)

    @cached_property
    def top_ups(self) -> dict[str, dict[Offer, int]]:
        """Each par item under its level, to the packs of each offer that would fill it at its supplier's next delivery.

        A manager's edit overrides the level. Under `economic`, part of the need serves if no offer has it all.
        """
        edited = {ingredient for ingredient, _ in self.fixed}
        top_ups = {}
        for name, level in self.levels.items():
            if level.lacking and name not in edited:
                packs = {offer: level.packs(offer) for offer in self.offers[name] if self.slots_of(offer)}
                top_ups[name] = {offer: count for offer, count in packs.items() if count <= (offer.max_packs or count)}
                if not top_ups[name] and self.snapshot.policy.objective == "economic":
                    top_ups[name] = {offer: offer.max_packs for offer in packs if offer.max_packs}
        return top_ups

    @property
    def fixed_orders(self) -> tuple[Order, ...]:
        edits = (edit for edits in self.fixed.values() for edit in edits if edit.packs)
        return tuple(Order(offer=edit.offer, packs=edit.packs, arrives=edit.arrives) for edit in edits)

    def _can_order(self, offer: Offer, line: FixedLine) -> bool:
        return (
            offer.supplier in self.slots
            and self.snapshot.allows(offer)
            and offer.min_packs <= line.packs <= (offer.max_packs or line.packs)
            and any(slot.arrives == line.arrives for slot in self.slots_of(offer))
        )


@dataclass(frozen=True)
class SearchResult:
    """What a search found. The planner fills in each order's `order_by`. A stopped search's orders are never a plan."""

    status: SolveStatus
    orders: tuple[Order, ...] = ()
    cost: float = 0.0
    """Under `economic`, the expected avoidable cost of the firm lines."""
