"""One page, and one CSV file, for every report."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from planning.branches.currency import places_of
from planning.branches.errors import RefusedError
from planning.branches.models import DAY, Branch
from planning.branches.wording import money_sign
from planning.reports import money, stock
from planning.reports.table import Bars, Period, Report
from planning.reports.track_record import track_record
from planning.reports.valuation import stock_value
from restock.web.forms import DayField
from restock.web.reports.cells import shown, shown_row
from restock.web.reports.files import table_file
from restock.web.request import BranchRequest

USUAL_DAYS = 28
MOST_DAYS = 1100
LOOKS = ("committed", "proposed")


@dataclass(frozen=True)
class Topic:
    tab: str
    title: str
    make: Callable[[Branch, Period], Report]
    has_period: bool = True
    from_monday: bool = False


TOPICS = {
    "usage": Topic("Usage", "Actual against theoretical usage", stock.usage),
    "waste": Topic("Waste", "Waste", stock.waste),
    "food-cost": Topic("Food cost", "Food cost", money.food_cost),
    "prices": Topic("Prices", "Price changes", money.price_changes),
    "purchases": Topic("Purchases", "Purchases by supplier", money.purchases),
    "stock-value": Topic("Stock value", "Stock value", stock_value, has_period=False),
    "track-record": Topic("Track record", "Track record", track_record, from_monday=True),
}


class PeriodForm(forms.Form):
    first = DayField(label="From")
    last = DayField(label="To")

    def clean(self) -> dict[str, Any]:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and not 0 <= (last - first).days < MOST_DAYS:
            raise forms.ValidationError("Choose a period that ends after it starts, and is three years at most.")
        return self.cleaned_data


class DayForm(forms.Form):
    last = DayField(label="At the end of")

    def clean(self) -> dict[str, Any]:
        return {**self.cleaned_data, "first": self.cleaned_data.get("last")}


@require_safe
def page(request: BranchRequest, slug: str = "usage") -> HttpResponse:
    topic, currency = _topic(slug), request.branch.currency
    form = _period_form(request, topic)
    context: dict[str, object] = {"topics": TOPICS, "slug": slug, "topic": topic, "form": form}
    if form.is_valid():
        report = topic.make(request.branch, Period(**form.cleaned_data))
        context |= {
            "report": report,
            "headlines": [(line.label, shown(line.value, line.kind, currency)) for line in report.headlines],
            "rows": [shown_row(report.columns, row, currency) for row in report.rows],
            "sections": [
                (part, [shown_row(part.columns, row, currency) for row in part.rows]) for part in report.sections
            ],
            "chart": _chart(report.bars, currency),
        }
    return render(request, "reports/report.html", context, status=200 if form.is_valid() else 422)


@require_safe
def download(request: BranchRequest, slug: str) -> HttpResponse:
    topic = _topic(slug)
    form = _period_form(request, topic)
    if not form.is_valid():
        raise RefusedError("Choose the period on the report's page first.")
    period = Period(**form.cleaned_data)
    report = topic.make(request.branch, period)
    dates = f"{period.first}-to-{period.last}" if topic.has_period else min(period.last, request.branch.today())
    return table_file(f"{slug}-{dates}.csv", report.columns, report.rows, request.branch.currency)


def _topic(slug: str) -> Topic:
    if slug not in TOPICS:
        raise Http404
    return TOPICS[slug]


def _period_form(request: BranchRequest, topic: Topic) -> forms.Form:
    today = request.branch.today()
    first = today - (USUAL_DAYS - 1) * DAY
    if topic.from_monday:
        first -= first.weekday() * DAY
    asked = {"first": first, "last": today, **request.GET.dict()}
    return PeriodForm(asked) if topic.has_period else DayForm(asked)


def _chart(bars: Bars, currency: str) -> dict[str, object]:
    places, style = 2 if bars.kind == "percent" else places_of(currency), {"type": "bar", "pointStyle": "rect"}
    series = [
        {"label": label, "look": look, **style, "data": [v and round(v, places) for v in values]}
        for (label, values), look in zip(bars.series.items(), LOOKS, strict=False)
    ]
    return {
        "labels": bars.labels,
        **({"unit": "%"} if bars.kind == "percent" else {"sign": money_sign(currency)}),
        "series": series,
        "sideways": not bars.weekly,
    }


urlpatterns = [
    path("reports/", page, name="reports"),
    path("reports/<slug:slug>/", page, name="report"),
    path("reports/<slug:slug>.csv", download, name="report-csv"),
]
