"""`restock invoice read`: the reader alone, with no restaurant, no database and no Django."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

from planning.invoices.reading import document, limits
from planning.invoices.reading.result import Reading, Source, UnreadableError

NOT_READ, REFUSED = 1, 2
_SOURCES = {Source.XML: "its XML", Source.TEXT: "its text", Source.OCR: "a picture"}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="restock invoice",
        description="Read a supplier's invoice and print its figures, with any doubts. Nothing is stored.",
        epilog="The exit status is 2 if a file is refused, and 1 for a picture where OCR is not installed.",
    )
    parser.add_argument("action", choices=["read"])
    parser.add_argument("files", metavar="FILE", type=Path, nargs="+", help="a PDF, XML or picture; several are pages")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    options = parser.parse_args(arguments)
    try:
        reading = document.read([_contents(path) for path in options.files])
    except UnreadableError as error:
        if options.json:
            print(json.dumps({"error": str(error), "doubts": [str(error)]}))
        else:
            print(error, file=sys.stderr)
        return REFUSED
    if options.json:
        print(json.dumps(reading.model_dump(mode="json") | {"doubts": _doubts(reading)}))
    else:
        # A document's text must not be able to send commands to the terminal.
        print("".join(letter for letter in "\n".join(_report(reading)) if letter.isprintable() or letter == "\n"))
    return NOT_READ if reading.source is Source.NOT_READ else 0


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limits.MOST_BYTES + 1)
    except OSError as error:
        raise UnreadableError(f"Cannot read {path}: {error.strerror}.") from error


def _doubts(reading: Reading) -> list[str]:
    return [
        *reading.doubts,
        *(
            f"Line {at}{f', {line.description}' if line.description else ''}: {doubt}"
            for at, line in enumerate(reading.lines, 1)
            for doubt in line.doubts
        ),
    ]


def _report(reading: Reading) -> Iterator[str]:
    if reading.source is not Source.NOT_READ:
        title = [
            "Credit note" if reading.is_credit else "Invoice",
            reading.number,
            reading.supplier and f"from {reading.supplier}",
            f"of {reading.date}" if reading.date else "",
        ]
        yield f"{' '.join(filter(None, title))}, read from {_SOURCES[reading.source]}\n"
        yield _table(reading) + "\n"
    yield from [f"Doubt: {doubt}" for doubt in _doubts(reading)] or ["No doubts."]


def _table(reading: Reading) -> str:
    rows: list[list[object]] = [
        [line.code, line.description, line.quantity, line.unit, line.unit_price, line.amount]
        for line in (*reading.lines, *reading.adjustments)
    ]
    included = ", included" if reading.lines_include_tax else ""
    sums = [("Tax" + ("" if tax.rate is None else f" at {tax.rate}%") + included, tax.amount) for tax in reading.taxes]
    rows += [["", label, "", "", "", amount] for label, amount in (*sums, (f"Total {reading.currency}", reading.total))]
    headings = ["Code", "Description", "Quantity", "Unit", "Price", "Amount"]
    return tabulate(rows, headings, disable_numparse=True, colalign=["left", "left", "right", "left", "right", "right"])
