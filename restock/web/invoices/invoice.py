"""One invoice: its picture, what differs from its delivery, and its lines."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from http import HTTPStatus

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext

from planning.branches.access import Right, require
from planning.catalogue.models import Supplier
from planning.invoices import worker
from planning.invoices.comparison import Comparison
from planning.invoices.differences import Difference, differences_of, so_much
from planning.invoices.identifying import Known
from planning.invoices.models import Draft, DraftFile, DraftLine, Invoice, State
from planning.invoices.reading.result import Source
from planning.invoices.rows import Answer, Row
from planning.invoices.selectors import current_receipt, tax_by_rate
from planning.invoices.services.booking import why_not_bookable
from planning.invoices.services.taking_back import take_back_invoice
from planning.orders.models import Credit, Receipt
from restock.web.correcting import reason_to_take_back
from restock.web.invoices.meanings import Meanings, key_of
from restock.web.request import BranchRequest

# Each has a list of every item. The next are asked as these are answered.
MOST_LINES_ASKED = 5
ONE = Decimal(1)
WAYS = {
    "ordered": gettext_lazy("ordered %(quantity)s"),
    "came": gettext_lazy("came %(quantity)s"),
    "billed": gettext_lazy("billed %(quantity)s"),
}


def find_draft(request: BranchRequest, pk: int) -> Draft:
    return get_object_or_404(request.branch.invoice_drafts.select_related("supplier"), pk=pk)


def show(request: BranchRequest, pk: int) -> HttpResponse:
    draft = find_draft(request, pk)
    if request.method == "POST":
        require(request.user, request.branch, Right.MANAGE)
        if (booked := draft.invoices.in_force().first()) and (reason := reason_to_take_back(request)) is not None:
            take_back_invoice(actor=request.user, invoice=booked, reason=reason)
            messages.success(request, _("Taken back. Correct it and book it again, or discard it."))
        return redirect("invoice", pk)
    return page(request, draft)


def page(request: BranchRequest, draft: Draft, form: forms.Form | None = None) -> HttpResponse:
    """`form` is one that finishes it, and was not saved."""
    context: dict[str, object] = {"draft": draft, "pages": pages_of(draft), "form": form}
    if booked := draft.invoices.in_force().first():
        context |= _as_booked(booked)
    elif draft.state == State.READING:
        context["progress"] = _progress(draft)
        # Drawing the page again would take its links from under a finger.
        if request.htmx and request.GET.get("progress") == context["progress"]:
            return HttpResponse(status=HTTPStatus.NO_CONTENT)
    elif draft.state == State.OPEN:
        context["check"] = Check(Comparison(draft))
    template = "invoices/parts/body.html" if request.htmx else "invoices/invoice.html"
    return render(request, template, context, status=HTTPStatus.UNPROCESSABLE_ENTITY if form else HTTPStatus.OK)


def _progress(draft: Draft) -> str:
    if draft.lease_until:
        return _("Reading it")
    ahead = worker.unread().filter(pk__lt=draft.pk).count()
    if not ahead:
        return _("About to read it")
    return ngettext("Next after %(count)s other", "Next after %(count)s others", ahead) % {"count": ahead}


def pages_of(draft: Draft) -> list[tuple[DraftFile, range]]:
    return [(file, range(1, file.document.pages + 1)) for file in draft.files.select_related("document")]


def _as_booked(invoice: Invoice) -> dict[str, object]:
    lines = list(invoice.lines.select_related("ingredient", "receipt__fact", "settlement"))
    receipts: list[Receipt] = list(
        dict.fromkeys(map(current_receipt, {line.receipt for line in lines if line.receipt}))
    )
    claims = Credit.objects.in_force().filter(line__receipt__in=receipts).order_by("id")
    return {
        "invoice": invoice,
        "lines": lines,
        "taxes": [at_rate for at_rate in tax_by_rate(invoice) if at_rate.tax],
        "receipts": sorted(receipts, key=lambda receipt: receipt.fact.happened_at),
        "credits": claims,
    }


@dataclass(frozen=True)
class Shown:
    """One entry of the list of lines: a row of the comparison, or a line that is in none."""

    lines: list[DraftLine]
    row: Row | None = None
    known: Known | None = None
    day: date | None = None
    """Of its delivery, where the invoice is for several."""

    @property
    def amounts(self) -> str:
        """The three ways, in the same words."""
        if not (row := self.row):
            return ""
        # A substitute's order was for another item, perhaps in another unit.
        ordered = row.ordered if row.ordered and row.ordered.ingredient_id == row.item.pk else None
        figures = {
            "ordered": ordered and (ordered.quantity_to_come if row.is_at_the_door else ordered.quantity),
            # Nobody knows the weight of packs that were only counted.
            "came": row.kept if row.came and (row.was_weighed or not row.is_weighed) else None,
            "billed": row.billed if row.parts else None,
        }
        said = {
            way: so_much(row, figure, as_ordered=way == "ordered") if figure else pgettext("goods", "none")
            for way, figure in figures.items()
            if figure is not None
        }
        if len(said) > 1 and len(set(said.values())) == 1:
            terms = {"quantity": next(iter(said.values()))}
            if row.is_at_the_door:
                return (
                    _("Billed %(quantity)s, as ordered") if ordered else _("Billed %(quantity)s, as received")
                ) % terms
            return (_("%(quantity)s, as ordered") if ordered else _("%(quantity)s, as received")) % terms
        return str(capfirst(", ".join(WAYS[way] % {"quantity": words} for way, words in said.items())))

    @property
    def printed(self) -> list[tuple[DraftLine, Decimal | None]]:
        """Each line, with this row's share of its amount if other deliveries have the rest."""
        shares = {
            part.known.line: part.known.line.amount * part.net / whole
            for part in (self.row.parts if self.row else ())
            if (whole := part.known.cost.net) and part.net != whole
        }
        return [(line, shares.get(line)) for line in self.lines]

    @property
    def fewer(self) -> Decimal:
        return max(Decimal(0), self.row.packs - ONE) if self.row else ONE

    @property
    def more(self) -> Decimal:
        return self.row.packs + ONE if self.row else ONE


class Check:
    """What the page of an open draft displays."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.draft = comparison, comparison.draft
        self.currency = self.draft.currency or self.draft.branch.currency
        self.meanings = Meanings(self.draft.supplier)

    @cached_property
    def differences(self) -> list[Difference]:
        return differences_of(self.comparison)

    @cached_property
    def obstacle(self) -> str:
        return why_not_bookable(self.comparison)

    @property
    def was_not_read(self) -> bool:
        reading = self.draft.reading_json
        return bool(reading) and reading["source"] == Source.NOT_READ

    @property
    def unknown(self) -> list[tuple[Known, str]]:
        return [(known, key_of(known)) for known in self.comparison.unknown[:MOST_LINES_ASKED]]

    @property
    def suppliers(self) -> list[Supplier]:
        return list(Supplier.objects.all())

    @property
    def is_all_billed(self) -> bool:
        return all(row.parts or not row.kept for row in self.comparison.rows)

    def _day(self, row: Row) -> date | None:
        came = row.came
        return came.receipt.fact.day if came and len(self.comparison.place.receipts) > 1 else None

    @property
    def gap(self) -> Decimal:
        return abs((self.draft.total or 0) - self.comparison.netted.comes_to)

    @cached_property
    def claimed(self) -> Decimal:
        comparison = self.comparison
        rows = [row for row in comparison.rows if not row.is_unchecked]
        short = sum(row.shortfall for row in rows if not row.is_billed_ahead)
        dear = sum(row.rise for row in rows if row.price_answer == Answer.CLAIM)
        return Decimal(short + dear + sum(charge.claimed for charge in comparison.charges))

    @property
    def claims(self) -> list[tuple[Credit, Decimal]]:
        refunds = self.comparison.refunds
        return [(claim, refunds.on(claim)) for claim in refunds.claims]

    @cached_property
    def doubted(self) -> list[DraftLine]:
        """Less those that agree with their order or delivery in every figure, which proves them."""
        proved = {
            part.known.line.pk
            for row in self.comparison.rows
            for part in row.parts
            if row.expected and not row.rise and row.billed == row.goods.packs * row.goods.pack_size
        }
        return [line for line in self.draft.lines.all() if line.doubts and line.pk not in proved]

    @cached_property
    def shown(self) -> list[Shown]:
        """In the invoice's order, then what was expected and is not on it."""
        comparison = self.comparison
        rows = [] if comparison.is_repeat else comparison.rows
        shown = [
            Shown(list(dict.fromkeys(part.known.line for part in row.parts)), row, day=self._day(row)) for row in rows
        ]
        in_rows = {line.pk for each in shown for line in each.lines}
        known = {each.line.pk: each for each in comparison.known}
        shown += [Shown([line], known=known.get(line.pk)) for line in self.draft.lines.all() if line.pk not in in_rows]
        shown = [each for each in shown if each.lines or comparison.is_understood]
        return sorted(shown, key=lambda each: (not each.lines, each.lines and each.lines[0].pk))
