"""Correcting a draft, answering its questions, and discarding it. None of these moves stock or money."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planning.branches.access import Right, require
from planning.branches.edits import validate
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.fields import LARGEST
from planning.branches.models import User
from planning.branches.revisions import acting, audit
from planning.catalogue.models import Ingredient, Offer
from planning.invoices.comparison import ADD_TO_STOCK, NO_STOCK, NOT_A_REPEAT, STOCK, Comparison
from planning.invoices.differences import differences_of
from planning.invoices.measuring import size_in_words
from planning.invoices.models import Draft, DraftLine, Kind, State
from planning.invoices.reading.result import Tax
from planning.invoices.refunds import CLAIMS
from planning.invoices.rows import Answer
from planning.invoices.selectors import WAITING
from planning.orders.models import PurchaseOrder, Receipt, number_key

HEADINGS = ("supplier", "is_credit", "number", "date", "due", "currency", "home_total", "lines_include_tax", "total")
FIGURES = ("description", "code", "quantity", "unit", "pack", "packs", "unit_price", "amount", "tax_rate")
OVERTAKEN = gettext_lazy("That question has changed, so nothing was saved. Look at the invoice again.")


def require_open(draft: Draft) -> None:
    if draft.state not in WAITING:
        if draft.state == State.BOOKED:
            raise ConflictError(_("%(draft)s has been booked, so nothing was saved.") % {"draft": draft})
        raise ConflictError(_("%(draft)s has been discarded, so nothing was saved.") % {"draft": draft})


@contextmanager
def _changing(actor: User, draft: Draft) -> Iterator[None]:
    with acting(actor, draft.branch, Right.RECORD):
        draft.refresh_from_db()
        require_open(draft)
        yield
        draft.save()


def _note_edit(draft: Draft, actor: User, what: object) -> None:
    """A reading that is under way is dropped, since it would overwrite what was typed."""
    draft.state, draft.lease_until, draft.is_edited, draft.edition = State.OPEN, None, True, draft.edition + 1
    audit(draft.branch, actor=actor, action="invoice.edit", summary=f"{draft}: {what}", detail={"id": draft.pk})


def edit_draft(*, actor: User, draft: Draft, taxes: Sequence[Tax] | None = None, **headings: Any) -> None:
    """`headings` are among `HEADINGS`. Those that are not given stay as they are."""
    with _changing(actor, draft):
        if headings.get("supplier", draft.supplier) != draft.supplier:
            draft.is_placed, draft.order, draft.answers = False, None, {}
            draft.receipts.clear()
            draft.lines.update(offer=None)
        if headings.keys() & {"total", "currency"}:
            draft.home_total = None
        for name in headings.keys() & HEADINGS:
            setattr(draft, name, headings[name])
        if draft.currency in ("", draft.branch.currency):
            draft.currency, draft.home_total = "", None
        if taxes is not None:
            draft.taxes_json = [tax.model_dump(mode="json") for tax in taxes]
        if draft.due and draft.date and draft.due < draft.date:
            raise RefusedError(_("It cannot be due before its own date. Check both."))
        if draft.home_total == 0 and draft.total:
            raise RefusedError(_("It cannot have cost nothing."))
        draft.invoice_key = number_key(draft.number)
        validate(draft)
        _note_edit(draft, actor, f"corrected its {', '.join(sorted(headings)).replace('_', ' ') or 'tax'}")


def save_line(*, actor: User, draft: Draft, line: DraftLine | None = None, **figures: Any) -> DraftLine:
    """`figures` are among `FIGURES`. With no `line`, one is added."""
    with _changing(actor, draft):
        row = _own(draft, line) if line else DraftLine(draft=draft)
        for name in figures.keys() & FIGURES:
            setattr(row, name, figures[name])
        row.doubts = []
        validate(row)
        row.save()
        _note_edit(draft, actor, f"{'corrected' if line else 'added'} “{row}”")
        return row


def remove_line(*, actor: User, draft: Draft, line: DraftLine) -> None:
    with _changing(actor, draft):
        draft.lines.filter(pk=line.pk).delete()
        _note_edit(draft, actor, f"removed “{line}”")


def say_what_it_is(
    *, actor: User, draft: Draft, line: DraftLine, meaning: Offer | Ingredient | Kind, on_the_whole: bool = False
) -> None:
    """`on_the_whole` is for a discount that is not just on the line above it."""
    with _changing(actor, draft):
        row, offer = _own(draft, line), meaning if isinstance(meaning, Offer) else None
        if offer and offer.supplier_id != draft.supplier_id:
            raise RefusedError(_("%(offer)s is from another supplier.") % {"offer": offer})
        item = offer.ingredient if offer else meaning if isinstance(meaning, Ingredient) else None
        if row.is_chosen and item != row.ingredient:
            row.one_is = ""
        row.kind, row.ingredient, row.offer = meaning if isinstance(meaning, Kind) else Kind.GOODS, item, offer
        row.is_chosen, row.is_on_the_whole = meaning != Kind.GOODS, on_the_whole
        if meaning == Kind.DISCOUNT:
            row.amount = -abs(row.amount)
        row.save()
        _note_edit(draft, actor, f"“{row}” is {meaning}")


def say_what_one_holds(*, actor: User, draft: Draft, line: DraftLine, one_is: str) -> None:
    """Such as "2.5 kg". It is kept in words, so that it outlives a change of the item's unit."""
    with _changing(actor, draft):
        row = _own(draft, line)
        item = next((known.item for known in Comparison(draft).known if known.line == row), None)
        if one_is and not item:
            raise RefusedError(_("Say which item “%(line)s” is first.") % {"line": row})
        if one_is and item:
            size_in_words(one_is, item)
            one_is += f" {item.unit}" * (not any(char.isalpha() for char in one_is))
        row.one_is = one_is
        validate(row)
        row.save()
        _note_edit(draft, actor, f"one of “{row}” is {one_is or 'as printed'}")


def set_tax_rates(*, actor: User, draft: Draft, rates: Mapping[int, Decimal | None]) -> None:
    """By the line's id."""
    with _changing(actor, draft):
        for row in draft.lines.filter(pk__in=rates):
            row.tax_rate = rates[row.pk]
            validate(row)
            row.save()
        _note_edit(draft, actor, "set its lines' tax")


def place_draft(
    *,
    actor: User,
    draft: Draft,
    receipts: Sequence[Receipt] = (),
    order: PurchaseOrder | None = None,
    into_stock: bool = False,
) -> None:
    """With neither deliveries nor an order, its goods go `into_stock` from it, or it is booked without them."""
    with _changing(actor, draft):
        rows: list[Receipt | PurchaseOrder] = [*receipts, order] if order else [*receipts]
        if any((row.branch_id, row.supplier_id) != (draft.branch_id, draft.supplier_id) for row in rows):
            raise RefusedError(_("That belongs to another supplier or branch."))
        if receipts and order:
            raise RefusedError(
                _("Choose deliveries that have come, or one order that has not. Receive that order first.")
            )
        draft.is_placed, draft.order = True, order
        draft.receipts.set(receipts)
        draft.answers.pop(STOCK, None)
        if not rows:
            draft.answers[STOCK] = ADD_TO_STOCK if into_stock else NO_STOCK


def count_at_the_door(*, actor: User, draft: Draft, question: str, packs: Decimal) -> None:
    with _changing(actor, draft):
        rows = (row for row in Comparison(draft).rows if row.is_at_the_door and row.came_question == question)
        if not (row := next(rows, None)):
            raise ConflictError(str(OVERTAKEN))
        if not packs.is_finite() or not 0 <= packs * max(row.pack_size, row.pack_price, Decimal(1)) <= LARGEST:
            raise RefusedError(_("%(item)s: that cannot be the number of packs that came.") % {"item": row.item})
        draft.answers[question] = f"{packs.normalize():f}"


def answer_difference(*, actor: User, draft: Draft, question: str, answer: str) -> None:
    """It takes effect when the invoice is booked."""
    with _changing(actor, draft):
        asked = (each for each in differences_of(Comparison(draft)) if each.question == question)
        if not (difference := next(asked, None)) or answer not in difference.choices:
            raise ConflictError(str(OVERTAKEN))
        if difference.is_about_money:
            require(actor, draft.branch, Right.MANAGE)
        draft.answers[question] = Answer(answer)


def choose_claims(*, actor: User, draft: Draft, claim_ids: Sequence[int]) -> None:
    """Those that it settles. Any that the supplier does not owe are passed over."""
    with _changing(actor, draft):
        require(actor, draft.branch, Right.MANAGE)
        draft.answers[CLAIMS] = sorted(claim_ids)


def deny_repeat(*, actor: User, draft: Draft) -> None:
    with _changing(actor, draft):
        require(actor, draft.branch, Right.MANAGE)
        draft.answers[NOT_A_REPEAT] = "yes"


def discard_draft(*, actor: User, draft: Draft) -> None:
    """Its files are kept, and it can be brought back. Doing it twice changes nothing."""
    with acting(actor, branch := draft.branch, Right.RECORD):
        draft.refresh_from_db()
        if draft.state == State.DISCARDED:
            return
        require_open(draft)
        if draft.added_by != actor:
            require(actor, branch, Right.MANAGE)
        draft.state, draft.lease_until = State.DISCARDED, None
        draft.save()
        audit(branch, actor=actor, action="invoice.discard", summary=f"Discarded {draft}", detail={"id": draft.pk})


def restore_draft(*, actor: User, draft: Draft) -> None:
    with acting(actor, branch := draft.branch, Right.RECORD):
        draft.refresh_from_db()
        if draft.state == State.DISCARDED:
            is_unread = draft.files.exists() and not (draft.is_edited or draft.reading_json or draft.failure)
            draft.state = State.READING if is_unread else State.OPEN
            draft.save()
            audit(
                branch, actor=actor, action="invoice.restore", summary=f"Brought back {draft}", detail={"id": draft.pk}
            )


def _own(draft: Draft, line: DraftLine) -> DraftLine:
    if not (row := draft.lines.filter(pk=line.pk).first()):
        raise ConflictError(_("That line has been removed, or the invoice was read again. Look at it again."))
    return row
