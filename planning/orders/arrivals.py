"""What came for one line of a delivery, before it is a row."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple, Self

from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.errors import RefusedError
from planning.branches.fields import LARGEST, to_money, to_quantity
from planning.catalogue.amounts import LARGER
from planning.catalogue.models import Ingredient, Offer
from planning.catalogue.units import MASS, Unit, rate_of
from planning.orders.goods import Goods
from planning.orders.models import OrderLine, ReceiptLine

ZERO = Decimal(0)
MOST_PLACES = 6


@dataclass(frozen=True)
class ToCome:
    packs: Decimal
    due: date


@dataclass(frozen=True, kw_only=True)
class Arrival:
    """A substitute, a new price or a new pack is `goods` that differ from the line's."""

    goods: Goods
    """Its packs are all that arrived, the refused ones included."""
    line: OrderLine | None = None
    refused_packs: Decimal = ZERO
    billed_packs: Decimal | None = None
    """None is as many as arrived, less any that an earlier invoice billed ahead."""
    weight: Decimal | None = None
    """What the accepted packs really hold. They are then paid for by weight."""
    total: Decimal | None = None
    """What the accepted packs cost, where the invoice says so. The pack's price is rounded, and may miss it."""
    billed: Decimal | None = None
    """What the invoice asks for the line, where that is known. It outranks `billed_packs`."""
    overcharged: Decimal = ZERO
    """The part of `billed` that is above the agreed price, and is claimed back."""
    use_by: date | None = None
    rest: ToCome | None = None
    """What is still to come of the line, in the packs that were ordered. None is nothing."""

    def __post_init__(self) -> None:
        figures = (self.refused_packs, self.billed_packs or ZERO, self.weight or ZERO)
        if not all(figure.is_finite() and 0 <= figure <= LARGEST for figure in figures):
            terms = {"item": self.goods.ingredient, "largest": f"{LARGEST:,}"}
            raise RefusedError(_("%(item)s: packs and weights are from 0 to %(largest)s.") % terms)
        if self.refused_packs > self.goods.packs:
            raise RefusedError(_("%(item)s: more packs are refused than arrived.") % {"item": self.goods.ingredient})
        if self.weight is not None and bool(self.weight) != bool(self.accepted_packs):
            raise RefusedError(
                _("%(item)s: enter the weight of the packs that you kept.") % {"item": self.goods.ingredient}
            )
        if self.rest and not self.line:
            raise RefusedError(
                _("%(item)s was not ordered, so no more of it is due.") % {"item": self.goods.ingredient}
            )

    @classmethod
    def as_ordered(cls, line: OrderLine) -> Self:
        return cls(goods=replace(Goods.of_line(line), packs=line.packs_to_come), line=line)

    @classmethod
    def as_recorded(cls, came: ReceiptLine) -> Self:
        """What gives the stored line again. It says nothing of the rest."""
        listed = cls(goods=Goods.of_line(came), line=came.order_line, refused_packs=came.refused_packs)
        weighed = replace(listed, weight=None if listed.accepted == came.accepted else came.accepted)
        total = None if weighed.payable == came.payable else came.payable
        as_listed = came.billed - came.payable + listed.kept_as_listed
        billed = _shortest(as_listed, came.pack_price) if came.pack_price else came.packs
        billed_packs = None if billed == came.packs else max(ZERO, billed)
        return replace(weighed, total=total, billed_packs=billed_packs, use_by=came.use_by)

    def priced(self, *, per: str, unit_price: Decimal | None = None, total: Decimal | None = None) -> Self:
        """At an invoice's price for one `per`, or its total for what was kept. The pack's price follows."""
        item, size = self.goods.ingredient, self.goods.pack_size
        if unit_price is None and total is None:
            return self
        if not self.accepted:
            raise RefusedError(
                _("%(item)s: none was kept, so leave its price by weight and its total empty.") % {"item": item}
            )
        if unit_price is not None:
            each = unit_price / rate_of(per, item)
            if total not in (None, worked_out := to_money(each * self.accepted)):
                terms = {
                    "item": item,
                    "worked_out": local.with_own_marks(str(worked_out)),
                    "total": local.with_own_marks(str(total)),
                }
                raise RefusedError(
                    _("%(item)s: at that price the total is %(worked_out)s, not %(total)s. Mend or clear one.") % terms
                )
            total = worked_out
        elif total == self.payable:
            return self
        else:
            each = (total or ZERO) / self.accepted
        return replace(self, goods=replace(self.goods, pack_price=to_money(each * size)), total=total)

    def billed_for(self, packs: Decimal) -> Decimal:
        """An invoice rounds its line once. Rounding the kept and the refused apart would make it a cent more."""
        return self.payable + to_money(packs * self.goods.pack_price) - self.kept_as_listed

    @property
    def kept_as_listed(self) -> Decimal:
        return to_money(self.accepted_packs * self.goods.pack_price)

    @property
    def accepted_packs(self) -> Decimal:
        return self.goods.packs - self.refused_packs

    @property
    def accepted(self) -> Decimal:
        return to_quantity(self.accepted_packs * self.goods.pack_size if self.weight is None else self.weight)

    @property
    def payable(self) -> Decimal:
        if self.total is not None:
            return self.total
        return to_money(self.accepted * self.goods.pack_price / self.goods.pack_size)

    def unit_price(self, per: str) -> Decimal:
        """For one `per` of what was kept, in the fewest places that give its cost."""
        return _shortest(self.payable, self.accepted / rate_of(per, self.goods.ingredient))

    @property
    def is_what_was_ordered(self) -> bool:
        return bool(self.line and self.goods.ingredient == self.line.ingredient)

    @property
    def falls_short(self) -> bool:
        """A catch weight is complete when its packs are, whatever they weigh."""
        if not self.line:
            return False
        kept = self.accepted_packs * self.goods.pack_size
        return not self.is_what_was_ordered or kept < self.line.quantity_to_come

    @property
    def missing_packs(self) -> Decimal:
        """Of the packs that were expected, those that may still come. As many smaller packs leave none."""
        line, kept = self.line, self.accepted_packs
        if not line or kept >= line.packs_to_come:
            return ZERO
        if self.goods.ingredient.unit == line.ingredient.unit:
            kept = kept * self.goods.pack_size / line.pack_size
        return max(ZERO, to_quantity(line.packs_to_come - kept))


class InvoiceUnits(NamedTuple):
    """What an invoice gives an item's weight in, and what it prices it by."""

    weight: str
    price: str

    @classmethod
    def of(cls, item: Ingredient, offer: Offer | None) -> "InvoiceUnits":
        """A supplier that prices by the pound also weighs in pounds. Nobody quotes the price of a gram."""
        own = Unit.named(item.unit)
        if offer and own.base == Unit.named(offer.priced_per).base == MASS:
            return cls(offer.priced_per, offer.priced_per)
        return cls(item.unit, LARGER.get(own.name, item.unit))


def _shortest(cost: Decimal, factor: Decimal) -> Decimal:
    """The figure with the fewest places that gives `cost` when it is multiplied by `factor`."""
    figures = [round(cost / factor, places) for places in range(MOST_PLACES + 1)]
    return next((figure for figure in figures if to_money(figure * factor) == cost), figures[-1])
