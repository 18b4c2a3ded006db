"""Playing one game, or a grid of them."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from statistics import fmean

from tabulate import tabulate

from agents.players.client import RemoteGame
from agents.players.loading import load_player
from agents.players.playing import Report, play
from engine.simulator.rules import Rules
from engine.simulator.scenario import Scenario
from restock.restbench.local import LocalGame


@dataclass(frozen=True, kw_only=True)
class Match:
    player: str
    team: str
    scenario: str
    seed: int
    url: str
    """Empty for a game in this process, which then needs the next two."""
    rules: Rules
    scenarios: dict[str, Scenario]

    def play(self, say: Callable[[str], None] = lambda _: None) -> Report:
        strategy = load_player(self.player)
        if not self.url:
            return play(strategy, LocalGame(self.scenarios[self.scenario], self.seed, self.rules), say)
        with RemoteGame.start(self.url, self.team, self.scenario, self.seed) as game:
            return play(strategy, game, say)


def play_all(matches: Sequence[Match], jobs: int) -> list[Report]:
    pool = ProcessPoolExecutor(jobs)
    try:
        playing = [pool.submit(match.play) for match in matches]
        for done, finished in enumerate(as_completed(playing), 1):
            finished.result()
            print(f"Played {done} of {len(matches)}", end="\r" if sys.stderr.isatty() else "\n", file=sys.stderr)
        return [game.result() for game in playing]
    finally:
        pool.shutdown(cancel_futures=True)


def table(matches: Sequence[Match], reports: Sequence[Report]) -> str:
    """Mean total scores: a column for each player, and a row for each scenario."""
    players = list(dict.fromkeys(match.player for match in matches))
    played = list(zip(matches, reports, strict=True))

    def mean(player: str, scenario: str | None) -> str:
        own = (report for match, report in played if match.player == player and scenario in (None, match.scenario))
        return f"{fmean(report['score']['total_score'] for report in own):,.0f}"

    def bankrupt(player: str) -> str:
        return str(sum(match.player == player and report["status"] == "bankrupt" for match, report in played))

    scenarios = dict.fromkeys(match.scenario for match in matches)
    rows = [
        ["", *players],
        *([scenario, *(mean(player, scenario) for player in players)] for scenario in scenarios),
        ["mean", *(mean(player, None) for player in players)],
        ["bankruptcies", *map(bankrupt, players)],
    ]
    return tabulate(rows, tablefmt="plain", stralign="right", colalign=["left"], disable_numparse=True)
