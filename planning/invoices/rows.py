"""One pack of one item, three ways: what was ordered, what came, and what is billed. It says what differs, in money."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cached_property

from planning.branches.currency import money_step
from planning.branches.fields import to_money, to_quantity
from planning.catalogue.models import Ingredient
from planning.invoices.identifying import Known
from planning.invoices.measuring import CATCH, Measure
from planning.invoices.placing import Expected
from planning.orders.arrivals import Arrival, ToCome
from planning.orders.goods import Goods
from planning.orders.models import OrderLine, ReceiptLine

ZERO = Decimal(0)
# How far two scales may be from each other.
SCALES = Decimal("0.01")


class Answer(StrEnum):
    ACCEPT = "accept"
    """Pay it. For a price or a pack, buy at it from now on."""
    ONCE = "once"
    """Pay it, and leave the offer as it is."""
    CLAIM = "claim"
    AS_BILLED = "billed"
    """What came is what is billed."""
    AS_RECEIVED = "received"
    COMING = "coming"
    NOT_COMING = "gone"


@dataclass(frozen=True)
class Part:
    """A line of the invoice, or as much of it as one delivery takes."""

    known: Known
    measure: Measure
    net: Decimal
    tax: Decimal


@dataclass
class Row:
    key: str
    goods: Goods
    """What came, what is to come, or else no packs of what is billed."""
    agreed: Goods | None
    answers: Mapping[str, str]
    expected: Expected | None = None
    is_at_the_door: bool = False
    """It has not been received, so what came is taken to be what is billed until someone says otherwise."""
    is_unchecked: bool = False
    """The invoice is booked with no delivery."""
    parts: list[Part] = field(default_factory=list)

    @property
    def ordered(self) -> OrderLine | None:
        return self.expected.ordered if self.expected else None

    @property
    def came(self) -> ReceiptLine | None:
        return self.expected.came if self.expected else None

    @property
    def item(self) -> Ingredient:
        return self.goods.ingredient

    @property
    def cost(self) -> Decimal:
        return sum((part.net for part in self.parts), ZERO)

    @property
    def billed(self) -> Decimal:
        """In the item's unit, as are `kept` and `short`."""
        return sum((part.measure.quantity for part in self.parts), ZERO)

    @property
    def is_weighed(self) -> bool:
        return any(part.measure.is_weighed for part in self.parts)

    @cached_property
    def pack_size(self) -> Decimal:
        sizes = {part.measure.pack_size for part in self.parts}
        return sizes.pop() if len(sizes) == 1 else self.goods.pack_size

    @property
    def is_new_pack(self) -> bool:
        return bool(self.agreed and self.parts and self.pack_size != self.agreed.pack_size)

    @cached_property
    def billed_packs(self) -> Decimal:
        if not self.is_weighed:
            return to_quantity(self.billed / self.pack_size)
        printed = [part.measure.packs for part in self.parts]
        if all(printed):
            return sum(filter(None, printed), ZERO)
        by_weight, packs = self.billed / self.pack_size, self.goods.packs
        if packs and abs(by_weight - packs) <= max(CATCH * packs, Decimal("0.5")):
            return packs
        return max(Decimal(1), round(by_weight, 0))

    # What came

    @cached_property
    def _received(self) -> Arrival | None:
        return Arrival.as_recorded(self.came) if self.came else None

    @property
    def was_weighed(self) -> bool:
        """At the door, on the kitchen's own scales."""
        return bool(self._received and self._received.weight is not None)

    @property
    def count_question(self) -> str:
        """An answer holds for the figures that it was given to."""
        return f"count/{self.key}/{self.billed.normalize():f}/{self.goods.packs.normalize():f}"

    @property
    def is_recounted(self) -> bool:
        return self.answers.get(self.count_question) == Answer.AS_BILLED

    @property
    def came_question(self) -> str:
        return f"came/{self.key}"

    @cached_property
    def packs_as_entered(self) -> Decimal:
        if self.is_at_the_door:
            return Decimal(self.answers.get(self.came_question, self.billed_packs))
        if self.is_unchecked or self.goods.packs * self.goods.pack_size == self.billed:
            return self.billed_packs
        return self.goods.packs

    @property
    def refused_packs(self) -> Decimal:
        came = self._received
        return min(came.refused_packs, self.packs) if came else ZERO

    @property
    def packs(self) -> Decimal:
        """That came, of `pack_size`."""
        return self.billed_packs if self.is_recounted else self.packs_as_entered

    @cached_property
    def kept_as_entered(self) -> Decimal:
        came = self._received
        if came and came.weight is not None:
            return came.weight
        return self._holding(self.packs_as_entered - min(came.refused_packs if came else ZERO, self.packs_as_entered))

    @property
    def kept(self) -> Decimal:
        return self._holding(self.packs - self.refused_packs) if self.is_recounted else self.kept_as_entered

    def _holding(self, packs: Decimal) -> Decimal:
        """Packs that nobody weighed are taken to hold what the invoice says."""
        if self.parts and self.billed_packs:
            return to_quantity(self.billed * packs / self.billed_packs)
        return to_quantity(packs * self.pack_size)

    def _gap(self, kept: Decimal) -> Decimal:
        """Billed less kept. Two scales never quite agree."""
        slack = self.billed * SCALES if self.was_weighed else Decimal("0.0001") * self.pack_size
        return self.billed - kept if abs(self.billed - kept) > slack else ZERO

    @property
    def gap_as_entered(self) -> Decimal:
        return self._gap(self.kept_as_entered)

    @property
    def paid_for(self) -> Decimal:
        return self.billed - max(ZERO, self._gap(self.kept))

    def worth(self, quantity: Decimal) -> Decimal:
        """At the invoice's price."""
        return to_money(self.cost * quantity / self.billed) if self.billed else ZERO

    @property
    def shortfall(self) -> Decimal:
        """The money that is billed for what was not kept."""
        return self.cost - self.worth(self.paid_for)

    # What is still to come

    @property
    def rest_question(self) -> str:
        return f"rest/{self.key}"

    @property
    def missing_packs(self) -> Decimal:
        """At the door: of the packs that were ordered, those that may still come."""
        ordered = self.ordered
        if not ordered or not self.is_at_the_door:
            return ZERO
        return Arrival(
            goods=replace(self.goods, packs=self.packs, pack_size=self.pack_size), line=ordered
        ).missing_packs

    @property
    def is_rest_coming(self) -> bool:
        ordered = self.ordered
        if self.is_at_the_door:
            return bool(self.missing_packs) and self.answers.get(self.rest_question) == Answer.COMING
        return bool(ordered and ordered.packs_to_come)

    @property
    def is_billed_ahead(self) -> bool:
        """For goods that a later delivery brings. What was refused is claimed, whatever follows."""
        return self.is_rest_coming and self.billed_packs > self.packs and self._gap(self.kept) > 0

    # The price

    @property
    def pack_price(self) -> Decimal:
        return self.worth(self.pack_size)

    @property
    def agreed_pack_price(self) -> Decimal:
        """Of a pack of the billed size."""
        agreed = self.agreed
        return to_money(agreed.pack_price * self.pack_size / agreed.pack_size) if agreed else self.pack_price

    @property
    def rise(self) -> Decimal:
        """What the goods that were kept cost above the agreed price. It is negative if they are cheaper."""
        if not self.agreed or self.pack_price == self.agreed_pack_price:
            return ZERO
        rise = self.worth(self.paid_for) - to_money(self.agreed.pack_price * self.paid_for / self.agreed.pack_size)
        return rise if abs(rise) > money_step() else ZERO

    @property
    def price_question(self) -> str:
        return f"price/{self.key}/{self.pack_price:f}/{self.pack_size.normalize():f}"

    @property
    def price_answer(self) -> Answer | None:
        """None while a rise waits for a manager."""
        if not self.rise and not (self.is_new_pack and self.paid_for):
            return Answer.ONCE
        said = self.answers.get(self.price_question)
        if said in (Answer.ACCEPT, Answer.ONCE) or (said == Answer.CLAIM and self.rise > 0 and not self.is_unchecked):
            return Answer(said)
        return None if self.rise > 0 else Answer.ONCE

    # As a line of the delivery

    def as_received(self, tomorrow: date) -> Arrival:
        """What came, at the agreed price. Until the invoice is booked, its own prices count for nothing."""
        goods = replace(self.goods, packs=self.packs, pack_size=self.pack_size, pack_price=self.agreed_pack_price)
        if self.pack_size != self.goods.pack_size:
            goods = replace(goods, pack_words="")
        came, ordered = self._received, self.ordered
        listed = to_quantity((self.packs - self.refused_packs) * self.pack_size)
        rest = ToCome(self.missing_packs, max(tomorrow, ordered.due)) if ordered and self.is_rest_coming else None
        return Arrival(
            goods=goods,
            line=ordered,
            refused_packs=self.refused_packs,
            billed_packs=self.billed_packs if self.parts else None,
            weight=None if self.kept == listed else self.kept,
            use_by=came.use_by if came else None,
            rest=rest if self.is_at_the_door else None,
        )

    def as_billed(self, tomorrow: date) -> Arrival:
        arrival = self.as_received(tomorrow)
        if not self.parts:
            return arrival
        overcharged = self.rise if self.price_answer == Answer.CLAIM else ZERO
        goods = (
            replace(arrival.goods, pack_price=self.pack_price) if self.price_answer == Answer.ACCEPT else arrival.goods
        )
        payable = self.worth(self.paid_for) - overcharged
        return replace(arrival, goods=goods, total=payable, billed=self.cost, overcharged=overcharged)


def allot(parts: Sequence[Part], rows: Sequence[Row]) -> None:
    """Share the lines for one pack among the deliveries of it. A line goes whole to a delivery of just its amount."""
    free, left = list(rows), []
    for part in parts:
        slack = CATCH * part.measure.quantity * part.measure.is_weighed
        equal = [row for row in free if abs(_room(row) - part.measure.quantity) <= slack]
        if len(rows) > 1 and equal:
            free.remove(row := equal[0])
            row.parts.append(part)
        else:
            left.append(part)
    takers = free or list(rows[-1:])
    weights = sum(part.measure.quantity for part in left if part.measure.is_weighed)
    listed = sum(map(_room, takers))
    # The boxes of a catch weight are all a little over, or a little under.
    scale = weights / listed if listed and abs(weights - listed) <= CATCH * listed else 1
    for part in left:
        for row in takers:
            room = to_quantity(_room(row) * scale) - row.billed
            if row is takers[-1] or room >= part.measure.quantity:
                row.parts.append(part)
                break
            if room > 0:
                taken, part = _split(part, room)
                row.parts.append(taken)


def _room(row: Row) -> Decimal:
    return row.goods.packs * row.goods.pack_size


def _split(part: Part, quantity: Decimal) -> tuple[Part, Part]:
    whole = part.measure.quantity
    net, tax = (to_money(amount * quantity / whole) for amount in (part.net, part.tax))
    first, second = (replace(part.measure, quantity=share, packs=None) for share in (quantity, whole - quantity))
    return Part(part.known, first, net, tax), Part(part.known, second, part.net - net, part.tax - tax)
