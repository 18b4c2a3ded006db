"""The choices for what a line of an invoice is."""

from functools import cached_property

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planning.catalogue.models import Ingredient, Offer, Supplier
from planning.invoices.identifying import Known
from planning.invoices.models import Kind

WHOLE = "discount-on-the-whole"
NOT_STOCK = {
    Kind.OTHER.value: gettext_lazy("Something that is not stock"),
    Kind.FEE.value: gettext_lazy("A delivery fee"),
    Kind.DISCOUNT.value: gettext_lazy("A discount on the line above"),
    WHOLE: gettext_lazy("A discount on the whole invoice"),
}


class Meanings:
    def __init__(self, supplier: Supplier | None) -> None:
        self.supplier = supplier

    @cached_property
    def _offers(self) -> dict[str, Offer]:
        offers = Offer.objects.filter(supplier=self.supplier, ingredient__merged_into=None).select_related("ingredient")
        return {f"offer-{offer.pk}": offer for offer in offers}

    @cached_property
    def _items(self) -> dict[str, Ingredient]:
        sold = {offer.ingredient_id for offer in self._offers.values()}
        return {f"item-{item.pk}": item for item in Ingredient.objects.filter(active=True) if item.pk not in sold}

    @cached_property
    def groups(self) -> list[tuple[str, list[tuple[str, str]]]]:
        groups = {
            _("Not an item"): [(key, str(label)) for key, label in NOT_STOCK.items()],
            _("From %(supplier)s") % {"supplier": self.supplier}: [
                (key, f"{o.ingredient!s}, {o.shown_pack}") for key, o in self._offers.items()
            ],
            _("Other items"): [(key, str(item)) for key, item in self._items.items()],
        }
        return [(heading, choices) for heading, choices in groups.items() if choices]

    def named(self, key: str) -> Offer | Ingredient | Kind | None:
        if key in NOT_STOCK:
            return Kind.DISCOUNT if key == WHOLE else Kind(key)
        if key.startswith("item-") and key[5:].isdecimal() and len(key) < 20:
            return Ingredient.objects.filter(pk=key[5:], merged_into=None).first()
        return self._offers.get(key)


def key_of(known: Known) -> str:
    if known.kind != Kind.GOODS:
        return known.kind.value
    return f"offer-{known.offer.pk}" if known.offer else f"item-{known.item.pk}" if known.item else ""
