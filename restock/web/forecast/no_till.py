"""Running with no till: a day's takings or covers, the usual week, and what happens when a day is missing."""

from decimal import Decimal

from django import forms
from django.contrib import messages
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.dates import WEEKDAYS as DAY_NAMES
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from engine.snapshot import WEEKDAYS
from planning.branches.access import Right, require
from planning.branches.local import short_day, some_of
from planning.branches.models import DAY, Branch
from planning.ledger.models import DayTotal, Fact, Measure, SalesSettings
from planning.ledger.services.day_totals import UnusualTotalError, record_day_total
from planning.ledger.services.sales_settings import set_estimating, set_weekly_pattern
from restock.web.forms import DayField, FigureField, KeyedForm, form_page, posted, refusals_on
from restock.web.money_boxes import MoneyFigure
from restock.web.request import BranchRequest


class TotalForm(KeyedForm):
    day = DayField(label=gettext_lazy("Day"))
    takings = MoneyFigure(
        gettext_lazy("Takings"), required=False, help_text=gettext_lazy("At menu prices, without tips.")
    )
    covers = FigureField(
        gettext_lazy("Or covers"), places=0, required=False, help_text=gettext_lazy("The guests that you served.")
    )
    menu_percent = FigureField(
        gettext_lazy("Percent of takings that is for the dishes in ReStock"),
        places=1,
        required=False,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text=gettext_lazy("70 if drinks that are not listed here bring in the other 30."),
    )
    dishes_a_cover = FigureField(
        gettext_lazy("Dishes that one guest orders"),
        places=2,
        required=False,
        validators=[MinValueValidator(Decimal("0.1")), MaxValueValidator(50)],
        help_text=gettext_lazy("On average: 1.5 if every second guest has a starter with their main."),
    )
    confirmed = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> None:
        typed = self.cleaned_data
        if self.errors:
            return
        if (typed["takings"] is None) == (typed["covers"] is None):
            raise forms.ValidationError(_("Give either the takings or the covers."))
        rate = "menu_percent" if typed["covers"] is None else "dishes_a_cover"
        if typed[rate] is None:
            self.add_error(rate, _("Give this once, and it is remembered."))

    def save(self, request: BranchRequest) -> Fact:
        typed = self.cleaned_data
        if typed["covers"] is None:
            measure, figure, rate = Measure.TAKINGS, typed["takings"], typed["menu_percent"] / 100
        else:
            measure, figure, rate = Measure.COVERS, typed["covers"], typed["dishes_a_cover"]
        entry = f"{typed['day']} {measure} {figure}"
        try:
            return record_day_total(
                actor=request.user,
                branch=request.branch,
                day=typed["day"],
                measure=measure,
                figure=figure,
                rate=rate,
                key=typed["key"],
                confirmed=typed["confirmed"] == entry,
            )
        except UnusualTotalError as error:
            self.data = {**dict(self.data.items()), "confirmed": entry}
            raise UnusualTotalError(_("%(doubt)s If it is right, save it again.") % {"doubt": error}) from error


class WeekForm(forms.Form):
    title = "Your usual week"
    intro = (
        "About how many covers, or what takings, on each day? Only the proportions count, and real sales take over "
        "within a few weeks. Leave all empty to go by sales alone."
    )

    def __init__(self, data: QueryDict | None, branch: Branch) -> None:
        super().__init__(data, initial=SalesSettings.of(branch).weekly_pattern)
        for number, day in enumerate(WEEKDAYS):
            if day not in branch.closed_weekdays:
                self.fields[day] = FigureField(str(DAY_NAMES[number]), places=2, required=False)


def day_total(request: BranchRequest) -> HttpResponse:
    """The address may name the day."""
    branch = request.branch
    require(request.user, branch, Right.RECORD)
    today, rates = branch.today(), _last_rates(branch)
    served = today if branch.now() > branch.service(today)[0] else today - DAY
    initial = {
        "day": request.GET.get("day", served),
        "menu_percent": 100 * rates.get(Measure.TAKINGS, Decimal(1)),
        "dishes_a_cover": rates.get(Measure.COVERS),
    }
    form = TotalForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            fact = form.save(request)
            lines = fact.dish_lines.filter(portions__gte=1).select_related("dish").order_by("-portions")
            dishes = some_of(f"{line.portions:.0f} × {line.dish!s}" for line in lines) or _("next to nothing")
            saved = _("%(day)s is saved, as an estimate: %(dishes)s.")
            messages.success(request, saved % {"day": short_day(fact.day), "dishes": dishes})
            return redirect("today")
    return form_page(request, "forecast/day_total.html", form, is_first=not rates)


def week(request: BranchRequest) -> HttpResponse:
    require(request.user, request.branch, Right.MANAGE)
    form = WeekForm(posted(request), request.branch)
    if form.is_valid():
        with refusals_on(form):
            pattern = {day: figure for day, figure in form.cleaned_data.items() if figure is not None}
            set_weekly_pattern(actor=request.user, branch=request.branch, pattern=pattern)
            messages.success(request, "Saved. The plan is being checked against it.")
            return redirect("forecast")
    return form_page(request, "forecast/occasion.html", form)


@require_POST
def estimating(request: BranchRequest) -> HttpResponse:
    unasked = request.POST.get("unasked") == "yes"
    set_estimating(actor=request.user, branch=request.branch, unasked=unasked)
    messages.success(request, f"A day without sales is now {'estimated for you' if unasked else 'asked about'}.")
    return redirect("forecast")


def _last_rates(branch: Branch) -> dict[str, Decimal]:
    totals = DayTotal.objects.filter(fact__in=branch.facts.in_force())
    return {last.measure: last.rate for measure in Measure if (last := totals.filter(measure=measure).last())}
