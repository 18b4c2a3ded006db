"""Invoices for kitchen stories. They skip the reading of a page, which has tests of its own."""

import io
import itertools

from PIL import Image

from planning.invoices.comparison import Comparison
from planning.invoices.differences import differences_of
from planning.invoices.filling import fill
from planning.invoices.models import Draft, Origin, State
from planning.invoices.reading.result import Line, Reading, Source, Tax
from planning.invoices.services.booking import book_invoice
from planning.invoices.services.drafts import answer_difference
from planning.invoices.services.intake import File, add_document
from planning.orders.goods import Goods
from planning.orders.services.placing import record_outside_purchase
from tests.kitchen import MON, Kitchen, dec, key

_shades = itertools.count()


def photo():
    """A small picture that is like no other."""
    picture, shade = io.BytesIO(), next(_shades)
    Image.new("RGB", (60, 80), (255 - shade % 256, 255 - shade // 256 % 256, 255)).save(picture, "PNG")
    return picture.getvalue()


def draft_of(kitchen, *, name="invoice.png", **fields):
    added = add_document(**kitchen.as_staff, files=[File(name, photo())], origin=Origin.UPLOAD, key=key())
    Draft.objects.filter(pk=added.draft.pk).update(state=State.OPEN, **fields)
    return kitchen.branch.invoice_drafts.get(pk=added.draft.pk)


def line(description, quantity, price, **more):
    figures = {"quantity": dec(quantity), "unit_price": dec(price), "amount": round(dec(quantity) * dec(price), 2)}
    return Line(description=description, **figures | more)


def charge(description, amount, kind="fee", **more):
    return Line(description=description, amount=dec(amount), kind=kind, **more)


def tax(rate, amount):
    return Tax(rate=rate and dec(rate), amount=dec(amount))


def invoice_of(kitchen, supplier, *lines, order=None, **found):
    """A draft, as if its photo had been read. Unless told otherwise, it is dated today and adds up."""
    files = [File("invoice.png", photo())]
    draft = add_document(**kitchen.as_staff, files=files, origin=Origin.CAMERA, key=key(), order=order).draft
    parts = [*lines, *found.get("adjustments", ()), *(() if found.get("lines_include_tax") else found.get("taxes", ()))]
    usual = {"number": f"INV-{draft.pk}", "date": kitchen.branch.today(), "total": sum(part.amount for part in parts)}
    draft.supplier = supplier
    fill(draft, Reading(source=Source.OCR, lines=lines, **usual | found))
    return draft


def compared(draft):
    return Comparison(Draft.objects.get(pk=draft.pk))


def differences(draft):
    return {each.title: each.money for each in differences_of(compared(draft))}


def say(actor, draft, title, answer):
    [question] = [each.question for each in differences_of(compared(draft)) if each.title == title]
    answer_difference(actor=actor, draft=draft, question=question, answer=answer)


def book(kitchen, draft):
    return book_invoice(actor=kitchen.manager, draft=draft, seen=compared(draft).stamp)


class Bistro(Kitchen):
    """Ten crates of tomatoes at 12 and two cases of cream at 36 are due today. It also buys lamb, by weight."""

    def __init__(self):
        super().__init__()
        self.grocer = self.supplier("Green Grocer")
        self.tomatoes, self.cream = self.ingredient("Tomatoes"), self.ingredient("Cream", "L")
        self.lamb = self.ingredient("Lamb shoulder")
        self.crate = self.offer(self.grocer, self.tomatoes, 5, 12, code="T-5", pack_name="crate")
        self.case = self.offer(self.grocer, self.cream, 12, 36, pack_name="case", pack_words="12x1L")
        self.shoulder = self.offer(self.grocer, self.lamb, 2, 30, catch_weight=True)
        self.count(dict.fromkeys((self.tomatoes, self.cream, self.lamb), 0), at=self.at(MON, "08:00"))
        self.order = self.buy({self.crate: 10, self.case: 2})

    def buy(self, packs, arrives=MON, **terms):
        goods = [Goods.of_offer(offer, n) for offer, n in packs.items()]
        return record_outside_purchase(
            **self.as_manager, supplier=self.grocer, arrives=arrives, goods=goods, key=key(), **terms
        )

    def bill(self, *lines, **found):
        return invoice_of(self, self.grocer, *lines, **found)
