"""Freezing, thawing and throwing away part of a lot. A tap on Today posts one of these forms, filled in."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from planning.branches import local
from planning.branches.access import Right, require
from planning.catalogue.models import Ingredient
from planning.freezer.moves import next_keys
from planning.ledger.journal import is_recorded
from planning.ledger.lots import Lot
from planning.ledger.models import Fact, FactKind
from planning.ledger.services.freezer import LONGEST_FROZEN, discard_frozen, freeze_stock, freezing_doubts, thaw_stock
from restock.web.doubts import is_confirmed
from restock.web.forms import DayField, KeyedForm, WholeNumber, form_page, posted, refusals_on
from restock.web.request import BranchRequest
from restock.web.stock.forms import Quantity
from restock.web.stock.stock_items import find_stock_item

# The pages that have a tap, and where on each it is.
WAYS_BACK = {"save": ("today", "save"), "pull": ("today", "pull"), "prep": ("prep", "pull")}


class LotForm(KeyedForm):
    use_by = DayField(required=False, widget=forms.HiddenInput)
    back = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, request: BranchRequest, item: Ingredient, lots: Sequence[Lot], **initial: object) -> None:
        asked = request.GET
        super().__init__(posted(request), initial={name: asked.get(name) for name in ("quantity", "use_by", "back")})
        self.initial.update(initial)
        label = _("How much, in %(unit)s") % {"unit": local.unit_word(item.unit, 2)}
        self.fields["quantity"] = Quantity(item, label=label, required=True)
        held = {lot.use_by: sum((own.quantity for own in lots if own.use_by == lot.use_by), Decimal(0)) for lot in lots}
        self.lots = [_lot_words(item, quantity, day) for day, quantity in held.items()]
        if len(held) > 1:
            choices = [("", _("What expires first")), *zip(map(str, held), self.lots, strict=True)]
            self.fields["use_by"].widget = forms.RadioSelect(choices=choices)
            self.fields["use_by"].label = _("Which lot")
            self.initial["use_by"] = self.initial["use_by"] or ""

    @property
    def terms(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "back"}


def freeze(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, branch := request.branch, Right.RECORD)
    stock_item = find_stock_item(branch, pk)
    item = stock_item.ingredient
    form = LotForm(request, item, stock_item.freezable, key=next_keys(branch, FactKind.FREEZE, [pk])[pk])
    if not item.frozen_life_days:
        form.fields["keeps_days"] = WholeNumber(
            label=_("For how many days does it keep frozen?"),
            help_text=_("This is for this lot. A manager can set it once for the item."),
            min_value=1,
            max_value=LONGEST_FROZEN,
        )
    if form.is_valid():
        with refusals_on(form):
            given = form.terms
            asked = (branch, stock_item.stock, given["quantity"], given["use_by"], given.get("keeps_days"))
            if is_confirmed(form, doubts := [] if is_recorded(branch, given["key"]) else freezing_doubts(*asked)):
                fact = freeze_stock(actor=request.user, branch=branch, ingredient=item, again=bool(doubts), **given)
                done = _("In the freezer: %(amount)s %(item)s. Label it with its new date, %(use_by)s.")
                return _done(request, form, done, fact)
    return form_page(request, "freezer/freeze.html", form, item=item)


def thaw(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, branch := request.branch, Right.RECORD)
    stock_item = find_stock_item(branch, pk)
    item, lots = stock_item.ingredient, [lot for lot in stock_item.stock.frozen_lots if lot not in stock_item.past_date]
    form = LotForm(request, item, lots, key=next_keys(branch, FactKind.THAW, [pk])[pk])
    if form.is_valid():
        with refusals_on(form):
            fact = thaw_stock(actor=request.user, branch=branch, ingredient=item, **form.terms)
            return _done(request, form, _("Out of the freezer: %(amount)s %(item)s. Use it by %(use_by)s."), fact)
    return form_page(request, "freezer/thaw.html", form, item=item)


def discard(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, branch := request.branch, Right.RECORD)
    stock = find_stock_item(branch, pk).stock
    form = LotForm(request, stock.ingredient, stock.frozen_lots)
    if form.is_valid():
        with refusals_on(form):
            fact = discard_frozen(actor=request.user, branch=branch, ingredient=stock.ingredient, **form.terms)
            return _done(request, form, _("Thrown away: %(amount)s %(item)s. You can undo it under Waste."), fact)
    return form_page(request, "freezer/discard.html", form, item=stock.ingredient)


def _lot_words(item: Ingredient, quantity: Decimal, use_by: date) -> str:
    terms = {"amount": local.recorded_amount(quantity, item.unit), "day": local.short_day(use_by)}
    return _("%(amount)s, use by %(day)s") % terms


def _done(request: BranchRequest, form: LotForm, sentence: str, fact: Fact) -> HttpResponse:
    lines = list(fact.stock_lines.select_related("ingredient"))
    item, use_by = lines[0].ingredient, min(line.use_by for line in lines if line.use_by)
    day = local.short_day(use_by) if use_by.year == fact.day.year else local.day_with_year(use_by)
    amount = local.recorded_amount(sum((line.quantity for line in lines), Decimal(0)), item.unit)
    if fact.author == request.user:
        messages.success(request, sentence % {"amount": amount, "item": item, "use_by": day})
    else:
        terms = {"cook": fact.author, "amount": amount, "prep": item}
        terms["time"] = f"{request.branch.local(fact.happened_at):%H:%M}"
        messages.info(request, _("%(cook)s already recorded %(amount)s %(prep)s at %(time)s.") % terms)
    page, place = WAYS_BACK.get(form.cleaned_data["back"], ("freezer", None))
    return redirect(reverse(page, fragment=place))
