"""The entry of the catalogue that a name means."""

from collections.abc import Mapping
from decimal import Decimal

from planning.catalogue.models import Ingredient, Supplier
from planning.catalogue.units import after_merges
from planning.imports.reading.words import key_of
from planning.imports.till.queue import surely


def supplier_called(name: str) -> Supplier | None:
    return next((supplier for supplier in Supplier.objects.all() if key_of(supplier.name) == key_of(name)), None)


def item_called(name: str, items: Mapping[int, Ingredient]) -> Ingredient | None:
    """It has the same words in any order, but for a plural or a dropped letter. `items` are by id."""
    exact = (pk for pk, item in items.items() if key_of(item.name) == key_of(name))
    pk = next(exact, None) or surely(name, {pk: item.name for pk, item in items.items()})
    return after_merges(items[pk], Decimal(0))[0] if pk else None
