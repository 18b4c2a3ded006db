"""The `economic` plan for a kitchen that buys some items by par level and the rest by forecast.

The two groups share deliveries, so ReStock's own heuristic places them in three steps:

1. The par items alone, to see which deliveries will come anyway.
2. The other items, for which those deliveries then have no fee or minimum.
3. The par items again, around the others' lines and under the true minimums.

If step 3 pads a delivery with a par item, padding it with the other items is tried too. Each step is solved to its own
gap. The whole plan is valid, but is not proved best.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pulp

from engine.procurement import economic, tuning
from engine.procurement.calendar import Slot
from engine.procurement.cash.coverage import Coverage
from engine.procurement.cash.model import LineOption, PurchaseModel, Task
from engine.procurement.costing import baskets, goods
from engine.procurement.problem import Problem, SearchResult
from engine.procurement.solver import SolveStatus, solve
from engine.procurement.unplanned_edits import with_placeholders
from engine.projection import ZERO
from engine.snapshot import Order

# The penalty for leaving an item under its level, in money. It outweighs any delivery, so only a hard limit does that.
UNFILLED = 1e6


def search(problem: Problem) -> SearchResult:
    if not problem.levels:
        return economic.search(problem)
    trial = _place_par_items(problem.with_terms(_shared), ())
    for par_lines in (trial.orders, ()):
        whole = _around(problem, par_lines) if trial.status is SolveStatus.COMPLETE else trial
        # If the par items cannot lift a delivery to its minimum after all, the others must not count on it.
        if whole.status is not SolveStatus.INFEASIBLE:
            break
    if whole.status is SolveStatus.COMPLETE and _padding_lost(problem, whole.orders):
        padded_by_others = _around(problem, trial.orders, others_pad=True)
        if padded_by_others.status is SolveStatus.COMPLETE and padded_by_others.cost < whole.cost:
            return padded_by_others
    return whole


def _around(problem: Problem, par_lines: tuple[Order, ...], *, others_pad: bool = False) -> SearchResult:
    """Steps 2 and 3, given the par lines of step 1."""
    rest = economic.search(without_par_items(problem, par_lines, others_pad=others_pad))
    whole = _place_par_items(problem, rest.orders) if rest.status is SolveStatus.COMPLETE else rest
    return replace(whole, cost=rest.cost + _padding_lost(problem, whole.orders))


def _padding_lost(problem: Problem, orders: tuple[Order, ...]) -> float:
    """What it costs to hold the packs of par items that their levels do not call for."""
    lives, lost = {item.id: item.shelf_life_days for item in problem.ingredients}, 0.0
    for offer, order in (line for basket in baskets(problem.snapshot, orders).values() for line in basket):
        if (level := problem.levels.get(offer.ingredient)) and (offer.ingredient, order.arrives) not in problem.fixed:
            levels = (level.position + offer.pack_size * order.packs) / (level.par.maximum or level.par.minimum)
            share = (
                tuning.HOLDING_COST * tuning.DAYS_PER_PAR_LEVEL * float(levels)
                + tuning.PAR_SPOILAGE_DAYS / lives[offer.ingredient]
            )
            lost += float(offer.pack_price) * max(order.packs - level.packs(offer), 0) * min(share, 1)
    return lost


def _place_par_items(problem: Problem, kept: tuple[Order, ...]) -> SearchResult:
    model = PurchaseModel(Task(problem, dict.fromkeys(problem.levels, 0), kept), elastic=True)
    Coverage(model)
    worth = pulp.lpSum(_worth(problem, option) * packs for option, packs in model.packs.items())
    work = pulp.lpSum(float(slot.work) * opened for slot, opened in model.opened.items())
    model.lp.setObjective(model.cash + work - worth + _unfilled_cost(model) * pulp.lpSum(model.unfilled.values()))
    # An absolute gap, since a relative one would be swamped by a single item that cannot be filled.
    at_stake = sum(
        float(min(offer.pack_price * packs for offer, packs in ways.items()))
        for ways in problem.top_ups.values()
        if ways
    )
    solution = solve(
        model.lp,
        deadline=problem.deadline,
        nodes=tuning.PAR_MIP_NODES,
        mip_abs_gap=tuning.PAR_MIP_GAP * tuning.PAR_EXCESS_LOSS * at_stake,
    )
    if solution.found and not problem.out_of_time:
        return SearchResult(SolveStatus.COMPLETE, model.orders())
    return SearchResult(solution.status, model.orders() if solution.found else ())


def _unfilled_cost(model: PurchaseModel) -> float:
    """Far above what any line and its delivery can cost, however little a unit of the currency is worth."""
    costs = (line.offer.pack_price * line.most + line.slot.fee + line.slot.work for line in model.packs)
    return max(UNFILLED, 100 * float(max(costs, default=0)))


def _worth(problem: Problem, option: LineOption) -> float:
    """The value of a pack once it is in stock. A line of the current plan gets a little more, so that it wins ties."""
    offer, snapshot = option.offer, problem.snapshot
    if offer.ingredient not in problem.levels:
        return 0.0
    life = option.pack.last - option.pack.first + 1
    lost = min(1.0, tuning.PAR_EXCESS_LOSS + tuning.PAR_SPOILAGE_DAYS / life)
    if (offer.id, option.slot.arrives) in {(line.offer, line.arrives) for line in snapshot.current_plan}:
        lost -= min(float(snapshot.policy.keep_within), tuning.PAR_EXCESS_LOSS / 2)
    return float(offer.pack_size * min(rival.unit_price for rival in problem.offers[offer.ingredient])) * (1 - lost)


def _shared(slot: Slot) -> Slot:
    """A slot's terms in step 1, which assumes that the other items will reach the minimum and pay half the fee."""
    return replace(slot, minimum=ZERO, delivery_fee=slot.delivery_fee / 2, work=slot.work / 2)


def as_searched(problem: Problem, orders: Sequence[Order]) -> Problem:
    """The problem that the `economic` search solved on the way to this plan: the kitchen without its par items."""
    if not problem.levels:
        return with_placeholders(problem)
    lines = (line for basket in baskets(problem.snapshot, orders).values() for line in basket)
    by_level = tuple(order for offer, order in lines if offer.ingredient in problem.levels)
    return with_placeholders(problem).once(without_par_items, by_level)


def without_par_items(problem: Problem, par_lines: tuple[Order, ...], *, others_pad: bool = False) -> Problem:
    """The rest of the kitchen, with the budget and the room that these par lines leave.

    With `others_pad`, it must lift their deliveries to the minimum.
    """
    snapshot, levels = problem.snapshot, problem.levels
    paid = baskets(snapshot, par_lines)
    offers = tuple(offer for offer in snapshot.offers if offer.ingredient not in levels)
    others = {offer.id for offer in offers}
    budget = snapshot.policy.budget
    if budget is not None:
        budget = max(ZERO, budget - sum(goods(basket) + slot.fee for slot, basket in paid.items() if slot.firm))
    held: dict[str, Decimal] = {name: level.position for name, level in levels.items()}
    for offer, order in (line for basket in paid.values() for line in basket):
        held[offer.ingredient] += offer.pack_size * order.packs
    for lot in snapshot.lots:
        if lot.frozen and lot.ingredient in held and lot.first_day(snapshot.start) <= (lot.use_by or date.max):
            held[lot.ingredient] -= lot.quantity or ZERO
    rest = {
        "ingredients": tuple(item for item in snapshot.ingredients if item.id not in levels),
        "offers": offers,
        "lots": tuple(lot for lot in snapshot.lots if lot.ingredient not in levels),
        "commitments": tuple(due for due in snapshot.commitments if due.ingredient not in levels),
        "current_plan": tuple(line for line in snapshot.current_plan if line.offer in others),
        "fixed": tuple(line for line in snapshot.fixed if line.offer in others),
        "policy": snapshot.policy.model_copy(update={"budget": budget}),
        "storage": tuple(
            limit.model_copy(
                update={
                    "capacity": max(
                        ZERO, limit.capacity - sum(room * held.get(n, 0) for n, room in limit.space.items())
                    ),
                    "space": {name: room for name, room in limit.space.items() if name not in levels},
                }
            )
            for limit in snapshot.storage
        ),
    }
    smaller = Problem.of(snapshot.model_copy(update=rest), problem.forecast)
    # The slots stay the whole kitchen's, since a par item's commitment may be what makes one an add-on.
    return replace(
        smaller,
        slots=problem.slots,
        deadline=problem.deadline,
        scenarios=problem.scenarios,
        window_days=problem.window_days,
    ).with_terms(
        lambda slot: slot.paid_for(max(slot.minimum - goods(paid[slot]), ZERO) * others_pad) if slot in paid else slot
    )
