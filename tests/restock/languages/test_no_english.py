"""A cook who reads only Spanish opens every page and sends every form that they are offered."""

import pytest
from django.template import engines
from django.urls import reverse
from django.utils.translation import gettext

from planning.ledger.services.stock import record_waste
from restock.web.stock import waste
from tests.kitchen import MON, THU, key
from tests.restock.busy_kitchen import undone
from tests.restock.languages.cantina import Cantina
from tests.restock.languages.crawl import UNREAD, Crawl
from tests.restock.languages.marking import translations_marked

pytestmark = pytest.mark.django_db

DAILY_WORK = {
    "today",
    "prep",
    "freeze",
    "thaw",
    "count",
    "waste-item",
    "batch",
    "stock-sales",
    "order-receive",
    "delivery",
    "transfer",
    "more",
    "password",
}


@pytest.fixture(scope="module")
def cantina(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), undone():
        yield Cantina()


@pytest.fixture(autouse=True)
def _marked(caplog):
    caplog.set_level("ERROR")
    with translations_marked():
        yield


@pytest.mark.slow
@pytest.mark.parametrize(("day", "clock"), [(MON, "10:00"), (THU, "22:30")], ids=["morning", "after days of neglect"])
def test_staff_meet_no_english_and_store_no_spanish(cantina, day, clock):
    cantina.set_clock(day, clock)
    crawl = Crawl(cantina.staff).walk("/")
    assert not crawl.faults, crawl.report()
    assert crawl.routes >= DAILY_WORK


@pytest.mark.slow
def test_what_a_manager_meets_in_english_on_a_spanish_page_is_marked_as_english(cantina):
    cantina.set_clock(MON, "10:00")
    crawl = Crawl(cantina.manager, sends_forms=False, unread=f"{UNREAD} | //*[@lang='en']").walk("/")
    assert not crawl.faults, crawl.report()


def test_someone_who_has_not_signed_in_meets_no_english(cantina, settings):
    settings.MAIL_CONFIGURED = True
    crawl = Crawl()
    crawl.client.post(reverse("language"), {"language": "es"})
    reset = reverse("password-reset", args=["nobody", "spent"])
    crawl.walk(reverse("login"), reverse("join", args=[cantina.link]), reverse("join", args=["spent"]), reset)
    assert not crawl.faults, crawl.report()
    assert "password-forgotten" in crawl.routes


@pytest.mark.parametrize("url", ["/nowhere/", "/stock/items/999/", "/invitations/", "/imports/"])
def test_a_cook_who_is_lost_or_turned_away_meets_no_english(cantina, url):
    crawl = Crawl(cantina.staff)
    response = crawl.client.get(url)
    crawl.read(response, url)
    assert response.status_code in (403, 404)
    assert not crawl.faults, crawl.report()


@pytest.mark.parametrize(
    ("slip", "found"),
    [
        ("<p>Bin it</p>", "Bin it"),
        ('<input placeholder="Search">', "Search"),
        ('<p>{% translate "Marked, and not translated" %}</p>', "Marked, and not translated"),
        ('{% blocktranslate with role="Cook" %}{{ role }} at {{ branch }}{% endblocktranslate %}', "Cook"),
        ("<p>{{ branch.storage_areas.get.shelves.get.ingredient.name }}</p>", "Item"),
        ('<a href="/reports/">→</a>', "a link to reports does not say that it is English"),
    ],
)
def test_the_crawl_finds_what_is_slipped_into_a_page(cantina, monkeypatch, slip, found):
    django = engines["django"].engine
    part = django.get_template("parts/sign_out.html")
    monkeypatch.setattr(part, "nodelist", django.from_string(slip).nodelist)
    crawl = Crawl(cantina.staff)
    page = crawl.read(crawl.client.get("/more/"), "/more/")
    list(crawl.links(page, "/more/"))
    [fault] = crawl.faults
    assert fault.startswith(found)


def test_the_crawl_finds_a_translation_that_is_stored(cantina, monkeypatch):
    monkeypatch.setattr(waste, "record_waste", lambda note, **given: record_waste(note=gettext(note), **given))
    crawl = Crawl(cantina.staff)
    crawl.post(reverse("waste-item", args=[cantina.pork.pk]), {"typed": "1", "reason": "Spoiled", "key": key()}, {})
    assert "stores a translation in Fact" in crawl.faults
