"""Sends no action, and goes bankrupt."""

from agents.players.moves import Action, Observation


def strategy(observation: Observation, day: int) -> list[Action]:
    return []
