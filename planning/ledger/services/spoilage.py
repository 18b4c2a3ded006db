"""Throwing away what is past its date."""

from datetime import date

from django.utils.translation import gettext as _

from planning.branches.access import Right
from planning.branches.errors import ConflictError
from planning.branches.idempotency import find_repeat
from planning.branches.models import Branch, User
from planning.branches.revisions import acting
from planning.catalogue.models import Ingredient
from planning.catalogue.recipes import RecipeBook
from planning.ledger.journal import Item
from planning.ledger.models import Fact, FactKind, StockLine
from planning.ledger.notes import PAST_ITS_DATE
from planning.ledger.services.stock import record_waste
from planning.ledger.stock import stock_of


def discard_past_date(
    *, actor: User, branch: Branch, ingredient: Ingredient, key: str, use_by: date | None = None
) -> Fact:
    """Every such lot, or those of one `use_by`.

    The lots are read under the lock, so two people who clear one fridge do not throw them away twice.
    """
    with acting(actor, branch, Right.RECORD):
        alike = StockLine.objects.filter(fact__kind=FactKind.WASTE, ingredient=ingredient)
        alike = alike.filter(use_by=use_by) if use_by else alike
        if repeated := find_repeat(branch.facts.all(), key, lambda fact: alike.filter(fact=fact).exists()):
            return repeated
        lots = [lot for lot in stock_of(branch)[ingredient.pk].lots if lot.use_by < branch.calendar_day()]
        lots = [lot for lot in lots if use_by in (None, lot.use_by)]
        if not lots:
            raise ConflictError(
                _("No %(item)s is past its date now. Someone has thrown it away or counted it.") % {"item": ingredient}
            )
        items = [Item.of_lot(ingredient, lot, lot.quantity, None) for lot in lots]
        return record_waste(actor=actor, branch=branch, items=items, key=key, note=PAST_ITS_DATE)


def discard_all_past_date(*, actor: User, branch: Branch, day: date, key: str) -> list[Fact]:
    """What a page of that `day` listed. Each item is a fact of its own, so that one can be taken back alone."""
    with acting(actor, branch, Right.RECORD):
        day, facts = min(day, branch.calendar_day()), []
        preps = RecipeBook.load(prep__isnull=False)
        for pk, stock in stock_of(branch).items():
            items = [Item.of_lot(stock.ingredient, lot, lot.quantity, None) for lot in stock.lots if lot.use_by < day]
            if items and stock.quantity is not None and preps.is_kept_in_stock(stock.ingredient):
                facts.append(
                    record_waste(actor=actor, branch=branch, items=items, key=f"{key}/{pk}", note=PAST_ITS_DATE)
                )
        if not facts:
            raise ConflictError(_("Nothing is past its date now. Someone has thrown it away or counted it."))
        return facts
