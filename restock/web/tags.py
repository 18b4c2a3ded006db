"""The filters and tags that every template has without `{% load %}`. static/css/site.css shows them in use."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from pathlib import Path

from django import template
from django.conf import settings
from django.contrib.staticfiles import finders
from django.templatetags.static import static
from django.utils import timezone
from django.utils.html import format_html, json_script
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from engine.wording import about, roughly
from planning.branches import local, wording
from restock.web.script_language import for_scripts

ICONS = "vendor/lucide/icons.svg"
LOOKS = {
    "counted": pgettext_lazy("quantity", "counted"),
    "estimated": pgettext_lazy("quantity", "estimated"),
    "committed": pgettext_lazy("quantity", "committed"),
    "proposed": pgettext_lazy("quantity", "proposed"),
}
HALF_A_YEAR = 182
ROWS_SHOWN = 6  # of a list that a large kitchen can make long

# A number may come from a model, from stored JSON as text, or not be known, which is never shown as zero.
Number = Decimal | int | float | str | None
UNKNOWN = gettext_lazy("unknown")

register = template.Library()


@register.filter
def money(value: Number, currency: str) -> str:
    return str(UNKNOWN) if value in (None, "") else local.money(Decimal(str(value)), currency)


@register.filter
def amount(value: Number, unit: str) -> str:
    """Things that are counted are whole."""
    return str(UNKNOWN) if value in (None, "") else local.whole_amount(Decimal(str(value)), unit)


@register.filter
def between(ends: tuple[Decimal, Decimal], unit: str) -> str:
    return local.between(*ends, unit)


@register.filter
def recorded_amount(value: Number, unit: str) -> str:
    return str(UNKNOWN) if value in (None, "") else local.recorded_amount(Decimal(str(value)), unit)


@register.filter
def exact_amount(value: Number, unit: str) -> str:
    """For a measure, such as the tenth of a lemon in a recipe."""
    return str(UNKNOWN) if value in (None, "") else local.amount(Decimal(str(value)), unit)


@register.filter
def figure(value: Number) -> str:
    return str(UNKNOWN) if value in (None, "") else local.figure(Decimal(str(value)))


@register.filter
def plain(value: Number) -> str:
    """With a decimal point in every language, for a script or a number box."""
    return str(UNKNOWN) if value in (None, "") else wording.plain(Decimal(str(value)))


@register.filter(expects_localtime=True)
def short_day(day: date | None) -> str:
    return local.short_day(day) if day else str(UNKNOWN)


@register.filter
def distant_day(day: date | None, today: date) -> str:
    """With its year if it is far off, since next March would read as last week."""
    return local.day_with_year(day) if day and abs((day - today).days) > HALF_A_YEAR else short_day(day)


@register.filter(expects_localtime=True)
def short_moment(moment: datetime | None) -> str:
    return local.short_moment(moment) if moment else str(UNKNOWN)


register.filter(local.some_of)
register.filter(local.unit_word)
register.filter(local.long_day, expects_localtime=True)
register.filter(local.weekday, expects_localtime=True)
register.filter(roughly)
register.filter(about)


@register.simple_tag
def in_english() -> str:
    """Inside a link from a translated page to one that is not."""
    return "" if local.is_english() else format_html(' <span class="in-english">{}</span>', gettext("(in English)"))


@register.simple_tag
def offered_languages() -> list[tuple[str, str]]:
    """Each by its own name, which Django's tag would translate."""
    return list(settings.LANGUAGES)


@register.simple_tag
def language_for_scripts() -> str:
    return json_script(for_scripts(), "language")


@register.filter
def first_few(rows: Sequence[object]) -> Sequence[object]:
    return rows[:ROWS_SHOWN]


@register.filter
def the_rest(rows: Sequence[object]) -> Sequence[object]:
    return rows[ROWS_SHOWN:]


@register.simple_tag
def quantity(value: Number, unit: str, look: str) -> str:
    if look not in LOOKS:
        raise template.TemplateSyntaxError(f"A quantity is one of {', '.join(LOOKS)}, not “{look}”.")
    markup = '<span class="qty {0}" title="{2}">{1}<span class="visually-hidden"> {2}</span></span>'
    return format_html(markup, look, (recorded_amount if look == "counted" else amount)(value, unit), LOOKS[look])


@register.simple_tag
@cache
def icon(name: str) -> str:
    if name not in _icon_names():
        raise template.TemplateSyntaxError(f"There is no icon “{name}”. Choose from: {' '.join(_icon_names())}.")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static(ICONS), name)


@cache
def _icon_names() -> list[str]:
    return re.findall(r'<symbol id="(.+?)"', Path(str(finders.find(ICONS))).read_text(encoding="utf-8"))


@register.simple_tag(takes_context=True)
def countdown(context: template.Context, deadline: datetime) -> str:
    """Measured on the branch's clock, since a phone's may be wrong. A time without a zone is the branch's own."""
    branch = context["branch"]
    deadline = branch.moment(deadline) if timezone.is_naive(deadline) else deadline
    seconds = round(deadline.timestamp() - branch.now().timestamp())
    markup = '<restock-countdown data-seconds="{0}" title="{1}">{1}</restock-countdown>'
    return format_html(markup, seconds, short_moment(branch.local(deadline)))


@register.simple_tag
def chart(data: object, description: str) -> str:
    """static/js/chart.js describes `data`."""
    markup = '<restock-chart><canvas role="img" aria-label="{}"></canvas>{}</restock-chart>'
    return format_html(markup, description, json_script(data))
