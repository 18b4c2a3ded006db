"""From an empty restaurant and three invoices to a first order, on a phone."""

from datetime import UTC, datetime

from django.utils import timezone
from playwright.sync_api import expect

from planning.branches.models import Branch
from planning.catalogue.models import Ingredient
from planning.invoices.models import Invoice
from planning.orders.models import PurchaseOrder, Receipt, Status
from restock.web.setup import setup_link
from tests.invoice_files import pdf, ubl
from tests.kitchen import PASSWORD

GROCER = {"supplier": "Green Grocer Ltd"}
INVOICES = {
    "january.pdf": pdf("1041", [("LEEKS 5KG", 2, "9.00"), ("BLEACH 2X5L", 1, "8.00")], day="2026-01-20", **GROCER),
    "february.pdf": pdf(
        "1187",
        [("LEEKS 5KG", 3, "9.50"), ("LETTUCE", 2, "11.00"), ("CRATE DEPOSIT", 2, "3.00")],
        day="2026-02-17",
        **GROCER,
    ),
    "market.xml": ubl(
        "M-7", [("Leek 10kg", 1, "24.00"), ("Chicken thighs", "6", "7.20", "KGM")], supplier="Market", currency="GBP"
    ),
}


def test_three_invoices_lead_to_a_first_order(open_page, worker):
    page = open_page()
    page.goto(setup_link())
    page.get_by_label("Restaurant name").fill("Quay")
    page.get_by_label("Time zone").select_option("Europe/London")
    page.get_by_label("Currency").select_option("GBP")
    for label, text in {"Username": "renee", "Password": PASSWORD, "Password again": PASSWORD}.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Open the kitchen").click()
    checklist = page.get_by_role("region", name="Getting started")
    expect(checklist).to_be_visible()
    Branch.objects.update(clock_offset=datetime(2026, 3, 2, 10, tzinfo=UTC) - timezone.now())

    checklist.get_by_role("link", name="Start from invoices").click()
    page.wait_for_load_state()
    files = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in INVOICES.items()]
    page.get_by_label("Upload files").set_input_files(files)
    expect(page.get_by_role("link", name="Green Grocer Ltd 2 invoices")).to_be_visible()
    expect(page.get_by_text("A photo takes a little longer")).to_have_count(0)
    for supplier in ("Green Grocer", "Market"):
        page.get_by_role("link", name=supplier).click()
        for day in ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"):
            page.get_by_label(day, exact=True).check()
        page.get_by_label("By this time").fill("15:00")
        if supplier == "Green Grocer":
            page.get_by_role("group", name="Lettuce").get_by_label("How much is in one").fill("12 each")
        page.get_by_role("button", name="Save", exact=True).click()

    checklist.get_by_role("link", name="Set par levels").click()
    for item, level in {"Leeks": "10", "Lettuce": "12"}.items():
        page.get_by_label(f"Par level of {item}").fill(level)
        page.get_by_label(f"Par level of {item}").press("Enter")
        expect(page.get_by_text(f"Topped up to {level}")).to_be_visible()
    page.get_by_role("link", name="Today", exact=True).click()
    checklist.get_by_role("link", name="Count", exact=True).first.click()
    for item in ("Leeks", "Lettuce"):
        page.get_by_label(item, exact=True).fill("0")
        page.get_by_label(item, exact=True).blur()
    expect(page.locator("#sheet [role=status]")).to_contain_text("2 saved, none waiting")
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_role("heading", name="2 items counted")).to_be_visible()
    page.get_by_role("link", name="Today", exact=True).click()

    checklist.get_by_role("link", name="Look at the plan").click()
    page.get_by_role("button", name="Approve £30.00").click()
    page.get_by_role("link", name="Send order 1").click()
    page.get_by_role("button", name="I phoned it in").click()
    page.get_by_role("link", name="Today", exact=True).click()
    expect(page.get_by_role("heading", name="Today", exact=True)).to_be_visible()
    expect(checklist).to_have_count(0)

    order = PurchaseOrder.objects.get()
    assert (order.status, order.supplier.name) == (Status.SENT, "Green Grocer Ltd")
    assert {line.ingredient.name: line.packs for line in order.lines.all()} == {"Leeks": 2, "Lettuce": 1}
    assert [item.name for item in Ingredient.objects.all()] == ["Bleach", "Chicken thighs", "Leeks", "Lettuce"]
    assert not any(model.objects.exists() for model in (Invoice, Receipt))
