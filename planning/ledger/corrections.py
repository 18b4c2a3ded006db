"""Replacing a fact with the right one. The services of whatever rests on the fact call these, under the lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches import local
from planning.branches.errors import ConflictError
from planning.branches.models import Branch, User
from planning.branches.wording import some_of
from planning.catalogue.models import Ingredient
from planning.catalogue.units import after_merges
from planning.ledger.journal import Draft, Item, append
from planning.ledger.models import Fact, FactKind
from planning.ledger.movements import MOMENT
from planning.ledger.notes import MISTAKE
from planning.ledger.stock import stock_of


def require_in_force(fact: Fact) -> None:
    if retraction := Fact.objects.filter(retracts=fact).select_related("author").first():
        if Fact.objects.filter(corrects=fact).exists():
            raise ConflictError(
                _("%(person)s has already corrected this. Look at it again.") % {"person": retraction.author}
            )
        raise ConflictError(
            _("%(person)s has already taken this back. Look at it again.") % {"person": retraction.author}
        )


def is_taken_back(fact: Fact) -> bool:
    """With nothing in its place, so that taking it back again has nothing to do."""
    return Fact.objects.filter(retracts=fact).exists() and not Fact.objects.filter(corrects=fact).exists()


def append_retraction(branch: Branch, fact: Fact, *, actor: User, reason: str) -> Fact:
    require_in_force(fact)
    draft = Draft(kind=FactKind.RETRACTION, key=f"retract/{fact.pk}", note=reason.strip() or MISTAKE, retracts=fact)
    return append(branch, [draft], actor=actor, trigger=Trigger.CORRECTION, summary=f"Taken back: {fact}")[0]


def in_place_of(fact: Fact, draft: Draft) -> Draft:
    """Unless the draft says when it happened, it takes the fact's moment, so that a count made since still holds."""
    if draft.at:
        return replace(draft, corrects=fact)
    # Facts of one moment are played in the order of their ids, and the new one's is the highest.
    is_followed = Fact.objects.filter(branch=fact.branch_id, day=fact.day, happened_at=fact.happened_at, id__gt=fact.pk)
    return replace(draft, corrects=fact, at=fact.happened_at - MOMENT * is_followed.exists())


@contextmanager
def following_merges(branch: Branch, fact: Fact, actor: User) -> Iterator[None]:
    """A merge since the fact moved its item's stock to the kept one. Whatever the block changes of that moves too."""
    merged = list(Ingredient.objects.filter(stock_lines__fact=fact).exclude(merged_into=None).distinct().order_by("pk"))
    before = stock_of(branch) if merged else {}
    yield
    after = stock_of(branch) if merged else {}
    for item in merged:
        if change := after[item.pk].inventory.total - before[item.pk].inventory.total:
            merge = branch.facts.filter(key=f"merge/{item.pk}").first()
            items, note = [Item(item, -change), Item(*after_merges(item, change))], f"Follows the correction of: {fact}"
            key, at = f"merge/{item.pk}/{fact.pk}", merge.happened_at if merge else None
            draft = Draft(kind=FactKind.CORRECTION, key=key, at=at, items=items, note=note)
            append(branch, [draft], actor=actor, trigger=Trigger.CORRECTION, summary=f"Corrected by {some_of(items)}")


def latest_version(fact: Fact) -> Fact:
    while later := Fact.objects.filter(corrects=fact).first():
        fact = later
    return fact


def counted_since(fact: Fact) -> str:
    """A sentence on the fact's items whose stock no correction of it can move, or "" if there are none."""
    counts = fact.branch.facts.in_force().filter(kind=FactKind.COUNT, happened_at__gt=fact.happened_at)
    items = Ingredient.objects.filter(pk__in=fact.stock_lines.values("ingredient"), stock_lines__fact__in=counts)
    if named := local.some_of(items.distinct().order_by("name")):
        return _("Counted since, so the stock stays as it was counted: %(names)s.") % {"names": named}
    return ""
