"""Bringing the ledger into line with all that is held of some days. Callers hold the branch's lock."""

from collections.abc import Collection, Iterable
from datetime import date

from django.db.models import Count, Min

from planning.branches.models import Branch, User
from planning.imports.models import Feed, TillDay
from planning.imports.till.customer_orders import TICKETS_KEPT, restate_orders
from planning.imports.till.day_lines import TillPosting as TillPosting
from planning.imports.till.day_lines import tally, times_of
from planning.imports.till.names import Names
from planning.imports.till.overlaps import TillLine
from planning.imports.till.recording import record_days
from planning.imports.till.summaries import reconcile_summaries
from planning.ledger.models import FactKind
from planning.ledger.sale_times import Times
from planning.ledger.services.sale_times import set_sale_times


def settle(
    actor: User,
    names: Names,
    *,
    note: str,
    days: Iterable[date] = (),
    renamed: Iterable[int] = (),
    summaries: bool = False,
    by_ticket: bool = False,
) -> TillPosting:
    """`days` have gained or lost an extract or a ticket, and the `renamed` names have come to mean something else.

    `summaries` says that one was added or removed, and `by_ticket` that the change is a till's own.
    """
    asked, ids = set(days), {*renamed, *names.match_namesakes()}
    result = _settle(actor, names, note, asked, ids, by_ticket=by_ticket)
    if summaries or has_summaries(names.branch, () if ids else asked):
        reconcile_summaries(actor, names, note)
    return result


def settle_days(actor: User, names: Names, *, note: str, days: Iterable[date]) -> None:
    """For one batch of many. The caller reconciles the summaries after the last."""
    _settle(actor, names, note, set(days), names.match_namesakes(), by_ticket=False)


def _settle(actor: User, names: Names, note: str, asked: set[date], ids: set[int], *, by_ticket: bool) -> TillPosting:
    branch, result = names.branch, TillPosting()
    known = {row.day: row for row in branch.till_days.all()} if ids else {}
    touched = {
        day for day, row in known.items() if any(int(part) in ids for key in row.sold for part in key.split("/"))
    }
    if asked:
        known |= {row.day: row for row in branch.till_days.filter(day__range=(min(asked), max(asked)))}
    rows = {day: known.get(day) or TillDay(branch=branch, day=day) for day in sorted(asked | touched)}
    was_until = {day: row.until for day, row in rows.items()}
    recent: dict[date, list[TillLine]] = {day: [] for day in rows if day >= branch.today() - TICKETS_KEPT}
    times: dict[date, Times] = {day: {} for day in timed_days(branch, rows)}
    due = asked | _layered(branch, [rows[day] for day in touched]) | times.keys()
    for day, lines in tally(names, (rows[day] for day in due), result):
        if day in times:
            times[day] = times_of(lines, names)
        if day in recent:
            recent[day] = lines
    restate_orders(actor, names, recent)
    record_days(actor, names, rows, was_until, note, by_ticket=by_ticket)
    set_sale_times(actor=actor, branch=branch, days=times)
    result.days = [rows[day] for day in sorted(asked)]
    return result


def timed_days(branch: Branch, days: Collection[date]) -> set[date]:
    """Times matter only on a day with a count. A first count may yet be entered for a recent day."""
    since = branch.today() - TICKETS_KEPT
    if any(day < since for day in days):
        since = min(since, branch.facts.filter(kind=FactKind.COUNT).aggregate(day=Min("day"))["day"] or since)
    return {day for day in days if day >= since}


def has_summaries(branch: Branch, days: Collection[date]) -> bool:
    """Of any of these days, or with none given of any day."""
    return branch.summaries.filter(**{"first_day__lte": max(days), "last_day__gte": min(days)} if days else {}).exists()


def _layered(branch: Branch, rows: Collection[TillDay]) -> set[date]:
    """Those with lines that may overlap, which depends on which names are one dish."""
    if not (days := {row.day for row in rows if row.feed != Feed.LIVE}):
        return set()
    several = branch.extracts.values("day").annotate(extracts=Count("id")).filter(extracts__gt=1)
    connected = branch.till_tickets.values_list("day", flat=True).distinct()
    return days & {*several.values_list("day", flat=True), *connected}
