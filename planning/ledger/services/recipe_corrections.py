"""Correcting a recipe's past. Sales follow by themselves, but a batch's fact holds what it took, so it is redone."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from django.db import transaction

from engine.triggers import Trigger
from planning.branches.fields import QUANTITY_STEP
from planning.branches.models import Branch, User
from planning.branches.revisions import lock_every_branch
from planning.catalogue.cooked import Cooked
from planning.catalogue.models import Ingredient
from planning.catalogue.recipes import RecipeBook, subject_of
from planning.catalogue.services.correcting import RightRecipe, correct_versions
from planning.ledger.journal import Draft, Item, append
from planning.ledger.models import Fact, FactKind


@transaction.atomic
def correct_recipe(
    *, actor: User, branch: Branch, row: Cooked, right: RightRecipe, number: int | None = None
) -> str | None:
    """`correct_versions`, and at every branch each batch that it alters is taken back and recorded again."""
    lock_every_branch()
    before = RecipeBook.load(prep__isnull=False)
    period = correct_versions(actor=actor, branch=branch, row=row, right=right, number=number)
    if period and isinstance(row, Ingredient):
        after, note = RecipeBook.load(prep__isnull=False), f"The recipe of {row} was corrected"
        for place in Branch.objects.order_by("pk"):
            if drafts := list(_batches_again(place, before, after, note)):
                append(place, drafts, actor=actor, trigger=Trigger.CORRECTION, summary=f"{note}, and its batches too")
    return period


def _batches_again(branch: Branch, before: RecipeBook, after: RecipeBook, note: str) -> Iterator[Draft]:
    batches = branch.facts.in_force().filter(kind=FactKind.BATCH).prefetch_related("stock_lines").order_by("id")
    ingredients = Ingredient.objects.in_bulk()
    for fact in batches:
        if quantities := _as_corrected(fact, ingredients, before, after):
            items = [Item(ingredients[pk], quantity) for pk, quantity in quantities.items()]
            output = min(fact.stock_lines.all(), key=lambda line: line.pk)
            items[0] = replace(items[0], use_by=output.use_by, ready_on=output.ready_on)
            at = min(fact.happened_at, branch.now())
            yield Draft(kind=FactKind.RETRACTION, key=f"retract/{fact.pk}", note=note, retracts=fact)
            yield Draft(kind=FactKind.BATCH, key=f"corrected/{fact.pk}", at=at, items=items, note=note, corrects=fact)


def _as_corrected(
    fact: Fact, ingredients: dict[int, Ingredient], before: RecipeBook, after: RecipeBook
) -> dict[int, Decimal]:
    """By ingredient id, with the prep first. Empty if the batch stays as it is."""
    output, *inputs = sorted(fact.stock_lines.all(), key=lambda line: line.pk)
    prep, at = subject_of(ingredients[output.ingredient_id]), fact.happened_at
    old, new, took, takes = (
        before.version(prep, at),
        after.version(prep, at),
        before.draws(prep, at),
        after.draws(prep, at),
    )
    known = [line for line in inputs if line.ingredient_id in took]
    if (took, old.makes) == (takes, new.makes) or not (known and takes):
        return {}
    # The fact does not say how many batches it was. Its largest line tells that with the least rounding.
    largest = min(known, key=lambda line: line.quantity)
    count = -largest.quantity / took[largest.ingredient_id]
    was_weighed = abs(output.quantity - count * old.makes) > output.quantity / 1000 + QUANTITY_STEP
    made = output.quantity if was_weighed else output.quantity * new.makes / old.makes
    return {output.ingredient_id: made} | {pk: -count * quantity for pk, quantity in takes.items()}
