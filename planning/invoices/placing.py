"""Which deliveries an invoice is for, or which order that has yet to come."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from django.db.models import F, Q

from planning.catalogue.models import Ingredient, Supplier
from planning.invoices.identifying import Known, kept_item
from planning.invoices.models import Draft, Kind
from planning.invoices.selectors import billed_lines, current_receipt
from planning.orders.goods import Goods
from planning.orders.models import COMMITTED, OrderLine, PurchaseOrder, Receipt, ReceiptLine, number_key

# How long before an invoice's date, and after it, its deliveries are looked for.
BEFORE, AFTER = timedelta(days=45), timedelta(days=14)
# A fit is the money that both sides have for each item, over the money that either has.
LEAST_FIT, FIT_OF_SEVERAL, GAIN_FROM_SEVERAL = Decimal("0.3"), Decimal("0.9"), Decimal("0.2")
FIT_LOST_A_DAY, FIT_OF_UNKNOWN = Decimal("0.04"), Decimal("0.6")
ZERO = Decimal(0)


@dataclass(frozen=True)
class Expected:
    """A line of a delivery that no invoice has billed, or a line of an order that is still to come."""

    goods: Goods
    came: ReceiptLine | None = None
    ordered: OrderLine | None = None


@dataclass(frozen=True)
class Place:
    """Either deliveries, or an order that has not come, or neither."""

    receipts: Sequence[Receipt] = ()
    order: PurchaseOrder | None = None
    expected: Sequence[Expected] = field(default=(), compare=False)

    @property
    def day(self) -> date:
        return self.order.arrives if self.order else self.receipts[-1].fact.day


class Places:
    """All that a draft from one supplier could be for."""

    def __init__(self, draft: Draft, supplier: Supplier) -> None:
        self.draft, self.supplier = draft, supplier
        self.day = draft.date or draft.branch.business_day(draft.added_at)

    @cached_property
    def deliveries(self) -> list[Place]:
        """One for each delivery with something unbilled, earliest first."""
        draft, theirs = self.draft, self.draft.branch.receipts.in_force().filter(supplier=self.supplier)
        day = min(max(self.day, date.min + BEFORE), date.max - AFTER)
        near = theirs.filter(fact__day__range=(day - BEFORE, day + AFTER)) | theirs.filter(pk__in=self._chosen)
        near |= theirs.filter(fact__recorded_at__gte=draft.added_at - AFTER, fact__corrects=None)
        billed = billed_lines(draft.branch, near)
        receipts = near.select_related("fact", "order").order_by("fact__happened_at", "id")
        related = ("ingredient", "offer__ingredient", "order_line__ingredient")
        places = (
            Place([receipt], expected=[_as_it_came(line) for line in receipt.lines.all() if _is_billable(line, billed)])
            for receipt in receipts.prefetch_related(*(f"lines__{name}" for name in related))
        )
        return [place for place in places if place.expected]

    @cached_property
    def orders(self) -> list[Place]:
        orders = self.draft.branch.orders.filter(supplier=self.supplier, status__in=COMMITTED).order_by("arrives", "id")
        return [
            Place(order=order, expected=[_as_ordered(line) for line in order.lines.all() if line.packs_to_come])
            for order in orders.prefetch_related("lines__ingredient", "lines__offer__ingredient")
        ]

    @cached_property
    def _chosen(self) -> list[int]:
        """Those that a person chose, and those of the chosen order that have come since the draft was added."""
        draft = self.draft
        if not draft.is_placed:
            return []
        chosen = [current_receipt(receipt) for receipt in draft.receipts.select_related("fact")]
        orders = {draft.order_id, *(receipt.order_id for receipt in chosen)} - {None}
        since = draft.branch.receipts.filter(
            order__in=orders, fact__recorded_at__gte=draft.added_at, fact__corrects=None
        )
        since = since.filter(Q(invoice_key__in=("", draft.invoice_key)) | Q(lines__billed__lt=F("lines__payable")))
        return [receipt.pk for receipt in (*chosen, *map(current_receipt, since.select_related("fact")))]

    def as_said(self) -> Place | None:
        """By a person, or by the numbers on the invoice."""
        draft = self.draft
        if draft.is_placed:
            if chosen := [place for place in self.deliveries if place.receipts[0].pk in self._chosen]:
                return _joined(chosen)
            orders = {draft.order_id, *draft.receipts.values_list("order", flat=True)} - {None}
            if not orders and not draft.receipts.exists():
                return Place()
            if waiting := [place for place in self.orders if place.order and place.order.pk in orders]:
                return waiting[0]
        keys = {draft.invoice_key, *map(number_key, draft.references)} - {""}
        named = [place for place in self.deliveries if place.receipts[0].invoice_key in keys]
        return _joined(self._with_their_rests(named)) if named else None

    def likeliest(self, known: Sequence[Known]) -> Place:
        billed: dict[Ingredient | None, Decimal] = defaultdict(Decimal)
        for each in known:
            if each.kind == Kind.GOODS and each.cost.net > 0:
                billed[each.item] += each.cost.net
        numbers = {int(found[1]) for text in self.draft.references if (found := re.fullmatch(r"\D*(\d{1,9})", text))}
        singles = [*self.deliveries, *self.orders]
        # A reference may be the supplier's own number, so it must also have something in common with that order.
        singles = [place for place in singles if _number(place) in numbers and _fit(billed, place)] or singles
        fitting = [place for place in singles if _fit(billed, place) >= LEAST_FIT or _number(place) in numbers]
        best = max(fitting, key=lambda p: _fit(billed, p) - FIT_LOST_A_DAY * abs((p.day - self.day).days), default=None)
        past = [place for place in singles if place.receipts and place.day <= self.day]
        runs = [_joined(past[first:last]) for last in range(len(past), 1, -1)[:7] for first in range(last - 1)]
        runs += [_joined(self._with_their_rests([best]))] if best and best.receipts else []
        several = max(runs, key=lambda place: _fit(billed, place), default=None)
        alone = _fit(billed, best) if best else ZERO
        is_one_order = several and len({receipt.order_id or -receipt.pk for receipt in several.receipts}) == 1
        gain = ZERO if is_one_order else GAIN_FROM_SEVERAL
        if several and _fit(billed, several) > max(FIT_OF_SEVERAL * (not is_one_order), alone + gain, LEAST_FIT):
            return several
        return best if best and _fit(billed, best) else Place()

    def _with_their_rests(self, places: Sequence[Place]) -> list[Place]:
        """With the other deliveries of their orders that have no invoice of their own, or were billed ahead."""
        orders = {place.receipts[0].order_id for place in places} - {None}
        return [
            place
            for place in self.deliveries
            if place in places or (place.receipts[0].order_id in orders and _is_a_rest(place))
        ]


def _is_a_rest(place: Place) -> bool:
    return not place.receipts[0].invoice_key or any(e.came and e.came.billed < e.came.payable for e in place.expected)


def _is_billable(line: ReceiptLine, billed: set[int]) -> bool:
    """A line of which nothing came may still have been billed, if it was ordered."""
    if line.pk in billed:
        return False
    return bool(line.packs or line.billed or (line.order_line and not billed.intersection(_siblings(line))))


def _siblings(line: ReceiptLine) -> Iterable[int]:
    return (other.pk for other in line.receipt.lines.all())


def _as_it_came(line: ReceiptLine) -> Expected:
    return Expected(Goods.of_line(line), line, line.order_line)


def _as_ordered(line: OrderLine) -> Expected:
    return Expected(replace(Goods.of_line(line), packs=line.packs_to_come), ordered=line)


def _joined(places: Sequence[Place]) -> Place:
    return Place([place.receipts[0] for place in places], expected=[e for place in places for e in place.expected])


def _number(place: Place) -> int | None:
    order = place.order or place.receipts[0].order
    return order.number if order else None


def _fit(billed: dict[Ingredient | None, Decimal], place: Place) -> Decimal:
    worth: dict[Ingredient | None, Decimal] = defaultdict(Decimal)
    for each in place.expected:
        worth[kept_item(each.goods.ingredient)] += max(each.goods.cost, each.came.billed if each.came else ZERO)
    pairs = [(billed.get(item, ZERO), worth.get(item, ZERO)) for item in billed.keys() | worth.keys()]
    both, either = sum(map(min, pairs), ZERO), sum(map(max, pairs), ZERO)
    # Lines of no known item may be the goods that no other line bills.
    perhaps = min(billed.get(None, ZERO), sum(worth.values(), ZERO) - both)
    return (both + perhaps * FIT_OF_UNKNOWN) / (either - perhaps) if either else ZERO
