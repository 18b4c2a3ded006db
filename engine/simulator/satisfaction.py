"""How each guest felt about their meal, from 0 to 1."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.simulator.state import Game
from engine.simulator.world import DISHES, FULL_STAFF

SECOND_CHOICE_PENALTY = 0.1


class Meal(NamedTuple):
    dish: str
    paid: float
    table_wait: float
    backlog: float
    """The minutes before the kitchen could start on it."""
    happy_hour: bool
    second_choice: bool


def satisfactions(game: Game, meals: Sequence[Meal]) -> list[float]:
    if not meals:
        return []
    dishes, *columns = zip(*meals, strict=True)
    paid, wait, backlog, happy, second_choice = np.array(columns)
    by_dish = {
        name: (_minutes(game, name), dish.base_price, name == game.queue.special) for name, dish in DISHES.items()
    }
    minutes, base_price, special = np.array([by_dish[name] for name in dishes]).T
    conditions, streak = game.scenario.conditions(game.day), game.happy_hours

    cooking = backlog + np.maximum(5, minutes + game.streams.kitchen.exponential(3, len(meals)))
    mood = 0.04 * happy + conditions.satisfaction - SECOND_CHOICE_PENALTY * second_choice
    felt = game.streams.satisfaction.beta(8, 2, len(meals)) + mood
    felt -= np.clip(0.015 * (wait - 10), 0, 0.5) + np.clip(0.008 * (cooking - 20), 0, 0.3)
    felt -= 0.05 * np.maximum(0, paid / base_price - 1.15)
    felt += conditions.special_bonus * special
    jaded = streak.run >= 8 or (streak.last_run >= 7 and streak.gap <= 3)
    result: list[float] = np.maximum(0.0, np.minimum(1.0, felt) - 0.03 * jaded).tolist()
    return result


def _minutes(game: Game, dish: str) -> float:
    rusty = dish in game.rejoined and game.day - game.rejoined[dish] <= 1
    return DISHES[dish].cook_minutes * (1.25 if rusty else 1) * (1 + 0.5 * max(0, 1 - game.staff / FULL_STAFF))
