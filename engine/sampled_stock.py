"""One ingredient's lots simulated on the sampled paths of demand, with no later order: what runs short or spoils."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from engine.procurement import tuning
from engine.procurement.problem import Problem
from engine.projection import UNDATED, Stock, Supply
from engine.snapshot import Order
from engine.values import Frozen, Id
from engine.wording import rounded, to_places


@dataclass(frozen=True)
class SampledStock:
    short: NDArray[np.float64]
    """(day, path)"""
    wasted: list[float]
    """The mean quantity of each lot that spoils, whenever its date falls."""


class Waste(Frozen):
    """What is likely to spoil of one ingredient."""

    ingredient: Id
    quantity: Decimal
    value: Decimal
    proposed: Decimal
    """The part of `quantity` that is in the plan's firm lines. The rest is held or on order."""


def simulate_lots(problem: Problem, ingredient: str, lots: Sequence[Supply]) -> SampledStock:
    """What expires first is used first. After the last day, each path goes on at its own rate."""
    use, days = problem.sampled_use[ingredient], problem.snapshot.days
    # A row for each day, and then one for each stretch up to a later use-by date.
    rows, short = {last: days + row for row, last in enumerate(_later_dates(lots, days))}, use.astype(float)
    if rows:
        rate = problem.requirements.daily[ingredient] * problem.scenarios.busyness(use.sum(axis=0))
        short = np.vstack([short, np.outer(np.diff([days - 1, *rows]), rate)])
    judged, wasted = problem.days_of_known_use(ingredient), [0.0] * len(lots)
    errors = problem.scenarios.book_errors.get(ingredient)
    missing = -errors.stock if errors else np.zeros(1, np.float32)
    for place, lot in sorted(enumerate(lots), key=lambda entry: entry[1]):
        # The error in the books is taken from the lots on the shelf, first to expire first.
        taken = np.minimum(missing, float(lot.quantity)) * lot.is_on_the_shelf
        missing = missing - taken
        if len(wanted := short[min(lot.first, days) : rows.get(lot.last, lot.last) + 1]):
            beyond = wanted.cumsum(axis=0) - float(lot.quantity) + taken
            if lot.last < judged:
                wasted[place] = -float(np.minimum(beyond[-1], 0).sum()) / len(beyond[-1])
            np.minimum(wanted, np.maximum(beyond, 0), out=wanted)
    return SampledStock(short[:days], wasted)


def _later_dates(lots: Sequence[Supply], days: int) -> list[int]:
    return sorted({lot.last for lot in lots if days <= lot.last < UNDATED})


def expected_waste(problem: Problem, firm: Iterable[Order]) -> tuple[Waste, ...]:
    """The waste of what is held, on order or in these lines, the dearest first. A line is valued at its own price."""
    stock, offers = Stock(problem.snapshot), {offer.id: offer for offer in problem.snapshot.offers}
    secured, lines = stock.supplies(), [line for line in firm if line.offer in offers]
    bought: dict[str, list[tuple[Supply, float]]] = {name: [] for name in secured}
    for line in (line for line in lines if line.arrives >= problem.snapshot.start):
        bought[offers[line.offer].ingredient].append((stock.proposed(line), float(offers[line.offer].unit_price)))
    found = []
    for item in problem.ingredients:
        lots = [(lot, problem.prices.get(item.id, 0.0)) for lot in secured[item.id]] + bought[item.id]
        supplies = [lot for lot, _ in lots]
        if _cannot_spoil(problem, item.id, supplies):
            continue
        wasted = simulate_lots(problem, item.id, supplies).wasted
        if value := to_places(np.dot(wasted, [price for _, price in lots]), problem.snapshot.money_places):
            quantity, proposed = (rounded(Decimal(sum(part))) for part in (wasted, wasted[len(secured[item.id]) :]))
            found.append(Waste(ingredient=item.id, quantity=quantity, value=value, proposed=proposed))
    return tuple(sorted(found, key=lambda waste: -waste.value))


def _cannot_spoil(problem: Problem, ingredient: str, lots: Sequence[Supply]) -> bool:
    """Whether nothing can spoil: even the quietest path would use it all between the horizon and its first date."""
    days = min((lot.last for lot in lots), default=UNDATED) - problem.snapshot.days
    return float(sum(lot.quantity for lot in lots)) <= days * problem.requirements.daily[ingredient] * (
        1 - tuning.PATH_PERSISTENCE
    )


def total_value(waste: Iterable[Waste], places: int) -> Decimal:
    return sum((item.value for item in waste), to_places(0, places))
