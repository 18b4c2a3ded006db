"""The only way to a language model: one bound, schema-checked JSON reply, metered and limited."""

from agents.gateway.asking import Gateway
from agents.gateway.contract import (
    BoundReply,
    CallOutcome,
    MemoryMeter,
    Meter,
    ModelCall,
    Question,
    ReasonerError,
    Spending,
)

__all__ = [
    "BoundReply",
    "CallOutcome",
    "Gateway",
    "MemoryMeter",
    "Meter",
    "ModelCall",
    "Question",
    "ReasonerError",
    "Spending",
]
