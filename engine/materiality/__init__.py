"""Whether what has changed since a plan was made could matter to it. Arithmetic only: no search."""

from engine.materiality.contract import Finding, Materiality, Thresholds
from engine.materiality.weighing import weigh

__all__ = ["Finding", "Materiality", "Thresholds", "weigh"]
