"""Why a plan buys what it does, and what it is likely to lead to."""

from engine.explanation.contract import Explanation
from engine.explanation.explaining import explain

__all__ = ["Explanation", "explain"]
