"""Making a stocked prep."""

from datetime import date, datetime
from decimal import Decimal

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from engine.triggers import Trigger
from planning.branches.access import Right
from planning.branches.errors import ConflictError, RefusedError
from planning.branches.models import DAY, Branch, User
from planning.branches.revisions import acting
from planning.catalogue.models import Ingredient, PrepRoutine
from planning.catalogue.recipes import LATEST, RecipeBook, subject_of
from planning.ledger.assumed_batches import FURTHER_KEY
from planning.ledger.journal import Draft, Item, append
from planning.ledger.models import Fact, FactKind, StockLine
from planning.ledger.stock import stock_of


def record_batch(
    *,
    actor: User,
    branch: Branch,
    prep: Ingredient,
    batches: Decimal,
    key: str,
    made: Decimal | None = None,
    at: datetime | None = None,
) -> Fact:
    """The recipe's ingredients leave stock and the prep enters it. `made` is the real yield, where it differs.

    A prep with a lead time takes its ingredients now. It is usable from its ready day, and its life begins then.
    """
    with acting(actor, branch, Right.RECORD):
        book, subject, moment = RecipeBook.load(prep__isnull=False), subject_of(prep), at or LATEST
        recipe = book.version(subject, moment)
        if not (recipe.lines and recipe.stocked):
            raise RefusedError(_("%(prep)s is not a prep that is made in batches.") % {"prep": prep})
        if not (batches.is_finite() and batches > 0):
            raise RefusedError(_("Say how many batches of %(prep)s were made.") % {"prep": prep})
        if made is not None and not (made.is_finite() and made > 0):
            raise RefusedError(_("Say what it came to. If it was spoilt, record the batch and then its waste."))
        taken = book.draws(subject, moment)
        ingredients = Ingredient.objects.in_bulk(taken)
        ready_on, use_by = _dates(branch, prep, key, at)
        output = Item(prep, made or batches * recipe.makes, use_by, ready_on=ready_on)
        items = [output, *(Item(ingredients[pk], -quantity * batches) for pk, quantity in taken.items())]
        draft = Draft(kind=FactKind.BATCH, key=key, at=at, items=items)
        return append(branch, [draft], actor=actor, trigger=Trigger.CORRECTION, summary=f"Made {output}")[0]


def record_listed_batch(
    *, actor: User, branch: Branch, prep: Ingredient, batches: Decimal, day: date, last_batch: int
) -> tuple[Fact, bool]:
    """One tap on the list of `day`, which knew of the prep's batches up to the fact `last_batch`.

    If anyone has recorded one since, this is taken to be the same. Gives the fact, and whether it is new.
    """
    with acting(actor, branch, Right.RECORD):
        if day != branch.today():
            raise ConflictError(_("That list is for another day, so nothing was recorded. Here is today's."))
        if since := batch_since(branch, prep, last_batch):
            return since.fact, False
        assumed = stock_of(branch)[prep.pk].assumed_batch if PrepRoutine.of(prep).assumed_made else None
        key = f"{FURTHER_KEY if assumed and assumed.day == day else 'prep-list/'}{prep.pk}/{branch.revision}"
        return record_batch(actor=actor, branch=branch, prep=prep, batches=batches, key=key), True


def batch_outputs(branch: Branch) -> QuerySet[StockLine]:
    """What each batch that is in force made, in the order of recording."""
    made = StockLine.objects.filter(
        fact__branch=branch, fact__kind=FactKind.BATCH, fact__retraction=None, quantity__gt=0
    )
    return made.select_related("ingredient", "fact__author").order_by("fact")


def batch_since(branch: Branch, prep: Ingredient, last_batch: int) -> StockLine | None:
    """Today's latest batch of the prep, if it was recorded after that fact."""
    return batch_outputs(branch).filter(ingredient=prep, fact__gt=last_batch, fact__day=branch.today()).last()


def _dates(branch: Branch, prep: Ingredient, key: str, at: datetime | None) -> tuple[date | None, date | None]:
    """When it is ready, if not at once, and its use-by date. A repeated request keeps those of the first."""
    if first := prep.stock_lines.filter(fact__branch=branch, fact__key=key).first():
        return first.ready_on, first.use_by
    lead_days = PrepRoutine.of(prep).lead_days
    ready_on = branch.business_day(at or branch.now()) + lead_days * DAY
    return ready_on if lead_days else None, ready_on + (prep.shelf_life_days - 1) * DAY
