"""Which ingredients are no longer as a plan's explanation has them, whether or not the difference is material."""

from collections import defaultdict
from decimal import Decimal

from engine.explanation.contract import Explanation
from engine.materiality.projected_plan import ProjectedPlan
from engine.materiality.weighing import Comparison
from engine.projection import ZERO, Source, Supply
from engine.wording import rounded

# Stock and need may drift by this share of the need that the plan covers, as with a few minutes' trade. The drift is
# measured from the explanation, which a repair keeps, so it cannot add up from one repair to the next.
DRIFT = Decimal("0.01")
USE_SINCE_COUNT = {"used_since_count", "estimated_since_count", "unbooked"}


def moved_ingredients(comparison: Comparison, explained: Explanation) -> set[str] | None:
    """None if something has changed that all the ingredients share."""
    then, now = comparison
    if _shared(then) != _shared(now) or not then.need.keys() == now.need.keys() == explained.positions.keys():
        return None
    before, after = _terms(then), _terms(now)
    moved = {name for name in now.ingredients if before[name] != after[name]}
    return moved | {name for name in now.need if _has_drifted(comparison, explained, name)}


def _shared(side: ProjectedPlan) -> object:
    snapshot = side.snapshot
    rules = (snapshot.policy, snapshot.pins, snapshot.storage, snapshot.fixed)
    days = (snapshot.start, side.problem.snapshot.days, snapshot.closed)
    return side.ingredients.keys(), snapshot.dishes, snapshot.suppliers, side.problem.slots, rules, days


def _terms(side: ProjectedPlan) -> dict[str, object]:
    """By ingredient, all that trade does not move: its own terms, its offers, and what is ordered or planned."""
    offers = defaultdict(list)
    for offer in side.snapshot.offers:
        offers[offer.ingredient].append(offer)
    return {
        name: (
            item.model_dump(exclude=USE_SINCE_COUNT),
            offers[name],
            [lot for lot in side.supplies[name] if lot.source is not Source.ON_HAND],
            [order for _, _, order in side.lines[name]],
        )
        for name, item in side.ingredients.items()
    }


def _has_drifted(comparison: Comparison, explained: Explanation, name: str) -> bool:
    days, need = explained.stock[name], comparison.now.need[name]
    before, after = (_on_hand(side.supplies[name]) for side in comparison)
    drifts = (
        sum(abs(wanted - day.need) for day, wanted in zip(days, need, strict=False)),
        abs(rounded(sum(after.values(), ZERO)) - explained.positions[name].on_hand),
        sum(abs(after[span] - before[span]) for span in before.keys() | after.keys()),
    )
    return max(drifts) > DRIFT * sum(day.need for day in days)


def _on_hand(lots: list[Supply]) -> dict[tuple[int, int], Decimal]:
    """By its first and last day."""
    held: dict[tuple[int, int], Decimal] = defaultdict(lambda: ZERO)
    for lot in lots:
        if lot.source is Source.ON_HAND:
            held[lot.first, lot.last] += lot.quantity
    return held
