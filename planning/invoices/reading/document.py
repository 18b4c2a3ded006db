"""Read one invoice from its files: from XML where there is any, and otherwise from the words on its pages."""

from collections.abc import Sequence

from planning.invoices.reading import einvoices, pages, pdfs
from planning.invoices.reading.files import PDF, XML, check, check_pages
from planning.invoices.reading.result import Prior, Reading, Source, UnreadableError

_NOTHING_KNOWN = Prior()


def read(files: Sequence[bytes], prior: Prior = _NOTHING_KNOWN) -> Reading:
    """Several files are the pages of one invoice, in order. Raises UnreadableError."""
    if not files:
        raise UnreadableError("There is no file to read.")
    checked = [(data, check(data)) for data in files]
    check_pages(sum(facts.pages for _, facts in checked))
    words = []
    for data, facts in checked:
        if facts.media_type == XML:
            return einvoices.read(data)
        if facts.media_type == PDF:
            for xml in pdfs.attached_xml(data):
                try:
                    return einvoices.read(xml)
                except einvoices.NotAnInvoiceError:
                    continue
            words += [pdfs.words(data, page) for page in range(1, facts.pages + 1)]
    if not any(words):
        return Reading(source=Source.NOT_READ, doubts=("This picture has not been read.",))
    return pages.read(words, prior, Source.TEXT)
