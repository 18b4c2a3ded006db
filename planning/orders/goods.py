"""What is being bought, before it is a row."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any, Self

from django.utils.translation import gettext as _

from planning.branches.errors import RefusedError
from planning.branches.fields import LARGEST, LARGEST_MONEY, QUANTITY_STEP, to_money, to_quantity
from planning.catalogue.models import Ingredient, Offer
from planning.orders.models import Packs

ONE = Decimal(1)
OFFER_TERMS = ("ingredient", "pack_size", "pack_price", "code", "pack_name", "pack_words", "catch_weight")


@dataclass(frozen=True, kw_only=True)
class Goods:
    ingredient: Ingredient
    packs: Decimal
    pack_size: Decimal
    pack_price: Decimal
    offer: Offer | None = None
    code: str = ""
    pack_name: str = ""
    pack_words: str = ""
    catch_weight: bool = False

    def __post_init__(self) -> None:
        if not all(figure.is_finite() for figure in (self.packs, self.pack_size, self.pack_price)):
            raise RefusedError(
                _("%(item)s: the packs, their size and their price must be numbers.") % {"item": self.ingredient}
            )
        if self.packs < 0 or self.pack_price < 0 or self.pack_size < QUANTITY_STEP:
            raise RefusedError(
                _("%(item)s: a pack has a size above zero, and nothing can be negative.") % {"item": self.ingredient}
            )
        packs = max(self.packs, ONE)
        if packs * max(self.pack_size, ONE) > LARGEST or packs * self.pack_price > LARGEST_MONEY:
            raise RefusedError(
                _("%(item)s: that is more than any kitchen buys. Check the figures.") % {"item": self.ingredient}
            )

    @classmethod
    def of_offer(cls, offer: Offer, packs: Decimal | int) -> Self:
        return cls(**{name: getattr(offer, name) for name in OFFER_TERMS}, offer=offer, packs=Decimal(packs))

    @classmethod
    def of_line(cls, line: Packs) -> Self:
        return cls(**{field.name: getattr(line, field.name) for field in fields(cls)})

    @classmethod
    def of_json(cls, stored: dict[str, Any]) -> Self:
        read: dict[str, Any] = {
            "ingredient": Ingredient.objects.get(pk=stored["ingredient"]),
            "offer": Offer.objects.filter(pk=stored["offer"]).first(),
            **{name: Decimal(stored[name]) for name in ("packs", "pack_size", "pack_price")},
        }
        return cls(**stored | read)

    def as_json(self) -> dict[str, Any]:
        """For Django's encoder."""
        return self.columns() | {"ingredient": self.ingredient.pk, "offer": self.offer and self.offer.pk}

    @property
    def cost(self) -> Decimal:
        return to_money(self.packs * self.pack_price)

    def columns(self) -> dict[str, Any]:
        """The arguments that make any kind of `Packs` row."""
        return {field.name: getattr(self, field.name) for field in fields(self)}


def same_goods(some: Iterable[Goods], others: Iterable[Goods]) -> bool:
    """In any order, and to the places that are stored."""
    return sorted(map(_figures, some)) == sorted(map(_figures, others))


def _figures(goods: Goods) -> tuple[int, Decimal, Decimal, Decimal]:
    return goods.ingredient.pk, to_quantity(goods.packs), to_quantity(goods.pack_size), to_money(goods.pack_price)
