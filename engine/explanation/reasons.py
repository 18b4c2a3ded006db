"""Each line's reason: its arithmetic, how long it lasts, and the causes of what it brings beyond the need."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal

import numpy as np

from engine.explanation import extras
from engine.explanation.contract import Line
from engine.explanation.extras import LineContext, Needs
from engine.explanation.line_arithmetic import LineSums
from engine.explanation.planned_lots import PlannedLots
from engine.procurement.calendar import Slot
from engine.procurement.costing import Basket, is_near_minimum, merged
from engine.procurement.economic.what_if import Preference, Saving, WhatIf
from engine.procurement.problem import Problem
from engine.projection import ZERO, Supply, shortage
from engine.sampled_stock import simulate_lots
from engine.snapshot import Offer, Order
from engine.wording import rounded, to_places

# A path is very busy if no more than this share of the paths need more.
VERY_BUSY = 0.005
# A line is flagged if this share of it spoils. Any safety stock spoils a little, so the share is not zero.
SPOILS = Decimal("0.1")
MONTH = 31


@dataclass(frozen=True)
class Span:
    """Days from `start`."""

    could_come: int
    """The supplier's next delivery, or the plan's next line of the ingredient if that is sooner."""
    comes: int
    """The next delivery that the plan counts on."""


class Reasons:
    def __init__(
        self,
        problem: Problem,
        plan: Mapping[Slot, Basket],
        lots: PlannedLots,
        what_if: WhatIf | None,
        kept: Mapping[tuple[str, date], Line],
    ) -> None:
        """`what_if` is the `economic` search's view of the plan. `kept` has the known reasons, by offer and day."""
        self._problem, self._plan, self._lots, self._what_if, self._kept = problem, plan, lots, what_if, kept
        self._delivery_days: dict[str, list[int]] = defaultdict(list)
        for slot in plan:
            self._delivery_days[slot.supplier].append(self._day(slot.arrives))
        self._sums, self._current = LineSums(problem, lots), set(merged(problem.snapshot.current_plan))
        any_unreliable = any(supplier.is_unreliable for supplier in problem.snapshot.suppliers)
        tried = [
            order
            for slot, lines in plan.items()
            if any_unreliable or is_near_minimum(slot, lines)
            for _, order in lines
        ]
        self._preferences = what_if.preferences(tried) if what_if else {}

    def lines(self) -> dict[Slot, tuple[Line, ...]]:
        found = {slot: dict(self._delivery(slot)) for slot in self._plan}
        flagged = [
            order for lines in found.values() for order, line in lines.items() if line.spoils or line.over_a_month
        ]
        savings = self._what_if.savings(flagged) if self._what_if else {}
        places = self._problem.snapshot.money_places
        return {
            slot: tuple(_with_saving(line, savings.get(order), places) for order, line in lines.items())
            for slot, lines in found.items()
        }

    def _delivery(self, slot: Slot) -> Iterator[tuple[Order, Line]]:
        basket = self._plan[slot]
        spans = {order: self._span(slot, offer, order) for offer, order in basket if self._is_forecast(offer, order)}
        needs = {order: self._needs(slot, offer, order, spans[order]) for offer, order in basket if order in spans}
        unpadded = sum((offer.pack_price * self._unpadded(offer, order, needs) for offer, order in basket), ZERO)
        needed = sum((offer.unit_price * needs[order].needed for offer, order in basket if order in needs), ZERO)
        at_minimum, is_stretched = unpadded < slot.minimum, needed < slot.minimum and is_near_minimum(slot, basket)
        later_cost = extras.later_cost(self._usual_terms(slot), is_stretched=is_stretched)
        for offer, order in basket:
            if known := self._kept.get((offer.id, order.arrives)):
                yield order, known
                continue
            own = self._lots.stock.proposed(order)
            line = self._sums.line(offer, order, own, spans[order].comes if order in spans else None)
            if order in needs:
                context = LineContext(
                    at_minimum=at_minimum,
                    later_cost=later_cost,
                    dearer_later=self._is_dearer_later(offer, spans[order]),
                    is_current=order in self._current,
                    smaller=self._smaller(slot, offer),
                    preference=self._preference(slot, order),
                )
                line = self._with_reason(line, slot, (offer, order), spans[order], needs[order], context)
            elif line.basis == "par" and not line.fixed:
                padding = (order.packs - self._unpadded(offer, order, needs)) * offer.pack_size
                over = {"minimum" if at_minimum else "kept": padding, "pack": line.spare - padding}
                line = line.model_copy(update={"extras": extras.extras(over)})  # type: ignore[arg-type]
            yield order, line

    def _with_reason(
        self, line: Line, slot: Slot, bought: tuple[Offer, Order], span: Span, needs: Needs, context: LineContext
    ) -> Line:
        name, (offer, order) = line.ingredient, bought
        place = self._lots.place(name, order)
        fate, sampled = self._lots.fates(name)[place], slot.firm and self._what_if
        spoils = Decimal(self._lots.sampled(name).wasted[place]) if sampled else fate.wasted
        judged = bool(self._problem.requirements.users[name])
        reason = {
            "needed": min(needs.needed, line.quantity),
            "needed_until": self._date(span.could_come - 1),
            "after_other_lines": sum(lot.first < span.could_come for lot in self._lots.lines[name].values()) > 1,
            "extras": () if line.fixed else extras.split(offer, order.packs, needs, context),
            "lasts_until": self._date(fate.last_used) if fate.last_used is not None else None,
            "spoils": rounded(spoils) if judged and spoils >= SPOILS * line.quantity else ZERO,
            "over_a_month": fate.last_used is not None and fate.last_used - self._day(order.arrives) >= MONTH,
        }
        return line.model_copy(update=reason)

    def _is_forecast(self, offer: Offer, order: Order) -> bool:
        name = offer.ingredient
        known = name in self._problem.requirements.need and name not in self._problem.levels
        return known and 0 <= self._day(order.arrives) < self._problem.snapshot.days

    def _span(self, slot: Slot, offer: Offer, order: Order) -> Span:
        problem, lines = self._problem, self._lots.lines[offer.ingredient]
        own = lines[order]
        later = [day for day in self._delivery_days[slot.supplier] if day > own.first]
        later += [lot.first for lot in lines.values() if lot.first > own.first]
        if not later and self._what_if:
            later = [self._what_if.next_scheduled(offer.ingredient, max(own.first + 1, problem.window_days))]
        comes = min(own.last + 1, problem.snapshot.days, *later)
        chances = (self._day(other.arrives) for other in self._slots(offer) if other.arrives > slot.arrives)
        return Span(min(next(chances, comes), comes), comes)

    def _needs(self, slot: Slot, offer: Offer, order: Order, span: Span) -> Needs:
        name, own = offer.ingredient, self._lots.lines[offer.ingredient][order]
        others = self._lots.of(name, without=order)
        need = self._problem.requirements.need[name]
        needed, planned = (_lacking(others, need[:end], own.first) for end in (span.could_come, span.comes))
        if not self._what_if:
            return Needs(needed, planned, needed, planned)
        if not slot.firm:
            safety = rounded(Decimal(self._what_if.safety(name, own.first)))
            soon, busy = (_lacking(others, need[:end], own.first, safety) for end in (span.could_come, span.comes))
            return Needs(needed, planned, soon, busy)
        paths = simulate_lots(self._problem, name, others).short[own.first : span.comes].cumsum(axis=0)
        very_busy = -1 - int(VERY_BUSY * paths.shape[1])
        soon, busy = np.sort(paths[[span.could_come - own.first - 1, -1]])[:, very_busy].tolist()
        return Needs(needed, planned, max(rounded(Decimal(soon)), needed), max(rounded(Decimal(busy)), planned))

    def _unpadded(self, offer: Offer, order: Order, needs: Mapping[Order, Needs]) -> int:
        if (offer.ingredient, order.arrives) in self._problem.fixed:
            return order.packs
        if level := self._problem.levels.get(offer.ingredient):
            return min(order.packs, level.packs(offer))
        preference = self._preferences.get(order)
        return extras.wanted_packs(offer, order.packs, needs[order], preference) if order in needs else order.packs

    def _preference(self, slot: Slot, order: Order) -> Preference | None:
        """The packs that the search would prefer. Unless a minimum or an unreliable supplier played a part, its own."""
        chosen = Preference(order.packs, order.packs) if slot.firm and self._what_if else None
        return self._preferences.get(order, chosen)

    def _is_dearer_later(self, offer: Offer, span: Span) -> bool:
        later = self._what_if.later_price(offer.ingredient, span.comes) if self._what_if else 0
        return later > float(offer.unit_price) * (1 + float(self._problem.snapshot.policy.keep_within) / 2)

    def _smaller(self, slot: Slot, offer: Offer) -> Offer | None:
        beside = (o for o in self._problem.offers[offer.ingredient] if o.supplier == offer.supplier)
        dearer = (o for o in beside if o.pack_size < offer.pack_size and o.unit_price > offer.unit_price)
        return min((o for o in dearer if slot.arrives not in o.closed), key=lambda o: o.pack_size, default=None)

    def _usual_terms(self, slot: Slot) -> Slot:
        """The terms of the supplier's next delivery, with this one's emergency fee."""
        later = (later for later in self._problem.slots.get(slot.supplier, ()) if later.arrives > slot.arrives)
        return replace(next(later, slot), emergency_fee=slot.emergency_fee)

    def _slots(self, offer: Offer) -> Sequence[Slot]:
        return self._problem.slots_of(offer) if offer.supplier in self._problem.slots else ()

    def _day(self, day: date) -> int:
        return (day - self._problem.snapshot.start).days

    def _date(self, day: int) -> date:
        return self._problem.snapshot.start + timedelta(days=day)


def _lacking(lots: Sequence[Supply], need: Sequence[Decimal], first: int, safety: Decimal = ZERO) -> Decimal:
    """What is short from day `first` on, if `safety` must still be left after the last day."""
    return rounded(sum(shortage(lots, [*need[:-1], need[-1] + safety])[first:], ZERO))


def _with_saving(line: Line, saving: Saving | None, places: int) -> Line:
    if not saving:
        return line
    figures = {"saves": saving.over_one_fewer, "saves_on_smaller_pack": saving.over_smaller_pack}
    return line.model_copy(update={name: to_places(n, places) for name, n in figures.items() if n is not None})
