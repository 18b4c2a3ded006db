"""The pages that must be quick make a known number of queries, however large the kitchen is. Nothing is remembered."""

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from planning.branches.models import DAY
from planning.ledger.checkpoints import keep_checkpoints
from restock.admin.site import site
from tests.kitchen import MON, Kitchen

PAGES = {"/": 62, "/plan/": 40, "/stock/count/": 17}
MOST_FOR_AN_ADMIN_LIST = 9


def trading_kitchen(size):
    """It has had deliveries, expects more, has sent one order and has others approved."""
    kitchen = Kitchen(days=3)
    sellers = [kitchen.supplier(f"Seller {n}") for n in range(size)]
    items = [kitchen.ingredient(f"Item {n}") for n in range(3 * size)]
    offers = [kitchen.offer(sellers[n % size], item, 1, 2, pack_name="bag") for n, item in enumerate(items)]
    dishes = [kitchen.dish(f"Dish {n}", dict.fromkeys(items[n::size], 0.1)) for n in range(size)]
    kitchen.history(dict.fromkeys(dishes, 20), days=7 * size)
    kitchen.count(dict.fromkeys(items, 0), at=kitchen.at(MON - DAY, "23:00"))
    for offer in offers[:size]:
        kitchen.deliver(offer, 1)
        kitchen.arrange(offer, 1, MON)
    for _ in range(size):
        kitchen.plan()
    kitchen.send(kitchen.approve()[0])
    keep_checkpoints(kitchen.branch)
    return kitchen


@pytest.mark.parametrize("size", [2, 6])
def test_query_counts(db, client, size):
    client.force_login(trading_kitchen(size).owner)

    def queries(page):
        caches["derived"].clear()
        with CaptureQueriesContext(connection) as made:
            assert client.get(page).status_code == 200
        return len(made)

    client.get("/plan/")  # the plan's result is parsed once in a process
    assert {page: queries(page) for page in PAGES} == PAGES
    lists = [reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist") for model in site._registry]
    assert {page: made for page in lists if (made := queries(page)) > MOST_FOR_AN_ADMIN_LIST} == {}


@pytest.mark.parametrize("person", ["owner", "staff"])
def test_a_second_look_at_today_does_not_replay_the_ledger(db, client, django_capture_on_commit_callbacks, person):
    kitchen = trading_kitchen(2)
    client.force_login(getattr(kitchen, person))
    with django_capture_on_commit_callbacks(execute=True):
        assert "Running out" in client.get("/").text
    with CaptureQueriesContext(connection) as made:
        client.get("/")
    assert not [query for query in made if "ledger_checkpoint" in query["sql"]]
