"""Carrying a delivery's new price or pack over to the catalogue, and back if it was a slip."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import Max

from planning.branches.errors import ConflictError
from planning.branches.models import Branch, User
from planning.branches.revisions import audit, lock_every_branch
from planning.branches.wording import short_day
from planning.catalogue.models import Offer
from planning.catalogue.services import save_offer
from planning.ledger.corrections import latest_version
from planning.orders.models import ReceiptLine
from planning.orders.selectors import RESTORED, changed_offers

ADOPTED = "offer.adopt"
TERMS = ("pack_price", "pack_size", "pack_name", "pack_words")


@transaction.atomic
def update_offer(*, actor: User, line: ReceiptLine) -> Offer:
    """Plans buy at the delivered terms from now on. Doing it twice changes nothing."""
    lock_every_branch()
    branch, offer = line.receipt.branch, Offer.objects.get(receiptlines=line)
    if (offer.pack_price, offer.pack_size) != (line.pack_price, line.pack_size):
        if line not in changed_offers(branch):
            raise ConflictError(f"{offer} has been revised or delivered again since, so it was left as it is.")
        was = {name: getattr(offer, name) for name in TERMS}
        change = set_terms(actor, branch, offer, {name: getattr(line, name) for name in TERMS})
        summary = f"{offer} takes its terms from the delivery of {short_day(line.receipt.fact.day)}"
        detail = {"offer": offer.pk, "line": line.pk, "was": was, "change": change}
        audit(branch, actor=actor, action=ADOPTED, summary=summary, detail=detail)
        return offer
    return save_offer(actor=actor, branch=branch, offer=offer)


def restore_offer(branch: Branch, line: ReceiptLine, actor: User) -> None:
    """Under every branch's lock: the line's terms were a slip. An offer that took and still has them goes back."""
    offer = Offer.objects.filter(pk=line.offer_id or 0, pack_price=line.pack_price, pack_size=line.pack_size).first()
    adoptions = branch.audit_entries.filter(action=ADOPTED, detail__offer=line.offer_id)
    if not offer or not (adoption := adoptions.order_by("id").last()):
        return
    source = ReceiptLine.objects.get(pk=adoption.detail["line"])
    is_this_delivery = latest_version(source.receipt.fact) == line.receipt.fact
    if is_this_delivery and (source.pack_price, source.pack_size) == (line.pack_price, line.pack_size):
        was = adoption.detail["was"] | {
            name: Decimal(adoption.detail["was"][name]) for name in ("pack_price", "pack_size")
        }
        changes = [adoption.detail["change"], set_terms(actor, branch, offer, was)]
        summary = f"{offer} has its earlier terms again, since the delivery's were a slip"
        audit(branch, actor=actor, action=RESTORED, summary=summary, detail={"changes": changes})


def set_terms(actor: User, branch: Branch, offer: Offer, terms: Mapping[str, Any]) -> int | None:
    """Gives the id of the price change, if the price a unit moved."""
    before = offer.price_changes.aggregate(last=Max("id", default=0))["last"]
    for name, value in terms.items():
        setattr(offer, name, value)
    save_offer(actor=actor, branch=branch, offer=offer)
    return offer.price_changes.filter(id__gt=before).order_by("id").values_list("id", flat=True).first()
