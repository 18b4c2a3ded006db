from datetime import timedelta

import pytest

from planning.ledger.checkpoints import keep_checkpoints
from planning.plans.services.merging import merge_items
from planning.reports.valuation import value_stock
from tests.kitchen import FRI, MON, THU, TUE, WED, Kitchen, dec

pytestmark = pytest.mark.django_db


class Week(Kitchen):
    """4 kg are counted on Monday, when a kilo is offered at 2.00. 10 kg come on Tuesday at 3.00. 2 kg go each day."""

    def __init__(self):
        super().__init__()
        self.veg = self.ingredient("Vegetables", shelf_life_days=30)
        self.soup = self.dish("Soup", {self.veg: 0.2})
        self.kilo = self.offer(self.supplier("Grocer"), self.veg, 1, 2)
        self.count({self.veg: 4})
        self.set_clock(TUE, "09:00")
        self.deliver(self.edit(self.kilo, pack_price=dec(3)), 10)
        self.set_clock(FRI, "09:00")
        for day in (MON, TUE, WED):
            self.sell(day, {self.soup: 10})

    def worth(self, day):
        return {held.name: (held.value, held.basis) for held in value_stock(self.branch, day).holdings}


def test_each_day_is_valued_at_its_own_prices_with_or_without_checkpoints():
    k = Week()
    for _ in range(2):
        assert [k.worth(day)["Vegetables"][0] for day in (MON, TUE, WED)] == [4, 30, 24]
        keep_checkpoints(k.branch)


def test_stock_before_the_first_count_or_after_a_day_with_no_sales_is_unknown():
    k = Week()
    assert k.worth(MON - timedelta(days=1)) == {"Vegetables": (8, "counted")}
    assert k.worth(MON - timedelta(days=2)) == {"Vegetables": (None, "not counted")}
    assert k.worth(THU) == {"Vegetables": (None, "sales missing")}


def test_a_count_next_morning_stands_for_the_night_unless_a_delivery_came_first():
    k = Week()
    k.count({k.veg: 5})
    assert k.worth(THU) == {"Vegetables": (15, "counted")}
    k.deliver(k.kilo, 1, at=k.at(FRI, "07:00"))
    assert k.worth(THU) == {"Vegetables": (None, "sales missing")}


def test_an_item_bought_by_usage_is_run_down_only_to_that_day():
    k = Week()
    oil = k.ingredient("Oil", "L", 300)
    k.offer(k.kilo.supplier, oil, 1, 5)
    k.buy_by("usage", oil)
    k.count({oil: 10}, at=k.at(MON, "08:00"))
    k.count({oil: 9}, at=k.at(TUE, "08:00"))
    assert [k.worth(day)["Oil"][0] for day in (MON, TUE, WED)] == [45, 40, 35]


def test_retiring_or_merging_an_item_leaves_earlier_days_as_they_were():
    k = Week()
    old, twin = k.ingredient("Old"), k.ingredient("Veg")
    for item in (old, twin):
        k.offer(k.kilo.supplier, item, 1, 3)
    k.count({old: 1, twin: 2}, at=k.at(MON, "08:00"))
    before = k.worth(WED)
    k.edit(old, active=False)
    merge_items(**k.as_manager, duplicate=twin, kept=k.veg)
    assert k.worth(WED) == before
    assert k.worth(FRI).keys() == {"Vegetables"}


def test_the_report_takes_a_day(client):
    client.force_login(Week().auditor)
    assert "S$30.00" in client.get("/reports/stock-value/", {"last": TUE}).text
    assert "2026-03-03" in client.get("/reports/stock-value.csv", {"last": TUE})["Content-Disposition"]
    assert client.get("/reports/stock-value/", {"last": "soon"}).status_code == 422
