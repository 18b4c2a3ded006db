"""Taking facts back. They stay in the ledger and stop counting."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, User
from planning.branches.revisions import acting
from planning.branches.wording import some_of
from planning.ledger.journal import Draft, append
from planning.ledger.models import Fact, FactKind

# Orders, credits and the other branch rest on these, so each has services of its own that see to those too.
NOT_HERE = {
    FactKind.RECEIPT: "A manager corrects a delivery, or takes it back, on its own page under Orders.",
    FactKind.RETURN: "A manager corrects a return, or takes it back, from its credit under Orders.",
    FactKind.TRANSFER_OUT: "A manager corrects a transfer, or takes it back, under Stock and Transfers.",
    FactKind.TRANSFER_IN: "A manager corrects a transfer, or takes it back, under Stock and Transfers.",
    FactKind.RETRACTION: "That entry already takes another back. Enter the original again.",
}
ABOUT_DEMAND = {FactKind.PROMOTION, FactKind.EVENT, FactKind.BOOKING, FactKind.CLOSED}


def retract(*, actor: User, branch: Branch, facts: Sequence[Fact], note: str) -> list[Fact]:
    """Staff may take back their own entries, and managers anyone's. Doing it twice changes nothing."""
    with acting(actor, branch, Right.RECORD):
        if any(fact.author_id != actor.pk for fact in facts):
            require(actor, branch, Right.MANAGE)
        if not note.strip():
            raise RefusedError(_("Say why it is being taken back."))
        for fact in facts:
            if fact.branch_id != branch.pk:
                raise RefusedError(_("That entry belongs to another branch."))
            if fact.kind in NOT_HERE:
                raise RefusedError(NOT_HERE[FactKind(fact.kind)])
        return append_retractions(branch, actor=actor, facts=facts, note=note)


def append_retractions(branch: Branch, *, actor: User, facts: Sequence[Fact], note: str) -> list[Fact]:
    """Under the lock, for a caller who has checked permission."""
    done = set(branch.facts.filter(kind=FactKind.RETRACTION).values_list("retracts", flat=True))
    due = [fact for fact in facts if fact.pk not in done]
    drafts = [Draft(kind=FactKind.RETRACTION, key=f"retract/{fact.pk}", note=note, retracts=fact) for fact in due]
    trigger = Trigger.PROMOTION if all(fact.kind in ABOUT_DEMAND for fact in due) else Trigger.CORRECTION
    return append(branch, drafts, actor=actor, trigger=trigger, summary=f"Taken back: {some_of(due)}")
