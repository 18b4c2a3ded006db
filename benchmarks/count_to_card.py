"""From a material count to the open card, at the large branch, beside an earlier commit.

    python -m benchmarks.count_to_card [--beside f45f79c] [--rounds 7]

Each checkout fills a throwaway PostgreSQL with two years of facts, and runs `restock serve` and `restock worker`.
Counts are timed in Chromium, as in `fact_to_card`: first before service, and then during it, 45 minutes apart.
Exits with 1 if the first median is over a third of the earlier commit's.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from unittest.mock import patch

import django

ROOT = Path(__file__).resolve().parents[1]
MORNING, NOON, APART = datetime(2026, 3, 5, 8, tzinfo=UTC), datetime(2026, 3, 5, 12, tzinfo=UTC), timedelta(minutes=45)
BEFORE, DURING = "Before service", "During service"
TARGET = 1 / 3


def measure(rounds: int) -> dict[str, list[float]]:
    """With the code of whichever checkout is on the path."""
    from benchmarks import large_branch
    from benchmarks.fact_to_card import time_facts
    from tests.servers import Installation, PostgreSQL, Redis

    with tempfile.TemporaryDirectory() as folder, PostgreSQL() as database, Redis() as broker:
        os.environ.pop("REDIS_URL", None)
        os.environ.update(RESTOCK_DATA_DIR=folder, DATABASE_URL=database.url, DJANGO_SETTINGS_MODULE="restock.settings")
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # the clock is moved while Playwright's loop runs
        django.setup()
        from planning.branches.models import Branch

        def later(counts: list[dict[str, str]]) -> Iterator[dict[str, str]]:
            for step, count in enumerate(counts):
                Branch.objects.update(clock_offset=NOON + step * APART - datetime.now(UTC))
                yield count

        in_the_morning = partial(Branch, clock_offset=MORNING - datetime.now(UTC))
        with (
            patch("benchmarks.large_restaurant.Branch", in_the_morning),
            patch.object(large_branch, "FACTS", 2 * rounds),
        ):
            _, counts = large_branch.fill(730)
        with Installation(folder, DATABASE_URL=database.url, REDIS_URL=broker.url) as restock:
            timed = partial(time_facts, restock.serve().url, large_branch.PASSWORD)
            restock.start("worker").expect("worker is ready")
            # The first count loads the engine into the worker.
            return {BEFORE: timed(counts[: rounds + 1])[1:], DURING: timed(later(counts[rounds + 1 :]))}


def in_checkout(checkout: Path, rounds: int) -> dict[str, list[float]]:
    command = [sys.executable, __file__, f"--rounds={rounds}", "--here"]
    variables = os.environ | {"PYTHONPATH": str(checkout)}
    printed = subprocess.run(command, env=variables, cwd=checkout, check=True, stdout=subprocess.PIPE).stdout
    return dict(json.loads(printed.splitlines()[-1]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--beside", default="f45f79c")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--here", action="store_true", help="measure this checkout alone, and print JSON")
    options = parser.parse_args()
    if options.here:
        print(json.dumps(measure(options.rounds)))
        return 0
    from benchmarks.suite_cpu import copy_commit

    with tempfile.TemporaryDirectory() as earlier:
        copy_commit(options.beside, Path(earlier))
        theirs, ours = (in_checkout(checkout, options.rounds) for checkout in (Path(earlier), ROOT))
    shares = {name: statistics.median(ours[name]) / statistics.median(theirs[name]) for name in ours}
    for name, share in shares.items():
        here, there = (f"{statistics.median(s[name]):.2f} s (slowest {max(s[name]):.2f})" for s in (ours, theirs))
        print(f"{name}, median: {here} here, {there} at {options.beside}. That is {share:.2f} times.")
    return int(shares[BEFORE] > TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
