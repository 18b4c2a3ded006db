"""Each package's columns, and the splitting of bills into files that it will take."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import TypedDict

from planning.books.exports.bills import Bill, Row, Waiting
from planning.books.models import Accounts, Package
from planning.branches.currency import padded
from planning.reports.table import as_text

XERO_ROWS = 500
QUICKBOOKS_ROWS, QUICKBOOKS_BILLS = 999, 100
XERO = (
    "*ContactName,EmailAddress,POAddressLine1,POAddressLine2,POAddressLine3,POAddressLine4,POCity,PORegion,"
    "POPostalCode,POCountry,*InvoiceNumber,*InvoiceDate,*DueDate,Total,InventoryItemCode,Description,*Quantity,"
    "*UnitAmount,*AccountCode,*TaxType,TaxAmount,TrackingName1,TrackingOption1,TrackingName2,TrackingOption2,Currency"
)
QUICKBOOKS = (
    "Bill no.,Supplier,Bill Date,Due Date,Location,Memo,Account,Line Description,Line Amount,Line Tax Code,"
    "Line Tax Amount"
)
CREDITS = "Credit note no.,Supplier,Date,Location,Memo,Account,Description,Amount,Tax Code,Tax Amount"
TO_VOID = "Supplier,Number,Date,Total,In export,Why it was taken back"

Cells = dict[str, str | Decimal]


class File(TypedDict):
    name: str
    about: str
    text: str


def files_of(accounts: Accounts, waiting: Waiting, number: int) -> list[File]:
    """In the order in which the bookkeeper should deal with them."""
    parts = []
    if waiting.to_void:
        parts.append(("to-void", "Taken back since they were exported: void these first", _to_void(waiting)))
    if accounts.package == Package.XERO:
        for bills in _split(waiting.bills, XERO_ROWS, XERO_ROWS):
            parts.append(("bills", "Bills and credit notes to import", _text(XERO, accounts, bills, _xero)))
    else:
        for bills in _split([bill for bill in waiting.bills if bill.total >= 0], QUICKBOOKS_ROWS, QUICKBOOKS_BILLS):
            parts.append(("bills", "Bills to import", _text(QUICKBOOKS, accounts, bills, _quickbooks)))
        if credits := [bill for bill in waiting.bills if bill.total < 0]:
            about = "Supplier credits to key in, since QuickBooks cannot import them"
            parts.append(("credits", about, _text(CREDITS, accounts, credits, _credit)))
    return [
        File(name=f"{accounts.package}-{number}-{place}-{name}.csv", about=about, text=text)
        for place, (name, about, text) in enumerate(parts, 1)
    ]


def _split(bills: Iterable[Bill], most_rows: int, most_bills: int) -> list[list[Bill]]:
    """A bill is never cut. An importer joins the rows of one number, so equal numbers go into different files."""
    files: list[dict[str, Bill]] = []
    for bill in bills:
        number = bill.number.casefold()
        with_room = (
            file
            for file in files
            if number not in file and len(file) < most_bills
            if sum(len(other.rows) for other in file.values()) + len(bill.rows) <= most_rows
        )
        if (file := next(with_room, None)) is None:
            files.append(file := {})
        file[number] = bill
    return [list(file.values()) for file in files]


def _xero(accounts: Accounts, bill: Bill, row: Row) -> Cells:
    return {
        "*ContactName": bill.supplier,
        "*InvoiceNumber": bill.number,
        "*InvoiceDate": bill.day,
        "*DueDate": bill.due,
        "Description": row.description,
        "*Quantity": "1",
        "*UnitAmount": row.net,
        "*AccountCode": row.account,
        "*TaxType": row.tax_name,
        "TaxAmount": row.tax,
        "TrackingName1": accounts.tracking,
        "TrackingOption1": accounts.location,
        "Currency": accounts.branch.currency,
    }


def _quickbooks(accounts: Accounts, bill: Bill, row: Row) -> Cells:
    cells = (bill.number, bill.supplier, bill.day, bill.due, accounts.location, _memo(bill))
    return _under(QUICKBOOKS, *cells, row.account, row.description, row.net, row.tax_name, row.tax)


def _credit(accounts: Accounts, bill: Bill, row: Row) -> Cells:
    """Positive, as the form for a supplier credit takes them."""
    cells = (bill.number, bill.supplier, bill.day, accounts.location, _memo(bill))
    return _under(CREDITS, *cells, row.account, row.description, -row.net, row.tax_name, -row.tax)


def _memo(bill: Bill) -> str:
    whole = " ".join(bill.invoice.number.split())
    return f"Its whole number is {whole}" if len(whole) > len(bill.number) else ""


def _to_void(waiting: Waiting) -> str:
    def rows() -> Iterator[Cells]:
        for gone in waiting.to_void:
            *names, amount = gone.as_sent
            yield _under(TO_VOID, *names, Decimal(amount), str(gone.export.number), gone.invoice.reversal.reason)

    return _csv(TO_VOID, rows())


def _under(headings: str, *cells: str | Decimal) -> Cells:
    return dict(zip(headings.split(","), cells, strict=True))


def _text(
    headings: str, accounts: Accounts, bills: Sequence[Bill], cells: Callable[[Accounts, Bill, Row], Cells]
) -> str:
    return _csv(headings, (cells(accounts, bill, row) for bill in bills for row in bill.rows))


def _csv(headings: str, rows: Iterable[Cells]) -> str:
    writer = csv.DictWriter(text := io.StringIO(), headings.split(","))
    writer.writeheader()
    for row in rows:
        writer.writerow({name: as_text(v) if isinstance(v, str) else f"{padded(v + 0):f}" for name, v in row.items()})
    return text.getvalue()
