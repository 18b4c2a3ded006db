"""Getting the database ready, and saying what is wrong with it when it is not."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

MIGRATION_LOCK = int.from_bytes(b"restock")
SESSION_SECONDS = 600


def migrate() -> None:
    """Processes that start together take turns."""
    with migration_lock():
        apply_migrations()


def apply_migrations() -> None:
    """Under the lock."""
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def keep_sessions() -> None:
    """From here on, a thread's next request reuses its PostgreSQL session, unless that has been cut."""
    connection.close()
    if connection.vendor == "postgresql":
        connection.settings_dict.update(CONN_MAX_AGE=SESSION_SECONDS, CONN_HEALTH_CHECKS=True)


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def diagnosis() -> str | None:
    """After a database error: what to do, if the cause is the installation and not the query."""
    try:
        connection.close()
        if not is_migrated():
            return "The database is not ready yet. Start `restock serve` and set up your restaurant, then try again."
    except DatabaseError as error:
        cause = str(error).strip().partition("\n")[0]
        if connection.vendor == "sqlite":
            return f"{connection.settings_dict['NAME']} cannot be opened ({cause}). Check RESTOCK_DATA_DIR."
        return f"The database cannot be reached ({cause}). Check DATABASE_URL, and that PostgreSQL is running."
    return None


@contextmanager
def migration_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        yield
    finally:
        connection.close()  # the lock ends with the session
