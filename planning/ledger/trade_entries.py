"""Reading facts about trade, with their lines."""

from collections import defaultdict
from datetime import date, datetime
from decimal import Decimal
from hashlib import sha256
from typing import NamedTuple

from django.db.models import QuerySet

from planning.branches.cache import cached_under
from planning.ledger.models import DishLine, Fact, ModifierLine

Portions = dict[int, Decimal]
"""Dish id to portions."""
Asked = dict[tuple[int, int], Decimal]

# The lines of this many facts are worth keeping in memory. They never change.
MANY = 100


class Entry(NamedTuple):
    id: int
    kind: str
    day: date
    at: datetime
    key: str
    rung_up: bool
    portions: Portions
    modifiers: Asked


def entries_of(facts: QuerySet[Fact]) -> list[Entry]:
    found = list(facts.values_list("id", "kind", "day", "happened_at", "key", "rung_up"))
    if not found:
        return []
    if len(found) < MANY:
        lines, asked = _lines_of(facts)
    else:
        # By id, since one of `facts` may have been taken back by now.
        ids = sorted(fact[0] for fact in found)
        key = f"sales/{sha256(repr(ids).encode()).hexdigest()}"
        lines, asked = cached_under(key, lambda: _lines_of(Fact.objects.filter(pk__in=ids)))
    return [Entry(*fact, lines[fact[0]], asked[fact[0]]) for fact in found]


def _lines_of(facts: QuerySet[Fact]) -> tuple[dict[int, Portions], dict[int, Asked]]:
    lines: dict[int, Portions] = defaultdict(dict)
    # Equal figures share one object, so that the cached copy is small and quick to load.
    figures: dict[Decimal, Decimal] = {}
    for fact_id, dish_id, count in DishLine.objects.filter(fact__in=facts).values_list("fact", "dish", "portions"):
        lines[fact_id][dish_id] = figures.setdefault(count, count)
    asked: dict[int, Asked] = defaultdict(dict)
    for row in ModifierLine.objects.filter(fact__in=facts).values_list("fact", "dish", "modifier", "portions"):
        asked[row[0]][row[1:3]] = row[3]
    return lines, asked
