"""A long file of sales reaches the ledger a batch at a time. Here a batch is one day."""

from contextlib import contextmanager
from datetime import timedelta
from itertools import count

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from planning.branches.errors import ConflictError, RefusedError
from planning.branches.fields import LARGEST
from planning.branches.models import Branch
from planning.branches.services import revoke_role
from planning.imports import applying, tasks, worker
from planning.imports.loading import pipeline
from planning.imports.models import Import, PendingExtract, State, Upload
from planning.imports.services.files import File
from planning.imports.services.undoing import undo_import
from planning.imports.services.uploads import confirm_import, discard_upload, upload_file
from planning.imports.till import batches
from planning.imports.till.queue import waiting_names
from planning.ledger import backfill
from planning.ledger.checkpoints import keep_checkpoints, latest_position
from planning.ledger.verifying import differences
from planning.plans.claiming import unattended_branches
from planning.plans.services.deciding import approve_version
from planning.plans.worker import assess_branch
from tests.built_once import built_once
from tests.importing import attempt, causes, load
from tests.kitchen import MON, THU, TUE, WED, StirFry, dec, key
from tests.planning.imports.diner import DAILY, TICKETS, ConnectedDiner
from tests.servers import Installation

DAYS = (MON, TUE, WED)
EXPORT = TICKETS + "".join(f"{day},12:00,1,Burger,{n}\n{day},13:00,2,Pie,1\n" for n, day in enumerate(DAYS, 10))


class Killed(BaseException):
    """Nothing catches it, and its transaction is rolled back, as when a process dies."""


@built_once
def build_diner():
    diner = ConnectedDiner()
    diner.sales(f"{DAILY}{TUE},Burger,5")
    keep_checkpoints(diner.branch)
    return diner


@pytest.fixture
def diner(db, monkeypatch):
    diner = build_diner()
    monkeypatch.setattr(batches, "BATCH_LINES", 1)
    return diner


def confirmed(diner, text=EXPORT):
    job = upload_file(**diner.as_manager, file=File("sales", "items.csv", text.encode()), key=key())
    worker.work(job.pk)
    confirm_import(actor=diner.manager, job=job)
    return job


def sweep():
    Import.objects.update(lease_until=None)
    for job in worker.unattended():
        worker.work(job.pk)


def work_until_killed(job, monkeypatch, transaction):
    """It dies at the end of that transaction, counting from 0, with all of its writes made."""
    numbers = count()

    def dying(opened):
        @contextmanager
        def wrapped(*arguments):
            with opened(*arguments):
                yield
                if next(numbers) == transaction:
                    raise Killed

        return wrapped

    with monkeypatch.context() as patch:
        patch.setattr(applying, "locked", dying(applying.locked))
        patch.setattr(pipeline, "acting", dying(pipeline.acting))
        with pytest.raises(Killed):
            worker.work(job.pk)
    job.refresh_from_db()


def figures(diner):
    return [diner.burgers(day) for day in DAYS], diner.stock(diner.beef).inventory.total, len(diner.orders())


BEFORE, AFTER = ([None, 5, None], dec("99.2"), 0), ([10, 11, 12], dec("94.72"), 3)


def assert_finished(diner, job, state, expected):
    job.refresh_from_db()
    diner.branch.refresh_from_db()
    assert (job.state, figures(diner), diner.branch.backfill_until) == (state, expected, None)
    assert (PendingExtract.objects.count(), Upload.objects.count(), list(differences(diner.branch))) == (0, 0, [])
    assert latest_position(diner.branch).day == THU


def test_a_preview_writes_nothing_and_says_what_the_import_then_does(diner):
    with CaptureQueriesContext(connection) as queries:
        previewed = attempt(diner, "sales", EXPORT, dry_run=True)
    assert {query["sql"].split()[0] for query in queries} <= {"SELECT", "DECLARE"}
    assert [(day.day, day.before, day.after) for day in previewed.days] == [(TUE, 5, 12)]
    assert diner.sales(EXPORT) == previewed
    assert_finished(diner, Import.objects.first(), State.DONE, AFTER)
    assert [(each.name.label, each.sold) for each in waiting_names(diner.branch)] == [("Pie", 3)]


# The names, the commit, three days, the summaries and the end.
@pytest.mark.parametrize("transaction", range(7))
def test_an_import_that_is_killed_at_any_step_is_finished_exactly(diner, monkeypatch, transaction):
    job = confirmed(diner)
    work_until_killed(job, monkeypatch, transaction)
    days = max(transaction - 2, 0)
    assert figures(diner)[:2] == (AFTER[0][:days] + BEFORE[0][days:], AFTER[1] if transaction == 6 else BEFORE[1])
    sweep()
    assert_finished(diner, job, State.DONE, AFTER)
    assert diner.branch.audit_entries.filter(summary__startswith="Imported items.csv").count() == 1


@pytest.mark.parametrize("transaction", range(5))
def test_an_undoing_that_is_killed_at_any_step_is_finished_exactly(diner, monkeypatch, transaction):
    diner.sales(EXPORT)
    for _ in range(2):
        undo_import(actor=diner.owner, job=(job := Import.objects.first()))
    work_until_killed(job, monkeypatch, transaction)
    sweep()
    assert_finished(diner, job, State.UNDONE, BEFORE)
    assert diner.branch.facts.latest("id").author == diner.owner


def test_meanwhile_entries_count_plans_wait_and_other_files_take_their_turn(diner, monkeypatch, client):
    job, later = confirmed(diner), confirmed(diner, f"{DAILY}{WED},Burger,20")
    work_until_killed(job, monkeypatch, 3)
    diner.ring(7, 10, day=THU, clock="09:30")
    keep_checkpoints(diner.branch)
    assert (diner.stock(diner.beef).inventory.total, latest_position(diner.branch).day) == (dec("97.6"), THU)
    assert (assess_branch(diner.branch.pk), unattended_branches(), list(worker.unattended())) == (None, [], [])
    assert "still being imported" in causes(attempt(diner, "sales", f"{DAILY}{WED},Burger,1"))[0][1]
    for act in (discard_upload, undo_import):
        with pytest.raises(ConflictError):
            act(actor=diner.manager, job=job)
    client.force_login(diner.manager)
    assert "Importing the file" in client.get(f"/imports/{job.pk}/").text
    for _ in range(2):
        sweep()
    diner.branch.refresh_from_db()
    keep_checkpoints(diner.branch)
    assert_finished(diner, later, State.DONE, ([10, 11, 20], dec("91.84"), 3))
    assert unattended_branches() == [diner.branch.pk]


def test_if_no_worker_comes_stock_and_plans_go_on_from_the_days_that_arrived(diner, monkeypatch):
    work_until_killed(confirmed(diner), monkeypatch, 3)
    diner.branch.refresh_from_db()
    Branch.objects.update(backfill_until=diner.branch.backfill_until - timedelta(minutes=6))
    assert (diner.stock(diner.beef).inventory.total, unattended_branches()) == (dec("97.6"), [diner.branch.pk])


def test_the_next_import_finishes_one_that_was_left_though_its_author_has_gone(diner, monkeypatch):
    work_until_killed(job := confirmed(diner), monkeypatch, 3)
    revoke_role(actor=diner.owner, branch=diner.branch, user=diner.manager)
    Import.objects.update(lease_until=None)
    diner.as_manager["actor"] = diner.manager = diner.owner
    load(diner, "dishes", "name,price\nSoup,6")
    assert_finished(diner, job, State.DONE, AFTER)


def test_a_worker_that_has_been_replaced_changes_nothing_more(diner, monkeypatch):
    work_until_killed(job := confirmed(diner), monkeypatch, 3)
    Import.objects.update(attempt=job.attempt + 1)
    applying.apply(job)
    assert figures(diner)[0] == [10, 5, None]


def test_a_day_that_the_ledger_refuses_takes_the_whole_file_out_again(diner, monkeypatch):
    def refusing(*arguments, days, note):
        if WED in days and "undone" not in note:
            raise RefusedError("Not that one.")
        settle_days(*arguments, days=days, note=note)

    settle_days = applying.settle_days
    monkeypatch.setattr(applying, "settle_days", refusing)
    assert causes(attempt(diner, "sales", EXPORT)) == [(None, "Not that one.")]
    assert_finished(diner, Import.objects.first(), State.UNDONE, BEFORE)


def test_a_short_file_of_long_ago_leaves_no_long_replay_to_the_readers(diner, monkeypatch):
    monkeypatch.setattr(backfill, "LONG_REPLAY", timedelta(days=2))
    diner.sales("month,item,quantity\nFebruary 2026,Burger,280")
    assert (latest_position(diner.branch).day, diner.day(MON - timedelta(7)).estimate) == (THU, {diner.burger.pk: 10})
    diner.undo()
    sweep()
    assert (latest_position(diner.branch).day, diner.day(MON - timedelta(7)).estimate) == (THU, None)


def test_a_total_that_the_ledger_would_refuse_is_refused_in_the_preview(diner):
    report = attempt(diner, "sales", DAILY + f"{MON},Burger,{LARGEST}\n" * 2, dry_run=True)
    assert causes(report) == [(None, f"Burger: {2 * LARGEST} is not a quantity from 0 to {LARGEST:,}.")]


def test_a_plan_can_be_approved_while_a_very_different_history_is_half_in(db, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_LINES", 1)
    kitchen = StirFry(in_stock=6)
    keep_checkpoints(kitchen.branch)
    assess_branch(kitchen.branch.pk)
    days = [kitchen.branch.today() - timedelta(back) for back in range(1, 5)]
    work_until_killed(confirmed(kitchen, DAILY + "".join(f"{day},Stir-fry,900\n" for day in days)), monkeypatch, 5)
    assert approve_version(actor=kitchen.manager, version=kitchen.branch.versions.get())


@pytest.mark.slow
def test_a_server_leaves_a_large_file_to_a_process_of_its_own(transactional_db, monkeypatch, settings):
    job = upload_file(**build_diner().as_manager, file=File("sales", "items.csv", EXPORT.encode()), key=key())
    for name, value in Installation.on_the_test_database(DJANGO_SETTINGS_MODULE="restock.settings").variables.items():
        monkeypatch.setenv(name, value)
    settings.REDIS_URL = ""
    monkeypatch.setattr(worker, "LARGE_BYTES", 0)
    monkeypatch.setattr(worker, "work", None)
    tasks.work(job.pk)
    job.refresh_from_db()
    assert job.state == State.READY
