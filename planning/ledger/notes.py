"""The notes that ReStock itself writes on a fact. They are stored in English, and shown in the reader's language."""

from django.utils.translation import gettext, gettext_noop

MISTAKE = gettext_noop("Entered by mistake")
PAST_ITS_DATE = gettext_noop("Past its date")
SPOILED = gettext_noop("Spoiled")
WASTE_REASONS = (
    SPOILED,
    PAST_ITS_DATE,
    gettext_noop("Dropped or spilt"),
    gettext_noop("Cooked wrong"),
    gettext_noop("Made too much"),
    gettext_noop("Staff meal"),
)


def shown_note(note: str) -> str:
    """What a person typed stays as they typed it."""
    return gettext(note) if note in (MISTAKE, *WASTE_REASONS) else note
