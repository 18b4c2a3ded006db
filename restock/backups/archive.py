"""The backup file: a ZIP with a manifest, and for each table a member that holds one JSON array a row."""

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import AwareDatetime, BaseModel, ConfigDict

FORMAT = 1
MANIFEST = "restock-backup.json"
PARTIAL = ".partial"
# What Python's readers raise for bytes that have been cut short or changed.
DAMAGE = (BadZipFile, EOFError, KeyError, RuntimeError, TypeError, ValueError, OSError, zlib.error)

Row = list[Any]


class BackupError(Exception):
    """Its message is fit to show, and says what to do."""


class Contents(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    columns: list[str]
    rows: int
    last_id: int | None


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: int = FORMAT
    release: str
    taken_at: AwareDatetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Contents]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


@contextmanager
def creating(path: Path) -> Iterator[ZipFile]:
    """The file appears whole or not at all, and only its owner can read it."""
    # A file with no name vanishes with its process, however that ends.
    with tempfile.TemporaryFile(dir=path.parent) as draft:
        with ZipFile(draft, "w", ZIP_DEFLATED) as archive:
            yield archive
        draft.seek(0)
        publish(draft, path)


def publish(draft: IO[bytes], path: Path) -> None:
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=PARTIAL)
    try:
        with os.fdopen(descriptor, "wb") as file:
            shutil.copyfileobj(draft, file)
            file.flush()
            os.fsync(file.fileno())
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
    # Windows cannot open a folder, and has no need to.
    with suppress(PermissionError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_rows(archive: ZipFile, table: str, rows: Iterable[Row]) -> int:
    """Returns how many there were."""
    count = 0
    with archive.open(f"{table}.jsonl", "w", force_zip64=True) as member:
        for row in rows:
            member.write(f"{json.dumps(row)}\n".encode())
            count += 1
    return count


def read_rows(archive: ZipFile, table: str) -> Iterator[Row]:
    with archive.open(f"{table}.jsonl") as member:
        yield from map(json.loads, member)


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except DAMAGE:
        return False


@contextmanager
def opening(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Every row has been read once, against its checksum, before the caller sees any."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise BackupError(f"{path} cannot be read: {error.strerror}.") from error
    with file:
        try:
            archive = ZipFile(file)
            manifest = _checked_manifest(archive)
        except DAMAGE as error:
            raise BackupError(f"{path} is damaged, or was not made by `restock backup`. Try another copy.") from error
        yield archive, manifest


def from_a_newer_release(release: str) -> BackupError:
    return BackupError(f"This backup was made by a newer ReStock ({release}). Upgrade, then restore it.")


def _checked_manifest(archive: ZipFile) -> Manifest:
    written = json.loads(archive.read(MANIFEST))
    if written["format"] > FORMAT:
        raise from_a_newer_release(written["release"])
    manifest = Manifest.model_validate(written)
    for name, table in manifest.tables.items():
        if sum(len(row) == len(table.columns) for row in read_rows(archive, name)) != table.rows:
            raise ValueError(f"{name} does not have the rows that the manifest lists.")
    return manifest
