import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from planning.invoices.reading import document
from planning.mailboxes.attachments import LOGO, NOTHING_ATTACHED, STATEMENT, contents_of, sender_and_subject
from tests.invoice_files import pdf, picture, ubl
from tests.planning.mailboxes.post import mail


def read(message):
    contents = contents_of(bytes(message))
    return [[file.name for file in files] for files in contents.invoices], dict(contents.skipped)


def test_a_file_is_judged_by_its_bytes_and_not_by_its_name():
    files = {"scan.dat": pdf("7"), "invoice.pdf": b"MZ\x90", "bills.zip": b"PK\x03\x04", "list.xml": b"<prices/>"}
    invoices, skipped = read(mail(files))
    assert invoices == [["scan.dat"]]
    assert "is not a PDF" in skipped["invoice.pdf"]
    assert "ZIP" in skipped["bills.zip"]
    assert "not an invoice" in skipped["list.xml"]


@pytest.mark.parametrize(
    ("title", "is_skipped"),
    [("STATEMENT OF ACCOUNT", True), ("Invoice", False), ("Invoice/Statement", False), ("Hill Meats", False)],
)
def test_a_statement_is_known_by_its_title_and_not_by_its_small_print(title, is_skipped):
    page = Canvas(file := io.BytesIO())
    for at, line in enumerate([title, "Invoice H-1 262.50", "Balance 262.50", "Check this against your statement"]):
        page.setFontSize(10 if at else 18)
        page.drawString(50, 780 - 30 * at, line)
    page.save()
    expected = ([], {"a.pdf": STATEMENT}) if is_skipped else ([["a.pdf"]], {})
    assert read(mail({"a.pdf": file.getvalue()})) == expected
    assert any("like a statement" in doubt for doubt in document.read([file.getvalue()]).doubts) is is_skipped


def test_a_photo_in_the_text_is_an_invoice_and_a_logo_or_a_banner_is_not():
    in_text = {"photo": picture(600, 800), "banner": picture(1200, 500), "sign": picture(700, 320)}
    invoices, skipped = read(mail({"logo": picture(200, 200, "PNG"), "gif": picture(9, 9, "GIF")}, in_text=in_text))
    assert invoices == [["photo"]]
    assert skipped == dict.fromkeys(("banner", "sign", "logo", "gif"), LOGO)


def test_an_advertisement_in_the_text_beside_a_pdf_is_not_an_invoice():
    assert read(mail({"a.pdf": pdf("7")}, in_text={"offer": picture(800, 600)})) == ([["a.pdf"]], {"offer": LOGO})


@pytest.mark.parametrize("as_a_file", [False, True])
def test_a_forwarded_message_gives_its_invoice(as_a_file):
    original = mail({"Rechnung März.pdf": pdf("7")})
    forward = mail({"original.eml": bytes(original)} if as_a_file else {})
    if not as_a_file:
        forward.add_attachment(original)
    assert read(forward) == ([["Rechnung März.pdf"]], {})


def test_each_e_invoice_takes_its_own_pdf_and_no_other():
    files = {"1.xml": ubl("A-71"), "2.xml": ubl("A-7"), "x.pdf": pdf("A 7"), "y.pdf": pdf("A-71"), "z.pdf": pdf("A-72")}
    assert read(mail(files))[0] == [["1.xml", "y.pdf"], ["2.xml", "x.pdf"], ["z.pdf"]]


def test_a_lone_pdf_of_another_invoice_is_not_lost_behind_an_e_invoice():
    assert read(mail({"a.xml": ubl("A-71"), "b.pdf": pdf("B-99")}))[0] == [["a.xml"], ["b.pdf"]]


def test_a_message_with_only_a_link_says_what_to_do():
    assert read(mail()) == ([], {"": NOTHING_ATTACHED})


def test_a_flood_of_files_or_of_nested_parts_is_cut_short():
    assert read(mail({f"{n}": b"%d" % n for n in range(60)}))[1][""] == "Only the first 50 of its 60 files were read."
    assert "nested too deeply" in read(b"Content-Type: message/rfc822\n\n" * 2000)[1][""]


@pytest.mark.parametrize(
    ("written", "subject"),
    [(b"=?utf-8?q?M=C3=A4rz?=", "März"), ("März".encode(), "März"), (b"=?none?q?a=FF?=", "=?none?q?a=FF?=")],
)
def test_a_subject_is_read_however_it_is_encoded(written, subject):
    assert sender_and_subject(b"Subject: " + written + b"\r\n\r\n") == ("", subject)
