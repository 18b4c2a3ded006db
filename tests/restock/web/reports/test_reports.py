import csv

import pytest

from planning.orders.services.credits import return_goods
from restock.web.reports.pages import TOPICS
from tests.kitchen import MON, TUE, Kitchen, StirFry, dec, key

pytestmark = pytest.mark.django_db


@pytest.fixture
def kitchen(client):
    """10 kg counted, 10 kg delivered at 2.00 and 1 kg sent back, 50 portions sold, 2 kg binned, 6 kg counted."""
    kitchen = StirFry(in_stock=10)
    receipt = kitchen.receive(kitchen.arrange(kitchen.kilo, 10, MON), fees=dec(3))
    return_goods(actor=kitchen.staff, line=receipt.lines.get(), quantity=dec(1), reason="Limp", key=key())
    kitchen.set_clock(TUE, "09:00")
    kitchen.sell(MON, {kitchen.stir_fry: 50})
    kitchen.waste(kitchen.veg, 2)
    kitchen.count({kitchen.veg: 6})
    kitchen.edit(kitchen.kilo, pack_price=dec("2.50"))
    client.force_login(kitchen.auditor)
    return kitchen


def rows(client, slug, **period):
    return list(csv.reader(client.get(f"/reports/{slug}.csv", period).content.decode("utf-8-sig").splitlines()))[1:]


@pytest.mark.parametrize(
    ("slug", "row"),
    [
        ("usage", ["Vegetables", "kg", "10.000", "13.000", "25.00", "32.50", "5.00", "2.50"]),
        ("waste", ["Vegetables", "kg", "2.000", "5.00", "100.0", ""]),
        ("food-cost", ["Stir-fry", "50.000", "600.00", "25.00", "4.2"]),
        (
            "prices",
            ["Vegetables, per kg", "Grocer", "2026-03-03", "2.0000", "2.5000", "25.0", "1.25", "Stir-fry +S$0.10"],
        ),
        ("purchases", ["Grocer", "1.000", "20.00", "3.00", "2.00", "21.00", "2.00"]),
        ("stock-value", ["Vegetables", "kg", "6.000", "counted", "12.00"]),
    ],
)
def test_each_report_agrees_with_the_sums_done_on_paper(client, kitchen, slug, row):
    assert rows(client, slug) == [row]
    assert "<restock-chart>" in client.get(f"/reports/{slug}/").text


def test_purchases_over_takings_are_net_of_returns(client, kitchen):
    assert ("Purchases over takings", "3.5%") in client.get("/reports/food-cost/").context["headlines"]


def test_a_period_leaves_out_the_days_around_it(client, kitchen):
    assert rows(client, "waste", first=MON, last=MON) == rows(client, "purchases", first=TUE, last=TUE) == []


def test_a_backward_period_is_refused_with_its_cause(client, kitchen):
    page = client.get("/reports/waste/", {"first": TUE, "last": MON})
    assert (page.status_code, "ends after it starts" in page.text) == (422, True)


def test_a_name_that_looks_like_a_formula_stays_text(client, kitchen):
    kitchen.edit(kitchen.veg, name="=HYPERLINK(1)<b>")
    assert rows(client, "waste")[0][0] == "'=HYPERLINK(1)<b>"
    assert "<b>" not in client.get("/reports/waste/").text


def test_what_is_unknown_is_named_and_not_counted_as_nothing(client, kitchen):
    kitchen.ingredient("Saffron")
    assert "The stock of Saffron is unknown" in client.get("/reports/stock-value/").text


@pytest.mark.parametrize("slug", TOPICS)
def test_an_empty_report_says_why(client, slug):
    client.force_login(Kitchen().staff)
    assert "Nothing to show yet" in client.get(f"/reports/{slug}/").text
