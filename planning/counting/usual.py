"""How much of an ingredient a branch usually has, to tell a slip of the thumb from a full shelf."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal
from statistics import median_high

from planning.branches.models import DAY, Branch
from planning.catalogue.plausibility import count_doubt, movement_doubt
from planning.ledger.fact_kinds import Operation, kinds_that
from planning.ledger.journal import Item
from planning.ledger.models import StockLine
from planning.ledger.out_of_sight import out_of_sight

PERIOD = 120 * DAY
LATEST_FEW = 5
KINDS = kinds_that(Operation.COUNT, Operation.RECEIVE)


def usual_quantities(branch: Branch, ingredient_ids: Collection[int]) -> dict[int, Decimal]:
    """The largest of its typical count, its typical arrival and its par level. With none of those it is left out."""
    lines = StockLine.objects.filter(
        fact__branch=branch,
        fact__kind__in=KINDS,
        fact__day__gte=branch.today() - PERIOD,
        fact__retraction=None,
        ingredient__in=ingredient_ids,
        quantity__gt=0,
    )
    seen: dict[tuple[int, str], list[Decimal]] = defaultdict(list)
    for pk, kind, quantity in lines.order_by("-fact__happened_at").values_list("ingredient", "fact__kind", "quantity"):
        seen[pk, kind].append(quantity)
    rules = branch.buying_rules.filter(ingredient__in=ingredient_ids)
    usual = {rule.ingredient_id: level for rule in rules if (level := rule.maximum or rule.minimum)}
    for (pk, _), quantities in seen.items():
        usual[pk] = max(usual.get(pk, Decimal(0)), median_high(quantities[:LATEST_FEW]))
    return usual


def count_doubts(branch: Branch, items: Sequence[Item]) -> list[str]:
    apart = out_of_sight(branch)
    return size_doubts(branch, items) + [
        f"{item.ingredient!s}: {doubt}"
        for item in items
        if (own := apart.get(item.ingredient.pk)) and (doubt := own.doubt(item.ingredient, item.quantity))
    ]


def size_doubts(branch: Branch, items: Sequence[Item]) -> list[str]:
    """For what is counted, delivered or made."""
    usual = usual_quantities(branch, [item.ingredient.pk for item in items])
    return [
        f"{item.ingredient!s}: {doubt}"
        for item in items
        if (doubt := count_doubt(item.ingredient, item.quantity, usual.get(item.ingredient.pk)))
    ]


def movement_doubts(branch: Branch, items: Sequence[Item]) -> list[str]:
    """For waste, and for a correction either way."""
    usual = usual_quantities(branch, [item.ingredient.pk for item in items])
    return [
        f"{item.ingredient!s}: {doubt}"
        for item in items
        if (doubt := movement_doubt(item.ingredient, abs(item.quantity), usual.get(item.ingredient.pk)))
    ]
