"""Compares what a plan assumed with what is now known."""

from typing import NamedTuple

from engine import wording
from engine.materiality.contract import Materiality, Thresholds
from engine.materiality.offers import supply_findings
from engine.materiality.projected_plan import ProjectedPlan
from engine.materiality.rules import rule_findings
from engine.materiality.stock_position import position_findings
from engine.materiality.uncertainty import delivery_uncertainty_findings, stock_uncertainty_findings
from engine.snapshot import Snapshot


def weigh(
    assumed: Snapshot, current: Snapshot, thresholds: Thresholds, *, money: wording.Money = wording.money
) -> Materiality:
    """Material findings come first.

    `assumed` is the snapshot that the version was made from, with the version's orders as its `current_plan`.
    `current.current_plan` holds those of them that are not sent yet.
    """
    return Comparison(ProjectedPlan(assumed, money), ProjectedPlan(current, money)).weigh(thresholds)


class Comparison(NamedTuple):
    then: ProjectedPlan
    now: ProjectedPlan

    def weigh(self, thresholds: Thresholds) -> Materiality:
        findings = [
            *position_findings(*self, thresholds.cover),
            *delivery_uncertainty_findings(*self, thresholds.cover),
            *stock_uncertainty_findings(*self, thresholds.cover),
            *supply_findings(*self, thresholds.price),
            *rule_findings(*self, thresholds.cover),
        ]
        material_first = sorted(findings, key=lambda found: not found.material)
        return Materiality(thresholds=thresholds, findings=tuple(material_first))
