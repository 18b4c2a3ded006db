"""Choose where the lines end, and which reading of each, so that they add up to a printed total.

The lines most likely end at the first total after the last proved line, but the other totals are tried too. If no end
balances, one or two unproved entries may be changed: left out, taken in, or given the amount that their own figures
come to. Every such change is a doubt, and so is a page that does not balance at all.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import combinations

from planning.invoices.reading.pages import labels, totals
from planning.invoices.reading.pages.arithmetic import CENT
from planning.invoices.reading.pages.labels import Labelled
from planning.invoices.reading.pages.rows import Row
from planning.invoices.reading.pages.table import Entry, Table
from planning.invoices.reading.pages.totals import FINAL, Totals
from planning.invoices.reading.pages.vocabulary import Label

_MOST_ENDS = 8
_MOST_CHANGES_PAIRED = 25


@dataclass
class Balance:
    amounts: dict[Entry, Decimal]
    """The lines, in order."""
    end: int
    """The first row after them."""
    figures: list[Labelled]
    totals: Totals | None = None
    doubts: list[str] = field(default_factory=list)

    @property
    def sum(self) -> Decimal:
        return sum(self.amounts.values(), Decimal(0))


Change = tuple[Entry, Decimal | None]


def balance(rows: Sequence[Row], table: Table) -> Balance:
    place = {row: at for at, row in enumerate(rows)}
    labelled = labels.figures(rows)
    if own := _own_total(labelled, table, place):
        named = own if own.label in FINAL else replace(own, label=Label.TOTAL)
        labelled = [named if each is own else each for each in labelled]
        table = replace(table, ends=sorted({*table.ends, own.row}, key=place.__getitem__))
    tries = []
    for end in _ends(table, place):
        entries = [entry for entry in table.entries if place[entry.row] < end]
        figures = [each for each in labelled if place[each.row] >= end]
        if not any(each.label in FINAL for each in figures):
            # The totals may come before the lines.
            goods = [entry for entry in entries if entry.is_surely_a_line] or entries
            first = place[goods[0].row] if goods else 0
            start = max(
                (place[each.row] for each in labelled if each.label in FINAL and place[each.row] < first), default=-1
            )
            figures += [each for each in labelled if place[each.row] <= start]
            entries = [entry for entry in entries if place[entry.row] > start]
        amounts = {entry: _amount(entry) for entry in entries if not entry.is_unlikely}
        tries.append((entries, Balance(amounts, end, figures), totals.possible(figures)))

    for count in (0, 1, 2):
        for entries, found, ways in tries:
            options = list(_changes(entries))
            for changes in combinations(options[: _MOST_CHANGES_PAIRED if count > 1 else None], count):
                changed = found.amounts | dict(changes)
                kept = {entry: amount for entry in entries if (amount := changed.get(entry)) is not None}
                added = sum(kept.values(), Decimal(0))
                way = ways.get(added)
                if not changes and not (way and way.label in FINAL) and all(entry.is_proved for entry in kept):
                    way = totals.rounded_to(ways, added) or way
                if any(kept.values()) and way and (way.label or count < 2) and len(dict(changes)) == count:
                    if _stops_short(way, found.figures, kept):
                        continue
                    found.amounts, found.totals = kept, totals.rounded(way, found.figures)
                    found.doubts = [*_left_out(changes), *_loose_ends(found, table, place)]
                    return found
    return _unbalanced(*tries[0][1:])


def _own_total(labelled: Sequence[Labelled], table: Table, place: dict[Row, int]) -> Labelled | None:
    """A figure after the lines that makes what is due with an earlier balance is the total, whatever it is called."""
    own = totals.less_earlier_balance(labelled)
    proved = {place[entry.row]: entry.amount.figure for entry in table.entries if entry.is_surely_a_line}
    # What is brought forward may be this invoice's own lines, and then only a fee is left.
    if not own or not proved or 2 * own <= sum(proved.values()):
        return None
    after = [each for each in labelled if place[each.row] > max(proved) and each.value == own]
    return next((each for each in after if each.label in (None, Label.FEE, *FINAL)), None)


def _stops_short(way: Totals, figures: Sequence[Labelled], kept: dict[Entry, Decimal]) -> bool:
    """Reaching a subtotal is not enough, where a greater total is printed that does not follow from it."""
    return any(abs(other) > abs(way.total) + 1 for other in totals.unexplained(way, figures, list(kept.values())))


def _amount(entry: Entry) -> Decimal:
    amount = entry.amount.figure
    return -abs(amount) if entry.label is Label.DISCOUNT else amount


def _ends(table: Table, place: dict[Row, int]) -> list[int]:
    goods = [entry for entry in table.entries if entry.label is None and entry.amount.value]
    likely = [place[entry.row] for entry in goods if not entry.is_unlikely or entry is goods[0]]
    proved = [place[entry.row] for entry in table.entries if entry.is_surely_a_line]
    first, last = min(likely, default=-1), max(proved or likely[:1], default=-1)
    ends = [place[row] for row in table.ends if place[row] > first]
    after, before = [end for end in ends if end > last], [end for end in ends if end <= last]
    return (after or [len(place)])[:_MOST_ENDS] + before[:_MOST_ENDS]


def _changes(entries: Sequence[Entry]) -> Iterator[Change]:
    for entry in entries:
        amount, by_ocr = _amount(entry), entry.amount.word.score < 1
        if entry.is_unlikely:
            yield entry, amount
        elif amount and not entry.is_proved:
            yield entry, None
            if entry.working and by_ocr:
                yield entry, entry.working.result.quantize(CENT).copy_sign(amount)
        if amount > 0 and entry.working and entry.working.quantity < 0:
            yield entry, -amount


def _left_out(changes: Sequence[Change]) -> Iterator[str]:
    for entry, amount in changes:
        # A discount that is already taken off its line is often printed beneath it.
        if amount is None and entry.label is not Label.DISCOUNT:
            yield f"The row “{entry.row.box.text}” was left out, because the total does not include it."


def _loose_ends(found: Balance, table: Table, place: dict[Row, int]) -> Iterator[str]:
    assert found.totals
    total = found.totals.total
    if any(entry.is_surely_a_line and place[entry.row] >= found.end for entry in table.entries):
        yield f"More lines follow the total of {total}, and were left out. They may be another invoice."
    elif others := totals.unexplained(found.totals, found.figures, list(found.amounts.values())):
        yield f"The lines lead to a total of {total}, but the page also gives a total of {others[0]}."
    elif other := totals.sequel(found.totals, found.figures):
        yield f"The total is taken to be {total}, but it may be {other}."
    elif found.totals.label not in FINAL:
        yield f"Nothing is marked as the total, so {total} was taken for it."


def _unbalanced(found: Balance, ways: dict[Decimal, Totals]) -> Balance:
    found.totals = totals.likeliest(found.figures, ways, found.sum)
    if not found.amounts:
        found.doubts.append("No lines were found.")
    if found.totals is None:
        found.doubts.append("No total was found, so the lines could not be checked. A page may be missing.")
    elif found.amounts:
        total, needed = found.totals.total, found.totals.lines
        wanted = f"is {total}" if needed == total else f"of {total} needs them to be {needed}"
        found.doubts.append(f"The lines add up to {found.sum}, but the total {wanted}.")
    return found
