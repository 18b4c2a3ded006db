"""Reading a finished assessment: its plan, what it left out and what runs short."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import cached_property

from engine.answer import Shortfall, Unplanned
from engine.assessment.contract import Candidate
from engine.pseudo_dishes import pseudo_dishes_for
from engine.real_use.restating import at_real_use, stock_uncertainties
from engine.snapshot import Snapshot
from engine.wording import roughly
from planning.plans.archive import load_without_sales
from planning.plans.gaps import Gap
from planning.plans.models import Assessment
from planning.plans.supply import InHand


class RunReport:
    """What one run concluded, with the names that its snapshot gives to the ids."""

    def __init__(self, run: Assessment) -> None:
        assert run.result
        assert run.snapshot
        self.run, self.result = run, run.result
        self.snapshot: Snapshot = load_without_sales(run.snapshot)
        self.ingredients = {item.id: item for item in self.snapshot.ingredients}
        self.dishes = {dish.id: dish for dish in (*self.snapshot.dishes, *pseudo_dishes_for(self.snapshot))}
        self.suppliers = {supplier.id: supplier for supplier in self.snapshot.suppliers}

    @property
    def candidate(self) -> Candidate:
        assert self.result.candidate
        return self.result.candidate

    @property
    def unplanned(self) -> tuple[Unplanned, ...]:
        return (self.result.candidate or self.result).unplanned

    @property
    def repaired(self) -> list[str]:
        """The only ingredients that were planned again. Empty if the whole kitchen was."""
        names = self.result.candidate.repaired if self.result.candidate else ()
        return sorted(self.ingredients[name].label for name in names)

    @property
    def without_stock(self) -> list[str]:
        return [self.ingredients[item.ingredient].label for item in self.unplanned if item.cause == "unknown_stock"]

    @property
    def without_demand(self) -> dict[tuple[str, str], list[str]]:
        """Each cause and remedy, with the ingredients that wait for it."""
        waiting: dict[tuple[str, str], list[str]] = {}
        for item in self.unplanned:
            if item.cause != "unknown_stock":
                waiting.setdefault((item.cause, item.remedy), []).append(self.ingredients[item.ingredient].label)
        return waiting

    def gaps(self, since: date, holds: Callable[[Shortfall], bool] = lambda _: True) -> list[Gap]:
        """Soonest first."""
        ahead = [short for short in self.candidate.shortfalls if short.day >= since and not self._can_wait(short)]
        ahead = list(filter(holds, ahead))
        alike = defaultdict(list)
        for short in sorted(ahead, key=lambda short: short.day):
            alike[short.ingredient, short.cause, short.obstacle, short.supplier].append(short)
        gaps = []
        for (ingredient, cause, obstacle, supplier), shorts in alike.items():
            # Dishes are told apart by name, since the pseudo-dish for an item's usage may have the same name as a real
            # one.
            dishes = list({self.dishes[dish].label: self.dishes[dish] for s in shorts for dish in s.dishes}.values())
            quantity = roughly(sum((short.quantity for short in shorts), Decimal(0)))
            days = [short.day for short in shorts]
            name = self.suppliers[supplier].label if supplier else ""
            gaps.append(Gap(self.ingredients[ingredient], cause, obstacle, name, days, quantity, dishes))
        return gaps

    @property
    def alarms(self) -> list[Gap]:
        """Every gap that the run found, except those of garnishes."""
        return [gap for gap in self.gaps(date.min) if not gap.ingredient.garnish]

    @cached_property
    def in_hand(self) -> dict[str, InHand | None]:
        """By ingredient, when the run was made. None where the stock was unknown."""
        lots, coming = defaultdict(list), defaultdict(list)
        likely = at_real_use(self.snapshot)
        known = stock_uncertainties(likely)
        for lot in likely.lots:
            lots[lot.ingredient].append(lot)
        for due in self.snapshot.commitments:
            if due.arrives >= self.snapshot.start:
                coming[due.ingredient].append((due.arrives, due.quantity))
        unknown = {lot.ingredient for lot in likely.lots if lot.quantity is None}
        return {
            name: None if name in unknown else InHand.of(lots[name], coming[name], known.get(name))
            for name in self.ingredients
        }

    def _can_wait(self, short: Shortfall) -> bool:
        """Whether a later run can still cover the shortfall, and it is either small or not worth buying for."""
        explanation = self.candidate.explanation
        is_par = self.ingredients[short.ingredient].par is not None
        if is_par or short.day < explanation.restock_from.get(short.ingredient, date.max):
            return False
        need = next(day.need for day in explanation.stock[short.ingredient] if day.day == short.day)
        return short.cause == "not_worth_it" or short.quantity <= self.run.policy.thresholds.cover * need
