from datetime import datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from django.db.models import Sum
from django.urls import reverse
from django.utils import timezone

from planning.branches.errors import ConflictError
from planning.branches.models import User
from planning.catalogue.models import Dish, Ingredient, Offer, Supplier
from planning.demo import guests, live_trade, visitor_actions
from planning.demo.restaurant import LIVED_DAYS, open_demo
from planning.demo.short_delivery import cut_rescue, deliver_short
from planning.ledger.models import DishLine, StockLine
from planning.ledger.stock import stock_of
from planning.ledger.trade import Trade
from planning.plans.selectors import newest_version
from planning.plans.status import VersionStatus
from planning.plans.worker import assess_branch
from planning.tills import worker as till_worker
from planning.tills.models import Connection
from tests.kitchen import Kitchen

pytestmark = pytest.mark.slow


@pytest.fixture
def start(db, time_machine):
    """Starts the demo on a day of March 2026, whose 2nd is a Monday."""

    def start(day, hour, password="sesame"):
        time_machine.move_to(datetime(2026, 3, day, hour, 30, tzinfo=ZoneInfo("Asia/Singapore")))
        branch = open_demo(password=password).branch
        return branch, {"actor": User.objects.get(username="manager"), "branch": branch}

    return start


def assert_a_calm_plan_waits(branch):
    result = assess_branch(branch.pk).result
    waiting = VersionStatus(newest_version(branch)).awaiting
    assert waiting
    assert not any(delivery.emergency_fee for delivery in waiting)
    assert not result.candidate.unplanned
    assert not result.candidate.shortfalls


@pytest.mark.parametrize(("day", "hour"), [(2, 3), (3, 6), (4, 16), (6, 17), (8, 23)])
def test_at_any_hour_the_first_plan_has_something_to_approve_and_no_alarm(start, day, hour):
    assert_a_calm_plan_waits(start(day, hour)[0])


def test_the_history_is_believable_and_a_later_start_trades_the_missed_days(start):
    start(2, 10)
    branch, _ = start(5, 13, password="another")
    assert [model.objects.count() for model in (Dish, Ingredient, Supplier, Offer)] == [5, 8, 3, 24]
    assert User.objects.get(username="staff").check_password("another")
    since = branch.today() - timedelta(days=LIVED_DAYS)
    assert not Trade.load(branch).missing_days(since)
    bought = StockLine.objects.filter(fact__kind="receipt", fact__day__gt=since).aggregate(cost=Sum("cost"))["cost"]
    sold = DishLine.objects.filter(fact__kind="sales", fact__day__gte=since).select_related("dish")
    assert Decimal("0.25") < bought / sum(line.portions * line.dish.price for line in sold) < Decimal("0.35")
    assert any(count.variance for held in stock_of(branch).values() for count in held.counts)
    assert branch.facts.filter(kind="waste").exists()
    assert_a_calm_plan_waits(branch)


def test_after_every_other_button_a_short_rescue_still_buys_only_two_kilos(start):
    branch, as_manager = start(7, 20)
    for play in (
        visitor_actions.run_promotion,
        visitor_actions.close_supplier,
        visitor_actions.count_low,
        visitor_actions.trade_a_day,
    ):
        play(**as_manager)
    assert branch.facts.filter(kind="sold_out", day=branch.today() - timedelta(days=1)).exists()

    deliver_short(**as_manager)
    stands = assess_branch(branch.pk)
    assert (stands.outcome, VersionStatus(newest_version(branch)).awaiting) == ("KEEP_CURRENT_PLAN", [])
    cut_rescue(**as_manager)
    fixed = assess_branch(branch.pk)
    [delivery] = VersionStatus(newest_version(branch)).awaiting
    line = delivery.lines.get()
    assert (line.ingredient.name, line.quantity, delivery.total) == ("Vegetables", 2, 11)
    assert (stands.route != "full", fixed.route) == (True, "rescue")
    with pytest.raises(ConflictError, match="moved on"):
        cut_rescue(**as_manager)


def test_the_buttons_are_only_for_a_demos_managers(db, client):
    kitchen, button = Kitchen(), reverse("demo-play", args=["next-day"])
    client.force_login(kitchen.manager)
    assert client.post(button).status_code == 404
    kitchen.branch.is_demo = True
    kitchen.branch.save()
    client.force_login(kitchen.staff)
    assert client.post(button).status_code == 403


@pytest.mark.parametrize("hour", [13, 23])
def test_the_stand_in_till_trades_until_it_stops_itself_and_the_day_sells_only_once(start, client, monkeypatch, hour):
    monkeypatch.setattr(live_trade, "STEP", timedelta(minutes=40))
    branch, manager = start(4, hour)
    client.force_login(manager["actor"])
    assert "Stop the till" in client.post(reverse("demo-play", args=["live-till"])).text
    assert "Past sales are coming" not in client.get(reverse("today")).text
    seen = []
    while connection := Connection.objects.first():
        assert len(seen) < 30, connection.cause
        Connection.objects.update(due_at=timezone.now())
        till_worker.work(connection.pk)
        branch.refresh_from_db()
        seen.append(live_trade.figures(branch))
        live_trade.tick()
    assert len({figures.portions for figures in seen}) > 3
    assert all(last.quantity < first.quantity for first, last in zip(seen[0].stock, seen[-1].stock, strict=True))
    assert client.get(reverse("demo"), {"live": ""})["HX-Retarget"] == "#demo"

    branch.refresh_from_db()
    day = branch.today()
    wanted = sum(guests.wanted(branch, Dish.objects.all(), day).values())
    live_trade.start_trading(**manager)
    visitor_actions.trade_a_day(**manager)
    assert not Connection.objects.exists()
    assert seen[-1].portions < sum(Trade.load(branch).on(day).sales.values()) <= wanted
