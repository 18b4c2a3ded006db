"""The translations that a page hands to its scripts. The game server has no users, so this imports no model."""

from functools import cache
from gettext import c2py
from typing import Any

from babel.messages.mofile import read_mo
from django.utils import translation

from planning.branches import local
from restock import translations

# No language's plural rule looks past the last two digits of a large number.
PLURALS_LISTED = 200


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
