"""What a search is given, and what it hands back."""

import time
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Self

from engine.forecast import Forecast, forecast_demand
from engine.procurement.calendar import Calendar, Slot
from engine.procurement.solver import Status
from engine.recipes import Requirements
from engine.snapshot import FixedLine, Ingredient, Offer, Order, Snapshot

DEFAULT_TIME_LIMIT_S = 60


@dataclass(frozen=True)
class Problem:
    snapshot: Snapshot
    forecast: Forecast
    requirements: Requirements
    ingredients: tuple[Ingredient, ...]
    """Those that can be planned: their stock and demand are known."""
    slots: dict[str, tuple[Slot, ...]]
    """Every approved supplier to its deliveries that can still be ordered, earliest first."""
    offers: dict[str, tuple[Offer, ...]]
    """Each of `ingredients` to its offers that are approved, available and allowed by the pins."""
    deadline: float
    """On `time.monotonic()`."""

    @classmethod
    def of(cls, snapshot: Snapshot, forecast: Forecast | None = None) -> Self:
        forecast = forecast or forecast_demand(snapshot)
        requirements = Requirements.of(snapshot, forecast)
        ingredients = tuple(item for item in snapshot.ingredients if item.id in requirements.need)
        calendar = Calendar(snapshot)
        slots = {supplier.id: calendar.slots(supplier) for supplier in snapshot.suppliers if supplier.approved}
        usable: dict[str, list[Offer]] = {item.id: [] for item in ingredients}
        for offer in snapshot.offers:
            allowed = offer.supplier in slots and snapshot.pins.get(offer.ingredient, offer.supplier) == offer.supplier
            if allowed and offer.max_packs != 0 and offer.ingredient in usable:
                usable[offer.ingredient].append(offer)
        limit = snapshot.policy.time_limit_s
        deadline = time.monotonic() + (DEFAULT_TIME_LIMIT_S if limit is None else float(limit))
        offers = {ingredient: tuple(found) for ingredient, found in usable.items()}
        return cls(snapshot, forecast, requirements, ingredients, slots, offers, deadline)

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() >= self.deadline

    def next_ordinary_delivery(self, ingredient: str, after: date = date.min) -> date | None:
        """The first day after `after` on which an order left to the next run could bring it."""
        suppliers = {offer.supplier for offer in self.offers[ingredient]}
        days = (slot.arrives for supplier in suppliers for slot in self.slots[supplier] if not slot.firm)
        return min((day for day in days if day > after), default=None)

    @cached_property
    def fixed(self) -> dict[tuple[str, date], tuple[FixedLine, ...]]:
        """The manager's edits that still bind, by ingredient and day: nothing else of it may arrive that day.

        An edit lapses when it can no longer be ordered. A dropped line (0 packs) needs no ordering, so it holds.
        """
        offers = {offer.id: offer for offer in self.snapshot.offers if offer.ingredient in self.offers}
        binding: dict[tuple[str, date], tuple[FixedLine, ...]] = {}
        for line in self.snapshot.fixed:
            offer = offers.get(line.offer)
            if offer and (line.packs == 0 or self._can_order(offer, line)):
                key = offer.ingredient, line.arrives
                binding[key] = (*binding.get(key, ()), line)
        return binding

    @property
    def fixed_orders(self) -> tuple[Order, ...]:
        edits = (edit for edits in self.fixed.values() for edit in edits if edit.packs)
        return tuple(Order(offer=edit.offer, packs=edit.packs, arrives=edit.arrives) for edit in edits)

    def _can_order(self, offer: Offer, line: FixedLine) -> bool:
        return (
            offer in self.offers[offer.ingredient]
            and offer.min_packs <= line.packs <= (offer.max_packs or line.packs)
            and any(slot.arrives == line.arrives for slot in self.slots[offer.supplier])
        )


@dataclass(frozen=True)
class Search:
    """The planner fills in each order's `order_by`. The orders of a stopped search are only ever diagnostic."""

    status: Status
    orders: tuple[Order, ...] = ()
    gap: float | None = None
