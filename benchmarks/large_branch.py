"""Time the pages, and a fact's way to the card, at a branch of 300 ingredients, 60 dishes and years of daily facts.

    PYTHONPATH=. python .ci/with_servers.py python benchmarks/large_branch.py [--years 2]

It fills the empty database that DATABASE_URL names, or a throwaway SQLite file, with a made-up restaurant. Requests
go through Django's test client, and the assessment runs in this process, so neither the network nor a queue is timed.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING

import django

if TYPE_CHECKING:
    from planning.branches.models import Branch, User

INGREDIENTS, DISHES, SUPPLIERS = 300, 60, 8
PAGE_TARGET_S, FACT_TARGET_S = 0.15, 3.0
PAGES = ("today", "plan", "count", "stock", "admin:ledger_fact_changelist", "admin:catalogue_offer_changelist")
REQUESTS = 20


def open_restaurant(days: int) -> tuple["User", "Branch"]:
    from django.db import transaction

    from agents.triggers import Trigger
    from engine.snapshot import WEEKDAYS
    from planning.branches.models import Branch, User
    from planning.branches.revisions import locked
    from planning.branches.services import open_branch
    from planning.catalogue import services
    from planning.catalogue.models import Dish, Ingredient, Offer, Supplier
    from planning.ledger.journal import Draft, Item, append
    from planning.ledger.models import Kind

    rng, owner = random.Random(0), User.objects.create_user("owner")
    branch = open_branch(owner=owner, branch=Branch(name="Large (fictional)", time_zone="UTC", currency="EUR"))
    items = [
        Ingredient(name=f"Item {n}", unit="kg", shelf_life_days=rng.choice((4, 7, 90))) for n in range(INGREDIENTS)
    ]
    sellers = [
        Supplier(name=f"Supplier {n}", delivery_days=list(WEEKDAYS[n % 2 :: 1 + n % 3]), delivery_fee=Decimal(8))
        for n in range(SUPPLIERS)
    ]
    portion = Decimal("0.1")
    recipes = {Dish(name=f"Dish {n}", price=Decimal(16), pk=n + 1): items[n::DISHES] for n in range(DISHES)}
    with transaction.atomic():
        for seller in sellers:
            services.save_supplier(actor=owner, branch=branch, supplier=seller)
        for item in items:
            services.save_ingredient(actor=owner, branch=branch, ingredient=item)
            for seller in rng.sample(sellers, rng.choice((2, 3))):
                offer = Offer(supplier=seller, ingredient=item, pack_size=Decimal(1), pack_price=rng.randint(6, 9))
                services.save_offer(actor=owner, branch=branch, offer=offer)
        for dish, takes in recipes.items():
            services.save_dish(actor=owner, branch=branch, dish=dish)
            services.set_recipe(actor=owner, branch=branch, dish=dish, quantities=dict.fromkeys(takes, portion))
    for back in range(days, 0, -1):
        day = branch.today() - timedelta(back)
        opens, closes = branch.service(day)
        sold = {dish: Decimal(rng.randint(5, 15)) for dish in recipes}
        delivered = [Item(item, Decimal(3)) for item in items[back % 3 :: 3]]
        counted = [Item(item, Decimal(rng.randint(1, 4))) for item in items[back % 7 :: 7]]
        drafts = [
            Draft(kind=Kind.RECEIPT, key=f"delivery/{day}", at=opens, items=delivered),
            Draft(kind=Kind.SALES, key=f"sales/{day}", at=closes, day=day, portions=sold),
            Draft(kind=Kind.COUNT, key=f"count/{day}", at=closes, items=counted),
        ]
        with locked(branch):
            append(branch, drafts, actor=owner, trigger=Trigger.SALES, summary=str(day))
    branch.changes.update(assessed=True)
    return owner, branch


def timed(act: Callable[[], object], times: int) -> list[float]:
    seconds = []
    for _ in range(times):
        began = time.perf_counter()
        act()
        seconds.append(time.perf_counter() - began)
    return seconds


def measure(years: float) -> bool:
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client
    from django.urls import reverse

    from planning.catalogue.models import Ingredient
    from planning.ledger.checkpoints import keep_checkpoint
    from planning.ledger.journal import Item
    from planning.ledger.services.stock import record_count
    from planning.plans.worker import assess_branch

    call_command("migrate", verbosity=0)
    owner, branch = open_restaurant(round(365 * years))
    keep_checkpoint(branch)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    client, items = Client(headers={"Host": "localhost"}), iter(Ingredient.objects.all())
    client.force_login(owner)

    def show(page: str) -> None:
        assert client.get(reverse(page)).status_code == 200

    def count_and_look() -> None:
        record_count(actor=owner, branch=branch, items=[Item(item := next(items), Decimal(0))], key=str(item))
        run = assess_branch(branch.pk)
        assert run and run.outcome == "REVISE_PLAN"  # noqa: PT018
        show("plan")

    _, *facts = timed(count_and_look, 4)
    print(f"{connection.vendor}, {years:g} years. From a fact to the card: {max(facts):.2f} s at the slowest of three")
    met = max(facts) <= FACT_TARGET_S
    for page in PAGES:
        _, *seconds = timed(partial(show, page), REQUESTS + 1)
        p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
        print(f"{page:36} median {statistics.median(seconds) * 1000:5.0f} ms, 95th percentile {p95 * 1000:5.0f} ms")
        met &= p95 <= PAGE_TARGET_S
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--years", type=float, default=2)
    years = parser.parse_args().years
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("REDIS_URL", None)
        os.environ |= {"RESTOCK_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "restock.settings"}
        django.setup()
        return not measure(years)


if __name__ == "__main__":
    raise SystemExit(main())
