"""Naming the accounts, and recording the bills that go to them."""

from datetime import date

from planning.books.exports.bills import Waiting
from planning.books.exports.layouts import files_of
from planning.books.models import Accounts, Export, ExportedBill, ExportReversal, Package
from planning.branches.access import Right
from planning.branches.edits import edited_fields, validate
from planning.branches.errors import RefusedError
from planning.branches.idempotency import find_repeat, has_values
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit


def set_accounts(*, actor: User, branch: Branch, package: Package, **values: object) -> Accounts:
    with acting(actor, branch, Right.OWN):
        accounts = branch.accounts.filter(package=package).first() or Accounts(branch=branch, package=package)
        for name, value in values.items():
            setattr(accounts, name, value)
        validate(accounts)
        if package == Package.XERO and bool(accounts.tracking) != bool(accounts.location):
            raise RefusedError("Give both the tracking category and this branch's option in it, or neither.")
        if edits := edited_fields(accounts):
            accounts.save()
            summary = f"Set the accounts and names for {package.label}"
            audit(branch, actor=actor, action="accounts.save", summary=summary, detail=edits)
        return accounts


def export_bills(*, actor: User, branch: Branch, package: Package, until: date, key: str) -> Export:
    """Every bill dated up to `until` that has not gone yet, and word of those that went and were taken back."""
    with acting(actor, branch, Right.MANAGE):
        if repeated := find_repeat(branch.exports.all(), key, has_values(package=package, until=until)):
            return repeated
        if not (accounts := branch.accounts.filter(package=package).first()):
            raise RefusedError(f"An owner must first say what your accounts are called in {package.label}.")
        waiting = Waiting(accounts, until)
        if not (waiting.bills or waiting.to_void):
            raise RefusedError(f"Every bill up to then has gone to {package.label} already.")
        if waiting.obstacle:
            raise RefusedError(waiting.obstacle)
        number = branch.exports.count() + 1
        files = files_of(accounts, waiting, number)
        export = branch.exports.create(
            number=number, key=key, package=package, until=until, files_json=files, actor=actor, at=branch.now()
        )
        ExportedBill.objects.bulk_create(
            ExportedBill(export=export, invoice=bill.invoice, as_sent=bill.as_sent, is_void=is_void)
            for bills, is_void in ((waiting.bills, False), (waiting.to_void, True))
            for bill in bills
        )
        summary = f"{export}: {len(waiting.bills)} to enter, {len(waiting.to_void)} to void"
        audit(branch, actor=actor, action="export.make", summary=summary, detail={"export": export.pk})
        return export


def take_back_export(*, actor: User, export: Export, reason: str = "") -> None:
    """For files that were never imported. What they held goes into the next export."""
    with acting(actor, branch := export.branch, Right.MANAGE):
        if not ExportReversal.objects.filter(export=export).exists():
            ExportReversal.objects.create(export=export, reason=reason, actor=actor, at=branch.now())
            summary = f"Taken back: {export}"
            audit(branch, actor=actor, action="export.take_back", summary=summary, detail={"export": export.pk})
