"""Excel workbooks. They are measured before they are opened, since a small one can unpack to any size."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from planning.imports.reading import limits
from planning.imports.reading.findings import UnreadableError
from planning.imports.reading.text_files import NO_SPREADSHEET

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DAMAGED = "The workbook is damaged or has a password. Open it and save it again as xlsx or CSV."
TOO_LARGE = "The workbook holds too much once unpacked. Save the one sheet as CSV, or split it into shorter periods."
# Cells that only carry a style close themselves, and take no room.
FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'][^>/]*>""")
MOST_PARTS = 2000
# Real sheets shrink about tenfold.
MOST_SHRINKAGE = 200


class Workbook:
    def __init__(self, content: bytes) -> None:
        try:
            if content.startswith(XLSX):
                _measure(content)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
            raise UnreadableError(DAMAGED) from None
        self.names = [
            sheet.name
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        if len(self.names) > limits.MOST_SHEETS:
            raise UnreadableError(f"The workbook has over {limits.MOST_SHEETS} sheets. Save the one you need as CSV.")

    def open(self, name: str) -> tuple[Iterator[Sequence[object]], int]:
        """The sheet's rows, and how many there are."""
        try:
            sheet = self._book.get_sheet_by_name(name)
        except CalamineError:
            raise UnreadableError(DAMAGED) from None
        return (sheet.iter_rows(), sheet.end[0] + 1) if sheet.end else (iter(()), 1)


def _measure(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        unpacked = sum(part.file_size for part in parts)
        allowed = min(limits.MOST_UNPACKED_BYTES, MOST_SHRINKAGE * len(content) + limits.MEGABYTE)
        if unpacked > allowed or len(parts) > MOST_PARTS:
            raise UnreadableError(TOO_LARGE)
        if "xl/workbook.xml" not in archive.namelist():
            raise UnreadableError(NO_SPREADSHEET)
        for part in parts:
            # Reading a part to its end also proves that it is no larger than it says.
            with archive.open(part) as stream:
                if _cells_spanned(stream) > limits.MOST_CELLS:
                    raise UnreadableError(TOO_LARGE)


def _cells_spanned(stream: IO[bytes]) -> int:
    """A sheet is held as one rectangle, so a single far-off cell costs as much as a full sheet."""
    rows, columns, tail = 0, set[bytes](), b""
    while chunk := stream.read(limits.MEGABYTE):
        if cells := FILLED_CELL.findall(tail + chunk):
            letters, numbers = zip(*cells, strict=True)
            columns.update(letters)
            rows = max(rows, *map(int, set(numbers)))
        tail = chunk[-200:]
    return rows * max(map(_column_number, columns), default=0)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
