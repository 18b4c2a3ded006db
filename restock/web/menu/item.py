"""One item: its details, its units, where it is kept and what it goes into."""

from decimal import Decimal
from functools import partial

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from planning.branches.access import Right, require
from planning.catalogue import services
from planning.catalogue.buying import buying_of
from planning.catalogue.cooked import Cooked, cooked_now
from planning.catalogue.costing import Costs
from planning.catalogue.models import Ingredient, KitchenUnit, StorageArea
from planning.catalogue.recipes import RecipeBook, subject_of
from planning.catalogue.services.ingredients import UnitInUseError
from planning.catalogue.units import Unit, convert
from planning.plans.services.unit_change import require_no_history
from restock.web.doubts import save_if_confirmed
from restock.web.forms import FigureField, form_page, posted, refusals_on, typed_numbers
from restock.web.menu.conversions import Reading, attempt
from restock.web.menu.costed import Costing
from restock.web.menu.items import rows_of
from restock.web.request import BranchRequest


class ItemForm(forms.ModelForm[Ingredient]):
    density = FigureField(
        "Density", required=False, help_text="Grams in a millilitre, if it is both weighed and poured."
    )
    areas = forms.ModelMultipleChoiceField(
        StorageArea.objects.none(), label="Kept in", required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Ingredient
        formfield_callback = typed_numbers
        fields = [
            "name",
            "second_name",
            "unit",
            "cost_category",
            "category",
            "shelf_life_days",
            "frozen_life_days",
            "thaw_days",
            "thawed_life_days",
            "density",
            "usable_percent",
            "areas",
            "garnish",
            "active",
        ]
        labels = {"shelf_life_days": "Days it keeps"}

    def __init__(self, data: QueryDict | None, item: Ingredient | None, areas: QuerySet[StorageArea]) -> None:
        super().__init__(data, instance=item, initial={"areas": areas.filter(shelves__ingredient=item) if item else ()})
        self.fields["areas"].queryset = areas  # type: ignore[attr-defined]
        if not areas:
            del self.fields["areas"]
        if item and RecipeBook.load(prep=item).is_prep(item.pk):
            del self.fields["usable_percent"]


class UnitForm(forms.Form):
    name = forms.CharField(label="One", max_length=30, widget=forms.TextInput({"placeholder": "ladle"}))
    quantity = FigureField("is", placeholder="60")
    unit = forms.CharField(label="Unit", max_length=30, widget=forms.TextInput({"placeholder": "ml"}))


def show(request: BranchRequest, pk: int) -> HttpResponse:
    """Posting adds a kitchen unit."""
    item, form = get_object_or_404(Ingredient, pk=pk), UnitForm(posted(request))
    reading: Reading[None] = Reading()
    if form.is_bound:
        require(request.user, request.branch, Right.MANAGE)
    if form.is_valid():
        reading = attempt(request, item, lambda item: _add_unit(request, item, form))
        if not (reading.error or reading.question):
            return redirect("item", pk)
    costs = Costs.load()
    buying = buying_of(request.branch, costs.book).get(pk)
    context = {
        "item": item,
        "row": buying and rows_of(request, [buying])[0],
        "recipe": Costing(item, costs, Ingredient.objects.in_bulk()),
        "offers": [(offer, offer.pack_price / offer.pack_size) for offer in item.offers.select_related("supplier")],
        "areas": request.branch.storage_areas.filter(shelves__ingredient=item),
        "uses": _uses(item, costs),
        "unit_reading": reading,
    }
    return form_page(request, "menu/item.html", form, **context)


def edit(request: BranchRequest, pk: int | None = None) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    item = get_object_or_404(Ingredient, pk=pk) if pk else None
    name, form = item and item.name, ItemForm(posted(request), item, request.branch.storage_areas.all())
    if form.is_valid():
        with refusals_on(form):
            if save_if_confirmed(form, partial(_save, request, form), request.branch.currency):
                if (unit := form.cleaned_data["unit"]) != form.instance.unit:
                    return redirect(reverse("item-unit", args=[pk], query={"unit": unit}))
                messages.success(request, f"{form.instance} is saved.")
                return redirect("item", form.instance.pk)
    return form_page(request, "menu/item_form.html", form, pk=pk, name=name)


@require_POST
def remove_unit(request: BranchRequest, pk: int) -> HttpResponse:
    unit = get_object_or_404(KitchenUnit, pk=pk)
    services.remove_kitchen_unit(actor=request.user, branch=request.branch, unit=unit)
    messages.success(request, f"“{unit.name}” is forgotten. Recipes and counts keep their quantities.")
    return redirect("item", unit.ingredient_id)


def _save(request: BranchRequest, form: ItemForm) -> None:
    """A new unit is left for the page that asks about it, if figures are held in the old one."""
    save = partial(services.save_ingredient, actor=request.user, branch=request.branch, ingredient=form.instance)
    try:
        saved = save()
    except UnitInUseError:
        form.instance.unit = form.initial["unit"]
        require_no_history(form.instance)
        saved = save()
    areas = form.cleaned_data.get("areas", ())
    services.set_storage_areas(actor=request.user, branch=request.branch, ingredient=saved, areas=areas)


def _add_unit(request: BranchRequest, item: Ingredient, form: UnitForm) -> None:
    terms = form.cleaned_data
    # "1 ladle is 60 ml" lacks the millilitre, not the ladle, when the item is weighed.
    if Unit.named(terms["name"]).base != Unit.named(item.unit).base:
        convert(Decimal(1), terms["unit"], item)
    services.save_kitchen_unit(actor=request.user, branch=request.branch, ingredient=item, **terms)
    messages.success(request, f"Recipes and counts of {item} can now use “{terms['name']}”.")


def _uses(item: Ingredient, costs: Costs) -> list[tuple[Cooked, Decimal | None]]:
    """Each with its own quantity of the item, or None where that is only inside a prep."""
    users = (row for row in cooked_now() if item.pk in costs.book.reach([subject_of(row)]))
    return [(row, costs.book.version(subject_of(row)).lines.get(item.pk)) for row in users]
