"""Tills and managers at work over HTTP. They send again under the same key until they are answered."""

import random
import re
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

import httpx

from tests.servers import PATIENCE_SECONDS, Visitor

# Every tenth fact is a count, and the rest are a day's sales. Two managers approve while every fifth count is made.
COUNT_EVERY, RACE_EVERY = 10, 50
SENT_TWICE = 0.02


class Fact(NamedTuple):
    """No two are alike, so one that was stored twice shows even under another key."""

    branch: int
    kind: str
    figure: Decimal


@dataclass
class Traffic:
    address: str
    token: str
    cookies: httpx.Cookies
    branches: list[int]
    ingredients: list[int]
    today: date
    acknowledged: list[Fact] = field(default_factory=list)
    approved: list[tuple[int, int]] = field(default_factory=list)
    """The branch and the version of each approval that was answered with 200."""
    answers: list[str] = field(default_factory=list)

    def send(self, number: int) -> None:
        """The facts go round the branches."""
        rng, (turn, place) = random.Random(number), divmod(number, len(self.branches))
        branch, which, serial = self.branches[place], turn + place, Decimal(turn + 1) / 1000
        if which % COUNT_EVERY == 0:
            fact = Fact(branch, "count", rng.randint(0, 6) + serial)
            form = {"key": f"load-{number}", f"ingredient-{rng.choice(self.ingredients)}": str(fact.figure)}
            post = partial(self._count, branch, form)
        else:
            fact = Fact(branch, "sales", rng.randint(15, 25) + serial)
            body = {"day": str(self.today - timedelta(rng.randint(1, 14))), "portions": {"Dish 0": str(fact.figure)}}
            post = partial(self._as_till, f"/api/v1/branches/{branch}/sales/days", f"load-{number}", body)
        approvers = self._approvers(branch) if which % RACE_EVERY == 0 else []
        with ThreadPoolExecutor(2) as managers:
            approvals = [managers.submit(approve) for approve in approvers]
            for _ in range(1 + (rng.random() < SENT_TWICE)):
                post().raise_for_status()
            self.acknowledged.append(fact)
            for approval in approvals:
                approval.result()

    @property
    def tally(self) -> Counter[str]:
        return Counter(self.answers)

    def _count(self, branch: int, form: dict[str, str]) -> httpx.Response:
        """A figure that is queried as far from the usual is confirmed."""
        answer = self._as_manager("POST", "/today/count/", branch, form)
        while tick := re.search(r'type="checkbox" name="(\w+)" value="(\w+)">Yes, that is right', answer.text):
            self.answers.append("counts queried and confirmed")
            answer = self._as_manager("POST", "/today/count/", branch, form | {tick[1]: tick[2]})
        return answer

    def _approvers(self, branch: int) -> list[Callable[[], None]]:
        """Two, who have read the same card."""
        card = self._as_manager("GET", "/plan/", branch).raise_for_status().text
        if not (version := re.search(r'data-version="(\d+)"', card)):
            return []
        form = {"delivery": re.findall(r'name="delivery" value="(\d+)"', card)}

        def approve() -> None:
            answer = self._as_manager("POST", f"/plan/versions/{version[1]}/approve/", branch, form)
            if answer.status_code == httpx.codes.CONFLICT:
                self.answers.append("approvals refused")
            else:
                answer.raise_for_status()
                self.answers.append("approvals accepted")
                self.approved.append((branch, int(version[1])))

        return [approve, approve]

    def _as_manager(self, method: str, path: str, branch: int, form: object = None) -> httpx.Response:
        headers = {"X-Branch": str(branch), "HX-Request": "true", "X-CSRFToken": self.cookies["csrftoken"]}
        return self._until_answered(method, path, headers=headers, data=form)

    def _as_till(self, path: str, key: str, body: object) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self.token}", "Idempotency-Key": key}
        return self._until_answered("POST", path, headers=headers, json=body)

    def _until_answered(self, method: str, path: str, **request: Any) -> httpx.Response:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            answer: httpx.Response = self._client.request(method, path, **request)
            if not answer.is_server_error or time.monotonic() > deadline:
                return answer
            self.answers.append("server errors, sent again")
            time.sleep(0.5)

    def __post_init__(self) -> None:
        self._client = Visitor(self.address)
        self._client.cookies = self.cookies
