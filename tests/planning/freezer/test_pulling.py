"""The plan and the pull list, with stock in the freezer."""

import pytest

from planning.branches.services import edit_branch
from planning.plans.freezing import freeze
from planning.plans.status import BranchStatus
from restock.api_schemas import read_stock
from tests.bao_house import BaoHouse
from tests.kitchen import FRI, MON, THU, TUE, WED

pytestmark = pytest.mark.django_db


@pytest.fixture
def k():
    return BaoHouse()


def first_usable(k):
    [lot] = [lot for lot in freeze(k.branch).lots if lot.frozen]
    return lot.usable_from


def test_the_list_stays_empty_until_the_night_before_the_fresh_runs_out(k):
    k.freeze(4)
    for day in (MON, TUE):
        k.serve(day)
        assert k.pulls() == []
    k.set_clock(WED, "09:00")
    assert k.pulls() == [(2, THU)]
    k.serve(WED)
    assert k.pulls() == [(2, THU)]
    k.thaw(2)
    assert k.pulls() == []
    k.serve(THU)
    assert k.pulls() == [(2, FRI)]


def test_the_plan_counts_on_tonights_pull_only_until_the_kitchen_closes(k):
    k.freeze(10)
    assert first_usable(k) == TUE
    k.set_clock(MON, "23:30")
    assert first_usable(k) == WED
    k.edit(k.pork, thaw_days=0)
    assert (first_usable(k), k.pulls()) == (None, [])


def test_nobody_is_there_to_pull_it_on_a_closed_day(k):
    k.freeze(10)
    edit_branch(actor=k.owner, branch=k.branch, closed_weekdays=["mon"])
    assert (first_usable(k), k.pulls()) == (WED, [])


def test_freezing_what_today_needs_is_a_shortage_in_the_plan_and_on_the_pages(k):
    k.plan()
    k.freeze(9)
    assert BranchStatus(k.branch).shortages[k.pork.pk][:2] == (MON, 1)
    assert k.assess().result.materiality.material
    [reading] = read_stock(k.branch)
    assert (reading.quantity, reading.frozen, reading.runs_short_on, reading.days_of_cover) == (10, 9, MON, 0.5)
    assert [lot.state for lot in reading.lots] == ["fresh", "frozen"]


def test_freezing_the_surplus_covers_days_that_the_plan_had_left_short(k):
    k.plan()
    assert [gap.days[0] for gap in BranchStatus(k.branch).plan.gaps][:1] == [THU]
    k.freeze(4)
    k.assess()
    assert BranchStatus(k.branch).plan.gaps == []


def test_a_plan_for_one_day_of_least_cash_still_has_a_pull_list(k):
    k.policy(objective="cash", days=1)
    k.freeze(8)
    assert k.pulls() == [(2, TUE)]
