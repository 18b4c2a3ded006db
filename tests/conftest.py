import gc
import os

import pytest
from django.core.cache import caches
from django.db import connection
from kombu.transport import memory

from planning.branches.append_only import protected_models
from planning.branches.currency import note_currency
from restock import embedded
from restock.celery import SWEEP_TASK, app, broker_settings
from tests import built_once, migrated
from tests.servers import Installation, PostgreSQL, Redis

# A test that asks for one of these starts a browser or ReStock's own processes, or migrates a database of its own.
SLOW_FIXTURES = {"browser", "deployment", "elsewhere", "dovecot", "installation", "postgresql_server"}

pytest.register_assert_rewrite("tests.restock.claims")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """The modules and the collected tests live until the end, so the garbage collector need not look through them."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _show_patches_to_built_once(monkeypatch):
    built_once.monkeypatch = monkeypatch


@pytest.fixture(autouse=True)
def _forget_what_was_derived():
    """The next test's branch may have the same id and revision."""
    caches["derived"].clear()


@pytest.fixture(autouse=True)
def _pay_in_dollars():
    """Until the test opens or reads a branch of its own."""
    note_currency("USD")


@pytest.fixture
def redis_server():
    with Redis() as server:
        yield server


@pytest.fixture
def postgresql_server():
    with PostgreSQL() as server:
        yield server


@pytest.fixture
def installation(tmp_path):
    """ReStock's commands as real processes, on an empty data directory."""
    with Installation(tmp_path / "data") as installation:
        yield installation


@pytest.fixture
def publish_to():
    """Call it with a Redis URL, and this process sends its messages there until the test ends."""

    def switch(redis_url):
        app.conf.update(broker_settings(redis_url))
        app._after_fork()  # forgets the pooled connections

    yield switch
    switch("")


@pytest.fixture
def worker(transactional_db, publish_to):
    """Real workers with their scheduler: a `restock worker` process when REDIS_URL is set, otherwise threads."""
    if redis_url := os.environ.get("REDIS_URL"):
        publish_to(redis_url)
        with Installation.on_the_test_database(REDIS_URL=redis_url) as installation:
            app.control.purge()
            installation.worker()
            app.send_task(SWEEP_TASK)
            yield
    else:
        memory.Channel.queues.clear()
        with embedded.workers(), embedded.scheduler():
            yield


@pytest.fixture(scope="session")
def django_db_setup(request, django_test_environment, django_db_blocker, tmp_path_factory):
    """In place of pytest-django's, which migrates in every process."""
    if connection.vendor == "sqlite":
        cache = getattr(request.config, "cache", None)
        with django_db_blocker.unblock():
            migrated.set_up_sqlite(cache.mkdir("migrated") if cache else tmp_path_factory.mktemp("migrated"))
        yield
    else:
        request.getfixturevalue("django_db_modify_db_settings")
        with migrated.on_postgresql(django_db_blocker.unblock):
            yield


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_triggers():
    """Django empties the tables after a transactional test, then sends post_migrate, which restores the triggers."""
    operations = type(connection.ops)
    flush = operations.execute_sql_flush

    def drop_triggers_and_flush(self, statements):
        tables = [model._meta.db_table for model in protected_models()]
        if self.connection.vendor == "postgresql":
            drops = [f'DROP TRIGGER IF EXISTS append_only ON "{table}"' for table in tables]
        else:
            drops = [f'DROP TRIGGER IF EXISTS "{table}_refuse_delete"' for table in tables]
            drops.append("DELETE FROM sqlite_sequence")  # so that a test's ids do not depend on the tests before it
        flush(self, [*drops, *statements])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "execute_sql_flush", drop_triggers_and_flush)
        yield


def _fail_a_skip_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))
