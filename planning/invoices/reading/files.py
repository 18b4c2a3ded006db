"""What kind of file this is, whether it is within the limits, and what its pages look like.

The kind is judged by the first bytes, since names and senders' labels are often wrong.
"""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from PIL import Image, ImageOps

from planning.invoices.reading import einvoices, limits, pdfs
from planning.invoices.reading.result import UnreadableError

PDF = "application/pdf"
XML = "application/xml"
_PICTURES = {
    b"\xff\xd8\xff": "image/jpeg",
    b"\x89PNG\r\n\x1a\n": "image/png",
    b"II*\0": "image/tiff",
    b"MM\0*": "image/tiff",
}
_SHOWN_SIDE = 2000


@dataclass(frozen=True)
class FileFacts:
    media_type: str
    pages: int
    """0 for an e-invoice that is only XML, which has nothing to show."""


def check(data: bytes) -> FileFacts:
    """Raise UnreadableError for a file that is of no known kind or is past a limit. No picture is decoded."""
    if not data:
        raise UnreadableError("This file is empty.")
    if len(data) > limits.MOST_BYTES:
        raise UnreadableError(
            f"This file is larger than {limits.MOST_BYTES // limits.MEGABYTE} MB, which is the limit."
        )
    media_type = _media_type(data)
    if media_type == XML:
        einvoices.parse(data)
        return FileFacts(XML, 0)
    pages = pdfs.count_pages(data) if media_type == PDF else _count_frames(data)
    check_pages(pages)
    return FileFacts(media_type, pages)


def check_pages(pages: int) -> None:
    if pages > limits.MOST_PAGES:
        raise UnreadableError(f"This document has more than {limits.MOST_PAGES} pages, which is the limit.")


def page_picture(data: bytes, page: int) -> bytes:
    """A JPEG of the page, which is numbered from 1. It carries no metadata, such as where a photo was taken."""
    jpeg = io.BytesIO()
    picture = draw(data, page, _SHOWN_SIDE)
    picture.info.clear()
    picture.save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()


def draw(data: bytes, page: int, side: int) -> Image.Image:
    """The page on white, turned as the camera says, with no more pixels than a square of that side.

    The limit is on the area, so that a long till slip stays wide enough to read.
    """
    facts = check(data)
    if not 1 <= page <= facts.pages:
        raise UnreadableError(f"This document has no page {page}.")
    if facts.media_type == PDF:
        return pdfs.draw(data, page, side)
    with _opened(data) as opened:
        opened.seek(page - 1)
        scale = min(1, side / (opened.width * opened.height) ** 0.5, 8 * side / max(opened.size))
        opened.thumbnail((max(1, round(opened.width * scale)), max(1, round(opened.height * scale))))
        picture = ImageOps.exif_transpose(opened)
        if picture.mode.startswith("I"):  # Sixteen bits of grey would be cut off at white.
            picture = picture.convert("I").point(lambda grey: grey * (1 / 256))
        if picture.has_transparency_data:
            picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
        return picture.convert("RGB")


def _media_type(data: bytes) -> str:
    for start, media_type in _PICTURES.items():
        if data.startswith(start):
            return media_type
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return "image/webp"
    if data[:1024].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        return XML
    if b"%PDF-" in data[:1024]:
        return PDF
    if data[4:8] == b"ftyp" and data[8:12] in (b"heic", b"heix", b"mif1"):
        raise UnreadableError("This photo is in the HEIC format. Save it as a JPEG, and add that.")
    raise UnreadableError("This file is not a PDF, an e-invoice in XML, or a JPEG, PNG, WebP or TIFF picture.")


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "WEBP", "TIFF")) as picture:
            yield picture
    except Image.DecompressionBombError as error:
        raise UnreadableError(limits.TOO_MANY_PIXELS) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, struct.error) as error:
        raise UnreadableError("This picture is damaged, and cannot be opened. Take it again.") from error


def _count_frames(data: bytes) -> int:
    """Only a TIFF has pages. The further frames of other pictures are previews or animation."""
    with _opened(data) as picture:
        for frames in range(1, limits.MOST_PAGES + 2):
            if picture.width * picture.height > limits.MOST_PIXELS:
                raise UnreadableError(limits.TOO_MANY_PIXELS)
            if picture.format != "TIFF":
                break
            try:
                picture.seek(frames)
            except EOFError:
                break
        return frames
