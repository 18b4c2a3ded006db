"""The steps of the search, in order. docs/procurement.md says what it proves."""

import numpy as np

from engine.procurement.economic.arrays import TINY, Floats, Ints
from engine.procurement.economic.candidates import Candidates
from engine.procurement.economic.choosing import Chooser
from engine.procurement.economic.cover import Cover
from engine.procurement.economic.larder import Larder
from engine.procurement.economic.market import Market
from engine.procurement.economic.menu import Demand, Menu
from engine.procurement.economic.outlook import Outlook
from engine.procurement.economic.recourse import Recourse
from engine.procurement.economic.schedule import Scheduler
from engine.procurement.economic.simulation import Simulation
from engine.procurement.economic.sources import Sources
from engine.procurement.problem import Problem, Search
from engine.procurement.solver import Solution, Status
from engine.validation import validate

PATHS = 200
# Each round varies the best candidates of this many kinds, by these shares of a day's spread of demand.
ROUNDS = ((4, (0.5, 1.2)), (3, (0.25, 0.6)), (2, (0.12,)))
KINDS_KEPT = 6


def search(problem: Problem) -> Search:
    if problem.out_of_time:
        return Search(Status.STOPPED)
    market = Market.of(problem)
    if not len(market.firm):
        return Search(Status.COMPLETE, market.fixed, gap=0.0)
    demand = _demand(problem, market)
    cover = Cover(demand, market.value)
    sources = Sources.of(market, cover)
    scheduler = Scheduler(sources, cover, demand)
    simulation = Simulation(market, demand, Recourse.of(scheduler.best()[0], scheduler, sources, cover))
    chooser = Chooser(Candidates(simulation), problem.deadline)
    standing = market.packs_of(problem.snapshot.current_plan)

    solution, rows, allowance = _firm_lines(chooser, standing)
    firm = chooser.candidates.plan(rows)
    if not solution.found or problem.out_of_time:
        status = Status.INFEASIBLE if solution.status is Status.INFEASIBLE else Status.STOPPED
        return Search(status, market.orders_of(firm) if solution.found else ())
    outlook = Outlook(simulation, sources, standing)
    best = outlook.extend(firm)
    if chooser.cost(chooser.candidates.add_plan(standing * market.firm)) <= allowance and _stands(
        problem, outlook, standing, best, demand, market
    ):
        return Search(Status.COMPLETE, problem.snapshot.current_plan, solution.gap)
    return Search(Status.COMPLETE, market.orders_of(best), solution.gap)


def _demand(problem: Problem, market: Market) -> Demand:
    """Nothing is bought for portions that another ingredient rules out by arriving too late.

    One that nobody sells rules nothing out: it is listed as short, and a kitchen will fetch it from a shop.
    """
    menu = Menu.of(problem, Larder.of(problem, market), PATHS)
    demand = menu.demand()
    first = np.full(len(market.value), problem.snapshot.days)
    np.minimum.at(first, market.options.item, market.options.day)
    too_early = (np.arange(problem.snapshot.days)[:, None] < first) & (first < problem.snapshot.days)
    missed = demand.uncovered * too_early[:, :, None]
    return menu.demand(1 - missed / (demand.paths + TINY)) if missed.any() else demand


def _firm_lines(chooser: Chooser, standing: Floats) -> tuple[Solution, Ints, float]:
    """The chosen candidates, and the cost up to which the current plan's firm lines count as just as good."""
    candidates, market = chooser.candidates, chooser.candidates.market
    candidates.guess()
    for kinds, shares in ROUNDS:
        candidates.vary(candidates.leaders(kinds), shares)
    solution, rows = _best(chooser, np.zeros(0, int), 0.0)
    leeway = float(market.snapshot.policy.keep_within) * chooser.cash(rows)
    allowance = chooser.cost(rows) + leeway
    current = candidates.add_plan(standing * market.firm)
    changed = int((current != rows).sum())
    if solution.found and changed and standing[market.firm].any():
        # Keeping every line that the best plan alters would use up the leeway exactly.
        solution, rows = _best(chooser, current, leeway / changed)
    return solution, rows, allowance


def _best(chooser: Chooser, favoured: Ints, bonus: float) -> tuple[Solution, Ints]:
    """Most days only the fees bind. Otherwise, add candidates that pad or shrink the lines, and choose among those."""
    candidates = chooser.candidates

    def choose(rows: Ints, *, limited: bool) -> tuple[Solution, Ints]:
        rows = np.unique(np.concatenate([np.arange(len(candidates.table)), favoured, rows]))
        return chooser.choose(rows, candidates.cost[rows] - bonus * np.isin(rows, favoured), limited=limited)

    leaders = candidates.leaders(KINDS_KEPT)
    solution, rows = choose(leaders, limited=False)
    fits = chooser.fits(rows)
    if not solution.found or (fits and chooser.meets_minimums(rows)):
        return solution, rows
    return choose(
        np.concatenate([leaders, candidates.pad(rows), *([] if fits else [candidates.trim(rows)])]), limited=True
    )


def _stands(problem: Problem, outlook: Outlook, standing: Floats, best: Floats, demand: Demand, market: Market) -> bool:
    """Whether the current plan is valid, and its outlook as good as the new one's, within the threshold."""
    leeway = float(problem.snapshot.policy.keep_within) * market.goods(best).sum()
    if outlook.cost(standing, demand.margin) > outlook.cost(best, demand.margin) + leeway:
        return False
    return not validate(problem.snapshot, problem.snapshot.current_plan, forecast=problem.forecast)
