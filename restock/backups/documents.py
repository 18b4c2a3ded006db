"""Invoices' files, which are kept outside the database. Each is named by its SHA-256, and never changes.

A backup holds them, or leaves them in a folder beside it that other backups share. Each has the same layout.
"""

import io
import logging
import re
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile

from django.conf import settings

from planning.branches.errors import RefusedError
from planning.invoices import storage
from planning.invoices.models import Document
from restock.backups.archive import DAMAGE, BackupError, Manifest, publish, read_rows

TABLE = Document._meta.db_table
DIGEST = re.compile(r"[0-9a-f]{64}")

logger = logging.getLogger(__name__)


def digests_in(archive: ZipFile, manifest: Manifest) -> list[str]:
    """A backup from before there were documents has no such table."""
    if TABLE not in manifest.tables:
        return []
    column = manifest.tables[TABLE].columns.index("digest")
    return sorted({row[column] for row in read_rows(archive, TABLE) if DIGEST.fullmatch(row[column])})


def pack_documents(archive: ZipFile, digests: Iterable[str]) -> None:
    """PDFs and photos are compressed already."""
    for digest in digests:
        if data := _to_back_up(digest):
            archive.writestr(_member(digest), data, ZIP_STORED)


def copy_documents(folder: Path, digests: Iterable[str]) -> None:
    """Only those that the folder lacks."""
    for digest in digests:
        if not (path := folder / _member(digest)).exists() and (data := _to_back_up(digest)):
            for parent in (path.parent.parent, path.parent):
                parent.mkdir(mode=0o700, exist_ok=True)
            publish(io.BytesIO(data), path)


def restore_documents(archive: ZipFile, folder: Path, digests: Iterable[str]) -> int:
    """Returns how many are nowhere to be found. The restaurant's figures do not need them, so that stops nothing."""
    missing = 0
    for digest in digests:
        if data := _unpacked(archive, digest) or _intact(folder / _member(digest), digest):
            try:
                storage.store(data)
            except RefusedError as error:
                raise BackupError(f"The invoices' files cannot be restored, so nothing was. {error}") from error
        elif not Document.path_of(digest).exists():
            missing += 1
    return missing


def _member(digest: str) -> str:
    return Document.path_of(digest).relative_to(settings.DATA_DIR).as_posix()


def _to_back_up(digest: str) -> bytes:
    """One lost picture must not leave the restaurant without a backup."""
    if not (data := _intact(path := Document.path_of(digest), digest)):
        logger.warning("The invoice's file %s is missing or damaged, so the backup does not have it.", path)
    return data


def _intact(path: Path, digest: str) -> bytes:
    try:
        data = path.read_bytes()
    except OSError:
        return b""
    return data if storage.digest_of(data) == digest else b""


def _unpacked(archive: ZipFile, digest: str) -> bytes:
    try:
        data = archive.read(_member(digest))
    except DAMAGE:
        return b""
    return data if storage.digest_of(data) == digest else b""
