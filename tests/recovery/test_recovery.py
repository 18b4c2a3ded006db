import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial

import httpx
import pytest
from django.db.models import Count, Q
from django.utils import timezone

from planning.branches.revisions import locked
from planning.orders.models import Status
from planning.orders.selectors import commitments
from planning.plans.models import Execution
from planning.plans.selectors import confirmation_of, unsent_lines, waiting_changes
from tests.kitchen import MON
from tests.servers import PATIENCE_SECONDS, wait_until

# Without Redis no message can enter from outside, so this process takes the two itself, as a rival of the server's.
DELIVER_TWICE = """
import threading
from celery.signals import task_success
from django.conf import settings
from planning.branches.revisions import ASSESS_TASK, wake_worker
from restock import embedded

done = threading.Semaphore(0)
task_success.connect(lambda sender, **_: sender.name == ASSESS_TASK and done.release(), weak=False)
wake_worker({branch}), wake_worker({branch})
if not settings.REDIS_URL:
    with embedded.workers():
        assert done.acquire(timeout=60) and done.acquire(timeout=60)
"""


def assert_all_assessed_once(kitchen):
    branch = kitchen.branch
    wait_until(lambda: not waiting_changes(branch).exists(), "every change to be assessed")
    branch.refresh_from_db()
    conclusions = Count("assessments", filter=Q(assessments__status=Execution.SUCCEEDED))
    assert set(branch.changes.annotate(runs=conclusions).values_list("runs", flat=True)) == {1}
    assert confirmation_of(kitchen.version).revision == branch.revision
    plans = [tuple(version.deliveries.values_list("lines__packs")) for version in branch.versions.all()]
    assert len(plans) == len(set(plans))


def assert_the_plan_buys_what_is_missing(kitchen):
    assert kitchen.lines() == [(kitchen.kilo, 10 - kitchen.stock(kitchen.veg).quantity, MON)]


def kill_in_mid_run(deployment, kitchen):
    """A run cannot publish while the test holds the branch's lock. If it is too quick, another fact starts another."""
    running, waiting = kitchen.branch.assessments.filter(status=Execution.RUNNING), waiting_changes(kitchen.branch)
    for _ in range(8):
        deployment.deliver_a_kilo(kitchen)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not running.exists() and waiting.exists() and time.monotonic() < deadline:
            time.sleep(0.001)
        with locked(kitchen.branch):
            if run := running.first():
                deployment.planner.kill()
                return run
    return pytest.fail("No run was caught in the middle.")


def end_leases(kitchen):
    """Rather than wait for them to run out."""
    kitchen.branch.assessments.filter(status=Execution.RUNNING).update(lease_until=timezone.now())


def test_a_run_whose_worker_is_killed_publishes_nothing_and_is_done_again(deployment, kitchen):
    run = kill_in_mid_run(deployment, kitchen)
    kitchen.deliver(kitchen.kilo, 1)
    end_leases(kitchen)
    deployment.start()

    assert_all_assessed_once(kitchen)
    assert_the_plan_buys_what_is_missing(kitchen)
    run.refresh_from_db()
    assert (run.status, hasattr(run, "version")) == (Execution.EXPIRED, False)


def test_a_task_delivered_twice_publishes_once(deployment, kitchen):
    # The lock holds both of the worker's processes at the claim, so that they race. On SQLite it would hold everything.
    with locked(kitchen.branch) if deployment.redis else nullcontext():
        status, output = deployment.installation.run("shell", "-c", DELIVER_TWICE.format(branch=kitchen.branch.pk))
    assert status == 0, output

    assert_all_assessed_once(kitchen)
    assert (kitchen.branch.assessments.count(), kitchen.branch.versions.count()) == (1, 1)


@pytest.mark.parametrize("deployment", ["postgresql-and-redis"], indirect=True)
def test_facts_saved_while_redis_is_down_or_flushed_are_assessed(deployment, kitchen):
    deployment.redis.stop()
    deployment.deliver_a_kilo(kitchen)
    assert waiting_changes(kitchen.branch).exists()
    deployment.redis.start()
    assert_all_assessed_once(kitchen)

    deployment.worker.kill()
    deployment.deliver_a_kilo(kitchen)
    deployment.redis.flush()
    deployment.start()
    assert_all_assessed_once(kitchen)
    assert kitchen.lines() == [(kitchen.kilo, 8, MON)]


@pytest.mark.parametrize("deployment", ["postgresql-and-redis"], indirect=True)
def test_the_first_fact_after_postgresql_restarts_is_saved_and_assessed(deployment, kitchen):
    deployment.deliver_a_kilo(kitchen)
    assert_all_assessed_once(kitchen)
    deployment.restart_servers()
    deployment.deliver_a_kilo(kitchen)
    assert_all_assessed_once(kitchen)
    assert kitchen.lines() == [(kitchen.kilo, 8, MON)]


def test_a_power_cut_before_the_mail_servers_answer_loses_nothing_and_sends_nothing_twice(deployment, kitchen):
    assert_all_assessed_once(kitchen)
    [order] = kitchen.approve()
    postbox, send = deployment.postbox, partial(deployment.post, kitchen, "/orders/1/send/", method="email")

    def orders_taken():
        return [mail for mail in postbox.taken if kitchen.grocer.email in mail.recipients]

    postbox.answering.clear()
    with ThreadPoolExecutor(1) as pool:
        tap = pool.submit(send)
        wait_until(orders_taken, "the mail")
        deployment.kill()
        assert isinstance(tap.exception(), httpx.TransportError)
    postbox.answering.set()
    end_leases(kitchen)
    deployment.restart_servers()
    deployment.start()

    assert send().status_code == 302
    assert_all_assessed_once(kitchen)
    page = deployment.visitor.get("/orders/1/", headers={"X-Branch": str(kitchen.branch.pk)})
    assert "May have been sent" in page.text
    order.refresh_from_db()
    assert (order.status, order.attempts.count(), len(orders_taken())) == (Status.SENDING, 1, 1)
    assert [line.quantity for line in commitments(kitchen.branch)] == [10]
    assert (unsent_lines(kitchen.version), kitchen.branch.orders.count()) == ((), 1)
