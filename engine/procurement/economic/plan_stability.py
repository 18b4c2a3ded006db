"""Plan stability: the current plan is kept unless a new one is better by enough to be worth the manager's attention.

The rule is ReStock's own. With k the policy's `keep_within`, in money:

    tolerance = k × (cost of the best selection − the loss that no order can prevent)
    keep the firm lines if   their cost − excused premium + needless goods ≤ cost of the best selection + tolerance

The excused premium lets an ingredient stay with a dearer supplier, for up to k of what is spent on it. It never excuses
waste or lost margin. If the test fails, the MIP is solved again with a penalty on each changed line.

In a large kitchen the tolerance could hide the loss of a whole dish. So an ingredient that would gain many times its
even share of it from a larger order is bought afresh, whatever the test says.
"""

import numpy as np

from engine.arrays import Floats, Ints
from engine.procurement import tuning
from engine.procurement.economic.candidates import CandidatePool
from engine.procurement.economic.demand_scenarios import IngredientDemand
from engine.procurement.economic.firm_lines import FirmSearch
from engine.procurement.economic.inventory import StockProjection
from engine.procurement.economic.option_ranking import NONE
from engine.procurement.economic.purchase_options import PurchaseOptions
from engine.procurement.economic.recourse import next_day_with
from engine.procurement.economic.selection_mip import Selection

# In money. Costs this close are equal.
TIE = 1e-4


def smallest_change(firm: FirmSearch, best: Selection, current_packs: Floats) -> Selection:
    """The current firm lines if they pass the test, or else a selection near `best` that changes few of them."""
    candidates, mip, purchasing = firm.candidates, firm.mip, firm.candidates.purchasing
    current = candidates.add_plan(current_packs)
    changes = int(candidates.changes(current_packs)[best.rows].sum())
    if not changes:
        return best
    share, packs = float(purchasing.snapshot.policy.keep_within), candidates.packs[current]
    dearer = ((packs - candidates.packs[best.rows]) * purchasing.options.premium[candidates.table]).sum(axis=1)
    excused = np.clip(dearer, 0, share * (packs * purchasing.options.price[candidates.table]).sum(axis=1))
    tolerance = share * max(mip.cost(best.rows) - _unavoidable_loss(purchasing, candidates.simulation.demand), 0) + TIE
    acceptable = not (mip.under_minimum(current).any() or mip.over_limit(current))
    cost = mip.cost(current) - excused.sum() + _needless(candidates, best.rows, current_packs)[current].sum()
    is_good_enough = acceptable and cost <= mip.cost(best.rows) + tolerance
    most_each = tolerance * tuning.MOST_SHARES_OF_TOLERANCE / len(current)
    underbought = _gain_from_buying_more(candidates, current, current_packs) - excused > max(most_each, TIE)
    underbought &= most_each < tolerance
    if is_good_enough and not underbought.any():
        return Selection(best.status, current)
    candidates.blend(current, best.rows)

    def penalty() -> Floats:
        # Each changed line costs an equal part of the tolerance. A selection that changes no line may thus cost the
        # whole tolerance more than `best`, and one that changes half as many lines may cost half of it more.
        each = np.where(underbought, TIE, tolerance if is_good_enough else tolerance / changes)[candidates.item]
        added = candidates.changes(current_packs) * each + _needless(candidates, best.rows, current_packs)
        added[current] -= excused
        return added

    return firm.select(penalty)


def outlook_is_good_enough(
    purchasing: PurchaseOptions, demand: IngredientDemand, current_packs: Floats, fresh: Floats
) -> bool:
    """Whether the current plan does about as well as the fresh one if every day goes as expected.

    Later runs decide the outlook again, so the tolerance is wider here: a share of all the fresh plan's goods.
    """
    tolerance = float(purchasing.snapshot.policy.keep_within) * purchasing.goods(fresh).sum() + TIE
    dropped = ~purchasing.arrivals(fresh).any(axis=0)
    needless = (purchasing.arrivals(current_packs * ~purchasing.firm).sum(axis=0) * dropped) @ purchasing.usual_price
    cost = _cost_as_expected(purchasing, demand, current_packs) + needless
    return bool(cost <= _cost_as_expected(purchasing, demand, fresh) + tolerance)


def _unavoidable_loss(purchasing: PurchaseOptions, demand: IngredientDemand) -> float:
    """The loss that no order can prevent: secured stock that spoils, and margin lost before anything can arrive."""
    stock = _as_expected(purchasing, demand, np.zeros(len(purchasing.firm)))
    beyond_help = stock.short[:, :, 0] * ~purchasing.reachable(demand.inventory.life)
    return float(stock.wasted.sum(axis=(0, 2)) @ purchasing.usual_price + beyond_help.sum(axis=0) @ demand.margin)


def _gain_from_buying_more(candidates: CandidatePool, current: Ints, current_packs: Floats) -> Floats:
    """By ingredient, the most that a larger order of it alone would save, after paying for any new delivery."""
    purchasing, item = candidates.purchasing, candidates.item
    options, slots, table = purchasing.options, purchasing.slots, candidates.table[item]
    opening = (slots.cost + slots.minimum) * ~purchasing.delivered(current_packs)
    cost = candidates.cost + (opening[options.slot[table]] * (candidates.packs > 0)).sum(axis=1)
    quantity = (candidates.packs * options.size[table]).sum(axis=1)
    gains = np.zeros(len(current))
    np.maximum.at(gains, item, (cost[current][item] - cost) * (quantity > quantity[current][item]))
    return gains


def _needless(candidates: CandidatePool, best: Ints, current_packs: Floats) -> Floats:
    """By row, the value of the goods that neither `best` buys nor the busiest path needs before the next delivery.

    Goods with a long shelf life cost almost nothing to buy early, so the simulation would never drop them from the
    current plan. A manager would still not want to pay for them now. A line that pads a minimum is compared with the
    need of the whole horizon instead, since something has to be bought.
    """
    purchasing, item, simulation = candidates.purchasing, candidates.item, candidates.simulation
    options, items, before = purchasing.options, np.arange(len(best)), simulation.demand.uncovered_before
    quantity = (candidates.packs * options.size[candidates.table[item]]).sum(axis=1)
    bought = (current_packs * purchasing.firm)[candidates.table] * (candidates.table != NONE) > 0
    last_arrival = (options.day[candidates.table] * bought).max(axis=1)
    at_minimum = purchasing.goods(current_packs)[options.slot] - options.price < purchasing.slots.minimum[options.slot]
    pads = (at_minimum[candidates.table] & bought).any(axis=1)
    until = np.where(pads, -1, next_day_with(simulation.recourse.regular)[last_arrival, items])
    useful = np.maximum(quantity[best], before[until, items].max(axis=1))
    return np.asarray(np.maximum(quantity - useful[item], 0) * purchasing.usual_price[item])


def _as_expected(purchasing: PurchaseOptions, demand: IngredientDemand, packs: Floats) -> StockProjection:
    return demand.inventory.project(
        np.arange(len(purchasing.usual_price)), purchasing.arrivals(packs), demand.expected[:, :, None]
    )


def _cost_as_expected(purchasing: PurchaseOptions, demand: IngredientDemand, packs: Floats) -> float:
    """A plan's avoidable cost at expected demand. The outlook ends with the window, so later shortages are ignored."""
    stock = _as_expected(purchasing, demand, packs)
    food = (stock.wasted + tuning.HOLDING_COST * stock.stored).sum(axis=(0, 2)) @ purchasing.usual_price
    lost = stock.short[: purchasing.window_days].sum(axis=(0, 2)) @ demand.margin
    return float(food + lost + packs @ purchasing.options.premium + purchasing.slots.cost @ purchasing.delivered(packs))
