"""One candidate for each ingredient, under the suppliers' fees and minimums, the budget and the storage limits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pulp

from engine.procurement.economic.arrays import Floats, Ints, cheapest_first
from engine.procurement.economic.candidates import Candidates
from engine.procurement.solver import Solution, solve

GAP = 0.002
NODES = 300
# Floats must not let a basket pass that the validator's decimals refuse.
SLACK = 1e-6


@dataclass(frozen=True)
class Chooser:
    candidates: Candidates
    deadline: float

    @cached_property
    def _slots(self) -> Ints:
        return np.flatnonzero(self.candidates.market.slots.firm)

    def cost(self, rows: Ints) -> float:
        market = self.candidates.market
        return float(self.candidates.cost[rows].sum() + self._fees(market.delivered(self.candidates.plan(rows))))

    def cash(self, rows: Ints) -> float:
        market, packs = self.candidates.market, self.candidates.plan(rows)
        goods = (market.goods(packs) + market.slots.fixed_goods)[self._slots].sum()
        return float(goods + self._fees(market.delivered(packs)))

    def meets_minimums(self, rows: Ints) -> bool:
        market, packs = self.candidates.market, self.candidates.plan(rows)
        under = market.delivered(packs) & (market.goods(packs) < market.slots.minimum - SLACK)
        return not under[self._slots].any()

    def fits(self, rows: Ints) -> bool:
        """Within the budget and the storage limits."""
        market, larder = self.candidates.market, self.candidates.simulation.demand.larder
        budget = market.snapshot.policy.budget
        if budget is not None and self.cash(rows) > float(budget) + SLACK:
            return False
        return larder.fits(market.arrivals(self.candidates.plan(rows)))

    def choose(self, rows: Ints, cost: Floats, *, limited: bool) -> tuple[Solution, Ints]:
        """The best of `rows` at these costs. Unless `limited`, only the fees bind, and the relaxation is exact."""
        item, goods = self.candidates.item[rows], self._goods(rows)
        order, rank = cheapest_first(item, cost)
        # Measuring from each ingredient's best makes the gap a share of what is really at stake.
        regret = cost - cost[order[rank == 0]][item]
        model = pulp.LpProblem("economic", pulp.LpMinimize)
        kind = pulp.LpBinary if limited else pulp.LpContinuous
        taken = np.array([model.add_variable(f"x{k:07}", 0, 1, cat=kind) for k in range(len(rows))])
        slots = self.candidates.market.slots
        opened = [model.add_variable(f"y{s:07}", int(slots.forced[s]), 1, cat=pulp.LpInteger) for s in self._slots]
        fees = _sum(opened, slots.fee[self._slots])
        model.setObjective(_sum(taken, regret) + fees)
        uses = self._uses(rows)
        for own in np.split(order, np.flatnonzero(rank == 0)[1:]):
            model += pulp.lpSum(taken[own]) == 1
            for column in np.flatnonzero(uses[own].any(axis=0)):
                model += pulp.lpSum(taken[own[uses[own, column]]]) <= opened[column]
        if limited:
            for column, slot in enumerate(self._slots):
                if slots.minimum[slot]:
                    model += _sum(taken, goods[:, column]) >= (slots.minimum[slot] - SLACK) * opened[column]
            self._limit_cash(model, _sum(taken, goods.sum(axis=1)) + fees)
            self._limit_storage(model, taken, rows)
        allowed = GAP * float(np.abs(cost[order[rank == 0]]).sum()) / DAYS_AT_STAKE
        solution = solve(
            model, deadline=self.deadline, nodes=NODES, mip_abs_gap=allowed, mip_feasibility_tolerance=1e-8
        )
        share = np.array([variable.varValue or 0 for variable in taken])
        order, rank = cheapest_first(item, -share)
        return solution, rows[order[rank == 0]]

    def _fees(self, delivered: Floats) -> float:
        return float((self.candidates.market.slots.fee * delivered)[self._slots].sum())

    def _by_slot(self, rows: Ints, amounts: Floats) -> Floats:
        """(row, firm slot) sums of amounts given by (row, column)."""
        slot = self.candidates.market.options.slot[self.candidates.table[self.candidates.item[rows]]]
        return np.asarray(((slot[:, :, None] == self._slots) * amounts[:, :, None]).sum(axis=1))

    def _goods(self, rows: Ints) -> Floats:
        price = self.candidates.market.options.price[self.candidates.table[self.candidates.item[rows]]]
        return self._by_slot(rows, self.candidates.packs[rows] * price)

    def _uses(self, rows: Ints) -> Floats:
        return self._by_slot(rows, self.candidates.packs[rows]) > 0

    def _limit_cash(self, model: pulp.LpProblem, cash: pulp.LpAffineExpression) -> None:
        market = self.candidates.market
        if (budget := market.snapshot.policy.budget) is not None:
            model += cash <= float(budget) - market.slots.fixed_goods[self._slots].sum() + SLACK

    def _limit_storage(self, model: pulp.LpProblem, taken: Floats, rows: Ints) -> None:
        candidates, larder = self.candidates, self.candidates.simulation.demand.larder
        if not len(larder.capacity):
            return
        item = candidates.item[rows]
        stored = larder.project(item, candidates.arrivals(item, candidates.packs[rows])).stored[:, :, 0]
        for held, capacities in zip(stored, larder.ceiling, strict=True):
            for space, capacity in zip(larder.space, capacities, strict=True):
                model += _sum(taken, held * space[item]) <= capacity + SLACK


# A candidate's cost runs over the whole window, of which today's order decides about a week.
DAYS_AT_STAKE = 3


def _sum(variables: Floats | list[pulp.LpVariable], weights: Floats) -> pulp.LpAffineExpression:
    return pulp.LpAffineExpression([(variables[k], float(weights[k])) for k in np.flatnonzero(weights)])
