"""What an invoice's description says: the item's name, and the pack that is printed inside it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from planning.branches.errors import RefusedError
from planning.catalogue.packs import Pack, read_pack
from planning.catalogue.units import container, is_standard

LONGEST_SIZE = 5
"""In words, as in "6 x 2.5 kg avg"."""
LONGEST_NAME = 150
SIZE_WORDS = frozenset(("x", "avg", "av", "approx", "lba"))
PUNCTUATION = " ,;:-–/*."


class Described(NamedTuple):
    name: str
    sizes: list[str]
    """Such as "6 x 2.5 kg". With more than one, it is not known which is the pack."""
    container: str


def describe(description: str) -> Described:
    words = re.sub(r"[()\[\]]|,(?= )", " ", description).split()
    kept: list[str] = []
    sizes, box, at = [], "", 0
    while at < len(words):
        if end := next(_size_ends(words, at), 0):
            sizes.append(" ".join(words[at:end]))
            # Only beside a size is it the packing: "5kg box" and "tray of 30 eggs", but not "cake box".
            if end < len(words) and (box := container(words[end])):
                end += 1
            elif len(kept) > 1 and (box := container(kept[-1])):
                kept.pop()
            at = end
        else:
            kept.append(words[at])
            at += 1
    name = " ".join(kept).strip(PUNCTUATION) or description
    return Described(in_usual_case(name)[:LONGEST_NAME], sizes, box)


def in_usual_case(name: str) -> str:
    return name.title().replace("'S", "'s") if name.isupper() else name


def pack_in(words: str) -> Pack | None:
    try:
        return read_pack(words)
    except RefusedError:
        return None


def _size_ends(words: list[str], start: int) -> Iterator[int]:
    """Where a size that begins at `start` could end, the longest first."""
    for end in range(min(len(words), start + LONGEST_SIZE), start, -1):
        text = " ".join(words[start:end]).casefold().replace("×", "x")
        letters = [word.strip("x") or "x" for word in re.findall(r"[^\W\d]+", text)]
        # Bare figures, as in "prawns 16/20" or "flour 00", are grades.
        is_a_count = re.fullmatch(r"x ?\d+", text) and not (start and words[start - 1].isdecimal())
        has_unit = any(map(is_standard, letters)) or "lba" in letters or "#" in text or is_a_count
        is_only_a_size = all(word in SIZE_WORDS or is_standard(word) for word in letters) and not text.endswith("x")
        pack = pack_in(text) if re.match(r"x? ?[\d#.½¼¾]", text) and has_unit and is_only_a_size else None
        if pack and (is_standard(pack.unit) or pack.unit.startswith("#")):
            yield end
