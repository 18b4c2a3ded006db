"""The receiving form. Untouched, it says that all came as ordered."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from planning.branches import local
from planning.branches.errors import RefusedError
from planning.branches.models import DAY
from planning.catalogue.amounts import as_written
from planning.catalogue.plausibility import PackTerms
from planning.catalogue.quantities import read_quantity
from planning.catalogue.units import Unit
from planning.orders.arrivals import Arrival, InvoiceUnits, ToCome
from planning.orders.goods import Goods
from planning.orders.models import OrderLine, PurchaseOrder, ReceiptLine
from restock.web.forms import DayField, FigureField, refusals_on
from restock.web.money_boxes import MoneyFigure
from restock.web.orders.items import GoodsForm, Range

ZERO = Decimal(0)
RARE = ("billed_packs", "item", "pack_size", "pack_price", "use_by")
BY_WEIGHT = ("weight", "unit_price", "total")


class ArrivalForm(GoodsForm):
    """Something that came without being ordered."""

    refused_packs = FigureField(gettext_lazy("Of those, refused"), required=False, placeholder="0")
    billed_packs = FigureField(
        gettext_lazy("Packs on the invoice"), required=False, placeholder=gettext_lazy("as arrived")
    )
    weight = forms.CharField(
        label=gettext_lazy("Real weight"),
        required=False,
        widget=forms.TextInput(
            {"inputmode": "decimal", "autocomplete": "off", "placeholder": gettext_lazy("if weighed")}
        ),
    )
    unit_price = FigureField(
        gettext_lazy("Price by weight"), required=False, placeholder=gettext_lazy("per kg, lb or L")
    )
    total = MoneyFigure(gettext_lazy("Or its total"), required=False, placeholder=gettext_lazy("as invoiced"))
    use_by = DayField(label=gettext_lazy("Use by, if short-dated"), required=False)

    arrival: Arrival
    line: OrderLine | None = None

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        typed = self.cleaned_data
        if typed["pack_price"] is not None and (typed["unit_price"], typed["total"]) != (None, None):
            raise ValidationError(
                _("Give the price of a pack, or else the price by weight or the total. Clear the other.")
            )
        units = self.units_of(self.goods)
        weight = self._read_weight(units.weight)
        with refusals_on(self):
            came = Arrival(
                goods=self.goods,
                line=self.line,
                refused_packs=typed["refused_packs"] or ZERO,
                billed_packs=typed["billed_packs"],
                weight=weight,
                use_by=typed["use_by"],
            ).priced(per=units.price, unit_price=typed["unit_price"], total=typed["total"])
            self.goods, self.arrival = came.goods, replace(came, rest=self.read_rest(came.missing_packs))

    def units_of(self, goods: Goods) -> InvoiceUnits:
        return InvoiceUnits.of(goods.ingredient, goods.offer)

    def _read_weight(self, unit: str) -> Decimal | None:
        """A bare number is in `unit`."""
        text, item = self.cleaned_data["weight"], self.goods.ingredient
        if not text:
            return None
        try:
            return read_quantity(f"{text} {unit}" if text[-1].isdigit() and unit != item.unit else text, item)
        except RefusedError as error:
            raise ValidationError({"weight": str(error)}) from error

    def price_of_a_pack(self) -> Decimal | None:
        """One that is priced by weight needs none. It is worked out once the weight has been read."""
        typed = self.cleaned_data
        by_weight = typed["unit_price"] is not None or typed["total"] is not None
        return ZERO if by_weight and typed["item"] in self.range.ingredients else super().price_of_a_pack()

    def as_it_stands(self) -> Arrival | None:
        """None if it is no part of this delivery."""
        return self.arrival if self.is_valid() else None

    def read_rest(self, missing: Decimal) -> ToCome | None:
        return None


class LineForm(ArrivalForm):
    """What came for one line of the order."""

    no_item = gettext_lazy("None: it is what we ordered")
    line: OrderLine

    rest = forms.ChoiceField(
        label=gettext_lazy("Is the rest coming?"),
        required=False,
        choices=[("no", gettext_lazy("No")), ("yes", gettext_lazy("Yes"))],
        widget=forms.RadioSelect,
    )
    rest_due = DayField(label=pgettext_lazy("a day", "On"), required=False)
    rest_packs = FigureField(gettext_lazy("Packs to come"), required=False, placeholder=gettext_lazy("all the rest"))

    def __init__(self, data: QueryDict | None, choices: Range, line: OrderLine, *, today: date, later: bool) -> None:
        """`later` is for a line that is not due with this delivery. Untouched, it stays expected."""
        initial = {"packs": ZERO, "rest": "yes", "rest_due": line.due}
        if not later:
            initial = {"packs": line.packs_to_come, "rest_due": today + DAY}
        super().__init__(data, choices, prefix=f"line{line.pk}", initial=initial)
        self.line, self.later = line, later
        unit = line.ingredient.unit
        self.units = InvoiceUnits.of(line.ingredient, choices.offers.get(f"offer-{line.offer_id}"))
        self.fields["packs"].label, self.fields["item"].label = _("Packs that came"), _("Substitute")
        self.fields["weight"].label = _("Weight kept, in %(unit)s") % {"unit": local.unit_word(self.units.weight, 2)}
        self.fields["pack_size"].label = _("New pack size, %(unit)s") % {"unit": local.unit_word(unit, 2)}
        self.fields["pack_price"].label = _("New price a pack")
        self.fields["unit_price"].label = _("Price per %(unit)s") % {"unit": local.unit_word(self.units.price)}
        self.fields["unit_price"].widget.attrs["placeholder"] = _("as ordered")
        self.is_correction = False

    def start_from(self, came: ReceiptLine) -> None:
        """Untouched, it now says what was recorded, and that what is to come stays so."""
        arrival, now = replace(Arrival.as_recorded(came), line=self.line), came.order_line
        assert now
        typed = typed_for(arrival, self.range, self.units_of(arrival.goods))
        self.initial, self.is_correction = {**self.initial, **typed}, True
        if now.packs_to_come:
            packs = None if now.packs_to_come == arrival.missing_packs else now.packs_to_come
            self.initial |= {"rest": "yes", "rest_due": now.due, "rest_packs": packs}
        elif arrival.missing_packs:
            self.initial |= {"rest": "no"}

    def as_it_stands(self) -> Arrival | None:
        """Until it has been filled in, or mended, it stands as ordered."""
        if not self.is_valid():
            return None if self.later else Arrival.as_ordered(self.line)
        return self.arrival if not self.later or self.has_changed() else None

    @property
    def is_touched(self) -> bool:
        if self.is_bound and (self.errors or set(self.changed_data) - set(BY_WEIGHT)):
            return True
        return self.is_correction and (self.initial["packs"] != self.line.packs_to_come or self.has_rare_exception)

    @property
    def has_rare_exception(self) -> bool:
        rare = RARE if self.line.catch_weight else (*RARE, *BY_WEIGHT)
        return any(self[name].value() not in (None, "") for name in rare)

    def units_of(self, goods: Goods) -> InvoiceUnits:
        """The labels name the ordered item's units, so they hold for any substitute that is measured the same way."""
        is_alike = Unit.named(goods.ingredient.unit).base == Unit.named(self.line.ingredient.unit).base
        return self.units if is_alike else super().units_of(goods)

    def usual_goods(self) -> Goods:
        return Goods.of_line(self.line)

    def read_rest(self, missing: Decimal) -> ToCome | None:
        typed = self.cleaned_data
        if not missing or typed["rest"] == "no":
            return None
        if not typed["rest"]:
            raise ValidationError({"rest": _("Say whether the rest is coming, so that the plan can cover the gap.")})
        if not typed["rest_due"]:
            raise ValidationError({"rest_due": _("Say when it is coming.")})
        return ToCome(missing if typed["rest_packs"] is None else typed["rest_packs"], typed["rest_due"])


def typed_for(arrival: Arrival, choices: Range, units: InvoiceUnits | None = None) -> dict[str, Any]:
    """What a form's fields must hold to give `arrival`, with those left empty that need not be filled."""
    goods, line = arrival.goods, arrival.line
    typed: dict[str, Any] = {"packs": goods.packs, "refused_packs": arrival.refused_packs or None}
    typed |= {"billed_packs": arrival.billed_packs, "use_by": arrival.use_by}
    weighed_in, per = units or InvoiceUnits.of(goods.ingredient, goods.offer)
    if arrival.weight is not None:
        typed["weight"] = as_written(arrival.weight, goods.ingredient, weighed_in).removesuffix(f" {weighed_in}")
    usual: PackTerms | None = line
    if not line or (goods.ingredient, goods.offer) != (line.ingredient, line.offer):
        typed["item"], usual = choices.key_of(goods), goods.offer
    if not usual or usual.pack_size != goods.pack_size:
        typed["pack_size"] = goods.pack_size
    is_repriced = not usual or usual.pack_price != goods.pack_price
    if arrival.accepted and (arrival.total is not None or (is_repriced and goods.catch_weight)):
        if arrival.priced(per=per, unit_price=(each := arrival.unit_price(per))).goods == goods:
            return typed | {"unit_price": each}
        if arrival.total is not None:
            return typed | {"total": arrival.total}
    return typed | {"pack_price": goods.pack_price if is_repriced else None}


def line_forms(data: QueryDict | None, choices: Range, order: PurchaseOrder) -> list[LineForm]:
    """A form that comes back keeps the lines that it had, even if they have since been received."""
    today, coming = order.branch.today(), [line for line in order.lines.all() if line.packs_to_come]
    this_delivery = max(today, min((line.due for line in coming), default=today))
    lines = coming if data is None else [line for line in order.lines.all() if f"line{line.pk}-packs" in data]
    return [LineForm(data, choices, line, today=today, later=line.due > this_delivery) for line in lines]
