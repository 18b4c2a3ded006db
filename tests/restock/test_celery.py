import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from celery import current_app
from kombu.transport import memory

from planning.branches.revisions import wake_worker
from planning.branches.services import edit_branch
from planning.plans import tasks
from planning.plans.models import Assessment
from restock import embedded
from restock.celery import app
from tests.servers import wait_until
from tests.shell import branch_with_owner

slow_began, slow_may_end, prompt_ran = threading.Event(), threading.Event(), threading.Event()


@app.task(name="slow.simmer", shared=False)
def simmer():
    slow_began.set()
    slow_may_end.wait(120)


@app.task(name="tests.taste", shared=False)
def taste():
    prompt_ran.set()


def test_every_thread_sends_through_our_app():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(current_app._get_current_object).result() is app


def test_every_scheduled_task_exists():
    app.loader.import_default_modules()
    assert {entry["task"] for entry in app.conf.beat_schedule.values()} <= set(app.tasks)


def test_a_slow_mail_server_is_waited_for_on_a_queue_of_its_own():
    for task in ("plans.send_notices", "mail.password_reset"):
        assert app.amqp.router.route({}, task)["queue"].name == "mail"


def test_a_long_backtest_does_not_hold_up_an_assessment(transactional_db):
    memory.Channel.queues.clear()
    with embedded.workers():
        simmer.delay()
        simmer.delay()
        assert slow_began.wait(60)
        taste.delay()
        overtook = prompt_ran.wait(60)
        slow_may_end.set()
    assert overtook


def test_a_branch_that_never_rests_does_not_hold_up_another(transactional_db, monkeypatch):
    (busy, owner), turns = branch_with_owner(), []
    quiet, _ = branch_with_owner("Wharf", owner)
    assess = tasks.worker.assess_branch

    def assess_as_another_fact_comes(branch_id):
        turns.append(branch_id)
        run = assess(branch_id)
        if quiet.pk not in turns:
            edit_branch(actor=owner, branch=busy, phone=f"6000 {len(turns)}")
        return run

    monkeypatch.setattr(tasks.worker, "assess_branch", assess_as_another_fact_comes)
    memory.Channel.queues.clear()
    for branch in (busy, quiet):
        edit_branch(actor=owner, branch=branch, phone="6000 0000")
    with embedded.workers():
        wait_until(lambda: len(turns) >= 3, "three turns")
    assert turns[:3] == [busy.pk, quiet.pk, busy.pk]


def test_a_worker_assesses_a_change_whose_message_was_lost(transactional_db, request):
    branch, owner = branch_with_owner()
    edit_branch(actor=owner, branch=branch, phone="6000 0000")
    assert not Assessment.objects.exists()
    request.getfixturevalue("worker")
    wait_until(Assessment.objects.exists, "an assessment")


@pytest.mark.parametrize("outage", ["stop", "freeze"])
def test_saving_a_count_does_not_wait_for_a_dead_redis_and_uses_it_once_it_is_back(
    outage, redis_server, publish_to, caplog
):
    publish_to(redis_server.url)
    wake_worker(1)
    getattr(redis_server, outage)()
    wake_worker(1)
    wake_worker(1)
    assert caplog.text.count("The broker cannot be reached") == 2

    redis_server.restart()
    wake_worker(1)
    assert app.control.purge() == 1
