from datetime import timedelta

import pytest
import time_machine
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from restock.celery import WATCHED_QUEUES
from restock.tasks import heartbeat
from tests.kitchen import StirFry


def tick():
    for queue in WATCHED_QUEUES:
        heartbeat(queue)


def later():
    return time_machine.travel(timezone.now() + timedelta(minutes=4))


@pytest.fixture
def ask(db, client):
    tick()

    def ask():
        answer = client.get("/readyz")
        assert answer.status_code == (200 if answer.text == "ready\n" else 503)
        return answer.text

    return ask


def test_a_silent_worker_or_scheduler_is_noticed_with_nothing_waiting(ask):
    assert ask() == "ready\n"
    with later():
        heartbeat("mail")
        assert ask() == "The plans queue is not moving. Check its worker, the scheduler and Redis.\n"


def test_a_count_that_is_never_assessed_is_noticed_though_the_workers_tick(ask):
    kitchen = StirFry()
    assert ask() == "ready\n"
    with later():
        tick()
        assert "not being assessed: 1" in ask()
        kitchen.assess()
        assert ask() == "ready\n"


def test_an_unapplied_migration_is_noticed(ask):
    MigrationRecorder(connection).record_unapplied("sessions", "0001_initial")
    assert "migrations to apply" in ask()


def test_a_dead_database_is_noticed_without_naming_it_and_the_server_is_still_alive(ask, client):
    def dead(*_):
        raise OperationalError("db.internal refused the connection")

    with connection.execute_wrapper(dead):
        assert ask() == "The database does not answer.\n"
        assert client.get("/healthz").status_code == 200
