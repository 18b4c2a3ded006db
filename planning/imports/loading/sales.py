"""A file of sales. Its lines are kept under the till's names, and the ledger is brought into line."""

from datetime import datetime
from decimal import Decimal

from planning.branches.errors import RefusedError
from planning.branches.wording import plain, short_day, some_of
from planning.imports.loading.load import SAMPLE_ROWS, Load
from planning.imports.models import Extract
from planning.imports.reading.findings import counted
from planning.imports.till.extracts import Days
from planning.imports.till.names import Names
from planning.imports.till.queue import waiting_names
from planning.imports.till.settling import Settlement, settle


def load_sales(load: Load) -> None:
    branch, findings = load.editor.branch, load.report.findings
    names = Names(branch)
    days, total = Days(branch, names), Decimal(0)
    for number, sale in load.sales:
        if not sale.when:
            continue
        try:
            days.add(sale)
        except RefusedError as error:
            findings.refuse(str(error), number)
        total += sale.quantity
        if len(load.report.sample) < SAMPLE_ROWS:
            clock = f", {sale.when:%H:%M}" if isinstance(sale.when, datetime) else ""
            load.show(item=sale.name, date=f"{short_day(sale.when)} {sale.when.year}{clock}", sold=plain(sale.quantity))
    if findings.problems:
        return
    extracts = days.extracts(whole_days=load.table.answers.whole_days)
    for extract in extracts:
        extract.source = load.job
    Extract.objects.bulk_create(extracts, batch_size=20)
    first, last = extracts[0].day, extracts[-1].day
    period = f"on {short_day(last)}" if first == last else f"over {counted(len(extracts), 'day')} to {short_day(last)}"
    load.report.summary = f"{round(total, 2).normalize():,f} sold {period} {last.year}"
    _explain(load, settle(load.editor.actor, names, note=load.job.filename, days=days.lines))


def _explain(load: Load, settlement: Settlement) -> None:
    branch, notes = load.editor.branch, load.report.findings.notes
    if settlement.overlapped:
        notes.append(f"{counted(settlement.overlapped, 'day')} had been imported before. No sale is counted twice.")
    if reused := settlement.reused_tickets:
        tickets = some_of(f"{ticket} on {short_day(day)}" for day, ticket in reused)
        notes.append(f"Imported before with other contents, so check it on the till: ticket {tickets}.")
    for row in settlement.days:
        if row.until:
            load.report.has_part_day |= row.day < branch.today()
            clock = f"{branch.local(row.until):%H:%M}"
            notes.append(f"Only part of {short_day(row.day)} is here, so it counts as sales so far, up to {clock}.")
    waiting = waiting_names(branch, settlement.days)
    if items := [entry for entry in waiting if not entry.name.is_modifier]:
        share, named = sum(entry.percent for entry in items), some_of(entry.name for entry in items)
        notes.append(f"{share:.3g}% of these sales use no stock until they are matched to a dish: {named}.")
    if extras := [entry for entry in waiting if entry.name.is_modifier]:
        named = some_of(f"{entry.name} ({plain(entry.sold)} sold)" for entry in extras)
        notes.append(f"These modifiers change no stock until they are matched: {named}.")
