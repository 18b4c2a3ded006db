import gettext
import shutil
from io import BytesIO, StringIO

import pytest
from babel.messages.mofile import write_mo
from django.conf import settings
from django.core.management import CommandError, call_command

from restock import translations

MEND = "Run `restock translations`, and translate what it lists."


@pytest.fixture(scope="module")
def marked():
    return list(translations.marked_messages())


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """With a template, a module and a script of its own."""
    files = {
        "templates/page.html": "{% blocktranslate count n=2 trimmed %}\n{{ n }} lot\n{% plural %}{{ n }} lots"
        "{% endblocktranslate %}",
        "planning/rule.py": 'from django.utils.translation import gettext_lazy\ngettext_lazy("Thaw %(item)s")',
        "static/js/page.js": 'import { gettext } from "./language.js";\nsay(`${gettext("Saved")}!`);',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(translations, "ROOT", tmp_path)
    monkeypatch.setattr(translations, "LOCALES", tmp_path / "restock" / "locale")
    return tmp_path


def run(*arguments):
    call_command("translations", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


def translate(english, french):
    path = translations.po_path("fr")
    path.write_text(path.read_text().replace(f'msgid "{english}"\nmsgstr ""', f'msgid "{english}"\nmsgstr "{french}"'))


def compiled(file):
    return {key: text for key, text in gettext.GNUTranslations(file)._catalog.items() if key}


def test_each_language_that_is_offered_has_a_catalogue():
    assert {code.partition("-")[0] for code, _ in settings.LANGUAGES[1:]} <= {
        language.partition("_")[0] for language in translations.languages()
    }


@pytest.mark.parametrize("language", translations.languages())
def test_all_that_is_marked_is_translated_with_the_same_placeholders_and_compiled(marked, language):
    catalogue = translations.refreshed(language, marked)
    assert [message.id for message in translations.untranslated(catalogue)] == [], MEND
    assert [message.id for message in translations.mismatched(catalogue)] == []
    assert len(catalogue) == len(translations.read(language)), MEND
    write_mo(fresh := BytesIO(), catalogue)
    with translations.po_path(language).with_suffix(".mo").open("rb") as committed:
        assert compiled(committed) == compiled(BytesIO(fresh.getvalue())), MEND


def test_french_is_added_translated_and_left_alone_by_another_run(checkout):
    printed = run("--add", "fr")
    assert all(text in printed for text in ("%(n)s lots", "Thaw %(item)s", "Saved", "fr: 0 of 3 translated"))
    translate("Thaw %(item)s", "Décongeler %(item)s")
    assert "fr: 1 of 3 translated" in run()
    with translations.po_path("fr").with_suffix(".mo").open("rb") as file:
        assert gettext.GNUTranslations(file).gettext("Thaw %(item)s") == "Décongeler %(item)s"
    written = translations.po_path("fr").read_bytes()
    run()
    assert translations.po_path("fr").read_bytes() == written


def test_a_translation_that_would_break_its_page_is_named_and_never_compiled(checkout):
    run("--add", "fr")
    translate("Thaw %(item)s", "Décongeler %(article)s")
    with pytest.raises(CommandError, match="placeholders"):
        run()
    assert b"article" not in translations.po_path("fr").with_suffix(".mo").read_bytes()
    assert "article" in translations.po_path("fr").read_text()


def test_a_word_that_is_no_language_or_an_installed_copy_is_refused(checkout):
    with pytest.raises(CommandError, match="“french” is not a language"):
        run("--add", "french")
    shutil.rmtree(checkout / "templates")
    with pytest.raises(CommandError, match="needs a checkout"):
        run()
