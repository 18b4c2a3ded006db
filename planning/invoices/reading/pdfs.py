"""Everything that is asked of PDFium: a PDF's pages, its attached XML, its words, and a picture of a page."""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice

import pypdfium2 as pdfium
from PIL import Image

from planning.invoices.reading import limits
from planning.invoices.reading.result import UnreadableError
from planning.invoices.reading.words import Word

# PDFium is not safe to call from two threads, even on different documents.
_ONE_AT_A_TIME = threading.Lock()
_MOST_ATTACHMENTS = 10
_MANY_SHAPES = 60
_SLIP = 4.5
"""A page that is this many times as long as it is wide is a till slip."""
_WORD_GAP = 0.2
"""Letters further apart than this share of their height are in different words."""


@contextmanager
def _opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with _ONE_AT_A_TIME:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                yield document
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise UnreadableError("This PDF needs a password. Save a copy without one, and add that.") from error
            raise UnreadableError("This PDF is damaged, and cannot be opened. Ask for it again.") from error


def count_pages(data: bytes) -> int:
    with _opened(data) as document:
        return len(document)


def attached_xml(data: bytes) -> list[bytes]:
    with _opened(data) as document:
        attachments = map(document.get_attachment, range(min(document.count_attachments(), _MOST_ATTACHMENTS)))
        return [_contents(each) for each in attachments if each.get_name().lower().endswith(".xml")]


def _contents(attachment: pdfium.PdfAttachment) -> bytes:
    size = ctypes.c_ulong()
    pdfium.raw.FPDFAttachment_GetFile(attachment, None, 0, size)
    if size.value > limits.MOST_BYTES:
        raise UnreadableError(
            f"The XML in this PDF is larger than {limits.MOST_BYTES // limits.MEGABYTE} MB, which is the limit."
        )
    return bytes(attachment.get_data()) if size.value else b""


def draw(data: bytes, page: int, longest_side: int) -> Image.Image:
    """Pages are numbered from 1. A long slip is drawn longer than asked, so that it is wide enough to read."""
    with _opened(data) as document:
        sheet = document[page - 1]
        for image in sheet.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
            if math.prod(image.get_px_size()) > limits.MOST_PIXELS:
                raise UnreadableError(limits.TOO_MANY_PIXELS)
        short, long = sorted(sheet.get_size())
        scale = longest_side / max(min(long, _SLIP * short), long / _SLIP, 1)
        picture: Image.Image = sheet.render(scale=scale).to_pil()
        return picture.convert("RGB")


def has_drawing(data: bytes, page: int) -> bool:
    """Whether there is a picture on the page, or so many shapes that they may be letters drawn as outlines."""
    with _opened(data) as document:
        kinds = [each.type for each in islice(document[page - 1].get_objects(), _MANY_SHAPES)]
        return pdfium.raw.FPDF_PAGEOBJ_IMAGE in kinds or len(kinds) == _MANY_SHAPES


def words(data: bytes, page: int) -> list[Word]:
    """The page is turned so that most of its letters stand upright, and letters at any other angle are left out."""
    with _opened(data) as document:
        text = document[page - 1].get_textpage()
        if text.count_chars() > limits.MOST_CHARACTERS:
            raise UnreadableError(
                f"Page {page} has more than {limits.MOST_CHARACTERS:,} characters, which is the limit."
            )
        by_angle: dict[int, list[Word]] = {}
        angle = 0
        for index in range(text.count_chars()):
            code = pdfium.raw.FPDFText_GetUnicode(text, index)
            letter = chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else " "
            if pdfium.raw.FPDFText_IsHyphen(text, index) == 1:
                letter = "-"
            matrix = pdfium.raw.FS_MATRIX()
            pdfium.raw.FPDFText_GetMatrix(text, index, matrix)
            # A space that PDFium has inferred has no angle of its own.
            if not pdfium.raw.FPDFText_IsGenerated(text, index):
                angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 10) * 10 % 360
            if angle % 90 == 0:
                by_angle.setdefault(angle, []).append(_upright(letter, text.get_charbox(index, loose=True), angle))
    return _join(max(by_angle.values(), key=len, default=[]))


def _upright(letter: str, box: tuple[float, float, float, float], angle: int) -> Word:
    left, bottom, right, top = box
    for _ in range(angle // 90):
        left, bottom, right, top = bottom, -right, top, -left
    return Word(letter, left, -top, right, -bottom)


def _join(letters: list[Word]) -> list[Word]:
    found: list[Word] = []
    in_word = False
    for letter in letters:
        if letter.text.isspace() or not letter.text.isprintable() or letter.height <= 0:
            in_word = False
            continue
        last = found[-1] if in_word else None
        if (
            last
            and abs(letter.middle - last.middle) < letter.height / 3
            and -letter.height < letter.left - last.right < letter.height * _WORD_GAP
        ):
            found[-1] = last.joined(letter)
        else:
            found.append(letter)
        in_word = True
    return found
