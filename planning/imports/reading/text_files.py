"""Separated text, in whatever encoding it was saved."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from charset_normalizer import from_bytes

from planning.imports.reading.findings import UnreadableError, quoted

NO_SPREADSHEET = "This is not a spreadsheet. Save it as CSV or xlsx."
SAMPLE_BYTES = 200_000
SAMPLE_ROWS = 200
SEPARATORS = ",;\t|"
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
LATIN = ("cp1252", "cp1250", "mac_roman", "cp850")
OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "cp950"]
# What a wrong code page makes of a word: a sign or a capital among small letters.
GARBLED = re.compile(
    r"[^\W\d_][^\w\s\x00-\x7f’´–—…”»®™°€£]|[^\w\s\x00-\x7f’´–—‘“„«¿¡€£][^\W\d_]|[a-z][À-ÞŠŽŸ³¹ƒˆ]|\ufffd"
)
BINARY = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def encoding_of(content: bytes) -> str:
    for mark, encoding in MARKS.items():
        if content.startswith(mark):
            return encoding
    head = content[:400]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4 > min(even, odd) * 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        if not content.isascii():
            content.decode()
    except UnicodeDecodeError as error:
        return _code_page(content[content.rfind(b"\n", 0, error.start) + 1 :][:SAMPLE_BYTES])
    return "utf-8"


def separator_of(content: bytes, encoding: str) -> str:
    """The one that cuts most rows into the same number of cells."""
    try:
        sample = content[:SAMPLE_BYTES].decode(encoding, errors="replace")
    except (LookupError, UnicodeError):
        raise UnreadableError(f"{quoted(encoding)} is not an encoding. Try utf-8 or cp1252.") from None
    if sample.lstrip().startswith(("%PDF", "<", "{")) or len(BINARY.findall(sample)) > 3 + len(sample) // 30:
        raise UnreadableError(NO_SPREADSHEET)
    if declared := re.match(r'"?sep=(.)', sample):
        return declared[1]

    def evenness(separator: str) -> tuple[int, int]:
        rows = islice(csv.reader(io.StringIO(sample[:100_000], newline=""), delimiter=separator), SAMPLE_ROWS)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(SEPARATORS, key=evenness)


def rows_of(stream: io.BytesIO, encoding: str, separator: str) -> Iterator[list[str]]:
    number = 0
    with io.TextIOWrapper(stream, encoding, newline="") as lines:
        try:
            for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
                number += 1
                yield row
        except csv.Error:
            raise UnreadableError(f"Row {number + 1} has a quotation mark that is not closed properly.") from None
        except UnicodeError:
            raise UnreadableError(f"The text is not {encoding} throughout. Save it as CSV UTF-8.") from None


def _code_page(sample: bytes) -> str:
    """Latin text has its accents one by one among plain letters, too few for a detector to go by."""
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(map(len, runs)) >= 2 * len(runs):
        words = b" ".join(re.findall(rb"[^\s,;\"]*[\x80-\xff][^\s,;\"]*", sample[:20_000]))
        if best := from_bytes(words, cp_isolation=OTHER_SCRIPTS).best():
            return best.encoding
    return min(LATIN, key=lambda page: len(GARBLED.findall(sample.decode(page, errors="replace"))))
