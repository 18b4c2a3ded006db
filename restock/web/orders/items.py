"""Rows in which someone names goods that no order lists."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any, Generic, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planning.branches import local
from planning.catalogue.models import Ingredient, Offer, Supplier
from planning.catalogue.plausibility import terms_doubts
from planning.orders.arrivals import InvoiceUnits
from planning.orders.goods import Goods
from planning.orders.models import Packs
from restock.web.forms import FigureField, refusals_on
from restock.web.money_boxes import MoneyFigure


class Range:
    """What a supplier may bring: its offers, or any ingredient in a pack that the user describes."""

    def __init__(self, supplier: Supplier, currency: str, ingredients: Iterable[Ingredient] | None = None) -> None:
        offers = supplier.offers.filter(ingredient__active=True).select_related("ingredient")
        self.offers = {f"offer-{offer.pk}": offer for offer in offers}
        others = Ingredient.objects.filter(active=True) if ingredients is None else ingredients
        self.ingredients = {f"ingredient-{item.pk}": item for item in others}
        self.supplier, self.currency = supplier, currency

    def include(self, lines: Iterable[Packs]) -> None:
        """A past delivery may hold what is no longer in use."""
        for line in lines:
            if line.offer:
                self.offers[self.key_of(line)] = line.offer
            else:
                self.ingredients[self.key_of(line)] = line.ingredient

    def key_of(self, goods: Goods | Packs) -> str:
        return f"offer-{goods.offer.pk}" if goods.offer else f"ingredient-{goods.ingredient.pk}"

    def describe(self, offer: Offer) -> str:
        units = InvoiceUnits.of(offer.ingredient, offer)
        terms = {
            "item": offer.ingredient,
            "pack": offer.shown_pack,
            "price": local.money(offer.pack_price, self.currency),
        }
        if offer.catch_weight or units.weight != offer.ingredient.unit:
            return _("%(item)s, %(pack)s at %(price)s, weighed in %(unit)s") % {**terms, "unit": units.weight}
        return _("%(item)s, %(pack)s at %(price)s") % terms

    @cached_property
    def options(self) -> str:
        """Built once a page. Django's own widget renders a template for each option of each line."""
        groups = {
            _("Sold by %(supplier)s") % {"supplier": self.supplier}: [
                (key, self.describe(offer)) for key, offer in self.offers.items()
            ],
            _("Anything else"): [
                (key, _("%(item)s, in %(unit)s") % {"item": item, "unit": local.unit_word(item.unit, 2)})
                for key, item in self.ingredients.items()
            ],
        }
        return format_html_join(
            "",
            '<optgroup label="{}">{}</optgroup>',
            ((name, format_html_join("", '<option value="{}">{}</option>', rows)) for name, rows in groups.items()),
        )


class RangeSelect(forms.Widget):
    def __init__(self, choices: Range, blank: str) -> None:
        super().__init__()
        self.range, self.blank = choices, blank

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = format_html('<option value="{}"', value)
        options = SafeString(self.range.options.replace(chosen, f"{chosen} selected"))
        markup = '<select name="{}" id="{}"><option value="">{}</option>{}</select>'
        return format_html(markup, name, attrs["id"], self.blank, options)


class GoodsForm(forms.Form):
    """Packs of one thing. Size and price are the offer's unless they are typed."""

    no_item = gettext_lazy("Choose an item")
    goods: Goods
    usual: Goods | None = None
    """As it was ordered or is listed."""

    item = forms.CharField(label=gettext_lazy("Item"), required=False)
    packs = FigureField(gettext_lazy("Packs"))
    pack_size = FigureField(gettext_lazy("Pack size"), required=False, placeholder=gettext_lazy("as listed"))
    pack_price = MoneyFigure(gettext_lazy("Price a pack"), required=False, placeholder=gettext_lazy("as listed"))

    def __init__(self, data: QueryDict | None, choices: Range, **options: Any) -> None:
        super().__init__(data, use_required_attribute=False, **options)
        self.range = choices
        self.fields["item"].widget = RangeSelect(choices, str(self.no_item))

    def usual_goods(self) -> Goods:
        """What is meant when no item is chosen."""
        raise ValidationError({"item": _("Choose what it is.")})

    def clean(self) -> None:
        if not self.errors:
            with refusals_on(self):
                typed = self.cleaned_data
                self.goods = self._read_goods(typed["item"], typed["packs"], typed["pack_size"], self.price_of_a_pack())

    def price_of_a_pack(self) -> Decimal | None:
        price: Decimal | None = self.cleaned_data["pack_price"]
        return price

    def _read_goods(self, item: str, packs: Decimal, pack_size: Decimal | None, pack_price: Decimal | None) -> Goods:
        if ingredient := self.range.ingredients.get(item):
            if not pack_size or pack_price is None:
                terms = {"item": ingredient, "unit": local.unit_word(ingredient.unit, 2)}
                raise ValidationError(_("Enter the size of a pack of %(item)s, in %(unit)s, and its price.") % terms)
            return Goods(ingredient=ingredient, packs=packs, pack_size=pack_size, pack_price=pack_price)
        if item and item not in self.range.offers:
            raise ValidationError({"item": _("That is no longer in the catalogue. Choose again.")})
        usual = self.usual = Goods.of_offer(self.range.offers[item], packs) if item else self.usual_goods()
        if pack_size is not None and pack_size != usual.pack_size:
            # A name such as "6 × 2.5 kg" is wrong for a pack of another size.
            usual = replace(usual, pack_size=pack_size, pack_name="", pack_words="")
        price = usual.pack_price if pack_price is None else pack_price
        return replace(usual, packs=packs, pack_price=price)


Row = TypeVar("Row", bound=GoodsForm)


def doubts_about(rows: Iterable[GoodsForm]) -> list[str]:
    return [
        doubt
        for row in rows
        for doubt in terms_doubts(row.goods.ingredient, row.goods, row.range.currency, before=row.usual)
    ]


class Rows(Generic[Row]):
    """Any number of one kind of `GoodsForm`. Empty rows are ignored, and a script adds more from `blank`."""

    def __init__(
        self, kind: type[Row], data: QueryDict | None, choices: Range, initial: Sequence[dict[str, Any]] = ()
    ) -> None:
        """`initial` fills the first rows of a form that has not been sent yet."""
        prefixes = [found[1] for name in data or () if (found := re.fullmatch(r"(row\d+)-item", name))]
        self.forms = [kind(data, choices, prefix=prefix, empty_permitted=True) for prefix in prefixes or ["row0"]]
        self.starts_filled = data is None and bool(initial)
        if self.starts_filled:
            self.forms = [kind(None, choices, prefix=f"row{n}", initial=row) for n, row in enumerate(initial)]
        self.blank = kind(None, choices, prefix="row__number__")

    @property
    def filled(self) -> list[Row]:
        return [form for form in self.forms if form.is_bound and form.has_changed()]
