"""Keeping what was derived from a branch's facts, for as long as they stay the same."""

from collections.abc import Callable
from typing import TypeVar

from django.core.cache import caches
from django.db import transaction
from django.utils.translation import get_language

from planning.branches.models import Branch

Derived = TypeVar("Derived")


def cached(branch: Branch, name: str, derive: Callable[[], Derived]) -> Derived:
    """`derive` may read the day, the catalogue and whatever else plans rely on: all of that moves the revision."""
    return cached_under(f"{name}/{branch.pk}/{branch.revision}/{branch.today()}/{branch.calendar_day()}", derive)


def cached_under(key: str, derive: Callable[[], Derived]) -> Derived:
    """The key must name all that `derive` reads, but for the language."""
    cache, key = caches["derived"], f"{key}/{get_language()}"
    derived: Derived | None = cache.get(key)
    if derived is None:
        derived = derive()
        # A revision or an id that is rolled back will be used again.
        transaction.on_commit(lambda: cache.set(key, derived))
    return derived
