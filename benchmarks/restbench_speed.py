"""Time a simulated RestBench game in process, without the player's thinking. The target is 0.3 s."""

import statistics
import time

from agents.players.moves import Action, Observation, action
from agents.players.playing import play
from engine.simulator.rules import RULES
from engine.simulator.scenario import load_scenarios
from restock.restbench.local import LocalGame

TARGET_S = 0.3
SEEDS = range(5)


class BusyPlayer:
    """Keeps everything in stock and draws a crowd, since each guest served costs time."""

    def __init__(self) -> None:
        self.thinking = 0.0

    def __call__(self, observation: Observation, day: int) -> list[Action]:
        began = time.perf_counter()
        actions = [
            action("set_staff_level", level=10),
            action("set_marketing_spend", amount=100),
            action("offer_daily_special", dish="Grilled Salmon"),
            *([action("run_happy_hour")] if day % 7 else []),
            *(
                action("place_order", supplier=supplier["name"], ingredient=name, quantity_kg=12)
                for supplier in observation["supplier_catalog"]
                for name in supplier["ingredients"]
            ),
        ]
        self.thinking += time.perf_counter() - began
        return actions


def main() -> int:
    slowest = 0.0
    for rules in RULES.values():
        seconds = []
        for scenario in load_scenarios().values():
            for seed in SEEDS:
                player, began = BusyPlayer(), time.perf_counter()
                play(player, LocalGame(scenario, seed, rules))
                seconds.append(time.perf_counter() - began - player.thinking)
        print(
            f"{rules.name}: median {statistics.median(seconds):.3f} s, slowest {max(seconds):.3f} s of {len(seconds)}"
        )
        slowest = max(slowest, *seconds)
    return slowest > TARGET_S


if __name__ == "__main__":
    raise SystemExit(main())
