"""Sending an approved order, once it is certain that the plan still wants it."""

from collections import defaultdict
from datetime import date

from django.utils.translation import gettext as _

from engine.explanation import explain
from planning.branches import local
from planning.branches.access import Right
from planning.branches.errors import ConflictError
from planning.branches.models import Branch, User
from planning.catalogue.models import Ingredient
from planning.orders.models import UNSENT, Method, Origin, PurchaseOrder, Status
from planning.orders.selectors import commitments
from planning.orders.services.sending import begin_attempt, mail_order
from planning.orders.services.status import locked_order
from planning.orders.services.withdrawing import taken_back_by
from planning.plans.confirmations import recheck
from planning.plans.freezing import freeze
from planning.plans.selectors import newest_version
from planning.plans.services.deciding import ensure_replanning


def send_order(*, actor: User, order: PurchaseOrder, method: Method) -> PurchaseOrder:
    """Send it, or record that it was sent by hand. An order that has gone, or may have, is left as it is.

    A mail server's refusal is no exception: the order comes back as `FAILED`, and can be sent again.
    """
    attempt = None
    with locked_order(actor, order, Right.MANAGE) as branch:
        if order.status == Status.WITHDRAWN:
            raise ConflictError(_why_withdrawn(order))
        if order.status not in UNSENT:
            return order
        moved = _newer_facts if order.origin == Origin.PLAN else _newer_terms
        if obstacle := _passed_cutoff(branch, order) or moved(branch, order):
            ensure_replanning(branch, actor)
        else:
            _mark_as_placed(branch, order)
            attempt = begin_attempt(branch, order, actor=actor, method=method)
    if not attempt:
        raise ConflictError(obstacle)
    if method is Method.EMAIL:
        mail_order(attempt)
        order.refresh_from_db()
    return order


def _why_withdrawn(order: PurchaseOrder) -> str:
    if person := taken_back_by(order):
        terms = {"number": order.number, "person": person}
        return _("Order %(number)s was withdrawn, because %(person)s took it back. Nothing was sent.") % terms
    if order.origin == Origin.PLAN:
        return _("Order %(number)s was withdrawn, because a newer plan changes it. Nothing was sent.") % {
            "number": order.number
        }
    return _("Order %(number)s was withdrawn. Nothing was sent.") % {"number": order.number}


def _passed_cutoff(branch: Branch, order: PurchaseOrder) -> str | None:
    if not order.order_by or order.order_by >= branch.now():
        return None
    stock = explain(freeze(branch), ()).stock
    short: dict[date, list[Ingredient]] = defaultdict(list)
    for ingredient in dict.fromkeys(line.ingredient for line in order.lines.all()):
        if first := next((day.day for day in stock.get(str(ingredient.pk), ()) if day.short), None):
            short[first].append(ingredient)
    gaps = "; ".join(
        _("%(names)s on %(day)s") % {"names": local.some_of(short[day]), "day": local.short_day(day)}
        for day in sorted(short)
    )
    cutoff = branch.local(order.order_by)
    consequence = (
        _("Without it you run short of %(gaps)s.") % {"gaps": gaps} if gaps else _("Nothing runs short without it.")
    )
    terms = {
        "supplier": order.supplier,
        "time": f"{cutoff:%H:%M}",
        "day": local.short_day(cutoff),
        "consequence": consequence,
    }
    return (
        _(
            "Nothing was sent: %(supplier)s's cut-off passed at %(time)s on %(day)s. "
            "%(consequence)s A new plan is on its way."
        )
        % terms
    )


def _newer_facts(branch: Branch, order: PurchaseOrder) -> str | None:
    """A change to other goods from other suppliers never holds this order up."""
    version = newest_version(branch)
    ingredients = {str(line.ingredient_id) for line in order.lines.all()}
    concerns = [
        finding.message
        for finding in (recheck(branch, version) if version else ())
        if finding.ingredient in ingredients
        or (finding.ingredient is None and finding.supplier in (None, str(order.supplier_id)))
    ]
    if not concerns:
        return None
    return _("Nothing was sent, because things have changed since the approval. %(concerns)s") % {
        "concerns": " ".join(concerns[:3])
    }


def _newer_terms(branch: Branch, order: PurchaseOrder) -> str | None:
    """A proposal's order is no part of the plan. It may go for as long as the supplier sells it as it was approved."""
    supplier = order.supplier
    offered = {
        (offer.pk, offer.pack_size, offer.pack_price)
        for offer in supplier.offers.filter(available=True, supplier__approved=True)
    }
    shut = supplier.closures.filter(first_day__lte=order.arrives, last_day__gte=order.arrives)
    changed = [
        line.ingredient
        for line in order.lines.all()
        if (line.offer_id, line.pack_size, line.pack_price) not in offered
        or any(closure.ingredient_id in (None, line.ingredient_id) for closure in shut)
    ]
    if not changed:
        return None
    terms = {"supplier": supplier, "names": local.some_of(changed)}
    return (
        _(
            "Nothing was sent: %(supplier)s no longer supplies %(names)s as it was approved. "
            "Take the order back, and propose it afresh."
        )
        % terms
    )


def _mark_as_placed(branch: Branch, order: PurchaseOrder) -> None:
    """Tie the order to the one that it adds to, and to the manager's edits that it fulfils."""
    same_delivery = commitments(branch).filter(order__supplier=order.supplier_id, due=order.arrives)
    order.adds_to = next((line.order for line in same_delivery), None)
    order.save(update_fields=["adds_to"])
    edits = branch.line_edits.filter(arrives=order.arrives, offer__supplier=order.supplier_id)
    edits.filter(offer__ingredient__in=order.lines.values("ingredient")).update(order=order)
