"""Taking an accepted price or pack into the catalogue, and out again when its invoice is taken back."""

from decimal import Decimal
from typing import Any

from planning.branches.fields import to_quantity
from planning.branches.models import Branch, User
from planning.branches.revisions import audit
from planning.catalogue.models import Offer
from planning.invoices.identifying import kept_offer
from planning.invoices.models import Invoice
from planning.invoices.rows import Row
from planning.orders.selectors import RESTORED, price_changes_taken_back
from planning.orders.services.repricing import set_terms

TERMS = ("pack_price", "pack_size", "pack_words")


def offer_to_update(row: Row) -> Offer | None:
    """None where there is no offer, or where it has newer terms than an old invoice's."""
    if not (offer := kept_offer(row.goods.offer)) or not row.pack_price or not row.agreed:
        return None
    if any(part.known.offer not in (None, offer) for part in row.parts):
        return None
    changes = offer.price_changes.order_by("id")
    if not (change := changes.exists() and changes.exclude(pk__in=price_changes_taken_back()).last()):
        return offer
    draft, came = row.parts[0].known.line.draft, row.came
    billed_on = draft.date or draft.branch.today()
    since = Invoice.objects.in_force().filter(supplier=offer.supplier_id, booked_at__gte=change.at)
    # The booking that made the change, if one did, is the first since, unless another branch's clock differs.
    for invoice in since.order_by("booked_at")[:5]:
        if any(edit["change"] == change.pk for edit in invoice.undo_json.get("offers", ())):
            return offer if invoice.date <= billed_on else None
    if row.is_at_the_door:
        return offer
    if came:
        return offer if change.at <= came.receipt.fact.happened_at else None
    return offer if draft.branch.business_day(change.at) <= billed_on else None


def terms_of(row: Row, offer: Offer) -> dict[str, Any]:
    """The row's item may have been merged into one with another unit."""
    assert row.goods.offer
    size = to_quantity(row.pack_size * offer.pack_size / row.goods.offer.pack_size)
    return {"pack_price": row.pack_price, "pack_size": size}


def accept(branch: Branch, actor: User, offer: Offer, terms: dict[str, Any]) -> dict[str, Any]:
    """Under every branch's lock. `offer` is as it was before the booking began. Gives what `withdraw` needs."""
    was = {name: getattr(offer, name) for name in TERMS}
    change = set_terms(actor, branch, Offer.objects.get(pk=offer.pk), terms)
    return {"offer": offer.pk, "was": was, "now": terms, "change": change}


def withdraw(branch: Branch, actor: User, edit: dict[str, Any]) -> None:
    """Under every branch's lock. An offer that has been revised since is left as it is."""
    if offer := Offer.objects.filter(pk=edit["offer"], **edit["now"]).first():
        was = edit["was"] | {name: Decimal(edit["was"][name]) for name in ("pack_price", "pack_size")}
        changes = [edit["change"], set_terms(actor, branch, offer, was)]
        summary = f"{offer} has its earlier terms again, since their invoice was taken back"
        audit(branch, actor=actor, action=RESTORED, summary=summary, detail={"changes": changes})
