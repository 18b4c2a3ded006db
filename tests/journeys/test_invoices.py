import io

import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from playwright.sync_api import expect

from planning.invoices.reading import ocr
from planning.invoices.selectors import booked_invoices
from planning.orders.selectors import commitments, open_credits
from tests.invoicing import Bistro
from tests.kitchen import dec

COLUMNS = (60, 560, 700, 900)
PRINTED = [
    ("Green Grocer Ltd",),
    ("Invoice No: GG-2041",),
    ("Date: 2 March 2026",),
    (),
    ("Description", "Qty", "Price", "Amount"),
    ("Tomatoes vine 5kg", "10", "12.00", "120.00"),
    ("Cream whipping 12x1L", "2", "39.00", "78.00"),
    (),
    ("", "Subtotal", "", "198.00"),
    ("", "GST 9%", "", "17.82"),
    ("", "Total", "", "215.82"),
]


def photograph():
    """A little askew and out of focus, on a dark counter."""
    paper, font = Image.new("RGB", (1100, 800), "#eeeae0"), ImageFont.load_default(32)
    for row, cells in enumerate(PRINTED):
        for left, cell in zip(COLUMNS, cells, strict=False):
            ImageDraw.Draw(paper).text((left, 60 + 60 * row), cell, "#222", font)
    taken = paper.rotate(1.5, Image.Resampling.BICUBIC, expand=True, fillcolor="#444").filter(
        ImageFilter.GaussianBlur(0.6)
    )
    taken.save(jpeg := io.BytesIO(), "JPEG")
    return {"name": "IMG_0001.jpg", "mimeType": "image/jpeg", "buffer": jpeg.getvalue()}


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
def test_on_a_phone_a_photographed_invoice_finishes_a_short_delivery_in_five_taps(sign_in, worker):
    kitchen = Bistro()
    page, taps = sign_in(kitchen.manager, has_touch=True, is_mobile=True), []

    def tap(target):
        taps.append(target)
        target.tap()

    page.goto("/orders/")
    tap(page.get_by_role("link", name="Receive order 1"))
    page.wait_for_load_state()
    with page.expect_file_chooser() as camera:
        tap(page.get_by_text("Photograph the invoice"))
    assert camera.value.element.get_attribute("capture") == "environment"
    camera.value.set_files(photograph())

    expect(page.get_by_role("heading", name="Did it all come?")).to_be_visible(timeout=180_000)
    expect(page.get_by_role("heading", name="Cream: price up")).to_be_visible()
    picture, lines = page.get_by_role("img", name="Page 1"), page.get_by_role("region", name="Lines")
    assert picture.bounding_box()["y"] < lines.bounding_box()["y"]
    tap(page.get_by_role("button", name="One pack fewer of Tomatoes"))
    expect(page.get_by_text("S$12.00 will be claimed back.")).to_be_attached()
    tap(page.get_by_role("button", name="Accept price"))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    tap(page.get_by_role("button", name="Receive and book, claiming S$12.00"))
    expect(page.get_by_text("Booked, and the goods are in stock.")).to_be_visible()

    assert len(taps) == 5
    assert [kitchen.stock(item).quantity for item in (kitchen.tomatoes, kitchen.cream)] == [45, 24]
    assert [(credit.line.ingredient, credit.owed) for credit in open_credits(kitchen.branch)] == [
        (kitchen.tomatoes, 12)
    ]
    assert list(kitchen.grocer.offers.values_list("pack_price", flat=True)) == [39, 30, 12]
    [invoice] = booked_invoices(kitchen.branch)
    assert (invoice.number, invoice.net, invoice.tax) == ("GG-2041", 198, dec("17.82"))
    assert not commitments(kitchen.branch)
