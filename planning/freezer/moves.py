"""What has gone into the freezer and come out of it."""

from collections.abc import Iterable

from django.db.models import Max, QuerySet

from planning.branches.models import Branch
from planning.ledger.models import Fact, FactKind, StockLine
from planning.prep.selectors import DONE_STAYS


def next_keys(branch: Branch, kind: FactKind, ingredient_ids: Iterable[int]) -> dict[int, str]:
    """Every phone gets the same key until the item next moves, so two cooks who tap one line record it once."""
    lines = StockLine.objects.filter(fact__branch=branch, fact__kind=kind)
    last = dict(lines.values_list("ingredient").annotate(Max("fact")).order_by())
    return {pk: f"{kind}/{pk}/{last.get(pk, 0)}" for pk in ingredient_ids}


def moved_today(branch: Branch) -> QuerySet[Fact]:
    """Newest first."""
    facts = branch.facts.in_force().filter(kind__in=(FactKind.FREEZE, FactKind.THAW), day=branch.today())
    return facts.select_related("author").prefetch_related("stock_lines__ingredient").order_by("-id")


def moved_lately(branch: Branch) -> list[Fact]:
    return list(moved_today(branch).filter(happened_at__gt=branch.now() - DONE_STAYS))
