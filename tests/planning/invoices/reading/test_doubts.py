"""Whatever does not add up, or was inferred, is said."""

from decimal import Decimal
from random import Random

import pytest

from planning.invoices.reading import limits
from planning.invoices.reading.result import ExpectedLine, UnreadableError
from tests.typed_pages import doubts_of, figures_of, read_typed

PAGE = """
Hill Farm Ltd
Invoice no: 4471   Date: 14/03/2026
Item           Qty    Price     Amount
Brie             3     7.00      21.00
Feta             2     5.50      11.00
Comte            4    12.25      49.00
Subtotal                         81.00
VAT 20%                          16.20
Total                            97.20
"""
RIGHT = ["3 = 21.00", "2 = 11.00", "4 = 49.00"]


def misread(*changes, **options):
    page = PAGE
    for right, wrong in changes:
        assert right in page
        page = page.replace(right, wrong)
    return read_typed(page, **options)


def test_an_amount_above_quantity_times_price_is_kept_as_printed():
    reading = misread(("49.00", "59.00"), ("81.00", "91.00"), ("16.20", "18.20"), ("97.20", "109.20"))

    assert reading.lines[2].amount == 59
    assert doubts_of(reading) == ["4 × 12.25 is 49.00, but the amount is 59.00."]


def test_an_amount_that_ocr_misread_is_mended_by_the_total():
    reading = misread(("49.00", "48.00"), by_ocr=True)

    assert figures_of(reading) == RIGHT
    assert doubts_of(reading) == ["The amount was read as 48.00, but its own figures and the total both say 49.00."]


def test_a_pdfs_own_figures_are_never_mended():
    reading = misread(("49.00", "48.00"))

    assert reading.lines[2].amount == 48
    assert reading.doubts == ("The lines add up to 80.00, but the total of 97.20 needs them to be 81.00.",)


def test_a_dropped_quantity_is_worked_out_and_doubted():
    reading = misread(("  2     5.50", "        5.50"), by_ocr=True)

    assert (figures_of(reading), doubts_of(reading)) == (RIGHT, ["No quantity was read. The amount is 2 × 5.50."])


def test_a_pack_does_not_stand_in_for_a_dropped_quantity():
    page = """
        Invoice 18   14/03/2026
        Qty   Pack   Size    Description    Price    Amount
                12   500G    Spaghetti      15.60     93.60
        Total                                         93.60
    """
    reading = read_typed(page, by_ocr=True)

    assert figures_of(reading) == ["6 = 93.60"]
    assert doubts_of(reading) == ["No quantity was read. The amount is 6 × 15.60."]


def test_a_misread_quantity_is_worked_out_and_doubted():
    reading = misread(("  3     7.00", "  8     7.00"), by_ocr=True)

    assert (figures_of(reading), doubts_of(reading)) == (
        RIGHT,
        ["The quantity was read as 8, but the amount is 3 × 7.00."],
    )


@pytest.mark.parametrize("faded", ["2100", "21 00"])
def test_a_faded_point_is_put_back_and_doubted(faded):
    reading = misread(("21.00", faded), by_ocr=True)

    assert figures_of(reading) == RIGHT
    assert doubts_of(reading) == ["The amount's decimal point was not seen, so it is taken to be 21.00."]


def test_a_lost_amount_is_worked_out_if_the_total_bears_it_out():
    reading = misread(("11.00", ""), by_ocr=True)

    assert (figures_of(reading), doubts_of(reading)) == (RIGHT, ["No amount was read. It is taken to be 2 × 5.50."])


def test_a_lost_line_shows_in_the_sum():
    reading = misread(("Feta             2     5.50      11.00", ""))

    assert reading.total == Decimal("97.20")
    assert doubts_of(reading) == ["The lines add up to 70.00, but the total of 97.20 needs them to be 81.00."]


@pytest.mark.parametrize(
    "changes",
    [
        [("97.20", "97.80")],
        [("Subtotal", "Total   "), ("97.20", "91.20")],
        [("Subtotal", "Total   "), ("Total                            97.20", "")],
        [
            ("Subtotal", "Total   "),
            ("VAT 20%", "ΦΟΡΟΣ  "),
            ("Total                            97", "ΣΥΝΟΛΟ                           97"),
        ],
        [("Total                            97.20", "")],
    ],
)
def test_a_subtotal_never_passes_for_the_total_in_silence(changes):
    assert misread(*changes).doubts


def test_every_misread_digit_in_the_figures_is_mended_or_doubted():
    start = PAGE.index("Brie")
    for at in (at for at, letter in enumerate(PAGE) if at > start and letter.isdigit()):
        reading = read_typed(f"{PAGE[:at]}{(int(PAGE[at]) + 3) % 10}{PAGE[at + 1 :]}", by_ocr=True)
        assert doubts_of(reading) or (figures_of(reading), reading.total) == (RIGHT, Decimal("97.20"))


def test_a_missing_last_page_is_noticed():
    reading = read_typed(PAGE[: PAGE.index("Subtotal")] + "Page 1 of 2")

    assert reading.doubts == (
        "No total was found, so the lines could not be checked. A page may be missing.",
        "The invoice has 2 pages, and only 1 of them came.",
    )


def test_a_second_invoice_in_the_file_is_not_added_to_the_first():
    reading = read_typed(PAGE, PAGE)

    assert (figures_of(reading), reading.total) == (RIGHT, Decimal("97.20"))
    assert reading.doubts == ("More lines follow the total of 97.20, and were left out. They may be another invoice.",)


def test_a_discount_beneath_a_line_comes_off_it():
    reading = read_typed("""
        Receipt no 18   14/03/2026
        2 x 4.00 OLIVES        8.00
           Promo              -1.00
        CAPERS                 3.00
        TOTAL                 10.00
    """)

    assert figures_of(reading) == ["2 = 7.00", "1 = 3.00"]
    assert doubts_of(reading) == ["The discount of 1.00 beneath was taken off this line."]


UNHEADED = "Invoice 18   14/03/2026\nLimes     3.00     4.00     12.00\nTotal                       12.00"


def test_the_order_chooses_between_readings_that_the_page_allows():
    ordered = ExpectedLine(name="Limes", quantity=4, unit_price=3)

    assert figures_of(read_typed(UNHEADED)) == ["3 = 12.00"]
    assert figures_of(read_typed(UNHEADED, lines=[ordered])) == ["4 = 12.00"]


def test_the_order_never_overrules_the_page():
    reading = read_typed(PAGE, lines=[ExpectedLine(name="Brie", quantity=7, unit_price=3)])

    assert (figures_of(reading), doubts_of(reading)) == (RIGHT, [])


@pytest.mark.parametrize("page", ["", "Dear customer,\nwe are closed on Monday.", "0.00\n0.00 0.00 0.00\nTotal 0.00"])
def test_a_page_that_is_no_invoice_says_so(page):
    assert "No invoice number was found." in read_typed(page).doubts


def test_a_page_of_jumbled_words_and_figures_is_read_without_a_crash():
    pieces = [
        *PAGE.split(),
        "x",
        "@",
        "2x",
        "-",
        "0",
        "0.00",
        "-3.00",
        "5%",
        "kg",
        "€",
        "Discount",
        "1,234",
        "999,999,999,999.99",
    ]
    for seed in range(100):
        random = Random(seed)
        rows = [random.choice((" ", "     ")).join(random.choices(pieces, k=random.randint(1, 6))) for _ in range(8)]
        read_typed("\n".join(rows), by_ocr=seed % 2)


def test_a_document_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_PAGE_SECONDS", -1)
    with pytest.raises(UnreadableError, match="too many figures"):
        read_typed(PAGE)
