"""Read one invoice from its files: from XML where there is any, then from a PDF's own text, and last by OCR."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from PIL import Image

from planning.invoices.reading import einvoices, levelling, ocr, pdfs
from planning.invoices.reading.files import PDF, XML, FileFacts, check, check_pages, draw
from planning.invoices.reading.pages import reader
from planning.invoices.reading.result import Line, Prior, Reading, Source, UnreadableError
from planning.invoices.reading.words import Word

Recognise = Callable[[Image.Image], Sequence[ocr.Phrase]]
Checked = Sequence[tuple[bytes, FileFacts]]

_NOTHING_KNOWN = Prior()
_OCR_SIDE = 3000
_FEWEST_WORDS = 12
"""A scanned page may carry a few words of text, such as the name of the app that scanned it."""


def read(files: Sequence[bytes], prior: Prior = _NOTHING_KNOWN, *, recognise: Recognise | None = None) -> Reading:
    """Several files are the pages of one invoice, in order. Raises UnreadableError.

    `recognise` stands in for OCR, for a caller that has kept its results.
    """
    if not files:
        raise UnreadableError("There is no file to read.")
    checked = [(data, check(data)) for data in files]
    check_pages(sum(facts.pages for _, facts in checked))
    exact = _einvoice(checked)
    if exact and (exact.lines or not any(facts.pages for _, facts in checked)):
        return _with_sums_checked(exact)
    seen = _from_pages(checked, prior, recognise or (ocr.recognise if ocr.is_installed() else None))
    return _with_sums_checked(_with_lines_of(exact, seen)) if exact else seen


def _einvoice(checked: Checked) -> Reading | None:
    for data, facts in checked:
        if facts.media_type == XML:
            return einvoices.read(data)
        for xml in pdfs.attached_xml(data) if facts.media_type == PDF else ():
            try:
                return einvoices.read(xml)
            except einvoices.NotAnInvoiceError:
                continue
    return None


def _from_pages(checked: Checked, prior: Prior, recognise: Recognise | None) -> Reading:
    pages = [(data, page, facts.media_type) for data, facts in checked for page in range(1, facts.pages + 1)]
    texts = [pdfs.words(data, page) if media_type == PDF else [] for data, page, media_type in pages]
    scanned = [
        at
        for at, (data, page, media_type) in enumerate(pages)
        if media_type != PDF or (len(texts[at]) < _FEWEST_WORDS and pdfs.has_drawing(data, page))
    ]
    if not scanned or (recognise is None and len(scanned) < len(pages)):
        reading = reader.read(texts, prior, Source.TEXT)
        if scanned:
            unread = f"Page {scanned[0] + 1} is a picture. {ocr.HOW_TO_ADD}"
            return reading.model_copy(update={"doubts": (unread, *reading.doubts)})
        if recognise is None or reading.lines or reading.total is not None:
            return reading
        # The text may be only a stamp or a mail's heading over a scan.
        is_garbled = _is_garbled(texts)
        scanned = [at for at, (data, page, _) in enumerate(pages) if is_garbled or pdfs.has_drawing(data, page)]
        if not scanned:
            return reading
    if recognise is None:
        return Reading(source=Source.NOT_READ, doubts=(ocr.HOW_TO_ADD,))
    for at in scanned:
        data, page, _ = pages[at]
        texts[at] = levelling.words(recognise(draw(data, page, _OCR_SIDE)))
    return reader.read(texts, prior, Source.OCR)


def _is_garbled(texts: Sequence[Sequence[Word]]) -> bool:
    """Some PDFs do not say which letters their fonts draw, and their text is then a run of other signs."""
    letters = "".join(word.text for page in texts for word in page)
    return 2 * sum(letter.isalnum() for letter in letters) < len(letters)


def _with_lines_of(exact: Reading, seen: Reading) -> Reading:
    """The smallest profiles of Factur-X have totals and no lines."""
    lines, adjustments = seen.lines, exact.adjustments or seen.adjustments
    if exact.total and seen.total == -exact.total:
        lines, adjustments = tuple(map(_negated, lines)), exact.adjustments or tuple(map(_negated, seen.adjustments))
    update = {
        "source": seen.source if lines else exact.source,
        "lines": lines,
        "adjustments": adjustments,
        "lines_include_tax": seen.lines_include_tax,
        "taxes": exact.taxes or (seen.taxes if seen.total == exact.total else ()),
        "due": exact.due or seen.due,
    }
    return exact.model_copy(update=update)


def _negated(line: Line) -> Line:
    return line.model_copy(update={"amount": -line.amount, "quantity": line.quantity and abs(line.quantity)})


def _with_sums_checked(reading: Reading) -> Reading:
    """An e-invoice's figures are exact, but the sender's program may have added them wrongly."""
    doubts = []
    added = sum((line.amount for line in (*reading.lines, *reading.adjustments)), Decimal(0))
    wanted = reading.total if reading.lines_include_tax else reading.net
    tax = sum(each.amount for each in reading.taxes)
    if not reading.lines:
        doubts.append("This e-invoice gives no lines.")
    elif wanted is not None and added != wanted:
        doubts.append(f"The lines add up to {added}, but the invoice says {wanted}.")
    if reading.total is None:
        doubts.append("This e-invoice gives no total.")
    elif reading.taxes and reading.net is not None and reading.net + tax != reading.total:
        doubts.append(f"The net and the tax add up to {reading.net + tax}, but the total is {reading.total}.")
    if reading.date is None:
        doubts.append("No date was found.")
    return reading.model_copy(update={"doubts": tuple(doubts)})
