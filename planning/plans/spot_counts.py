"""The few items to count before a cut-off, and those that seem to have run out."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from planning.branches.cache import cached
from planning.branches.models import DAY
from planning.catalogue.models import Dish, Ingredient
from planning.catalogue.recipes import RecipeBook
from planning.ledger.fact_kinds import Tally
from planning.ledger.models import DishLine, FactKind, StockLine
from planning.plans.status import BranchStatus
from planning.plans.supply import Supplies

# Staff who are asked for more counts than this stop answering.
MOST_A_DAY, MOST_SUSPECTS = 3, 2
# Ends the key of a count that was asked for.
ASKED = "/asked"


class SpotCount(NamedTuple):
    pk: int
    name: str
    unit: str
    saves: Decimal | None = None
    """The money that counting it now is expected to save. None for an item that seems to have run out."""
    sold_out: str = ""
    """The dish whose selling out points to it."""


def spot_counts(branch_status: BranchStatus) -> list[SpotCount]:
    branch = branch_status.branch
    ran_out = cached(branch, "ran_out", lambda: _ran_out(branch_status.supplies))[:MOST_A_DAY]
    listed = {item.pk for item in ran_out}
    if not (wanted := [item for item in _worth_counting(branch_status) if item.pk not in listed]):
        return ran_out
    answered = StockLine.objects.filter(fact__in=branch.facts.filter(day=branch.today(), key__endswith=ASKED))
    return [*wanted[: max(MOST_A_DAY - answered.filter(quantity__gt=0).count(), 0)], *ran_out]


def _worth_counting(branch_status: BranchStatus) -> Iterator[SpotCount]:
    """Only while a count could still change what is ordered."""
    plan, branch = branch_status.plan, branch_status.branch
    if not plan or branch_status.blocked or plan.rejection or not plan.run_report.candidate.worth_counting:
        return
    run = plan.run_report
    is_decided = not plan.awaiting and any(map(plan.is_firm, plan.deliveries))
    if is_decided or branch.local(branch.now()) >= run.snapshot.firm_before:
        return
    since = branch.facts.filter(kind=FactKind.COUNT, revision__gt=run.run.revision)
    counted = set(StockLine.objects.filter(fact__in=since).values_list("ingredient", flat=True))
    items = Ingredient.objects.in_bulk({int(entry.ingredient) for entry in run.candidate.worth_counting} - counted)
    for entry in run.candidate.worth_counting:
        if item := items.get(int(entry.ingredient)):
            yield SpotCount(item.pk, str(item), item.unit, entry.value)


def _ran_out(supplies: Supplies) -> list[SpotCount]:
    """Items that have probably run out.

    One whose books are below zero is left out, since `stock_alerts` asks for its count. So is one that waste took to
    zero, since somebody saw it go.
    """
    found = {pk: dish for dish, pk in _behind_sell_outs(supplies)}
    for pk, use in supplies.real_use.items():
        stock = supplies.stock[pk]
        is_used_up = stock.quantity == 0 and not stock.moved.get(Tally.WASTED)
        if use.doubt.since.used and use.doubt.stock.mean <= 0 and (use.doubt.book or is_used_up):
            found.setdefault(pk, "")
    items = ((supplies.stock[pk].ingredient, dish) for pk, dish in found.items())
    return [SpotCount(item.pk, str(item), item.unit, sold_out=dish) for item, dish in items]


def _behind_sell_outs(supplies: Supplies) -> Iterator[tuple[str, int]]:
    """For each dish that has just sold out, the ingredient that is likeliest to be gone, unless that is settled."""
    facts = supplies.branch.facts.in_force().filter(day__gte=supplies.branch.today() - DAY)
    marked = list(DishLine.objects.filter(fact__in=facts.filter(kind=FactKind.SOLD_OUT)).select_related("dish"))
    if not marked:
        return
    book, off = RecipeBook.load(), {line.dish_id for line in marked}
    takes = {
        pk: book.draws(("dish", pk)) for pk in {*off, *Dish.objects.filter(active=True).values_list("pk", flat=True)}
    }
    still_served = {pk for dish, own in takes.items() if dish not in off for pk in own}
    explained = Counter(pk for dish in off for pk in takes[dish])
    for line in marked:
        portions = {
            pk: use.doubt.stock.range[0] / float(each)
            for pk, each in takes[line.dish_id].items()
            if each > 0 and (use := supplies.real_use.get(pk)) and not supplies.stock[pk].ingredient.garnish
        }
        later = StockLine.objects.filter(fact__in=facts.filter(id__gt=line.fact_id))
        counted = dict(later.filter(fact__kind=FactKind.COUNT).values_list("ingredient", "quantity"))
        came = set(later.filter(fact__kind__in=(FactKind.RECEIPT, FactKind.BATCH)).values_list("ingredient", flat=True))
        suspects = sorted(portions, key=lambda pk: (pk in still_served, -explained[pk], portions[pk]))
        for pk in suspects[:MOST_SUSPECTS]:
            if pk in came or counted.get(pk) == 0 or (supplies.stock[pk].quantity or 0) < 0:
                break
            if pk not in counted:
                yield str(line.dish), pk
                break
