import random
import time

import pulp

from engine.procurement.solver import Status, solve


def knapsack(items, *, at_least=0):
    rng, model = random.Random(1), pulp.LpProblem("knapsack", pulp.LpMaximize)
    taken = [model.add_variable(f"x{k}", 0, 1, cat=pulp.LpInteger) for k in range(items)]
    model += pulp.lpSum(rng.randint(900, 1000) * item for item in taken)
    for _ in range(8):
        model += pulp.lpSum(rng.randint(1, 1000) * item for item in taken) <= 250 * items
    model += pulp.lpSum(taken) >= at_least
    return model


def test_a_proof_an_impossibility_and_an_expired_deadline_are_told_apart():
    later = time.monotonic() + 60
    assert solve(knapsack(6), deadline=later).status is Status.COMPLETE
    assert solve(knapsack(6, at_least=7), deadline=later).status is Status.INFEASIBLE
    assert solve(knapsack(6), deadline=time.monotonic()).status is Status.STOPPED


def test_an_incumbent_at_the_node_limit_is_not_called_optimal():
    solution = solve(knapsack(60), deadline=time.monotonic() + 60, nodes=1)
    assert (solution.status, solution.found) == (Status.STOPPED, True)
