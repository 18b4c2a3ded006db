"""The thresholds that decide whether a change matters, and the verdict."""

from decimal import Decimal
from typing import Literal

from engine.values import Frozen, Id, Share


class Thresholds(Frozen):
    cover: Share = Decimal("0.10")
    """How far stock and commitments, less need, may move, as a share of the need that the plan covers."""
    price: Share = Decimal("0.02")
    """How far the price or fees of what the plan buys may fall, or a rival offer undercut it."""


class Finding(Frozen):
    """One difference between what the plan assumed and what is now known."""

    kind: Literal["stock", "demand", "commitment", "supply", "rules", "time", "unknown"]
    material: bool
    ingredient: Id | None = None
    supplier: Id | None = None
    message: str
    """In kitchen words, with both figures."""


class Materiality(Frozen):
    thresholds: Thresholds
    findings: tuple[Finding, ...]

    @property
    def material(self) -> bool:
        return any(finding.material for finding in self.findings)
