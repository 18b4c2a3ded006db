from typing import Any

from babel import Locale, UnknownLocaleError
from babel.messages.pofile import PoFileError
from django.core.management import BaseCommand, CommandError, CommandParser

from restock import translations


class Command(BaseCommand):
    help = "In a checkout: collect the marked text, compile each language, and list what is not translated."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--add", metavar="LANGUAGE", help="start another language, such as fr or pt_BR")

    def handle(self, *_: str, **options: Any) -> None:
        if not (translations.ROOT / "templates").is_dir():
            raise CommandError("This needs a checkout of ReStock's source. See docs/languages.md.")
        languages = {*translations.languages(), *([_language(options["add"])] if options["add"] else [])}
        marked = list(translations.marked_messages())
        broken = 0
        for language in sorted(languages):
            try:
                catalogue = translations.refreshed(language, marked)
            except PoFileError as error:
                raise CommandError(f"{translations.po_path(language)} cannot be read: {error}") from error
            translations.write(language, catalogue)
            missing, wrong = translations.untranslated(catalogue), translations.mismatched(catalogue)
            for fault, messages in (("untranslated", missing), ("placeholders differ", wrong)):
                for message in messages:
                    self.stdout.write(f"{language}: {fault}: {message.id!r}")
            self.stdout.write(f"{language}: {len(catalogue) - len(missing)} of {len(catalogue)} translated")
            broken += len(wrong)
        if broken:
            raise CommandError(
                "That language is not compiled until each translation has the placeholders of its English."
            )


def _language(code: str) -> str:
    try:
        return str(Locale.parse(code.replace("-", "_")))
    except (ValueError, UnknownLocaleError) as error:
        raise CommandError(f"“{code}” is not a language. Use a code such as fr or pt_BR.") from error
