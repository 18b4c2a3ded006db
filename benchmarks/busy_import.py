"""How long people wait while a long till export is previewed, imported and undone, at the large branch on SQLite.

    python -m benchmarks.busy_import [--lines 1000000] [--beside f45f79c] [--built FOLDER]

It starts a real `restock serve` and uploads the file on its page. Meanwhile someone counts, posts a ticket, reads stock
through the API, opens Today and the plan and approves, round and round. They send one request at a time, so that a wait
is for the import or the workers and not for another request. After the import and after the undoing the plan has to
catch up, which is a step of its own. An approval that is refused as out of date is counted apart.

Times are by the wall clock. Exits with 1 if in this checkout a request fails or takes over 2 s, or a total is wrong.
"""

import argparse
import os
import re
import shutil
import sqlite3
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx

from benchmarks.till_import import write_export
from benchmarks.trading_day import MORNING, prepare
from tests.servers import Installation, Visitor

LONGEST_WAIT, PATIENCE, QUIET_SECONDS, PAUSE_SECONDS = 2.0, 1200, 20, 0.4
NOON = MORNING + timedelta(minutes=90)
SET_UP = """
from datetime import timedelta
from planning.branches.tokens import create_token
from planning.branches.models import *
Branch.objects.update(clock_offset=timedelta(seconds={seconds}))
owner, branch = User.objects.get(username="manager"), Branch.objects.get()
for purpose in (Purpose.TILL, Purpose.SCRIPT):
    print("Token:", create_token(actor=owner, name=purpose, purpose=purpose, branches=[branch])[1])
"""
IMPORTED = """
SELECT coalesce(round(sum(portions)), 0) FROM ledger_dishline JOIN ledger_fact AS fact ON fact.id = fact_id
WHERE note = 'items.csv' AND fact.id NOT IN (SELECT retracts_id FROM ledger_fact WHERE retracts_id IS NOT NULL)
"""
NEXT_DELIVERY = """
SELECT min(id) FROM plans_plandelivery
WHERE version_id = (SELECT max(id) FROM plans_planversion) AND id NOT IN (SELECT delivery_id FROM plans_approval)
"""
CAUGHT_UP = "SELECT NOT EXISTS (SELECT 1 FROM branches_change WHERE NOT assessed AND id <= ?)"


class Kitchen:
    """A person and a till at a running server. Every request is noted under the step during which it was sent."""

    def __init__(self, url: str, data: Path, tokens: list[str], offset: timedelta) -> None:
        self.client, self.data, self.offset, self.step = Visitor(url), data, offset, "no import"
        self.client.timeout = httpx.Timeout(PATIENCE)
        self.client.submit("/login/", username="manager", password="a benchmark's password")
        self.page = {"X-CSRFToken": self.client.cookies["csrftoken"], "HX-Request": "true"}
        self.till, self.script = ({"Authorization": f"Bearer {token}"} for token in tokens)
        self.answers: dict[tuple[str, str], list[tuple[int, float]]] = defaultdict(list)
        self.closed = threading.Event()

    def count(self, turn: int) -> None:
        form = {"key": uuid4().hex, "ingredient-1": f"{3 + turn % 2 / 100}"}
        self._send("count", "POST", "/today/count/", data=form, headers=self.page)

    def approve(self, _: int) -> None:
        """What is due, and the next delivery early, so that there is something new to approve each time."""
        card = self._send("plan card", "GET", "/plan/", params={"early": ask(self.data, NEXT_DELIVERY) or 0}).text
        if version := re.search(r'data-version="(\d+)"', card):
            form = {"delivery": re.findall(r'name="delivery" value="(\d+)"', card)}
            self._send("approval", "POST", f"/plan/versions/{version[1]}/approve/", data=form, headers=self.page)

    def post(self, turn: int) -> None:
        at = (datetime.now(UTC) + self.offset).isoformat()
        body = {"lines": [{"at": at, "ticket": str(turn), "item": f"Dish {turn % 60}", "quantity": "0.1"}]}
        headers = self.till | {"Idempotency-Key": uuid4().hex}
        self._send("ticket", "POST", "/api/v1/branches/1/sales/tickets", json=body, headers=headers)

    def read(self, _: int) -> None:
        self._send("stock by API", "GET", "/api/v1/branches/1/stock", headers=self.script)

    def look(self, _: int) -> None:
        self._send("Today", "GET", "/")

    def go_round(self, turn: int) -> None:
        for work in (self.count, self.post, self.read, self.look, self.approve):
            if not self.closed.wait(PAUSE_SECONDS):
                work(turn)

    def keep_going(self) -> None:
        turn = 0
        while not self.closed.is_set():
            self.go_round(turn := turn + 1)

    def watch_the_lock(self) -> None:
        """A write of no work, so that its time is only the wait for SQLite's lock."""
        with closing(sqlite3.connect(self.data / "restock.sqlite3", timeout=PATIENCE)) as database:
            while not self.closed.wait(PAUSE_SECONDS):
                step, began = self.step, time.perf_counter()
                database.executescript("BEGIN IMMEDIATE; ROLLBACK")
                self.answers[step, "the lock"].append((200, time.perf_counter() - began))

    def _send(self, what: str, method: str, path: str, **request: Any) -> httpx.Response:
        step, began, answer = self.step, time.perf_counter(), httpx.Response(599)
        with suppress(httpx.TransportError):
            answer = self.client.request(method, path, **request)
        self.answers[step, what].append((answer.status_code, time.perf_counter() - began))
        return answer


def ask(data: Path, query: str, *values: object) -> Any:
    with closing(sqlite3.connect(data / "restock.sqlite3", timeout=PATIENCE)) as database:
        return database.execute(query, values).fetchone()[0]


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("The server did not finish in time.")
        time.sleep(0.25)


def run_steps(kitchen: Kitchen, data: Path, export: Path, portions: int) -> list[str]:
    """Gives what went wrong."""
    client, faults = kitchen.client, list[str]()

    def upload() -> httpx.Response:
        with export.open("rb") as file:
            form = {"kind": "sales", "key": "once"}
            return client.post("/imports/", data=form, files={"file": file}, headers=kitchen.page)

    steps = (
        ("preview", upload, "ready", 0),
        ("import", lambda: client.post("/imports/1/confirm/", headers=kitchen.page), "done", portions),
        ("undo", lambda: client.post("/imports/1/undo/", headers=kitchen.page), "undone", 0),
    )
    time.sleep(QUIET_SECONDS)
    for step, start, state, expected in steps:
        kitchen.step, began = step, time.perf_counter()
        if (answer := start()).is_error:
            return [*faults, f"The {step} was answered with {answer.status_code}."]
        wait_for(lambda: ask(data, "SELECT state FROM imports_import") in (state, "stopped"))  # noqa: B023
        print(
            f"The {step} took {time.perf_counter() - began:.0f} s, at a load of {os.getloadavg()[0]:.1f}.", flush=True
        )
        kitchen.step, last = "replanning", ask(data, "SELECT max(id) FROM branches_change")
        wait_for(lambda: ask(data, CAUGHT_UP, last))  # noqa: B023
        if (recorded := ask(data, IMPORTED)) != expected:
            faults.append(f"After the {step} the file counts for {recorded:,} portions, not {expected:,}.")
    return faults


def measure(checkout: Path, data: Path, export: Path, portions: int) -> list[str]:
    offset = NOON - datetime.now(UTC)
    with Installation(data, PYTHONPATH=str(checkout), OPENBLAS_NUM_THREADS="1") as restock:
        printed = restock.run("shell", "-c", SET_UP.format(seconds=offset.total_seconds()))[1]
        server = restock.serve()
        kitchen = Kitchen(server.url, data, re.findall(r"Token: (\S+)", printed), offset)
        # The first round loads the code, and its count changes the plan.
        kitchen.go_round(0)
        wait_for(lambda: ask(data, CAUGHT_UP, sys.maxsize))
        kitchen.answers.clear()
        threads = [threading.Thread(target=work, daemon=True) for work in (kitchen.keep_going, kitchen.watch_the_lock)]
        for thread in threads:
            thread.start()
        faults = run_steps(kitchen, data, export, portions)
        kitchen.closed.set()
        for thread in threads:
            thread.join()
    print(f"{'':24} requests  failed  out of date  median s  longest s")
    for (step, what), answers in sorted(kitchen.answers.items()):
        waits, stale = sorted(wait for _, wait in answers), sum(status == 409 for status, _ in answers)
        failed = [status for status, _ in answers if status >= 400 and status != 409]
        figures = f"{len(waits):8} {len(failed):7} {stale:12} {waits[len(waits) // 2]:9.2f} {waits[-1]:10.2f}"
        print(f"{step:11}{what:13} {figures}")
        if failed or waits[-1] > LONGEST_WAIT:
            faults.append(f"{step}, {what}: the longest took {waits[-1]:.1f} s, and {sorted(failed) or 'none'} failed.")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--beside", help="an earlier commit, or a folder that holds one")
    parser.add_argument("--built", type=Path, help="a folder in which to keep the branch for the next run")
    parser.set_defaults(tickets=1, seed=1)
    options, faults = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        checkouts, prepared = prepare(options, scratch)
        portions = write_export(export := scratch / "items.csv", options.lines, MORNING.date())
        for number, (name, checkout) in enumerate(checkouts.items()):
            print(f"\n{name}", flush=True)
            data = Path(shutil.copytree(prepared[name], scratch / f"data-{number}"))
            faults[name] = measure(checkout, data, export, portions)
            print(*faults[name], sep="\n", flush=True)
    return int(bool(faults["here"]))


if __name__ == "__main__":
    raise SystemExit(main())
