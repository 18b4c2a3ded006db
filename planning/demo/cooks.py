"""What the demo's cooks make and thaw by habit, on top of whatever a visitor has."""

from datetime import date
from decimal import Decimal
from math import ceil

from planning.branches.models import DAY, User
from planning.catalogue.models import PrepRoutine
from planning.catalogue.recipes import subject_of
from planning.demo.habit import ZERO, Habit
from planning.ledger.services.batches import record_batch
from planning.ledger.services.freezer import thaw_stock
from planning.ledger.stock import Stock, stock_of

MARGIN = Decimal("1.3")


def usable(stock: Stock, day: date) -> Decimal:
    return sum((lot.quantity for lot in stock.lots if lot.use_by >= day and lot.is_ready(day)), ZERO)


def make_preps(habit: Habit, cook: User, day: date) -> int:
    """Enough until each can next be ready, as far as the ingredients go. Gives the number of preps made."""
    branch, stock, made = habit.branch, stock_of(habit.branch), 0
    on_hand = {pk: usable(held, day) for pk, held in stock.items()}
    for prep in habit.preps:
        routine, subject = PrepRoutine.of(prep), subject_of(prep)
        held = sum((lot.quantity for lot in stock[prep.pk].lots if lot.use_by >= day and not lot.is_frozen), ZERO)
        gap = habit.use(prep, day, 1 + routine.lead_days) * MARGIN - held
        makes, takes = habit.book.version(subject).makes, habit.book.draws(subject).items()
        possible = (int(on_hand[pk] / (each * routine.step)) for pk, each in takes if each > 0)
        if (batches := min([ceil(gap / (makes * routine.step)), *possible]) * routine.step) > 0:
            record_batch(actor=cook, branch=branch, prep=prep, batches=batches, key=f"demo/{branch.revision}")
            on_hand |= {pk: on_hand[pk] - batches * each for pk, each in takes}
            on_hand[prep.pk] += 0 if routine.lead_days else batches * makes
            made += 1
    return made


def pull_from_the_freezer(habit: Habit, cook: User, day: date) -> None:
    for held in (held for held in stock_of(habit.branch).values() if held.frozen_lots):
        item, ready = held.ingredient, day + max(held.ingredient.thaw_days, 1) * DAY
        frozen = sum((lot.quantity for lot in held.frozen_lots if lot.use_by > day), ZERO)
        if (quantity := min(frozen, round(habit.use(item, ready, 1) * MARGIN - usable(held, ready), 1))) > 0:
            key = f"demo/{habit.branch.revision}"
            thaw_stock(actor=cook, branch=habit.branch, ingredient=item, quantity=quantity, key=key)
