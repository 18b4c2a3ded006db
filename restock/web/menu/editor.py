"""The one editor for dishes, preps and modifiers."""

from decimal import Decimal
from functools import partial
from typing import Any, ClassVar

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from planning.branches.access import Right, require
from planning.branches.errors import ConflictError
from planning.catalogue import services
from planning.catalogue.amounts import as_typed
from planning.catalogue.cooked import Cooked
from planning.catalogue.costing import Costs
from planning.catalogue.models import Dish, Ingredient, Modifier
from planning.catalogue.plausibility import batch_doubt, recipe_doubts, rise_doubt
from planning.catalogue.quantities import LONGEST, read_quantity
from planning.catalogue.recipes import NO_RECIPE, RecipeBook, Version
from planning.catalogue.services.correcting import RightRecipe
from planning.catalogue.services.recipes import Units
from planning.ledger.services.prep_routines import set_routine
from planning.ledger.services.recipe_corrections import correct_recipe
from restock.web.doubts import save_if_confirmed
from restock.web.forecast.new_dishes import insist_on_a_guess
from restock.web.forms import DayField, FigureField, form_page, posted, refusals_on, typed_numbers
from restock.web.menu.conversions import Reading, attempt
from restock.web.menu.costed import page_of
from restock.web.menu.lines import LineReader, TypedLine
from restock.web.menu.routine import RoutineForm
from restock.web.money_boxes import MoneyFigure
from restock.web.request import BranchRequest

Lines = dict[Ingredient, Decimal]


class RecipeForm(forms.ModelForm[Any]):
    kind: ClassVar[str]
    seen = forms.IntegerField(widget=forms.HiddenInput, help_text="How often it had been saved when it was opened.")
    mistake = forms.BooleanField(required=False)
    corrected: str | None = None
    """The period that saving it corrected."""

    def open_at(self, version: Version) -> None:
        """Fill the fields that belong to the recipe and not to the entry."""

    def keep_to_the_recipe(self) -> None:
        """An earlier version has no name or price of its own."""
        for name in self._meta.fields or ():
            self.fields.pop(name, None)

    def recipe(self, lines: Lines, units: Units) -> RightRecipe:
        return RightRecipe(lines, units)

    def store(self, request: BranchRequest, lines: Lines, units: Units) -> None:
        raise NotImplementedError

    def is_ready(self, request: BranchRequest, lines: list[TypedLine]) -> bool:
        return self.is_valid() and all(line.reading.value for line in lines)


class DishForm(RecipeForm):
    kind = "dish"
    price = MoneyFigure("Price")
    tax_percent = FigureField(
        "Its own rate of tax, %", places=3, most=100, required=False, help_text="Leave it empty for the usual rate."
    )
    expected_daily = FigureField(
        "About how many a day?", required=False, help_text="A rough number, until sales take over."
    )
    like = forms.ModelChoiceField(Dish.objects.filter(like=None), label="Or it sells like", required=False)
    first_day = DayField(required=False, help_text="Leave it empty if it is on the menu already.")
    last_day = DayField(required=False, help_text="If it is coming off the menu. Buying for it winds down.")

    class Meta:
        model = Dish
        fields = [
            "name",
            "second_name",
            "price",
            "tax_percent",
            "expected_daily",
            "like",
            "first_day",
            "last_day",
            "active",
        ]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # What a request does not mention stays as it is.
        for name in ("second_name", "tax_percent", "expected_daily", "like", "first_day", "last_day"):
            if self.is_bound and name not in self.data:
                del self.fields[name]

    def is_ready(self, request: BranchRequest, lines: list[TypedLine]) -> bool:
        if self.is_valid() and "name" in self.fields:
            insist_on_a_guess(self, request.branch)
        return super().is_ready(request, lines)

    def store(self, request: BranchRequest, lines: Lines, units: Units) -> None:
        save = partial(services.save_dish, actor=request.user, branch=request.branch, dish=self.instance)
        if not self.instance.pk:
            save()
        # First, since a dish comes back on the menu only with a recipe that takes nothing retired.
        services.set_recipe(
            actor=request.user, branch=request.branch, dish=self.instance, quantities=lines, units=units
        )
        save()


class ModifierForm(RecipeForm):
    kind = "modifier"

    class Meta:
        model = Modifier
        fields = ["name"]
        help_texts = {"name": "As the till has it, such as Extra cheese or No onion."}

    def store(self, request: BranchRequest, lines: Lines, units: Units) -> None:
        modifier = services.save_modifier(actor=request.user, branch=request.branch, modifier=self.instance)
        services.set_modifier_recipe(
            actor=request.user, branch=request.branch, modifier=modifier, quantities=lines, units=units
        )


class PrepForm(RecipeForm):
    kind = "prep"
    makes = forms.CharField(
        label="One batch makes",
        max_length=LONGEST,
        help_text="After trimming and cooking. It may be more than went in: 1 kg of rice makes 2.5 kg.",
    )
    stocked = forms.TypedChoiceField(
        label="How is it made?",
        choices=[(False, "As it is needed, and never counted"), (True, "In batches, and counted like any stock")],
        coerce=lambda choice: choice == "True",
        widget=forms.RadioSelect,
    )
    batch: Reading[Decimal] = Reading()

    routine: RoutineForm | None = None

    class Meta:
        model = Ingredient
        formfield_callback = typed_numbers
        fields = ["name", "unit", "shelf_life_days"]
        labels = {"shelf_life_days": "Days it keeps"}
        help_texts = {"unit": "Such as kg, L or each.", "shelf_life_days": "Counting the day it is made."}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.routine = RoutineForm.beside(self, self.instance)

    def keep_to_the_recipe(self) -> None:
        super().keep_to_the_recipe()
        self.routine = None

    def open_at(self, version: Version) -> None:
        makes = as_typed(version.makes, self.instance.unit) if version.lines else ""
        self.initial = {**self.initial, "makes": makes, "stocked": version.stocked}

    def is_ready(self, request: BranchRequest, lines: list[TypedLine]) -> bool:
        if not self.is_valid() or (self.routine and self.routine.errors):
            return False
        if not lines and not self.instance.pk:
            self.add_error(None, "Add at least one thing that goes into it.")
        self.batch = attempt(request, self.instance, lambda prep: read_quantity(self.cleaned_data["makes"], prep))
        if self.batch.value == 0 or (self.batch.question and not self.instance.pk):
            self.batch = Reading(error=f"Give the yield in {self.instance.unit}, above zero.")
        return super().is_ready(request, lines) and self.batch.value is not None

    def recipe(self, lines: Lines, units: Units) -> RightRecipe:
        assert self.batch.value
        return RightRecipe(lines, units, self.batch.value, self.cleaned_data["stocked"])

    def store(self, request: BranchRequest, lines: Lines, units: Units) -> None:
        assert self.batch.value
        prep = services.save_ingredient(actor=request.user, branch=request.branch, ingredient=self.instance)
        batch = {"quantities": lines, "makes": self.batch.value, "stocked": self.cleaned_data["stocked"]}
        services.set_prep_recipe(actor=request.user, branch=request.branch, prep=prep, units=units, **batch)
        if self.routine and self.routine.is_bound:
            set_routine(actor=request.user, branch=request.branch, prep=prep, **self.routine.cleaned_data)


def edit(request: BranchRequest, form_class: type[RecipeForm], pk: int | None = None) -> HttpResponse:
    """With `?version=2` it corrects that version alone."""
    require(request.user, request.branch, Right.MANAGE)
    model, data, reader = form_class._meta.model, posted(request), LineReader(request)
    row = get_object_or_404(model, pk=pk) if pk else None
    versions = _versions(form_class.kind, row)
    number = _version_asked_for(request, versions)
    opened = versions[(number or 0) - 1] if versions else NO_RECIPE
    page = {"row": row, "back": row and page_of(row), "name": str(row), "has_past": bool(versions), "number": number}
    form = form_class(data and data.copy(), instance=row, initial={"seen": row.recipes.count() if row else 0})
    form.open_at(opened)
    if number:
        form.keep_to_the_recipe()
    lines = reader.stored(opened) if data is None else reader.typed(data)
    if data is not None and form.is_ready(request, lines):
        with refusals_on(form):
            doubts = _doubts(request, form, _signed(lines), opened)
            if save_if_confirmed(form, partial(_save, request, form, lines, number), request.branch.currency, doubts):
                news = f"{form.instance} is saved."
                if form.corrected:
                    news += f" The recipe is corrected {form.corrected}, and stock and reports follow."
                elif 0 < len(versions) < len(_versions(form.kind, row)):
                    news += " The new recipe counts from now on: earlier days keep the one they had."
                elif form.cleaned_data["mistake"] and len(versions) > 1:
                    news += " Its recipe is as it was, so the past is too. Correct that under Earlier versions."
                messages.success(request, news)
                return redirect(page_of(form.instance))
    blank = [TypedLine()] * (1 if lines else 2)
    return form_page(
        request, "menu/editor.html", form, lines=lines + blank, blank=TypedLine(), names=reader.names, **page
    )


def _version_asked_for(request: BranchRequest, versions: list[Version]) -> int | None:
    numbers = {str(number): number for number in range(1, len(versions) + 1)}
    if "version" in request.GET and request.GET["version"] not in numbers:
        raise Http404
    return numbers.get(request.GET.get("version", ""))


def _doubts(request: BranchRequest, form: RecipeForm, lines: Lines, opened: Version) -> list[str]:
    """What was true of the stored recipe has been believed already."""
    row, makes = form.instance, form.recipe(lines, {}).makes
    if isinstance(row, Ingredient):
        changed = {item: n for item, n in lines.items() if (n, makes) != (opened.lines.get(item.pk), opened.makes)}
        doubts = [batch_doubt(row, makes, item, quantity) for item, quantity in changed.items()]
    else:
        costs, currency = Costs.load(), request.branch.currency
        stored = {item: opened.lines[pk] for pk, item in Ingredient.objects.in_bulk(opened.lines).items()}
        believed = recipe_doubts(type(row).objects.get(pk=row.pk), stored, costs, currency) if stored else []
        doubts = [doubt for doubt in recipe_doubts(row, lines, costs, currency) if doubt not in believed]
    if any(doubts) or makes != opened.makes:
        return doubts
    return [rise_doubt(item, quantity, opened.lines.get(item.pk)) for item, quantity in lines.items()]


def _save(request: BranchRequest, form: RecipeForm, lines: list[TypedLine], number: int | None) -> None:
    row, units = form.instance, {line.item: line.unit for line in lines if line.item}
    if form.cleaned_data["seen"] != (before := row.recipes.count() if row.pk else 0):
        form.data["seen"] = str(before)  # type: ignore[index]
        raise ConflictError("Someone changed this recipe while you had it open. Save again to replace theirs.")
    if number or (before and form.cleaned_data["mistake"]):
        right = form.recipe(_signed(lines), units)
        form.corrected = correct_recipe(actor=request.user, branch=request.branch, row=row, right=right, number=number)
    if not number:
        form.store(request, _signed(lines), units)


def _signed(lines: list[TypedLine]) -> Lines:
    return {
        line.item: line.reading.value * (-1 if line.removes else 1)
        for line in lines
        if line.item and line.reading.value
    }


def _versions(kind: str, row: Cooked | None) -> list[Version]:
    return next(iter(RecipeBook.load(**{kind: row}).versions.values()), []) if row else []
