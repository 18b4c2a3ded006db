"""A way to tell English on a page. Translations are shown in Cyrillic, and the kitchen types in Greek.

Whatever is left in the Latin alphabet was never translated, unless it is a unit, a Spanish date or a product's name.
"""

import re
from contextlib import contextmanager

import pytest
from babel import Locale
from django.utils.translation.trans_real import DjangoTranslation

from planning.branches import unit_words
from restock.web import script_language

NOT_WORDS = re.compile(r"(%\(\w+\)[\w.]*?[sdr]|%[%sd]|\{\w*\}|<[^>]*>|&\w+;)")
LATIN_WORD = re.compile(r"[A-Za-z]+")
CYRILLIC = re.compile("[а-я]")
SPANISH = Locale("es")
IN_ANY_LANGUAGE = {
    *("restock", "pdf", "kg", "g", "l", "ml", "lb", "oz", "x", "s", "sgd", "de"),
    *(name for names in (SPANISH.days, SPANISH.months) for name in names["format"]["wide"].values()),
    *(name for names in (SPANISH.days, SPANISH.months) for name in names["format"]["abbreviated"].values()),
}


def greek(text):
    return re.sub("[A-Za-z]", lambda letter: chr(ord("α") + ord(letter[0]) % 32 % 25), text)


def cyrillic(text):
    parts = NOT_WORDS.split(text)
    parts[::2] = (re.sub(r"[^\W\d]", lambda letter: chr(ord("а") + ord(letter[0]) % 32), part) for part in parts[::2])
    return "".join(parts)


def english_in(text):
    return [word for word in LATIN_WORD.findall(text) if not _is_neutral(word, text)]


def _is_neutral(word, text):
    # "mié" and "sáb" are cut at their accents.
    return any(word.lower() in LATIN_WORD.findall(name) and name in text.lower() for name in IN_ANY_LANGUAGE)


@contextmanager
def translations_marked():
    gettext, ngettext, scripts = (
        DjangoTranslation.gettext,
        DjangoTranslation.ngettext,
        script_language._script_catalogue,
    )

    def marked(catalogue, key, text):
        return cyrillic(text) if catalogue.language().startswith("es") and catalogue._catalog.get(key) else text

    def for_scripts(language):
        found = scripts(language)
        return found | {"texts": {text: list(map(cyrillic, forms)) for text, forms in found["texts"].items()}}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DjangoTranslation, "gettext", lambda self, text: marked(self, text, gettext(self, text)))
        patch.setattr(
            DjangoTranslation, "ngettext", lambda self, one, *rest: marked(self, (one, 0), ngettext(self, one, *rest))
        )
        patch.setattr(script_language, "_script_catalogue", for_scripts)
        _forget_unit_words()
        try:
            yield
        finally:
            _forget_unit_words()


def _forget_unit_words():
    unit_words._meanings.cache_clear()
    unit_words.joining_words.cache_clear()
