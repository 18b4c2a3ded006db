"""Waste in three taps: what, how much and why."""

from collections import Counter
from decimal import Decimal

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from planning.branches import local
from planning.branches.access import Right, require
from planning.branches.models import DAY, Branch
from planning.catalogue.models import Ingredient
from planning.catalogue.units import Unit
from planning.counting.measures import measures_of
from planning.counting.usual import movement_doubts
from planning.ledger.journal import Item, is_recorded
from planning.ledger.models import FactKind, StockLine
from planning.ledger.notes import WASTE_REASONS, shown_note
from planning.ledger.services.spoilage import discard_past_date
from planning.ledger.services.stock import record_waste
from restock.web.doubts import is_confirmed
from restock.web.forms import KeyedForm, form_page, posted, refusals_on
from restock.web.request import BranchRequest
from restock.web.stock.entries import entered_today
from restock.web.stock.forms import Quantity, posted_key
from restock.web.stock.stock_items import StockItem, find_stock_item, stock_items_of

LATELY = 28 * DAY
MOST_LIKELY = 8
MOST_CHOICES = 9
STEPS = {
    **dict.fromkeys(("kilogram", "liter", "pound"), ("0.1", "0.25", "0.5", "1", "2", "5")),
    **dict.fromkeys(("gram", "milliliter"), ("50", "100", "250", "500", "1000")),
}
WHOLE_STEPS = ("1", "2", "3", "4", "6", "12")


class WasteForm(KeyedForm):
    reason = forms.ChoiceField(choices=[(reason, reason) for reason in WASTE_REASONS])

    def __init__(self, data: QueryDict | None, ingredient: Ingredient) -> None:
        super().__init__(data)
        self.fields["tapped"] = Quantity(ingredient)
        self.fields["typed"] = Quantity(
            ingredient, label=_("Or type it, in %(unit)s") % {"unit": local.unit_word(ingredient.unit, 2)}
        )

    def clean(self) -> None:
        typed = self.cleaned_data.get("typed")
        self.cleaned_data["quantity"] = self.cleaned_data.get("tapped") if typed is None else typed
        if not self.errors and not self.cleaned_data["quantity"]:
            raise forms.ValidationError(_("Tap or type how much, then say why."))


def choose(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    stock_items, tomorrow = stock_items_of(request.branch), request.branch.calendar_day() + DAY
    often = Counter(_lately(request.branch).values_list("ingredient", flat=True))
    ending = [
        pk for pk, stock_item in stock_items.items() if stock_item.next_lot and stock_item.next_lot.use_by <= tomorrow
    ]
    past = [pk for pk, stock_item in stock_items.items() if stock_item.past_date]
    # Neither dates nor habit may crowd the other out.
    half, habitual = MOST_LIKELY // 2, [pk for pk, _ in often.most_common() if pk in stock_items]
    likely = list(dict.fromkeys([*past[:half], *habitual[:half], *ending, *past, *habitual]))[:MOST_LIKELY]
    context = {
        "groups": [
            (_("Most likely"), [stock_items[pk] for pk in likely]),
            (
                _("Everything else") if likely else _("Everything"),
                [held for pk, held in stock_items.items() if pk not in likely],
            ),
        ],
        "anything": bool(stock_items),
        "entries": entered_today(request.branch, FactKind.WASTE),
    }
    return render(request, "stock/waste.html", context)


def record(request: BranchRequest, pk: int) -> HttpResponse:
    require(request.user, request.branch, Right.RECORD)
    stock_item = find_stock_item(request.branch, pk)
    form = WasteForm(posted(request), stock_item.ingredient)
    if form.is_valid() and is_confirmed(form, _doubts(request.branch, stock_item, form)):
        with refusals_on(form):
            given = form.cleaned_data
            item, held = Item(stock_item.ingredient, given["quantity"]), stock_item.stock.quantity
            record_waste(
                actor=request.user, branch=request.branch, items=[item], key=given["key"], note=given["reason"]
            )
            if held is not None and item.quantity > held:
                messages.warning(
                    request,
                    _("%(item)s is more than the books held. Undo it if it is a slip, or count.") % {"item": item},
                )
            else:
                messages.success(request, _("Thrown away: %(item)s.") % {"item": item})
            return redirect("waste")
    choices = _quick_quantities(request.branch, stock_item)
    reasons = [(reason, shown_note(reason)) for reason in WASTE_REASONS]
    return form_page(request, "stock/waste_item.html", form, stock_item=stock_item, choices=choices, reasons=reasons)


@require_POST
def discard(request: BranchRequest, pk: int) -> HttpResponse:
    ingredient = get_object_or_404(Ingredient, pk=pk)
    fact = discard_past_date(actor=request.user, branch=request.branch, ingredient=ingredient, key=posted_key(request))
    messages.success(
        request,
        _("Thrown away: %(names)s. You can undo it under Waste.") % {"names": local.some_of(fact.stock_lines.all())},
    )
    return redirect("stock")


def _doubts(branch: Branch, stock_item: StockItem, form: WasteForm) -> list[str]:
    """What the books hold can all be thrown away. A second tap is the service's to answer."""
    item, held = Item(stock_item.ingredient, form.cleaned_data["quantity"]), stock_item.stock.quantity
    if (held is not None and item.quantity <= held) or is_recorded(branch, form.cleaned_data["key"]):
        return []
    return movement_doubts(branch, [item])


def _lately(branch: Branch) -> QuerySet[StockLine]:
    """Newest first."""
    facts = branch.facts.in_force().filter(kind=FactKind.WASTE, day__gte=branch.today() - LATELY)
    return StockLine.objects.filter(fact__in=facts).order_by("-id")


def _quick_quantities(branch: Branch, stock_item: StockItem) -> list[tuple[str, str, str]]:
    """Each choice's value, label and hint, smallest first."""
    ingredient, hints = stock_item.ingredient, dict[Decimal, str]()
    if stock_item.past_date:
        hints[stock_item.past_date_quantity] = _("past its date")
    if (held := stock_item.stock.quantity) and held > 0:
        hints.setdefault(held, _("all of it"))
    if last := _lately(branch).filter(ingredient=ingredient).first():
        hints.setdefault(last.quantity, _("as last time"))
    for name, size in measures_of(ingredient).items():
        if size != 1 and Unit.named(name).base == Unit.named(name).name:
            hints.setdefault(size, local.amount(1, name))
    for step in STEPS.get(Unit.named(ingredient.unit).name, WHOLE_STEPS):
        hints.setdefault(Decimal(step), "")
    offered = sorted(list(hints)[:MOST_CHOICES])
    return [
        (local.figure(quantity), local.recorded_amount(quantity, ingredient.unit), hints[quantity])
        for quantity in offered
    ]
