"""Making orders."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from django.db.models import Max
from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches import local
from planning.branches.access import Right
from planning.branches.edits import validate
from planning.branches.errors import RefusedError
from planning.branches.idempotency import find_repeat, has_values
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, revise
from planning.branches.wording import short_day, some_of
from planning.catalogue.models import Supplier
from planning.house.two_approvers import require_one_is_enough
from planning.orders.goods import Goods, same_goods
from planning.orders.models import OrderLine, Origin, PurchaseOrder, Status

RECORD_IT = "Enter it under Orders, where it waits for the second."


def write_order(branch: Branch, order: PurchaseOrder, goods: Iterable[Goods]) -> PurchaseOrder:
    """Under the lock: store a new order under the branch's next number. Orders are never deleted, so none recurs."""
    order.branch, order.created_at = branch, branch.now()
    order.number = branch.orders.aggregate(last=Max("number", default=0))["last"] + 1
    validate(order)
    order.save()
    OrderLine.objects.bulk_create(
        OrderLine(order=order, packs_to_come=item.packs, due=order.arrives, **item.columns()) for item in goods
    )
    return order


def record_outside_purchase(
    *,
    actor: User,
    branch: Branch,
    supplier: Supplier,
    arrives: date,
    goods: Sequence[Goods],
    key: str,
    delivery_fee: Decimal = Decimal(0),
    note: str = "",
    approved: bool = False,
) -> PurchaseOrder:
    """Something already arranged without the plan. It is a commitment like any sent order.

    Above the two-approver amount it raises `NeedsTwoError`, unless two have `approved` it.
    """
    with acting(actor, branch, Right.MANAGE):
        goods = checked_goods(supplier, goods)
        same_terms = has_values(supplier=supplier, arrives=arrives, delivery_fee=delivery_fee, note=note)
        if repeated := find_repeat(branch.orders.all(), key, lambda order: same_terms(order) and _buys(order, goods)):
            return repeated
        if arrives < branch.today():
            raise RefusedError(
                _("%(day)s has passed. If the goods are here, receive them instead.")
                % {"day": local.short_day(arrives)}
            )
        if not approved:
            require_one_is_enough(branch, worth_of(goods, delivery_fee), "This purchase", RECORD_IT)
        order = PurchaseOrder(
            key=key,
            supplier=supplier,
            origin=Origin.OUTSIDE,
            status=Status.CONFIRMED,
            arrives=arrives,
            delivery_fee=delivery_fee,
            note=note,
        )
        write_order(branch, order, goods)
        summary = f"Arranged with {supplier} for {short_day(arrives)}: {some_of(order.lines.all())}"
        detail = {"order": order.pk}
        revise(
            branch, actor=actor, trigger=Trigger.ORDER_PLACED, action="order.outside", summary=summary, detail=detail
        )
        return order


def _buys(order: PurchaseOrder, goods: Sequence[Goods]) -> bool:
    return same_goods([Goods.of_line(line) for line in order.lines.all()], goods)


def worth_of(goods: Iterable[Goods], delivery_fee: Decimal, deliveries: int = 1) -> Decimal:
    return deliveries * sum((item.cost for item in goods), delivery_fee)


def require_sold_by(supplier: Supplier, goods: Sequence[Goods]) -> None:
    if foreign := [item.offer for item in goods if item.offer and item.offer.supplier_id != supplier.pk]:
        raise RefusedError(
            _("%(supplier)s does not sell %(names)s.") % {"supplier": supplier, "names": local.some_of(foreign)}
        )


def checked_goods(supplier: Supplier, goods: Sequence[Goods]) -> list[Goods]:
    require_sold_by(supplier, goods)
    if not any(item.packs for item in goods):
        raise RefusedError("Enter the packs of at least one item.")
    return [item for item in goods if item.packs]
