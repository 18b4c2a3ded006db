"""Writes the fictional kitchen that has one of everything into `releases/`, as this release stores it.

    pytest tests/restock/backups/keep_a_release.py    # once for each release, on SQLite

What it writes is never changed afterwards: `test_releases.py` shows that every later release still opens it.
"""

import gzip
import json
import sqlite3
from contextlib import closing
from importlib.metadata import version

from django.db import connection

from planning.ledger.checkpoints import keep_checkpoints
from restock.backups.taking import back_up
from tests.restock.backups.readings import RELEASES, readings
from tests.restock.busy_kitchen import BusyKitchen


def test_keep(transactional_db, tmp_path):
    folder = RELEASES / version("restock")
    assert not folder.exists(), "This release has been kept already. Raise the version first."
    kitchen = BusyKitchen()
    keep_checkpoints(kitchen.branch)
    folder.mkdir()
    back_up(folder / "backup.restock")
    connection.cursor().execute("VACUUM INTO %s", [str(tmp_path / "copy")])
    with closing(sqlite3.connect(tmp_path / "copy")) as copy:
        assert copy.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    (folder / "restock.sqlite3.gz").write_bytes(gzip.compress((tmp_path / "copy").read_bytes()))
    kept = {"branch": kitchen.branch.pk, "now": kitchen.branch.now().isoformat(), **readings(kitchen.branch)}
    (folder / "readings.json").write_text(json.dumps(kept, indent=1, ensure_ascii=False) + "\n")
