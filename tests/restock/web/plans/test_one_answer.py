"""Today, the card and Stock say the same of an item's supply, and only what is true now."""

import pytest
from django.urls import reverse

from planning.branches.wording import recorded_amount, whole_amount
from planning.orders.goods import Goods
from planning.orders.models import Status
from planning.orders.services.placing import record_outside_purchase
from planning.plans.notices import notices_of
from planning.plans.status import BranchStatus
from restock.api_schemas import read_stock
from tests.built_once import built_once
from tests.kitchen import FRI, MON, SAT, SUN, THU, TUE, WED, Kitchen, StirFry, dec, key
from tests.restock.web.plans.phone import text

WEEK = (MON, TUE, WED, THU, FRI, SAT, SUN)


@pytest.fixture
@built_once
def week(db):
    """10 kg of vegetables are needed each day, and 15 kg are in the fridge. The grocer needs a day's notice."""
    kitchen = StirFry(in_stock=15, days=7)
    kitchen.expect({kitchen.stir_fry: 50}, *WEEK[1:])
    kitchen.edit(kitchen.grocer, lead_days=1)
    return kitchen


@pytest.fixture
@built_once
def cafe(db):
    """It needs 40 eggs a day, and has just sent an order for a case of 360, of which 80 will spoil."""
    kitchen = Kitchen(days=7)
    kitchen.eggs = kitchen.ingredient("Eggs", "each", shelf_life_days=7)
    kitchen.omelette = kitchen.dish("Omelette", {kitchen.eggs: 2})
    kitchen.offer(kitchen.supplier("Farm", lead_days=1, delivery_days=["tue"]), kitchen.eggs, 360, 50)
    kitchen.expect({kitchen.omelette: 20}, *WEEK)
    kitchen.count({kitchen.eggs: 40})
    kitchen.plan()
    kitchen.send(*kitchen.approve())
    return kitchen


def test_an_item_runs_short_on_the_same_day_everywhere(week, phone_of):
    week.plan()
    phone, [veg] = phone_of(week.manager), read_stock(week.branch)
    assert "Vegetables Unless you order from Grocer by Mon 2 Mar, 15:00 Tue 3 Mar" in text(phone.open("/"))
    assert "Runs short on Tue 3 Mar unless you order more" in text(phone.open("/stock/"))
    assert "Runs short Tue 3 Mar Unless you order from Grocer" in text(
        phone.open(reverse("stock-item", args=[week.veg.pk]))
    )
    assert (veg.runs_short_on, veg.saved_by.arrives, veg.days_of_cover) == (TUE, TUE, 1.5)


def test_what_is_amply_on_order_is_not_running_out_though_the_plan_buys_more(week, phone_of):
    week.arrange(week.kilo, 45, TUE)
    week.edit(week.grocer, delivery_days=["tue"])
    week.plan()
    assert week.lines() == [(week.kilo, 10, TUE)]
    assert "Running out" not in text(phone_of(week.manager).open("/"))
    assert read_stock(week.branch)[0].runs_short_on == SUN


def test_lunch_is_not_needed_a_second_time(week):
    week.plan()
    week.set_clock(MON, "14:00")
    opens, closes = week.branch.service(MON)
    week.sell_so_far({week.stir_fry: round(50 * (week.branch.now() - opens) / (closes - opens), 3)})
    assert read_stock(week.branch)[0].days_of_cover == 1.5


def test_stock_lists_each_order_under_its_own_day(week, phone_of):
    for packs, day in ((4, TUE), (1, TUE), (7, THU), (2, FRI), (9, SAT)):
        week.arrange(week.kilo, packs, day)
    phone = phone_of(week.manager)
    assert "5 kg Tue 3 Mar 7 kg Thu 5 Mar 11 kg later" in text(phone.open("/stock/"))
    week.set_clock(WED, "10:00")
    assert "5 kg late" in text(phone.open("/stock/"))


def test_a_use_by_date_in_another_year_says_so(kitchen, phone):
    kitchen.deliver(kitchen.kilo, 5, use_by=MON.replace(year=2027, day=1))
    assert "Use by 1 Mar 2027" in text(phone.open("/stock/"))


def test_waste_that_was_accepted_with_the_order_raises_no_warning(cafe, phone_of):
    cafe.count({cafe.eggs: 46})
    cafe.plan()
    assert BranchStatus(cafe.branch).plan.run_report.candidate.explanation.surpluses
    assert "Amend order" not in text(phone_of(cafe.manager).open())


def test_a_change_that_will_spoil_more_warns_in_whole_eggs(cafe, phone_of):
    cafe.recipe(cafe.omelette, {cafe.eggs: 0.333})
    cafe.plan()
    assert "Of the 360 on order, about 333 will pass its date unused" in text(phone_of(cafe.manager).open())


@pytest.mark.parametrize(
    ("quantity", "unit", "estimated", "recorded"),
    [
        (335.452, "each", "335", "335"),
        (2.5, "each", "3", "2.5"),
        (0.2, "each", "under 1", "under 1"),
        (-0.2, "each", "just under 0", "just under 0"),
        (3.7, "pcs", "4 pcs", "4 pcs"),
        (335.452, "lb", "335.452 lb", "335.452 lb"),
    ],
)
def test_counted_things_are_whole_unless_someone_entered_a_half(quantity, unit, estimated, recorded):
    assert (whole_amount(dec(quantity), unit), recorded_amount(dec(quantity), unit)) == (estimated, recorded)


def test_an_order_that_missed_its_cut_off_leaves_today_with_its_day(kitchen, phone):
    kitchen.plan()
    kitchen.approve()
    kitchen.set_clock(MON, "15:30")
    assert "Grocer Cut-off passed S$20.00 for Mon 2 Mar · it was not sent in time" in text(phone.open("/"))
    kitchen.set_clock(TUE, "10:00")
    assert "Orders to send" not in text(phone.open("/"))


@pytest.mark.parametrize("status", [Status.APPROVED, Status.SENDING])
@pytest.mark.parametrize("clock", ["10:30", "14:00"])
def test_today_lists_an_order_once(kitchen, phone, status, clock):
    kitchen.plan()
    kitchen.send(*kitchen.approve())
    kitchen.branch.orders.update(status=status)
    kitchen.set_clock(MON, clock)
    page = phone.open("/").text
    assert page[page.index("part-of-day") :].count('href="/orders/1/"') == 1


def test_two_packs_of_one_item_name_it_once(kitchen, phone):
    goods = [
        Goods.of_offer(offer, dec(1)) for offer in (kitchen.kilo, kitchen.offer(kitchen.grocer, kitchen.veg, 5, 9))
    ]
    record_outside_purchase(**kitchen.as_manager, supplier=kitchen.grocer, arrives=MON, goods=goods, key=key())
    assert "Grocer Due today Vegetables 6 kg It all came" in text(phone.open("/"))


def test_a_second_look_ends_with_the_approval(kitchen, phone):
    kitchen.edit(kitchen.grocer, emergency_fee=dec(4))
    kitchen.plan()
    assert ["before you approve" in text(phone.open(page)) for page in ("/", "/plan/")] == [True, True]
    kitchen.send(*kitchen.approve())
    kitchen.assess()
    assert ["before you approve" in text(phone.open(page)) for page in ("/", "/plan/")] == [False, False]


def test_a_delivery_that_gains_a_fee_tonight_does_not_simply_wait(week, phone_of):
    week.edit(week.grocer, lead_days=0, emergency_fee=dec(4))
    week.plan()
    phone = phone_of(week.manager)
    assert "Order from Grocer today: tomorrow it costs an emergency fee of S$4.00" in text(phone.open())
    assert "Order today, to spare a fee" in text(phone.open("/"))
    assert not notices_of(BranchStatus(week.branch))
    week.set_clock(MON, "13:05")
    assert [notice.headline for notice in notices_of(BranchStatus(week.branch))] == ["Order from Grocer today"]


def test_a_delivery_can_wait_only_to_the_day_before_its_fee(week, phone_of):
    week.edit(week.grocer, lead_days=0, emergency_fee=dec(4), delivery_days=["thu"])
    week.count({week.veg: 30})
    week.plan()
    card = text(phone_of(week.manager).open())
    assert "Order from Grocer by the end of Wed 4 Mar. After that it costs an emergency fee of S$4.00" in card


def test_a_garnish_that_runs_out_is_mentioned_once_and_quietly(db, phone_of):
    kitchen = StirFry(in_stock=20, objective="economic")
    herb = kitchen.edit(kitchen.ingredient("Coriander"), garnish=True)
    kitchen.offer(kitchen.supplier("Herb farm", lead_days=3), herb, 1, 5)
    kitchen.recipe(kitchen.stir_fry, {kitchen.veg: 0.2, herb: 0.01})
    kitchen.count({herb: 0})
    kitchen.plan()
    phone = phone_of(kitchen.manager)
    today, card = text(phone.open("/")), text(phone.open())
    assert ("Coriander" in today, card.count("Coriander"), notices_of(BranchStatus(kitchen.branch))) == (False, 1, [])
    assert "Coriander may run short. Dishes are served without it." in card


def test_a_gap_that_a_later_count_has_closed_is_no_longer_told(db, phone_of):
    kitchen = StirFry(in_stock=9.5, objective="economic")
    kitchen.edit(kitchen.grocer, lead_days=3)
    kitchen.plan()
    phone = phone_of(kitchen.manager)
    assert "Vegetables: 0.5 kg short" in text(phone.open())
    kitchen.count({kitchen.veg: 10})
    assert ["short" in text(phone.open(page)) for page in ("/", "/plan/", "/stock/")] == [False] * 3
