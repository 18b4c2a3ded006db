"""The catalogues of translated text, kept with Babel so that nobody needs GNU gettext. See docs/languages.md."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[1]
LOCALES = ROOT / "restock" / "locale"
SCRIPT = "script"  # the context of what static/js says
KEYWORDS = DEFAULT_KEYWORDS | {
    f"{name}_{kind}": DEFAULT_KEYWORDS[name]
    for name in ("gettext", "ngettext", "pgettext", "npgettext")
    for kind in ("lazy", "noop")
}
PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[%sd]|\{\w*\}|</?\w+")
# Babel always writes dates, and ones that moved would make every merge a conflict.
DATED = datetime(2026, 1, 1, tzinfo=UTC)


def languages() -> list[str]:
    return sorted(path.parents[1].name for path in LOCALES.glob("*/LC_MESSAGES/django.po"))


def po_path(language: str) -> Path:
    return LOCALES / language / "LC_MESSAGES" / "django.po"


def marked_messages() -> Iterator[Message]:
    for path in [*ROOT.glob("planning/**/*.py"), *ROOT.glob("restock/**/*.py")]:
        if "django.utils.translation" in (source := path.read_text(encoding="utf-8")):
            yield from _found("python", source)
    for path in [*ROOT.glob("templates/**/*.html"), *ROOT.glob("templates/**/*.txt")]:
        if re.search(r"trans|_\(", source := path.read_text(encoding="utf-8")):
            yield from _found("python", "\n".join(line.strip() for line in templatize(source).splitlines()))
    for path in ROOT.glob("static/js/**/*.js"):
        if "language.js" in (source := path.read_text(encoding="utf-8")):
            yield from (Message(message.id, context=SCRIPT) for message in _found("javascript", source))


def read(language: str) -> Catalog:
    if not po_path(language).exists():
        return Catalog(language)
    with po_path(language).open("rb") as file:
        return read_po(file, abort_invalid=True)


def refreshed(language: str, marked: list[Message]) -> Catalog:
    """What is marked now, with the translations that there are."""
    known = read(language)
    catalogue = Catalog(
        language,
        header_comment=known.header_comment if len(known) else "# ReStock's text. See docs/languages.md.",
        project="ReStock",
        version="-",
        msgid_bugs_address="-",
        last_translator="-",
        language_team="-",
        creation_date=DATED,
        revision_date=DATED,
        fuzzy=False,
    )
    catalogue.mime_headers = [("Plural-Forms", known.plural_forms)]
    for message in sorted(marked, key=lambda message: not message.pluralizable):
        if catalogue.get(message.id, message.context) is None:
            old = known.get(message.id, message.context)
            blank = ("",) * catalogue.num_plurals if message.pluralizable else ""
            kept = old.string if old and old.pluralizable == message.pluralizable else blank
            catalogue.add(message.id, kept, context=message.context, user_comments=old.user_comments if old else ())
    return catalogue


def write(language: str, catalogue: Catalog) -> None:
    path = po_path(language)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=120, no_location=True, sort_output=True)
    if not mismatched(catalogue):
        with path.with_suffix(".mo").open("wb") as file:
            write_mo(file, catalogue)


def untranslated(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id and not all(forms(message.string))]


def mismatched(catalogue: Catalog) -> list[Message]:
    """A translation must have the placeholders and tags of its English. Any plural form may match either English."""
    return [
        message
        for message in catalogue
        if message.id
        and any(
            form and _placeholders(form) not in map(_placeholders, forms(message.id)) for form in forms(message.string)
        )
    ]


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def _placeholders(text: str) -> set[str]:
    return set(PLACEHOLDER.findall(text))


def _found(method: str, source: str) -> Iterator[Message]:
    options = {"parse_template_string": True, "jsx": False}
    for _line, text, _comments, context in extract(method, BytesIO(source.encode()), KEYWORDS, options=options):
        yield Message(text, context=context)
