"""Checking the stock that pages and plans read against a replay of the whole ledger."""

from collections.abc import Iterator
from datetime import date

from planning.branches.models import Branch
from planning.branches.wording import amount, short_day
from planning.ledger.running_totals import rung_up_facts, totals_from_facts
from planning.ledger.stock import Stock, stock_of


def differences(branch: Branch) -> Iterator[str]:
    """Call it under the branch's lock, or a fact that arrives between the two readings shows as one."""
    yield from _running_totals(branch)
    if branch.is_backfilling:
        # Until it ends, the checkpoints are meant to lag behind the ledger.
        return
    replayed = stock_of(branch, counts_since=date.min)
    for pk, derived in stock_of(branch).items():
        if _substance(derived) != _substance(replayed[pk]):
            shown, true = _told(derived), _told(replayed[pk])
            yield f"{derived.ingredient}: {shown} from the checkpoint, and {true} from the ledger"


def _running_totals(branch: Branch) -> Iterator[str]:
    kept = {row.day: (row.at, row.figures) for row in branch.running_totals.all()}
    for day in sorted({*kept, *rung_up_facts(branch).values_list("day", flat=True).distinct()}):
        true = totals_from_facts(branch, day)
        if kept.get(day) != (true and (true.at, true.figures)):
            yield f"{short_day(day)} {day.year}: the till's running totals differ from the ledger"


def _substance(stock: Stock) -> object:
    return stock.inventory, stock.counts[-1:], stock.estimated, stock.missing_days, stock.daily_usage


def _told(stock: Stock) -> str:
    quantity = "an unknown quantity" if stock.quantity is None else amount(stock.quantity, stock.ingredient.unit)
    return f"{quantity} in {len(stock.lots)} lots"
