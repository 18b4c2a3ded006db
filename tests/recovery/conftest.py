"""A restaurant run by real processes, which the tests stop at the worst moments and then read the database of."""

from contextlib import ExitStack
from uuid import uuid4

import environ
import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher, make_password
from django.db import connections, transaction

from tests.kitchen import MON, PASSWORD, Kitchen, StirFry
from tests.planning.orders.postbox import Postbox
from tests.servers import Installation, PostgreSQL, Redis, Visitor, using


class Deployment:
    """`restock serve`, and with Redis a `restock worker` beside it."""

    def __init__(self, installation, postbox, postgresql, redis):
        self.installation, self.postbox, self.postgresql, self.redis = installation, postbox, postgresql, redis
        self.web = self.worker = self.visitor = None

    @property
    def planner(self):
        """The process that assesses."""
        return self.worker if self.redis else self.web

    def start(self):
        """Start whatever is not running."""
        if not _runs(self.web):
            self.web = self.installation.serve()
            self.visitor = self.visitor or Visitor(self.web.url)
            self.visitor.base_url = self.web.url
        if self.redis and not _runs(self.worker):
            self.worker = self.installation.worker("--concurrency", "2")

    def kill(self):
        for process in filter(None, (self.web, self.worker)):
            process.kill()

    def restart_servers(self):
        connections["default"].close()
        for server in filter(None, (self.postgresql, self.redis)):
            server.restart()

    def post(self, kitchen, path, **fields):
        return self.visitor.submit(path, _branch=kitchen.branch.pk, **fields)

    def deliver_a_kilo(self, kitchen):
        """A fact, entered as a cook would enter it."""
        row = {"row0-item": f"offer-{kitchen.kilo.pk}", "row0-packs": 1}
        answer = self.post(kitchen, f"/orders/receive/?supplier={kitchen.grocer.pk}", key=uuid4().hex, **row)
        assert answer.status_code == 302


def _runs(process):
    return process and process.process.poll() is None


@pytest.fixture(scope="module", params=["postgresql-and-redis", "embedded"])
def deployment(request, tmp_path_factory, django_db_blocker):
    with ExitStack() as stack:
        postbox, directory = stack.enter_context(Postbox()), tmp_path_factory.mktemp("data")
        variables, postgresql, redis = {"EMAIL_URL": f"smtp://127.0.0.1:{postbox.port}"}, None, None
        database = {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": directory / "restock.sqlite3",
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20},
        }
        if request.param != "embedded":
            postgresql, redis = stack.enter_context(PostgreSQL()), stack.enter_context(Redis())
            variables |= {"DATABASE_URL": postgresql.url, "REDIS_URL": redis.url}
            database = environ.Env.db_url_config(postgresql.url)
        deployment = Deployment(stack.enter_context(Installation(directory, **variables)), postbox, postgresql, redis)
        deployment.start()
        stack.enter_context(django_db_blocker.unblock())
        stack.enter_context(using(database))
        yield deployment


@pytest.fixture(scope="module")
def first_kitchen(deployment):
    """It brings the catalogue, and an owner who is signed in."""
    with transaction.atomic():
        kitchen = StirFry()
        kitchen.owner.password = make_password(PASSWORD, hasher=PBKDF2PasswordHasher())
        kitchen.owner.save()
    assert deployment.visitor.submit("/login/", username="owner", password=PASSWORD).status_code == 302
    return kitchen


@pytest.fixture
def kitchen(deployment, first_kitchen):
    """A branch of its own, which needs 10 kg today and has none. Its first plan is still to be made."""
    deployment.start()
    with transaction.atomic():
        kitchen = Kitchen(uuid4().hex, owner=first_kitchen.owner)
        kitchen.veg, kitchen.grocer, kitchen.kilo = first_kitchen.veg, first_kitchen.grocer, first_kitchen.kilo
        kitchen.policy(cover_percent=0)  # every kilo changes the plan
        kitchen.expect({first_kitchen.stir_fry: 50}, MON)
        kitchen.count({kitchen.veg: 0})
    return kitchen
