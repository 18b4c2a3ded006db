"""Today as the list of one person's day, and the tasks that take one tap on it."""

import re

import pytest

from planning.branches.services import choose_language
from planning.orders.models import Status
from tests.kitchen import MON, TUE
from tests.restock.web.plans.phone import text


def parts_of_day(page):
    return re.findall(r'id="(\w+)" class="part-of-day"', page.text)


def tabs(page):
    menu = re.search(r'<nav class="menu".*?<div', page.text, re.DOTALL)[0]
    return re.findall(r"</svg>(\w+)</a>", menu)


def it_all_came(phone, order):
    """Opens Today, and gives the tap."""
    url = f"/today/received/{order.number}/"
    form = re.search(rf'hx-post="{url}".*?</form>', phone.open("/").text, re.DOTALL)[0]
    return lambda: phone.post(url, dict(re.findall(r'name="(\w+)" value="(.*?)"', form)))


@pytest.fixture
def lunchtime(kitchen):
    """Two kilos are due, and eight more await approval."""
    kitchen.arrange(kitchen.kilo, 2, MON)
    kitchen.plan()
    kitchen.set_clock(MON, "11:01")
    return kitchen


def test_a_managers_list_follows_the_day_under_the_next_cut_off(lunchtime, phone):
    lunchtime.ingredient("Rice")
    page = phone.open("/")
    assert parts_of_day(page) == ["first", "morning", "ordering", "tonight", "office"]
    assert text(page).index("Approve the Grocer order by 15:00") < text(page).index("Fill in what is unknown")
    assert 'id="ask"' in page.text
    assert tabs(page) == ["Today", "Plan", "Orders", "Stock"]
    assert 'href="/prep/"' in phone.open("/more/").text


def test_staff_see_the_kitchens_work_and_no_money(lunchtime, phone_of):
    phone = phone_of(lunchtime.staff)
    page = phone.open("/")
    assert parts_of_day(page) == ["morning", "tonight"]
    assert "Running out Vegetables Unless a manager orders it in time" in text(page)
    assert "S$" not in text(page)
    assert tabs(page) == ["Today", "Prep", "Stock", "Orders"]
    assert 'href="/plan/"' in phone.open("/more/").text


def test_an_auditor_reads_the_buying_and_is_offered_no_task(lunchtime, phone_of):
    page = phone_of(lunchtime.auditor).open("/")
    assert "S$16.00 awaits approval" in text(page)
    assert "Approve" not in text(page)
    assert "hx-post" not in page.text


def test_a_cook_who_reads_spanish_is_offered_nothing_that_needs_english_unawares(lunchtime, phone_of):
    choose_language(lunchtime.staff, "es")
    phone = phone_of(lunchtime.staff)
    today, more = phone.open("/"), text(phone.open("/more/"))
    assert "Grocer Llega hoy Vegetables 2 kg Llegó todo" in text(today)
    assert 'id="ask"' not in today.text
    assert "Informes (en inglés)" in more
    assert "Existencias (en inglés)" not in more


def test_the_cut_off_that_needs_something_outranks_an_earlier_one_that_does_not(kitchen, phone):
    kitchen.offer(kitchen.supplier("Market", cutoff=kitchen.at(MON, "12:00").time()), kitchen.veg, 1, 9)
    assert "Market, 12:00 Next cut-off" in text(phone.open("/"))
    kitchen.plan()
    kitchen.approve()
    assert "Send Grocer order 1 by 15:00" in text(phone.open("/"))


def test_it_all_came_once_however_often_it_is_tapped(kitchen, phone_of):
    tap = it_all_came(phone_of(kitchen.staff), order := kitchen.arrange(kitchen.kilo, 10, MON))
    answers = [tap(), tap()]
    order.refresh_from_db()
    assert [answer.status_code for answer in answers] == [200, 200]
    assert (order.status, kitchen.stock(kitchen.veg).quantity) == (Status.CLOSED, 10)


def test_a_delivery_that_another_cook_has_received_is_not_received_again(kitchen, phone):
    tap = it_all_came(phone, order := kitchen.arrange(kitchen.kilo, 10, MON))
    kitchen.receive(order)
    assert tap()["HX-Redirect"] == "/orders/1/"
    assert kitchen.stock(kitchen.veg).quantity == 10


def test_a_delivery_that_may_be_in_a_count_is_asked_about_first(kitchen, phone):
    order = kitchen.arrange(kitchen.kilo, 10, MON)
    kitchen.set_clock(MON, "10:30")
    kitchen.count({kitchen.veg: 10})
    assert it_all_came(phone, order)()["HX-Redirect"] == "/orders/1/receive/"
    assert kitchen.stock(kitchen.veg).quantity == 10


def test_tomorrows_delivery_cannot_all_have_come(kitchen, phone):
    order = kitchen.arrange(kitchen.kilo, 10, TUE)
    phone.post("/today/received/1/", key="early", seen=order.stamp)
    assert kitchen.stock(kitchen.veg).quantity == 0


def test_an_order_is_mailed_once_from_today(kitchen, phone, settings, mailoutbox):
    kitchen.plan()
    kitchen.approve()
    assert "Send by e-mail" not in text(phone.open("/"))
    settings.MAIL_CONFIGURED = True
    assert "Send by e-mail" in text(phone.open("/"))

    phone.post("/today/send/1/")
    assert "Orders to send" not in text(phone.post("/today/send/1/"))
    assert len(mailoutbox) == 1


def test_an_order_that_cannot_go_leads_to_its_page_with_the_reason(kitchen, phone, settings, mailoutbox):
    settings.MAIL_CONFIGURED = True
    kitchen.plan()
    kitchen.approve()
    kitchen.set_clock(MON, "15:30")
    assert phone.post("/today/send/1/")["HX-Redirect"] == "/orders/1/"
    assert "Too late to send" in text(phone.open("/orders/1/"))
    assert not mailoutbox


def test_the_day_can_be_closed_from_when_service_begins_until_it_is(kitchen, phone_of):
    phone = phone_of(kitchen.staff)
    assert parts_of_day(phone.open("/")) == []
    kitchen.set_clock(MON, "22:30")
    assert f'<details id="sales-{MON}" open>' in phone.open("/").text
    page = phone.post("/today/sales/", {f"dish-{kitchen.stir_fry.pk}": 0}, key="k", day=MON)
    assert "Close the day" not in text(page)


def test_a_cook_is_told_by_its_second_name_which_dish_cannot_be_served(kitchen, phone_of):
    kitchen.edit(kitchen.veg, second_name="Verduras")
    kitchen.edit(kitchen.stir_fry, second_name="Salteado")
    kitchen.edit(kitchen.grocer, lead_days=1)
    kitchen.expect({kitchen.stir_fry: 50}, TUE)
    kitchen.policy(objective="economic", days=2)
    kitchen.plan()
    choose_language(kitchen.staff, "es")
    assert "Salteado Verduras: faltan 10 kg." in text(phone_of(kitchen.staff).open("/"))


def test_a_cook_is_told_which_prep_cannot_be_made(kitchen, phone_of):
    ragu = kitchen.prep("Ragù", {kitchen.veg: 2}, makes=2, stocked=True)
    pasta = kitchen.dish("Pasta", {ragu: 0.2})
    kitchen.count({ragu: 0, kitchen.veg: 0})
    kitchen.edit(kitchen.grocer, lead_days=1)
    kitchen.expect({pasta: 10}, MON, TUE)
    kitchen.policy(objective="economic", days=2)
    kitchen.plan()
    assert "Stir-fry and Ragù Vegetables: 12 kg short." in text(phone_of(kitchen.staff).open("/"))
