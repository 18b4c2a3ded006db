import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from restock.web.books.months import TABS
from tests.kitchen import Kitchen
from tests.planning.books.cafe import MARCH, Cafe, book, march

pytestmark = pytest.mark.django_db


@pytest.fixture
def k(client):
    cafe = Cafe()
    client.force_login(cafe.owner)
    return cafe


def at(name, *args):
    return reverse(name, args=args, query={"month": MARCH.slug})


def hidden(page, name):
    return re.search(rf'name="{name}" value="(\w+)"', page)[1]


def test_an_owner_is_warned_closes_the_month_and_reopens_it(client, k):
    assert "Close March" in client.get(reverse("books")).text
    page = client.get(at("books-close")).text
    assert "Deliveries with no invoice: 1" in page
    k.sell(march(31), {k.soup: 11})
    stale = client.post(at("books-close"), {"seen": hidden(page, "seen")})
    assert stale.status_code == 409
    assert (
        "March 2026 is closed" in client.post(at("books-close"), {"seen": hidden(stale.text, "seen")}, follow=True).text
    )
    assert "April 2026" in client.get(reverse("books")).text
    assert "Close March" in client.post(reverse("books-reopen", args=[k.branch.closings.get().pk]), follow=True).text


def test_an_owner_names_the_accounts_and_makes_the_files(client, k):
    book(k, k.grocer, "1", march(10), (k.kilo, "Veg", 30, 60, 5), taxes={5: 3}, receipts=[k.came])
    assert "Tax at 5%" in client.get(at("books-accounts", "xero")).text
    typed = {"date_order": "day", "days_to_pay": 30, "codes-food": "310", "tax_names-5": "Reduced"}
    assert "or neither" in client.post(at("books-accounts", "xero"), typed | {"tracking": "Site"}).text
    page = client.post(at("books-accounts", "xero"), typed, follow=True).text
    assert "1 bill for S$63.00" in page
    for _ in range(2):
        made = client.post(at("books-exports"), {"key": hidden(page, "key"), "package": "xero"}, follow=True)
        assert "xero-1-1-bills.csv" in made.text
    assert client.get(reverse("books-export-file", args=[1, 1])).text.startswith("*ContactName,")
    assert client.get(reverse("books-export-file", args=[1, 2])).status_code == 404
    assert "In export 1" in client.get(at("books-register")).text


def test_tax_is_set_with_its_rate(client, k):
    assert "Give the rate" in client.post(reverse("books-tax"), {"prices_include_tax": "on"}).text
    client.post(reverse("books-tax"), {"prices_include_tax": "on", "sales_tax_percent": "25", "reclaims_tax": "on"})
    assert "S$2,480.00" in client.get(at("books")).text


def test_a_rate_that_is_not_a_number_is_not_also_called_missing(client, k):
    page = client.post(reverse("books-tax"), {"prices_include_tax": "on", "sales_tax_percent": "a fifth"}).text
    assert "Enter a number" in page
    assert "Give the rate" not in page


def test_stock_that_is_known_at_one_end_only_is_explained(client, k):
    assert "cancels its other end" not in client.get(at("books")).text
    k.offer(k.grocer, rice := k.ingredient("Rice"), 1, 3)
    k.count({rice: 2}, at=k.at(march(31), "23:00"))
    assert "cancels its other end" in client.get(at("books")).text


def test_net_sales_far_from_ours_are_queried(client, k):
    assert "ReStock has S$3,100.00" in client.post(at("books-sales"), {"net": "30000"}).text
    assert "S$3,000.00" in client.post(at("books-sales"), {"net": "3,000.00"}, follow=True).text


@pytest.mark.parametrize("month", ["soon", "2026-13", "2026-05", "0001-01", ""])
def test_a_month_that_is_not_there_is_not_found(client, k, month):
    assert client.get(reverse("books"), {"month": month}).status_code == 404


def test_a_new_kitchens_tabs_say_what_to_do(client):
    client.force_login(Kitchen().owner)
    assert all("card empty" in client.get(reverse(name)).text for name in TABS)


def test_more_invoices_take_no_more_queries(client, k):
    def queries(number):
        came = k.deliver(k.kilo, 5, at=k.at(march(20), "09:00"))
        book(k, k.grocer, number, march(20), (k.kilo, "Veg", 6, 12), receipts=[came])
        with CaptureQueriesContext(connection) as made:
            assert all(client.get(at(name)).status_code == 200 for name in TABS)
        return len(made)

    k.accounts()
    assert queries("1") >= queries("2")
