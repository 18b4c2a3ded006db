"""Kinds of file, their limits, and the way from a file to its words."""

import io
import subprocess
from decimal import Decimal
from random import Random

import pytest
from PIL import Image

from benchmarks.invoices import bills, photos, scoring
from benchmarks.invoices.layouts import LAYOUTS
from planning.invoices.reading import document, files, limits, ocr
from planning.invoices.reading.files import FileFacts
from planning.invoices.reading.result import Source, UnreadableError
from tests.typed_pages import doubts_of, figures_of, pdf_of, words_of

PAGE = """
Hill Farm Ltd, 4 Mill Lane, Leeds
Invoice no: 4471   Date: 14/03/2026
Item                               Qty    Price     Amount
Brie de Meaux, whole wheel           3     7.00      21.00
Feta in brine, barrel aged           1     5.50       5.50
Total                                                26.50
"""
RIGHT = (["3 = 21.00", "1 = 5.50"], Decimal("26.50"), [])


def summary(reading):
    return figures_of(reading), reading.total, doubts_of(reading)


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def blank(kind, size=(40, 20), **options):
    return saved(Image.new("L", size, "white"), kind, **options)


def tiff(pages):
    return blank("TIFF", save_all=True, append_images=[Image.new("L", (8, 8))] * (pages - 1))


def seeing(*pages, tilt=0.0):
    """Stands in for OCR. The rows tilt more and more down the page, as they do in perspective."""
    waiting = list(pages)

    def corners(word):
        places = ((word.left, word.top), (word.right, word.top), (word.right, word.bottom), (word.left, word.bottom))
        return [(x + y * tilt, y + x * tilt * (0.5 + y / 180)) for x, y in places]

    return lambda _: [ocr.Phrase(corners=corners(w), words=[(w.text, 0, 1, 0.99)]) for w in words_of(waiting.pop(0))]


def test_a_file_is_known_by_its_first_bytes():
    assert files.check(pdf_of("a", "b")) == FileFacts("application/pdf", 2)
    assert files.check(tiff(3)) == FileFacts("image/tiff", 3)
    for kind in ("JPEG", "PNG", "WEBP"):
        assert files.check(blank(kind)) == FileFacts(f"image/{kind.lower()}", 1)


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: b"", "empty"),
        (lambda: b"PK\x03\x04", "not a PDF"),
        (lambda: b"\0\0\0\x18ftypheic", "Save it as a JPEG"),
        (lambda: b"%PDF-1.7 and no more", "damaged"),
        (lambda: b"\xff\xd8\xff and no more", "damaged"),
        (lambda: pdf_of(PAGE, encrypt="secret"), "needs a password"),
        (lambda: b"%PDF-".ljust(limits.MOST_BYTES + 1), "larger than 20 MB"),
        (lambda: pdf_of(*"x" * 21), "more than 20 pages"),
        (lambda: tiff(21), "more than 20 pages"),
        (lambda: saved(Image.new("1", (8100, 8100)), "PNG"), "more than 65 megapixels"),
    ],
)
def test_a_file_past_the_limits_is_refused_with_its_cause(make, why):
    with pytest.raises(UnreadableError, match=why):
        files.check(make())


def test_the_limit_on_pages_is_for_all_the_files_together():
    with pytest.raises(UnreadableError, match="more than 20 pages"):
        document.read([tiff(11), tiff(10)])


def test_a_page_with_too_much_text_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_CHARACTERS", 100)
    with pytest.raises(UnreadableError, match="Page 1 has more than 100 characters"):
        document.read([pdf_of(PAGE)])


def test_a_scan_inside_a_pdf_has_the_same_limit_on_pixels(monkeypatch):
    monkeypatch.setattr(limits, "MOST_PIXELS", 100)
    with pytest.raises(UnreadableError, match="megapixels"):
        files.page_picture(blank("PDF"), 1)


def test_a_picture_that_is_cut_short_is_refused_when_it_is_drawn():
    with pytest.raises(UnreadableError, match="damaged"):
        files.page_picture(saved(Image.effect_noise((200, 200), 50), "JPEG")[:2000], 1)


def test_a_photo_is_shown_upright_and_without_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A phone"

    shown = Image.open(io.BytesIO(files.page_picture(blank("JPEG", exif=exif), 1)))

    assert (shown.format, shown.size, dict(shown.getexif())) == ("JPEG", (20, 40), {})


@pytest.mark.parametrize(("mode", "colour", "grey"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32768, 128), ("1", 1, 255)])
def test_any_kind_of_scan_keeps_its_shades(mode, colour, grey):
    assert files.draw(saved(Image.new(mode, (90, 90), colour), "PNG"), 1, 30).getpixel((1, 1)) == (grey,) * 3


def test_there_is_no_page_past_the_last():
    with pytest.raises(UnreadableError, match="no page 2"):
        files.page_picture(pdf_of(PAGE), 2)


@pytest.mark.parametrize("turned", [0, 90, 180, 270])
def test_a_pdf_is_read_whichever_way_its_text_runs(turned):
    reading = document.read([pdf_of(PAGE, turned=turned)])

    assert (reading.source, reading.number, summary(reading)) == (Source.TEXT, "4471", RIGHT)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_of_the_benchmarks_layouts_is_read(layout):
    terms, draw = LAYOUTS[layout]
    bill = bills.make(terms, Random(1))

    counts = scoring.score(bill, document.read([draw(bill)], scoring.prior_of(bill, bill.lines)))

    assert (counts["matched"], counts["headers"]) == (len(bill.lines), 1)
    assert counts["missed"] == counts["false flags"] == counts["false alarms"] == 0


def test_several_photos_are_the_pages_of_one_invoice():
    first, second = PAGE.split("Feta")

    reading = document.read([blank("JPEG"), blank("PNG")], recognise=seeing(first, f"Feta{second}"))

    assert (reading.source, summary(reading)) == (Source.OCR, RIGHT)
    assert [line.page for line in reading.lines] == [1, 2]


def test_rows_in_perspective_are_levelled():
    assert summary(document.read([blank("JPEG")], recognise=seeing(PAGE, tilt=0.025))) == RIGHT


def test_a_scan_inside_a_pdf_goes_to_ocr_and_a_blank_page_does_not():
    assert summary(document.read([blank("PDF"), pdf_of("")], recognise=seeing(PAGE))) == RIGHT


def test_without_ocr_a_picture_is_not_read_and_says_how_to_add_it(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)

    alone, after_text = document.read([blank("JPEG")]), document.read([pdf_of(PAGE), blank("JPEG")])

    assert (alone.source, alone.doubts) == (Source.NOT_READ, (ocr.HOW_TO_ADD,))
    assert (after_text.source, after_text.doubts) == (Source.TEXT, (f"Page 2 is a picture. {ocr.HOW_TO_ADD}",))


@pytest.mark.parametrize(
    ("failure", "why"),
    [
        (subprocess.TimeoutExpired("ocr", 1), "not read in 180 seconds"),
        (subprocess.CalledProcessError(-9, "ocr", b"", b""), "memory"),
    ],
)
def test_ocr_has_a_time_limit_and_no_telemetry_and_its_failures_are_explained(monkeypatch, failure, why):
    def run(_, *, env, timeout, **__):
        assert (env["ORT_DISABLE_TELEMETRY"], timeout) == ("1", limits.MOST_OCR_SECONDS)
        raise failure

    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    monkeypatch.setattr(subprocess, "run", run)
    with pytest.raises(UnreadableError, match=why):
        ocr.recognise(Image.new("L", (8, 8)))


@pytest.mark.slow
@pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
def test_a_shadowed_photo_on_its_side_is_read_and_nothing_is_left_at_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    photo = Image.open(io.BytesIO(photos.photograph(pdf_of(PAGE), 1, Random(1))))

    reading = document.read([saved(photo.rotate(90, expand=True), "JPEG")])

    assert (reading.source, reading.number, summary(reading)) == (Source.OCR, "4471", RIGHT)
    assert list(tmp_path.iterdir()) == []
