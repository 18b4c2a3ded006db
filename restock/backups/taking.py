"""Taking a backup while the kitchen goes on working."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from restock.backups.archive import MANIFEST, BackupError, Contents, Manifest, creating, is_backup, write_rows
from restock.backups.documents import copy_documents, digests_in, pack_documents
from restock.backups.tables import tables_at

# These describe a running installation and not the restaurant. A session would also let a reader of the file sign in.
TRANSIENT = {
    "django_session",
    "axes_accessattempt",
    "axes_accessattemptexpiration",
    "restock_heartbeat",
    "restock_dailybackup",
}


def back_up(path: Path, *, documents_beside: bool = False) -> Manifest:
    """The database is read at the migrations that it has, so this works before an upgrade's first start too.

    With `documents_beside`, invoices' files go in a folder beside it, so that many backups need one copy of each.
    """
    try:
        if path.exists() and not is_backup(path):
            raise BackupError(f"{path} exists and is not a ReStock backup, so it is left alone. Choose another name.")
        with creating(path) as archive:
            manifest = _write_tables(archive)
            digests = digests_in(archive, manifest)
            if documents_beside:
                copy_documents(path.parent, digests)
            else:
                pack_documents(archive, digests)
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    except OSError as error:
        raise BackupError(f"{path} cannot be written: {error.strerror}.") from error
    return manifest


def _write_tables(archive: ZipFile) -> Manifest:
    with _one_moment():
        taken_at, loader = timezone.now(), MigrationLoader(connection)
        tables = {}
        for name, table in tables_at(loader, _applied(loader)).items():
            rows = write_rows(archive, name, () if name in TRANSIENT else table.read())
            tables[name] = Contents(columns=table.columns, rows=rows, last_id=table.last_id())
    if "branches_branch" not in tables or not tables["branches_branch"].rows:
        raise BackupError("There is no restaurant here to back up. Check RESTOCK_DATA_DIR and DATABASE_URL.")
    return Manifest(release=version("restock"), taken_at=taken_at, migrations=_applied(loader), tables=tables)


def _applied(loader: MigrationLoader) -> list[tuple[str, str]]:
    if loader.applied_migrations.keys() - loader.graph.nodes.keys():
        raise BackupError("A newer ReStock has migrated this database. Take the backup with that release.")
    return sorted(loader.applied_migrations)


@contextmanager
def _one_moment() -> Iterator[None]:
    """Not `atomic`, which on SQLite takes the write lock and would hold up every count until the backup ends."""
    begin = "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
