"""Which language a page is in. See docs/languages.md."""

from functools import cache
from gettext import c2py
from typing import Any

from babel.messages.mofile import read_mo
from django.conf import settings
from django.http import HttpResponse
from django.utils import translation

from planning.branches import local
from restock import translations
from restock.web.middleware import Middleware, View
from restock.web.request import BranchRequest

# The packages and modules whose views follow the person's language. Every other page is wholly English.
TRANSLATED = (
    "django.contrib.auth",
    "restock.web.account",
    "restock.web.freezer",
    "restock.web.invitations",
    "restock.web.invoices.adding",
    "restock.web.orders",
    "restock.web.password_reset",
    "restock.web.plans.pulse",
    "restock.web.plans.spot_counts",
    "restock.web.plans.today",
    "restock.web.prep",
    "restock.web.stock",
)
# No language's plural rule looks past the last two digits of a large number.
PLURALS_LISTED = 200


def is_translated(view: View) -> bool:
    return any(f"{view.__module__}.".startswith(f"{name}.") for name in TRANSLATED)


def language_of(request: BranchRequest) -> str:
    chosen = request.user.language if request.user.is_authenticated else ""
    return chosen if chosen in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE


class LanguageMiddleware(Middleware):
    def __call__(self, request: BranchRequest) -> HttpResponse:
        with translation.override(language_of(request)):
            return self.get_response(request)

    def process_view(self, request: BranchRequest, view: View, *_: object) -> None:
        if not is_translated(view):
            translation.activate(settings.LANGUAGE_CODE)


def for_scripts() -> dict[str, Any]:
    """What static/js/language.js reads."""
    return {"decimalMark": local.decimal_mark(), **_script_catalogue(translation.get_language())}


@cache
def _script_catalogue(language: str) -> dict[str, Any]:
    locale = translation.to_locale(language)
    paths = (translations.po_path(name).with_suffix(".mo") for name in (locale, locale.partition("_")[0]))
    if not (path := next((path for path in paths if path.exists()), None)):
        return {"texts": {}}
    with path.open("rb") as file:
        catalogue = read_mo(file)
    texts = {
        translations.forms(message.id)[0]: translations.forms(message.string)
        for message in catalogue
        if message.context in (translations.SCRIPT, translations.SCRIPT.encode())
    }
    return {"texts": texts, "plurals": list(map(c2py(catalogue.plural_expr), range(PLURALS_LISTED)))}
