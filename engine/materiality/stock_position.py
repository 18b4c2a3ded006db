"""Has stock, demand or what is on order changed by enough to matter?

Over the same calendar days in both snapshots, in the ingredient's unit:

    cover = stock + commitments + planned lines − need
    a change counts if |cover now − cover then| > threshold × need then

The test is also made with what will spoil subtracted. Sending a line, receiving it and selling as forecast only move a
quantity from one term to another, so they leave the cover as it was. Nor does the part of a change count that ordinary
trade explains: see `ordinary_trade`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Self

from engine.materiality.contract import Finding, FindingKind
from engine.materiality.new_shortfalls import Shortfalls
from engine.materiality.ordinary_trade import Leeway, ordinary_trade
from engine.materiality.projected_plan import ProjectedPlan
from engine.projection import ZERO, Source, project
from engine.snapshot import Ingredient
from engine.wording import amount, roughly, weekday, whole_amount

# A change below this share of the need is not reported at all.
NOTICEABLE = Decimal("0.001")


@dataclass(frozen=True)
class StockPosition:
    stock: Decimal
    incoming: Decimal
    need: Decimal
    spoils: Decimal

    @classmethod
    def of(cls, side: ProjectedPlan, ingredient: str, first_day: date, last_day: date) -> Self:
        first, last = ((day - side.snapshot.start).days for day in (first_day, last_day))
        supplies, need = side.supplies[ingredient], side.need[ingredient]
        days = project(supplies, need[: last + 1])
        carried = sum(days[first - 1].left, ZERO) if first else ZERO
        added = [lot for lot in supplies if first <= lot.first <= last]
        return cls(
            carried + sum((lot.quantity for lot in added if lot.source is Source.ON_HAND), ZERO),
            sum((lot.quantity for lot in added if lot.source is not Source.ON_HAND), ZERO),
            sum(need[first : last + 1], ZERO),
            sum((day.expired for day in days[first:]), ZERO),
        )

    @property
    def supply(self) -> Decimal:
        return self.stock + self.incoming


@dataclass(frozen=True)
class CoverChange:
    until: date
    then: StockPosition
    now: StockPosition
    leeway: Leeway

    @classmethod
    def between(
        cls, then: ProjectedPlan, now: ProjectedPlan, ingredient: str, days: tuple[date, date], leeway: Leeway
    ) -> Self:
        before, after = (StockPosition.of(side, ingredient, *days) for side in (then, now))
        return cls(days[1], before, after, leeway)

    @property
    def size(self) -> Decimal:
        """The change in cover, with or without what spoils, whichever is larger."""
        changes = (self._whole, self._whole - (self.now.spoils - self.then.spoils))
        return max(map(self.leeway.unexplained, changes), key=abs)

    @property
    def is_about_spoilage(self) -> bool:
        """Whether the quantity is much the same, but more or less of it will spoil."""
        return abs(self.leeway.unexplained(self._whole)) < abs(self.size) / 2

    @property
    def _whole(self) -> Decimal:
        return (self.now.supply - self.now.need) - (self.then.supply - self.then.need)

    def exceeds(self, share: Decimal) -> bool:
        return abs(self.size) > share * self.then.need

    @property
    def kind(self) -> FindingKind:
        """The term that explains most of it."""
        if abs(self.now.need - self.then.need) > abs(self.now.supply - self.then.supply):
            return "demand"
        return (
            "commitment"
            if abs(self.now.incoming - self.then.incoming) > abs(self.now.stock - self.then.stock)
            else "stock"
        )

    def describe(self, item: Ingredient) -> str:
        have, need, had, needed = (
            _about(value, item) for value in (self.now.supply, self.now.need, self.then.supply, self.then.need)
        )
        found = f"{item.label} to {weekday(self.until)}: {have} in stock or coming for a need of {need}."
        if self.is_about_spoilage:
            spoils, spoiled = _about(self.now.spoils, item), _about(self.then.spoils, item)
            return f"{found} {spoils} of it will pass its date. The plan assumed {spoiled}."
        return f"{found} The plan assumed {had} for {needed}."


def position_findings(then: ProjectedPlan, now: ProjectedPlan, threshold: Decimal) -> Iterator[Finding]:
    trade = ordinary_trade(then, now)
    yield from trade.findings
    yield from _unknown_findings(then, now)
    first = max(then.snapshot.start, now.snapshot.start)
    last = min(then.snapshot.window[-1], now.snapshot.window[-1])
    if first > last:
        yield Finding(kind="time", material=True, message=f"The plan ended on {weekday(then.snapshot.window[-1])}.")
        return
    if any(
        last < day <= now.snapshot.window[-1]
        for name, short in now.short.items()
        for day in short
        if day not in then.short.get(name, ())
    ):
        message = f"The plan ended on {weekday(last)}, and must now reach {weekday(now.snapshot.window[-1])}."
        yield Finding(kind="time", material=True, message=message)
    unknown_then = {entry.ingredient for entry in then.problem.requirements.unplanned}
    for item in now.problem.ingredients:
        if item.id in unknown_then:
            continue
        if item.par or item.id in then.problem.levels:
            yield from _level(then, now, item)
            continue
        end = min(now.last_day(item.id), then.last_day(item.id)) if item.id in then.need else last
        leeway = trade.leeway.get(item.id, Leeway())
        moves = [
            CoverChange.between(then, now, item.id, (first, until), leeway)
            for until in (_checkpoints(now, item.id, first, end) if _may_have_moved(then, now, item.id) else ())
        ]
        if shortfall := _new_shortfall(then, now, item, threshold, (first, end), leeway):
            yield shortfall
        elif move := next((move for share in (threshold, NOTICEABLE) for move in moves if move.exceeds(share)), None):
            material = move.exceeds(threshold) and _matters(then, now, item.id, move)
            yield Finding(kind=move.kind, material=material, ingredient=item.id, message=move.describe(item))


def _may_have_moved(then: ProjectedPlan, now: ProjectedPlan, ingredient: str) -> bool:
    if ingredient not in then.need:
        return False
    before, after = ((side.snapshot.start, side.supplies[ingredient], side.need[ingredient]) for side in (then, now))
    return before != after


def _unknown_findings(then: ProjectedPlan, now: ProjectedPlan) -> Iterator[Finding]:
    """Findings for ingredients that have become unknown or known. One that stays unknown is no change."""
    before = {entry.ingredient: entry.cause for entry in then.problem.requirements.unplanned}
    for entry in now.problem.requirements.unplanned:
        if before.get(entry.ingredient) != entry.cause:
            what = "stock of" if entry.cause == "unknown_stock" else "demand for"
            message = f"The {what} {now.ingredients[entry.ingredient].label} is now unknown. {entry.remedy}"
            yield Finding(kind="unknown", material=True, ingredient=entry.ingredient, message=message)
    for item in now.problem.ingredients:
        if item.id in before:
            message = f"{item.label} was left out of the plan, and can now be planned."
            yield Finding(kind="unknown", material=True, ingredient=item.id, message=message)


def _level(then: ProjectedPlan, now: ProjectedPlan, item: Ingredient) -> Iterator[Finding]:
    """A par item has moved enough to matter when it would be ordered in a different number of packs."""
    was, level = then.problem.levels.get(item.id), now.problem.levels.get(item.id)
    if level == was:
        return
    if level is None:
        yield Finding(kind="rules", material=True, ingredient=item.id, message=f"{item.label} has no par level now.")
        return
    wanted, wanted_then = (side.problem.top_ups.get(item.id) for side in (now, then))
    is_edited = any(name == item.id for name, _ in now.problem.fixed)
    settled = wanted is None and (is_edited or not now.lines[item.id])
    # If a line has been sent since and the same packs are still wanted, they are a new need.
    unchanged = wanted == wanted_then and len(now.lines[item.id]) == len(then.lines[item.id])
    before = f" The plan assumed {whole_amount(was.position, item.unit)}." if was else ""
    message = (
        f"{item.label}: {whole_amount(level.position, item.unit)} in stock or coming, "
        f"for a par level of {amount(level.par.minimum, item.unit)}.{before}"
    )
    material = not (settled or (unchanged and wanted is not None))
    yield Finding(kind="stock", material=material, ingredient=item.id, message=message)


def _checkpoints(now: ProjectedPlan, ingredient: str, first: date, last: date) -> list[date]:
    """The end of the days that the next purchase is sized for, and the end of the days that both snapshots hold."""
    slots = sorted((slot for slot, _, _ in now.lines[ingredient]), key=lambda slot: slot.arrives)
    following = (slot.arrives for slot in slots if not slot.firm and slot.arrives > max(slots[0].arrives, first))
    return sorted({min(next(following, date.max) - timedelta(days=1), last), last})


def _new_shortfall(
    then: ProjectedPlan,
    now: ProjectedPlan,
    item: Ingredient,
    threshold: Decimal,
    shared: tuple[date, date],
    leeway: Leeway,
) -> Finding | None:
    assumed = then.short.get(item.id, {})
    short = {day: lack for day, lack in now.short[item.id].items() if day <= shared[1]}
    shortfalls = Shortfalls(item.id, assumed, short, now.need[item.id], leeway.loss)
    if not (day := shortfalls.first_that_matters(now, now.snapshot.now, threshold)):
        return None
    kind: FindingKind = "demand"
    was = f"The plan assumed {_about(assumed[day], item)}." if day in assumed else "The plan had it covered."
    if day < shared[0]:
        kind, was = "time", "The plan did not reach that day."
    elif item.id in then.need:
        kind = CoverChange.between(then, now, item.id, (shared[0], day), leeway).kind
    else:
        was = "The plan did not know of it."
    message = f"{item.label} runs {_about(short[day], item)} short on {weekday(day)}. {was}"
    return Finding(kind=kind, material=True, ingredient=item.id, message=message)


def _about(quantity: Decimal, item: Ingredient) -> str:
    return whole_amount(roughly(quantity), item.unit)


def _matters(then: ProjectedPlan, now: ProjectedPlan, ingredient: str, move: CoverChange) -> bool:
    """Whether a large change matters: the plan buys it, a gain may end a shortfall, or a loss risks one."""
    if now.lines[ingredient]:
        return True
    if move.size > 0:
        return any(day >= now.snapshot.start for day in then.short[ingredient])
    return not now.is_ample(ingredient) and (then.is_ample(ingredient) or not move.is_about_spoilage)
