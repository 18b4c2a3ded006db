"""The taps on an open draft. Each is saved at once, and the page is drawn again from what is saved."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from planning.branches.access import Right, require
from planning.branches.errors import RefusedError
from planning.catalogue.models import Supplier
from planning.invoices.models import Draft, DraftLine, Kind
from planning.invoices.services import drafts
from planning.invoices.services.intake import read_again
from restock.web.forms import DayField, FigureField
from restock.web.invoices.invoice import find_draft, page
from restock.web.invoices.meanings import WHOLE, Meanings
from restock.web.money_boxes import MoneyFigure
from restock.web.request import BranchRequest

Act = Callable[["Tap"], None]
SomeAct = TypeVar("SomeAct", bound=Act)
ACTS: dict[str, Act] = {}


class Tap:
    def __init__(self, request: BranchRequest, draft: Draft) -> None:
        self.data, self.draft = request.POST, draft
        self.on: dict[str, Any] = {"actor": request.user, "draft": draft}

    def read(self, name: str, field: forms.Field) -> Any:
        try:
            return field.clean(field.widget.value_from_datadict(self.data, {}, name))
        except ValidationError as error:
            raise RefusedError(f"{field.label}: {' '.join(error.messages)}") from error

    def text(self, name: str) -> str:
        return str(self.read(name, forms.CharField(label=_("Your answer"), max_length=200)))

    @property
    def line(self) -> DraftLine:
        line: DraftLine = self.read("line", forms.ModelChoiceField(self.draft.lines.all(), label=_("That line")))
        return line


@require_POST
def answer(request: BranchRequest, pk: int) -> HttpResponse:
    draft = find_draft(request, pk)
    require(request.user, request.branch, Right.RECORD)
    try:
        ACTS.get(request.POST.get("act", ""), _unknown)(Tap(request, draft))
    except RefusedError as error:
        messages.error(request, str(error))
    return page(request, find_draft(request, pk)) if request.htmx else redirect("invoice", pk)


def act(function: SomeAct) -> SomeAct:
    ACTS[function.__name__] = function
    return function


def _unknown(tap: Tap) -> None:
    raise RefusedError(_("Nothing was done. Reload the page, and try again."))


@act
def decide(tap: Tap) -> None:
    drafts.answer_difference(**tap.on, question=tap.text("question"), answer=tap.text("answer"))


@act
def count(tap: Tap) -> None:
    packs = tap.read("step" if "step" in tap.data else "packs", FigureField(_("Packs that came")))
    drafts.count_at_the_door(**tap.on, question=tap.text("question"), packs=packs)


@act
def identify(tap: Tap) -> None:
    key = tap.text("guess" if "guess" in tap.data else "meaning")
    if not (meaning := Meanings(tap.draft.supplier).named(key)):
        raise RefusedError(_("That item is no longer there. Choose again."))
    drafts.say_what_it_is(**tap.on, line=tap.line, meaning=meaning, on_the_whole=key == WHOLE)


@act
def measure(tap: Tap) -> None:
    drafts.say_what_one_holds(**tap.on, line=tap.line, one_is=tap.text("one_is"))


@act
def supplier(tap: Tap) -> None:
    chosen = tap.read("supplier", forms.ModelChoiceField(Supplier.objects.all(), label=_("Supplier")))
    drafts.edit_draft(**tap.on, supplier=chosen)


@act
def date(tap: Tap) -> None:
    drafts.edit_draft(**tap.on, date=tap.read("date", DayField(label=_("Date"))))


@act
def exchange(tap: Tap) -> None:
    drafts.edit_draft(**tap.on, home_total=tap.read("home_total", MoneyFigure(_("What it cost"))))


@act
def tax(tap: Tap) -> None:
    """The lines that are not ticked keep no rate, if another tax is still to be placed."""
    rate, unrated = (
        tap.read("rate", FigureField(_("Rate of tax"), places=3, most=100)),
        tap.draft.lines.filter(tax_rate=None),
    )
    ticked = (
        unrated
        if "all" in tap.data
        else tap.read("lines", forms.ModelMultipleChoiceField(unrated, label=_("Lines"), required=False))
    )
    rates: dict[int, Decimal | None] = {}
    if sum(bool(Decimal(tax["amount"])) for tax in tap.draft.taxes_json) == 1:
        rates = dict.fromkeys(unrated.exclude(kind=Kind.DISCOUNT).values_list("pk", flat=True), Decimal(0))
    drafts.set_tax_rates(**tap.on, rates=rates | {line.pk: rate for line in ticked})


@act
def stock(tap: Tap) -> None:
    drafts.place_draft(**tap.on, into_stock="into_stock" in tap.data)


@act
def settle(tap: Tap) -> None:
    chosen = [int(pk) for pk in tap.data.getlist("claims") if pk.isdecimal() and len(pk) < 19]
    drafts.choose_claims(**tap.on, claim_ids=chosen)


@act
def not_a_repeat(tap: Tap) -> None:
    drafts.deny_repeat(**tap.on)


@act
def discard(tap: Tap) -> None:
    drafts.discard_draft(**tap.on)


@act
def restore(tap: Tap) -> None:
    drafts.restore_draft(**tap.on)


@act
def reread(tap: Tap) -> None:
    read_again(**tap.on)
