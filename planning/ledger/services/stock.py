"""Counts, waste and corrections. `at` is when it happened, and defaults to now."""

from collections.abc import Sequence
from datetime import datetime

from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches.access import Right
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, User
from planning.branches.revisions import acting
from planning.branches.two_approver_check import require_one_may_make
from planning.branches.wording import some_of
from planning.ledger.journal import Draft, Item, append
from planning.ledger.models import Fact, FactKind


def record_count(
    *, actor: User, branch: Branch, items: Sequence[Item], key: str, at: datetime | None = None, note: str = ""
) -> Fact:
    """The items of one ingredient add up to all that the branch holds of it. Ingredients left out stay uncounted."""
    draft = Draft(kind=FactKind.COUNT, key=key, at=at, items=items, note=note)
    return _record(actor, branch, draft, Trigger.COUNT, "Counted")


def record_waste(
    *, actor: User, branch: Branch, items: Sequence[Item], key: str, at: datetime | None = None, note: str = ""
) -> Fact:
    draft = Draft(kind=FactKind.WASTE, key=key, at=at, items=[item for item in items if item.quantity], note=note)
    return _record(actor, branch, draft, Trigger.WASTE, "Thrown away:")


def record_correction(
    *,
    actor: User,
    branch: Branch,
    items: Sequence[Item],
    note: str,
    key: str,
    at: datetime | None = None,
    approved: bool = False,
) -> Fact:
    """Each quantity is added to the books, so a negative one takes stock away.

    `approved` is for a proposal, whose approvers have been counted already.
    """
    if not note.strip():
        raise RefusedError(_("Say why the stock is being corrected."))
    draft = Draft(kind=FactKind.CORRECTION, key=key, at=at, items=[item for item in items if item.quantity], note=note)
    with acting(actor, branch, Right.RECORD):
        fact = _record(actor, branch, draft, Trigger.CORRECTION, "Corrected by")
        if not approved:
            require_one_may_make(fact, branch)
        return fact


def _record(actor: User, branch: Branch, draft: Draft, trigger: Trigger, verb: str) -> Fact:
    with acting(actor, branch, Right.RECORD):
        if not draft.items:
            raise RefusedError(_("Enter a quantity for at least one ingredient."))
        return append(branch, [draft], actor=actor, trigger=trigger, summary=f"{verb} {some_of(draft.items)}")[0]
