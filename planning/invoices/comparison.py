"""A draft held against its order and its deliveries. The page shows this, and booking carries out just this."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from planning.branches.fields import to_money
from planning.branches.idempotency import request_digest
from planning.branches.models import DAY
from planning.catalogue.models import Ingredient, Offer
from planning.invoices.charges import Charge, agreed_fees
from planning.invoices.identifying import Known, identify, kept_item, kept_offer
from planning.invoices.measuring import measure
from planning.invoices.models import Draft, InvoiceLine, Kind, State
from planning.invoices.netting import Netted, net_out
from planning.invoices.placing import Expected, Place, Places
from planning.invoices.refunds import Refunds, refunds_of
from planning.invoices.rows import Part, Row, allot
from planning.orders.arrivals import Arrival
from planning.orders.goods import Goods
from planning.orders.models import PurchaseOrder

ZERO = Decimal(0)
STOCK, ADD_TO_STOCK, NO_STOCK = "stock", "add", "none"
NOT_A_REPEAT = "not-a-repeat"
# The receiving form compares only so many of a supplier's newest drafts with its order.
MOST_AWAITING = 3


class Unmeasured(NamedTuple):
    """A line of a known item, of which it is not known how much it bills."""

    known: Known
    usual: Goods | None


class Comparison:
    """It reads the database as it goes, so make a new one after any change."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.branch, self.answers = draft, draft.branch, draft.answers

    @cached_property
    def netted(self) -> Netted:
        draft = self.draft
        lines = list(draft.lines.select_related("ingredient", "offer__ingredient"))
        before = InvoiceLine.objects.filter(
            invoice__supplier=draft.supplier_id,
            description__in=[line.description for line in lines if line.tax_rate is None],
        )
        rates = before.filter(invoice__reversal=None).values_list("description", "tax_rate") if draft.taxes_json else []
        return net_out(draft, lines, {words: rate for words, rate in rates if rate is not None})

    # Repeats

    @cached_property
    def twin(self) -> Draft | None:
        """The booked or earlier draft that this seems to be a copy of."""
        draft = self.draft
        if not draft.supplier_id or not (draft.invoice_key or (draft.date and draft.total)):
            return None
        same = self.branch.invoice_drafts.filter(supplier=draft.supplier_id, is_credit=draft.is_credit).exclude(
            pk=draft.pk
        )
        same = same.filter(invoice_key=draft.invoice_key)
        if not draft.invoice_key:
            same = same.filter(date=draft.date, total=draft.total)
        twins = [*same.filter(state=State.BOOKED), *same.filter(state=State.OPEN, pk__lt=draft.pk)]
        return min(twins, key=lambda twin: not self._is_identical(twin), default=None)

    def _is_identical(self, twin: Draft) -> bool:
        draft = self.draft
        return bool(draft.invoice_key) and (twin.date, twin.total, twin.state) == (
            draft.date,
            draft.total,
            State.BOOKED,
        )

    @property
    def may_differ_from_twin(self) -> bool:
        """Some suppliers start their numbers again. The same number, date and total is never booked twice."""
        return bool(self.twin and not self._is_identical(self.twin))

    @property
    def is_repeat(self) -> bool:
        return bool(self.twin) and not (self.may_differ_from_twin and self.answers.get(NOT_A_REPEAT))

    # What it is for

    @cached_property
    def places(self) -> Places | None:
        draft = self.draft
        return Places(draft, draft.supplier) if draft.supplier and not draft.is_credit else None

    @cached_property
    def place(self) -> Place:
        if not (places := self.places):
            return Place()
        if said := places.as_said():
            return said
        everything = [each for place in (*places.deliveries[::-1], *places.orders) for each in place.expected]
        return places.likeliest(self._identify(everything)) if everything else Place()

    @cached_property
    def known(self) -> list[Known]:
        return self._identify(self.place.expected)

    def _identify(self, expected: Sequence[Expected]) -> list[Known]:
        if not self.draft.supplier:
            return [Known(cost, Kind(cost.line.kind)) for cost in self.netted.costs]
        return identify(self.netted.costs, self.draft.supplier, [each.goods for each in expected])

    @cached_property
    def bought(self) -> list[Known]:
        """The lines that bill goods for stock."""
        return [k for k in self.known if k.kind == Kind.GOODS and k.cost.net >= 0 and not self.draft.is_credit]

    @property
    def has_delivery(self) -> bool:
        return bool(self.place.receipts or self.place.order)

    @property
    def is_at_the_door(self) -> bool:
        """Its goods have yet to go into stock."""
        if self.has_delivery:
            return bool(self.place.order)
        return bool(self.bought) and self.answers.get(STOCK) == ADD_TO_STOCK

    @property
    def lacks_delivery(self) -> bool:
        """It bills goods that are on no order and no delivery, and nobody has said what to do about that."""
        return bool(self.bought) and not self.has_delivery and STOCK not in self.answers

    @property
    def is_unchecked(self) -> bool:
        return not self.place.receipts and not self.is_at_the_door

    # Line by line

    @property
    def rows(self) -> list[Row]:
        return self._measured[0]

    @cached_property
    def _measured(self) -> tuple[list[Row], list[Unmeasured]]:
        if not self.netted.has_prices or self.lacks_delivery:
            return [], []
        rows, unmeasured = self._expected_rows(), []
        groups: dict[tuple[Ingredient, Offer | None], list[Row]] = defaultdict(list)
        for row in rows:
            groups[kept_item(row.item), kept_offer(row.goods.offer)].append(row)
        named = {(known.item, known.offer) for known in self.bought}
        parts: dict[tuple[Ingredient, Offer | None], list[Part]] = defaultdict(list)
        for known in self.bought:
            if not known.item or not known.is_sure:
                continue
            pack = (known.item, known.offer)
            if pack not in groups:
                # Another pack of what was expected fills its line, unless that pack is billed as well.
                others = (
                    other for other in groups if other[0] == known.item and (other not in named or not known.offer)
                )
                pack = next(others, pack)
            if isinstance(part := self._part(known, groups.get(pack, [])), Part):
                parts[pack].append(part)
            else:
                unmeasured.append(part)
        for pack, billed in parts.items():
            if pack not in groups:
                rows.append(row := self._extra_row(billed[0]))
                groups[pack] = [row]
            allot(billed, groups[pack])
        return [row for row in rows if row.parts or not self._is_due_later(row)], unmeasured

    def _expected_rows(self) -> list[Row]:
        rows: dict[str, Row] = {}
        for each in self.place.expected:
            # By the order's line where there is one, so that answers given at the door still hold afterwards.
            key = f"o{each.ordered.pk}" if each.ordered else f"r{each.came and each.came.pk}"
            key += "x" * sum(other.rstrip("x") == key for other in rows)
            rows[key] = Row(key, each.goods, _agreed(each), self.answers, each, self.is_at_the_door)
        return list(rows.values())

    def _part(self, known: Known, rows: Sequence[Row]) -> Part | Unmeasured:
        assert known.item
        own = Goods.of_offer(known.offer, 0) if known.offer else None
        usual = replace(rows[0].agreed or rows[0].goods, packs=rows[0].goods.packs) if rows else own
        item = usual.ingredient if usual else known.item
        terms = own if own and usual and own.ingredient == item and own.offer != usual.offer else usual
        if found := measure(known.line, known.cost.net, item, terms, known.one_is):
            found = replace(found, pack_size=usual.pack_size) if usual and terms is not usual else found
            return Part(known, found, known.cost.net, known.cost.tax)
        return Unmeasured(known, terms)

    def _extra_row(self, first: Part) -> Row:
        known, size = first.known, first.measure.pack_size
        assert known.item
        agreed = Goods.of_offer(known.offer, 0) if known.offer else None
        price = to_money(first.net * size / first.measure.quantity)
        goods = agreed or Goods(ingredient=known.item, packs=ZERO, pack_size=size, pack_price=price)
        return Row(f"l{known.line.pk}", goods, agreed, self.answers, None, self.is_at_the_door, self.is_unchecked)

    def _is_due_later(self, row: Row) -> bool:
        ordered = row.ordered
        if not ordered or not self.is_at_the_door:
            return False
        first = min(each.ordered.due for each in self.place.expected if each.ordered)
        return ordered.due > max(first, self.branch.today())

    @cached_property
    def charges(self) -> list[Charge]:
        """With no delivery there is nothing to hold them against, or to claim them on."""
        draft = self.draft
        if not draft.supplier or draft.is_credit or self.is_unchecked or not self.netted.has_prices:
            return []
        charged = [known for known in self.known if known.cost.net > 0]
        others = (known for known in charged if known.kind == Kind.OTHER)
        charges = [Charge(f"l{known.line.pk}", [known], ZERO, self.answers, is_fee=False) for known in others]
        if fees := [known for known in charged if known.kind == Kind.FEE]:
            agreed = agreed_fees(self.place, draft.supplier.delivery_fee)
            charges.insert(0, Charge("fees", fees, agreed, self.answers, is_fee=True))
        return charges

    @property
    def fees_to_pay(self) -> Decimal:
        return sum((charge.cost - charge.claimed for charge in self.charges if charge.is_fee), ZERO)

    @cached_property
    def refunds(self) -> Refunds:
        return refunds_of(self.draft, self.known if self.draft.supplier and self.netted.has_prices else [])

    @property
    def unknown(self) -> list[Known]:
        """The lines that must be identified. With no delivery, any may stay as it is worded."""
        return [] if self.is_unchecked or not self.netted.has_prices else [k for k in self.bought if k.is_open]

    @property
    def of_unknown_amount(self) -> list[Unmeasured]:
        return [] if self.is_unchecked else self._measured[1]

    @property
    def is_understood(self) -> bool:
        """Whether it is known what goods it bills, so that they can be received from it."""
        netted = self.netted
        is_whole = bool(self.draft.supplier and netted.costs) and netted.adds_up and netted.has_prices
        return is_whole and not (self.is_repeat or self.lacks_delivery or self.unknown or self.of_unknown_amount)

    @property
    def waits_for_the_rest(self) -> bool:
        return any(row.is_billed_ahead for row in self.rows)

    @property
    def tomorrow(self) -> date:
        return self.branch.today() + DAY

    def arrivals(self, *, as_billed: bool) -> list[Arrival]:
        """At the door."""
        return [row.as_billed(self.tomorrow) if as_billed else row.as_received(self.tomorrow) for row in self.rows]

    @cached_property
    def stamp(self) -> str:
        """It changes with whatever booking would do, so that only what was seen is booked."""
        rows = [
            (row.key, row.packs, row.kept, row.cost, row.rise, row.price_answer, row.is_rest_coming)
            for row in self.rows
        ]
        charges = [(charge.question, charge.answer) for charge in self.charges]
        settled = [(settling.claim, settling.amount) for settling in self.refunds.settlings]
        return request_digest(self.draft.edition, self.place.order, self.place.receipts, rows, charges, settled)[:16]


def drafts_awaiting(order: PurchaseOrder) -> list[Draft]:
    """The invoices that have come ahead of its delivery."""
    theirs = order.branch.invoice_drafts.filter(supplier=order.supplier_id, state=State.OPEN, is_credit=False)
    comparisons = map(Comparison, theirs.order_by("-id")[:MOST_AWAITING])
    return [
        each.draft for each in comparisons if each.place.order == order and each.netted.costs and not each.is_repeat
    ]


def _agreed(expected: Expected) -> Goods:
    """The order's terms, unless a manager has already taken the delivered ones into the offer."""
    goods, ordered = expected.goods, expected.ordered
    offer = goods.offer
    if not ordered or ordered.ingredient != goods.ingredient or ordered.offer_id != (offer and offer.pk):
        return goods
    if offer and (offer.pack_price, offer.pack_size) == (goods.pack_price, goods.pack_size):
        return goods
    return replace(goods, pack_price=ordered.pack_price, pack_size=ordered.pack_size)
