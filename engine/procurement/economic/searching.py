"""The `economic` search from start to finish. `__init__.py` states its objective and lists its steps."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from engine.arrays import Floats
from engine.procurement import costing, tuning
from engine.procurement.economic.demand_scenarios import IngredientDemand
from engine.procurement.economic.firm_lines import FirmSearch
from engine.procurement.economic.outlook import Outlook
from engine.procurement.economic.plan_stability import outlook_is_good_enough, smallest_change
from engine.procurement.economic.purchase_options import PurchaseOptions
from engine.procurement.economic.selection_mip import Selection
from engine.procurement.economic.two_stage_model import TwoStageModel, servable_demand
from engine.procurement.problem import Problem, SearchResult
from engine.procurement.solver import SolveStatus
from engine.validation import validate


@dataclass(frozen=True)
class FirstStage:
    """The best firm lines for one set of demand paths, with the model and the candidates that led to them."""

    model: TwoStageModel
    firm: FirmSearch
    selection: Selection

    @classmethod
    def solve(cls, model: TwoStageModel, deadline: float) -> Self:
        firm = FirmSearch(model.simulation, deadline)
        return cls(model, firm, firm.best())

    @property
    def demand(self) -> IngredientDemand:
        return self.model.demand

    def short(self) -> Floats:
        """(day, ingredient, path): what runs short under the selected lines."""
        candidates, rows = self.firm.candidates, self.selection.rows
        return candidates.simulation.shortages(candidates.table[candidates.item[rows]], candidates.packs[rows])


def search(problem: Problem) -> SearchResult:
    if problem.out_of_time:
        return SearchResult(SolveStatus.STOPPED)
    purchasing = problem.once(PurchaseOptions.of)
    found = _plan(problem, purchasing) if len(purchasing.firm) else SearchResult(SolveStatus.COMPLETE, purchasing.fixed)
    # Only a manager's edit can leave no valid plan: one that overfills a store, or that no padding lifts to a minimum.
    if found.status is SolveStatus.COMPLETE and purchasing.fixed and _is_refused(problem, found):
        return SearchResult(SolveStatus.INFEASIBLE)
    return found


def _plan(problem: Problem, purchasing: PurchaseOptions) -> SearchResult:
    """Select the firm lines, prefer the current plan if it is nearly as good, and add the outlook."""
    stage = _solve_first_stage(problem, purchasing)
    current_packs, selection = purchasing.current_packs, stage.selection
    if selection.status is SolveStatus.COMPLETE and current_packs.any():
        selection = smallest_change(stage.firm, selection, current_packs)
    if not len(selection.rows):
        return SearchResult(selection.status)
    firm_packs = stage.firm.candidates.plan(selection.rows)
    if selection.status is SolveStatus.STOPPED or problem.out_of_time:
        return SearchResult(SolveStatus.STOPPED, purchasing.orders_of(firm_packs))
    cost = stage.firm.mip.cost(selection.rows)
    outlook = partial(Outlook, stage.model.ranking, stage.demand, stage.model.recourse)
    if current_packs.any() and (firm_packs == current_packs * purchasing.firm).all():
        # The firm lines are unchanged, so the whole plan stands if its outlook is nearly as good as a fresh one.
        current = SearchResult(SolveStatus.COMPLETE, problem.snapshot.current_plan, cost)
        fresh_packs = outlook(np.zeros_like(current_packs)).after(firm_packs)
        good_enough = outlook_is_good_enough(purchasing, stage.demand, current_packs, fresh_packs)
        if good_enough and not _is_refused(problem, current):
            return current
    return SearchResult(SolveStatus.COMPLETE, purchasing.orders_of(outlook(current_packs).after(firm_packs)), cost)


def _solve_first_stage(problem: Problem, purchasing: PurchaseOptions) -> FirstStage:
    """Select the firm lines, and select again if an ingredient stays scarce.

    Ingredients are simulated separately, so the first selection buys the rest of a dish that cannot be made. If the
    budget is the cause, the next one spreads the cash over whole dishes. Otherwise it drops those portions from demand.
    """
    dishes, _, supplied, reliability = problem.once(servable_demand)
    stage, rationed = FirstStage.solve(problem.once(TwoStageModel.servable), problem.deadline), False
    for _ in range(tuning.MOST_REPLANS):
        if stage.selection.status is not SolveStatus.COMPLETE:
            break
        still_supplied = np.minimum(supplied, dishes.supplied(stage.demand, stage.short()))
        if (still_supplied == supplied).all():
            break
        if stage.firm.is_short_of_cash and not rationed:
            rationed = True
        else:
            supplied = still_supplied
            unused_value = (stage.demand.mean - dishes.demand(supplied).mean).sum(axis=0) @ purchasing.usual_price
            if unused_value <= tuning.WORTH_REPLANNING * stage.demand.mean.mean(axis=0) @ purchasing.usual_price:
                break
        model = TwoStageModel.of(purchasing, dishes.demand(supplied, rationed=rationed), reliability)
        stage = FirstStage.solve(model, problem.deadline)
    return stage


def _is_refused(problem: Problem, found: SearchResult) -> bool:
    """Whether the validator refuses the plan.

    Where par items share a delivery, `par_items` lowers the minimum of its slot. The validator knows only the
    supplier's full minimum, so its complaint is ignored if the lowered one is met.
    """
    baskets = costing.baskets(problem.snapshot, found.orders)
    goods = {(slot.supplier, slot.arrives): costing.goods(lines) for slot, lines in baskets.items()}
    slots = (slot for own in problem.slots.values() for slot in own)
    reached = {
        (slot.supplier, slot.arrives) for slot in slots if goods.get((slot.supplier, slot.arrives), 0) >= slot.minimum
    }
    faults = validate(problem.snapshot, found.orders, cover={}, forecast=problem.forecast)
    return any(fault.rule != "minimum" or (fault.supplier, fault.day) not in reached for fault in faults)
