"""One month, worked out on paper in the comments, against the pages' files and both exports."""

from datetime import date
from decimal import Decimal

import pytest
from django.urls import reverse

from planning.books.models import Package
from planning.books.services.closing import reopen_month
from planning.branches.services import edit_branch
from planning.invoices.models import Kind
from planning.orders.arrivals import Arrival
from planning.orders.goods import Goods
from planning.orders.services.receiving import receive_delivery
from tests.kitchen import dec, key
from tests.planning.books.cafe import APRIL, MARCH, Bookkeeping, book, march, rows_of

pytestmark = pytest.mark.django_db


class Grill(Bookkeeping):
    """On the morning of 1 April, with March closed, and an invoice for March booked since."""

    def __init__(self):
        super().__init__(
            "Grill", time_zone="Europe/London", currency="GBP", prices_include_tax=True, sales_tax_percent=20
        )
        self.butcher, self.cellar = self.supplier("Butcher", delivery_fee=dec(6)), self.supplier("Cellar")
        beef = self.ingredient("Beef", "kg", 60)
        wine = self.edit(self.ingredient("Wine", "each", 900), cost_category="drink")
        bleach = self.edit(self.ingredient("Bleach", "L", 900), cost_category="cleaning")
        kilo, bottle = self.offer(self.butcher, beef, 1, 10), self.offer(self.cellar, wine, 1, "6.15")
        drum = self.offer(self.cellar, bleach, 5, "7.99")
        steak, glass = self.dish("Steak", {beef: 0.25}, 24), self.dish("Glass of wine", {wine: 0.2}, "7.20")
        pack = self.dish("Steak to take home", {beef: 0.25}, "10.50", tax_percent=dec(5))
        self.set_clock(APRIL.first, "09:00")
        self.count({beef: 8, wine: 10, bleach: 5}, at=self.at(date(2026, 2, 28), "23:00"))
        self.history({steak: 4, glass: 5, pack: 2}, days=31)
        self.count({beef: 11, wine: 12, bleach: 6}, at=self.at(march(31), "23:00"))

        first = self.deliver(kilo, 30, at=self.at(march(3), "09:00"))
        lines = (kilo, "Beef", 30, "300.00", 5), (Kind.FEE, "Delivery", 1, "6.00", 20)
        book(self, self.butcher, "B-101", march(3), *lines, taxes={5: "15.00", 20: "1.20"}, receipts=[first])

        came = [Arrival(goods=Goods.of_offer(offer, dec(packs))) for offer, packs in ((bottle, 34), (drum, 2))]
        at = self.at(march(5), "09:00")
        short = receive_delivery(**self.as_staff, supplier=self.cellar, arrivals=came, key=key(), at=at)
        lines = (bottle, "Wine", 36, "221.40", 20), (drum, "Bleach", 2, "15.98", 20)
        book(self, self.cellar, "W-55", march(5), *lines, taxes={20: "47.48"}, receipts=[short], due=date(2026, 4, 20))
        book(self, self.cellar, "CN-7", march(12), (bottle, "Wine", 2, "12.30", 20), taxes={20: "2.46"}, is_credit=True)

        second = self.deliver(kilo, 20, at=self.at(march(20), "09:00"))
        self.closing = self.close(MARCH)
        line = (kilo, "Beef", 20, "209.00", 5)
        self.late = book(self, self.butcher, "B-140", march(20), line, taxes={5: "10.45"}, receipts=[second])


@pytest.fixture
def grill(client):
    grill = Grill()
    client.force_login(grill.auditor)
    return grill


def table(client, name, month, *columns):
    rows = rows_of(client.get(reverse("books-csv", args=[name]), {"month": month.slug}).text)
    return [" | ".join(row.get(f"{column} (GBP)") or row[column] for column in columns) for row in rows]


SUMS = ("Category", "Opening stock", "Purchases", "Less closing stock", "Cost of goods")


def test_march_is_as_it_was_closed(client, grill):
    # Sales      31 × (4 × 24.00 + 5 × 7.20) = 4,092.00, over 1.20 = 3,410.00
    #            31 × 2 × 10.50              =   651.00, over 1.05 =   620.00, so 4,030.00 net
    #
    #            Opening             Purchases                  Closing               Cost
    # Beef       8 × 10.00 = 80.00   (30 + 20) × 10.00 = 500.00  11 × 10.00 = 110.00   470.00
    # Wine       10 × 6.15 = 61.50   34 × 6.15 = 209.10          12 × 6.15 = 73.80     196.80
    # Bleach     5 L = 7.99          2 × 7.99 = 15.98            6 × 1.598 = 9.59       14.38
    # Delivery                       6.00                                                6.00
    #            149.49              731.08                      193.39                687.18, 17.05% of sales
    assert table(client, "cost-of-goods", MARCH, *SUMS, "Net sales", "Of net sales (%)") == [
        "Food | 80.00 | 500.00 | 110.00 | 470.00 | 4030.00 | 11.7",
        "Drink | 61.50 | 209.10 | 73.80 | 196.80 | 4030.00 | 4.9",
        "Cleaning | 7.99 | 15.98 | 9.59 | 14.38 | 4030.00 | 0.4",
        "Fees and discounts | 0.00 | 6.00 | 0.00 | 6.00 | 4030.00 | 0.1",
        "Total | 149.49 | 731.08 | 193.39 | 687.18 | 4030.00 | 17.1",
    ]
    assert table(client, "stock", MARCH, "Item", "Value") == ["Beef | 110.00", "Wine | 73.80", "Bleach | 9.59"]
    assert grill.closing.left_open[0].startswith("Deliveries with no invoice: 1, for £200.00.")
    page = client.get(reverse("books"), {"month": MARCH.slug}).text
    assert all(figure in page for figure in ("£4,030.00", "£687.18", "17.1%", "£149.49", "£731.08", "£193.39"))


def test_the_register_and_the_delivery_with_no_invoice_add_up_to_the_purchases(client, grill):
    # B-101   beef 300.00 at 5% = 15.00; delivery 6.00 at 20% = 1.20
    # W-55    36 × 6.15 = 221.40 and 15.98, so 237.38 at 20% = 47.476, billed as 47.48
    # CN-7    the two bottles that never came: 12.30 at 20% = 2.46
    # Net 306.00 + 237.38 − 12.30 = 531.08. With the 200.00 that had no invoice, that is the 731.08 of purchases.
    # Tax 16.20 + 47.48 − 2.46 = 61.22
    columns = ("Number", "Net", "Tax", "Total", "Net at 5%", "Tax at 5%", "Net at 20%", "Tax at 20%")
    assert table(client, "register", MARCH, *columns) == [
        "B-101 | 306.00 | 16.20 | 322.20 | 300.00 | 15.00 | 6.00 | 1.20",
        "W-55 | 237.38 | 47.48 | 284.86 | 0.00 | 0.00 | 237.38 | 47.48",
        "CN-7 | -12.30 | -2.46 | -14.76 | 0.00 | 0.00 | -12.30 | -2.46",
    ]
    page = client.get(reverse("books-register"), {"month": MARCH.slug}).text
    assert all(figure in page for figure in ("£531.08", "£61.22", "£592.30"))
    assert table(client, "unmatched", MARCH, "Kind") == []


def test_the_late_invoice_is_an_adjustment_in_april(client, grill):
    # B-140 bills the 20 kg at 10.45, so 9.00 more. 11 kg of them were still there, worth 11 × 0.45 = 4.95 more.
    # March's beef therefore cost 9.00 − 4.95 = 4.05 more than it was closed with. Nothing has been used in April.
    columns = (*SUMS, "Entered late for closed months", "Of it, for closed months")
    assert table(client, "cost-of-goods", APRIL, *columns)[-1] == "Total | 193.39 | 0.00 | 198.34 | 4.05 | 9.00 | 4.05"
    assert [row for row in table(client, "entries", APRIL, "Date", "What", "In", "Amount") if "Adjustment" in row] == [
        "2026-03-20 | Delivery from Butcher, invoice B-140 | Adjustment | 9.00",
        "2026-03-31 | Stock of Beef | Adjustment | -4.95",
    ]
    assert table(client, "register", APRIL, "Number", "Net", "Tax", "Note") == [
        "B-140 | 209.00 | 10.45 | Booked after March 2026 was closed"
    ]


@pytest.mark.parametrize("month", [MARCH, APRIL])
def test_every_entry_adds_up_to_each_categorys_cost(client, grill, month):
    entries = [row.split(" | ") for row in table(client, "entries", month, "Category", "Amount")]
    for row in table(client, "cost-of-goods", month, "Category", "Cost of goods")[:-1]:
        category, cost = row.split(" | ")
        assert sum(Decimal(amount) for own, amount in entries if own == category) == Decimal(cost)


def test_with_tax_not_reclaimed_march_costs_all_of_it_more(client, grill):
    # Reopened, March has its 687.18 and the 4.05, and tax of 61.22 + 10.45: 762.90.
    # Food 470.00 + 4.05 + 15.00 + 10.45; drink 196.80 + 44.28 − 2.46; cleaning 14.38 + 3.20; fees 6.00 + 1.20.
    reopen_month(actor=grill.owner, closing=grill.closing)
    edit_branch(actor=grill.owner, branch=grill.branch, reclaims_tax=False)
    assert table(client, "cost-of-goods", MARCH, "Cost of goods") == ["499.50", "238.62", "17.58", "7.20", "762.90"]


def downloaded(client, export):
    places = range(1, len(export.files_json) + 1)
    return [client.get(reverse("books-export-file", args=[export.number, n])).text.splitlines() for n in places]


def test_xero_gets_every_bill_as_it_was_billed(client, grill):
    # 300.00 + 6.00 + 221.40 + 15.98 − 12.30 + 209.00 = 740.08 net, which is 731.08 and the late 9.00.
    grill.accounts(
        codes={"food": "310", "drink": "315", "cleaning": "408", "fees": "425"},
        tax_names={"5": "5% (VAT on Expenses)", "20": "20% (VAT on Expenses)"},
        supplier_names={str(grill.butcher.pk): "Hill & Sons Ltd"},
        days_to_pay=30,
    )
    [[_, *rows]] = downloaded(client, grill.export())
    assert rows == [
        "Hill & Sons Ltd,,,,,,,,,,B-101,03/03/2026,02/04/2026,,,Beef,1,300.00,310,5% (VAT on Expenses),15.00,,,,,GBP",
        "Hill & Sons Ltd,,,,,,,,,,B-101,03/03/2026,02/04/2026,,,Delivery,1,6.00,425,20% (VAT on Expenses),1.20,,,,,GBP",
        "Cellar,,,,,,,,,,W-55,05/03/2026,20/04/2026,,,Wine,1,221.40,315,20% (VAT on Expenses),44.28,,,,,GBP",
        "Cellar,,,,,,,,,,W-55,05/03/2026,20/04/2026,,,Bleach,1,15.98,408,20% (VAT on Expenses),3.20,,,,,GBP",
        "Cellar,,,,,,,,,,CN-7,12/03/2026,12/03/2026,,,Wine,1,-12.30,315,20% (VAT on Expenses),-2.46,,,,,GBP",
        "Hill & Sons Ltd,,,,,,,,,,B-140,20/03/2026,19/04/2026,,,Beef,1,209.00,310,5% (VAT on Expenses),10.45,,,,,GBP",
    ]


def test_quickbooks_gets_the_same_with_the_credit_note_apart(client, grill):
    codes = {"food": "Food", "drink": "Drink", "cleaning": "Cleaning", "fees": "Carriage"}
    grill.accounts(Package.QUICKBOOKS, date_order="month", codes=codes, tax_names={"5": "5.0% R", "20": "20.0% S"})
    [_, *bills], [_, *credits] = downloaded(client, grill.export(Package.QUICKBOOKS))
    assert bills == [
        "B-101,Butcher,03/03/2026,03/03/2026,,,Food,Beef,300.00,5.0% R,15.00",
        "B-101,Butcher,03/03/2026,03/03/2026,,,Carriage,Delivery,6.00,20.0% S,1.20",
        "W-55,Cellar,03/05/2026,04/20/2026,,,Drink,Wine,221.40,20.0% S,44.28",
        "W-55,Cellar,03/05/2026,04/20/2026,,,Cleaning,Bleach,15.98,20.0% S,3.20",
        "B-140,Butcher,03/20/2026,03/20/2026,,,Food,Beef,209.00,5.0% R,10.45",
    ]
    assert credits == ["CN-7,Cellar,03/12/2026,,,Drink,Wine,12.30,20.0% S,2.46"]
