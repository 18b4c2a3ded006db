"""Names from the till that are matched to nothing yet, so that their sales use no stock."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from rapidfuzz import fuzz, process

from planning.branches.models import Branch
from planning.catalogue.models import Dish, Modifier
from planning.imports.models import TillDay, TillName
from planning.imports.reading.words import key_of

LEAST_LIKENESS = 70


@dataclass(frozen=True)
class Waiting:
    name: TillName
    sold: Decimal
    percent: Decimal
    """Of all the portions that the till sold."""


def waiting_names(branch: Branch, days: Iterable[TillDay] | None = None) -> list[Waiting]:
    """Largest first, over `days` or all time."""
    sold: dict[int, Decimal] = defaultdict(Decimal)
    names = branch.till_names.in_bulk()
    for row in branch.till_days.only("branch", "sold") if days is None else days:
        for key, quantity in row.sold.items():
            item, _, modifier = key.partition("/")
            if not names[int(item)].ignored:
                sold[int(modifier or item)] += Decimal(quantity)
    total = sum(quantity for pk, quantity in sold.items() if not names[pk].is_modifier)
    waiting = [Waiting(names[pk], n, 100 * n / (total or n)) for pk, n in sold.items() if n and names[pk].is_waiting]
    return sorted(waiting, key=lambda entry: (-entry.sold, entry.name.key))


def likeliest(text: str, candidates: Mapping[int, str]) -> int | None:
    """The id of the candidate most like the text, if any is like it."""
    best = process.extractOne(text, candidates, scorer=fuzz.WRatio, processor=key_of, score_cutoff=LEAST_LIKENESS)
    return best[2] if best else None


def candidates(*, is_modifier: bool) -> dict[int, str]:
    rows = Modifier.objects.all() if is_modifier else Dish.objects.all()
    return dict(rows.values_list("pk", "name"))
