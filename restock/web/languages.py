"""Which language a page is in. See docs/languages.md."""

from collections.abc import Callable
from contextlib import suppress

from babel import UnknownLocaleError
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

from planning.branches import local
from planning.branches.models import User
from planning.branches.services import choose_language
from planning.branches.typed_numbers import own_decimal_mark

# The packages, modules and views that follow the person's language. Every other page is wholly English.
TRANSLATED = (
    "django.contrib.auth",
    "restock.admin.entry.sales_from_stock",
    "restock.web.account",
    "restock.web.forecast.no_till.day_total",
    "restock.web.freezer",
    "restock.web.installing",
    "restock.web.invitations.join",
    "restock.web.invoices.adding",
    "restock.web.invoices.answering",
    "restock.web.invoices.editing",
    "restock.web.invoices.finishing",
    "restock.web.invoices.invoice",
    "restock.web.invoices.listing",
    "restock.web.invoices.placing",
    "restock.web.orders.credits",
    "restock.web.orders.listing",
    "restock.web.orders.order",
    "restock.web.orders.receiving",
    "restock.web.orders.second_approval",
    "restock.web.orders.standing_orders.standing_orders",
    "restock.web.orders.standing_orders.stop",
    "restock.web.password_reset",
    "restock.web.plans.pulse",
    "restock.web.plans.spot_counts",
    "restock.web.plans.today",
    "restock.web.prep",
    "restock.web.stock",
)
CHOSEN = "language"

View = Callable[..., HttpResponse]


def is_translated(view: View) -> bool:
    return any(f"{view.__module__}.{getattr(view, '__name__', '')}.".startswith(f"{name}.") for name in TRANSLATED)


def language_of(request: HttpRequest) -> str:
    """The person's own. Until they sign in, the one that they chose on this device, or else its browser's."""
    user = getattr(request, "user", None)
    if user and user.is_authenticated:
        return user.language if user.language in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE
    return getattr(request, "session", {}).get(CHOSEN) or _browsers_language(request)


def keep_language(request: HttpRequest, user: User) -> None:
    """On signing in. A choice made on that page outranks their earlier one, and the browser's language does not."""
    chosen = request.session.pop(CHOSEN, "")
    if chosen or not (user.language or local.is_english()):
        choose_language(user, chosen or str(translation.get_language()))


def _browsers_language(request: HttpRequest) -> str:
    """Of two that differ in their numbers, the one that writes them as the browser's country does."""
    for asked, _weight in parse_accept_lang_header(request.headers.get("Accept-Language", "")):
        if alike := [code for code, _name in settings.LANGUAGES if code.split("-")[0] == asked.split("-")[0]]:
            with suppress(ValueError, UnknownLocaleError):
                return min(alike, key=lambda code: local.decimal_mark(code) != local.decimal_mark(asked))
            return alike[0]
    return settings.LANGUAGE_CODE


class LanguageMiddleware:
    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        language = language_of(request)
        before = own_decimal_mark.set(local.decimal_mark(language))
        try:
            with translation.override(language):
                return self.get_response(request)
        finally:
            own_decimal_mark.reset(before)

    def process_view(self, request: HttpRequest, view: View, *_: object) -> None:
        if not is_translated(view):
            translation.activate(settings.LANGUAGE_CODE)
