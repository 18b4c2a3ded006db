import json
from datetime import timedelta

import pytest

from planning.catalogue.models import Closure
from planning.catalogue.services import save_closure
from planning.orders.models import Status
from planning.orders.services.standing import start_standing_order
from planning.plans.status import BranchStatus
from tests.built_once import built_once
from tests.importing import load
from tests.kitchen import MON, TUE, WED, Kitchen, StirFry, dec
from tests.restock.web.plans.phone import text


@pytest.fixture
@built_once
def unreported(db):
    """It is Tuesday, and nobody entered Monday's sales."""
    kitchen = StirFry(in_stock=30)
    kitchen.history({kitchen.stir_fry: 50})
    kitchen.set_clock(TUE, "10:00")
    return kitchen


def test_an_empty_restaurant_tells_everyone_what_comes_first(db, phone_of):
    kitchen = Kitchen()
    assert "To your first order" in text(phone_of(kitchen.manager).open("/"))
    assert "Ask a manager to load" in text(phone_of(kitchen.staff).open("/"))


def test_an_order_is_followed_from_approval_to_a_late_delivery(kitchen, phone):
    kitchen.plan()
    today = text(phone.open("/"))
    assert "S$20.00 awaits approval" in today
    assert "Vegetables Unless you order from Grocer by Mon 2 Mar, 15:00 Today" in today
    assert "Needs you now" not in today

    [order] = kitchen.approve()
    assert "Orders to send Grocer Approved, not sent" in text(phone.open("/"))

    kitchen.send(order)
    page = phone.open("/")
    assert "Due today" in text(page)
    assert "Running out" not in text(page)
    assert 'href="/orders/1/receive/"' in page.text

    kitchen.set_clock(TUE, "10:00")
    assert "Late since Mon 2 Mar" in text(phone.open("/"))


def test_an_order_that_may_have_gone_is_flagged_near_its_cut_off(kitchen, phone):
    kitchen.plan()
    kitchen.approve()
    kitchen.branch.orders.update(status=Status.SENDING)
    kitchen.set_clock(MON, "14:00")
    assert "Ask whether Grocer has order 1 by 15:00 Cut-off" in text(phone.open("/"))


@pytest.mark.parametrize(("remedy", "left"), [("sales", 26), ("closed", 30), ("estimate", 20)])
def test_missing_sales_are_mended_in_one_step(unreported, phone_of, remedy, left):
    phone = phone_of(unreported.staff)
    assert "No sales for Mon 2 Mar" in text(phone.open("/"))

    form = {"key": "once", "day": MON, f"dish-{unreported.stir_fry.pk}": 20}
    phone.post(f"/today/{remedy}/", form)
    page = phone.post(f"/today/{remedy}/", form)

    assert page.status_code == 200
    assert "No sales for" not in text(page)
    assert unreported.stock(unreported.veg).quantity == left


def test_a_balance_below_zero_asks_for_a_count_and_a_blank_is_not_zero(kitchen, phone):
    rice = kitchen.ingredient("Rice")
    kitchen.waste(kitchen.veg, 2)
    today = text(phone.open("/"))
    assert "The books say -2 kg" in today.replace("−", "-")
    assert "Rice, kg Never counted" in today

    phone.post("/today/count/", {f"ingredient-{kitchen.veg.pk}": "1.5", f"ingredient-{rice.pk}": ""}, key="k")

    assert (kitchen.stock(kitchen.veg).quantity, kitchen.stock(rice).quantity) == (1.5, None)


@pytest.mark.parametrize("figure", ["-1", "a lot", "NaN", "1e30"])
def test_a_count_that_is_no_quantity_names_the_ingredient(kitchen, phone, figure):
    answer = phone.post("/today/count/", {f"ingredient-{kitchen.veg.pk}": figure}, key="k")
    assert answer.status_code == 422
    assert "Vegetables" in json.loads(answer["X-Toasts"])[0]["text"]


def test_what_is_past_its_date_is_binned_and_the_rest_used_first(kitchen, phone):
    kitchen.deliver(kitchen.kilo, 2, use_by=MON)
    kitchen.deliver(kitchen.kilo, 3, use_by=WED)
    kitchen.set_clock(TUE, "10:00")
    today = text(phone.post("/today/closed/", key="shut", day=MON))
    assert "Past its date Vegetables 2 kg" in today
    assert "Use first Vegetables 3 kg" in today

    page = phone.post("/today/waste/", ingredient=kitchen.veg.pk, key="bin", use_by=MON)
    second_cook = phone.post("/today/waste/", ingredient=kitchen.veg.pk, key="bin too", use_by=MON)

    assert "Past its date" not in text(page)
    assert (second_cook.status_code, kitchen.stock(kitchen.veg).quantity) == (409, 3)


def test_the_fridge_is_cleared_at_once_of_what_the_page_listed(kitchen, phone):
    cream = kitchen.ingredient("Cream", "L")
    kitchen.count({cream: 0})
    kitchen.deliver(kitchen.offer(kitchen.grocer, cream, 1, 4), 1, use_by=MON)
    kitchen.deliver(kitchen.kilo, 2, use_by=MON)
    kitchen.deliver(kitchen.kilo, 3, use_by=TUE)
    kitchen.set_clock(TUE, "10:00")
    today = text(phone.post("/today/closed/", key="shut", day=MON))
    assert "Past its date Cream 1 L · Vegetables 2 kg Bin them all One at a time" in today
    kitchen.set_clock(WED, "10:00")
    phone.post("/today/closed/", key="shut again", day=TUE)

    phone.post("/today/waste/all/", key="bin", day=TUE)
    second_cook = phone.post("/today/waste/all/", key="bin too", day=TUE)

    assert (kitchen.stock(cream).quantity, kitchen.stock(kitchen.veg).quantity) == (0, 3)
    assert second_cook.status_code == 409


def test_an_order_that_is_due_while_its_supplier_is_closed_is_pointed_out(kitchen, phone):
    packs = {kitchen.kilo: dec(2)}
    start_standing_order(**kitchen.as_manager, supplier=kitchen.grocer, weekdays=["wed"], packs=packs, first_day=MON)
    assert "May not come" not in text(phone.open("/"))
    save_closure(**kitchen.as_manager, closure=Closure(supplier=kitchen.grocer, first_day=TUE, last_day=WED))
    assert text(phone.open("/")).count("Grocer May not come on Wed 4 Mar Vegetables 2 kg") == 1


def test_sales_that_match_no_dish_are_pointed_out(kitchen, phone):
    load(kitchen, "sales", f"date,item,quantity\n{MON - timedelta(days=1)},Mystery bowl,4\n")
    assert "Match the till's names to the menu: Mystery bowl." in text(phone.open("/"))


def test_a_first_plan_that_fails_for_another_cause_is_not_said_to_lack_recipes(kitchen, phone):
    kitchen.set_clock(MON, "16:00")
    kitchen.plan()
    today = text(phone.open("/"))
    assert "no delivery that can still be ordered" in today
    assert "It needs recipes" not in today


def test_after_closing_nothing_is_said_to_run_out_that_day(db, phone_of):
    kitchen = Kitchen()
    kitchen.policy(objective="economic")
    veg = kitchen.ingredient("Vegetables")
    kitchen.offer(kitchen.supplier("Grocer"), veg, 1, 2)
    kitchen.history({kitchen.dish("Stir-fry", {veg: 0.2}): 50})
    kitchen.count({veg: 0})
    phone = phone_of(kitchen.manager)
    kitchen.set_clock(MON, "16:00")  # too late for today's delivery
    kitchen.plan()
    assert "runs out on Mon" in text(phone.open("/"))
    assert BranchStatus(kitchen.branch).plan.alarms[0].days[0] == MON

    kitchen.set_clock(MON, "22:30")
    status = BranchStatus(kitchen.branch)
    assert MON not in [day for gap in status.plan.alarms for day in gap.days]
    assert MON not in [shortage.day for shortage in status.shortages.values()]
    assert "runs out on Mon" not in text(phone.open("/"))
