"""A game on a RestBench server."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

import httpx

from agents.players.moves import Action, Observation
from agents.players.playing import PlayError, Report

TIMEOUT_S = 60


class RemoteGame:
    def __init__(self, http: httpx.Client, team: str, scenario: str, seed: int) -> None:
        self._http = http
        self._state = self._call("POST", "/games", {"team_name": team, "scenario": scenario, "seed": seed})
        self._path = f"/games/{self._state['game_id']}"

    @classmethod
    @contextmanager
    def start(cls, url: str, team: str, scenario: str, seed: int) -> Iterator[Self]:
        """A game that is broken off is deleted, so that it does not use up one of the team's places."""
        try:
            http = httpx.Client(base_url=url, timeout=TIMEOUT_S)
        except httpx.InvalidURL as error:
            raise PlayError(f"{url} is not an address: {error}") from error
        with http:
            game = cls(http, team, scenario, seed)
            try:
                yield game
            finally:
                with suppress(PlayError):
                    if game.observation():
                        game._call("DELETE", game._path)

    def observation(self) -> Observation | None:
        return self._state["observation"] if self._state["status"] == "in_progress" else None

    def act(self, action: Action) -> str | None:
        return self._call("POST", f"{self._path}/action", action).get("reason")

    def end_turn(self) -> None:
        self._state = self._call("POST", f"{self._path}/end-turn")

    def report(self) -> Report:
        return self._call("GET", f"{self._path}/score")

    def _call(self, method: str, path: str, body: object = None) -> dict[str, Any]:
        try:
            response = self._http.request(method, path, json=body)
            answer: dict[str, Any] = response.json()
        except (httpx.HTTPError, ValueError) as error:
            raise PlayError(
                f"{method} {path} to the RestBench server at {self._http.base_url} failed: {error}"
            ) from error
        if response.is_error:
            raise PlayError(f"The server refused {method} {path} ({response.status_code}): {answer.get('detail')}")
        return answer
