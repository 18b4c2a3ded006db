"""Made-up invoices as files: a UBL e-invoice, a PDF with text, and a picture."""

import io
import random
from decimal import Decimal
from xml.sax.saxutils import escape

from PIL import Image
from reportlab.pdfgen.canvas import Canvas

LEEKS = (("Leeks 5kg", 2, "9.50"),)


def ubl(number, lines=LEEKS, *, supplier="Green Grocer", day="2026-03-02", currency="SGD"):
    """A line is a name, a quantity and a price, and then perhaps a unit's code and the supplier's own."""

    def line(name, quantity, price, unit="C62", code=""):
        return f"""<InvoiceLine><InvoicedQuantity unitCode="{unit}">{quantity}</InvoicedQuantity>
            <LineExtensionAmount>{_amount(quantity, price)}</LineExtensionAmount>
            <Item><Name>{escape(name)}</Name><SellersItemIdentification><ID>{code}</ID></SellersItemIdentification></Item>
            <Price><PriceAmount>{price}</PriceAmount></Price></InvoiceLine>"""

    total = sum(_amount(*each[1:3]) for each in lines)
    return f"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
        <ID>{number}</ID><IssueDate>{day}</IssueDate><DocumentCurrencyCode>{currency}</DocumentCurrencyCode>
        <AccountingSupplierParty><Party><PartyLegalEntity><RegistrationName>{escape(supplier)}</RegistrationName>
        </PartyLegalEntity></Party></AccountingSupplierParty>
        <LegalMonetaryTotal><TaxExclusiveAmount>{total}</TaxExclusiveAmount>
        <TaxInclusiveAmount>{total}</TaxInclusiveAmount></LegalMonetaryTotal>
        {"".join(line(*each) for each in lines)}</Invoice>""".encode()


def pdf(number, lines=LEEKS, *, supplier="Green Grocer", day="2026-03-02"):
    rows = [
        [supplier],
        [f"Invoice number: {number}"],
        [f"Invoice date: {day}"],
        ["Description", "Quantity", "Price", "Amount"],
        *([name, quantity, price, _amount(quantity, price)] for name, quantity, price in lines),
        ["Total", "", "", sum(_amount(*each[1:]) for each in lines)],
    ]
    page = Canvas(file := io.BytesIO(), invariant=True)
    for at, (first, *figures) in enumerate(rows):
        page.drawString(50, 780 - 24 * at, first)
        for column, figure in enumerate(figures):
            page.drawRightString(360 + 90 * column, 780 - 24 * at, str(figure))
    page.save()
    return file.getvalue()


def picture(width, height, kind="JPEG"):
    """Noise, so that it is as large as a photo."""
    noise = random.Random(width * height).randbytes(width * height)
    Image.frombytes("L", (width, height), noise).save(file := io.BytesIO(), kind)
    return file.getvalue()


def _amount(quantity, price):
    return round(Decimal(str(quantity)) * Decimal(price), 2)
