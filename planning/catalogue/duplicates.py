"""Spotting items that were entered twice."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz, process, utils

from planning.catalogue.models import Ingredient

# Of 100. One slip in a name of eight letters passes; "red onion" against "white onion" does not.
ALIKE = 87


def likely_duplicates(items: Sequence[Ingredient]) -> list[tuple[Ingredient, Ingredient]]:
    """The most alike first, each as (newer, older). Names with different numbers are different sizes or grades."""
    items = sorted(items, key=lambda item: item.pk)
    names = [comparable(item.name) for item in items]
    scored = [
        (score, items[newer], items[older])
        for newer, name in enumerate(names)
        for other, score, older in process.extract(
            name, names[:newer], scorer=fuzz.token_sort_ratio, score_cutoff=ALIKE, limit=None
        )
        if re.findall(r"\d+", name) == re.findall(r"\d+", other)
    ]
    return [(newer, older) for _, newer, older in sorted(scored, key=lambda found: -found[0])]


def most_alike(name: str, items: Sequence[Ingredient]) -> Ingredient | None:
    """For a name that is about to be added. One that only adds words to an item's, or drops some, may be that item."""
    own = comparable(name)
    alike = [item for item in items if fuzz.token_set_ratio(own, comparable(item.name)) >= ALIKE]
    return max(alike, key=lambda item: fuzz.token_sort_ratio(own, comparable(item.name)), default=None)


def comparable(name: str) -> str:
    """Without case, punctuation or plurals."""
    return re.sub(r"(?<=\w{3})(?:e?s|e)\b", "", utils.default_process(name))
