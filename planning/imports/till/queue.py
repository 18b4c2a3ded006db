"""Names from the till that are matched to nothing yet, so that their sales use no stock."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from planning.branches.models import Branch
from planning.catalogue.models import Dish, Modifier
from planning.imports.models import Summary, TillDay, TillName
from planning.imports.reading.words import key_of

LEAST_LIKENESS = 70
# A shorter word with one more letter is often another word: pea and pear.
SHORTEST_MISSPELT = 5


@dataclass(frozen=True)
class UnmatchedName:
    name: TillName
    sold: Decimal
    percent: Decimal
    """Of all the portions that the till sold."""


def waiting_names(branch: Branch, days: Iterable[TillDay | Summary] | None = None) -> list[UnmatchedName]:
    """Largest first, over `days` or all time."""
    rows: list[TillDay | Summary]
    rows = [*branch.till_days.only("branch", "sold"), *branch.summaries.all()] if days is None else list(days)
    return waiting_among(branch.till_names.in_bulk(), rows)


def waiting_among(names: Mapping[int, TillName], rows: Iterable[TillDay | Summary]) -> list[UnmatchedName]:
    sold: dict[int, Decimal] = defaultdict(Decimal)
    for row in rows:
        for key, quantity in row.sold.items():
            item, _, modifier = key.partition("/")
            if not names[int(item)].ignored:
                sold[int(modifier or item)] += Decimal(quantity)
    total = sum(quantity for pk, quantity in sold.items() if not names[pk].is_modifier)
    waiting = [
        UnmatchedName(names[pk], n, 100 * n / (total or n)) for pk, n in sold.items() if n and names[pk].is_waiting
    ]
    return sorted(waiting, key=lambda entry: (-entry.sold, entry.name.key))


def likeliest(text: str, candidates: Mapping[int, str]) -> int | None:
    """The id of the candidate most like the text, if any is like it."""
    best = process.extractOne(text, candidates, scorer=fuzz.WRatio, processor=key_of, score_cutoff=LEAST_LIKENESS)
    return best[2] if best else None


def surely(text: str, candidates: Mapping[int, str]) -> int | None:
    """The id of the only candidate with the same words, in any order, but for a plural or a dropped letter.

    Being alike is not enough: pork buns are not pork ramen, and six wings are not twelve.
    """
    words = _words(text)
    found = [pk for pk, name in candidates.items() if _are_the_same(words, _words(name))]
    return found[0] if len(found) == 1 else None


def candidates(*, is_modifier: bool) -> dict[int, str]:
    rows = Modifier.objects.all() if is_modifier else Dish.objects.all()
    return dict(rows.values_list("pk", "name"))


def _words(name: str) -> list[str]:
    return [word for word in key_of(name).split() if word not in ("and", "&", "the")]


def _are_the_same(words: list[str], others: list[str]) -> bool:
    def are_one(word: str, other: str) -> bool:
        shorter, longer = sorted((word, other), key=len)
        is_slip = shorter.isalpha() and len(shorter) >= SHORTEST_MISSPELT and Indel.distance(word, other) == 1
        return is_slip or longer in (shorter, f"{shorter}s", f"{shorter}es")

    if "".join(words) == "".join(others):
        return bool(words)
    return len(words) == len(others) and all(map(are_one, sorted(words), sorted(others)))
