"""A prep's recipe card, scaled to any amount, and the form for a batch that differs from the list's."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from planning.branches.access import Right, require
from planning.branches.local import short_day, unit_word
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Ingredient, PrepRoutine
from planning.catalogue.recipes import RecipeBook
from planning.ledger.journal import is_recorded
from planning.ledger.services.batches import batch_outputs, record_batch
from planning.prep.made import MadeBatch
from planning.prep.rows import PrepRow
from planning.prep.scaling import scaled_recipe
from planning.prep.selectors import prep_list_of
from restock.web.doubts import is_confirmed
from restock.web.forms import FigureField, KeyedForm, form_page, posted, refusals_on
from restock.web.prep import wording
from restock.web.prep.doubts import DAYS_BACK, amount_doubts, doubling_doubts
from restock.web.prep.lookups import find_stocked_prep
from restock.web.request import BranchRequest
from restock.web.stock.forms import Quantity

FINEST_PART = Decimal("0.001")


class ScaleForm(forms.Form):
    def __init__(self, prep: Ingredient, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["amount"] = Quantity(prep, label=_("Scale it to, in %(unit)s") % {"unit": unit_word(prep.unit, 2)})

    def clean_amount(self) -> Decimal | None:
        amount: Decimal | None = self.cleaned_data["amount"]
        if amount is not None and amount <= 0:
            raise forms.ValidationError(_("Type an amount above zero."))
        return amount


class BatchForm(KeyedForm):
    last_batch = forms.IntegerField(widget=forms.HiddenInput, required=False, min_value=0, max_value=2**62)

    def __init__(self, branch: Branch, prep: Ingredient, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["batches"] = FigureField(_("How many batches"))
        self.fields["made"] = Quantity(
            prep,
            label=_("What it came to, in %(unit)s") % {"unit": unit_word(prep.unit, 2)},
            help_text=_("Leave it empty if it came out as the recipe says."),
        )
        days = (branch.today() - back * DAY for back in range(DAYS_BACK + 1))
        self._openings = {str(day): opens for day in days if (opens := branch.service(day)[0]) < branch.now()}
        earlier = [
            (day, _("%(day)s, before service") % {"day": short_day(branch.business_day(opens))})
            for day, opens in self._openings.items()
        ]
        self.fields["when"] = forms.ChoiceField(
            label=_("When was it made?"), choices=[("", _("Just now")), *earlier], required=False
        )

    @property
    def at(self) -> datetime | None:
        return self._openings.get(self.cleaned_data["when"])


def card(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    branch, prep, book = request.branch, find_stocked_prep(pk), RecipeBook.load(prep__isnull=False)
    makes, form = book.version(("prep", pk)).makes, BatchForm(branch, prep, posted(request))
    if form.is_valid() and is_confirmed(form, _doubts(branch, prep, makes, form)):
        with refusals_on(form):
            terms = {name: form.cleaned_data[name] for name in ("batches", "made", "key")}
            fact = record_batch(actor=request.user, branch=branch, prep=prep, at=form.at, **terms)
            output = fact.stock_lines.get(ingredient=prep)
            messages.success(request, wording.recorded(branch, MadeBatch.of(output)))
            return redirect("prep")
    batches = _listed_batches(row := _row_of(branch, prep))
    scale = ScaleForm(prep, request.GET if "amount" in request.GET else None)
    if scale.is_valid() and (amount := scale.cleaned_data["amount"]):
        batches = amount / makes
    newest = batch_outputs(branch).filter(ingredient=prep).values_list("fact", flat=True).last()
    form.initial = {"batches": max(round(batches, 3), FINEST_PART), "last_batch": newest or 0}
    page = {"prep": prep, "row": row, "routine": PrepRoutine.of(prep), "scale": scale, "makes": makes}
    scaled = {
        "batches": form.initial["batches"],
        "amount": batches * makes,
        "lines": scaled_recipe(book, prep, batches),
    }
    return form_page(request, "prep/card.html", form, **page, **scaled)


def _row_of(branch: Branch, prep: Ingredient) -> PrepRow | None:
    return listed.row_of(prep) if (listed := prep_list_of(branch)) else None


def _listed_batches(row: PrepRow | None) -> Decimal:
    return row.line.batches if row and row.is_to_make else Decimal(1)


def _doubts(branch: Branch, prep: Ingredient, makes: Decimal, form: BatchForm) -> list[str]:
    """A second tap is the service's to answer."""
    expected, seen = form.cleaned_data["batches"] * makes, form.cleaned_data["last_batch"]
    if not expected or is_recorded(branch, form.cleaned_data["key"]):
        return []
    made, at = form.cleaned_data["made"] or expected, form.at or branch.now()
    asked = _listed_batches(_row_of(branch, prep)) * makes
    return [*amount_doubts(branch, prep, made, expected, asked), *doubling_doubts(branch, prep, at, seen)]
