"""`restock restbench`: serve the game, play it, or compare players."""

import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from itertools import product
from pathlib import Path

from django.core.management import CommandError

from agents.players.loading import BUILT_IN, load_player
from agents.players.playing import PlayError
from engine.simulator.rules import DOCUMENTED, RULES
from engine.simulator.scenario import ScenarioError, load_scenarios
from restock import environment
from restock.management.listening import LOOPBACK
from restock.restbench.matches import Match, play_all, table

PLAYER = f"{', '.join(BUILT_IN)}, or your own module or .py file with strategy(observation, day)"
# A server lets a team have five games open.
MOST_JOBS = 5


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except (CommandError, PlayError, ScenarioError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="restock restbench", description=__doc__)
    verbs = parser.add_subparsers(required=True, metavar="serve|play|compare")
    serve = verbs.add_parser("serve", help="run the game's server")
    serve.add_argument("--port", type=int, default=8001, help="default 8001")
    serve.add_argument("--host", default=LOOPBACK, help="default: this computer only")
    play = verbs.add_parser("play", help="play one game")
    play.add_argument("player", help=PLAYER)
    play.add_argument("--scenario", default="baseline")
    play.add_argument("--seed", type=_seed, default=42)
    play.add_argument("--team", help="on a server; default: the player's name")
    play.add_argument("--json", action="store_true", help="print only the final report")
    compare = verbs.add_parser("compare", help="play a grid of games in parallel")
    compare.add_argument("players", nargs="*", default=["do-nothing", "naive", "starter", "restock"], help=PLAYER)
    compare.add_argument("--scenario", action="append", help="repeatable; default: all that are open")
    compare.add_argument(
        "--seeds", type=lambda text: [*map(_seed, text.split(","))], default=[42, 88], help="such as 1,2,3"
    )
    compare.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, MOST_JOBS), help="games at once")
    for verb, run in ((serve, _serve), (play, _play), (compare, _compare)):
        verb.set_defaults(run=run)
        verb.add_argument("--rules", choices=RULES, default=DOCUMENTED.name, help="default: documented")
        verb.add_argument("--scenarios", type=Path, metavar="DIR", help="a folder with your own scenario files")
        verb.add_argument("--unlock", action="store_true", help="open the hidden scenarios")
    for verb in (play, compare):
        verb.add_argument("--url", default=environment.text("RESTBENCH_URL"), help="a server, whose rules then hold")
    return parser


def _seed(text: str) -> int:
    if not text.strip().isdecimal():
        raise ArgumentTypeError(f"a seed is a whole number from 0 up, not “{text}”")
    return int(text)


def _serve(options: Namespace) -> None:
    from restock.restbench.serving import serve  # the other verbs need no web server

    scenarios = load_scenarios(options.scenarios)
    serve(
        address=options.host, port=options.port, rules=RULES[options.rules], scenarios=scenarios, unlock=options.unlock
    )


def _play(options: Namespace) -> None:
    [match] = _matches(options, [options.player], [options.scenario], [options.seed], options.team)
    if options.json:
        print(json.dumps(match.play()))
        return
    report = match.play(print)
    print(f"\n{report['status'].capitalize()} after {report['days_survived']} days.")
    for name, value in report["score"].items():
        print(f"{name.replace('_', ' ').capitalize():22}{value:12,.2f}")


def _compare(options: Namespace) -> None:
    matches = _matches(options, options.players, options.scenario, options.seeds)
    print(table(matches, play_all(matches, max(1, options.jobs))))


def _matches(
    options: Namespace, players: list[str], names: list[str] | None, seeds: list[int], team: str | None = None
) -> list[Match]:
    every = load_scenarios(options.scenarios)
    playable = {name: scenario for name, scenario in every.items() if options.unlock or not scenario.hidden}
    for name in () if options.url else names or ():
        if name not in playable:
            why = "is hidden. Add --unlock" if name in every else f"is no scenario. Choose from {', '.join(playable)}"
            raise PlayError(f"“{name}” {why}.")
    for player in players:
        load_player(player)
    venue = {"url": options.url, "rules": RULES[options.rules], "scenarios": playable}
    return [
        Match(player=player, team=team or Path(player).stem, scenario=name, seed=seed, **venue)
        for player, name, seed in product(players, names or playable, seeds)
    ]
