"""What a standing order should bring on each coming day, what it leaves out, and why."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _

from engine.snapshot import WEEKDAYS
from planning.branches import local
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Closure, Offer
from planning.house.two_approvers import needs_two
from planning.ledger.trade import Trade
from planning.orders.goods import Goods
from planning.orders.models import OrderLine, PurchaseOrder, StandingOrder, Status
from planning.orders.services.placing import worth_of

# Past the longest planning horizon.
BOOKED_AHEAD = 23 * DAY


@dataclass
class Schedule:
    to_book: dict[date, list[Goods]] = field(default_factory=dict)
    to_cancel: dict[PurchaseOrder, str] = field(default_factory=dict)
    """Booked deliveries that are no longer right, each with the reason."""
    skipped: dict[str, list[date]] = field(default_factory=dict)
    """A reason, with the days on which it keeps something from being booked."""
    changed_by_hand: list[PurchaseOrder] = field(default_factory=list)
    """These stay as someone left them."""


def key_of(standing: StandingOrder, day: date) -> str:
    """A branch has one order of a key, so a day cannot be booked twice."""
    return f"standing/{standing.pk}/{day}"


def goods_of(standing: StandingOrder) -> list[Goods]:
    lines = standing.lines.select_related("offer__ingredient").order_by("id")
    return [Goods.of_offer(line.offer, line.packs) for line in lines]


def why_not_sold(offer: Offer) -> str:
    if not offer.ingredient.active:
        return _("%(item)s is no longer in use") % {"item": offer.ingredient}
    return "" if offer.available else _("%(offer)s is not available") % {"offer": offer}


def schedule_of(branch: Branch, standing: StandingOrder) -> Schedule:
    """Today's delivery may be on the van, so once booked it stays."""
    today, goods, schedule = branch.today(), goods_of(standing), Schedule()
    coming = standing.orders.filter(arrives__gte=today).prefetch_related("lines", "receipts", "add_ons")
    booked = {order.arrives: order for order in coming if order.key == key_of(standing, order.arrives)}
    obstacles, unapproved = _Obstacles(branch, standing), _why_unapproved(branch, standing, goods)
    for day in sorted({today + k * DAY for k in range(BOOKED_AHEAD.days + 1)} | booked.keys()):
        order, is_due = booked.get(day), day >= standing.first_day and WEEKDAYS[day.weekday()] in standing.weekdays
        if order and (day == today or not _is_as_booked(order)):
            schedule.changed_by_hand += [order] if day > today else []
            continue
        # What is booked already was approved when it was booked.
        causes = [(item, obstacles.to(item, day) or ("" if order else unapproved)) for item in goods if is_due]
        wanted = [item for item, cause in causes if not cause]
        reasons = list(dict.fromkeys(cause for _, cause in causes if cause))
        for reason in reasons:
            schedule.skipped.setdefault(reason, []).append(day)
        if order and _brings(order, wanted, standing.delivery_fee):
            continue
        if order:
            schedule.to_cancel[order] = "; ".join(reasons) or "The standing order changed"
        if wanted:
            schedule.to_book[day] = wanted
    return schedule


class _Obstacles:
    def __init__(self, branch: Branch, standing: StandingOrder) -> None:
        today, self._supplier = branch.today(), standing.supplier
        self._trade = Trade.load(branch, since=today)
        self._closures = list(Closure.objects.filter(supplier=self._supplier, last_day__gte=today))
        others = branch.orders.filter(supplier=self._supplier, arrives__gte=today, standing_order__isnull=False)
        others = others.exclude(standing_order=standing).exclude(status=Status.CANCELLED)
        self._others = list(OrderLine.objects.filter(order__in=others).select_related("order__standing_order"))

    def to(self, item: Goods, day: date) -> str:
        """Why it cannot be booked for that day, or "" if it can."""
        assert item.offer
        if not self._supplier.approved:
            return _("%(supplier)s is not an approved supplier") % {"supplier": self._supplier}
        if self._trade.on(day).closed:
            return _("You are closed")
        shut = {closure.ingredient_id for closure in self._closures if closure.first_day <= day <= closure.last_day}
        if None in shut:
            return _("%(supplier)s does not deliver") % {"supplier": self._supplier}
        if item.ingredient.pk in shut:
            return _("%(supplier)s has no %(item)s") % {"supplier": self._supplier, "item": item.ingredient}
        if any(line.order.arrives == day and _is_the_same(line, item) for line in self._others):
            return _("%(item)s is booked already, by another standing order") % {"item": item.ingredient}
        return why_not_sold(item.offer)


def _is_the_same(line: OrderLine, item: Goods) -> bool:
    """Two that run together may bring two sizes of a pack. One that replaces a stopped one is the same in any size."""
    assert line.order.standing_order
    assert item.offer
    if line.order.standing_order.active:
        return line.offer_id == item.offer.pk
    return line.ingredient_id == item.ingredient.pk


def _why_unapproved(branch: Branch, standing: StandingOrder, goods: list[Goods]) -> str:
    if standing.lapsed_with:
        return _("%(person)s, who approved it, stopped being a manager. Edit and save it to approve it again") % {
            "person": standing.lapsed_with
        }
    a_week = worth_of(goods, standing.delivery_fee, len(standing.weekdays))
    if not standing.seconded_by_id and needs_two(branch, a_week):
        return _("At %(amount)s a week it needs two approvers. Edit and save it to give the first") % {
            "amount": local.money(a_week, branch.currency)
        }
    return ""


def _is_as_booked(order: PurchaseOrder) -> bool:
    untouched = all((line.packs_to_come, line.due) == (line.packs, order.arrives) for line in order.lines.all())
    return untouched and order.status == Status.CONFIRMED and not order.receipts.all() and not order.add_ons.all()


def _brings(order: PurchaseOrder, goods: list[Goods], delivery_fee: Decimal) -> bool:
    """A new price does not make it another delivery."""
    booked = sorted((line.offer_id or 0, line.packs) for line in order.lines.all())
    wanted = sorted((item.offer.pk, item.packs) for item in goods if item.offer)
    return (booked, order.delivery_fee) == (wanted, delivery_fee)
