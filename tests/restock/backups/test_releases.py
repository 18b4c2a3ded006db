"""Data stored with any release opens, whole, in this one."""

import gzip
import json
from datetime import datetime

import pytest
from django.db import DatabaseError, connection
from django.test import Client
from django.utils import timezone

from planning.branches.models import Branch, User
from planning.ledger.verifying import differences
from planning.plans.archive import load_snapshot
from planning.plans.models import Execution
from planning.plans.services.steering import request_plan
from planning.plans.worker import assess_branch
from restock.backups.restoring import restore
from restock.database import apply_migrations
from tests.restock.backups.readings import RELEASES, readings

each_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)


def holds(now, then):
    """A later release may say more, and never less or otherwise."""
    if isinstance(then, dict):
        return {name: holds(now.get(name), value) for name, value in then.items()}
    if isinstance(then, list) and len(now) == len(then):
        return list(map(holds, now, then))
    return now


def check(release):
    kept = json.loads((release / "readings.json").read_text())
    Branch.objects.update(clock_offset=datetime.fromisoformat(kept.pop("now")) - timezone.now())
    branch = Branch.objects.get(pk=kept.pop("branch"))
    assert holds(readings(branch), kept) == kept
    assert not list(differences(branch))
    assert all(load_snapshot(stored).ingredients for stored in branch.snapshots.all())

    owner, client = User.objects.get(username="owner"), Client(headers={"X-Branch": str(branch.pk)})
    client.force_login(owner)
    pages = [
        *("/", "/plan/", "/stock/", "/orders/", "/backtest/"),
        *(f"/plan/versions/{version.number}/" for version in branch.versions.all()),
        *(f"/plan/assessments/{run.pk}/" for run in branch.assessments.all()),
        *(f"/proposals/{proposal.pk}/" for proposal in branch.proposals.all()),
        *(f"/imports/{job.pk}/" for job in branch.imports.all()),
    ]
    assert {page: client.get(page).status_code for page in pages} == dict.fromkeys(pages, 200)

    request_plan(actor=owner, branch=branch)
    assert assess_branch(branch.pk).status == Execution.SUCCEEDED
    with pytest.raises(DatabaseError):
        connection.cursor().execute("DELETE FROM branches_auditentry")


@each_release
def test_its_database_is_migrated_and_read(release, elsewhere):
    with elsewhere(sqlite_file=gzip.decompress((release / "restock.sqlite3.gz").read_bytes())):
        apply_migrations()
        check(release)


@each_release
def test_its_backup_is_restored_into_postgresql_and_read(release, elsewhere, postgresql_server):
    with elsewhere(postgresql_server.url):
        restore(release / "backup.restock", nothing_since=True)
        check(release)
