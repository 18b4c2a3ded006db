"""Which counts would pay before the firm lines are ordered: the expected value of sample information (EVSI).

For one ingredient, with firm lines x, the count's result z, and the simulated cost C in money:

    EVSI = min over x of E[C(x, z)] − E[min over x of C(x, z)]

That is the cost of the best order without the count, less the mean cost of the best order once its result is known. See
"Expected value of sample information" in Wikipedia. ReStock's own approximations are that z takes one of a few bands,
and that x ranges over the planned lines and their neighbours. A count is listed if its EVSI is more than its effort.
"""

from collections.abc import Sequence

import numpy as np

from engine.answer import WorthCounting
from engine.arrays import TINY, Floats, Ints
from engine.procurement import tuning
from engine.procurement.economic.candidates import CandidatePool
from engine.procurement.economic.option_ranking import NONE
from engine.procurement.economic.purchase_options import PurchaseOptions
from engine.procurement.economic.two_stage_model import TwoStageModel
from engine.procurement.par_items import as_searched
from engine.procurement.problem import Problem
from engine.snapshot import Order
from engine.wording import to_places


def worth_counting(problem: Problem, orders: Sequence[Order]) -> tuple[WorthCounting, ...]:
    if not any(uncertainty.since.used for uncertainty in problem.scenarios.uncertainties.values()):
        return ()
    searched = as_searched(problem, orders)
    purchasing = searched.once(PurchaseOptions.of)
    if not purchasing.firm.any():
        return ()
    values, effort = (
        _values(searched, purchasing, purchasing.packs_of(tuple(orders)) * purchasing.firm),
        _effort(problem),
    )
    found = (
        WorthCounting(ingredient=name, value=to_places(value, problem.snapshot.money_places))
        for name, value in zip(searched.offers, values.tolist(), strict=True)
        if value > effort
    )
    return tuple(sorted(found, key=lambda count: -count.value))


def _effort(problem: Problem) -> float:
    """The cost of making one count, in money."""
    prices = np.array([float(dish.price or 0) for dish in problem.snapshot.dishes])
    sold = problem.forecast.mean.sum(axis=0) * (prices > 0)
    return max(tuning.COUNT_EFFORT * float(prices @ sold / (sold.sum() + TINY)), 0.005)


def _values(problem: Problem, purchasing: PurchaseOptions, plan: Floats) -> Floats:
    """By ingredient, the EVSI of a count."""
    simulation = problem.once(TwoStageModel.servable).simulation
    errors, table = simulation.demand.inventory.stock_errors, CandidatePool(simulation).table
    assert errors is not None
    resolved = _resolved_share(problem)
    revealed = np.sqrt(resolved) * errors.std(axis=1)
    item, packs = _neighbours(purchasing, table, plan, revealed)
    option, values = table[item], np.zeros(len(table))
    if not len(item):
        return values
    bands = np.split(np.sort(errors), np.ceil(np.cumsum(tuning.COUNT_BANDS[:-1]) * errors.shape[1]).astype(int), axis=1)
    told, left = np.sqrt(resolved)[:, None], errors * np.sqrt(1 - resolved)[:, None]
    found = np.vstack([(left + told * band.mean(axis=1, keepdims=True))[item] for band in bands]).astype(np.float32)
    rows = np.tile(np.arange(len(item)), len(tuning.COUNT_BANDS))
    costs = simulation.costs(item[rows], option[rows], packs[rows], stock_errors=found).reshape(
        len(tuning.COUNT_BANDS), -1
    )
    costs += _outlay(purchasing, plan, option, packs)
    firsts, chances = np.flatnonzero(np.diff(item, prepend=-1)), np.array(tuning.COUNT_BANDS)
    uninformed, informed = np.minimum.reduceat(chances @ costs, firsts), np.minimum.reduceat(costs, firsts, axis=1)
    values[item[firsts]] = uninformed - chances @ informed
    return values


def _resolved_share(problem: Problem) -> Floats:
    """By ingredient, the share of its stock's variance that a count would remove. A count has an error of its own."""
    shares = np.zeros(len(problem.offers))
    for place, name in enumerate(problem.offers):
        if (
            (uncertainty := problem.scenarios.uncertainties.get(name))
            and uncertainty.since.used
            and min(uncertainty.stock) > 0
        ):
            shares[place] = (
                uncertainty.stock.deviation
                / uncertainty.rate.next_count(
                    float(uncertainty.book - uncertainty.unbooked), uncertainty.since
                ).deviation
            ) ** 2
    return shares


def _neighbours(purchasing: PurchaseOptions, table: Ints, plan: Floats, revealed: Floats) -> tuple[Ints, Floats]:
    """The ingredient and packs of each row to try: the planned lines, and those with one line larger or smaller."""
    planned = plan[table] * (table != NONE)
    item, column = np.nonzero((table != NONE) & (revealed > 0)[:, None])
    line, size = np.eye(table.shape[1])[column], purchasing.options.size[table[item, column]]
    steps = [
        sign * np.maximum(np.round(step * revealed[item] / size), 1) for step in tuning.COUNT_STEPS for sign in (-1, 1)
    ]
    packs = np.vstack([planned[item] + line * step[:, None] for step in [0 * size, *steps]])
    item = np.tile(item, len(steps) + 1)
    rows = np.unique(np.column_stack([item, purchasing.options.allowed(table[item], packs)]), axis=0)
    item = rows[:, 0].astype(int)
    return item, rows[:, 1:]


def _outlay(purchasing: PurchaseOptions, plan: Floats, option: Ints, packs: Floats) -> Floats:
    """By row, the costs that the simulation leaves out: premiums, fees, and padding up to the minimums."""
    options, slots = purchasing.options, purchasing.slots
    own = (plan[option] * (option != NONE)) * options.price[option]
    in_slot = options.slot[option][:, :, None] == np.arange(len(slots))
    planned, tried = (np.einsum("rk,rks->rs", goods, in_slot) for goods in (own, packs * options.price[option]))
    goods = purchasing.goods(plan) - planned + tried
    delivered = (goods > TINY + 1e-6 * planned) | slots.forced
    terms = slots.cost + tuning.COUNT_PADDING_LOSS * np.maximum(slots.minimum - goods, 0)
    return np.asarray((packs * options.premium[option]).sum(axis=1) + (terms * (delivered & slots.firm)).sum(axis=1))
