"""What the freezer asks of the kitchen now. Each part is read when a template first asks for it."""

from functools import cached_property

from planning.branches.models import Branch
from planning.freezer.moves import moved_lately
from planning.freezer.pulls import PullRow, pulls_tonight
from planning.freezer.spoiling import Spoiling, spoiling_soon
from planning.ledger.models import Fact, FactKind
from planning.plans.status import BranchStatus


class FreezerTasks:
    def __init__(self, branch: Branch, branch_status: BranchStatus | None = None) -> None:
        self._branch, self._branch_status = branch, branch_status

    @cached_property
    def spoiling(self) -> list[Spoiling]:
        return spoiling_soon(self._branch_status or BranchStatus(self._branch))

    @cached_property
    def pull_rows(self) -> list[PullRow]:
        return pulls_tonight(self._branch)

    @property
    def to_pull(self) -> list[PullRow]:
        return [row for row in self.pull_rows if row.is_open]

    @property
    def unforecast(self) -> list[str]:
        return [str(row.item) for row in self.pull_rows if row.line.unknown == "demand"]

    @property
    def just_frozen(self) -> list[Fact]:
        return [fact for fact in self._lately if fact.kind == FactKind.FREEZE]

    @property
    def just_pulled(self) -> list[Fact]:
        return [fact for fact in self._lately if fact.kind == FactKind.THAW]

    @cached_property
    def _lately(self) -> list[Fact]:
        return moved_lately(self._branch)
