"""A game played in this process, behind the same calls as one on a server."""

from agents.players.moves import Action, Observation
from agents.players.playing import Report
from engine.simulator.actions import act
from engine.simulator.observation import observe
from engine.simulator.rules import Rules
from engine.simulator.scenario import Scenario
from engine.simulator.score import final_report
from engine.simulator.turns import end_turn, new_game


class LocalGame:
    def __init__(self, scenario: Scenario, seed: int, rules: Rules) -> None:
        self._game = new_game(scenario, seed, rules)

    def observation(self) -> Observation | None:
        return observe(self._game) if self._game.status == "in_progress" else None

    def act(self, action: Action) -> str | None:
        return act(self._game, action["tool"], action["args"])

    def end_turn(self) -> None:
        end_turn(self._game)

    def report(self) -> Report:
        return final_report(self._game)
