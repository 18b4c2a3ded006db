"""What an assessment is given, the routes that it can take, and the plan that it offers."""

from datetime import date
from enum import StrEnum
from typing import Self

from pydantic import InstanceOf

from engine import wording
from engine.answer import Answer, Shortfall, Unplanned, WorthCounting
from engine.explanation.contract import Explanation
from engine.materiality.contract import Thresholds
from engine.snapshot import Order, Snapshot
from engine.triggers import Trigger
from engine.values import Frozen, Id


class Route(StrEnum):
    HARMLESS = "harmless"
    """Materiality found nothing that the plan relies on."""
    RESCUE = "rescue"
    """Only a sent order changed, so the engine covered the gap by itself."""
    FULL = "full"


class Candidate(Frozen):
    """A plan that has passed the validator, with the figures that explain it."""

    orders: tuple[Order, ...]
    explanation: Explanation
    shortfalls: tuple[Shortfall, ...] = ()
    unplanned: tuple[Unplanned, ...] = ()
    worth_counting: tuple[WorthCounting, ...] = ()
    repaired: tuple[Id, ...] = ()
    """After a `repair`, the only ingredients that were planned again."""

    @classmethod
    def of(cls, answer: Answer, explanation: Explanation) -> Self:
        return cls(
            orders=answer.orders,
            explanation=explanation,
            shortfalls=answer.shortfalls,
            unplanned=answer.unplanned,
            worth_counting=answer.worth_counting or (),
        )


class Case(Frozen):
    run: int
    revision: int
    snapshot: InstanceOf[Snapshot]
    assumed: InstanceOf[Snapshot] | None
    """What the current version was worked out from. None if there is no version."""
    thresholds: Thresholds
    triggers: frozenset[Trigger]
    """The triggers of every change since the version was last found to stand."""
    fell_short: frozenset[Id] = frozenset()
    """The ingredients of sent orders that were short, late or cancelled since then."""
    approved: frozenset[tuple[Id, date]] = frozenset()
    """The deliveries that are approved and not yet sent, by supplier and day."""
    money: wording.Money = wording.money
    """How the result's messages write an amount. By default it has no currency sign."""
    earlier: Candidate | None = None
    """What was worked out from `assumed`."""

    @property
    def is_sales_check(self) -> bool:
        """Nothing but sales has happened since the version was last found to stand."""
        return self.assumed is not None and self.triggers == {Trigger.SALES}
