"""Tables as CSV files to download."""

import csv
from collections.abc import Iterable, Sequence

from django.http import HttpResponse

from planning.reports.table import Cell, Column
from restock.web.reports.cells import filed


def attachment(name: str, text: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(text, content_type="text/csv; charset=utf-8", headers=headers)


def spreadsheet(name: str, rows: Iterable[Iterable[str]]) -> HttpResponse:
    """The cells have been through `filed`."""
    # Without the byte order mark, Excel does not read the file as UTF-8.
    response = attachment(name, "\N{BYTE ORDER MARK}")
    csv.writer(response).writerows(rows)
    return response


def table_file(name: str, columns: Sequence[Column], rows: Iterable[Sequence[Cell]], currency: str) -> HttpResponse:
    units = {"money": f" ({currency})", "price": f" ({currency})", "percent": " (%)"}
    headings = [column.label + units.get(column.kind, "") for column in columns]
    cells = ([filed(cell, column.kind) for column, cell in zip(columns, row, strict=True)] for row in rows)
    return spreadsheet(name, [headings, *cells])
