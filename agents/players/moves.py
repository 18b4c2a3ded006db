"""What players read and write."""

from collections.abc import Callable
from typing import Any

Observation = dict[str, Any]
Action = dict[str, Any]
Strategy = Callable[[Observation, int], list[Action]]


def action(tool: str, **args: object) -> Action:
    return {"tool": tool, "args": args}


def cheapest_suppliers(observation: Observation) -> dict[str, dict[str, Any]]:
    """By ingredient, in the order that the catalogue first names them. The first listed wins a tie."""
    cheapest: dict[str, dict[str, Any]] = {}
    for supplier in observation["supplier_catalog"]:
        for name, price in supplier["ingredients"].items():
            if name not in cheapest or price < cheapest[name]["ingredients"][name]:
                cheapest[name] = supplier
    return cheapest


def on_order(observation: Observation, ingredient: str) -> float:
    return float(sum(due["quantity_kg"] for due in observation["pending_orders"] if due["ingredient"] == ingredient))
