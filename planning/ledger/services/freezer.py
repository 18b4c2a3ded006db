"""Putting food in the freezer and taking it out. Either moves a date, and changes no total and no value."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches import local
from planning.branches.access import Right
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.fields import to_quantity
from planning.branches.idempotency import find_repeat
from planning.branches.models import DAY, Branch, User
from planning.branches.revisions import acting
from planning.catalogue.models import Ingredient
from planning.ledger.corrections import require_in_force
from planning.ledger.fact_kinds import FactKind, LotState
from planning.ledger.journal import Draft, Item, append
from planning.ledger.lots import ZERO, Lot
from planning.ledger.models import Fact
from planning.ledger.notes import SPOILED
from planning.ledger.services.stock import record_waste
from planning.ledger.services.transfers import quantities_in
from planning.ledger.stock import Stock, stock_of
from planning.ledger.thawing import thawed_life

LONGEST_FROZEN = 3650
A_YEAR = 366


def freeze_stock(
    *,
    actor: User,
    branch: Branch,
    ingredient: Ingredient,
    quantity: Decimal,
    key: str,
    use_by: date | None = None,
    keeps_days: int | None = None,
    again: bool = False,
) -> Fact:
    """From the lot with that `use_by`, or else from the first to expire.

    `keeps_days` is for this lot alone, and is needed if the item has no frozen life. What has been thawed is frozen
    only if it is meant to be frozen `again`.
    """
    with acting(actor, branch, Right.RECORD):
        if repeated := _repeat(branch, FactKind.FREEZE, ingredient, quantity, key):
            return repeated
        stock, today = stock_of(branch)[ingredient.pk], branch.calendar_day()
        days = stock.ingredient.frozen_life_days if keeps_days is None else keeps_days
        if days is None or not 1 <= days <= LONGEST_FROZEN:
            raise RefusedError(_("Say for how many days %(item)s keeps frozen.") % {"item": ingredient})
        pieces = _pieces(branch, stock, _freezable(branch, stock), quantity, use_by)
        if not again and (doubt := _refreezing(ingredient, pieces)):
            raise RefusedError(doubt)
        items = [
            Item(
                ingredient,
                lot.quantity,
                max(today + (days - 1) * DAY, lot.use_by),
                date_estimated=lot.date_estimated,
                state=LotState.FROZEN,
                days_left=(lot.use_by - max(today, lot.ready_on or today)).days + 1,
                was_use_by=lot.use_by,
            )
            for lot in pieces
        ]
        draft, summary = Draft(kind=FactKind.FREEZE, key=key, items=items), f"Frozen: {Item(ingredient, quantity)}"
        return append(branch, [draft], actor=actor, trigger=Trigger.CORRECTION, summary=summary)[0]


def thaw_stock(
    *, actor: User, branch: Branch, ingredient: Ingredient, quantity: Decimal, key: str, use_by: date | None = None
) -> Fact:
    """It can be used once the item's days of thawing have passed, and its thawed life counts from then."""
    with acting(actor, branch, Right.RECORD):
        if repeated := _repeat(branch, FactKind.THAW, ingredient, quantity, key):
            return repeated
        stock = stock_of(branch)[ingredient.pk]
        item, ready_on = stock.ingredient, branch.today() + stock.ingredient.thaw_days * DAY
        items = [
            Item(
                item,
                lot.quantity,
                max(ready_on, branch.calendar_day()) + (thawed_life(lot, item) - 1) * DAY,
                date_estimated=lot.date_estimated and not item.thawed_life_days,
                ready_on=ready_on,
                state=LotState.THAWED,
                was_use_by=lot.use_by,
            )
            for lot in _pieces(branch, stock, stock.frozen_lots, quantity, use_by)
        ]
        draft, summary = Draft(kind=FactKind.THAW, key=key, items=items), f"Taken out to thaw: {Item(item, quantity)}"
        return append(branch, [draft], actor=actor, trigger=Trigger.CORRECTION, summary=summary)[0]


def discard_frozen(
    *, actor: User, branch: Branch, ingredient: Ingredient, quantity: Decimal, key: str, use_by: date | None = None
) -> Fact:
    """Other waste comes out of the freezer only when there is nothing else."""
    with acting(actor, branch, Right.RECORD):
        if repeated := _repeat(branch, FactKind.WASTE, ingredient, quantity, key):
            return repeated
        lots = [lot for lot in stock_of(branch)[ingredient.pk].frozen_lots if use_by in (None, lot.use_by)]
        items = [Item.of_lot(ingredient, lot, lot.quantity, None) for lot in _take(ingredient, lots, quantity)]
        return record_waste(actor=actor, branch=branch, items=items, key=key, note=SPOILED)


def freezing_doubts(
    branch: Branch, stock: Stock, quantity: Decimal, use_by: date | None, keeps_days: int | None
) -> list[str]:
    pieces = _pieces(branch, stock, _freezable(branch, stock), quantity, use_by)
    doubts = [_refreezing(stock.ingredient, pieces)]
    if keeps_days and keeps_days > A_YEAR:
        doubts.append(_("%(days)s days is more than a year in the freezer.") % {"days": keeps_days})
    return list(filter(None, doubts))


def _freezable(branch: Branch, stock: Stock) -> list[Lot]:
    """Of two lots with one date, the one that has never been frozen goes first."""
    lots = (lot for lot in stock.lots if lot.can_be_frozen(branch.today()))
    return sorted(lots, key=lambda lot: (lot.use_by, lot.state == LotState.THAWED))


def _refreezing(item: Ingredient, pieces: Sequence[Lot]) -> str:
    if any(lot.state == LotState.THAWED for lot in pieces):
        return _("This %(item)s has been frozen once already. Freezing it again may not be safe.") % {"item": item}
    return ""


def _repeat(branch: Branch, kind: FactKind, item: Ingredient, quantity: Decimal, key: str) -> Fact | None:
    asked = kind, {item: to_quantity(Item(item, quantity).quantity)}
    if repeated := find_repeat(branch.facts.all(), key, lambda fact: (fact.kind, quantities_in(fact)) == asked):
        require_in_force(repeated)
    return repeated


def _pieces(branch: Branch, stock: Stock, lots: Sequence[Lot], quantity: Decimal, use_by: date | None) -> list[Lot]:
    named = [lot for lot in lots if use_by in (None, lot.use_by)]
    in_date = [lot for lot in named if lot.use_by >= branch.calendar_day()]
    if named and not in_date:
        raise RefusedError(_("That %(item)s is past its date. Throw it away.") % {"item": stock.ingredient})
    return list(_take(stock.ingredient, in_date, quantity))


def _take(item: Ingredient, lots: Sequence[Lot], quantity: Decimal) -> Iterator[Lot]:
    left, held = to_quantity(Item(item, quantity).quantity), sum((lot.quantity for lot in lots), ZERO)
    if left <= 0:
        raise RefusedError(_("Say how much %(item)s.") % {"item": item})
    if left > held:
        figures = {"item": item, "amount": local.recorded_amount(held, item.unit)}
        raise ConflictError(_("The books hold only %(amount)s of that %(item)s. If there is more, count it.") % figures)
    for lot in lots:
        if taken := min(left, lot.quantity):
            left -= taken
            yield replace(lot, quantity=taken)
