"""What is doubtful, by the same rules for every page and file. A doubt is put to a person, and never refuses.

Each rule gives a sentence for the chef, or "" if the figure is believable. The limits catch a wrong unit, a slipped
decimal point and a price for the wrong amount. They are wide, so that an unusual kitchen is seldom asked.
"""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Protocol

from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.wording import money
from planning.catalogue.amounts import readable, unit_price
from planning.catalogue.costing import Costs
from planning.catalogue.models import Dish, Ingredient, Modifier, Offer
from planning.catalogue.units import COUNT, MASS, OUTERS, VOLUME, Unit, container

Limits = Mapping[str, tuple[Decimal, Decimal]]
"""The least and the most, in grams, millilitres or pieces."""

PORTION: Limits = {
    MASS: (Decimal("0.005"), Decimal(2000)),
    VOLUME: (Decimal("0.02"), Decimal(2500)),
    COUNT: (Decimal(0), Decimal(50)),
}
PACK: Limits = {
    MASS: (Decimal(1), Decimal(120_000)),
    VOLUME: (Decimal(5), Decimal(220_000)),
    COUNT: (Decimal(1), Decimal(10_000)),
}
# Shares of a dish's price.
LEAST_FOOD_COST, MOST_FOOD_COST = Decimal("0.005"), Decimal("0.8")
# How many times more, or less, a figure must be. A price by the pound taken for one by the kilo is out by 2.2.
FROM_LAST_PRICE, FROM_OTHER_PRICES = Decimal("1.5"), 2
ABOVE_USUAL, BELOW_USUAL = 10, 500
ABOVE_LARGEST_PACK, ABOVE_YIELD, FROM_YIELD = 10, 5, 3
MOVED_ABOVE_USUAL, ABOVE_BEST_DAY = 3, 4
# A day's portions of one dish: fewer are always believed, and more never are of a dish with no sales.
FEW_PORTIONS, MANY_PORTIONS = Decimal(50), Decimal(1000)


class PackTerms(Protocol):
    @property
    def pack_size(self) -> Decimal: ...
    @property
    def pack_price(self) -> Decimal: ...


def portion_doubt(dish: object, item: Ingredient, quantity: Decimal) -> str:
    """`dish` is a dish or a modifier, or its name. A prep's batch may be of any size."""
    if _is_within(PORTION, item, abs(quantity)):
        return ""
    return f"Does one {dish} really take {readable(abs(quantity), item.unit)} of {item}?"


def batch_doubt(prep: Ingredient, makes: Decimal, item: Ingredient, quantity: Decimal) -> str:
    """A millilitre is taken for a gram, which is near enough. Stock may be boiled down to a quarter."""
    whole, part = Unit.named(prep.unit), Unit.named(item.unit)
    if not {whole.base, part.base} <= {MASS, VOLUME}:
        return ""
    if Fraction(quantity) * part.size < Fraction(makes) * whole.size * ABOVE_YIELD:
        return ""
    return f"Does {readable(makes, prep.unit)} of {prep} really take {readable(quantity, item.unit)} of {item}?"


def yield_doubt(prep: Ingredient, made: Decimal, expected: Decimal) -> str:
    """For a batch that was cooked, held against what its recipe makes."""
    if not _is_far(made, expected, FROM_YIELD):
        return ""
    amounts = {"made": local.amount(made, prep.unit), "expected": local.amount(expected, prep.unit)}
    return _("Did it really come to %(made)s? By the recipe it is %(expected)s.") % amounts


def rise_doubt(item: Ingredient, quantity: Decimal, before: Decimal | None) -> str:
    """For a line of a recipe, held against what it was."""
    if not before or abs(quantity) < abs(before) * ABOVE_USUAL:
        return ""
    return f"{item} would go from {readable(abs(before), item.unit)} to {readable(abs(quantity), item.unit)}."


def food_cost_doubt(dish: Dish, quantities: Mapping[int, Decimal], costs: Costs, currency: str) -> str:
    """`quantities` is its recipe, by ingredient id. What has no price yet can only add to the cost."""
    priced = [n * price for pk, n in quantities.items() if (price := costs.of_usable_unit(pk)) is not None]
    cost, is_whole = sum(priced, Decimal(0)), len(priced) == len(quantities)
    if not dish.price or not cost:
        return ""
    if cost > dish.price * MOST_FOOD_COST:
        about = "" if is_whole else "at least "
    elif is_whole and cost < dish.price * LEAST_FOOD_COST:
        about = "only "
    else:
        return ""
    return f"{dish} would cost {about}{money(cost, currency)} to make, and sells for {money(dish.price, currency)}."


def pack_doubt(item: Ingredient, size: Decimal) -> str:
    return (
        ""
        if _is_within(PACK, item, size)
        else _("Is one pack of %(item)s really %(quantity)s?") % {"item": item, "quantity": readable(size, item.unit)}
    )


def unit_doubt(item: Ingredient, name: str, size: Decimal) -> str:
    """For a kitchen's own unit, such as a can. One that dwarfs every pack was typed in grams for kilos."""
    largest = max((offer.pack_size for offer in item.offers.all()), default=None)
    is_one_piece = container(name) not in OUTERS and Unit.named(item.unit).base in (MASS, VOLUME)
    dwarfs_packs = is_one_piece and largest and size > largest * ABOVE_LARGEST_PACK
    is_too_large = size > 1 and not _is_within(PACK, item, size)
    return f"Is one {name} of {item} really {readable(size, item.unit)}?" if dwarfs_packs or is_too_large else ""


def price_doubt(
    item: Ingredient, price: Decimal, currency: str, *, last: Decimal | None = None, others: Iterable[Offer] = ()
) -> str:
    """`price` and `last` are for one of the item's units. A price that has not moved was accepted before."""
    if price == last:
        return ""
    if not price:
        terms = {"item": item, "amount": local.money(0, currency)}
        return _("Is %(item)s really free? Its price is %(amount)s.") % terms

    def each(value: Decimal) -> str:
        return unit_price(value, item.unit, currency)

    if last and _is_far(price, last, FROM_LAST_PRICE):
        terms = {"item": item, "before": each(last), "after": each(price)}
        if price > last:
            return _("%(item)s would rise from %(before)s to %(after)s.") % terms
        return _("%(item)s would fall from %(before)s to %(after)s.") % terms
    rivals = [offer for offer in others if offer.pack_price]
    if not last and rivals and all(_is_far(price, offer.unit_price, FROM_OTHER_PRICES) for offer in rivals):
        nearest = min(rivals, key=lambda offer: abs(offer.unit_price - price))
        terms = {
            "item": item,
            "price": each(price),
            "supplier": nearest.supplier,
            "other_price": each(nearest.unit_price),
        }
        return _("%(item)s would cost %(price)s, and %(supplier)s sells it at %(other_price)s.") % terms
    return ""


def count_doubt(item: Ingredient, quantity: Decimal, usual: Decimal | None) -> str:
    """`usual` comes from `planning.counting.usual`. Having none left is never doubtful."""
    if not usual or not quantity or usual / BELOW_USUAL < quantity < usual * ABOVE_USUAL:
        return ""
    return _unusual(item, quantity, usual)


def overdrawing_doubt(item: Ingredient, leaving: Decimal, held: Decimal) -> str:
    """For a return or a transfer."""
    if leaving <= (held := max(held, Decimal(0))):
        return ""
    books, taken = local.recorded_amount(held, item.unit), local.recorded_amount(leaving, item.unit)
    terms = {"books": books, "item": item, "taken": taken}
    return _("Only %(books)s of %(item)s is on the books, and this takes %(taken)s off them.") % terms


def movement_doubt(item: Ingredient, quantity: Decimal, usual: Decimal | None) -> str:
    """For what is thrown away or corrected, which is rarely more than all that there usually is."""
    if usual:
        return "" if quantity < usual * MOVED_ABOVE_USUAL else _unusual(item, quantity, usual)
    if quantity <= 1 or _is_within(PACK, item, quantity):
        return ""
    return _("Is it really %(quantity)s?") % {"quantity": local.amount(quantity, item.unit)}


def sales_doubt(dish: Dish, portions: Decimal, best_day: Decimal | None) -> str:
    """`best_day` is the most that it has lately sold in a day."""
    if portions < (max(best_day * ABOVE_BEST_DAY, FEW_PORTIONS) if best_day else MANY_PORTIONS):
        return ""
    terms = {"dish": dish, "portions": local.figure(portions), "best": local.figure(best_day or 0)}
    if best_day:
        return _("%(dish)s: Did you really sell %(portions)s? Its best day lately was %(best)s.") % terms
    return _("%(dish)s: Did you really sell %(portions)s?") % terms


def recipe_doubts(
    row: Dish | Modifier, quantities: Mapping[Ingredient, Decimal], costs: Costs, currency: str
) -> list[str]:
    """For a recipe that may not be saved yet."""
    doubts = [portion_doubt(row, item, quantity) for item, quantity in quantities.items()]
    if isinstance(row, Dish):
        doubts.append(food_cost_doubt(row, {item.pk: n for item, n in quantities.items()}, costs, currency))
    return list(filter(None, doubts))


def offer_doubts(offer: Offer, currency: str) -> list[str]:
    """Call it before saving, since the offer is held against what is stored. Only what has changed is queried."""
    before = Offer.objects.filter(pk=offer.pk).first() if offer.pk else None
    return terms_doubts(offer.ingredient, offer, currency, before=before)


def terms_doubts(item: Ingredient, terms: PackTerms, currency: str, *, before: PackTerms | None) -> list[str]:
    """A pack and its price, held against what they were `before`, or else against the item's offers."""
    last = before.pack_price / before.pack_size if before else None
    others = item.offers.filter(available=True).select_related("supplier") if item.pk and not before else ()
    doubts = [
        "" if before and before.pack_size == terms.pack_size else pack_doubt(item, terms.pack_size),
        price_doubt(item, terms.pack_price / terms.pack_size, currency, last=last, others=others),
    ]
    return list(filter(None, doubts))


def menu_doubts(before: Costs, after: Costs, currency: str) -> list[str]:
    """The dishes whose cost was believable, and is made doubtful by a change of prices or of a prep."""
    return [
        doubt
        for dish in Dish.objects.filter(active=True)
        if (doubt := food_cost_doubt(dish, after.book.current(dish.pk), after, currency))
        and not food_cost_doubt(dish, before.book.current(dish.pk), before, currency)
    ]


def _unusual(item: Ingredient, quantity: Decimal, usual: Decimal) -> str:
    terms = {"quantity": local.amount(quantity, item.unit), "usual": local.amount(usual, item.unit)}
    return _("Is it really %(quantity)s? You usually have about %(usual)s.") % terms


def _is_within(limits: Limits, item: Ingredient, quantity: Decimal) -> bool:
    """Nothing is known of how much a kitchen's own unit, such as a tray, should be."""
    unit = Unit.named(item.unit)
    if unit.base not in limits:
        return True
    least, most = limits[unit.base]
    return least <= quantity * unit.size.numerator / unit.size.denominator <= most


def _is_far(one: Decimal, other: Decimal, times: Decimal | int) -> bool:
    return max(one, other) >= min(one, other) * times
