"""Many branches, many clients and racing approvals, while workers are killed and Redis and PostgreSQL are restarted.

    python -m benchmarks.load [--branches 100] [--clients 20] [--facts 10000] [--mishaps 12]

It starts a throwaway PostgreSQL and Redis, a real `restock serve` and a real `restock worker`, all on loopback. First,
with nothing else running, it times a full plan at every branch with one worker process and with two.
Exits with 1 if anything is lost, duplicated or wrongly approved, or if the queue does not drain.
"""

import argparse
import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import django
from django.db import connection, transaction

from benchmarks.load.traffic import Traffic
from tests.servers import Installation, PostgreSQL, Redis, Visitor

PASSWORD = "a benchmark's password"
DRAIN_SECONDS = 300


def drain() -> float:
    from planning.branches.models import Change

    began = time.monotonic()
    while Change.objects.filter(assessed=False).exists():
        if time.monotonic() - began > DRAIN_SECONDS:
            raise SystemExit(f"The queue did not drain in {DRAIN_SECONDS} s.")
        time.sleep(0.25)
    return time.monotonic() - began


def assessments_a_second(restock: Installation, processes: int) -> float:
    """The first round loads the engine, and the second is timed from its first run's start to its last run's end."""
    from planning.branches.models import Branch, User
    from planning.plans.models import Assessment
    from planning.plans.services.steering import request_plan

    worker, owner = restock.worker("--concurrency", str(processes)), User.objects.get()
    for _ in range(2):
        before = Assessment.objects.count()
        with transaction.atomic():
            for branch in Branch.objects.all():
                request_plan(actor=owner, branch=branch)
        drain()
    worker.kill()
    runs = list(Assessment.objects.order_by("pk").values_list("started_at", "finished_at")[before:])
    return len(runs) / (max(ended for _, ended in runs if ended) - runs[0][0]).total_seconds()


def storm(
    restock: Installation, database: PostgreSQL, broker: Redis, traffic: Traffic, options: argparse.Namespace
) -> None:
    """The mishaps take turns, evenly spread over the facts."""
    workers = [restock.worker("--concurrency", "2")]

    def kill_the_worker() -> None:
        workers[-1].kill()
        workers.append(restock.worker("--concurrency", "2"))

    mishaps: Iterator[Callable[[], None]] = cycle([kill_the_worker, broker.restart, database.restart])
    with ThreadPoolExecutor(options.clients) as clients:
        sending = [clients.submit(traffic.send, number) for number in range(options.facts)]
        for turn in range(1, options.mishaps + 1):
            sending[turn * options.facts // (options.mishaps + 1)].result()
            next(mishaps)()
        for sent in sending:
            sent.result()
    connection.close()


def run(restock: Installation, database: PostgreSQL, broker: Redis, options: argparse.Namespace) -> dict[str, int]:
    from benchmarks.load.audit import faults
    from benchmarks.load.chain import open_chain
    from planning.branches.models import Branch
    from planning.catalogue.models import Ingredient
    from planning.plans.models import Assessment
    from restock.database import migrate

    migrate()
    token = open_chain(options.branches, PASSWORD)
    for processes in (1, 2):
        print(f"Assessments a second, {processes} at once: {assessments_a_second(restock, processes):.1f}", flush=True)

    address, branches = restock.serve().url, list(Branch.objects.all())
    with Visitor(address) as owner:
        owner.submit("/login/", username="owner", password=PASSWORD)
    ingredients = list(Ingredient.objects.values_list("pk", flat=True))
    traffic = Traffic(address, token, owner.cookies, [b.pk for b in branches], ingredients, branches[0].today())
    began, before = time.monotonic(), Assessment.objects.count()
    storm(restock, database, broker, traffic, options)
    print(f"{len(traffic.acknowledged)} facts acknowledged in {time.monotonic() - began:.0f} s")
    print(f"The queue drained {drain():.0f} s after the last")
    runs = Counter(
        f"assessments {status}"
        for status in Assessment.objects.order_by("pk").values_list("status", flat=True)[before:]
    )
    for name, count in sorted((traffic.tally + runs).items()):
        print(f"{count:6} {name}")
    return faults(traffic)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in {"branches": 100, "clients": 20, "facts": 10_000, "mishaps": 12}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, PostgreSQL() as database, Redis() as broker:
        variables = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        os.environ.update(variables, RESTOCK_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="restock.settings")
        django.setup()
        with Installation(folder, **variables) as restock:
            found = run(restock, database, broker, options)
    for name, count in found.items():
        print(f"{count:6} {name}")
    return int(any(found.values()))


if __name__ == "__main__":
    raise SystemExit(main())
