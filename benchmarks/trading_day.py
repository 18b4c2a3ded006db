"""What a day of tickets that sell as forecast costs, at the large branch on SQLite.

    python -m benchmarks.trading_day [--tickets 1000] [--beside f45f79c] [--seed 1] [--built FOLDER]

Each dish's sales are a Poisson process at the rate of its forecast. The day's portions, about 600, are cut into equal
tickets, so a ticket may hold part of one. Every ticket is posted and assessed by itself, and the clock asks for its own
plans as usual. Three short trials follow, each on a fresh copy: a rush of a whole day's trade at once, a run on one
dish that sells it out, and counts that each need a search.

Times are CPU times. Exits with 1 if this checkout misses a target.
"""

import argparse
import gc
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import django
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
MORNING = datetime(2026, 3, 5, 10, 30, tzinfo=UTC)
MOST_SEARCHING, MOST_MB_A_THOUSAND, MOST_SLOWING = 0.02, 5.0, 1.5
COUNTS, CHANGED = 3, "new versions"

Figures = dict[str, float]
Ticket = tuple[datetime, dict[str, Decimal]]


class Day:
    """The branch of the database in `RESTOCK_DATA_DIR`, as whichever checkout is on the path runs it."""

    def __init__(self, clock: Any, seed: int) -> None:
        from engine.forecast import forecast_demand
        from planning.branches.models import Branch, User
        from planning.plans.freezing import freeze

        self.clock, self.rng = clock, np.random.default_rng(seed)
        self.branch, self.staff = Branch.objects.get(), User.objects.get(username="staff")
        snapshot = freeze(self.branch)
        self.expected = dict(zip((d.name for d in snapshot.dishes), forecast_demand(snapshot).mean[0], strict=True))
        held: dict[str, Decimal] = defaultdict(Decimal)
        for lot in snapshot.lots:
            held[lot.ingredient] += lot.quantity or 0
        self.in_stock = {d.name: min(held[item] / n for item, n in d.recipe.items()) for d in snapshot.dishes}

    def tickets(self, count: int, rates: dict[str, float]) -> Iterator[Ticket]:
        opens, closes = self.branch.service(self.branch.today())
        names = self.rng.permutation([name for name, rate in rates.items() for _ in range(self.rng.poisson(rate))])
        times = np.sort(self.rng.random(len(names)))
        cents = [(name, at) for name, at in zip(names.tolist(), times.tolist(), strict=True) for _ in range(100)]
        for number in range(count):
            own = cents[len(cents) * number // count : len(cents) * (number + 1) // count]
            at = max(opens + (closes - opens) * own[-1][1], self.clock.return_value + timedelta(seconds=1))
            yield at, {name: Decimal(n) / 100 for name, n in Counter(name for name, _ in own).items()}

    def post(self, number: int, ticket: Ticket) -> None:
        from planning.imports.reading.sales import SaleLine
        from planning.imports.services.tickets import post_ticket_lines

        lines = [SaleLine(ticket[0], name, portions, ticket=str(number)) for name, portions in ticket[1].items()]
        post_ticket_lines(actor=self.staff, branch=self.branch, lines=lines, key=f"ticket-{number}")

    def move_clock(self, to: datetime) -> bool:
        """Whether the clock asked for a plan."""
        from planning.plans.schedule import queue_scheduled_plan

        self.clock.return_value = to
        queue_scheduled_plan(self.branch)
        return self.assess() is not None

    def assess(self) -> Any:
        from planning.plans.worker import assess_branch

        run = assess_branch(self.branch.pk)
        if run and run.status != "succeeded":
            sys.exit(f"{run} ended as {run.status}.")
        return run


def cpu(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    began = time.process_time()
    return work(*arguments), time.process_time() - began


def database_bytes() -> int:
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return int(cursor.fetchone()[0])


def as_forecast(day: Day, tickets: int) -> Figures:
    day.move_clock(MORNING)
    before, scheduled, searches, posts, checks = database_bytes(), 0, 0, [], []
    for number, ticket in enumerate(day.tickets(tickets, day.expected)):
        scheduled += day.move_clock(ticket[0])
        posts.append(cpu(day.post, number, ticket)[1])
        run, seconds = cpu(day.assess)
        if run and run.route != "harmless":
            searches += 1
            print(f"Ticket {number + 1}: {run.result.materiality.findings[0].message}", file=sys.stderr)
        elif run:
            checks.append(seconds)
    return {
        "Tickets that started a search": searches,
        "Plans that the clock asked for": scheduled,
        "Growth of the database, MB": (database_bytes() - before) / 1e6,
        "A harmless check, median ms": 1000 * statistics.median(checks or [float("nan")]),
        "A harmless check, mean ms": 1000 * statistics.mean(checks or [float("nan")]),
        "Posts 6 to 15, median ms": 1000 * statistics.median(posts[5:15] or posts),
        "The last ten posts, median ms": 1000 * statistics.median(posts[-10:]),
    }


def _shock(day: Day, name: str, portions: dict[str, Decimal]) -> Figures:
    """A few ordinary tickets, and then this one a second later."""
    for number, ticket in enumerate(islice(day.tickets(1000, day.expected), 3)):
        day.clock.return_value = ticket[0]
        day.post(number, ticket)
        day.assess()
    day.clock.return_value += timedelta(seconds=1)
    day.post(-1, (day.clock.return_value, portions))
    run, seconds = cpu(day.assess)
    return {
        f"{name}: searches": run.route == "full",
        f"{name}: {CHANGED}": hasattr(run, "version"),
        f"{name}: ms to its result": 1000 * seconds,
    }


def rush(day: Day, _: int) -> Figures:
    return _shock(day, "A rush", {name: Decimal(round(rate)) for name, rate in day.expected.items()})


def sell_out(day: Day, _: int) -> Figures:
    """Of the dish whose stock would make the most portions, and so has the most for the plan to replace."""
    name = max(day.in_stock, key=day.in_stock.__getitem__)
    return _shock(day, "A sell-out", {name: Decimal(math.ceil(day.in_stock[name]))})


def counts(day: Day, _: int) -> Figures:
    """The steps from a material count to the card. The first round, which loads the code, is left out."""
    from django.test import Client

    from planning.branches.models import User
    from planning.ledger.stock import stock_of

    day.move_clock(MORNING)
    manager, rounds = Client(headers={"Host": "localhost"}), []
    manager.force_login(User.objects.get(username="manager"))
    for stock in sorted(stock_of(day.branch).values(), key=lambda stock: -(stock.quantity or 0))[: COUNTS + 1]:
        day.clock.return_value += timedelta(seconds=10)
        form = {"key": f"count-{stock.ingredient.pk}", f"ingredient-{stock.ingredient.pk}": "0"}
        posting = cpu(manager.post, "/today/count/", form)[1]
        run, assessing = cpu(day.assess)
        card, drawing = cpu(manager.get, "/plan/")
        if not run or run.route != "full" or card.status_code != 200:
            sys.exit(f"The count of {stock.ingredient} brought no search, or no card.")
        rounds.append((posting + assessing + drawing, posting, assessing, drawing))
    names = ("From a count to the card, median ms", "  posting", "  assessing", "  drawing")
    return {name: 1000 * statistics.median(step) for name, *step in zip(names, *rounds[1:], strict=True)}


TRIALS = {trial.__name__: trial for trial in (as_forecast, rush, sell_out, counts)}


def in_this_process(step: str, options: argparse.Namespace) -> Figures:
    django.setup()
    from benchmarks.large_restaurant import open_restaurant
    from planning.branches.models import Branch, User
    from planning.ledger.checkpoints import keep_checkpoints
    from planning.plans.services.steering import request_plan
    from planning.plans.worker import assess_branch
    from restock.cli import OBJECTS_BETWEEN_COLLECTIONS
    from restock.database import migrate

    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    with patch("django.utils.timezone.now", return_value=MORNING) as clock, patch("planning.branches.revisions.wake"):
        migrate()
        if step == "prepare":
            # Each release has checkpoints and a plan of its own, which its worker would have made by now.
            keep_checkpoints(branch := Branch.objects.first() or open_restaurant(730, "a benchmark's password"))
            request_plan(actor=User.objects.get(username="manager"), branch=branch)
            assess_branch(branch.pk)
            return {}
        return TRIALS[step](Day(clock, options.seed), options.tickets)


def in_checkout(checkout: Path, data: Path, step: str, options: argparse.Namespace) -> Figures:
    others = ("RESTOCK_", "DATABASE_URL", "REDIS_URL")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(others)} | {
        "PYTHONPATH": str(checkout),
        "RESTOCK_DATA_DIR": str(data),
        "DJANGO_SETTINGS_MODULE": "restock.settings",
        "OPENBLAS_NUM_THREADS": "1",
    }
    command = [sys.executable, __file__, f"--step={step}", f"--tickets={options.tickets}", f"--seed={options.seed}"]
    printed = subprocess.run(command, env=variables, cwd=checkout, check=True, stdout=subprocess.PIPE).stdout
    return dict(json.loads(printed.splitlines()[-1]))


def prepare(options: argparse.Namespace, scratch: Path) -> tuple[dict[str, Path], dict[str, Path]]:
    """The checkouts by name, and for each a data directory with the large branch as it is at `MORNING`."""
    from benchmarks.suite_cpu import copy_commit

    checkouts = {"here": ROOT}
    if options.beside:
        other = checkouts[options.beside] = Path(options.beside).resolve()
        if not other.is_dir():
            (other := scratch / "checkout").mkdir()
            copy_commit(options.beside, other)
            checkouts[options.beside] = other
    built = (options.built or scratch / "built").resolve()
    prepared = {name: built / Path(name).name for name in checkouts}
    # The earlier commit goes first, since this checkout can migrate a copy of what it built.
    for name in reversed(checkouts):
        if name == "here" and options.beside and not prepared[name].exists():
            shutil.copytree(prepared[options.beside], prepared[name])
        in_checkout(checkouts[name], prepared[name], "prepare", options)
    return checkouts, prepared


def compare(options: argparse.Namespace, scratch: Path) -> dict[str, Figures]:
    checkouts, prepared = prepare(options, scratch)
    figures: dict[str, Figures] = {name: {} for name in checkouts}
    for trial in options.trials:
        for name, checkout in checkouts.items():
            with tempfile.TemporaryDirectory() as data:
                shutil.copytree(prepared[name], data, dirs_exist_ok=True)
                figures[name] |= in_checkout(checkout, Path(data), trial, options)
    return figures


def misses(figures: Figures, tickets: int) -> Iterator[str]:
    if "Growth of the database, MB" in figures and tickets >= 1000:
        if figures["Tickets that started a search"] > MOST_SEARCHING * tickets:
            yield "Too many tickets started a search."
        if figures["Growth of the database, MB"] > MOST_MB_A_THOUSAND * tickets / 1000:
            yield "The database grew too much."
        if figures["The last ten posts, median ms"] > MOST_SLOWING * figures["Posts 6 to 15, median ms"]:
            yield "Posts slowed down."
    if not all(figure for row, figure in figures.items() if row.endswith(CHANGED)):
        yield "A rush or a sell-out left the plan as it was."


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tickets", type=int, default=1000, help="its targets apply from 1,000")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--beside", help="an earlier commit, or a folder that holds one")
    parser.add_argument("--built", type=Path, help="a folder in which to keep the branch for the next run")
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=list(TRIALS))
    parser.add_argument("--step", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not 1 <= options.tickets <= 10_000:
        parser.error("--tickets takes 1 to 10,000")
    if options.step:
        print(json.dumps(in_this_process(options.step, options)))
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        figures = compare(options, Path(scratch))
    print(" " * 46, *(f"{name:>10}" for name in figures))
    for row in figures["here"]:
        print(f"{row:46}", *(f"{round(column[row], 2):10g}" for column in figures.values()))
    missed = list(misses(figures["here"], options.tickets))
    print(*missed, sep="\n")
    return int(bool(missed))


if __name__ == "__main__":
    raise SystemExit(main())
