from dataclasses import replace

import pytest
from django.urls import reverse

from planning.books.exports.bills import Waiting, tax_keys
from planning.books.exports.layouts import files_of
from planning.books.models import Package
from planning.books.services.exporting import export_bills, take_back_export
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.services import edit_branch
from planning.invoices.services.taking_back import take_back_invoice
from tests.planning.books.cafe import APRIL, MARCH, Cafe, book, march, rows_of

pytestmark = pytest.mark.django_db


def bill(k, number, day=MARCH.first, supplier=None):
    return book(k, supplier or k.grocer, number, day, (k.kilo.ingredient, "Veg", 5, 10))


def numbers(export):
    columns = ("*InvoiceNumber", "Bill no.", "Number")
    return [[next(row[c] for c in columns if c in row) for row in rows_of(file["text"])] for file in export.files_json]


def test_a_bill_goes_once_and_a_late_one_goes_with_the_next_month():
    k = Cafe()
    k.accounts(first_day=march(5))
    for number, day in (("old", march(4)), ("1", march(10)), ("2", APRIL.first)):
        bill(k, number, day)
    asked = {**k.as_manager, "package": Package.XERO, "until": MARCH.last, "key": "once"}
    assert numbers(first := export_bills(**asked)) == [["1"]]
    assert export_bills(**asked) == first
    with pytest.raises(ConflictError):
        export_bills(**asked | {"until": APRIL.last})
    with pytest.raises(RefusedError, match="has gone to Xero already"):
        k.export()
    bill(k, "late", march(30))
    assert numbers(k.export(month=APRIL)) == [["late", "2"]]


def test_an_export_that_was_never_imported_is_taken_back_and_its_bills_go_again():
    k = Cafe()
    k.accounts()
    bill(k, "1")
    take_back_export(actor=k.manager, export=k.export())
    assert numbers(k.export()) == [["1"]]


def test_the_bookkeeper_is_told_once_of_an_exported_bill_that_is_taken_back(client):
    k = Cafe()
    k.accounts(supplier_names={str(k.grocer.pk): "Grocer Ltd"})
    invoice = bill(k, "1")
    first = k.export()
    k.accounts(supplier_names={})
    take_back_invoice(actor=k.manager, invoice=invoice, reason="Not ours")
    client.force_login(k.auditor)
    assert "went in export 1" in client.get(reverse("books-exports")).text
    [file] = k.export().files_json
    assert file["text"].splitlines()[1] == "Grocer Ltd,1,01/03/2026,10.00,1,Not ours"
    assert "went in export 1" not in client.get(reverse("books-exports")).text
    assert client.get(reverse("books-export-file", args=[1, 1])).text == first.files_json[0]["text"]


def test_nothing_goes_until_its_account_and_its_tax_have_names():
    k = Cafe()
    book(k, k.grocer, "1", march(10), (k.kilo, "Veg", 5, 10, "7.5"), taxes={"7.5": "0.75"})
    with pytest.raises(RefusedError, match="must first say"):
        k.export()
    k.accounts(codes={})
    with pytest.raises(RefusedError, match=r"an account for “Food”, a name for “Tax at 7.5%”"):
        k.export()
    assert not k.branch.exports.exists()


def test_tax_that_is_not_reclaimed_goes_into_the_amount_and_quickbooks_may_then_have_no_tax_codes():
    k = Cafe(reclaims_tax=False)
    book(k, k.grocer, "1", march(10), (k.kilo, "Veg", 5, 10, 8), taxes={8: "0.80"})
    k.accounts(Package.QUICKBOOKS, tax_names={})
    [row] = rows_of(k.export(Package.QUICKBOOKS).files_json[0]["text"])
    assert (row["Line Amount"], row["Line Tax Code"], row["Line Tax Amount"]) == ("10.80", "", "0.00")


@pytest.mark.parametrize("reclaimed_in_march", [True, False])
def test_a_closed_months_bills_go_by_its_own_tax_setting(reclaimed_in_march):
    k = Cafe(reclaims_tax=reclaimed_in_march)
    k.close(MARCH)
    edit_branch(actor=k.owner, branch=k.branch, reclaims_tax=not reclaimed_in_march)
    k.branch.refresh_from_db()
    for number, day in (("March", march(31)), ("April", APRIL.first)):
        book(k, k.grocer, number, day, (k.kilo, "Veg", 5, 10, 8), taxes={8: "0.80"})
    assert tax_keys(k.branch) == ["none", "8"]
    k.accounts(tax_names={"none": "No VAT", "8": "VAT"})
    rows = rows_of(k.export(month=APRIL).files_json[0]["text"])
    apart, within = ("10.00", "VAT", "0.80"), ("10.80", "No VAT", "0.00")
    expected = [apart, within] if reclaimed_in_march else [within, apart]
    assert [(row["*UnitAmount"], row["*TaxType"], row["TaxAmount"]) for row in rows] == expected


def test_the_register_says_whether_a_bill_that_went_and_was_taken_back_has_been_voided(client):
    k = Cafe()
    k.accounts()
    invoice = bill(k, "1")
    k.export(), k.close(MARCH)
    take_back_invoice(actor=k.manager, invoice=invoice, reason="")
    client.force_login(k.auditor)
    register = reverse("books-register", query={"month": APRIL.slug})
    assert "Yes, and not yet voided" in client.get(register).text
    k.export()
    assert "Voided in export 2" in client.get(register).text


def test_equal_numbers_go_into_separate_files_and_long_or_missing_ones_are_made_to_fit():
    k = Cafe()
    k.accounts(Package.QUICKBOOKS)
    bill(k, "a1"), bill(k, "A1", supplier=k.supplier("Dairy")), bill(k, "INVOICE-2026-03-10-0000017")
    nameless = bill(k, "")
    export = k.export(Package.QUICKBOOKS)
    assert numbers(export) == [["a1", "CE-2026-03-10-0000017", f"RS-{nameless.pk}"], ["A1"]]
    assert "Its whole number is INVOICE-2026-03-10-0000017" in export.files_json[0]["text"]


@pytest.mark.parametrize(
    ("package", "bills", "rows", "sizes"),
    [
        (Package.XERO, 200, 3, [498, 102]),
        (Package.QUICKBOOKS, 101, 1, [100, 1]),
        (Package.QUICKBOOKS, 100, 10, [990, 10]),
    ],
)
def test_a_file_stops_at_the_packages_limit_and_never_in_the_middle_of_a_bill(package, bills, rows, sizes):
    k = Cafe()
    bill(k, "1")
    waiting = Waiting(accounts := k.accounts(package), MARCH.last)
    [one] = waiting.bills
    waiting.bills = [replace(one, number=str(n), rows=one.rows * rows) for n in range(bills)]
    assert [len(rows_of(file["text"])) for file in files_of(accounts, waiting, 1)] == sizes


def test_a_name_is_never_a_formula_and_a_minus_amount_stays_a_number():
    k = Cafe()
    k.accounts(supplier_names={str(k.grocer.pk): "=SUM(1)\r\n"})
    book(k, k.grocer, "-1", march(10), (k.kilo, "@Veg", 1, 2), is_credit=True)
    [row] = rows_of(k.export().files_json[0]["text"])
    cells = ("*ContactName", "*InvoiceNumber", "Description", "*UnitAmount", "TaxAmount")
    assert [row[name] for name in cells] == ["'=SUM(1)", "'-1", "'@Veg", "-2.00", "0.00"]
