"""Reading orders."""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import CharField, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.functions import Cast, Concat

from planning.branches.fields import to_quantity
from planning.branches.models import DAY, AuditEntry, Branch
from planning.catalogue.models import Closure, Offer
from planning.ledger.models import StockLine
from planning.orders.models import (
    COMMITTED,
    UNSENT,
    Credit,
    HeldPurchase,
    OrderLine,
    Origin,
    PurchaseOrder,
    ReceiptLine,
    Status,
)

RESTORED = "offer.restore"


def orders_of(branch: Branch) -> QuerySet[PurchaseOrder]:
    return branch.orders.select_related("supplier").prefetch_related("lines__ingredient")


def with_stamps(branch: Branch, numbers: Iterable[int]) -> dict[int, tuple[PurchaseOrder, str]]:
    """Those orders by number, each with its `stamp`, without a query for each."""
    entered = Count("receipts__fact") + Count("receipts__fact__retraction")
    orders = orders_of(branch).filter(number__in=numbers).annotate(entered=entered)
    return {order.number: (order, order.stamp_after(order.entered)) for order in orders}


def finished_orders(branch: Branch) -> QuerySet[PurchaseOrder]:
    """Newest first. Each edit of a standing order drops weeks of bookings, which would bury the real orders."""
    # A booking that the schedule drops has its number added to its key.
    rebooked = Q(key__endswith=Concat(Value("/"), Cast("number", CharField())))
    stopped = Q(standing_order__active=False, arrives__gt=branch.today())
    dropped = Q(origin=Origin.STANDING, status=Status.CANCELLED) & (rebooked | stopped)
    return orders_of(branch).exclude(status__in=(*UNSENT, *COMMITTED)).exclude(dropped).order_by("-number")


def commitments(branch: Branch) -> QuerySet[OrderLine]:
    """Everything that is ordered and still to come, overdue or not."""
    lines = OrderLine.objects.filter(order__branch=branch, order__status__in=COMMITTED, packs_to_come__gt=0)
    return lines.select_related("order__supplier", "ingredient").order_by("due", "id")


def while_closed() -> Exists:
    """For filtering order lines: the supplier is closed on the day that it is due, or has none of it then."""
    theirs = Closure.objects.filter(
        Q(ingredient=None) | Q(ingredient=OuterRef("ingredient")), supplier=OuterRef("order__supplier")
    )
    return Exists(theirs.filter(first_day__lte=OuterRef("due"), last_day__gte=OuterRef("due")))


class Due(NamedTuple):
    """What one line of a sent order has still to bring."""

    ingredient_id: int
    ingredient: str
    quantity: Decimal
    pack_size: Decimal
    day: date
    late: bool
    while_closed: bool
    order_number: int
    supplier: str
    ordered_at: datetime
    past_its_hour: bool = False

    @property
    def counted_on_for(self) -> date:
        return self.day + DAY * self.past_its_hour


def counted_on_for(due: date, missed_hour_on: date | None, today: date) -> date:
    """A van that is well past its hour is not relied on for today."""
    return due + DAY * (due == missed_hour_on == today)


def on_order(branch: Branch) -> list[Due]:
    """The commitments, earliest first, as plain values that are cheap to remember."""
    today, lines = branch.today(), commitments(branch).annotate(shut=while_closed())
    terms = ("ingredient", "ingredient__name", "packs_to_come", "pack_size", "due", "shut")
    rows = lines.values_list(
        *terms, "order__number", "order__supplier__name", "order__created_at", "order__missed_hour_on"
    )
    return [
        Due(
            pk,
            name,
            packs * size,
            size,
            day,
            day < today,
            shut,
            number,
            supplier,
            ordered_at,
            counted_on_for(day, missed, today) > day,
        )
        for pk, name, packs, size, day, shut, number, supplier, ordered_at, missed in rows
    ]


def orders_due(branch: Branch, by: date) -> QuerySet[PurchaseOrder]:
    return orders_of(branch).filter(pk__in=commitments(branch).filter(due__lte=by).values("order")).order_by("arrives")


def open_credits(branch: Branch) -> list[Credit]:
    credits = (
        Credit.objects.in_force()
        .filter(line__receipt__branch=branch)
        .annotate(settled=Sum("settlements__amount", filter=Q(settlements__reversal=None), default=0))
    )
    # SQLite sums in floats, so the query only narrows the list down.
    unsettled = credits.filter(settled__lt=F("amount")).order_by("id")
    related = unsettled.prefetch_related("line__receipt__supplier", "line__ingredient", "settlements__reversal")
    return [credit for credit in related if credit.owed]


def returnable(line: ReceiptLine) -> Decimal:
    """What was accepted and has not gone back, in the ingredient's unit."""
    returned = StockLine.objects.filter(fact__credit__line=line, fact__retraction=None, ingredient=line.ingredient_id)
    return to_quantity(line.accepted - sum(gone.quantity for gone in returned))


def quantity_returned(credit: Credit) -> Decimal:
    """In the unit of the delivery's line. It is zero for a claim that is not for a return."""
    gone = StockLine.objects.filter(fact__credit=credit, ingredient=credit.line.ingredient_id)
    return sum((line.quantity for line in gone), Decimal(0))


def changed_offers(branch: Branch) -> list[ReceiptLine]:
    """Each offer's latest delivery, where it brought a new price or pack and the offer has not been revised since."""
    lines = ReceiptLine.objects.in_force().filter(receipt__branch=branch, offer__isnull=False, accepted__gt=0)
    # By when it came, since the correction of an old delivery is a newer row than the deliveries since.
    newest = lines.filter(offer=OuterRef("pk")).order_by("-receipt__fact__happened_at", "-id").values("pk")[:1]
    latest = Offer.objects.annotate(latest=Subquery(newest)).values("latest")
    as_offered = Q(pack_price=F("offer__pack_price"), pack_size=F("offer__pack_size"))
    differing = lines.filter(pk__in=latest).exclude(as_offered)
    related = differing.select_related("offer__supplier", "offer__ingredient", "ingredient", "order_line")
    return [line for line in related if _is_news(branch, line)]


def price_changes_taken_back() -> set[int]:
    """The ids of those that came from a slip in a delivery, and of those that undid them."""
    details = AuditEntry.objects.filter(action=RESTORED).values_list("detail", flat=True)
    return {pk for detail in details for pk in detail["changes"] if pk}


def _is_news(branch: Branch, line: ReceiptLine) -> bool:
    """An order placed before the offer was revised is delivered at the old terms, which are no news."""
    ordered, offer = line.order_line, line.offer
    assert offer
    if ordered and ordered.offer_id == offer.pk:
        return (ordered.pack_price, ordered.pack_size) == (offer.pack_price, offer.pack_size)
    edits = branch.audit_entries.filter(action="offer.save", detail__id=offer.pk)
    return not edits.filter(revision__gt=line.receipt.fact.revision).exists()


def held_purchases(branch: Branch) -> QuerySet[HeldPurchase]:
    """Those that wait for a second approver."""
    return branch.held_purchases.filter(closed_at=None).select_related("actor")
