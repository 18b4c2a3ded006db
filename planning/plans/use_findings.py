"""What the owner is told about an ingredient that goes faster or slower than its recipes say."""

from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.snapshot import Count
from planning.branches import local
from planning.branches.fields import to_money
from planning.branches.models import Branch
from planning.catalogue.cooked import Cooked
from planning.catalogue.costing import Costs
from planning.catalogue.models import Dish, Ingredient, Modifier
from planning.catalogue.recipes import RecipeBook, subject_of
from planning.plans.real_use import RealUse
from planning.plans.supply import Supplies

# A difference is told once it is this large, rests on this many counts, and lies outside its own range.
LEAST_PERCENT, FEWEST_COUNTS = 3, 2


@dataclass(frozen=True)
class UseFinding:
    ingredient: Ingredient
    use: RealUse
    unit_cost: Decimal | None
    currency: str

    @property
    def percent(self) -> int:
        """How far real use is above the recipes, in percent."""
        return round(100 * (self.use.doubt.ratio - 1))

    @property
    def percent_range(self) -> tuple[int, int]:
        low, high = self.use.doubt.rate.ratio.range
        return round(100 * (low - 1)), round(100 * (high - 1))

    @property
    def percent_span(self) -> list[int]:
        """The range, without its sign."""
        return sorted(map(abs, self.percent_range))

    @property
    def differs(self) -> bool:
        return abs(self.percent) >= LEAST_PERCENT

    @property
    def is_clear(self) -> bool:
        low, high = self.percent_range
        return self.differs and len(self.use.evidence) >= FEWEST_COUNTS and low * high > 0

    @property
    def rests_on_estimates(self) -> bool:
        """Whether it rests mostly on estimated sales. If so, the estimate may be wrong and the recipes right."""
        counts = self.use.evidence
        return 2 * sum(count.estimated for count in counts) > sum(count.used for count in counts)

    @property
    def can_be_adopted(self) -> bool:
        return self.is_clear and not self.rests_on_estimates

    @property
    def weekly_cost(self) -> Decimal | None:
        """What the difference costs in a week, at the rate of the weeks that were counted."""
        counts = self.use.evidence
        if self.unit_cost is None or not (days := sum((count.day - count.since).days for count in counts)):
            return None
        return to_money(abs(self.use.doubt.ratio - 1) * sum(count.used for count in counts) * 7 / days * self.unit_cost)

    @property
    def counts(self) -> list[tuple[Count, Decimal, bool]]:
        """Newest first: each count, what had really gone since the one before, and whether it was learned from."""
        listed = [(c, True) for c in self.use.evidence] + [(c, False) for c in self.use.set_aside]
        listed.sort(key=lambda entry: (entry[0].day, entry[0].since), reverse=True)
        return [(count, count.used + count.book - count.found, heeded) for count, heeded in listed]

    def __str__(self) -> str:
        cost = self.weekly_cost
        terms = {
            "item": self.ingredient,
            "percent": abs(self.percent),
            "cost": cost and local.rough_money(cost, self.currency),
        }
        return self._sentence() % terms

    def _sentence(self) -> str:
        name, faster = self.ingredient.name, self.percent > 0
        # Eggs go, and rice goes.
        number = 2 if name.casefold().endswith("s") and not name.endswith(("ss", "us")) else 1
        if self.use.as_written:
            return _("Plans buy %(item)s for what your recipes say, whatever the counts show.")
        if self.is_clear:
            return _clear_difference(number, faster=faster, priced=bool(self.weekly_cost))
        if self.differs:
            return _possible_difference(faster=faster, counted=bool(self.use.evidence))
        if len(self.use.evidence) >= FEWEST_COUNTS:
            return ngettext("%(item)s goes as your recipes say.", "%(item)s go as your recipes say.", number)
        return _("It takes more counts to tell about %(item)s.")


def _clear_difference(number: int, *, faster: bool, priced: bool) -> str:
    if faster and priced:
        return ngettext(
            "%(item)s goes %(percent)s%% faster than your recipes say, about %(cost)s a week.",
            "%(item)s go %(percent)s%% faster than your recipes say, about %(cost)s a week.",
            number,
        )
    if priced:
        return ngettext(
            "%(item)s goes %(percent)s%% slower than your recipes say, about %(cost)s a week.",
            "%(item)s go %(percent)s%% slower than your recipes say, about %(cost)s a week.",
            number,
        )
    if faster:
        return ngettext(
            "%(item)s goes %(percent)s%% faster than your recipes say.",
            "%(item)s go %(percent)s%% faster than your recipes say.",
            number,
        )
    return ngettext(
        "%(item)s goes %(percent)s%% slower than your recipes say.",
        "%(item)s go %(percent)s%% slower than your recipes say.",
        number,
    )


def _possible_difference(*, faster: bool, counted: bool) -> str:
    if faster and counted:
        return _(
            "%(item)s may go %(percent)s%% faster than your recipes say, "
            "judging by its counts so far and the rest of your kitchen."
        )
    if counted:
        return _(
            "%(item)s may go %(percent)s%% slower than your recipes say, "
            "judging by its counts so far and the rest of your kitchen."
        )
    if faster:
        return _("%(item)s may go %(percent)s%% faster than your recipes say, judging by the rest of your kitchen.")
    return _("%(item)s may go %(percent)s%% slower than your recipes say, judging by the rest of your kitchen.")


def use_findings(branch: Branch, supplies: Supplies | None = None) -> list[UseFinding]:
    """The most money first."""
    supplies, costs = supplies or Supplies(branch), Costs.load()
    found = (
        UseFinding(supplies.stock[pk].ingredient, use, costs.of_unit(pk), branch.currency)
        for pk, use in supplies.real_use.items()
    )
    return sorted(found, key=lambda finding: (-(finding.weekly_cost or 0), finding.ingredient.name))


def recipes_with(book: RecipeBook, ingredient: Ingredient) -> list[Cooked]:
    rows: list[Cooked] = [
        *Dish.objects.filter(active=True),
        *Ingredient.objects.filter(active=True),
        *Modifier.objects.all(),
    ]
    return [row for row in rows if ingredient.pk in book.version(subject_of(row)).lines]
