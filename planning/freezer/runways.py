"""One item's lots against its expected use: the plan's for what is bought, and the prep list's for a prep."""

from functools import cached_property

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
        if row := self.preps.get(ingredient_id):
            return self.supplies.runway_at(self.supplies.stock[ingredient_id], list(row.line.daily_use))
        return None
