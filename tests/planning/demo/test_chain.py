from collections import Counter
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from planning.branches.models import DAY
from planning.demo.restaurant import open_demo
from planning.house.selectors import customer_orders_of
from planning.ledger.trade import Trade


@pytest.mark.slow
def test_the_chain_has_three_branches_whose_tickets_add_up_to_their_sales_also_on_a_later_start(db, time_machine):
    for day in (2, 3):
        time_machine.move_to(datetime(2026, 3, day, 10, 30, tzinfo=ZoneInfo("Asia/Singapore")))
        branches = open_demo(password="sesame", chain=True).branches

    portions = set()
    for branch in branches:
        for day in (branch.today() - DAY, branch.today() - 2 * DAY):
            rung_up = Counter()
            for order in customer_orders_of(branch).filter(day=day):
                rung_up.update({line.dish_id: line.quantity for line in order.lines.all()})
            assert rung_up == Trade.load(branch).on(day).sales
        portions.add(rung_up.total())
        assert branch.staff_members.count() == 3
        assert branch.shifts.filter(starts__date=branch.today() + 6 * DAY).exists()
    assert len(portions) == 3
