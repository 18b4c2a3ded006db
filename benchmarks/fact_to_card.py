"""How long it takes from saving a fact to seeing its result on an open plan card.

    python benchmarks/fact_to_card.py [--rounds 10]

It starts a real `restock demo` on a throwaway folder. In Chromium, the manager has the card open while staff save
counts that swing between an empty shelf and a full one, so each needs a full plan. The clock starts before the count
is posted and stops when the manager's page names the new version or says that the plan stands, so it includes the
page's own polling. Exits with 1 if the slowest round misses the target.
"""

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from uuid import uuid4

from playwright.sync_api import Browser, Page, sync_playwright

TARGET_SECONDS = 2.0
# The demo's first ingredient, in its own unit.
COUNTS = ({"ingredient-1": "0"}, {"ingredient-1": "60"})
CHECKED_BY = "document.querySelector('#status .good a')?.href ?? null"
SHOWS_A_RESULT = f"""([number, before]) =>
    document.getElementById('live').textContent.includes(`Version ${{number}} `)
    || (({CHECKED_BY}) ?? before) !== before"""


@contextmanager
def demo() -> Iterator[tuple[str, str]]:
    """Its address and password."""
    with tempfile.TemporaryDirectory() as folder:
        others = ("RESTOCK_", "EMAIL_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
        variables = {name: value for name, value in os.environ.items() if not name.startswith(others)}
        command = [sys.executable, "-m", "restock", "demo", "--port", "0"]
        with subprocess.Popen(
            command, env=variables | {"RESTOCK_DATA_DIR": folder}, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                printed = ""
                for line in process.stdout or ():
                    printed += line
                    if found := re.search(r"(?s)(http://\S+)/\s.*Password: (\S+).*Ctrl-C", printed):
                        yield found[1], found[2]
                        return
                sys.exit(f"The demo did not start:\n{printed}")
            finally:
                process.terminate()
                process.communicate()


def sign_in(browser: Browser, address: str, username: str, password: str) -> Page:
    # A phone draws its own spinner, where this browser would draw it on the server's cores.
    phone = browser.new_context(base_url=address, viewport={"width": 390, "height": 844}, reduced_motion="reduce")
    page = phone.new_page()
    page.goto("/login/?next=/more/")
    page.fill("[name=username]", username)
    page.fill("[name=password]", password)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{address}/more/")
    return page


def one_round(manager: Page, staff: Page, count: dict[str, str], pause: float) -> float:
    manager.goto("/plan/")
    shown = re.search(r"Version (\d+)", manager.text_content(".page-head") or "")
    if not shown:
        sys.exit("The branch has no plan.")
    token = next(cookie["value"] for cookie in staff.context.cookies() if cookie["name"] == "csrftoken")
    checked_by = manager.evaluate(CHECKED_BY)
    time.sleep(pause)

    began = time.perf_counter()
    headers = {"X-CSRFToken": token, "HX-Request": "true"}
    saved = staff.request.post("/today/count/", form={"key": uuid4().hex, **count}, headers=headers)
    if not saved.ok:
        sys.exit(f"The count was refused with {saved.status}.")
    manager.wait_for_function(SHOWS_A_RESULT, arg=[int(shown[1]) + 1, checked_by], polling=50)
    return time.perf_counter() - began


def time_facts(address: str, password: str, counts: Iterable[dict[str, str]]) -> list[float]:
    # A fact may fall anywhere between two polls.
    pauses = random.Random(0)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        manager, staff = (sign_in(browser, address, name, password) for name in ("manager", "staff"))
        return [one_round(manager, staff, count, pauses.uniform(0.5, 1.5)) for count in counts]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=10)
    rounds = parser.parse_args().rounds
    with demo() as (address, password):
        seconds = time_facts(address, password, (COUNTS[k % 2] for k in range(rounds)))
    print("Each round:", " ".join(f"{taken:.2f}" for taken in seconds))
    print(f"Median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s, target {TARGET_SECONDS:.0f} s")
    return int(max(seconds) > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
