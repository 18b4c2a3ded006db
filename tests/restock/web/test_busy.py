"""While something else holds SQLite's write lock."""

import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest
from django.db import connection, connections

from planning.branches.busy import BUSY
from planning.branches.models import Purpose
from planning.branches.tokens import create_token
from restock import cli
from tests.kitchen import MON, Kitchen, StirFry, key


@pytest.fixture
def kitchen(transactional_db, client):
    kitchen = StirFry(in_stock=6)
    Kitchen("Second", owner=kitchen.owner)
    kitchen.token, secret = create_token(
        actor=kitchen.owner, name="Till", purpose=Purpose.TILL, branches=[kitchen.branch]
    )
    kitchen.headers = {"Authorization": f"Bearer {secret}", "Idempotency-Key": "once"}
    client.force_login(kitchen.owner)
    client.raise_request_exception = False
    return kitchen


@contextmanager
def an_import():
    """No one waits for it, so a write that would have to is refused at once."""
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other, connection.cursor() as cursor:
        other.execute("BEGIN IMMEDIATE")
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout = 0")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")


# It is not skipped on PostgreSQL, since CI counts a skip as a failure.
if connection.vendor == "sqlite":

    def test_reads_are_answered_and_writes_are_told_to_try_again(kitchen, client):
        root, day = f"/api/v1/branches/{kitchen.branch.pk}", {"day": MON, "portions": {"Stir-fry": 1}}
        count = {"key": key(), f"count-{kitchen.veg.pk}": "2"}
        with an_import():
            reads = [client.get(f"{root}/stock", headers=kitchen.headers), client.get("/stock/")]
            posted = client.post(f"{root}/sales/days", day, "application/json", headers=kitchen.headers)
            counted = client.post("/today/count/", count)
            in_place = client.post("/today/count/", count, headers={"HX-Request": "true"})
        assert [read.status_code for read in reads] == [200, 200]
        assert {(w.status_code, w.headers.get("Retry-After")) for w in (posted, counted, in_place)} == {(503, "10")}
        assert (posted.json()["detail"], BUSY in counted.text, BUSY in in_place["X-Toasts"]) == (BUSY, True, True)

        assert client.post(f"{root}/sales/days", day, "application/json", headers=kitchen.headers).status_code == 200
        kitchen.token.refresh_from_db()
        assert kitchen.token.last_used_at

    def test_the_command_line_says_that_it_is_busy(kitchen, monkeypatch, capsys, tmp_path):
        (file := tmp_path / "sales.csv").write_text(f"date,item,quantity\n{MON},Stir-fry,4")
        options = ["--branch", kitchen.branch.name, "--user", kitchen.owner.username]
        monkeypatch.setattr(sys, "argv", ["restock", "import", "sales", str(file), *options])
        # A command closes the connection when it ends, and a new one would wait for the lock.
        monkeypatch.setattr(connections, "close_all", lambda: None)
        with an_import():
            assert cli.main() == 1
        assert (capsys.readouterr().err, kitchen.branch.imports.count()) == (f"{BUSY}\n", 0)
