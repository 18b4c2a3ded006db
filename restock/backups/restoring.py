"""Restoring a backup into an empty database, in one transaction from the first table to the last migration."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from planning.orders.models import PurchaseOrder
from restock.backups.archive import BackupError, Manifest, from_a_newer_release, opening, read_rows
from restock.backups.documents import digests_in, restore_documents
from restock.backups.orders_since_backup import hold_possibly_sent_orders
from restock.backups.tables import tables_at
from restock.backups.taking import TRANSIENT
from restock.database import apply_migrations, migration_lock

# A server that was started and never set up has rows in these.
BOOKKEEPING = {"django_migrations", "django_content_type", "auth_permission", *TRANSIENT}


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    doubtful_orders: list[PurchaseOrder]
    missing_documents: int


def restore(path: Path, *, nothing_since: bool = False) -> Restored:
    """`nothing_since` says that the old installation was stopped before the backup, and has not run again."""
    with opening(path) as (archive, manifest), migration_lock(), _all_or_nothing():
        loader = MigrationLoader(connection)
        if set(manifest.migrations) - loader.graph.nodes.keys():
            raise from_a_newer_release(manifest.release)
        _clear_unused_tables(loader)
        _create_tables(manifest)
        _fill_tables(archive, manifest, loader)
        ContentType.objects.clear_cache()
        apply_migrations()  # which also creates the triggers
        missing = restore_documents(archive, path.parent, digests_in(archive, manifest))
        return Restored(manifest, [] if nothing_since else hold_possibly_sent_orders(manifest.taken_at), missing)


@contextmanager
def _all_or_nothing() -> Iterator[None]:
    """SQLite changes a schema inside a transaction only if its foreign keys were switched off before it began."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def _clear_unused_tables(loader: MigrationLoader) -> None:
    with connection.cursor() as cursor:
        existing = set(connection.introspection.table_names(cursor))
        for name in sorted(existing - BOOKKEEPING):
            if connection.vendor == "postgresql":
                cursor.execute(f"LOCK TABLE {connection.ops.quote_name(name)}")  # no row slips in before the drop
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(name)} LIMIT 1")
            if cursor.fetchone():
                raise BackupError(
                    f"This database already holds data (in {name}), and a restore never overwrites any. "
                    "Set RESTOCK_DATA_DIR to a new folder, or DATABASE_URL to a new database."
                )
        ours = tables_at(loader, loader.applied_migrations.keys() & loader.graph.nodes.keys())
        for name in existing & {*ours, "django_migrations"}:
            cursor.execute(f'DROP TABLE "{name}"' + (" CASCADE" if connection.vendor == "postgresql" else ""))


def _create_tables(manifest: Manifest) -> None:
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [step for step in everything if (step[0].app_label, step[0].name) in manifest.migrations]
    executor.migrate(manifest.migrations, plan=plan)


def _fill_tables(archive: ZipFile, manifest: Manifest, loader: MigrationLoader) -> None:
    tables = tables_at(loader, manifest.migrations)
    expected = {name: set(table.columns) for name, table in tables.items()}
    if expected != {name: set(contents.columns) for name, contents in manifest.tables.items()}:
        raise BackupError(f"This backup's tables are not those of any release. It says it is from {manifest.release}.")
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # migrations leave some of them immediate
    for name, contents in manifest.tables.items():
        with _refusing(f"The table {name}"):
            tables[name].fill(contents.columns, read_rows(archive, name))
        if contents.last_id:
            tables[name].continue_after(contents.last_id)
    with _refusing("A link between two tables"):
        connection.check_constraints()


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except (DataError, IntegrityError, ValidationError, ValueError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        raise BackupError(f"{what} cannot be restored, so nothing was: {cause}") from error
