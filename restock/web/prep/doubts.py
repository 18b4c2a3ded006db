"""What to ask before a batch is saved from its form."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from django.utils.translation import gettext as _

from planning.branches.local import short_day
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Ingredient, PrepRoutine
from planning.catalogue.plausibility import yield_doubt
from planning.counting.usual import size_doubts
from planning.ledger.journal import Item
from planning.ledger.services.batches import batch_since
from planning.ledger.stock import stock_of
from planning.prep.made import MadeBatch
from restock.web.prep import wording

DAYS_BACK = 6
NEAR_THE_LIST = 3


def amount_doubts(branch: Branch, prep: Ingredient, made: Decimal, expected: Decimal, asked: Decimal) -> list[str]:
    """Counts of a prep find its dregs, so an amount near what the list `asked` for is not held against them."""
    if doubt := yield_doubt(prep, made, expected):
        return [doubt]
    return size_doubts(branch, [Item(prep, made)]) if made > NEAR_THE_LIST * asked else []


def doubling_doubts(branch: Branch, prep: Ingredient, at: datetime, last_batch: int | None) -> Iterator[str]:
    """The batch may be in stock already: recorded by someone else, assumed, or found by a count."""
    if last_batch is not None and (since := batch_since(branch, prep, last_batch)):
        yield wording.already_recorded(branch, MadeBatch.of(since))
        yield _("Save this only if it is another batch.")
    if not PrepRoutine.of(prep).assumed_made:
        return
    stock, day = stock_of(branch)[prep.pk], branch.business_day(at)
    assumed = next((batch for batch in reversed(stock.assumed) if batch.change > 0), None)
    if assumed and assumed == stock.assumed_batch and branch.today() - DAYS_BACK * DAY <= assumed.day < day:
        told = _("A batch is assumed made on %(day)s. If this is that batch, choose that day, or it will count twice.")
        yield told % {"day": short_day(assumed.day)}
    elif assumed and stock.counted_at and assumed.day == day and assumed.at <= stock.counted_at < at:
        told = _("The count at %(time)s found a batch that nobody had recorded, so that one is in stock already.")
        yield told % {"time": f"{branch.local(stock.counted_at):%H:%M}"}
        yield _("Save this only if it is another batch.")
