"""The prep list: the first day of the making that the purchasing plan buys for, with its reasons."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

import numpy as np

from engine.forecast import Forecast
from engine.horizon import over_horizon
from engine.prep import tuning
from engine.prep.batch_size import quantile
from engine.prep.contract import Lack, PrepLine, PrepList
from engine.prep.sampled_lots import SampledLots
from engine.prep.schedule import PrepSchedule
from engine.projection import ZERO, Stock, Supply, project
from engine.pseudo_dishes import ExtendedForecast, pseudo_dishes, restate
from engine.requirements import demand_known
from engine.snapshot import Batch, Snapshot


def prep_list(snapshot: Snapshot, forecast: Forecast | None = None) -> PrepList:
    """What to start on the snapshot's first day."""
    written = {item.id: item.batch for item in snapshot.ingredients if item.batch}
    if not written:
        return PrepList(day=snapshot.start, lines=())
    restated, extended = restate(*over_horizon(snapshot, forecast))
    assert isinstance(extended, ExtendedForecast)
    schedules, known = extended.schedule.preps, demand_known(extended)
    unknown = {dish.ingredient: "demand" for dish in pseudo_dishes(restated, "batch") if not known[dish.id]}
    unknown |= {lot.ingredient: "stock" for lot in snapshot.lots if lot.quantity is None}
    batches = {name: _batches_today(prep) for name, prep in schedules.items()}
    shelves, lines = _Shelves(snapshot), []
    for name, prep in reversed(schedules.items()):
        takers = ((other, batches[other] * batch.recipe.get(name, ZERO)) for other, batch in written.items())
        line = {
            "prep": name,
            "unknown": unknown.get(name),
            "on_hand": shelves.at_first[name],
            "batches": batches[name],
            "quantity": batches[name] * prep.batch.makes,
            "for_preps": {other: taken for other, taken in takers if taken},
        }
        line |= _reasons(prep, snapshot.start, batches[name]) | shelves.make(name, written[name], batches[name])
        lines.append(PrepLine.model_validate(line))
    return PrepList(day=snapshot.start, lines=tuple(lines))


def _batches_today(prep: PrepSchedule) -> Decimal:
    return round(prep.decisions[0].wanted / float(prep.batch.step)) * prep.batch.step if 0 in prep.decisions else ZERO


def _reasons(prep: PrepSchedule, start: date, batches: Decimal) -> dict[str, Any]:
    use, sampled = tuple(map(_decimal, prep.expected.total[0])), prep.sampled.total
    ready, last = prep.span(0)
    if today := prep.decisions.get(0):
        steps, until, helpless = float(batches / prep.batch.step), today.until, ready
        risks, waste = (today.choice.risk(0), today.choice.risk(steps)), today.choice.waste(steps)
    else:
        helpless = prep.span(min(prep.decisions))[0] if prep.decisions else len(use)
        until, waste = helpless - 1, 0
        unmet = SampledLots.of(prep.supplies, 1).lacking(0, sampled)
        risks = (float((unmet[:, :helpless].sum(axis=1) > tuning.ROUNDING * prep.step).mean()),) * 2
    days, needed = project(prep.supplies, use[: until + 1]), sum(use[: until + 1])
    # A batch that guards against a rarer spell must name that one, or its reason would be less than what is there.
    busy = tuning.SAFEST if batches and risks[0] <= 1 - tuning.BUSY + tuning.ROUNDING else tuning.BUSY
    later = (day for day, decision in prep.decisions.items() if day and decision.made)
    return {
        "likely_on_hand": _on_hand(prep.supplies),
        "coming": sum((lot.quantity for lot in prep.supplies if lot.first <= until), ZERO) - _on_hand(prep.supplies),
        "until": start + timedelta(days=until),
        "needed": needed,
        "needed_if_busy": max(_decimal(quantile(sampled[:, : until + 1].sum(axis=1), busy)), needed),
        "booked": _decimal(prep.booked[:, : until + 1].sum()),
        "expiring": sum((day.expired for day in days[:-1]), ZERO),
        "is_making_day": today is not None,
        "ready": start + timedelta(days=ready),
        "use_by": start + timedelta(days=last),
        "risk_without": risks[0],
        "risk": risks[1],
        "waste": _decimal(waste),
        "short_before_ready": sum((day.short for day in days[:helpless]), ZERO),
        "next_making": next((start + timedelta(days=day) for day in later), None),
        "daily_use": use,
        "daily_batches": tuple(_decimal(prep.decisions[k].made) if k in prep.decisions else 0 for k in range(len(use))),
    }


class _Shelves:
    """What is there by the books, as the list is worked through from the top."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.at_first = {name: _on_hand(supplies) for name, supplies in Stock(snapshot).supplies().items()}
        self._left = dict(self.at_first)
        # Nobody counts what is neither bought nor made, such as tap water.
        stocked = {offer.ingredient for offer in snapshot.offers} | {lot.ingredient for lot in snapshot.lots}
        stocked |= {item.id for item in snapshot.ingredients if item.batch}
        self._known = stocked - {lot.ingredient for lot in snapshot.lots if lot.quantity is None}
        self._due: dict[str, Decimal] = defaultdict(Decimal)
        for due in snapshot.commitments:
            self._due[due.ingredient] += due.quantity * (due.arrives == snapshot.start)

    def make(self, prep: str, batch: Batch, batches: Decimal) -> dict[str, Any]:
        takes = {name: each for name, each in batch.recipe.items() if each and name in self._known}
        short = {name: each * batches - self._left[name] for name, each in takes.items()}
        possible = min(
            [batches, *(self._left[name] // (each * batch.step) * batch.step for name, each in takes.items())]
        )
        # A prep that has not been counted may need no batch, so it keeps nothing from the lines below.
        for name, each in takes.items() if prep in self._known else ():
            self._left[name] -= each * possible
        if not batch.lead_days:
            self._left[prep] += possible * batch.makes
        lacking = (Lack(ingredient=name, short=n, due_today=self._due[name]) for name, n in short.items() if n > 0)
        return {"lacking": tuple(lacking), "possible_batches": possible}


def _on_hand(supplies: list[Supply]) -> Decimal:
    return sum((lot.quantity for lot in supplies if lot.is_on_the_shelf), ZERO)


def _decimal(amount: float | np.floating[Any]) -> Decimal:
    return Decimal(f"{amount:.6g}")
