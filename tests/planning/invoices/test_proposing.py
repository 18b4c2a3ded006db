"""From a pile of invoices to a catalogue, through the page that a manager fills in."""

from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from planning.catalogue.models import Ingredient, Offer, PriceChange, Supplier
from planning.invoices import worker
from planning.invoices.identifying import identify
from planning.invoices.models import Draft, Kind, Origin, State, Wording
from planning.invoices.netting import net_out
from planning.invoices.proposing.models import InvoiceImport
from planning.invoices.senders import supplier_named
from planning.invoices.services.intake import File, add_document
from planning.orders.selectors import price_changes_taken_back
from planning.plans.services.unit_change import change_unit
from tests.invoice_files import ubl
from tests.kitchen import SAT, Kitchen, dec, key

TERMS = {"delivery_days": ["mon", "thu"], "cutoff": "15:00"}
LEEKS, BLEACH = ("LEEKS 5KG", 2, "9.50", "XBX", "L1"), ("Bleach 2x5L", 1, "8.00")


class Filled(HTMLParser):
    """What a browser would send if nothing were touched."""

    def __init__(self, html):
        super().__init__()
        self.values, self.select = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "select":
            self.select = given["name"]
        elif tag == "option" and "selected" in given:
            self.values[self.select] = [given["value"]]
        elif tag == "input" and "name" in given and (given["type"] not in ("checkbox", "radio") or "checked" in given):
            self.values.setdefault(given["name"], []).append(given.get("value", "on" * (given["type"] == "checkbox")))


class Office:
    def __init__(self, client):
        self.client, self.kitchen = client, Kitchen()
        client.force_login(self.kitchen.manager)

    def upload(self, *lines, **heading):
        self.client.post("/start/invoices/add/", {"files": SimpleUploadedFile("a", ubl(key()[:8], lines, **heading))})
        return self._read()

    def mail(self, *lines, **heading):
        files = [File("a", ubl(key()[:8], lines, **heading))]
        add_document(actor=None, branch=self.kitchen.branch, files=files, origin=Origin.MAIL, key=key())
        return self._read()

    def _read(self):
        worker.work(Draft.objects.latest("id").pk)
        return Draft.objects.latest("id")

    def save(self, draft, rows=(), *, believe=False, **typed):
        """`rows` has what is typed for some products, by name. Returns the page if it is not saved."""
        page = self.client.get(path := f"/start/invoices/{draft.pk}/")
        keys = {product.name: product.key for product in page.context["proposal"].products}
        typed |= {f"{keys[name]}-{box}": text for name, boxes in dict(rows).items() for box, text in boxes.items()}
        self.sent = Filled(page.text).values | TERMS | typed
        answer = self.client.post(path, self.sent)
        if believe:
            answer = self.client.post(path, self.sent | {"believed": answer.context["form"].doubts["token"]})
        return "" if answer.status_code == 302 else answer.text

    def undo(self, which=-1):
        record = list(InvoiceImport.objects.order_by("id"))[which]
        return self.client.post(f"/start/invoices/saved/{record.pk}/undo/", follow=True).text


@pytest.fixture
def office(db, client):
    return Office(client)


def offers():
    found = Offer.objects.filter(available=True)
    return sorted((each.ingredient.name, each.pack_size, each.ingredient.unit, each.pack_price) for each in found)


def test_a_pile_gives_a_supplier_items_and_the_newest_prices_and_no_stock_or_debt(office):
    fees = ("Crate deposit", 2, "3.00"), ("Delivery", 1, "4.50")
    newest = office.upload(LEEKS, ("Beef", "2.35", "20.00", "KGM"), *fees, day="2026-02-20")
    office.upload(("LEEKS 5KG", 1, "9.00", "XBX", "L1"), BLEACH, supplier="GREEN GROCER LTD", day="2026-02-10")
    assert not office.save(newest)
    assert offers() == [("Beef", 1, "kg", 20), ("Bleach", 10, "L", 8), ("Leeks", 5, "kg", dec(9.5))]
    assert list(Supplier.objects.values_list("name", "delivery_fee")) == [("Green Grocer", dec(4.5))]
    assert Ingredient.objects.get(cost_category="cleaning").name == "Bleach"
    branch = office.kitchen.branch
    assert not any((branch.facts.all(), branch.invoices.all(), branch.receipts.all()))
    assert set(Draft.objects.values_list("state", flat=True)) == {State.DISCARDED}


def test_a_space_that_ocr_drops_or_adds_makes_no_second_supplier(office):
    office.upload(BLEACH, supplier="Marlow & SonsProduce Ltd", day="2026-02-10")
    assert not office.save(office.upload(LEEKS, supplier="Marlow & Sons Produce Ltd"))
    assert [name for name, *_ in offers()] == ["Bleach", "Leeks"]
    assert supplier_named("Mar low&Sons Produce Leeds") == Supplier.objects.get()
    assert supplier_named("Marlow & Sons Producers") is None


def test_a_price_that_a_discount_beneath_has_lowered_is_queried(office):
    draft = office.upload(LEEKS, BLEACH, ("Promo", 1, "-2.00"))
    draft.lines.filter(description="Promo").update(kind=Kind.DISCOUNT)
    assert "This price is after “Promo”, S$2.00." in office.save(draft)
    assert not office.save(draft, {"Bleach": {"price": "8.00"}})
    assert offers() == [("Bleach", 10, "L", 8), ("Leeks", 5, "kg", dec(9.5))]


def test_saving_twice_saves_once(office):
    office.save(draft := office.upload(LEEKS))
    assert office.client.post(f"/start/invoices/{draft.pk}/", office.sent).status_code == 302
    assert InvoiceImport.objects.count() == 1


def test_the_next_invoice_needs_no_matching_whatever_things_were_renamed_to(office):
    lines = LEEKS, ("Crate deposit", 2, "3.00")
    assert not office.save(office.upload(*lines), {"Leeks": {"name": "Poireaux"}}, name="Sam")
    draft = office.mail(*lines)
    known = identify(net_out(draft, list(draft.lines.all()), {}).costs, draft.supplier, [])
    assert draft.supplier.name == "Sam"
    assert [(each.kind, each.offer, each.is_open) for each in known] == [
        ("goods", Offer.objects.get(ingredient__name="Poireaux"), False),
        ("fee", None, False),
    ]


def test_two_suppliers_sell_one_item_and_a_name_that_is_only_alike_is_asked_about(office):
    office.save(office.upload(LEEKS, ("Chicken thighs 2kg", 1, "12.00"), ("Tomatoes 6kg", 1, "9.00")))
    lines = ("Leek 10 lb", 1, "9.00"), ("Chicken thigh boneless 5kg", 1, "31.00"), ("Tomato paste 800g", 1, "2.00")
    draft = office.upload(*lines, supplier="Market")
    assert "Is it the same as your Chicken thighs?" in office.save(draft)
    assert not office.save(draft, {"Chicken thigh boneless": {"same": "same"}, "Tomato paste": {"same": "other"}})
    assert [name for name, *_ in offers()] == [*["Chicken thighs"] * 2, *["Leeks"] * 2, "Tomato paste", "Tomatoes"]


def test_what_is_unclear_is_asked_and_nothing_is_half_saved(office):
    draft = office.upload(LEEKS, ("Kohlrabi", 1, "7.00", "XCS"))
    assert "Tick the days on which they deliver" in office.save(draft, delivery_days=[])
    assert "Say how much is in one pack" in office.save(draft)
    assert "Say how long Kohlrabi keeps" in office.save(draft, {"Kohlrabi": {"pack": "12 each"}})
    assert "Leeks is counted in kg" in office.save(draft, {"Kohlrabi": {"pack": "12 each", "name": "leeks"}})
    assert "0.5 kg or 2 kg" in office.save(draft, {"Kohlrabi": {"pack": "1/2 kg"}})
    assert not any(model.objects.exists() for model in (Supplier, Ingredient, Wording))
    assert not office.save(draft, {"Kohlrabi": {"pack": "12 each"}}, keeps_days=7)
    assert ("Kohlrabi", 12, "each", 7) in offers()


def test_figures_that_make_no_sense_are_queried_first(office):
    office.upload(("Leeks 5kg", 1, "9.50"), day="2026-02-01")
    draft = office.upload(("Leeks 5kg", 1, "95.00"), ("Flour 2500kg", 1, "20.00"))
    page = office.save(draft)
    assert "Is one pack of Flour really" in page
    assert "S$95.00 here, and S$9.50 on Invoice" in page
    assert not Offer.objects.exists()
    assert not office.save(draft, believe=True)
    assert len(offers()) == 2


def test_a_return_a_free_box_a_credit_note_and_another_currency_set_no_price(office):
    draft = office.upload(LEEKS, ("LEEKS 5KG", 1, "0", "XBX", "L1"), ("Cream 1L", -1, "3.00"), day="2026-02-01")
    office.upload(("LEEKS 5KG", -1, "5.00", "XBX", "L1"))
    office.upload(("LEEKS 5KG", 1, "7.00", "XBX", "L1"), currency="EUR")
    assert not office.save(draft)
    assert offers() == [("Leeks", 5, "kg", dec(9.5))]


def test_a_price_with_tax_in_it_is_saved_without(office):
    draft = office.upload(("Bleach 5L", 2, "12.00"))
    Draft.objects.update(lines_include_tax=True)
    assert "Give its price" in office.save(draft)
    draft.lines.update(tax_rate=20)
    assert not office.save(draft)
    assert offers() == [("Bleach", 5, "L", 10)]


def test_a_later_pile_changes_a_price_only_if_it_is_newer_and_undoing_puts_it_back(office):
    office.save(office.upload(LEEKS, day="2026-02-10"))
    for day, price, expected in (("2026-02-01", "8.00", 9.5), ("2026-02-20", "10.00", 10)):
        assert not office.save(office.upload(("LEEKS 5KG", 1, price, "XBX", "L1"), day=day))
        assert Offer.objects.get().pack_price == dec(expected)
    office.undo()
    assert offers() == [("Leeks", 5, "kg", dec(9.5))]
    assert price_changes_taken_back() == set(PriceChange.objects.values_list("pk", flat=True)) != set()


def test_in_a_running_restaurant_a_new_bill_gives_its_new_item_and_stays_to_be_booked(office):
    kitchen = office.kitchen
    grocer, leeks = kitchen.supplier("Green Grocer"), kitchen.ingredient("Leeks")
    kitchen.arrange(kitchen.offer(grocer, leeks, 5, 8), 1, SAT)
    bill = office.mail(LEEKS, BLEACH, day="2026-03-03")
    old = office.upload(("LEEKS 5KG", 1, "7.00", "XBX", "L1"), day="2026-01-03")
    assert not office.save(bill)
    assert offers() == [("Bleach", 10, "L", 8), ("Leeks", 5, "kg", 8)]
    assert dict(Draft.objects.values_list("pk", "state")) == {bill.pk: State.OPEN, old.pk: State.DISCARDED}
    assert Supplier.objects.get().delivery_days == grocer.delivery_days


def test_undoing_retires_what_nothing_else_needs_and_the_pile_can_be_saved_again(office):
    draft = office.upload(LEEKS, BLEACH)
    office.save(draft)
    before = offers()
    office.save(office.upload(("Leeks 10kg", 1, "18.00"), supplier="Market"))
    assert "so they stay: Leeks." in office.undo(0)
    assert offers() == [("Leeks", 10, "kg", 18)]
    assert (Ingredient.objects.get(active=True).name, Supplier.objects.get(approved=True).name) == ("Leeks", "Market")
    assert Wording.objects.get().supplier.name == "Market"
    assert not office.save(draft)
    assert offers() == [*before, ("Leeks", 10, "kg", 18)]
    assert (Offer.objects.count(), Supplier.objects.filter(approved=True).count()) == (3, 2)


def test_an_invoice_that_arrives_while_the_form_is_open_is_not_used_unseen(office):
    draft = office.upload(LEEKS)
    sent = Filled(office.client.get(path := f"/start/invoices/{draft.pk}/").text).values | TERMS
    office.mail(BLEACH)
    assert "Nothing was saved" in office.client.post(path, sent, follow=True).text
    assert not Supplier.objects.exists()


def test_a_proposed_unit_can_still_be_changed(office):
    office.save(office.upload(LEEKS))
    change_unit(**office.kitchen.as_manager, item=Ingredient.objects.get(), unit="g", convert=True)
    assert offers() == [("Leeks", 5000, "g", dec(9.5))]
