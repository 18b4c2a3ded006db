"""The lines that stand on a business day, from its files, its posts and a connected till's tickets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from itertools import groupby, starmap

from planning.imports.models import Extract, Feed, TillDay, TillName, TillTicket
from planning.imports.reading.findings import Answers
from planning.imports.till.names import Names
from planning.imports.till.overlaps import TillLine, carries_on_from, fill_in, overlay, reused_tickets, supersede
from planning.imports.till.part_day_files import PartDayFiles
from planning.imports.till.posts import PostedLines
from planning.imports.till.repeated_tickets import Bill, bills_of, repeated
from planning.ledger.sale_times import Times

ZERO = Decimal(0)
DAYS_A_QUERY = 200

Held = tuple[date, list[Extract], list[TillTicket]]


@dataclass
class TillPosting:
    days: list[TillDay] = field(default_factory=list)
    overlapped: int = 0
    """Days on which a file met other extracts."""
    reused_tickets: list[tuple[date, str]] = field(default_factory=list)
    """Those of each day's newest extract."""
    dropped: set[TillName] = field(default_factory=set)
    """Names that a day's newest extract has taken out of it altogether."""
    connected: list[date] = field(default_factory=list)
    """Days on which a connected till's tickets go before any file."""


def tally(
    names: Names, rows: Iterable[TillDay], result: TillPosting, unsaved: Iterable[Extract] = ()
) -> Iterator[tuple[date, list[TillLine]]]:
    """Fill in each row from all that is held of its day, and give the lines of those that have any.

    `unsaved` is one more file, with an extract at most for each day.
    """
    by_day = {row.day: row for row in rows}
    for row in by_day.values():
        row.sold, row.feed = {}, Feed.NOTHING
    for day, extracts, tickets in _with_unsaved(_held(names, sorted(by_day)), unsaved):
        row = by_day[day]
        earlier_extracts, earlier_tickets, later = _split_at_files(row, extracts, tickets, names)
        if earlier_tickets:
            lines = _with_tickets(row, earlier_extracts, earlier_tickets, names) + later
        else:
            lines = _of_extracts(earlier_extracts, names, result) + later
            row.feed = Feed.POSTS if all(extract.ticket for extract in extracts) else Feed.OTHER
        result.connected += [day] if tickets else []
        row.sold = {key: str(max(quantity, ZERO)) for key, quantity in sold_in(lines).items()}
        row.until = None if _is_given(row, tickets) else _until(extracts, tickets)
        yield day, lines


def held_lines(names: Names, days: Iterable[date]) -> Iterator[tuple[date, list[TillLine]]]:
    """The lines that stand, for each of these days that has any."""
    read = set(names.branch.till_days.filter(is_read=True).values_list("day", flat=True))
    return tally(names, (TillDay(day=day, is_read=day in read) for day in days), TillPosting())


def lines_of(extract: Extract) -> list[TillLine]:
    return list(starmap(TillLine, extract.lines))


def lines_on(tickets: Iterable[TillTicket]) -> list[TillLine]:
    return [TillLine(minute, ticket.number, *rest) for ticket in tickets for minute, *rest in ticket.lines]


def sold_in(lines: Iterable[TillLine]) -> dict[str, Decimal]:
    """With the keys of `TillDay.sold`."""
    sold: dict[str, Decimal] = defaultdict(Decimal)
    alike = Counter((line.name_id, line.quantity, tuple(line.modifier_ids), tuple(line.per_portion)) for line in lines)
    for (name_id, each, modifier_ids, per_portion), repeats in alike.items():
        quantity = Decimal(each) * repeats
        sold[str(name_id)] += quantity
        for at, modifier_id in enumerate(modifier_ids):
            sold[f"{name_id}/{modifier_id}"] += quantity * Decimal(per_portion[at] if per_portion else 1)
    return sold


def times_of(lines: Iterable[TillLine], names: Names) -> Times:
    # A day has few different lines, and sharing their figures saves time and memory in a long file.
    @cache
    def portions_in(name_id: int, quantity: str) -> list[tuple[int, Decimal]]:
        sold = Decimal(quantity)
        return [(dish_id, sold * each) for dish_id, each in names.by_id[name_id].portions.items() if sold > 0]

    times: Times = defaultdict(dict)
    for line in lines:
        if minute := line.minute:
            for dish_id, portions in portions_in(line.name_id, line.quantity):
                sales = times[dish_id]
                sales[minute] = sales[minute] + portions if minute in sales else portions
    return times


def _held(names: Names, days: list[date]) -> Iterator[Held]:
    branch = names.branch
    for first in range(0, len(days), DAYS_A_QUERY):
        some = days[first : first + DAYS_A_QUERY]
        connected = set(branch.till_tickets.filter(day__in=some).values_list("day", flat=True).distinct())
        extracts = branch.extracts.filter(day__in=some).order_by("day", "id").iterator(20)
        for day, own in groupby(extracts, key=lambda extract: extract.day):
            yield day, list(own), list(branch.till_tickets.filter(day=day)) if day in connected else []
            connected.discard(day)
        for day in sorted(connected):
            yield day, [], list(branch.till_tickets.filter(day=day))


def _with_unsaved(held: Iterable[Held], unsaved: Iterable[Extract]) -> Iterator[Held]:
    newest = {extract.day: [extract] for extract in unsaved}
    for day, extracts, tickets in held:
        yield day, extracts + newest.pop(day, []), tickets
    for day, extracts in newest.items():
        yield day, extracts, []


def _split_at_files(
    row: TillDay, extracts: list[Extract], tickets: list[TillTicket], names: Names
) -> tuple[list[Extract], list[TillTicket], list[TillLine]]:
    """What has to be set against the day's files, and the lines of the tickets that come after them."""
    posts = defaultdict(list)
    for extract in extracts:
        if extract.ticket:
            posts[extract.ticket].append(extract)
    if not (posts or tickets) or (tickets and (posts or row.is_read)) or not (files := PartDayFiles.among(extracts)):
        return extracts, tickets, []
    later, earlier, taken = [], [], set()
    for ticket in tickets:
        if files.come_before(lines := lines_on([ticket]), (ticket.number, ticket.ticket_id)):
            later += lines
        else:
            earlier.append(ticket)
    for number, own in posts.items():
        posted = PostedLines(names.identity)
        for extract in own:
            posted.post(lines_of(extract))
        if files.come_before(posted.lines, extract_ids=[extract.pk for extract in own]):
            later += posted.lines
            taken.add(number)
    return [extract for extract in extracts if extract.ticket not in taken], earlier, later


def _is_given(row: TillDay, tickets: Sequence[TillTicket]) -> bool:
    """Whole, by a connected till. With only voids, as when its sales were taken back, it says nothing of the day."""
    return row.is_read and any(ticket.lines for ticket in tickets)


def _until(extracts: Sequence[Extract], tickets: Sequence[TillTicket]) -> datetime | None:
    if any(extract.from_opening for extract in extracts) and any(extract.to_closing for extract in extracts):
        return None
    return max([*(extract.until for extract in extracts), *(ticket.until for ticket in tickets)])


def _with_tickets(row: TillDay, extracts: list[Extract], tickets: list[TillTicket], names: Names) -> list[TillLine]:
    """A file is taken for the same till's export. It fills in until the till has given the whole day, and no longer."""
    extracts = _without_repeats(extracts, tickets, names)
    others = [extract for extract in extracts if _is_another_tills(extract)]
    lines = overlay(_of_extracts(others, names, TillPosting()), lines_on(tickets), names.identity, whole_day=False)
    fills_in = len(others) < len(extracts) and not _is_given(row, tickets)
    row.feed = Feed.OTHER if others or fills_in else Feed.LIVE
    if not fills_in:
        return lines
    known = {name for ticket in tickets for name in (ticket.number, ticket.ticket_id)}
    return fill_in(lines, _of_extracts(extracts, names, TillPosting()), names.identity, known)


def _without_repeats(extracts: list[Extract], tickets: list[TillTicket], names: Names) -> list[Extract]:
    """A till may have been posting its tickets before it was connected. What it says of them now goes first."""
    if not (posts := [extract for extract in extracts if extract.is_posted]):
        return extracts
    posted, own = PostedLines(names.identity), bills_of(lines_on(tickets), names)
    for extract in posts:
        posted.post(lines_of(extract))
    for ticket in tickets:
        minute = int(ticket.until.timestamp()) // 60
        own.setdefault(ticket.ticket_id, own.setdefault(ticket.number, Bill(ticket.number, minute, minute)))
    numbers = {twins.posted.number for twins in repeated(bills_of(posted.lines, names), own)}
    kept = [copy(extract) for extract in extracts]
    for extract in (extract for extract in kept if extract.is_posted):
        extract.lines = [line for line in lines_of(extract) if line.ticket not in numbers]
    return kept


def _is_another_tills(extract: Extract) -> bool:
    """No file from release 0.1.0 `replaces`, though nobody said that it was another till's."""
    if extract.replaces or not extract.source:
        return not extract.replaces
    answers = Answers.model_validate(extract.source.answers_json)
    return any(given.overlap == "add" for given in (answers, *answers.sheets.values()))


def _of_extracts(extracts: list[Extract], names: Names, result: TillPosting) -> list[TillLine]:
    lines: list[TillLine] = []
    posted = PostedLines(names.identity)
    for at, extract in enumerate(extracts):
        newer = lines_of(extract)
        if extract.is_posted:
            posted.post(newer)
            if extract is extracts[-1] or not extracts[at + 1].is_posted:
                changes = posted.take_changes()
                lines = _without_posted_again(lines, changes, extracts[:at], names)
                lines = overlay(lines, changes, names.identity, whole_day=extract.to_closing)
            continue
        held = lines
        lines = _combined(held, newer, extract, names, was_cut_off=not any(old.to_closing for old in extracts[:at]))
        if held and extract is extracts[-1]:
            result.overlapped += 1
            result.reused_tickets += [(extract.day, ticket) for ticket in reused_tickets(held, newer, names.identity)]
            left = set(map(names.identity, lines))
            result.dropped |= {names.by_id[line.name_id] for line in held if names.identity(line) not in left}
    return lines


def _without_posted_again(
    held: list[TillLine], posted: list[TillLine], earlier: list[Extract], names: Names
) -> list[TillLine]:
    """A till that catches up may post what its export had, under other numbers or with other times."""
    files = [extract for extract in earlier if not extract.is_posted]
    if not files or not files[-1].replaces:
        return held
    # Posts that went before the file show how the two are numbered and timed.
    if any(extract.is_posted for extract in earlier[: earlier.index(files[-1])]):
        return held
    if not any(extract.to_closing for extract in files):
        last = max((line.minute or 0 for line in held), default=0)
        posted = [line for line in posted if line.minute and line.minute <= last]
    twins = repeated(bills_of(posted, names), bills_of(held, names))
    numbers = {other.number for bill, other in twins if bill.portions == other.portions}
    return [line for line in held if not (line.ticket in numbers and names.by_id[line.name_id].portions)]


def _combined(
    held: list[TillLine], newer: list[TillLine], extract: Extract, names: Names, *, was_cut_off: bool
) -> list[TillLine]:
    whole_day = extract.from_opening and extract.to_closing
    if not extract.replaces:
        return overlay(held, newer, names.identity, whole_day=whole_day)
    since, until = extract.replaces_from, extract.replaces_until
    if was_cut_off and since is None:
        since = carries_on_from(held, newer)
    whole_day |= since is None and until is None
    return supersede(held, newer, names.identity, since=since, until=until, whole_day=whole_day)
