"""Things that a visitor can make happen. Each returns what it did and what to look at."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from django.db import transaction

from planning.branches.access import Right
from planning.branches.errors import RefusedError
from planning.branches.models import DAY, Branch, User
from planning.branches.revisions import acting, lock_every_branch
from planning.branches.wording import amount, short_day, some_of
from planning.catalogue.models import Closure, Dish, Ingredient, Supplier
from planning.catalogue.services import save_closure
from planning.demo.sample import CHICKEN, LAKSA, WHOLESALER, named
from planning.demo.trading import MORNING, Trader, as_counted, next_key, on
from planning.ledger.services.occasions import record_promotion
from planning.ledger.services.stock import record_count
from planning.ledger.stock import stock_of
from planning.plans.schedule import next_cutoffs

UPLIFT_PERCENT = 60


@contextmanager
def playing(actor: User, branch: Branch) -> Iterator[None]:
    """One transaction, at a demo, for a manager. A play may edit the catalogue, so it takes every lock first."""
    if not branch.is_demo:
        raise RefusedError("Only the sample restaurant can play this.")
    with transaction.atomic():
        lock_every_branch()
        with acting(actor, branch, Right.MANAGE):
            yield


def run_promotion(*, actor: User, branch: Branch) -> str:
    with playing(actor, branch):
        first, last = branch.today() + 2 * DAY, branch.today() + 4 * DAY
        record_promotion(
            actor=actor,
            branch=branch,
            name="Laksa days",
            first_day=first,
            last_day=last,
            uplift_percent=UPLIFT_PERCENT,
            dishes=[named(Dish, LAKSA)],
            key=next_key(branch),
        )
    return (
        f"{LAKSA} is on promotion from {short_day(first)} to {short_day(last)}, with {UPLIFT_PERCENT}% more expected. "
        "Look at the prawns and noodles under “What changed” on the plan."
    )


def count_low(*, actor: User, branch: Branch) -> str:
    with playing(actor, branch):
        chicken = named(Ingredient, CHICKEN)
        book = max(Decimal(0), stock_of(branch)[chicken.pk].inventory.total)
        found = as_counted(chicken, book / 3)
        record_count(actor=actor, branch=branch, items=[found], key=next_key(branch))
    return (
        f"A count found {amount(found.quantity, chicken.unit)} of chicken, where the books had "
        f"{amount(book, chicken.unit)}. Look at how the plan makes it up, and at what can no longer come in time."
    )


def close_supplier(*, actor: User, branch: Branch) -> str:
    with playing(actor, branch):
        supplier = named(Supplier, WHOLESALER)
        first = next((cutoff.arrives for cutoff in next_cutoffs(branch) if cutoff.supplier == supplier), None)
        if first is None:
            raise RefusedError(f"{supplier} has no delivery left to lose.")
        closure = Closure(supplier=supplier, first_day=first, last_day=first + DAY)
        save_closure(actor=actor, branch=branch, closure=closure)
    return (
        f"{supplier} takes no orders for {short_day(first)} or {short_day(closure.last_day)}. "
        "Look at who supplies those days on the plan, and at what that costs."
    )


def trade_a_day(*, actor: User, branch: Branch) -> str:
    with playing(actor, branch):
        tomorrow = branch.today() + DAY
        trader = Trader(branch, manager=actor, staff=actor, routine=False)
        takings = trader.trade_until(on(branch, tomorrow, MORNING))
    made = f"Preps made: {takings.preps}. " if takings.preps else ""
    return (
        f"It is now {MORNING:%H:%M} on {short_day(tomorrow)}. {made}Portions sold: {takings.portions}. "
        f"Sold out: {some_of(takings.sold_out) or 'nothing'}. Thrown away: {some_of(takings.binned) or 'nothing'}. "
        f"Deliveries received: {takings.deliveries}. Only sent orders arrive, so look at what Today asks of you."
    )
