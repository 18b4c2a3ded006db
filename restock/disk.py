"""Telling a full disk from other faults."""

import errno
import shutil
import sqlite3

from django.conf import settings
from django.db import OperationalError, connection
from django.utils.translation import gettext_noop

FULL = gettext_noop(
    "The disk of the computer that runs ReStock, or of its database, is full. Free some space there, then try again."
)
POSTGRESQL_DISK_FULL = "53100"
# Too little for SQLite's journal to grow.
LEAST_BYTES = 10**6


def has_no_room() -> bool:
    return shutil.disk_usage(settings.DATA_DIR).free < LEAST_BYTES


def is_full(error: BaseException | None) -> bool:
    """Whether that is what caused the error, or one that was being handled when it arose."""
    if error is None:
        return False
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == POSTGRESQL_DISK_FULL
        # With no room for its journals, SQLite speaks only of an I/O error, or of a file that it cannot open.
        or (isinstance(error, OperationalError) and connection.vendor == "sqlite" and has_no_room())
        or is_full(error.__cause__ or error.__context__)
    )
