"""The words of an invoice: its number, dates and supplier, and what each line is."""

import datetime
from decimal import Decimal

import pytest

from planning.invoices.reading.result import LineKind, Tax
from tests.typed_pages import doubts_of, read_typed

BODY = """
Item           Qty    Price     Amount
Brie             3     7.00      21.00
Total                            21.00
"""


@pytest.mark.parametrize(
    ("head", "number"),
    [
        ("Order no: 77\nInvoice No.: A-1042", "A-1042"),
        ("TAX INVOICE\nVAT no 123456789\nDoc No   : CS0012", "CS0012"),
        ("Invoice date     Invoice number\n14/03/2026       2026/118", "2026/118"),
        ("FACTURE N° F2026-031 du 14/03/2026", "F2026-031"),
        ("Rechnungsnummer: 88120   Kundennummer: 4", "88120"),
        ("Nº de factura  26/0042", "26/0042"),
        ("INV-0093", "INV-0093"),
        ("Credit note CN7\nInvoice no 4471", "CN7"),
        ("Invoice 14/03/2026", None),
    ],
)
def test_the_number_is_found_by_its_label(head, number):
    assert read_typed(head + BODY).number == number


def test_a_credit_note_names_what_it_corrects():
    reading = read_typed("Credit note CN7\nInvoice no 4471\nYour order: PO-12" + BODY)

    assert (reading.is_credit, reading.references) == (True, ("PO-12", "4471"))


@pytest.mark.parametrize(
    "head",
    [
        "Date: 04/03/26",
        "2026-03-04",
        "Datum 4.3.2026",
        "le 4 mars 2026",
        "4 de marzo de 2026",
        "March 4th, 2026",
        "04-MAR-26",
        "Delivered 02/03/2026   Invoice date 04/03/2026",
        "Due date      Date\n03/18/2026    03/04/2026",
        "Dayton, OH 45402\nDate 03/04/2026",
    ],
)
def test_the_date_is_read_however_it_is_written(head):
    reading = read_typed(f"Invoice 18\n{head}{BODY}")

    assert (reading.date, reading.doubts) == (datetime.date(2026, 3, 4), ())


def test_a_date_that_could_be_either_is_doubted_unless_the_order_decides():
    page = "Invoice 18\nDate 04/03/2026" + BODY.replace(" 21.00", "$21.00")

    assert read_typed(page).doubts == ("The date is taken to be 3 April 2026, but it could be 4 March 2026.",)
    decided = read_typed(page, near=datetime.date(2026, 3, 5))
    assert (decided.date, decided.doubts) == (datetime.date(2026, 3, 4), ())


@pytest.mark.parametrize(
    ("head", "prior", "supplier"),
    [
        ("INVOICE\nHill Farm\n4 Mill Lane", {}, "Hill Farm"),
        ("Bill to:\nCopper Pot Ltd\n\n\n\nHill Farm Ltd - 4 Mill Lane", {}, "Hill Farm Ltd"),
        ("Copper Pot Ltd\nHill Farm Ltd", {"buyer": "Copper Pot"}, "Hill Farm Ltd"),
        ("Fresh daily\nHILL FARN DAIRY", {"suppliers": ["Sea Catch", "Hill Farm Dairy"]}, "Hill Farm Dairy"),
    ],
)
def test_the_supplier_is_not_the_buyer(head, prior, supplier):
    assert read_typed(head + BODY, **prior).supplier == supplier


def test_lines_have_their_codes_packs_units_and_rates():
    reading = read_typed("""
        Invoice 18   14/03/2026
        Code    Description      Pack        Cases   Weight    Price    Amount   VAT
        T100    Tomatoes         6 x 2.5kg       2             18.00     36.00   A
        40117   Ribeye                           1   4.120kg   25.00    103.00   A
        B22     Bleach 5l                        3              4.00     12.00   B
                Delivery charge                                           5.00   B
        A    0%    139.00    0.00
        B   20%     17.00    3.40
        Total                                                           159.40
    """)

    assert [
        (x.code, x.description, x.pack, x.packs, x.quantity, x.unit, x.tax_rate, x.kind) for x in reading.lines
    ] == [
        ("T100", "Tomatoes", "6 x 2.5kg", None, 2, "case", 0, LineKind.GOODS),
        ("40117", "Ribeye", "", 1, Decimal("4.12"), "kg", 0, LineKind.GOODS),
        ("B22", "Bleach 5l", "5l", None, 3, "case", 20, LineKind.GOODS),
        ("", "Delivery charge", "", None, 1, "", 20, LineKind.FEE),
    ]
    assert reading.taxes == (Tax(rate=0, amount=0, net=139), Tax(rate=20, amount="3.40", net=17))
    assert (reading.net, reading.lines_include_tax, doubts_of(reading)) == (156, False, [])


def test_cases_times_units_are_billed_as_units():
    (line,) = read_typed("""
        Bezeichnung     Einzelpreis   Inhalt   Kolli    Gesamt
        Sahne 1l              3,890        6       2     46,68
        Summe                                            46,68
    """).lines

    assert (line.packs, line.quantity, line.unit, line.unit_price) == (2, 12, "each", Decimal("3.89"))


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Fromage frais", LineKind.GOODS),
        ("Pizza delivery box", LineKind.GOODS),
        ("Promo pack crisps", LineKind.GOODS),
        ("Basil", LineKind.GOODS),
        ("Frais de port", LineKind.FEE),
        ("Small order fee", LineKind.FEE),
        ("Pfand Kiste", LineKind.FEE),
    ],
)
def test_one_word_of_a_name_does_not_make_a_fee(name, kind):
    (line,) = read_typed(f"{name:24}   1     7.00     7.00\n{'Total':24}                  7.00").lines

    assert line.kind is kind


def test_an_unknown_unit_before_a_name_is_no_part_of_it():
    reading = read_typed("""
        Qty   Unit      Description       Price    Amount
          2   net       Onions brown       7.80     15.60
          3   punnet    Strawberries       2.00      6.00
        Total                                       21.60
    """)

    assert [line.description for line in reading.lines] == ["Onions brown", "Strawberries"]
