"""A till's tickets are checked without freezing the branch, unless there is any doubt."""

from datetime import timedelta
from unittest.mock import Mock

import pytest

from planning.catalogue.models import Modifier
from planning.catalogue.services import save_modifier, set_modifier_recipe
from planning.ledger.services.sales import record_sales_so_far
from planning.plans import sales_check, worker
from planning.plans.models import Execution
from planning.plans.services.deciding import OutOfDateError
from tests.kitchen import MON, dec, key
from tests.planning.plans.cold_start import forget_everything
from tests.planning.plans.diner import Diner

pytestmark = pytest.mark.django_db


@pytest.fixture
def freeze(monkeypatch):
    monkeypatch.setattr(worker, "freeze", spy := Mock(wraps=worker.freeze))
    return spy


@pytest.fixture
def kitchen(freeze):
    """It had a whole check at 17:00, and it is now 17:01."""
    kitchen = Diner()
    kitchen.set_clock(MON, "17:00:30")
    kitchen.sell_so_far({kitchen.stew: 11})
    kitchen.assess()
    kitchen.set_clock(MON, "17:01")
    freeze.reset_mock()
    return kitchen


def test_an_ordinary_ticket_confirms_the_version_with_nothing_frozen(kitchen, freeze):
    kitchen.sell_so_far({kitchen.stew: 12})
    run = kitchen.assess()
    assert (run.route, run.snapshot, freeze.call_count) == ("harmless", None, 0)
    assert kitchen.version.confirmations.latest("id").revision == kitchen.branch.revision
    assert worker.assess_branch(kitchen.branch.pk) is None


def test_a_worker_that_has_just_started_gives_the_same_answer(kitchen, freeze):
    def check():
        kitchen.sell_so_far({kitchen.stew: 12}, at=at)
        return kitchen.assess().result.materiality

    at = kitchen.branch.now()
    check()
    warm = check()
    forget_everything()
    assert (check(), freeze.call_count) == (warm, 0)


@pytest.mark.parametrize("a_later_run_fails", [False, True])
def test_an_approval_sees_what_the_quick_check_does_not(kitchen, a_later_run_fails):
    double = save_modifier(**kitchen.as_manager, modifier=Modifier(name="Double"))
    set_modifier_recipe(**kitchen.as_manager, modifier=double, quantities={kitchen.items[0]: dec(0.4)})
    kitchen.assess()
    sold = {"portions": {kitchen.stew: dec(11)}, "modifiers": {(kitchen.stew, double): dec(11)}}
    record_sales_so_far(**kitchen.as_staff, **sold, key=key())
    assert kitchen.assess().route == "harmless"
    if a_later_run_fails:
        failed = kitchen.branch.assessments.exclude(snapshot=None).latest("id")
        failed.pk, failed.status, failed.outcome = None, Execution.FAILED, ""
        failed.save()
    with pytest.raises(OutOfDateError, match="Item 0"):
        kitchen.approve(early=True)
    assert kitchen.assess().version.number == 2


def test_a_rush_is_searched_at_its_first_ticket(kitchen):
    kitchen.sell_so_far({kitchen.stew: 45})
    assert kitchen.assess().version.number == 2


@pytest.mark.parametrize(
    "also",
    [
        lambda kitchen: kitchen.set_clock(MON, "17:10:30"),
        lambda kitchen: kitchen.waste(kitchen.items[0], 0.01),
        lambda kitchen: kitchen.sell(MON - timedelta(days=1), {kitchen.stew: 21}),
        lambda kitchen: kitchen.edit(kitchen.stew, price=13),
    ],
    ids=["ten minutes on", "waste", "yesterday's sales", "a new price"],
)
def test_anything_beside_today_s_tickets_gets_the_whole_check(kitchen, freeze, also):
    also(kitchen)
    kitchen.sell_so_far({kitchen.stew: 12})
    kitchen.assess()
    assert freeze.call_count == 1


def test_a_fault_in_the_quick_check_leaves_the_tickets_to_the_whole_one(kitchen, freeze, monkeypatch):
    monkeypatch.setattr(sales_check, "record_result", lambda *_: 1 / 0)
    kitchen.sell_so_far({kitchen.stew: 12})
    assert (kitchen.assess().route, freeze.call_count) == ("harmless", 1)
