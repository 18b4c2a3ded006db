"""What ingredients and dishes cost at today's offers."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Self

from planning.branches.models import Branch
from planning.catalogue.history import unit_prices_at
from planning.catalogue.models import CostCategory, Dish, Offer
from planning.catalogue.recipes import Quantities, RecipeBook, Subject


@dataclass(frozen=True)
class Portion:
    price: Decimal
    """Without tax."""
    cost: Decimal | None
    """None if the dish has no recipe, or takes something in `unpriced`."""
    unpriced: frozenset[int]
    not_food: dict[str, Decimal] = field(default_factory=dict)
    """The parts of `cost` that are drink, packaging or cleaning."""

    @property
    def food(self) -> Decimal | None:
        return None if self.cost is None else max(Decimal(0), self.cost - sum(self.not_food.values()))

    @property
    def margin(self) -> Decimal | None:
        return None if self.cost is None else self.price - self.cost

    @property
    def food_cost_percent(self) -> Decimal | None:
        return self.food / self.price * 100 if self.food is not None and self.price else None

    @property
    def drink_cost_percent(self) -> Decimal | None:
        """Only for what is more drink than food."""
        drink = self.not_food.get(CostCategory.DRINK, Decimal(0))
        return drink / self.price * 100 if self.food is not None and self.price and drink > self.food else None


@dataclass(frozen=True)
class Costs:
    book: RecipeBook
    bought: dict[int, Decimal]
    """Ingredient id to the price of one unit."""
    not_food: dict[int, str] = field(default_factory=dict)
    """The cost category of each of those that is not food."""

    @classmethod
    def load(cls, book: RecipeBook | None = None, *, at: datetime | None = None) -> Self:
        """At the cheapest offer that can be bought, or failing that the cheapest there is. `at` dates the prices."""
        earlier = unit_prices_at(at) if at else {}
        rows = Offer.objects.values_list(
            "ingredient",
            "pk",
            "pack_price",
            "pack_size",
            "available",
            "supplier__approved",
            "ingredient__cost_category",
        )
        ranked = sorted(
            (not (available and approved), earlier.get(offer, price / size), pk)
            for pk, offer, price, size, available, approved, _ in rows
        )
        not_food = {pk: category for pk, *_, category in rows if category != CostCategory.FOOD}
        return cls(book or RecipeBook.load(), {pk: price for _, price, pk in reversed(ranked)}, not_food)

    def of_unit(self, ingredient_id: int) -> Decimal | None:
        """A prep costs what goes into it, over what it makes."""
        if not self.book.is_prep(ingredient_id):
            return self.bought.get(ingredient_id)
        batch = self.of_recipe(("prep", ingredient_id))
        return None if batch is None else batch / self.book.version(("prep", ingredient_id)).makes

    def of_usable_unit(self, ingredient_id: int) -> Decimal | None:
        """What a unit in a recipe costs, with what is trimmed off to get it."""
        price = self.of_unit(ingredient_id)
        return None if price is None else price / self.book.usable_share(ingredient_id)

    def of_recipe(self, subject: Subject) -> Decimal | None:
        lines = self.book.version(subject).lines
        costs = [quantity * price for pk, quantity in lines.items() if (price := self.of_usable_unit(pk)) is not None]
        return sum(costs, Decimal(0)) if lines and len(costs) == len(lines) else None

    def bought_for(self, subject: Subject) -> Quantities:
        """The bought ingredients in one portion or batch, as they are bought, through every kind of prep."""
        bought: Quantities = defaultdict(Decimal)
        for pk, quantity in self.book.version(subject).lines.items():
            makes = self.book.version(("prep", pk)).makes
            for inner, amount in (self.bought_for(("prep", pk)) or {pk: makes / self.book.usable_share(pk)}).items():
                bought[inner] += quantity * amount / makes
        return bought

    def portion(self, dish: Dish, branch: Branch | None = None) -> Portion:
        """With no branch to say what tax it includes, the price is the menu's."""
        takes = self.bought_for(("dish", dish.pk))
        not_food: dict[str, Decimal] = defaultdict(Decimal)
        for pk in takes.keys() & self.not_food.keys():
            not_food[self.not_food[pk]] += takes[pk] * self.bought[pk]
        price, unpriced = dish.net_price(branch) if branch else dish.price, frozenset(takes.keys() - self.bought.keys())
        return Portion(price, self.of_recipe(("dish", dish.pk)), unpriced, dict(not_food))
