"""Saving and pulling on Today, and the freezer's own pages."""

import re
from html import unescape

import pytest
from django.urls import reverse

from planning.ledger.models import FactKind
from tests.bao_house import BaoHouse
from tests.importing import load
from tests.kitchen import MON, WED, key
from tests.restock.web.orders.conftest import Person
from tests.restock.web.prep.reading import words


@pytest.fixture
def k(db):
    return BaoHouse()


@pytest.fixture
def cook(k):
    return Person(k.staff)


def tap_on(page, action):
    """The address and the fields of a form that is only a button."""
    address, form = re.search(rf'<form method="post" action="([^"]*/{action}/)">(.*?)</form>', page.text, re.S).groups()
    return address, dict(re.findall(r'name="(\w+)" value="([^"]*)"', form))


def test_today_says_what_would_be_lost_and_two_cooks_who_tap_freeze_it_once(k, cook):
    k.plan()
    today = cook.get("/")
    assert "Pork S$48.00 About 4 kg will be left over after its last day, Wed 4 Mar." in words(today)
    assert "Push Bao: 40 more portions would use it. Freeze 4 kg" in words(today)
    for person in (cook, manager := Person(k.manager)):
        person.post(*tap_on(today, "freeze"))
    assert "staff already recorded 4 kg Pork at 10:00." in words(manager.get("/"))
    assert k.stock(k.pork).frozen == 4
    assert "4 kg Pork Frozen Use by Sat 30 May · staff, 10:00 Undo" in words(cook.get("/"))
    cook.post(*tap_on(cook.get("/"), "undo"))
    cook.post(*tap_on(cook.get("/"), "freeze"))
    assert (k.stock(k.pork).frozen, k.branch.facts.filter(kind=FactKind.FREEZE).count()) == (4, 2)


@pytest.mark.parametrize("language", ["", "es"])
def test_a_tap_keeps_three_decimals_in_any_language(k, cook, language):
    k.staff.language = language
    k.staff.save()
    k.freeze(1.125)
    k.waste(k.pork, 8)
    cook.post(*tap_on(cook.get("/"), "thaw"))
    assert k.branch.facts.get(kind=FactKind.THAW).stock_lines.get().quantity == 1.125


@pytest.mark.parametrize("page", ["/", "/prep/", "/prep/print/", "/stock/freezer/"])
def test_the_pull_list_says_how_much_and_why(k, cook, page):
    k.freeze(7.5)
    told = "Pork 1.5 kg About 2 kg will be used on Tue 3 Mar. Other stock and orders cover 0.5 kg."
    assert told in words(cook.get(page))


def test_an_item_with_no_frozen_life_asks_for_one_and_queries_ten_years(k, cook):
    k.edit(k.pork, frozen_life_days=None)
    k.plan()
    link = unescape(re.search(r'href="([^"]*/freeze/[^"]*)"', cook.get("/").text)[1])
    assert 'name="quantity" value="4"' in cook.get(link).text
    typed = {"key": key(), "quantity": "4000 g", "use_by": WED}
    assert cook.post(link, typed).status_code == 422
    assert "3000 days is more than a year" in words(cook.post(link, typed | {"keeps_days": 3000}))
    cook.post(link, typed | {"keeps_days": 30})
    assert k.stock(k.pork).frozen == 4


def test_freezing_it_again_is_saved_once_the_question_is_ticked(k, cook):
    k.freeze(10)
    k.thaw(2)
    address, typed = f"/stock/freezer/{k.pork.pk}/freeze/", {"key": key(), "quantity": "2"}
    asked = cook.post(address, typed)
    assert "has been frozen once already" in words(asked)
    cook.post(address, typed | {"believed": re.search(r'name="believed" value="(\w+)"', asked.text)[1]})
    assert k.stock(k.pork).frozen == 10


@pytest.mark.parametrize(
    "slip", [{"quantity": "11"}, {"quantity": "some"}, {"quantity": "0"}, {"use_by": MON}, {"use_by": "x"}]
)
@pytest.mark.parametrize("action", ["freeze", "thaw", "waste"])
def test_a_slip_saves_nothing_and_says_so(k, cook, action, slip):
    k.freeze(4)
    before = k.lots()
    page = cook.post(f"/stock/freezer/{k.pork.pk}/{action}/", {"key": key(), "quantity": "1"} | slip)
    assert "Nothing was saved." in words(page)
    assert k.lots() == before


def test_the_link_to_another_branch_fills_in_the_transfer(k, cook):
    harbour = k.next_door(10)
    k.plan()
    link = unescape(re.search(r'href="([^"]*destination=[^"]*)"', cook.get("/").text)[1])
    form = cook.get(link).text
    assert f'<option value="{harbour.branch.pk}" selected>' in form
    assert f'name="item-{k.pork.pk}" value="3"' in form


def test_stock_and_the_count_sheet_tell_frozen_from_fresh(k, cook):
    k.freeze(4)
    k.thaw(1)
    assert "3 kg in the freezer 1 kg not ready yet" in words(cook.get("/stock/"))
    item = words(cook.get(f"/stock/items/{k.pork.pk}/"))
    assert "Thawing until Tue 3 Mar 1 kg" in item
    assert "Put in the freezer" in item
    for sheet in ("/stock/count/", "/stock/count/print/"):
        assert "Include the 3 kg in the freezer." in words(cook.get(sheet))


def test_a_lines_reason_says_that_the_stock_is_frozen(k):
    k.offer(k.supplier("Market"), k.pork, 1, 12)
    k.freeze(10)
    k.plan()
    told = "10 kg in stock. Of that, 10 kg is frozen, and cannot be thawed before Tue 3 Mar."
    assert told in words(Person(k.manager).get("/plan/"))


def test_an_auditor_reads_it_with_nothing_to_tap(k):
    k.plan()
    page = Person(k.auditor).get("/stock/freezer/")
    assert "About 4 kg will be left over" in words(page)
    assert "/freeze/" not in page.text


def test_an_items_days_come_from_a_file_and_are_changed_on_its_form(k):
    load(k, "ingredients", "Item,Shelf life,Frozen shelf life,Thaw time,Thawed life\nPork,5,3 months,2 days,1\n")
    k.pork.refresh_from_db()
    days = ("shelf_life_days", "frozen_life_days", "thaw_days", "thawed_life_days")
    assert [getattr(k.pork, name) for name in days] == [5, 90, 2, 1]

    typed = {"name": "Pork", "unit": "kg", "active": "on", "shelf_life_days": 5, "frozen_life_days": 60, "thaw_days": 0}
    Person(k.manager).post(reverse("item-edit", args=[k.pork.pk]), typed)
    k.pork.refresh_from_db()
    assert [getattr(k.pork, name) for name in days] == [5, 60, 0, None]


def test_a_pull_is_not_said_to_be_used_on_a_closed_day(db):
    k = BaoHouse(closed_weekdays=["tue"])
    k.freeze(10)
    assert "About 2 kg will be used on Wed 4 Mar." in words(Person(k.staff).get("/stock/freezer/"))
