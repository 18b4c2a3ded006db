"""Games recorded from the original server."""

import gzip
import json
import subprocess
import sys

from agents.players import naive
from engine.simulator.observation import day_result, observe
from engine.simulator.rules import ORIGINAL
from engine.simulator.score import final_report
from tests.engine.simulator.games import play, start
from tests.restock.restbench.test_server import serve


def test_every_field_of_the_recorded_month_matches(shared):
    trace = json.loads(gzip.decompress((shared / "restbench/recorded/naive_rule_baseline_42.json.gz").read_bytes()))
    game = start(ORIGINAL, seed=42)
    for turn in trace["turns"]:
        before = observe(game)
        play(game, naive.strategy, days=turn["day"])
        recorded = [turn[part] for part in ("observation_before", "day_result", "observation_after")]
        assert json.dumps([before, day_result(game), observe(game)]) == json.dumps(recorded)
    assert (game.day, trace["score"].items() >= final_report(game).items()) == (31, True)


def test_the_recorded_scores_are_reached_over_http(shared, installation):
    _, http = serve(installation, "--rules", "original")
    referee = [sys.executable, "-B", shared / "referee/restbench.py", str(http.base_url).rstrip("/")]
    assert subprocess.run(referee, capture_output=True, text=True, check=False).stdout == "8 passed, 0 failed\n"
