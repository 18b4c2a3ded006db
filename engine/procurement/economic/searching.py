"""The steps of the search, in order. docs/planning.md says what it proves."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.procurement.economic.arrays import Floats
from engine.procurement.economic.choice import Choice
from engine.procurement.economic.cover import Cover
from engine.procurement.economic.fills import Fills
from engine.procurement.economic.firm import FirmSearch
from engine.procurement.economic.keeping import outlook_holds, smallest_change
from engine.procurement.economic.larder import Larder
from engine.procurement.economic.market import Market
from engine.procurement.economic.menu import Demand, Menu
from engine.procurement.economic.outlook import Outlook
from engine.procurement.economic.recourse import Recourse
from engine.procurement.economic.schedule import Scheduler
from engine.procurement.economic.simulation import Simulation
from engine.procurement.economic.sources import Sources
from engine.procurement.problem import Problem, Search
from engine.procurement.solver import Status
from engine.validation import validate

FEWEST_PATHS, MOST_PATHS = 96, 640
# Ingredients times paths. A large kitchen takes fewer paths, since its ingredients' errors average out.
PATH_BUDGET = 30_000
# With a service level, enough paths for this many of them to fall in the tail that it allows.
TAIL_PATHS, MOST_TAIL_PATHS = 4, 1000
# Planning again pays once dishes that cannot be made take this share of a day's food.
WORTH_REPLANNING = 0.05
MOST_REPLANS = 2


@dataclass(frozen=True)
class Attempt:
    """The firm lines for one view of demand."""

    demand: Demand
    sources: Sources
    recourse: Recourse
    firm: FirmSearch
    choice: Choice

    @classmethod
    def of(cls, market: Market, demand: Demand, fills: Fills | None, deadline: float) -> Self:
        cover = Cover(demand, market.value)
        sources = Sources.of(market, cover)
        scheduler = Scheduler(sources, cover, demand)
        recourse = Recourse.of(scheduler.best(), scheduler, sources, cover)
        firm = FirmSearch(Simulation(market, demand, recourse, fills), deadline)
        return cls(demand, sources, recourse, firm, firm.best())

    def short(self) -> Floats:
        """(day, ingredient, path)"""
        candidates, rows = self.firm.candidates, self.choice.rows
        return candidates.simulation.shortages(candidates.table[candidates.item[rows]], candidates.packs[rows])


def search(problem: Problem) -> Search:
    if problem.out_of_time:
        return Search(Status.STOPPED)
    market = Market.of(problem)
    found = _plan(problem, market) if len(market.firm) else Search(Status.COMPLETE, market.fixed)
    # Only a manager's edit can leave no valid plan: one that overfills a store, or that no padding lifts to a minimum.
    if found.status is Status.COMPLETE and market.fixed and _is_refused(problem, found):
        return Search(Status.INFEASIBLE)
    return found


def _plan(problem: Problem, market: Market) -> Search:
    attempt = _with_whole_dishes(problem, market)
    standing, choice = market.standing, attempt.choice
    if choice.status is Status.COMPLETE and standing.any():
        choice = smallest_change(attempt.firm, choice, standing)
    if not len(choice.rows):
        return Search(choice.status)
    firm = attempt.firm.candidates.plan(choice.rows)
    if choice.status is Status.STOPPED or problem.out_of_time:
        return Search(Status.STOPPED, market.orders_of(firm))
    packs = Outlook(attempt.sources, attempt.demand, attempt.recourse, standing).after(firm)
    current = Search(Status.COMPLETE, problem.snapshot.current_plan)
    unchanged = standing.any() and (firm == standing * market.firm).all()
    if unchanged and outlook_holds(market, attempt.demand, standing, packs) and not _is_refused(problem, current):
        return current
    return Search(Status.COMPLETE, market.orders_of(packs))


def _with_whole_dishes(problem: Problem, market: Market) -> Attempt:
    """Plan, and plan again without the portions that some other ingredient turns out to rule out."""
    menu = Menu.of(problem, Larder.of(problem, market), _paths(problem))
    demand, fills = menu.demand(), Fills.of(problem, market, menu.portions.shape[2])
    supplied = menu.supplied(demand, demand.uncovered * ~market.reachable(menu.larder.life)[:, :, None])
    if supplied.min() < 1:
        demand = menu.demand(supplied)
    attempt, rationed = Attempt.of(market, demand, fills, problem.deadline), False
    for _ in range(MOST_REPLANS):
        if attempt.choice.status is not Status.COMPLETE:
            break
        after = np.minimum(supplied, menu.supplied(attempt.demand, attempt.short()))
        if (after == supplied).all():
            break
        if attempt.firm.is_short_of_cash and not rationed:
            rationed = True
        else:
            supplied = after
            idle = (attempt.demand.mean - menu.demand(supplied).mean).sum(axis=0) @ market.value
            if idle <= WORTH_REPLANNING * attempt.demand.mean.mean(axis=0) @ market.value:
                break
        attempt = Attempt.of(market, menu.demand(supplied, rationed=rationed), fills, problem.deadline)
    return attempt


def _paths(problem: Problem) -> int:
    usual = min(max(PATH_BUDGET // len(problem.ingredients), FEWEST_PATHS), MOST_PATHS)
    tails = (len(dish.recipe) / (1 - dish.service_level) for dish in problem.snapshot.dishes if dish.service_level)
    return max(usual, min(int(TAIL_PATHS * max(tails, default=0)), MOST_TAIL_PATHS))


def _is_refused(problem: Problem, found: Search) -> bool:
    return bool(validate(problem.snapshot, found.orders, cover={}, forecast=problem.forecast))
