"""A file of sales. Checking it works out what it would change, and needs no lock, since it writes nothing."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal

from planning.branches.errors import RefusedError
from planning.branches.fields import LARGEST
from planning.branches.wording import plain, short_day, some_of
from planning.catalogue.models import Dish, Modifier
from planning.imports.loading.load import SAMPLE_ROWS, Load
from planning.imports.loading.summaries import Summaries
from planning.imports.loading.typed_sales import TypedSales
from planning.imports.models import Extract, TillDay
from planning.imports.reading.findings import counted
from planning.imports.report import DayChange
from planning.imports.till.after_midnight import AfterMidnightSales
from planning.imports.till.checked_sales import CheckedSales
from planning.imports.till.day_lines import TillPosting, tally
from planning.imports.till.extracts import Days
from planning.imports.till.names import FIRST_DRAFT_ID, DraftNames, Names
from planning.imports.till.queue import waiting_among

OVERLAPS = {"replace": "Replace them with this file", "add": "Add this file: it is from another till"}
DATES = {"calendar": "To the next date, as on the calendar", "business": "To the evening before"}


def check_sales(load: Load) -> None:
    branch, findings = load.editor.branch, load.report.findings
    names = DraftNames(branch)
    days, summaries, total = Days(branch, names), Summaries(load, names), Decimal(0)
    for number, sale in load.sales:
        if not sale.when:
            continue
        try:
            if not summaries.take(number, sale):
                days.add(sale)
        except RefusedError as error:
            findings.refuse(str(error), number)
            continue
        total += sale.quantity
        if len(load.report.sample) < SAMPLE_ROWS and not summaries.periods:
            clock = f", {sale.when:%H:%M}" if isinstance(sale.when, datetime) else ""
            load.show(item=sale.name, date=f"{short_day(sale.when)} {sale.when.year}{clock}", sold=plain(sale.quantity))
    extracts = _extracts(load, days) if days.lines and not findings.problems else []
    covered = sorted({*days.lines, *summaries.days})
    if findings.problems or not covered:
        return
    first, last = covered[0], covered[-1]
    period = f"on {short_day(last)}" if first == last else f"over {counted(len(covered), 'day')} to {short_day(last)}"
    load.report.summary = f"{_figure(total)} sold {period} {last.year}"

    names.match_namesakes()
    settlement, stored = _as_it_would_be(names, extracts), summaries.unsaved()
    load.checked_sales = CheckedSales(load.job, names, extracts, stored, _prices(load, names))
    _show_overlaps(load, names, settlement)
    summaries.explain(_closed_days(names, settlement.days))
    _explain_part_days(load, settlement)
    waiting = waiting_among(names.by_id, [*settlement.days, *stored])
    if items := [entry for entry in waiting if not entry.name.is_modifier]:
        share, named = sum(entry.percent for entry in items), some_of(entry.name for entry in items)
        findings.notes.append(f"{share:.3g}% of these sales use no stock until they are matched to a dish: {named}.")
    if extras := [entry for entry in waiting if entry.name.is_modifier]:
        named = some_of(f"{entry.name} ({plain(entry.sold)} sold)" for entry in extras)
        findings.notes.append(f"These modifiers change no stock until they are matched: {named}.")


def _extracts(load: Load, days: Days) -> list[Extract]:
    answers, findings = load.table.answers, load.report.findings
    replaces = answers.overlap != "add"
    extracts = days.extracts(whole_days=answers.whole_days, replacing=replaces)
    if replaces and (small_hours := AfterMidnightSales.beside(days.names, days.lines)):
        question = "Where does this file put what was sold after midnight?"
        if dates := answers.small_hours or small_hours.likely_dates():
            findings.offer("small_hours", question, DATES, dates)
            findings.notes.append(f"Sales after midnight are taken to belong, in this file, {DATES[dates].lower()}.")
            extracts = small_hours.by_calendar(extracts) if dates == "calendar" else extracts
        else:
            findings.ask("small_hours", question, DATES)
    for extract in extracts:
        extract.source = load.job
    return extracts


def _as_it_would_be(names: Names, extracts: list[Extract]) -> TillPosting:
    """The file's days, tallied as they will be when it is saved."""
    read = set(names.branch.till_days.filter(is_read=True).values_list("day", flat=True))
    result = TillPosting([TillDay(day=day, is_read=day in read) for day in sorted(each.day for each in extracts)])
    for extract in extracts:
        # The later of two extracts has the higher id.
        extract.pk = FIRST_DRAFT_ID
    for _ in tally(names, result.days, result, extracts):
        pass
    return result


def _closed_days(names: Names, rows: Iterable[TillDay]) -> set[date]:
    """Those that get closing figures. One that the ledger would refuse is refused now."""
    closed = set()
    for row in rows:
        for key, figure in names.figures(row.sold).items():
            if figure > LARGEST:
                dish, _, extra = key.partition("/")
                subject = Modifier.objects.get(pk=extra) if extra else Dish.objects.get(pk=dish)
                raise RefusedError(f"{subject}: {figure} is not a quantity from 0 to {LARGEST:,}.")
            if not row.until:
                closed.add(row.day)
    return closed


def _prices(load: Load, names: Names) -> dict[int, Decimal]:
    """What each unknown item sold at, for the day that it becomes a dish. A connected till's menu goes first."""
    if not (waiting := {name.pk for name in names.by_id.values() if name.is_waiting and not name.is_modifier}):
        return {}
    waiting -= set(names.branch.till_items.exclude(price=None).values_list("name", flat=True))
    takings: dict[tuple[str, str], list[Decimal]] = defaultdict(lambda: [Decimal(0), Decimal(0)])
    examples = {}
    for _, sale in load.sales:
        if sale.price is not None and sale.quantity > 0 and not sale.void:
            sums, examples[sale.item, sale.variation] = takings[sale.item, sale.variation], sale
            sums[0] += sale.price
            sums[1] += sale.quantity
    by_name: dict[int, tuple[Decimal, Decimal]] = {}
    for spelling, (paid, sold) in takings.items():
        if (pk := names.id_of(examples[spelling].name, is_modifier=False)) in waiting:
            earlier = by_name.get(pk, (Decimal(0), Decimal(0)))
            by_name[pk] = earlier[0] + paid, earlier[1] + sold
    return {pk: paid / sold for pk, (paid, sold) in by_name.items()}


def _show_overlaps(load: Load, names: Names, settlement: TillPosting) -> None:
    typed = TypedSales(names.branch, [row.day for row in settlement.days])
    if not (before := typed.totals_before()):
        return
    findings, overlap = load.report.findings, load.table.answers.overlap or "replace"
    after = typed.totals_with(names, (row for row in settlement.days if row.day in before))
    load.report.days = [DayChange(day=day, before=before[day], after=after.get(day, 0)) for day in sorted(before)]
    was, now = (_figure(sum(totals.values(), Decimal(0))) for totals in (before, after))
    does = "replaces what it covers" if overlap == "replace" else "adds the sales that are not there yet"
    if connected := settlement.connected:
        findings.notes.append(
            f"The connected till has tickets on {counted(len(connected), 'day')} of these, and its figures go first."
        )
        does = (
            "fills in what the till has not given" if overlap == "replace" and before.keys() <= {*connected} else does
        )
    findings.notes.append(
        f"{counted(len(before), 'day')} had sales already, and the file {does}: {was} before, {now} after."
    )
    findings.offer("overlap", "These days have sales already", OVERLAPS, overlap)
    if settlement.dropped:
        gone = some_of(sorted(map(str, settlement.dropped)))
        findings.notes.append(f"Not in this file, so no longer counted on some of those days: {gone}.")
    if reused := settlement.reused_tickets:
        tickets = some_of(f"{ticket} on {short_day(day)}" for day, ticket in reused)
        findings.notes.append(f"Imported before with other contents, so check it on the till: ticket {tickets}.")


def _explain_part_days(load: Load, settlement: TillPosting) -> None:
    branch = load.editor.branch
    for row in settlement.days:
        if row.until and row.sold:
            load.report.has_part_day |= row.day < branch.today()
            clock = f"{branch.local(row.until):%H:%M}"
            note = f"Only part of {short_day(row.day)} is here, so it counts as sales so far, up to {clock}."
            load.report.findings.notes.append(note)


def _figure(sold: Decimal) -> str:
    return f"{round(sold, 2).normalize():,f}"
