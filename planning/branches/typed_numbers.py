"""Numbers as people type them. Either mark may be a decimal one, so 1.500 and 1,500 are open to two readings."""

import re
from contextvars import ContextVar

from django.utils.translation import gettext as _

from planning.branches import local

GROUPED_BY_COMMAS = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?")
GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+,\d*")

own_decimal_mark: ContextVar[str] = ContextVar("own_decimal_mark", default=".")
"""That of the person's own language, which an English page does not follow."""


def doubt_about(number: str, mark: str = "") -> str:
    """The question, if three digits follow the mark that is not the typist's decimal one. `mark` is the page's."""
    decimal = mark or local.decimal_mark()
    if not (found := re.fullmatch(r"(-?[1-9]\d{0,2})([.,])(\d{3})", number)):
        return ""
    whole, typed, part = found.groups()
    if typed == decimal:
        # The page's own figures never end in a zero, so they can be sent back untouched.
        if mark or decimal == "," or own_decimal_mark.get() == "." or not part.endswith("0"):
            return ""
        part = part.rstrip("0")
    return which_of(whole + found[3], f"{whole}{decimal}{part}".rstrip(decimal))


def which_of(one: str, other: str) -> str:
    return _("Is that %(one)s or %(other)s? Type one of those.") % {"one": one, "other": other}


def with_a_point(number: str) -> str:
    """Without grouping, as `Decimal` reads it. Where it is open, the page's language decides."""
    sign, text = "-" * number.startswith("-"), local.with_own_marks(number.removeprefix("-"))
    if GROUPED_BY_COMMAS.fullmatch(text):
        text = text.replace(",", "")
    elif GROUPED_BY_POINTS.fullmatch(text):
        text = text.replace(".", "")
    return sign + text.replace(",", ".")
