"""Keep or change: how much better a new plan must be before it is worth the manager's attention."""

import numpy as np

from engine.procurement.economic.arrays import Floats
from engine.procurement.economic.choice import Choice
from engine.procurement.economic.firm import FirmSearch
from engine.procurement.economic.larder import HOLDING
from engine.procurement.economic.market import Market
from engine.procurement.economic.menu import Demand


def smallest_change(firm: FirmSearch, best: Choice, standing: Floats) -> Choice:
    """The firm lines of `standing` if they are near enough to `best`, or else a near-best choice with few changes."""
    candidates, chooser, market = firm.candidates, firm.chooser, firm.candidates.market
    current = candidates.add_plan(standing)
    changes = int(candidates.changes(standing)[best.rows].sum())
    if not changes:
        return best
    leeway = _leeway(market, chooser.cost(best.rows), candidates.plan(current), candidates.plan(best.rows))
    acceptable = not (chooser.under_minimum(current).any() or chooser.over_limit(current))
    if acceptable and chooser.cost(current) <= chooser.cost(best.rows) + leeway:
        return Choice(best.status, current, best.gap)
    candidates.blend(current, best.rows)
    # Sparing every change that `best` makes would use up the leeway exactly.
    return firm.choose(standing, leeway / changes)


def outlook_holds(market: Market, demand: Demand, standing: Floats, fresh: Floats) -> bool:
    """Whether, if every day goes as expected, the current plan does about as well as the fresh one."""
    best = _cost_as_expected(market, demand, fresh)
    return _cost_as_expected(market, demand, standing) <= best + _leeway(market, best, standing, fresh)


def _leeway(market: Market, avoidable: float, standing: Floats, best: Floats) -> float:
    """The policy's share of the avoidable cost. That share of the goods can excuse a higher price, and nothing else."""
    share, options = float(market.snapshot.policy.keep_within), market.options
    dearer = np.clip((standing - best) @ options.premium, 0, share * (standing @ options.price))
    return float(share * avoidable + dearer) + 1e-6


def _cost_as_expected(market: Market, demand: Demand, packs: Floats) -> float:
    stock = demand.larder.project(np.arange(len(market.value)), market.arrivals(packs), demand.expected[:, :, None])
    food = (stock.wasted + HOLDING * stock.stored).sum(axis=(0, 2)) @ market.value
    lost = stock.short.sum(axis=(0, 2)) @ demand.margin
    return float(food + lost + packs @ market.options.premium + market.slots.fee @ market.delivered(packs))
