"""How a branch buys each item, and what keeps one from being ordered."""

from dataclasses import dataclass

from planning.branches.models import Branch
from planning.catalogue.cooked import cooked_now
from planning.catalogue.models import Basis, BuyingRule, Ingredient, Offer
from planning.catalogue.recipes import RecipeBook, subject_of


@dataclass(frozen=True)
class Buying:
    item: Ingredient
    rule: BuyingRule | None
    in_recipes: bool
    """Of a dish on the menu or of a modifier, through any preps."""
    has_offer: bool
    """One that is available, from an approved supplier."""

    @property
    def basis(self) -> Basis:
        return Basis(self.rule.basis) if self.rule else Basis.RECIPES

    @property
    def is_needed(self) -> bool:
        """Something tells the plan how much to buy."""
        return self.in_recipes or self.basis != Basis.RECIPES


def buying_of(branch: Branch, book: RecipeBook) -> dict[int, Buying]:
    """Each bought item in use, by id and in order of name."""
    rules = {rule.ingredient_id: rule for rule in branch.buying_rules.all()}
    cooked = book.reach(subject_of(row) for row in cooked_now() if not isinstance(row, Ingredient))
    offered = set(Offer.objects.filter(available=True, supplier__approved=True).values_list("ingredient", flat=True))
    items = sorted(Ingredient.objects.filter(active=True), key=lambda item: item.name.casefold())
    return {
        item.pk: Buying(item, rules.get(item.pk), item.pk in cooked, item.pk in offered)
        for item in items
        if not book.is_prep(item.pk)
    }
