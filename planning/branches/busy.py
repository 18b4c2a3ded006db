"""SQLite has one write lock, which a large import may hold for longer than anyone can wait."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.utils.translation import gettext_noop

BUSY = gettext_noop("ReStock is busy with other work, such as a large import. Try again in a moment.")
RETRY_SECONDS = 10
# Long enough for an ordinary write to end.
BRIEF_WAIT_MS = 100


def is_busy(error: BaseException | None) -> bool:
    """Whether a wait for the lock ran out, in this error or in one that was being handled when it arose."""
    if error is None:
        return False
    # The low byte is the kind, and the rest says more about it.
    code: int = getattr(error, "sqlite_errorcode", 0)
    return code & 0xFF == sqlite3.SQLITE_BUSY or is_busy(error.__cause__ or error.__context__)


@contextmanager
def unless_busy() -> Iterator[None]:
    """For a write that a read makes in passing, and can do without. It is left out if the lock is not soon free."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {BRIEF_WAIT_MS}")
        try:
            yield
        except Exception as error:
            if not is_busy(error):
                raise
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
