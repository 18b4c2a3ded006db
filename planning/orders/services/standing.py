"""Standing orders. Each coming delivery is an ordinary order, so it is relied on and received like any other."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from django.db.models import Q

from engine.triggers import Trigger
from planning.branches import local
from planning.branches.access import Right
from planning.branches.edits import validate
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.models import DAY, Branch, User
from planning.branches.revisions import acting, audit, locked, revise
from planning.branches.wording import short_day, some_of
from planning.catalogue.models import Offer, Supplier
from planning.house.two_approvers import require_one_is_enough
from planning.orders.goods import Goods
from planning.orders.models import Origin, PurchaseOrder, StandingLine, StandingOrder, Status
from planning.orders.services.amending import cancel_order
from planning.orders.services.placing import RECORD_IT, checked_goods, worth_of, write_order
from planning.orders.standing_schedule import BOOKED_AHEAD, Schedule, key_of, schedule_of, why_not_sold


def start_standing_order(
    *,
    actor: User,
    branch: Branch,
    supplier: Supplier,
    weekdays: Sequence[str],
    packs: Mapping[Offer, Decimal],
    first_day: date,
    delivery_fee: Decimal = Decimal(0),
    seconded_by: User | None = None,
) -> StandingOrder:
    """If a week of it is above the two-approver amount, raises `NeedsTwoError`, unless it is `seconded_by` another."""
    with acting(actor, branch, Right.MANAGE):
        standing = StandingOrder(branch=branch, supplier=supplier, weekdays=list(weekdays), delivery_fee=delivery_fee)
        standing.first_day, standing.set_by, standing.seconded_by = max(first_day, branch.today()), actor, seconded_by
        _store(branch, standing, packs)
        summary = f"Standing order with {standing}"
        revise(branch, actor=actor, trigger=Trigger.ORDER_PLACED, action="standing.start", summary=summary)
        return standing


def edit_standing_order(
    *,
    actor: User,
    standing: StandingOrder,
    weekdays: Sequence[str],
    packs: Mapping[Offer, Decimal],
    first_day: date,
    delivery_fee: Decimal = Decimal(0),
    seconded_by: User | None = None,
) -> None:
    """New terms, from tomorrow at the soonest. Nothing comes between today and `first_day`.

    It needs two approvers as a new one would, unless it only cuts down what two have approved.
    """
    branch = standing.branch
    with acting(actor, branch, Right.MANAGE):
        if not (edited := branch.standing_orders.filter(pk=standing.pk, active=True).first()):
            raise ConflictError("That standing order has been stopped. Add a new one.")
        if seconded_by or not _cuts_what_two_approved(edited, weekdays, packs, delivery_fee):
            edited.set_by, edited.seconded_by, edited.lapsed_with = actor, seconded_by, None
        edited.weekdays, edited.delivery_fee = list(weekdays), delivery_fee
        edited.first_day = max(first_day, branch.today() + DAY)
        _store(branch, edited, packs)
        summary = f"Changed the standing order with {edited}: {some_of(edited.lines.order_by('id'))}"
        revise(branch, actor=actor, trigger=Trigger.SUPPLIER_AVAILABILITY, action="standing.edit", summary=summary)


def stop_standing_order(*, actor: User, standing: StandingOrder) -> None:
    """Cancel its deliveries after today."""
    branch = standing.branch
    with acting(actor, branch, Right.MANAGE):
        if not branch.standing_orders.filter(pk=standing.pk, active=True).update(active=False):
            return
        for order in standing.orders.filter(status=Status.CONFIRMED, arrives__gt=branch.today()):
            cancel_order(actor=actor, order=order, reason="The standing order was stopped.")
        summary = f"Stopped the standing order with {standing}"
        revise(branch, actor=actor, trigger=Trigger.SUPPLIER_AVAILABILITY, action="standing.stop", summary=summary)


def extend_standing_orders(branch: Branch) -> None:
    """Book the days that have come into range, and follow what has closed, opened, gone or come back."""
    running = branch.standing_orders.filter(active=True).select_related("supplier").order_by("pk")
    schedules = (schedule_of(branch, standing) for standing in running.all())
    if not any(schedule.to_book or schedule.to_cancel for schedule in schedules):
        return
    with locked(branch):
        for standing in running.all():
            done = _book(branch, standing)
            if done.to_cancel:
                days = some_of(short_day(order.arrives) for order in done.to_cancel)
                reasons = "; ".join(dict.fromkeys(done.to_cancel.values()))
                trigger, summary = Trigger.SUPPLIER_AVAILABILITY, f"{standing} is altered for {days}. {reasons}"
            else:
                trigger, summary = Trigger.ORDER_PLACED, f"Booked ahead with {standing}"
            if done.to_cancel or done.to_book:
                revise(branch, actor=None, trigger=trigger, action="standing.extend", summary=summary)


def end_approval_of_standing_orders(branch: Branch, user: User, actor: User) -> None:
    """What is booked stays, so the kitchen has weeks in which another manager can approve it."""
    for standing in branch.standing_orders.filter(Q(set_by=user) | Q(seconded_by=user), active=True, lapsed_with=None):
        standing.lapsed_with = user
        standing.save(update_fields=["lapsed_with"])
        summary = f"No more is booked with {standing} until it is approved again, since {user} is no longer a manager"
        audit(branch, actor=actor, action="standing.lapse", summary=summary)


def _cuts_what_two_approved(
    standing: StandingOrder, weekdays: Sequence[str], packs: Mapping[Offer, Decimal], delivery_fee: Decimal
) -> bool:
    before = dict(standing.lines.values_list("offer", "packs"))
    return (
        bool(standing.seconded_by_id and not standing.lapsed_with_id)
        and len(weekdays) <= len(standing.weekdays)
        and delivery_fee <= standing.delivery_fee
        and all(count <= before.get(offer.pk, 0) for offer, count in packs.items())
    )


def _store(branch: Branch, standing: StandingOrder, packs: Mapping[Offer, Decimal]) -> None:
    packs = {offer: count for offer, count in packs.items() if count}
    goods = checked_goods(standing.supplier, [Goods.of_offer(offer, count) for offer, count in packs.items()])
    standing.booked_until = branch.today()
    validate(standing)
    if not standing.supplier.approved:
        raise RefusedError(f"{standing.supplier} is not an approved supplier. Approve it under Records first.")
    # One that it has already may stay on it, to be booked again when it is back.
    kept = set(standing.lines.values_list("offer", flat=True)) if standing.pk else set()
    if causes := [cause for offer in packs if offer.pk not in kept and (cause := why_not_sold(offer))]:
        raise RefusedError(f"{causes[0]}.")
    for other in branch.standing_orders.filter(active=True, lines__offer__in=packs):
        if other != standing and set(other.weekdays) & set(standing.weekdays):
            raise RefusedError(f"The standing order with {other} already brings some of this. Edit or stop that one.")
    if not standing.seconded_by:
        a_week = worth_of(goods, standing.delivery_fee, len(standing.weekdays))
        require_one_is_enough(branch, a_week, "A week of this standing order", RECORD_IT)
    standing.save()
    standing.lines.all().delete()
    StandingLine.objects.bulk_create(
        StandingLine(standing_order=standing, offer=offer, packs=count) for offer, count in packs.items()
    )
    _book(branch, standing)


@local.in_english()
def _book(branch: Branch, standing: StandingOrder) -> Schedule:
    schedule = schedule_of(branch, standing)
    for order, reason in schedule.to_cancel.items():
        # It gives up the day's key, which an order that a person cancels keeps. So only this day can be booked again.
        order.key, order.status, order.note = f"{order.key}/{order.number}", Status.CANCELLED, f"{reason}."
        order.save(update_fields=["key", "status", "note"])
        order.lines.update(packs_to_come=0)
    for day, goods in schedule.to_book.items():
        order = PurchaseOrder(
            key=key_of(standing, day),
            supplier=standing.supplier,
            origin=Origin.STANDING,
            status=Status.CONFIRMED,
            arrives=day,
            delivery_fee=standing.delivery_fee,
            standing_order=standing,
        )
        write_order(branch, order, goods)
    standing.booked_until = branch.today() + BOOKED_AHEAD
    standing.save(update_fields=["booked_until"])
    return schedule
