"""What the reader is told about a draft, and how what it finds becomes the draft's figures."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from itertools import islice

from babel.numbers import is_currency

from planning.branches.currency import MOST_PLACES
from planning.branches.fields import LARGEST, LARGEST_MONEY
from planning.catalogue.models import Supplier
from planning.invoices.models import Draft, DraftLine, Kind, State
from planning.invoices.reading.result import ExpectedLine, Line, Prior, Reading, Tax
from planning.invoices.senders import supplier_named
from planning.invoices.services.intake import one_line
from planning.orders.models import Packs, ReceiptLine, number_key

MOST_LINES = 500
QUANTITY_PLACES = 6
LONGEST_DOUBT = 300


def prior_for(draft: Draft) -> Prior:
    lines: Iterable[Packs] = ReceiptLine.objects.filter(receipt__in=draft.receipts.all()).select_related("ingredient")
    if draft.order:
        lines = draft.order.lines.select_related("ingredient")
    expected = (
        ExpectedLine(name=line.ingredient.name, code=line.code, quantity=line.packs, unit_price=line.pack_price)
        for line in lines
    )
    suppliers = Supplier.objects.values_list("name", flat=True)
    near = draft.branch.local(draft.added_at).date()
    return Prior(lines=tuple(expected), near=near, suppliers=tuple(suppliers), buyer=draft.branch.name)


def fill(draft: Draft, reading: Reading) -> None:
    """Under the lock. A document may hold anything, so each figure is cut to its column or left out with a doubt."""
    printed = [*reading.lines, *reading.adjustments]
    total = _fitted(reading.total, LARGEST_MONEY, MOST_PLACES)
    sign = -1 if (sum(line.amount for line in printed) if total is None else total) < 0 else 1
    rows = (_line(draft, line, sign, is_on_the_whole=n >= len(reading.lines)) for n, line in enumerate(printed))
    lines = list(islice(filter(None, rows), MOST_LINES))
    doubts = list(reading.doubts)
    if len(lines) < len(printed):
        doubts.append(f"Only {len(lines)} of its {len(printed)} lines could be kept.")
    draft.supplier_name = one_line(reading.supplier, 150)
    named = supplier_named(draft.supplier_name)
    if named and draft.supplier not in (None, named):
        doubts.insert(0, f"It seems to be from {named}, not {draft.supplier}. If so, edit its supplier.")
    draft.supplier = draft.supplier or named
    draft.is_credit, draft.number = reading.is_credit or sign < 0, one_line(reading.number or "", 60)
    draft.invoice_key, draft.date, draft.due = number_key(draft.number), reading.date, reading.due
    is_foreign = is_currency(reading.currency) and reading.currency != draft.branch.currency
    draft.currency, draft.lines_include_tax = reading.currency if is_foreign else "", reading.lines_include_tax
    draft.total = None if total is None else total * sign
    draft.taxes_json = [tax.model_dump(mode="json") for tax in _taxes(reading, sign)]
    draft.references = [one_line(reference, 60) for reference in reading.references[:50]]
    draft.doubts = [one_line(doubt, LONGEST_DOUBT) for doubt in doubts]
    draft.reading_json = _without_nul(reading.model_dump(mode="json"))
    draft.state, draft.lease_until, draft.failure = State.OPEN, None, ""
    draft.edition, draft.is_edited = draft.edition + 1, False
    draft.save()
    draft.lines.all().delete()
    DraftLine.objects.bulk_create(lines)


def _line(draft: Draft, line: Line, sign: int, *, is_on_the_whole: bool) -> DraftLine | None:
    if (amount := _fitted(line.amount * sign, LARGEST_MONEY, MOST_PLACES)) is None:
        return None
    quantity, packs, price = (
        _fitted(figure and abs(figure), LARGEST, QUANTITY_PLACES)
        for figure in (line.quantity, line.packs, line.unit_price)
    )
    # Documents put a return's minus sign on its quantity, on its price or on neither.
    direction = -1 if amount < 0 else 1
    return DraftLine(
        draft=draft,
        kind=Kind(line.kind),
        is_on_the_whole=is_on_the_whole,
        code=one_line(line.code, 60),
        description=one_line(line.description, 300) or "No description",
        quantity=quantity and quantity * direction,
        unit=one_line(line.unit, 30),
        pack=one_line(line.pack, 60),
        packs=packs and packs * direction,
        unit_price=price,
        amount=amount,
        tax_rate=_rate(line.tax_rate),
        doubts=[one_line(doubt, LONGEST_DOUBT) for doubt in line.doubts],
    )


def _taxes(reading: Reading, sign: int) -> list[Tax]:
    """Where only the two totals were read, the tax is what lies between them."""
    taxes = list(reading.taxes[:20])
    if not taxes and reading.net is not None and reading.total is not None and reading.total != reading.net:
        taxes = [Tax(rate=None, amount=reading.total - reading.net, net=reading.net)]
    return [
        Tax(rate=_rate(tax.rate), amount=amount, net=_fitted(tax.net and tax.net * sign, LARGEST_MONEY, MOST_PLACES))
        for tax in taxes
        if (amount := _fitted(tax.amount * sign, LARGEST_MONEY, MOST_PLACES)) is not None
    ]


def _rate(rate: Decimal | None) -> Decimal | None:
    return None if rate is None or rate < 0 else _fitted(rate, 100, 3)


def _fitted(figure: Decimal | None, most: int, places: int) -> Decimal | None:
    if figure is None or abs(figure) > most:
        return None
    return figure.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def _without_nul(value: object) -> object:
    """PostgreSQL's JSON cannot hold that character."""
    if isinstance(value, dict):
        return {name: _without_nul(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_without_nul(part) for part in value]
    return value.replace("\0", "") if isinstance(value, str) else value
