"""Remembering what a supplier's words and codes mean, and forgetting what was wrong."""

from collections.abc import Sequence

from planning.branches.access import Right
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit
from planning.catalogue.models import Supplier
from planning.invoices.identifying import Known, wording_key
from planning.invoices.models import Kind, Wording


def remember(supplier: Supplier, lines: Sequence[Known]) -> None:
    """Under the lock, when a person has received or booked these lines."""
    for known in lines:
        line = known.line
        if known.is_open or known.kind == Kind.DISCOUNT or not (known.item or line.is_chosen):
            continue
        meaning = {"kind": known.kind, "ingredient": known.item, "offer": known.offer}
        words = {"code": line.code, "description": line.description, "one_is": known.one_is}
        Wording.objects.update_or_create(supplier=supplier, key=wording_key(line), defaults=meaning | words)
        if line.is_chosen and line.code:
            Wording.objects.filter(supplier=supplier, code=line.code).update(**meaning)


def forget_wording(*, actor: User, branch: Branch, wording: Wording) -> None:
    """The supplier's next invoice with those words is matched afresh."""
    with acting(actor, branch, Right.MANAGE):
        Wording.objects.filter(pk=wording.pk).delete()
        audit(
            branch, actor=actor, action="wording.forget", summary=f"Forgot what {wording.supplier} means by “{wording}”"
        )
