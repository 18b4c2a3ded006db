"""Keep or change: how much better a new plan must be before it is worth the manager's attention."""

import numpy as np

from engine.procurement.economic.arrays import Floats
from engine.procurement.economic.choice import Choice
from engine.procurement.economic.firm import FirmSearch
from engine.procurement.economic.larder import HOLDING
from engine.procurement.economic.market import Market
from engine.procurement.economic.menu import Demand

TIE = 1e-4


def smallest_change(firm: FirmSearch, best: Choice, standing: Floats) -> Choice:
    """The firm lines of `standing` if they are near enough to `best`, or else a near-best choice with few changes.

    Near enough is the policy's share of the avoidable cost. That share of an ingredient's goods can also excuse a
    higher price for it, but never waste or lost margin.
    """
    candidates, chooser, market = firm.candidates, firm.chooser, firm.candidates.market
    current = candidates.add_plan(standing)
    changes = int(candidates.changes(standing)[best.rows].sum())
    if not changes:
        return best
    share, packs = float(market.snapshot.policy.keep_within), candidates.packs[current]
    dearer = ((packs - candidates.packs[best.rows]) * market.options.premium[candidates.table]).sum(axis=1)
    excused = np.clip(dearer, 0, share * (packs * market.options.price[candidates.table]).sum(axis=1))
    leeway = share * chooser.cost(best.rows) + TIE
    acceptable = not (chooser.under_minimum(current).any() or chooser.over_limit(current))
    if acceptable and chooser.cost(current) - excused.sum() <= chooser.cost(best.rows) + leeway:
        return Choice(best.status, current, best.gap)
    candidates.blend(current, best.rows)

    def bias() -> Floats:
        # Sparing every change that `best` makes would use up the leeway exactly.
        added = candidates.changes(standing) * leeway / changes
        added[current] -= excused
        return added

    return firm.choose(bias)


def outlook_holds(market: Market, demand: Demand, standing: Floats, fresh: Floats) -> bool:
    """Whether, if every day goes as expected, the current plan does about as well as the fresh one.

    Later runs decide those lines again, so the threshold is a share of all their goods.
    """
    leeway = float(market.snapshot.policy.keep_within) * market.goods(fresh).sum() + TIE
    return bool(_cost_as_expected(market, demand, standing) <= _cost_as_expected(market, demand, fresh) + leeway)


def _cost_as_expected(market: Market, demand: Demand, packs: Floats) -> float:
    stock = demand.larder.project(np.arange(len(market.value)), market.arrivals(packs), demand.expected[:, :, None])
    food = (stock.wasted + HOLDING * stock.stored).sum(axis=(0, 2)) @ market.value
    lost = stock.short.sum(axis=(0, 2)) @ demand.margin
    return float(food + lost + packs @ market.options.premium + market.slots.fee @ market.delivered(packs))
