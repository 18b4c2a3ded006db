import datetime
import io
from decimal import Decimal

import pytest
from pypdf import PdfWriter

from planning.invoices.reading import document, files, limits
from planning.invoices.reading.result import Line, LineKind, Reading, Source, Tax, UnreadableError
from tests.typed_pages import figures_of, pdf_of

UBL = """<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
  <ID>4471</ID><IssueDate>2026-03-14</IssueDate><DueDate>2026-04-13</DueDate>
  <DocumentCurrencyCode>EUR</DocumentCurrencyCode><OrderReference><ID>PO-12</ID></OrderReference>
  <AccountingSupplierParty><Party><PartyName><Name>Kräuterhof</Name></PartyName></Party></AccountingSupplierParty>
  <AllowanceCharge><ChargeIndicator>false</ChargeIndicator><Amount>2.00</Amount></AllowanceCharge>
  <TaxTotal><TaxSubtotal><TaxableAmount>10.00</TaxableAmount><TaxAmount currencyID="EUR">0.70</TaxAmount>
    <TaxCategory><Percent>7</Percent></TaxCategory></TaxSubtotal></TaxTotal>
  <TaxTotal><TaxSubtotal><TaxAmount currencyID="SEK">7.70</TaxAmount></TaxSubtotal></TaxTotal>
  <LegalMonetaryTotal><TaxExclusiveAmount>10.00</TaxExclusiveAmount><TaxInclusiveAmount>10.70</TaxInclusiveAmount>
    <PayableAmount>5.00</PayableAmount></LegalMonetaryTotal>
  <InvoiceLine><InvoicedQuantity unitCode="GRM">300</InvoicedQuantity><LineExtensionAmount>12.00</LineExtensionAmount>
    <Item><Name>Basil</Name><SellersItemIdentification><ID>H2</ID></SellersItemIdentification>
      <ClassifiedTaxCategory><Percent>7</Percent></ClassifiedTaxCategory></Item>
    <Price><PriceAmount>4.00</PriceAmount><BaseQuantity>100</BaseQuantity></Price></InvoiceLine>
</Invoice>"""

CII_LINE = """<IncludedSupplyChainTradeLineItem>
  <SpecifiedTradeProduct><SellerAssignedID>H2</SellerAssignedID><Name>Basil</Name></SpecifiedTradeProduct>
  <SpecifiedLineTradeAgreement><NetPriceProductTradePrice><ChargeAmount>4.00</ChargeAmount>
    <BasisQuantity>100</BasisQuantity></NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
  <SpecifiedLineTradeDelivery><BilledQuantity unitCode="GRM">300</BilledQuantity></SpecifiedLineTradeDelivery>
  <SpecifiedLineTradeSettlement><ApplicableTradeTax><RateApplicablePercent>7</RateApplicablePercent></ApplicableTradeTax>
    <SpecifiedTradeSettlementLineMonetarySummation><LineTotalAmount>12.00</LineTotalAmount>
    </SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement>
</IncludedSupplyChainTradeLineItem>"""

CII = f"""<CrossIndustryInvoice xmlns="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
<ExchangedDocument><ID>4471</ID><TypeCode>380</TypeCode>
  <IssueDateTime><DateTimeString>20260314</DateTimeString></IssueDateTime></ExchangedDocument>
<SupplyChainTradeTransaction>{CII_LINE}
  <ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Kräuterhof</Name></SellerTradeParty>
    <BuyerOrderReferencedDocument><IssuerAssignedID>PO-12</IssuerAssignedID></BuyerOrderReferencedDocument>
  </ApplicableHeaderTradeAgreement>
  <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
    <ApplicableTradeTax><CalculatedAmount>0.70</CalculatedAmount><BasisAmount>10.00</BasisAmount>
      <RateApplicablePercent>7</RateApplicablePercent></ApplicableTradeTax>
    <SpecifiedTradeAllowanceCharge><ChargeIndicator><Indicator>false</Indicator></ChargeIndicator>
      <ActualAmount>2.00</ActualAmount></SpecifiedTradeAllowanceCharge>
    <SpecifiedTradePaymentTerms><DueDateDateTime><DateTimeString>20260413</DateTimeString></DueDateDateTime>
    </SpecifiedTradePaymentTerms>
    <SpecifiedTradeSettlementHeaderMonetarySummation><TaxBasisTotalAmount>10.00</TaxBasisTotalAmount>
      <GrandTotalAmount>10.70</GrandTotalAmount></SpecifiedTradeSettlementHeaderMonetarySummation>
  </ApplicableHeaderTradeSettlement>
</SupplyChainTradeTransaction></CrossIndustryInvoice>"""

ZUGFERD_1 = (
    CII.replace("CrossIndustryInvoice", "CrossIndustryDocument")
    .replace("ExchangedDocument", "HeaderExchangedDocument")
    .replace("ApplicableHeader", "ApplicableSupplyChain")
    .replace("RateApplicablePercent", "ApplicablePercent")
    .replace("IssuerAssignedID", "ID")
)

BASIL = Reading(
    source=Source.XML,
    supplier="Kräuterhof",
    number="4471",
    date=datetime.date(2026, 3, 14),
    due=datetime.date(2026, 4, 13),
    currency="EUR",
    references=["PO-12"],
    lines=[Line(description="Basil", code="H2", quantity=300, unit="g", unit_price="0.04", amount=12, tax_rate=7)],
    adjustments=[Line(description="Discount", amount=-2, kind=LineKind.DISCOUNT)],
    taxes=[Tax(rate=7, amount="0.70", net=10)],
    net=10,
    total="10.70",
)
PAGE = """
Item           Qty    Price     Amount
Basil            3     4.00      12.00
Subtotal                         12.00
Discount                          2.00
VAT 7%                            0.70
Total                            10.70
"""


def with_attached(xml, page=PAGE):
    writer, file = PdfWriter(clone_from=io.BytesIO(pdf_of(page))), io.BytesIO()
    writer.add_attachment("advert.xml", b"<Offers/>")
    writer.add_attachment("Factur-X.XML", xml.encode())
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        UBL.encode(),
        b"\n" + UBL.encode(),
        UBL.encode("utf-8-sig"),
        UBL.replace("UTF-8", "UTF-16").encode("utf-16"),
        UBL.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        f"<StandardBusinessDocument><Header/>{UBL.partition('?>')[2]}</StandardBusinessDocument>".encode(),
        CII.encode(),
        ZUGFERD_1.encode(),
        with_attached(CII),
    ],
    ids=["ubl", "blank line", "bom", "utf-16", "latin-1", "envelope", "cii", "zugferd 1", "factur-x"],
)
def test_every_syntax_gives_the_same_reading(data):
    assert document.read([data]) == BASIL


@pytest.mark.parametrize(
    "xml", [UBL.replace("Invoice>", "CreditNote>").replace("<Invoice ", "<CreditNote "), CII.replace("380", "381")]
)
def test_a_credit_note_keeps_its_printed_signs(xml):
    assert document.read([xml.encode()]) == BASIL.model_copy(update={"is_credit": True})


def test_xml_with_no_lines_takes_them_from_the_page():
    reading = document.read([with_attached(CII.replace(CII_LINE, ""))])

    assert (reading.number, reading.total, reading.doubts) == ("4471", Decimal("10.70"), ())
    assert (reading.source, figures_of(reading)) == (Source.TEXT, ["3 = 12.00"])


def test_a_page_that_differs_from_its_xml_is_doubted():
    reading = document.read(
        [with_attached(CII.replace(CII_LINE, ""), PAGE.replace("3     4.00      12", "4     4.00      16"))]
    )

    assert reading.doubts == ("The lines add up to 14.00, but the invoice says 10.00.",)


def test_a_total_that_the_sender_added_wrongly_is_doubted():
    reading = document.read([UBL.replace("10.70", "11.70").encode()])

    assert reading.doubts == ("The net and the tax add up to 10.70, but the total is 11.70.",)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_refused(encoding, tmp_path):
    (tmp_path / "note").write_text("private")
    for entity in ('"4471"', f'SYSTEM "{(tmp_path / "note").as_uri()}"'):
        xml = f"<!DOCTYPE Invoice [<!ENTITY n {entity}>]>" + UBL.partition("?>")[2].replace("4471", "&n;")
        with pytest.raises(UnreadableError, match="DOCTYPE or entities"):
            files.check(xml.encode(encoding))


def test_entities_inside_a_pdf_are_refused():
    with pytest.raises(UnreadableError, match="DOCTYPE or entities"):
        document.read([with_attached(f'<!DOCTYPE a [<!ENTITY n "1">]>{CII}')])


@pytest.mark.parametrize(
    ("xml", "why"),
    [
        (UBL[:300], "damaged at line"),
        ("<Order><ID>1</ID></Order>", "not an invoice"),
        (UBL.replace("12.00", "NaN"), "“NaN” where a number belongs"),
        (UBL.replace("12.00", "1e999"), "where a number belongs"),
    ],
    ids=["cut short", "an order", "nan", "huge"],
)
def test_bad_xml_is_refused_with_its_cause(xml, why):
    with pytest.raises(UnreadableError, match=why):
        document.read([xml.encode()])


def test_a_pdf_with_damaged_xml_is_read_from_its_page():
    assert figures_of(document.read([with_attached(CII[:300])])) == ["3 = 12.00"]


def test_a_line_for_delivery_is_a_fee():
    assert document.read([UBL.replace("Basil", "Lieferkosten").encode()]).lines[0].kind is LineKind.FEE


def test_too_many_lines_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_LINES", 1)
    with pytest.raises(UnreadableError, match="more than 1 lines"):
        files.check(CII.replace(CII_LINE, CII_LINE * 2).encode())
