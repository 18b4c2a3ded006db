"""Keeping games. Each change to one is a single transaction, and SQLite lets only one of those run at a time."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from http import HTTPStatus
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from engine.simulator.rules import Rules
from engine.simulator.scenario import Scenario
from engine.simulator.score import score
from engine.simulator.state import Game, restore, save
from engine.simulator.turns import new_game
from restock.environment import whole_number
from restock.restbench.models import Result, StoredGame

TEAM_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{1,29}")
PLAYING = "in_progress"


class GameError(Exception):
    def __init__(self, status: HTTPStatus, detail: str) -> None:
        super().__init__(detail)
        self.status = status


@dataclass(frozen=True, kw_only=True)
class Host:
    rules: Rules
    scenarios: dict[str, Scenario]
    unlocked: bool = False
    open_games: int = field(default_factory=lambda: whole_number("RESTBENCH_OPEN_GAMES", default=5))
    games_an_hour: int = field(default_factory=lambda: whole_number("RESTBENCH_GAMES_AN_HOUR", default=60))
    idle_minutes: int = field(default_factory=lambda: whole_number("RESTBENCH_IDLE_MINUTES", default=120))
    started: float = field(default_factory=time.monotonic)

    @property
    def playable(self) -> list[Scenario]:
        return [scenario for scenario in self.scenarios.values() if self.unlocked or not scenario.hidden]

    def games(self) -> QuerySet[StoredGame]:
        idle_since = timezone.now() - timedelta(minutes=self.idle_minutes)
        return StoredGame.objects.filter(deleted=False).exclude(status=PLAYING, played_at__lt=idle_since)

    def results(self) -> QuerySet[Result]:
        return Result.objects.filter(rules=self.rules.name)

    def find(self, game_id: str) -> StoredGame:
        with suppress(ValueError, StoredGame.DoesNotExist):
            return self.games().get(pk=UUID(game_id))
        raise GameError(HTTPStatus.NOT_FOUND, "There is no such game. One that is left idle for too long is dropped.")

    @transaction.atomic
    def create(self, team_name: str, scenario: str, seed: int) -> tuple[StoredGame, Game]:
        if not TEAM_NAME.fullmatch(team_name):
            raise GameError(
                HTTPStatus.BAD_REQUEST,
                "A team name is 2 to 30 letters, digits, - and _, and starts with a letter or digit.",
            )
        self._check_limits(team_name)
        if scenario not in self.scenarios:
            names = ", ".join(known.name for known in self.playable)
            raise GameError(HTTPStatus.BAD_REQUEST, f"Unknown scenario. Choose one of: {names}.")
        if self.scenarios[scenario] not in self.playable:
            raise GameError(HTTPStatus.FORBIDDEN, "That scenario is locked. Start the server with --unlock.")
        game = new_game(self.scenarios[scenario], seed, self.rules)
        row = StoredGame(
            team_name=team_name, scenario=scenario, seed=seed, rules=self.rules.name, created_at=timezone.now()
        )
        _store(row, game)
        return row, game

    @contextmanager
    def playing(self, game_id: str) -> Iterator[Game]:
        with transaction.atomic():
            row = self.find(game_id)
            if row.status != PLAYING:
                raise GameError(HTTPStatus.BAD_REQUEST, f"The game is over ({row.status}). Fetch its score.")
            game = restore(row.state)
            yield game
            _store(row, game)

    @transaction.atomic
    def settle(self, game_id: str) -> tuple[StoredGame, Game]:
        """Put a finished game on the leaderboard, in place of the team's earlier one of that scenario and seed."""
        row = self.find(game_id)
        if row.status == PLAYING:
            raise GameError(HTTPStatus.BAD_REQUEST, "The game is still in progress, so it has no score yet.")
        game = restore(row.state)
        Result.objects.update_or_create(
            **{name: getattr(row, name) for name in ("rules", "team_name", "scenario", "seed")},
            defaults={"score": score(game)["total_score"], "days_survived": len(game.history), "game": row},
        )
        return row, game

    @transaction.atomic
    def delete(self, game_id: str) -> None:
        StoredGame.objects.filter(pk=self.find(game_id).pk).update(deleted=True, state="")

    def _check_limits(self, team_name: str) -> None:
        if self.games().filter(team_name=team_name, status=PLAYING).count() >= self.open_games:
            detail = f"A team may have {self.open_games} unfinished games. Finish or delete one."
            raise GameError(HTTPStatus.TOO_MANY_REQUESTS, detail)
        recent = StoredGame.objects.filter(team_name=team_name, created_at__gt=timezone.now() - timedelta(hours=1))
        if recent.count() >= self.games_an_hour:
            raise GameError(HTTPStatus.TOO_MANY_REQUESTS, f"A team may start {self.games_an_hour} games an hour.")


_serving: list[Host] = []


def host() -> Host:
    """The one that `serve` has set up."""
    return _serving[0]


def set_host(serving: Host) -> None:
    _serving[:] = [serving]


def _store(row: StoredGame, game: Game) -> None:
    row.day, row.status, row.state, row.played_at = game.day, game.status, save(game), timezone.now()
    row.save()
