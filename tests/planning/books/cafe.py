"""A kitchen with one month behind it."""

import csv
import io
from collections import Counter
from datetime import date

from planning.books.cost_of_goods import CostOfGoods
from planning.books.models import Package
from planning.books.month_end import figures_of
from planning.books.months import Month
from planning.books.services.closing import close_month
from planning.books.services.exporting import export_bills, set_accounts
from planning.invoices.comparison import Comparison
from planning.invoices.differences import differences_of
from planning.invoices.reading.result import Tax
from planning.invoices.services import drafts
from planning.invoices.services.booking import book_invoice
from planning.invoices.services.intake import start_typing
from tests.kitchen import Kitchen, dec, key

MARCH, APRIL, MAY = (Month(date(2026, month, 1)) for month in (3, 4, 5))


def march(day):
    return date(2026, 3, day)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\N{BYTE ORDER MARK}"), newline="")))


def book(kitchen, supplier, number, day, *lines, taxes=None, receipts=(), answer="once", **headings):
    """A line is what it is (an offer or a kind), its words, its quantity, its amount and perhaps its rate of tax."""
    draft = start_typing(**kitchen.as_manager, key=key())
    by = {"actor": kitchen.manager, "draft": draft}
    printed = [Tax(rate=dec(rate), amount=dec(amount)) for rate, amount in (taxes or {}).items()]
    whole = sum(dec(line[3]) for line in lines) + sum(tax.amount for tax in printed)
    drafts.edit_draft(**by, supplier=supplier, number=number, date=day, taxes=printed, total=whole, **headings)
    for meaning, words, quantity, amount, *rate in lines:
        figures = {"quantity": dec(quantity), "amount": dec(amount), "tax_rate": dec(rate[0]) if rate else None}
        drafts.say_what_it_is(**by, line=drafts.save_line(**by, description=words, **figures), meaning=meaning)
    drafts.place_draft(**by, receipts=receipts)
    for difference in differences_of(Comparison(draft)):
        if answer in difference.choices:
            drafts.answer_difference(**by, question=difference.question, answer=answer)
    return book_invoice(**by, seen=Comparison(draft).stamp)


class Bookkeeping(Kitchen):
    def accounts(self, package=Package.XERO, **values):
        usual = {"date_order": "day", "codes": {"food": "310"}, "tax_names": {"none": "No VAT"}}
        return set_accounts(actor=self.owner, branch=self.branch, package=package, **usual | values)

    def export(self, package=Package.XERO, month=MARCH):
        return export_bills(**self.as_manager, package=package, until=month.last, key=key())

    def cost(self, month):
        return CostOfGoods.of(figures_of(self.branch, month))

    def close(self, month):
        return close_month(**self.as_manager, month=month)

    def adjustments(self, month):
        """By source."""
        sums = Counter()
        for entry in figures_of(self.branch, month).adjustments:
            sums[entry.source.value] += entry.amount
        return dict(sums)


class Cafe(Bookkeeping):
    """On 1 April. March opened with 20 kg at 2.00, bought 30 kg, and sold ten soups of 100 g a day at 10.00."""

    def __init__(self, **settings):
        super().__init__(**settings)
        self.veg, self.grocer = self.ingredient("Vegetables", shelf_life_days=90), self.supplier("Grocer")
        self.soup, self.kilo = self.dish("Soup", {self.veg: 0.1}, 10), self.offer(self.grocer, self.veg, 1, 2)
        self.set_clock(APRIL.first, "10:00")
        self.count({self.veg: 20}, at=self.at(march(1), "08:00"))
        self.came = self.deliver(self.kilo, 30, at=self.at(march(10), "09:00"))
        self.history({self.soup: 10}, days=31)
