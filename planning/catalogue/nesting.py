"""Keeping preps from containing themselves, or nesting without end."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from planning.branches.errors import RefusedError
from planning.catalogue.models import Ingredient
from planning.catalogue.recipes import RecipeBook

DEEPEST = 10


def check_nesting(book: RecipeBook, prep: Ingredient, takes: Iterable[int]) -> None:
    """Refuse to let the prep take these ingredients if that closes a loop, which the message spells out."""
    graph = {pk: set(book.version((kind, pk)).lines) for kind, pk in book.versions if kind == "prep"}
    graph[prep.pk] = set(takes)
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        loop = error.args[1][:0:-1]
        first = loop.index(prep.pk)
        names = Ingredient.objects.in_bulk(loop)
        path = " → ".join(names[pk].name for pk in [*loop[first:], *loop[:first], prep.pk])
        raise RefusedError(f"{prep} would contain itself: {path}.") from error
    depth: dict[int, int] = {}
    for pk in order:
        depth[pk] = max((depth[used] + 1 for used in graph.get(pk, ())), default=0)
    if max(depth.values()) > DEEPEST:
        raise RefusedError(f"With this recipe for {prep}, preps would nest more than {DEEPEST} deep.")
