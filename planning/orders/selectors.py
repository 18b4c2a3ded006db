"""Reading orders."""

from datetime import date

from django.db.models import F, Max, Q, QuerySet, Sum

from planning.branches.models import Branch
from planning.orders.models import COMMITTED, Credit, OrderLine, PurchaseOrder, ReceiptLine


def orders_of(branch: Branch) -> QuerySet[PurchaseOrder]:
    return branch.orders.select_related("supplier").prefetch_related("lines__ingredient")


def commitments(branch: Branch) -> QuerySet[OrderLine]:
    """Everything that is ordered and still to come, overdue or not."""
    lines = OrderLine.objects.filter(order__branch=branch, order__status__in=COMMITTED, packs_to_come__gt=0)
    return lines.select_related("order__supplier", "ingredient").order_by("due", "id")


def orders_due(branch: Branch, by: date) -> QuerySet[PurchaseOrder]:
    return orders_of(branch).filter(pk__in=commitments(branch).filter(due__lte=by).values("order")).order_by("arrives")


def open_credits(branch: Branch) -> list[Credit]:
    credits = Credit.objects.filter(line__receipt__branch=branch).annotate(
        settled=Sum("settlements__amount", default=0)
    )
    # SQLite sums in floats, so the query only narrows the list down.
    unsettled = credits.filter(settled__lt=F("amount")).select_related("line__receipt__supplier", "line__ingredient")
    return [credit for credit in unsettled.prefetch_related("settlements").order_by("id") if credit.owed]


def changed_offers(branch: Branch) -> QuerySet[ReceiptLine]:
    """The latest deliveries whose price or pack differed from the order, while the offer still has the old terms."""
    lines = ReceiptLine.objects.filter(receipt__branch=branch, offer__isnull=False)
    latest = lines.order_by().values("offer").annotate(latest=Max("id")).values("latest")
    as_offered = Q(pack_price=F("offer__pack_price"), pack_size=F("offer__pack_size"))
    offer_unchanged = Q(order_line__pack_price=F("offer__pack_price"), order_line__pack_size=F("offer__pack_size"))
    changed = lines.filter(offer_unchanged, pk__in=latest, order_line__offer=F("offer")).exclude(as_offered)
    return changed.select_related("offer__supplier", "ingredient")
