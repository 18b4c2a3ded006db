"""The independent check of a plan. It reads the snapshot and the forecast, and shares no code with any search."""

from engine.validation.contract import Rule, Violation
from engine.validation.validator import validate

__all__ = ["Rule", "Violation", "validate"]
