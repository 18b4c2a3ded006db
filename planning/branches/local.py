"""Numbers, dates and units for the person who is reading. What is stored or sent uses `wording`, which is English."""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from babel import Locale
from babel.dates import format_date, format_skeleton
from babel.numbers import get_decimal_symbol
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine import wording as engine_wording
from engine.snapshot import WEEKDAYS
from planning.branches import wording
from planning.branches.unit_words import UNIT_WORDS


def in_english() -> translation.override:
    """A context manager or a decorator, for making what is stored or sent out of marked text."""
    return translation.override(settings.LANGUAGE_CODE)


class ForTheReader:
    """For a class whose `__str__` follows the reader's language. In an f-string, which may be stored, it is English."""

    def __format__(self, spec: str) -> str:
        with in_english():
            return format(str(self), spec)


def is_english() -> bool:
    return _language() == settings.LANGUAGE_CODE


def decimal_mark(language: str = "") -> str:
    return _decimal_mark(language or _language())


def with_own_marks(number: str) -> str:
    """Where decimals follow a comma, the point and the comma change places."""
    return number if decimal_mark() == "." else number.translate(str.maketrans(".,", ",."))


def figure(number: Decimal | int) -> str:
    """In full and without grouping, so that it can be typed back as it stands."""
    return with_own_marks(wording.plain(number))


def unit_word(unit: str, quantity: Decimal | int = 1) -> str:
    """A measure such as kg, or a word of the kitchen's own, stays as it is."""
    if is_english() or not (word := UNIT_WORDS.get(unit.casefold())):
        return unit
    return word(int(quantity) if quantity == int(quantity) else 2)


def amount(quantity: Decimal | int, unit: str) -> str:
    number = with_own_marks(engine_wording.figure(Decimal(quantity)))
    return number if unit in ("", "each") else f"{number} {unit_word(unit, quantity)}"


def whole_amount(quantity: Decimal | int, unit: str) -> str:
    """Things that are counted are whole."""
    if not engine_wording.is_counted(unit):
        return amount(quantity, unit)
    whole = Decimal(quantity).quantize(Decimal(1), ROUND_HALF_UP, engine_wording.WIDE)
    if whole or not quantity:
        return amount(whole, unit)
    if quantity > 0:
        return _("under %(amount)s") % {"amount": amount(1, unit)}
    return _("just under %(amount)s") % {"amount": amount(0, unit)}


def recorded_amount(quantity: Decimal | int, unit: str) -> str:
    return whole_amount(quantity, unit) if Decimal(quantity) % wording.QUARTER else amount(quantity, unit)


def between(low: Decimal, high: Decimal, unit: str) -> str:
    least, most = engine_wording.rough_ends(low, high, unit)
    if least == most:
        return whole_amount(most, unit)
    return _("%(least)s to %(most)s") % {"least": amount(least, ""), "most": whole_amount(most, unit)}


def describe_pack(name: str, size: Decimal, unit: str, words: str = "") -> str:
    holds = words or amount(size, unit)
    return f"{unit_word(name)} ({holds})" if name and name.casefold() not in words.casefold() else holds


def money(value: Decimal | int, currency: str) -> str:
    return _with_sign(wording.money(value, currency), currency)


def rough_money(value: Decimal, currency: str) -> str:
    return _with_sign(wording.rough_money(value, currency), currency)


def short_day(day: date) -> str:
    """Tue 5 Mar."""
    return wording.short_day(day) if is_english() else _day("MMMEd", day).replace(",", "").replace(" de ", " ")


def long_day(day: date) -> str:
    """Tuesday 5 March."""
    return engine_wording.weekday(day) if is_english() else f"{weekday(day)} {_day('MMMMd', day)}"


def full_day(day: date) -> str:
    """5 March 2026."""
    return format_date(day, "long", _locale(_language()))


def day_with_year(day: date) -> str:
    return f"{day.day} {day:%b %Y}" if is_english() else _day("yMMMd", day)


def weekday(day: date) -> str:
    return format_date(day, "EEEE", _locale(_language()))


def weekdays(names: Iterable[str]) -> str:
    """Mon, Thu, from the names that are stored."""
    shown = _locale(_language()).days["format"]["abbreviated"]
    return ", ".join(shown[WEEKDAYS.index(name)] for name in names)


def short_moment(moment: datetime) -> str:
    return f"{short_day(moment)}, {moment:%H:%M}"


def span(first: date, last: date) -> str:
    if first == last:
        return short_day(first)
    return _("%(first)s to %(last)s") % {"first": short_day(first), "last": short_day(last)}


def some_of(names: Iterable[object]) -> str:
    shown = [str(name) for name in names]
    if len(shown) > engine_wording.MOST_LISTED:
        others = len(shown) - engine_wording.MOST_LISTED + 1
        shown[-others:] = [ngettext("%(count)s other", "%(count)s others", others) % {"count": others}]
    if len(shown) < 2:
        return "".join(shown)
    return _("%(names)s and %(last)s") % {"names": ", ".join(shown[:-1]), "last": shown[-1]}


def _language() -> str:
    return translation.get_language() or settings.LANGUAGE_CODE


@lru_cache
def _locale(language: str) -> Locale:
    return Locale.parse(language, sep="-")


@lru_cache
def _decimal_mark(language: str) -> str:
    return get_decimal_symbol(_locale(language))


def _with_sign(english: str, currency: str) -> str:
    sign = wording.money_sign(currency)
    minus, _sign, number = english.partition(sign)
    if _locale(_language()).currency_formats["standard"].pattern.startswith("¤"):
        return f"{minus}{sign}{with_own_marks(number)}"
    return f"{minus}{with_own_marks(number)}\N{NO-BREAK SPACE}{sign.strip()}"


def _day(skeleton: str, day: date) -> str:
    return format_skeleton(skeleton, datetime(day.year, day.month, day.day), locale=_locale(_language()))
