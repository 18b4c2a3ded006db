"""A cook who reads Spanish, and writes decimals with a comma. What is stored stays English."""

import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import strip_tags

from planning.counting.sheet import CountSheet
from planning.ledger.journal import Item
from planning.ledger.models import FactKind, Transfer
from planning.ledger.services.stock import record_waste
from planning.orders.arrivals import ToCome
from planning.orders.models import Credit
from planning.orders.services.amending import amend_order
from tests.invoicing import Bistro, compared, draft_of, line
from tests.kitchen import MON, WED, Kitchen, dec, key
from tests.larder import Larder
from tests.restock.web.orders.conftest import Person

RECEIVE = "/orders/1/receive/"


def in_spanish(user):
    user.language = "es"
    user.save()
    return Person(user)


def words(response):
    return " ".join(unescape(strip_tags(re.sub(r"(?s)<script.*?</script>", "", response.text))).split())


def last_summary(kitchen):
    return kitchen.branch.audit_entries.latest("id").summary


@pytest.fixture
def larder(db):
    kitchen = Larder()
    kitchen.edit(kitchen.butter, second_name="Mantequilla")
    return kitchen


@pytest.fixture
def bistro(db):
    kitchen = Bistro()
    kitchen.edit(kitchen.tomatoes, second_name="Jitomate")
    return kitchen


def test_waste_is_queried_saved_and_undone_in_spanish_and_stored_in_english(larder):
    cook, address = in_spanish(larder.staff), f"/stock/waste/{larder.butter.pk}/"
    assert "Toca o escribe cuánto" in words(cook.submit(address, {"reason": "Spoiled"}))
    slip = cook.submit(address, {"typed": "150", "reason": "Spoiled"})
    assert "Mantequilla: ¿De verdad son 150 kg? Sueles tener cerca de 7 kg." in words(slip)

    page = cook.submit(slip, {"typed": "1,5", "reason": "Spoiled"})
    assert "Merma anotada: Mantequilla 1,5 kg." in words(page)
    assert "1,5 kg Mantequilla Se echó a perder" in words(page)
    waste = larder.branch.facts.get(kind=FactKind.WASTE)
    assert (waste.note, last_summary(larder)) == ("Spoiled", "Thrown away: Butter 1.5 kg")
    assert "otras cantidades (Merma, lun 2 mar)" in words(cook.submit(slip, {"typed": "2", "reason": "Spoiled"}))

    assert "Deshecho." in words(cook.post(f"/stock/entries/{waste.pk}/undo/", follow=True))
    assert last_summary(larder) == "Taken back: Waste, Mon 2 Mar"


def test_a_note_that_a_person_typed_is_never_translated(larder):
    record_waste(**larder.as_staff, items=[Item(larder.butter, dec(1))], key=key(), note="Sold out")
    assert "1 kg Mantequilla Sold out" in words(in_spanish(larder.staff).get("/stock/waste/"))


def test_the_sheet_offers_units_in_spanish_unless_the_word_would_be_two_of_them(larder):
    def offered():
        return [name for name, _ in cook.get("/stock/count/").context["opening"]["measures"][larder.butter.pk]]

    cook = in_spanish(larder.staff)
    assert offered() == ["caja", "kg", "bloque", "g"]
    larder.unit(larder.butter, "box", 2, "kg")
    assert offered() == ["case", "box", "kg", "bloque", "g"]


def test_a_count_comes_to_the_same_whoever_finishes_it(larder):
    cook = in_spanish(larder.staff)
    larder.type(larder.walk_in, larder.basil, "1,250")
    larder.type(larder.walk_in, larder.thyme, "1.250")
    assert [(tally.ingredient, tally.total) for tally in CountSheet(larder.branch).ready] == [(larder.basil, dec(1.25))]

    page = words(cook.post("/stock/count/finish/", {"key": key()}, follow=True))
    assert "1 artículo contado" in page
    assert "Se contó 1,25 kg; el sistema decía 0,6 kg" in page
    assert last_summary(larder) == "Counted Basil 1.25 kg"


def test_a_transfer_is_sent_and_arrives_short(larder):
    other = Kitchen("Harbour", owner=larder.owner)
    cook, box = in_spanish(larder.staff), f"item-{larder.butter.pk}"
    slip = cook.submit("/stock/transfers/new/", {box: "11,25"})
    assert "El sistema solo tiene 7 kg de Mantequilla, y esto le resta 11,25 kg." in words(slip)
    assert "Entra en las existencias de Harbour" in words(cook.submit(slip, {box: "1,125"}))
    assert last_summary(larder) == "Sent to Harbour: Butter 1.125 kg"

    there, transfer = in_spanish(other.staff), Transfer.objects.get()
    form = there.get(f"/stock/transfers/{transfer.pk}/")
    assert 'value="1,125"' in form.text
    page = there.submit(form, {f"line-{transfer.sent.stock_lines.get().pk}": "1"})
    assert "Recibido. Pérdida en el camino: 1,50 S$." in words(page)


def test_a_short_delivery_and_a_return_are_claimed_in_spanish_and_stored_in_english(bistro):
    cook, row = in_spanish(bistro.staff), f"line{bistro.order.lines.first().pk}"
    assert "Jitomate: anotaste 95 paquetes (475 kg)" in words(cook.submit(RECEIVE, {f"{row}-packs": "95"}))
    short = cook.submit(RECEIVE, {f"{row}-packs": "9,5", f"{row}-billed_packs": "10"})
    assert "Di si va a llegar el resto" in words(short)

    page = words(cook.submit(short, {f"{row}-rest": "no"}))
    assert "Recibido, y ya está en existencias. A pagar: 186,00 S$." in page
    assert "Jitomate: facturado, pero rechazado o sin entregar" in page
    assert last_summary(bistro).startswith("Green Grocer delivered Tomatoes 47.5 kg and Cream 24 L.")

    address = f"/orders/returns/{bistro.order.receipts.get().lines.first().pk}/"
    assert "aún se puede devolver 47,5 kg" in words(cook.submit(address, {"quantity": "50", "reason": "Moho"}))
    assert "Devolución de 2,5 kg Jitomate: Moho" in words(cook.submit(address, {"quantity": "2,5", "reason": "Moho"}))
    assert [credit.reason for credit in Credit.objects.order_by("id")] == [
        "Tomatoes: billed, but refused or not delivered",
        "Tomatoes 2.5 kg returned: Moho",
    ]


def test_an_orders_history_is_told_from_its_data(bistro):
    tomatoes, cream = bistro.order.lines.all()
    expected = {tomatoes.pk: ToCome(dec(4), WED), cream.pk: ToCome(dec(0), MON)}
    amend_order(actor=bistro.manager, order=bistro.order, expected=expected, reason="Van broke down")
    history = [event.words for event in in_spanish(bistro.staff).get("/orders/1/").context["history"]]
    assert history == [
        "Jitomate: ahora se espera 20 kg para el mié 4 mar. Cream: ya no llega más. Van broke down",
        "Acordado fuera del plan",
    ]


def test_staff_are_not_sent_to_the_plan_and_a_managers_own_forms_stay_wholly_english(bistro):
    manager = in_spanish(bistro.manager)
    assert 'lang="en-gb"' in manager.get("/orders/1/amend/").text
    bistro.receive(bistro.order)
    assert "Ver el plan" in words(manager.get("/orders/"))
    assert "Ver el plan" not in words(in_spanish(bistro.staff).get("/orders/"))


def test_a_delivery_is_received_from_its_invoice(bistro):
    cook = in_spanish(bistro.staff)
    draft = bistro.bill(line("Tomatoes", 10, 12), line("Cream", 2, 39), order=bistro.order)
    counted = {"act": "count", "question": compared(draft).rows[0].came_question, "packs": "8,5"}
    page = words(cook.post(f"/invoices/{draft.pk}/answer/", counted, follow=True))
    assert "Jitomate: facturado, sin entregar" in page
    assert "Se facturó 39,00 S$ por caja. Lo acordado era 36,00 S$. Lo decidirá un encargado." in page

    page = words(cook.post(f"/invoices/{draft.pk}/receive/", {"seen": compared(draft).stamp}, follow=True))
    assert "La factura queda por contabilizar." in page
    assert bistro.stock(bistro.tomatoes).quantity == dec("42.5")


def test_what_the_invoice_reader_says_in_english_is_summed_up_in_spanish(bistro):
    cook = in_spanish(bistro.staff)
    refused = cook.post("/invoices/add/", {"files": [SimpleUploadedFile("foto.txt", b"hola")]}, follow=True)
    assert "foto.txt: Este archivo no sirve." in words(refused)
    draft = draft_of(bistro, failure="It is blurred.")
    assert "ReStock no pudo leerla. Los detalles, en inglés It is blurred." in words(cook.get(f"/invoices/{draft.pk}/"))
