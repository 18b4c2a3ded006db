"""Outside purchases and standing orders above the two-approver amount. Until the second approves, neither counts."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.access import Right
from planning.branches.edits import validate
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.idempotency import find_repeat, has_values
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, audit
from planning.catalogue.models import Supplier
from planning.house.two_approvers import SOMEONE_ELSE
from planning.orders.goods import Goods, same_goods
from planning.orders.models import HeldPurchase, StandingOrder
from planning.orders.services.placing import checked_goods, record_outside_purchase, worth_of
from planning.orders.services.standing import edit_standing_order, start_standing_order


def hold_purchase(
    *,
    actor: User,
    branch: Branch,
    supplier: Supplier,
    goods: Sequence[Goods],
    day: date,
    key: str,
    weekdays: Sequence[str] = (),
    delivery_fee: Decimal = Decimal(0),
    note: str = "",
    changes: StandingOrder | None = None,
) -> HeldPurchase:
    """Entering it is the first approval. With `weekdays` it is a standing order from `day`, which `changes` any."""
    with acting(actor, branch, Right.MANAGE):
        goods = checked_goods(supplier, goods)
        terms = {"supplier": supplier, "day": day, "weekdays": list(weekdays), "delivery_fee": delivery_fee}
        held = HeldPurchase(branch=branch, key=key, note=note, actor=actor, at=branch.now(), **terms)
        held.changes = changes
        with local.in_english():
            held.goods, held.summary = [item.as_json() for item in goods], describe_held(held, goods)
        same_terms = has_values(**terms, note=note, changes=changes)
        if repeated := find_repeat(
            branch.held_purchases.all(), key, lambda row: same_terms(row) and same_goods(_goods_of(row), goods)
        ):
            return repeated
        validate(held)
        held.save()
        audit(branch, actor=actor, action="purchase.hold", summary=f"Waiting for a second approver: {held}")
        return held


def approve_held_purchase(*, actor: User, held: HeldPurchase) -> None:
    branch = held.branch
    with acting(actor, branch, Right.MANAGE):
        held.refresh_from_db()
        if held.approved_by:
            return
        if held.closed_at:
            raise ConflictError(_("That purchase was dropped, so there is nothing to approve."))
        if actor == held.actor:
            raise RefusedError(SOMEONE_ELSE)
        _place(branch, held, actor)
        held.approved_by = actor
        _close(branch, held, actor, "purchase.approve", f"{held.actor} and {actor} both approved")


def drop_held_purchase(*, actor: User, held: HeldPurchase) -> None:
    branch = held.branch
    with acting(actor, branch, Right.MANAGE):
        held.refresh_from_db()
        if held.approved_by:
            raise ConflictError(
                _("%(person)s has approved it already. Cancel it under Orders instead.") % {"person": held.approved_by}
            )
        if not held.closed_at:
            _close(branch, held, actor, "purchase.drop", "Dropped")


def end_held_purchases(branch: Branch, user: User, actor: User) -> None:
    for held in branch.held_purchases.filter(actor=user, closed_at=None):
        _close(branch, held, actor, "purchase.drop", f"Dropped, since {user} is no longer a manager")


def _goods_of(held: HeldPurchase) -> list[Goods]:
    return [Goods.of_json(item) for item in held.goods]


def _place(branch: Branch, held: HeldPurchase, second: User) -> None:
    goods = _goods_of(held)
    if retired := [item.ingredient for item in goods if not item.ingredient.active]:
        raise ConflictError(
            _("No longer in use: %(names)s. Drop the purchase, and enter it again.") % {"names": local.some_of(retired)}
        )
    terms: dict[str, Any] = {"actor": held.actor, "delivery_fee": held.delivery_fee}
    if not held.weekdays:
        terms |= {"branch": branch, "supplier": held.supplier, "approved": True}
        record_outside_purchase(**terms, arrives=held.day, goods=goods, key=held.key, note=held.note)
        return
    packs = {item.offer: item.packs for item in goods if item.offer}
    if [Goods.of_offer(offer, count) for offer, count in packs.items()] != goods:
        raise ConflictError(_("The supplier's packs or prices have changed since. Drop it, and enter it again."))
    terms |= {"weekdays": held.weekdays, "packs": packs, "first_day": held.day, "seconded_by": second}
    if held.changes:
        edit_standing_order(**terms, standing=held.changes)
        branch.refresh_from_db()
    else:
        start_standing_order(**terms, branch=branch, supplier=held.supplier)


def _close(branch: Branch, held: HeldPurchase, actor: User, action: str, news: str) -> None:
    held.closed_at = branch.now()
    held.save()
    audit(branch, actor=actor, action=action, summary=f"{news}: {held}")


def describe_held(held: HeldPurchase, goods: Sequence[Goods]) -> str:
    """Every line, since it is all that the second approver sees."""
    lines = (f"{local.amount(item.packs * item.pack_size, item.ingredient.unit)} {item.ingredient!s}" for item in goods)
    terms = {
        "worth": local.money(worth_of(goods, held.delivery_fee, len(held.weekdays) or 1), held.branch.currency),
        "supplier": held.supplier,
        "day": local.short_day(held.day),
        "days": local.weekdays(held.weekdays),
        "lines": ", ".join(lines),
    }
    if not held.weekdays:
        return _("%(worth)s to %(supplier)s for %(day)s: %(lines)s") % terms
    if not held.changes:
        return _("%(worth)s a week to %(supplier)s, every %(days)s from %(day)s: %(lines)s") % terms
    return (
        _(
            "%(worth)s a week to %(supplier)s, every %(days)s from %(day)s, "
            "in place of the present standing order: %(lines)s"
        )
        % terms
    )
