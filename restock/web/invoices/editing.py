"""Correcting or typing a draft's figures: those of the whole invoice, and those of a line."""

from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planning.branches import local
from planning.branches.access import Right, require
from planning.branches.currency import USUAL_PLACES, places_of
from planning.branches.fields import LARGEST, LARGEST_MONEY
from planning.branches.models import validate_currency
from planning.catalogue.models import Supplier
from planning.invoices.comparison import Comparison
from planning.invoices.models import Draft, DraftLine, Kind
from planning.invoices.reading.result import Tax
from planning.invoices.selectors import WAITING
from planning.invoices.services import drafts
from restock.web.doubts import is_confirmed
from restock.web.forms import DayField, FigureField, form_page, posted, refusals_on
from restock.web.invoices.invoice import find_draft, pages_of
from restock.web.invoices.meanings import WHOLE, Meanings, key_of
from restock.web.money_boxes import MoneyFigure
from restock.web.request import BranchRequest

# A price with four places, times a weight with three, may miss the printed amount by this share of it.
ROUNDING = Decimal("0.005")


def _amount(label: str, draft: Draft, *, may_be_negative: bool = False) -> FigureField:
    """In the draft's own currency."""
    places = max(USUAL_PLACES, places_of(draft.currency or draft.branch.currency))
    return FigureField(label, places=places, least=-LARGEST_MONEY * may_be_negative, most=LARGEST_MONEY, required=False)


def _rate(label: str) -> FigureField:
    return FigureField(label, places=3, most=100, required=False)


class HeadingsForm(forms.Form):
    edition = forms.IntegerField(widget=forms.HiddenInput)
    supplier = forms.ModelChoiceField(
        Supplier.objects.all(),
        label=gettext_lazy("Supplier"),
        required=False,
        empty_label=gettext_lazy("Not known yet"),
    )
    is_credit = forms.BooleanField(label=gettext_lazy("It is a credit note"), required=False)
    number = forms.CharField(label=gettext_lazy("Number"), required=False, max_length=60)
    date = DayField(label=gettext_lazy("Date"), required=False)
    due = DayField(label=gettext_lazy("To be paid by"), required=False)
    lines_include_tax = forms.BooleanField(label=gettext_lazy("The lines' prices include tax"), required=False)
    currency = forms.CharField(
        label=gettext_lazy("Currency"), required=False, max_length=3, help_text=gettext_lazy("Its code, such as EUR.")
    )

    def __init__(self, data: QueryDict | None, draft: Draft) -> None:
        initial = {name: getattr(draft, name) for name in (*drafts.HEADINGS, "edition")}
        super().__init__(data, initial=initial)
        self.fields["total"] = _amount(_("Total, with tax"), draft)
        self.fields["home_total"] = MoneyFigure(
            _("What it cost in %(currency)s") % {"currency": draft.branch.currency}, required=False
        )
        self.tax_rows = range(len(draft.taxes_json) + 1)
        for n in self.tax_rows:
            self.fields[f"rate{n}"], self.fields[f"tax{n}"] = (
                _rate(_("Rate of tax, %")),
                _amount(_("Tax"), draft, may_be_negative=True),
            )
        for n, tax in enumerate(map(Tax.model_validate, draft.taxes_json)):
            self.initial = {**self.initial, f"rate{n}": tax.rate, f"tax{n}": tax.amount}

    @property
    def tax_fields(self) -> list[forms.BoundField]:
        return [self[f"{name}{n}"] for n in self.tax_rows for name in ("rate", "tax")]

    def clean_currency(self) -> str:
        if code := str(self.cleaned_data["currency"]).upper():
            validate_currency(code)
        return code

    def clean(self) -> None:
        typed = self.cleaned_data
        for n in self.tax_rows:
            if typed.get(f"rate{n}") and typed.get(f"tax{n}", 0) is None:
                self.add_error(f"tax{n}", _("Give the tax at this rate, as it is printed."))

    @property
    def taxes(self) -> list[Tax]:
        pairs = ((self.cleaned_data[f"rate{n}"], self.cleaned_data[f"tax{n}"]) for n in self.tax_rows)
        return [Tax(rate=rate, amount=amount) for rate, amount in pairs if amount is not None]


class LineForm(forms.Form):
    description = forms.CharField(label=gettext_lazy("As it is worded"), max_length=300)
    meaning = forms.ChoiceField(label=gettext_lazy("What it is"), required=False)
    quantity = FigureField(gettext_lazy("Quantity"), least=-LARGEST, required=False)
    unit = forms.CharField(
        label=gettext_lazy("Unit"),
        required=False,
        max_length=30,
        widget=forms.TextInput({"placeholder": gettext_lazy("case, kg")}),
    )
    unit_price = FigureField(gettext_lazy("Price of one"), required=False)
    code = forms.CharField(label=gettext_lazy("Code"), required=False, max_length=60)
    pack = forms.CharField(
        label=gettext_lazy("Pack"), required=False, max_length=60, widget=forms.TextInput({"placeholder": "6 x 2.5 kg"})
    )
    packs = FigureField(gettext_lazy("Cases, beside a weight"), least=-LARGEST, required=False)
    one_is = forms.CharField(label=gettext_lazy("A quantity of 1 holds"), required=False, max_length=50)

    def __init__(self, data: QueryDict | None, draft: Draft, line: DraftLine | None) -> None:
        initial: dict[str, Any] = {}
        if line:
            known = next((known for known in Comparison(draft).known if known.line == line), None)
            initial = {name: getattr(line, name) for name in drafts.FIGURES}
            initial["one_is"] = known.one_is if known else ""
            initial["meaning"] = key_of(known) if known and known.is_sure else ""
            if line.kind == Kind.DISCOUNT:
                initial["meaning"] = WHOLE if line.is_on_the_whole else line.kind
        super().__init__(data, initial=initial)
        self.meanings, self.currency = Meanings(draft.supplier), draft.currency or draft.branch.currency
        self.fields["meaning"].choices = [("", _("Let ReStock match it")), *self.meanings.groups]  # type: ignore[attr-defined]
        self.fields["amount"], self.fields["tax_rate"] = (
            _amount(_("Amount"), draft, may_be_negative=True),
            _rate(_("Tax, %")),
        )
        for name in ("quantity", "packs"):
            self.fields[name].widget.attrs["inputmode"] = "decimal"

    def clean(self) -> None:
        typed = self.cleaned_data
        if self.errors or typed["amount"] is not None:
            return
        if typed["quantity"] is None or typed["unit_price"] is None:
            raise ValidationError({"amount": _("Give its amount, or a quantity and a price.")})
        typed["amount"] = round(typed["quantity"] * typed["unit_price"] + Decimal("1e-13"), places_of(self.currency))

    @property
    def doubt(self) -> str:
        """A printed line may have a discount in it, so only figures that were just typed are queried."""
        quantity, price, amount = (self.cleaned_data[name] for name in ("quantity", "unit_price", "amount"))
        if quantity is None or price is None or not {"quantity", "unit_price", "amount"} & set(self.changed_data):
            return ""
        worked_out = abs(quantity * price)
        if abs(worked_out - abs(amount)) <= max(ROUNDING * worked_out, Decimal(10) ** -places_of(self.currency)):
            return ""
        right, typed = local.money(worked_out, self.currency), local.money(amount, self.currency)
        terms = {"quantity": local.figure(quantity), "price": local.figure(price), "right": right, "typed": typed}
        return _("%(quantity)s at %(price)s is %(right)s, and the amount is %(typed)s.") % terms


def headings(request: BranchRequest, pk: int) -> HttpResponse:
    draft = find_draft(request, pk)
    require(request.user, request.branch, Right.RECORD)
    if draft.state not in WAITING:
        return redirect("invoice", pk)
    form = HeadingsForm(posted(request), draft)
    if form.is_valid() and form.cleaned_data["edition"] != draft.edition:
        form.data = QueryDict(request.POST.urlencode(), mutable=True)
        form.data["edition"] = str(draft.edition)
        overtaken = _(
            "It was read or corrected while you had this open. Save again to put your figures in place of those."
        )
        form.add_error(None, ValidationError(overtaken, code="conflict"))
    if form.is_valid():
        with refusals_on(form):
            changed = {name: form.cleaned_data[name] for name in drafts.HEADINGS if name in form.changed_data}
            drafts.edit_draft(actor=request.user, draft=draft, taxes=form.taxes, **changed)
            return redirect("invoice" if draft.lines.exists() else "invoice-line-add", pk)
    return form_page(request, "invoices/edit.html", form, draft=draft, pages=pages_of(draft))


def add_line(request: BranchRequest, pk: int) -> HttpResponse:
    return _line_page(request, find_draft(request, pk), None)


def edit_line(request: BranchRequest, pk: int) -> HttpResponse:
    line = get_object_or_404(DraftLine, draft__branch=request.branch, pk=pk)
    return _line_page(request, find_draft(request, line.draft_id), line)


def _line_page(request: BranchRequest, draft: Draft, line: DraftLine | None) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    if draft.state not in WAITING:
        return redirect("invoice", draft.pk)
    if line and "remove" in request.POST:
        drafts.remove_line(actor=request.user, draft=draft, line=line)
        return redirect("invoice", draft.pk)
    form = LineForm(posted(request), draft, line)
    if form.is_valid() and is_confirmed(form, [form.doubt]):
        with refusals_on(form), transaction.atomic():
            # A second tap on a new line finds that the draft has moved on, and that its last line is this one.
            last, typed = draft.lines.last(), form.cleaned_data
            is_again = last and request.POST.get("edition") != str(draft.edition) and str(last) == typed["description"]
            _save(request, draft, line or (last if is_again else None), form)
            return redirect("invoice-line-add" if "another" in request.POST else "invoice", draft.pk)
    return form_page(request, "invoices/line.html", form, draft=draft, line=line, pages=pages_of(draft))


def _save(request: BranchRequest, draft: Draft, line: DraftLine | None, form: LineForm) -> None:
    typed = form.cleaned_data
    on: dict[str, Any] = {"actor": request.user, "draft": draft}
    line = drafts.save_line(**on, line=line, **{name: typed[name] for name in drafts.FIGURES})
    if typed["meaning"] or "meaning" in form.changed_data:
        meaning = form.meanings.named(typed["meaning"]) or Kind.GOODS
        drafts.say_what_it_is(**on, line=line, meaning=meaning, on_the_whole=typed["meaning"] == WHOLE)
    if typed["one_is"] or "one_is" in form.changed_data:
        drafts.say_what_one_holds(**on, line=line, one_is=typed["one_is"])
