"""Correcting a transfer, or taking it back. Each branch's managers answer for their own end of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from django.db import transaction
from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches import local
from planning.branches.access import Right
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.fields import to_money
from planning.branches.idempotency import find_repeat
from planning.branches.models import Branch, User
from planning.branches.revisions import acting, lock_every_branch
from planning.branches.wording import some_of
from planning.catalogue.models import Ingredient
from planning.ledger.corrections import append_retraction, in_place_of, is_taken_back
from planning.ledger.journal import Draft, Item, append
from planning.ledger.lots import ZERO
from planning.ledger.models import Fact, FactKind, StockLine, Transfer, TransferArrival
from planning.ledger.services.transfers import arrival_draft, part_of, quantities_in, save_arrival, wanted_of


@transaction.atomic
def take_back_transfer(*, actor: User, transfer: Transfer, reason: str = "") -> None:
    """It never left. Doing it twice changes nothing."""
    lock_every_branch()
    with acting(actor, branch := transfer.sent.branch, Right.MANAGE):
        if is_taken_back(transfer.sent):
            return
        if transfer.arrivals.in_force().exists():
            raise ConflictError(
                _("%(branch)s has received it. A manager there must take that back first.")
                % {"branch": transfer.destination}
            )
        append_retraction(branch, transfer.sent, actor=actor, reason=reason)


@transaction.atomic
def correct_transfer(
    *, actor: User, transfer: Transfer, quantities: Mapping[Ingredient, Decimal], key: str, reason: str = ""
) -> Transfer:
    """What really left, of the items that it lists. If it has been received, that stays, and the loss follows."""
    lock_every_branch()
    with acting(actor, transfer.sent.branch, Right.MANAGE):
        wanted, corrections = wanted_of(quantities), Transfer.objects.filter(sent__corrects=transfer.sent)
        if repeated := find_repeat(corrections, key, lambda row: quantities_in(row.sent) == wanted, column="sent__key"):
            return repeated
        if added := wanted.keys() - quantities_in(transfer.sent).keys():
            raise RefusedError(
                _("This transfer has no %(names)s. Send that as another.") % {"names": local.some_of(added)}
            )
        lines = list(transfer.sent.stock_lines.select_related("ingredient").order_by("id"))
        items = [part_of(line, quantity) for line, quantity in _spread(wanted, lines) if quantity]
        return _replace(transfer, items, actor=actor, key=key, reason=reason)


def recost_transfers(
    delivery: Fact, ingredient: Ingredient, *, was: Decimal, now: Decimal, actor: User, reason: str
) -> None:
    """Under every branch's lock: what was sent on from a delivery at a wrong cost a unit takes the right one."""
    later = Transfer.objects.in_force().filter(
        sent__branch=delivery.branch,
        sent__happened_at__gte=delivery.happened_at,
        sent__stock_lines__ingredient=ingredient,
    )
    for transfer in later.distinct().order_by("id"):
        lines = transfer.sent.stock_lines.select_related("ingredient").order_by("id")
        sent = [part_of(line, line.quantity) for line in lines]
        recosted = [
            replace(item, cost=to_money(now * item.quantity))
            if item.ingredient == ingredient and item.cost == to_money(was * item.quantity)
            else item
            for item in sent
        ]
        if recosted != sent:
            _replace(transfer, recosted, actor=actor, key=f"recost/{transfer.pk}", reason=reason)


def take_back_arrival(*, actor: User, arrival: TransferArrival, reason: str = "") -> None:
    """The transfer is on its way again. Doing it twice changes nothing."""
    with acting(actor, branch := arrival.transfer.destination, Right.MANAGE):
        if not is_taken_back(arrival.received):
            append_retraction(branch, arrival.received, actor=actor, reason=reason)


def correct_arrival(
    *, actor: User, arrival: TransferArrival, arrived: Mapping[int, Decimal], key: str, reason: str = ""
) -> TransferArrival:
    """`arrived` is by the sent line's id, as for `receive_transfer`."""
    transfer = arrival.transfer
    with acting(actor, branch := transfer.destination, Right.MANAGE):
        draft = arrival_draft(transfer, arrived, key)
        corrections = transfer.arrivals.filter(received__corrects=arrival.received)
        if repeated := find_repeat(corrections, key, lambda r: draft.is_saved_as(r.received), column="received__key"):
            return repeated
        append_retraction(branch, arrival.received, actor=actor, reason=reason)
        return save_arrival(branch, transfer, in_place_of(arrival.received, draft), actor)


def arrived_by_line(transfer: Transfer, received: Fact) -> dict[int, Decimal]:
    """What came of each line that was sent. Lines of one item and date are filled in turn."""
    left: dict[tuple[int, object], Decimal] = {}
    for came in received.stock_lines.all():
        left[came.ingredient_id, came.use_by] = left.get((came.ingredient_id, came.use_by), ZERO) + came.quantity
    arrived = {}
    for line in transfer.sent.stock_lines.order_by("id"):
        lot = line.ingredient_id, line.use_by
        arrived[line.pk] = min(line.quantity, left.get(lot, ZERO))
        left[lot] = left.get(lot, ZERO) - arrived[line.pk]
    return arrived


def _replace(transfer: Transfer, items: Sequence[Item], *, actor: User, key: str, reason: str) -> Transfer:
    old, branch = transfer.sent, Branch.objects.get(pk=transfer.sent.branch_id)
    append_retraction(branch, old, actor=actor, reason=reason)
    draft = in_place_of(old, Draft(kind=FactKind.TRANSFER_OUT, key=key, items=items, note=old.note))
    summary = f"Corrected to what was sent to {transfer.destination}: {some_of(items)}"
    [fact] = append(branch, [draft], actor=actor, trigger=Trigger.CORRECTION, summary=summary)
    new = Transfer.objects.create(sent=fact, destination=transfer.destination)
    if arrival := transfer.arrivals.in_force().first():
        _carry_over(arrival, new, actor, reason)
    return new


def _carry_over(arrival: TransferArrival, transfer: Transfer, actor: User, reason: str) -> None:
    branch, came = Branch.objects.get(pk=transfer.destination_id), quantities_in(arrival.received)
    sent = quantities_in(transfer.sent)
    for item, quantity in came.items():
        if quantity > sent.get(item, ZERO):
            received = local.recorded_amount(quantity, item.unit)
            terms = {"branch": branch, "received": received, "item": item}
            raise RefusedError(
                _("%(branch)s has received %(received)s of %(item)s. A manager there must correct that first.") % terms
            )
    arrived = arrived_by_line(transfer, arrival.received)
    if sum(arrived.values()) != sum(came.values()):
        # What came was entered under a lot that the correction has cut down.
        lines = list(transfer.sent.stock_lines.order_by("id"))
        arrived = {line.pk: quantity for line, quantity in _spread(came, lines)}
    append_retraction(branch, arrival.received, actor=actor, reason=reason)
    draft = arrival_draft(transfer, arrived, f"transfer/{transfer.pk}/0")
    save_arrival(branch, transfer, in_place_of(arrival.received, draft), actor)


def _spread(totals: Mapping[Ingredient, Decimal], lines: Sequence[StockLine]) -> Iterator[tuple[StockLine, Decimal]]:
    """Each item's total over its lots, in the order in which they were picked. The last takes all that is left."""
    left, last = dict(totals), {line.ingredient: line for line in lines}
    for line in lines:
        rest = left.get(line.ingredient, ZERO)
        quantity = rest if line == last[line.ingredient] else min(rest, line.quantity)
        left[line.ingredient] = rest - quantity
        yield line, quantity
