"""One item's lots against its expected use: the plan's for what is bought, and the prep list's for a prep."""

from decimal import Decimal
from functools import cached_property

from engine.freezer.expected_use import expected_use
from planning.plans.recent_snapshot import cached_between_tickets, recent_snapshot
from planning.plans.status import BranchStatus
from planning.plans.supply import Runway
from planning.prep.rows import PrepRow
from planning.prep.selectors import prep_list_of


class Runways:
    def __init__(self, branch_status: BranchStatus) -> None:
        self.supplies = branch_status.supplies

    @cached_property
    def preps(self) -> dict[int, PrepRow]:
        """Those whose stock and use are known. Between closing and the day's sales, the list is a day ahead."""
        listed = prep_list_of(self.supplies.branch)
        rows = listed.rows if listed else []
        return {row.prep.pk: row for row in rows if not row.line.unknown and row.day == self.supplies.start}

    def of(self, ingredient_id: int) -> Runway | None:
        """None if its stock or its use is unknown."""
        if runway := self.supplies.runway(ingredient_id):
            return runway
        if (stock := self.supplies.stock[ingredient_id]).quantity is None:
            return None
        row = self.preps.get(ingredient_id)
        use = list(row.line.daily_use) if row else self._use_without_a_plan.get(str(ingredient_id))
        return self.supplies.runway_at(stock, use) if use else None

    @cached_property
    def _use_without_a_plan(self) -> dict[str, list[Decimal]]:
        """Prawns spoil all the same while a lack of limes holds the plan up."""
        if self.supplies.run:
            return {}
        branch = self.supplies.branch
        return cached_between_tickets(branch, "expected_use", lambda: expected_use(recent_snapshot(branch)))
