"""What is doubtful in a purchase, a delivery, a return or a credit note. A doubt never refuses."""

from collections.abc import Sequence
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from planning.branches import local
from planning.branches.models import Branch
from planning.catalogue.models import Supplier
from planning.catalogue.plausibility import overdrawing_doubt
from planning.catalogue.units import after_merges
from planning.counting.usual import size_doubts
from planning.ledger.journal import Item
from planning.ledger.stock import stock_of
from planning.orders.arrivals import Arrival
from planning.orders.goods import Goods
from planning.orders.models import Credit, PurchaseOrder, ReceiptLine, Settlement, StandingOrder, Status
from planning.orders.selectors import returnable

# How many times more, or less, than was ordered or listed. Pounds taken for kilos are out by 2.2.
FAR = Decimal("1.5")
# A slipped decimal point makes a credit note this many times too small.
FAR_BELOW_THE_CLAIM = 10


def delivery_doubts(
    branch: Branch, arrivals: Sequence[Arrival], order: PurchaseOrder | None, fees: Decimal | None
) -> list[str]:
    """Prices and packs are held against the order's by `terms_doubts`."""
    unordered = [Item(a.goods.ingredient, a.accepted) for a in arrivals if not a.is_what_was_ordered]
    doubts = [doubt(arrival) for arrival in arrivals for doubt in (_too_many, _odd_weight, _overbilled)]
    doubts += size_doubts(branch, unordered) if unordered else []
    goods, agreed = sum(a.payable for a in arrivals), order.delivery_fee + order.emergency_fee if order else 0
    doubts.append(_high_fees(fees, Decimal(agreed), Decimal(goods), branch.currency))
    return list(filter(None, doubts))


def purchase_doubts(
    branch: Branch, supplier: Supplier, goods: Sequence[Goods], fee: Decimal, *, instead_of: StandingOrder | None = None
) -> list[str]:
    """For what no plan has checked. Its delivery will be held against it, so a slip here would pass at the door too."""
    before = dict(instead_of.lines.values_list("offer", "packs")) if instead_of else {}
    more = [each for each in goods if not each.offer or each.packs > before.get(each.offer.pk, 0)]
    doubts = size_doubts(branch, [Item(each.ingredient, each.packs * each.pack_size) for each in more])
    agreed = max(supplier.delivery_fee + supplier.emergency_fee, instead_of.delivery_fee if instead_of else 0)
    doubts.append(_high_fees(fee, Decimal(agreed), Decimal(sum(each.cost for each in goods)), branch.currency))
    return list(filter(None, doubts))


def not_due_doubt(order: PurchaseOrder, arrivals: Sequence[Arrival]) -> str:
    """Most often it is the wrong one of a supplier's orders. The rest of one that has begun may come at any time."""
    due = min((arrival.line.due for arrival in arrivals if arrival.line), default=None)
    if due and due > order.branch.today() and order.status != Status.PART_RECEIVED:
        terms = {"number": order.number, "day": local.short_day(due)}
        return _("Order %(number)s is not due until %(day)s. Has it come already?") % terms
    return ""


def return_doubt(line: ReceiptLine, quantity: Decimal) -> str:
    """`quantity` is what would leave the books now. More than the delivery has left is refused, and so not queried."""
    item, leaving = after_merges(line.ingredient, quantity)
    held = stock_of(line.receipt.branch)[item.pk].quantity
    return "" if held is None or quantity > returnable(line) else overdrawing_doubt(item, leaving, held)


def settlement_doubts(
    credit: Credit, value: Decimal, reference: str, *, written_off: bool, instead_of: Settlement | None = None
) -> list[str]:
    currency, doubts = credit.line.receipt.branch.currency, []
    others = [part for part in credit.settlements_in_force if part != instead_of]
    owed = credit.amount - sum(part.amount for part in others)
    if 0 < value * FAR_BELOW_THE_CLAIM <= owed:
        terms = {"amount": local.money(value, currency), "owed": local.money(owed, currency)}
        doubts.append(_("That is only %(amount)s of the %(owed)s that is owed.") % terms)
    if reference and written_off:
        doubts.append(
            _("You gave credit note %(reference)s, but writing off means that the supplier credits nothing.")
            % {"reference": reference}
        )
    if reference and any(part.reference.casefold() == reference.casefold() for part in others):
        doubts.append(_("Credit note %(reference)s is on this claim already.") % {"reference": reference})
    return doubts


def _high_fees(fees: Decimal | None, agreed: Decimal, goods: Decimal, currency: str) -> str:
    if not fees or fees <= (FAR * agreed or goods):
        return ""
    if agreed:
        terms = {"amount": local.money(fees, currency), "agreed": local.money(agreed, currency)}
        return _("The fees are %(amount)s, and %(agreed)s was agreed.") % terms
    return _("The fees are %(amount)s, and the goods cost less.") % {"amount": local.money(fees, currency)}


def _too_many(arrival: Arrival) -> str:
    line, goods = arrival.line, arrival.goods
    if not line or not arrival.is_what_was_ordered or goods.packs * goods.pack_size <= FAR * line.quantity_to_come:
        return ""
    came, expected = (
        local.amount(n, goods.ingredient.unit) for n in (goods.packs * goods.pack_size, line.quantity_to_come)
    )
    terms = {
        "item": goods.ingredient,
        "packs": _packs(goods.packs),
        "came": came,
        "packs_to_come": local.figure(line.packs_to_come),
        "expected": expected,
    }
    return _("%(item)s: %(packs)s (%(came)s) came, and the order was for %(packs_to_come)s (%(expected)s).") % terms


def _odd_weight(arrival: Arrival) -> str:
    listed, item = arrival.accepted_packs * arrival.goods.pack_size, arrival.goods.ingredient
    if not arrival.weight or listed / FAR <= arrival.weight <= listed * FAR:
        return ""
    weighed, usual = local.amount(arrival.weight, item.unit), local.amount(listed, item.unit)
    terms = {"item": item, "weighed": weighed, "accepted_packs": _packs(arrival.accepted_packs), "usual": usual}
    return _("%(item)s: %(weighed)s was kept, where %(accepted_packs)s would be about %(usual)s.") % terms


def _overbilled(arrival: Arrival) -> str:
    most = max(arrival.goods.packs, arrival.line.packs if arrival.line else 0)
    if not arrival.billed_packs or arrival.billed_packs <= FAR * most:
        return ""
    goods = arrival.goods
    terms = {"item": goods.ingredient, "billed_packs": _packs(arrival.billed_packs), "packs": local.figure(goods.packs)}
    return _("%(item)s: the invoice is for %(billed_packs)s, and %(packs)s came.") % terms


def _packs(count: Decimal) -> str:
    return ngettext("%(count)s pack", "%(count)s packs", 1 if count == 1 else 2) % {"count": local.figure(count)}
