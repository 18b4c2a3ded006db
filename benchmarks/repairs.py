"""What is lost by repairing a plan after a change to one ingredient, where the whole kitchen could be planned again.

    python -m benchmarks.repairs [--ingredients 200] [--changes 60]

The kitchens are those of `plan_speed`, on three weekdays. Both plans are priced by the whole kitchen's simulation.
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from decimal import Decimal
from itertools import cycle
from typing import NamedTuple

import numpy as np

from benchmarks.plan_speed import MONDAY, kitchen
from engine.assessment.contract import Candidate, Case
from engine.assessment.full_plan import FullPlan
from engine.assessment.routes import compare
from engine.materiality.contract import Thresholds
from engine.procurement.costing import merged, new_cash
from engine.procurement.economic.what_if import WhatIf
from engine.reading import read_snapshot
from engine.snapshot import Snapshot
from engine.triggers import Trigger

Change = Callable[[Snapshot, str], Snapshot]


def counted(share: str) -> Change:
    def change(snapshot: Snapshot, name: str) -> Snapshot:
        lots = (
            lot.model_copy(update={"quantity": lot.quantity * Decimal(share)})
            if lot.ingredient == name and lot.quantity
            else lot
            for lot in snapshot.lots
        )
        return snapshot.model_copy(update={"lots": tuple(lots)})

    return change


def cheapest_offer(**terms: object) -> Change:
    def change(snapshot: Snapshot, name: str) -> Snapshot:
        best = min((offer for offer in snapshot.offers if offer.ingredient == name), key=lambda o: o.unit_price)
        changed = best.model_copy(update=terms or {"pack_price": best.pack_price * Decimal("1.5")})
        return snapshot.model_copy(update={"offers": tuple(changed if o is best else o for o in snapshot.offers)})

    return change


CHANGES = (counted("0"), counted("0.4"), counted("3"), cheapest_offer(), cheapest_offer(max_packs=0))


class Trial(NamedTuple):
    """Of each pair, the repair is first."""

    extra_cost: float
    """As a share of the cash of the firm lines."""
    lines_changed: tuple[int, int]
    seconds: tuple[float, float]


def case_of(snapshot: Snapshot, assumed: Snapshot | None = None, earlier: Candidate | None = None) -> Case:
    known = {"snapshot": snapshot, "assumed": assumed, "earlier": earlier, "thresholds": Thresholds()}
    return Case.model_validate({"run": 1, "revision": 1, "triggers": {Trigger.COUNT}, **known})


def timed(plan: FullPlan) -> tuple[Candidate, float]:
    began = time.process_time()
    return plan.candidate, time.process_time() - began


def trials(ingredients: int, weekday: int, count: int) -> Iterator[Trial | None]:
    """One for each material change. None where it got no repair."""
    snapshot = read_snapshot(json.dumps(kitchen(ingredients, MONDAY + timedelta(days=weekday), 7, None)))
    earlier = FullPlan(case_of(snapshot), None).candidate
    assumed = snapshot.model_copy(update={"current_plan": earlier.orders})
    for item, change in zip(np.random.default_rng(weekday).choice(ingredients, count), cycle(CHANGES)):
        case = case_of(change(assumed, f"i{item}"), assumed, earlier)
        comparison = compare(case)
        assert comparison
        if not (materiality := comparison.weigh(case.thresholds)).material:
            continue
        repair, repairing = timed(FullPlan(case, materiality, comparison))
        if not repair.repaired:
            yield None
            continue
        whole, planning = timed(plan := FullPlan(case, materiality))
        costs = [WhatIf(plan.problem, found.orders).cost() for found in (repair, whole)]
        cash = new_cash(case.snapshot, filter(case.snapshot.is_firm, whole.orders))
        ours, theirs = (_firm_changes(case.snapshot, earlier, found) for found in (repair, whole))
        yield Trial((costs[0] - costs[1]) / float(cash), (ours, theirs), (repairing, planning))


def _firm_changes(snapshot: Snapshot, *plans: Candidate) -> int:
    before, after = (set(merged(filter(snapshot.is_firm, plan.orders))) for plan in plans)
    return len({(line.offer, line.arrives) for line in before ^ after})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ingredients", type=int, default=200)
    parser.add_argument("--changes", type=int, default=60)
    options = parser.parse_args()
    material = [trial for day in range(3) for trial in trials(options.ingredients, day, options.changes // 3)]
    repairs = [trial for trial in material if trial]
    print(f"{len(material)} material changes, of which {len(repairs)} were repaired")
    extra = [trial.extra_cost for trial in repairs]
    spread = f"mean {statistics.mean(extra):.2%}, from {min(extra):.2%} to {max(extra):.2%}"
    print(f"Extra cost, as a share of the firm cash: median {statistics.median(extra):.2%}, {spread}")
    for name, pairs in (
        ("Firm lines changed", [t.lines_changed for t in repairs]),
        ("CPU seconds", [t.seconds for t in repairs]),
    ):
        ours, theirs = np.mean(pairs, axis=0)
        print(f"{name}, mean: {ours:.2f} by a repair, {theirs:.2f} by planning it all")


if __name__ == "__main__":
    main()
