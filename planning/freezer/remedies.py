"""What can be done with food that would be left over. A remedy that would not save any is not offered."""

from collections.abc import Collection, Iterator
from datetime import date
from decimal import ROUND_DOWN, Decimal
from functools import cached_property
from typing import NamedTuple

from django.db.models import Sum

from engine.freezer.steps import kitchen_step
from engine.freezer.surplus import WORTH_DOING, Unused, more_batches, more_portions
from engine.projection import ZERO
from engine.snapshot import Batch, Snapshot
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Dish, Ingredient
from planning.freezer.runways import Runways
from planning.ledger.models import StockLine
from planning.ledger.thawing import has_closed
from planning.plans.recent_snapshot import cached_between_tickets
from planning.plans.spare_stock import neighbours
from planning.plans.status import BranchStatus

MOST_DISHES = 2


class Surplus(NamedTuple):
    """The part of an item's lots of one date that expected demand leaves."""

    item: Ingredient
    quantity: Decimal
    use_by: date
    unused: Unused
    need: list[Decimal]


class Cooking(NamedTuple):
    prep: Ingredient
    takes: Decimal
    """Of the surplus."""
    makes: Decimal
    with_the_list: Decimal
    """`makes`, and what the prep list asks for anyway."""


class Pushing(NamedTuple):
    dish: Dish
    portions: int
    takes: Decimal


class Sending(NamedTuple):
    branch_id: int
    branch_name: str
    quantity: Decimal


def weighable(quantity: Decimal, item: Ingredient) -> Decimal:
    """Rounded down, so that what stays still meets the expected use."""
    step = kitchen_step(quantity / 2, item.unit)
    return (quantity / step).to_integral_value(ROUND_DOWN) * step


class Remedies:
    def __init__(self, runways: Runways, snapshot: Snapshot, ingredient_ids: Collection[int]) -> None:
        self._runways, self._snapshot, self._ids = runways, snapshot, sorted(ingredient_ids)
        self._supplies, self._branch = runways.supplies, runways.supplies.branch

    def cooking(self, surplus: Surplus) -> Cooking | None:
        """The prep that would take the most."""
        return max(self._preps_for(surplus), key=lambda way: way.takes, default=None)

    def pushing(self, surplus: Surplus) -> list[Pushing]:
        """The dishes that would use the most of it in the fewest portions."""
        today, name = self._branch.today(), str(surplus.item.pk)
        if surplus.item.garnish or (surplus.use_by <= today and has_closed(self._branch)):
            return []
        on_sale = (
            dish for dish in self._snapshot.dishes if (dish.first_day or today) <= today <= (dish.last_day or today)
        )
        found = [
            Pushing(self._dishes[int(dish.id)], portions, min(portions * each, surplus.quantity))
            for dish in on_sale
            if (each := dish.recipe.get(name)) and (portions := more_portions(surplus.unused, each, surplus.need))
        ]
        return sorted(found, key=lambda way: (-way.takes, way.portions))[:MOST_DISHES]

    def sending(self, surplus: Surplus) -> Sending | None:
        """To the branch that would use the most, beyond its own stock and orders and what is on its way there."""
        ways, pk = [], surplus.item.pk
        for other, unmet, coming in self._elsewhere:
            lacking = sum((short for day, short in unmet.get(pk, {}).items() if day <= surplus.use_by), ZERO)
            wanted = lacking - coming.get(pk, ZERO)
            if wanted >= WORTH_DOING * surplus.quantity and (
                quantity := min(surplus.quantity, weighable(wanted, surplus.item))
            ):
                ways.append(Sending(other.pk, other.name, quantity))
        return max(ways, key=lambda way: way.quantity, default=None)

    def _preps_for(self, surplus: Surplus) -> Iterator[Cooking]:
        for prep in self._snapshot.ingredients:
            if not (prep.batch and (each := prep.batch.recipe.get(str(surplus.item.pk)))):
                continue
            if (row := self._runways.preps.get(int(prep.id))) and (runway := self._runways.of(int(prep.id))):
                useful = more_batches(surplus.unused, each, prep.batch, row.line, runway.on_hand + runway.committed)
                if (batches := min([useful, *self._limits(prep.batch, row.line.batches)])) > 0:
                    makes = batches * prep.batch.makes
                    yield Cooking(row.prep, batches * each, makes, makes + row.line.quantity)

    def _limits(self, batch: Batch, listed: Decimal) -> Iterator[Decimal]:
        """The batches, beyond those `listed`, that each ingredient allows. One that nobody counts sets no limit."""
        for name, each in batch.recipe.items():
            if (stock := self._supplies.stock[int(name)]).quantity is not None and not stock.ingredient.garnish:
                lots = self._supplies.likely_lots(stock, self._supplies.start)
                ready = sum((lot.quantity or ZERO for lot in lots if not lot.usable_from), ZERO)
                yield ready // (each * batch.step) * batch.step - listed

    @cached_property
    def _dishes(self) -> dict[int, Dish]:
        return Dish.objects.in_bulk()

    @cached_property
    def _elsewhere(self) -> list[tuple[Branch, dict[int, dict[date, Decimal]], dict[int, Decimal]]]:
        return [(other, _unmet(other, self._ids), _on_the_way(other)) for other in neighbours(self._branch)]


def _unmet(branch: Branch, ingredient_ids: list[int]) -> dict[int, dict[date, Decimal]]:
    """By ingredient and day."""
    branch_status = BranchStatus(branch)

    def derive() -> dict[int, dict[date, Decimal]]:
        runways = Runways(branch_status)
        known = {pk: runway for pk in ingredient_ids if (runway := runways.of(pk))}
        return {pk: {own.start + k * DAY: short for k, short in enumerate(own.short)} for pk, own in known.items()}

    return cached_between_tickets(branch, f"unmet/{branch_status.supplies.run}/{hash(tuple(ingredient_ids))}", derive)


def _on_the_way(branch: Branch) -> dict[int, Decimal]:
    lines = StockLine.objects.filter(fact__in=branch.incoming_transfers.on_the_way().values("sent"))
    return dict(lines.values_list("ingredient").annotate(Sum("quantity")).order_by())
