"""Sensitivity analysis: what the search would buy, or lose, if one thing were different. A line's reasons use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, cheapest_first
from engine.procurement.calendar import Slot
from engine.procurement.economic.candidates import CandidatePool
from engine.procurement.economic.firm_lines import FirmSearch
from engine.procurement.economic.option_ranking import NONE
from engine.procurement.economic.purchase_options import PurchaseOptions
from engine.procurement.economic.recourse import next_day_with
from engine.procurement.economic.selection_mip import SelectionMip
from engine.procurement.economic.simulation import Simulation
from engine.procurement.economic.two_stage_model import TwoStageModel
from engine.procurement.problem import Problem
from engine.procurement.solver import SolveStatus
from engine.snapshot import FixedLine, Order

# A line is tried at this many steps down to nothing, and then at as many on either side of the best.
STEPS = 4
# Each amount of a smaller pack that is tried is this share of the one before.
SHRINKING = 0.6
# The penalty on a barred slot, in money. It is far above what any delivery can save, and low
# enough for the solver's tolerances.
RULED_OUT = 1e7


@dataclass(frozen=True)
class Preference:
    """The packs of a firm line that would cost least, up to its own, with the plan's other lines as they are."""

    without_minimum: int
    if_reliable: int
    """With no minimum, and every delivery coming in full."""


@dataclass(frozen=True)
class Saving:
    """What a firm line is expected to save."""

    over_one_fewer: float
    """Compared with one pack fewer, or with no line if the supplier sells no fewer."""
    over_smaller_pack: float | None
    """Compared with the best order of a smaller pack. None if its delivery has no smaller one."""


@dataclass(frozen=True)
class Substitute:
    """The best plan without one of the deliveries."""

    changes: tuple[FixedLine, ...]
    extra_cost: float


class WhatIf:
    def __init__(self, problem: Problem, orders: Sequence[Order]) -> None:
        self._problem, self._purchasing = problem, problem.once(PurchaseOptions.of)
        self._packs = self._purchasing.packs_of(tuple(orders))
        self._items = {name: place for place, name in enumerate(problem.offers)}

    @cached_property
    def _model(self) -> TwoStageModel:
        return self._problem.once(TwoStageModel.servable)

    def cost(self) -> float:
        """The expected avoidable cost of the plan's firm lines, with later runs ordering by the recourse."""
        return SelectionMip(self._candidates, self._problem.deadline).cost(self._candidates.add_plan(self._packs))

    def schedule(self) -> tuple[tuple[str, date], ...]:
        """The deliveries after the window that later runs are expected to order, by supplier and day."""
        if not self._items:
            return ()
        slots = self._purchasing.slots
        later = self._model.recourse.scheduled & ~slots.firm & (slots.day >= self._problem.window_days)
        return tuple(slot for slot, place in slots.places.items() if later[place])

    def next_scheduled(self, ingredient: str, first: int) -> int:
        """The first day from `first` on for which a later run is expected to order it, or else the horizon."""
        return int(self._next_regular[first - 1, self._items[ingredient]])

    def safety(self, ingredient: str, day: int) -> float:
        """What a later run adds to the expected need when it orders for `day`."""
        return max(float(self._model.recourse.safety[day, self._items[ingredient]]), 0)

    def later_price(self, ingredient: str, first: int) -> float:
        """The price of a unit at the next scheduled delivery, or the usual price if there is none."""
        item, day, options = self._items[ingredient], self.next_scheduled(ingredient, first), self._purchasing.options
        if day == self._problem.snapshot.days:
            return float(self._purchasing.usual_price[item])
        option = self._model.recourse.option[day, item]
        return float(options.price[option] / options.size[option])

    def preferences(self, lines: Sequence[Order]) -> dict[Order, Preference]:
        lines, option = self._firm(lines)
        if not lines:
            return {}
        simulation = self._model.simulation
        free = reliable = self._cheapest_up_to(self._candidates, option, self._packs[option])
        if simulation.reliability:
            in_full = Simulation(self._purchasing, simulation.demand, simulation.recourse, None)
            reliable = self._cheapest_up_to(CandidatePool(in_full), option, free)
        return {line: Preference(int(a), int(b)) for line, a, b in zip(lines, free, reliable, strict=True)}

    def savings(self, lines: Sequence[Order]) -> dict[Order, Saving]:
        lines, option = self._firm(lines)
        if not lines:
            return {}
        trials = [self._replacements(place) for place in option.tolist()]
        counts = [len(packs) for _, packs in trials]
        instead, packs = (np.concatenate(column) for column in zip(*trials, strict=True))
        costs = np.split(self._costs(self._candidates, np.repeat(option, counts), packs, instead), np.cumsum(counts))
        return {
            line: Saving(fewer - own, min(smaller) - own if smaller else None)
            for line, (own, fewer, *smaller) in zip(lines, map(np.ndarray.tolist, costs), strict=False)
        }

    def without(self, slot: Slot) -> Substitute | None:
        """The best plan with no delivery in `slot`, or None if there is no such plan.

        The delivery's own ingredients may move freely. Others are penalised for changing, so they change only to help
        reach a minimum.
        """
        purchasing, search = self._purchasing, self._search
        candidates, options = search.candidates, purchasing.options
        barred = purchasing.slots.places[slot.supplier, slot.arrives]
        if purchasing.slots.forced[barred]:
            return None
        current = candidates.add_plan(self._packs)
        cost = search.mip.cost(current)
        stays = ~np.isin(np.arange(len(current)), options.item[(options.slot == barred) & (self._packs > 0)])

        def penalty() -> Floats:
            uses = ((options.slot[candidates.table[candidates.item]] == barred) & (candidates.packs > 0)).any(axis=1)
            above = np.maximum(candidates.cost[current][candidates.item] - candidates.cost, 0)
            moves = stays[candidates.item] & (candidates.changes(self._packs) > 0)
            return np.asarray(max(RULED_OUT, 100 * abs(cost)) * uses + moves * (above + abs(cost) / 100))

        selection = search.select(penalty)
        if (
            selection.status is not SolveStatus.COMPLETE
            or purchasing.delivered(packs := candidates.plan(selection.rows))[barred]
        ):
            return None
        window = purchasing.snapshot.window
        changes = (
            FixedLine(offer=purchasing.offers[options.offer[k]].id, packs=int(packs[k]), arrives=window[options.day[k]])
            for k in np.flatnonzero(packs != self._packs * purchasing.firm)
        )
        return Substitute(tuple(changes), search.mip.cost(selection.rows) - cost)

    @cached_property
    def _next_regular(self) -> Ints:
        return next_day_with(self._model.recourse.regular)

    @cached_property
    def _candidates(self) -> CandidatePool:
        return CandidatePool(self._model.simulation)

    @cached_property
    def _search(self) -> FirmSearch:
        return FirmSearch(self._model.simulation, self._problem.deadline)

    def _firm(self, lines: Sequence[Order]) -> tuple[list[Order], Ints]:
        """Those of `lines` that the search decides, and their options."""
        places = {line: self._purchasing.place_of(line) for line in lines}
        firm = {line: place for line, place in places.items() if place is not None and self._purchasing.firm[place]}
        return list(firm), np.array(list(firm.values()), int)

    def _costs(self, candidates: CandidatePool, option: Ints, packs: Floats, instead: Ints | None = None) -> Floats:
        """The cost of each option's ingredient when that line becomes `packs` of it, or of the option `instead`."""
        item = self._purchasing.options.item[option]
        table = candidates.table[item]
        rows = self._packs[table] * (table != NONE) * (table != option[:, None])
        rows += packs[:, None] * (table == (option if instead is None else instead)[:, None])
        added = candidates.add(item, rows)
        return candidates.cost[added]

    def _cheapest_up_to(self, candidates: CandidatePool, option: Ints, most: Floats) -> Floats:
        """For each line, the number of packs up to `most` that costs least: on a coarse grid, then a fine one."""
        best, step = most, most / STEPS
        for steps in (np.arange(0, -STEPS - 1, -1), np.array([0, 1, -1, 2, -2]) / 3):
            tried = best[:, None] + np.sign(steps) * np.ceil(np.abs(steps) * step[:, None] - 1e-9)
            line = np.repeat(np.arange(len(option)), len(steps))
            packs = self._purchasing.options.allowed(option[line], np.clip(tried, 0, most[:, None]).ravel())
            order, rank = cheapest_first(line, self._costs(candidates, option[line], packs))
            best = packs[order[rank == 0]]
        return best

    def _replacements(self, option: int) -> tuple[Ints, Floats]:
        """Options and packs to compare: the line itself, one pack fewer, and falling amounts of each smaller pack."""
        options = self._purchasing.options
        rivals = self._candidates.table[options.item[option]]
        rivals = rivals[(rivals != NONE) & (options.slot[rivals] == options.slot[option])]
        smaller = np.repeat(rivals[options.size[rivals] < options.size[option]], 2 * STEPS)
        shares = np.resize(SHRINKING ** np.arange(2 * STEPS), len(smaller))
        packs = np.ceil(shares * self._packs[option] * options.size[option] / options.size[smaller])
        own = self._packs[option]
        return np.append([option, option], smaller), np.append([own, (own - 1) * (own > options.least[option])], packs)
