"""The invoices in one message. A file is judged by its bytes, and neither text nor links are acted on."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from email.header import decode_header, make_header
from email.message import Message
from pathlib import PurePosixPath

from PIL import Image

from planning.invoices.reading import einvoices, files, pdfs
from planning.invoices.reading.result import UnreadableError
from planning.invoices.reading.statements import is_statement
from planning.invoices.reading.words import Word
from planning.invoices.services.intake import LONGEST_NAME, File, one_line

MOST_ATTACHMENTS = 50
DEEPEST_FORWARD = 5
# In pixels. A page that is smaller than this has no print that can be read.
LEAST_SHORT_SIDE, LEAST_LONG_SIDE = 300, 600
# A phone puts its photos in the text of a message too, so only what is smaller or wider than those is decoration.
LEAST_SHORT_SIDE_IN_TEXT, WIDEST_IN_TEXT = 480, 1.8
MAIL_HEADER = re.compile(rb"(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*)*?(?:From|MIME-Version):", re.IGNORECASE)
LOGO = "It looks like a logo or a signature."
STATEMENT = "It looks like a statement, which lists invoices. If it is a bill, upload it."
NOTHING_ATTACHED = "Nothing is attached. If it links to an invoice, download that and upload it."


@dataclass
class Contents:
    invoices: list[list[File]] = field(default_factory=list)
    """Each is one file, or an e-invoice with its PDF."""
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """A file's name and the reason. No name means the message as a whole."""


@dataclass(frozen=True)
class _Attachment:
    file: File
    is_in_text: bool


def sender_and_subject(headers: bytes) -> tuple[str, str]:
    message = _parse(headers)
    return _decoded(message.get("From", "")), _decoded(message.get("Subject", ""))


def contents_of(raw: bytes) -> Contents:
    contents = Contents()
    try:
        found = list({each.file.data: each for each in _attachments(_parse(raw), 0)}.values())
    except RecursionError:
        return Contents(skipped=[("", "Its parts are nested too deeply to open.")])
    kinds: dict[_Attachment, str] = {}
    for each in found[:MOST_ATTACHMENTS]:
        try:
            kinds[each] = _media_type(each.file.data)
        except UnreadableError as error:
            contents.skipped.append((each.file.name, str(error)))
    xmls, printed = ([each.file for each in kinds if kinds[each] == kind] for kind in (files.XML, files.PDF))
    pages = {pdf: _first_page(pdf) for pdf in printed}
    contents.skipped += [(pdf.name, STATEMENT) for pdf, words in pages.items() if is_statement(words)]
    texts = {pdf: " ".join(word.text for word in words) for pdf, words in pages.items() if not is_statement(words)}
    contents.invoices = _paired(xmls, texts)
    for each in (each for each in kinds if kinds[each].startswith("image/")):
        if _is_decoration(each, beside_documents=bool(xmls or printed)):
            contents.skipped.append((each.file.name, LOGO))
        else:
            contents.invoices.append([each.file])
    if len(found) > MOST_ATTACHMENTS:
        contents.skipped.append(("", f"Only the first {MOST_ATTACHMENTS} of its {len(found)} files were read."))
    if not found:
        contents.skipped.append(("", NOTHING_ATTACHED))
    return contents


def _parse(raw: bytes) -> Message:
    """The older policy takes a malformed header as it is, where the newer can raise."""
    return message_from_bytes(raw, policy=policy.compat32)


def _decoded(header: object) -> str:
    """Senders put raw UTF-8 in headers, and name character sets that do not exist."""
    try:
        parts = [(text, "utf-8" if code == "unknown-8bit" else code) for text, code in decode_header(header)]  # type: ignore[arg-type]
        return str(make_header(parts))
    except Exception:
        return str(header)


def _attachments(message: Message, depth: int) -> Iterator[_Attachment]:
    """`walk` goes into a forwarded message, unless it was attached as a plain file."""
    for part in message.walk():
        data = None if part.is_multipart() else part.get_payload(decode=True)
        if not isinstance(data, bytes):
            continue
        name = _name(part)
        if not name and part.get_content_maintype() == "text" and part.get_content_subtype() != "xml":
            continue
        if depth < DEEPEST_FORWARD and MAIL_HEADER.match(data[:32_000]):
            yield from _attachments(_parse(data), depth + 1)
        else:
            is_in_text = "Content-ID" in part and part.get_content_disposition() != "attachment"
            yield _Attachment(File(name or "a file with no name", data), is_in_text)


def _name(part: Message) -> str:
    with suppress(ValueError, TypeError):
        return one_line(_decoded(part.get_filename("")), LONGEST_NAME)
    return ""


def _media_type(data: bytes) -> str:
    if data.startswith(b"GIF8"):
        raise UnreadableError(LOGO)
    if data.startswith(b"PK\x03\x04"):
        raise UnreadableError("It is a ZIP or an Office file. If it holds an invoice, upload that as a PDF.")
    return files.check(data).media_type


def _is_decoration(picture: _Attachment, *, beside_documents: bool) -> bool:
    with Image.open(io.BytesIO(picture.file.data)) as opened:
        width, height = opened.size
    short, long = sorted((width, height))
    if short < LEAST_SHORT_SIDE or long < LEAST_LONG_SIDE:
        return True
    is_no_photo = short < LEAST_SHORT_SIDE_IN_TEXT or width > height * WIDEST_IN_TEXT
    return picture.is_in_text and (is_no_photo or (beside_documents and width >= height))


def _paired(xmls: list[File], printed: dict[File, str]) -> list[list[File]]:
    """A PDF goes with the e-invoice that it is named after, or whose number its first page prints."""
    left = dict(printed)
    invoices = {xml: [xml] for xml in xmls}

    def take(xml: File, candidates: list[File]) -> None:
        if candidates and len(invoices[xml]) == 1:
            invoices[xml].append(candidates[0])
            del left[candidates[0]]

    for xml in xmls:
        take(xml, [pdf for pdf in left if _stem(pdf) == _stem(xml)])
    for xml in xmls:
        if number := _number(xml):
            # A credit note prints its invoice's number too, so the name of the file is asked first.
            take(xml, [pdf for pdf in left if number.search(pdf.name)])
            take(xml, [pdf for pdf, text in left.items() if number.search(text)])
    if len(xmls) == len(printed) == 1:
        take(xmls[0], [pdf for pdf, text in left.items() if not text])
    return [*invoices.values(), *([pdf] for pdf in left)]


def _stem(file: File) -> str:
    return PurePosixPath(file.name).stem.casefold()


def _number(xml: File) -> re.Pattern[str] | None:
    """It is found however it is punctuated, but not inside a longer one."""
    with suppress(UnreadableError):
        if signs := re.findall(r"[^\W_]", (einvoices.read(xml.data).number or "")[:60]):
            return re.compile(r"(?<!\d)" + r"[\W_]?".join(signs) + r"(?!\d)", re.IGNORECASE)
    return None


def _first_page(pdf: File) -> list[Word]:
    with suppress(UnreadableError):
        return pdfs.words(pdf.data, 1)
    return []
