"""Reading facts about trade, with their lines."""

from collections import defaultdict
from datetime import date, datetime
from decimal import Decimal
from functools import partial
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


class Lines(NamedTuple):
    """By fact."""

    portions: dict[int, Portions]
    modifiers: dict[int, Asked]


def entries_of(facts: QuerySet[Fact]) -> list[Entry]:
    found = list(facts.values_list("id", "kind", "day", "happened_at", "key", "rung_up"))
    if not found:
        return []
    lines, asked = _lines_of(facts) if len(found) < MANY else _kept_lines({fact[0]: fact[2] for fact in found})
    return [Entry(*fact, lines[fact[0]], asked[fact[0]]) for fact in found]


def _kept_lines(days: dict[int, date]) -> Lines:
    """Of the facts with these ids. They are kept by the quarter, so a new day of sales has only its own read again."""
    quarters = defaultdict(list)
    for pk, day in sorted(days.items()):
        quarters[day.year, (day.month - 1) // 3].append(pk)
    lines, asked = Lines(defaultdict(dict), defaultdict(dict))
    for ids in quarters.values():
        key = f"sales/{sha256(repr(ids).encode()).hexdigest()}"
        kept = cached_under(key, partial(_lines_of, Fact.objects.filter(pk__in=ids)))
        lines |= kept.portions
        asked |= kept.modifiers
    return Lines(lines, asked)


def _lines_of(facts: QuerySet[Fact]) -> Lines:
    lines: dict[int, Portions] = defaultdict(dict)
    # Equal figures share one object, so that the cached copy is small and quick to load.
    figures: dict[Decimal, Decimal] = {}
    for fact_id, dish_id, count in DishLine.objects.filter(fact__in=facts).values_list("fact", "dish", "portions"):
        lines[fact_id][dish_id] = figures.setdefault(count, count)
    asked: dict[int, Asked] = defaultdict(dict)
    for row in ModifierLine.objects.filter(fact__in=facts).values_list("fact", "dish", "modifier", "portions"):
        asked[row[0]][row[1:3]] = row[3]
    return Lines(lines, asked)
