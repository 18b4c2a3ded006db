"""Bringing a document in. It is kept at once, and read later by a worker."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.branches.idempotency import find_repeat, has_values
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit, locked, wake
from planning.catalogue.models import Supplier
from planning.invoices import storage
from planning.invoices.models import Document, Draft, Origin, State
from planning.invoices.reading import files as formats
from planning.invoices.reading.limits import MEGABYTE, MOST_BYTES, MOST_PAGES
from planning.invoices.reading.result import UnreadableError
from planning.invoices.services.drafts import require_open
from planning.orders.models import PurchaseOrder, Receipt

READ_TASK = "slow.invoices.read"
MOST_FILES = 10
LONGEST_NAME, LONGEST_NOTE = 150, 500


class File(NamedTuple):
    name: str
    data: bytes


class Added(NamedTuple):
    draft: Draft
    is_new: bool


def add_document(
    *,
    actor: User | None,
    branch: Branch,
    files: Sequence[File],
    origin: Origin,
    key: str,
    supplier: Supplier | None = None,
    order: PurchaseOrder | None = None,
    receipt: Receipt | None = None,
    note: str = "",
) -> Added:
    """`files` are one invoice: a PDF, an e-invoice, or photos of its pages. Only mail may have no `actor`.

    Files that a draft holds already give that draft, whatever the key. If it was discarded, a person brings it back and
    a mail does not. A file that cannot be taken raises `RefusedError`, and then nothing is kept.
    """
    if actor:
        require(actor, branch, Right.RECORD)
    elif origin != Origin.MAIL:
        raise RefusedError("Say who adds this document.")
    if any(row and row.branch_id != branch.pk for row in (order, receipt)):
        raise RefusedError(_("That delivery belongs to another branch."))
    stored = _store(branch, files)
    with locked(branch):
        if actor:
            require(actor, branch, Right.RECORD)
        holders = branch.invoice_drafts.all()
        for _name, document in stored:
            holders = holders.filter(files__document__digest=document.digest)
        if repeated := find_repeat(branch.invoice_drafts.all(), key, lambda draft: draft in holders):
            return Added(repeated, is_new=False)
        earlier = holders.last()
        draft = earlier or Draft(branch=branch, key=key, origin=origin, added_by=actor, added_at=branch.now())
        if not earlier:
            draft.state, draft.note = State.READING, one_line(note, LONGEST_NOTE)
        elif draft.state == State.DISCARDED and origin != Origin.MAIL:
            draft.state = State.OPEN if draft.is_edited or draft.reading_json else State.READING
        elif draft.state == State.BOOKED or not (order or receipt):
            return Added(draft, is_new=False)
        placed = order or receipt
        draft.supplier = placed.supplier if placed else draft.supplier or supplier
        draft.save()
        if placed:
            _place(draft, order, receipt)
        _attach(draft, stored)
        names = ", ".join(name for name, _ in stored)
        audit(branch, actor=actor, action="invoice.add", summary=f"Added an invoice: {names}", detail={"id": draft.pk})
        return Added(draft, is_new=not earlier)


def add_pages(*, actor: User, draft: Draft, files: Sequence[File]) -> None:
    """It is read again with them, unless a person has corrected its figures."""
    require(actor, branch := draft.branch, Right.RECORD)
    stored = _store(branch, files)
    with acting(actor, branch, Right.RECORD):
        draft.refresh_from_db()
        require_open(draft)
        held = set(draft.files.values_list("document__digest", flat=True))
        if not (stored := [(name, document) for name, document in stored if document.digest not in held]):
            return
        if len(held) + len(stored) > MOST_FILES:
            raise RefusedError(_("One invoice can have up to %(most)s files.") % {"most": MOST_FILES})
        if not draft.is_edited:
            _queue(draft)
        _attach(draft, stored)
        audit(branch, actor=actor, action="invoice.add", summary=f"Added a page to {draft}", detail={"id": draft.pk})


def read_again(*, actor: User, draft: Draft) -> None:
    """What is read replaces its figures, with any corrections of them."""
    with acting(actor, draft.branch, Right.RECORD):
        draft.refresh_from_db()
        require_open(draft)
        if not draft.files.exists():
            raise RefusedError(_("It has no file to read."))
        _queue(draft)
        _attach(draft, [])


def start_typing(*, actor: User, branch: Branch, key: str) -> Draft:
    """An empty draft, for an invoice of which there is no file."""
    with acting(actor, branch, Right.RECORD):
        if repeated := find_repeat(branch.invoice_drafts.all(), key, has_values(origin=Origin.TYPED)):
            return repeated
        new = {"origin": Origin.TYPED, "state": State.OPEN, "added_by": actor, "added_at": branch.now()}
        return branch.invoice_drafts.create(key=key, **new)


def _queue(draft: Draft) -> None:
    draft.state, draft.attempt, draft.lease_until, draft.edition = State.READING, 0, None, draft.edition + 1
    draft.save()


def one_line(text: str, longest: int) -> str:
    """Text from a file or a mail, with nothing in it that a database or a page cannot hold."""
    return " ".join("".join(char if char.isprintable() else " " for char in text[: longest * 4]).split())[:longest]


def _store(branch: Branch, files: Sequence[File]) -> list[tuple[str, Document]]:
    """Before the lock is taken, since checking and writing a file is slow. The rows are not saved."""
    if not 0 < len(files) <= MOST_FILES:
        raise RefusedError(_("Give from 1 to %(most)s files for one invoice.") % {"most": MOST_FILES})
    checked = []
    for file in {file.data: file for file in files}.values():
        name = one_line(file.name, LONGEST_NAME) or "The file"
        try:
            checked.append((name, file.data, formats.check(file.data)))
        except UnreadableError as error:
            raise RefusedError(f"{name}: {error if local.is_english() else _what_is_taken()}") from error
    return [
        (
            name,
            Document(
                branch=branch,
                digest=storage.store(data),
                media_type=facts.media_type,
                size=len(data),
                pages=facts.pages,
            ),
        )
        for name, data, facts in checked
    ]


def _what_is_taken() -> str:
    """In place of the reader's own cause, which is English."""
    terms = {"megabytes": MOST_BYTES // MEGABYTE, "pages": MOST_PAGES}
    return (
        _(
            "This file cannot be used. Give an undamaged PDF, e-invoice or JPEG, PNG, WebP or TIFF picture, "
            "of up to %(megabytes)s MB and %(pages)s pages."
        )
        % terms
    )


def _place(draft: Draft, order: PurchaseOrder | None, receipt: Receipt | None) -> None:
    draft.is_placed, draft.order = True, order
    draft.save(update_fields=["is_placed", "order"])
    draft.receipts.set([receipt] if receipt else [])


def _attach(draft: Draft, stored: Sequence[tuple[str, Document]]) -> None:
    for name, new in stored:
        facts = {"media_type": new.media_type, "size": new.size, "pages": new.pages}
        document, _ = draft.branch.documents.get_or_create(digest=new.digest, defaults=facts)
        draft.files.get_or_create(document=document, defaults={"name": name})
    if draft.state == State.READING:
        transaction.on_commit(lambda: wake(READ_TASK, draft.pk))
