"""How the demo's chef orders when no visitor is there to approve a plan: the usual, with a margin."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from graphlib import TopologicalSorter
from math import ceil

from engine.snapshot import WEEKDAYS
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Dish, Ingredient, Offer, Supplier
from planning.catalogue.recipes import RecipeBook, subject_of
from planning.demo.guests import usual_portions
from planning.ledger.stock import stock_of
from planning.orders.goods import Goods
from planning.orders.selectors import commitments

ZERO = Decimal(0)
MARGIN = Decimal("1.45")
# What keeps for weeks is bought this many days further ahead.
KEEPS_WELL_DAYS, RESERVE_DAYS = 14, 3


class Habit:
    def __init__(self, branch: Branch) -> None:
        self.branch, self.book = branch, RecipeBook.load()
        self.menu = list(Dish.objects.filter(active=True).order_by("pk"))
        self.offers = list(
            Offer.objects.filter(available=True, supplier__approved=True, ingredient__active=True)
            .select_related("supplier", "ingredient")
            .order_by("pk")
        )
        dearest_first = sorted(self.offers, key=lambda offer: -offer.pack_price / offer.pack_size)
        self.usual = {offer.ingredient: offer.supplier for offer in dearest_first}
        self.preps = _stocked_preps(self.book)

    def use(self, ingredient: Ingredient, first: date, days: int) -> Decimal:
        """What ordinary trade takes over those days, with what goes into the preps for it."""
        portions = {
            dish.pk: Decimal(round(sum(usual_portions(self.branch, dish, first + k * DAY) for k in range(days))))
            for dish in self.menu
        }
        used = self.book.usage(portions, self.branch.now())
        for prep in reversed(self.preps):
            batches = used[prep.pk] / self.book.version(subject_of(prep)).makes
            for pk, quantity in self.book.draws(subject_of(prep)).items():
                used[pk] += batches * quantity
        return used[ingredient.pk]

    def par(self, ingredient: Ingredient, first: date, days: int) -> Decimal:
        reserve = RESERVE_DAYS if ingredient.shelf_life_days > KEEPS_WELL_DAYS else 0
        return self.use(ingredient, first, days + reserve) * MARGIN

    def order(self, supplier: Supplier, today: date, arrives: date) -> list[Goods]:
        """Enough to last from that delivery to the supplier's next, ordered before today's sales are in."""
        if not delivers(supplier, arrives):
            return []
        days = next((k for k in range(1, 7) if delivers(supplier, arrives + k * DAY)), 7)
        stock, coming = stock_of(self.branch), list(commitments(self.branch).filter(due__lte=arrives))
        goods = []
        for item in (item for item, usual in self.usual.items() if usual == supplier):
            lots = [lot for lot in stock[item.pk].lots if lot.use_by >= today]
            expiring = sum((lot.quantity for lot in lots if lot.use_by < arrives), ZERO)
            held = sum((lot.quantity for lot in lots), ZERO)
            held += sum(line.quantity_to_come for line in coming if line.ingredient == item)
            left = max(ZERO, held - max(expiring, self.use(item, today, (arrives - today).days)))
            offers = (offer for offer in self.offers if (offer.supplier, offer.ingredient) == (supplier, item))
            if (gap := self.par(item, arrives, days) - left) > 0:
                goods.append(_cheapest(offers, gap))
        return goods


def _stocked_preps(book: RecipeBook) -> list[Ingredient]:
    """Each comes after those that go into it."""
    items = Ingredient.objects.filter(active=True).order_by("pk")
    preps = {item.pk: item for item in items if book.is_prep(item.pk) and book.is_kept_in_stock(item)}
    order = TopologicalSorter({pk: book.draws(subject_of(prep)) for pk, prep in preps.items()}).static_order()
    return [preps[pk] for pk in order if pk in preps]


def delivers(supplier: Supplier, day: date) -> bool:
    closed = supplier.closures.filter(ingredient=None, first_day__lte=day, last_day__gte=day)
    return WEEKDAYS[day.weekday()] in supplier.delivery_days and not closed.exists()


def _cheapest(offers: Iterable[Offer], quantity: Decimal) -> Goods:
    choices = (Goods.of_offer(offer, ceil(quantity / offer.pack_size)) for offer in offers)
    return min(choices, key=lambda goods: goods.packs * goods.pack_price)
