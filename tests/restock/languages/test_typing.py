"""Numbers, dates and units, as each person reads and types them."""

from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.template import Context, Template
from django.test import Client
from django.utils.translation import override

from planning.branches import local
from planning.branches.cache import cached
from planning.branches.currency import note_currency
from planning.branches.errors import RefusedError
from planning.branches.services import choose_language
from planning.catalogue.quantities import read_quantity
from planning.catalogue.units import MissingConversionError
from planning.counting.measures import all_measures
from planning.counting.sheet import CountSheet
from restock.web.forms import FigureField, WholeNumber
from restock.web.money_boxes import MoneyFigure
from tests.kitchen import dec
from tests.larder import Larder

SPAIN, MEXICO, ENGLISH = "es", "es-mx", "en-gb"


@pytest.fixture
def k(db):
    return Larder()


@pytest.mark.parametrize(
    ("language", "shown"),
    [
        (ENGLISH, "−€1,234.50 | 2.5 case | 1 bunch | Tue 3 Mar | a, b, c, d and 3 others | 1.5 1.5 1234"),
        (MEXICO, "−€1,234.50 | 2.5 cajas | 1 manojo | mar 3 mar | a, b, c, d y 3 más | 1.5 1.5 1234"),
        (SPAIN, "−1.234,50\xa0€ | 2,5 cajas | 1 manojo | mar 3 mar | a, b, c, d y 3 más | 1.5 1.5 1234"),
    ],
)
def test_filters_follow_the_reader_and_a_bare_number_stays_fit_for_a_script(language, shown):
    page = Template(
        '{{ "-1234.5"|money:"EUR" }} | {{ "2.5"|amount:"case" }} | {{ 1|amount:"bunch" }} | {{ day|short_day }} | '
        '{{ "abcdefg"|some_of }} | {{ number }} {{ number|plain }} {{ 1234 }}'
    )
    with override(language):
        assert page.render(Context({"day": date(2026, 3, 3), "number": dec(1.5)})) == shown


@pytest.mark.parametrize(
    ("language", "typed", "kilos"),
    [
        (SPAIN, "1,5", 1.5),
        (SPAIN, "1.5", 1.5),
        (SPAIN, "1,125", 1.125),
        (SPAIN, "0.125", 0.125),
        (SPAIN, "1.234,5 g", 1.2345),
        (SPAIN, "2 cajas, 3 bloques y 1,5 kilos", 12.25),
        (SPAIN, "2 cajas de 4 kg", 8),
        (MEXICO, "1.125", 1.125),
        (MEXICO, "1,234.5 g", 1.2345),
        (MEXICO, "1 CAJA y 2 libras", 5.907185),
        (ENGLISH, "2 cajas", 10),
    ],
)
def test_butter_is_counted_in_spanish(k, language, typed, kilos):
    with override(language):
        assert read_quantity(typed, k.butter) == dec(kilos)


@pytest.mark.parametrize(
    ("language", "typed", "question"),
    [(SPAIN, "1.500", "¿Es 1500 o 1,500?"), (MEXICO, "1,500", "¿Es 1500 o 1.500?"), (ENGLISH, "1,500", "or 1.500?")],
)
def test_what_may_be_thousands_is_asked_about(k, language, typed, question):
    with override(language):
        with pytest.raises(RefusedError, match=question):
            read_quantity(f"{typed} g", k.butter)
        with pytest.raises(ValidationError, match=question):
            FigureField("Packs").clean(typed)


def test_in_spain_a_point_groups_thousands_where_it_cannot_be_a_decimal_mark():
    with override(SPAIN):
        assert [MoneyFigure("Takings").clean(typed) for typed in ("1.500", "1.500,00 €", "1500,0")] == [1500] * 3
        assert WholeNumber().clean("1.200") == 1200
        with pytest.raises(ValidationError, match="1000 o 1"):
            WholeNumber().clean("1,000")
        note_currency("JPY")
        assert [MoneyFigure("Takings").clean(typed) for typed in ("400.000", "400,000")] == [400_000] * 2


@pytest.mark.parametrize("language", [SPAIN, MEXICO, ENGLISH])
@pytest.mark.parametrize("figure", ["1.125", "1500", "1234.5", "0.001"])
def test_a_box_that_is_sent_back_untouched_keeps_its_figure(language, figure):
    with override(language):
        box = FigureField("Packs")
        assert box.clean(box.prepare_value(dec(figure))) == dec(figure)


def test_a_manager_from_spain_is_asked_about_thousands_on_an_english_page_too(k):
    choose_language(k.manager, SPAIN)
    (client := Client()).force_login(k.manager)
    url, unit = f"/menu/items/{k.flour.pk}/", {"name": "sack", "unit": "g"}
    assert "Is that 1500 or 1.5?" in client.post(url, unit | {"quantity": "1.500"}).text
    client.post(url, unit | {"quantity": "1.125"})
    assert k.flour.units.get().quantity == dec("1.125")


@pytest.mark.parametrize("reader", [SPAIN, MEXICO, ENGLISH])
def test_the_count_sheet_reads_each_figure_as_its_typist_meant_it(k, reader):
    choose_language(k.staff, SPAIN)
    k.type(k.walk_in, k.basil, "1,250")
    k.type(None, k.flour, "1.250")
    k.enter(k.typed(k.walk_in, k.thyme, "1.250"), actor=k.manager)
    with override(reader):
        sheet = CountSheet(k.branch)
    assert {tally.ingredient: tally.total for tally in sheet.ready} == {k.basil: dec(1.25), k.thyme: dec(1.25)}
    assert [tally.ingredient for tally in sheet.held_back] == [k.flour]


def test_a_word_with_two_meanings_is_asked_about_and_the_kitchens_own_word_wins(k):
    k.unit(k.butter, "box", 1, "kg")
    with override(SPAIN):
        assert list(all_measures(k.branch)[k.butter.pk]) == ["case", "box", "kg", "bloque", "g"]
        with pytest.raises(RefusedError, match="“case” o “box”"):
            read_quantity("2 cajas", k.butter)
        k.unit(k.butter, "caja", 3, "kg")
        assert read_quantity("2 cajas", k.butter) == 6


def test_a_pack_that_nobody_has_sized_is_asked_about_in_the_singular(k):
    with override(SPAIN), pytest.raises(MissingConversionError, match="1 cajón de Flour"):
        read_quantity("2 cajones", k.flour)


def test_what_was_kept_for_one_reader_is_not_shown_to_another(k, django_capture_on_commit_callbacks):
    def weight(language):
        with override(language), django_capture_on_commit_callbacks(execute=True):
            return cached(k.branch, "weight", lambda: local.amount(dec(1.5), "kg"))

    assert [weight(SPAIN), weight(ENGLISH), weight(SPAIN)] == ["1,5 kg", "1.5 kg", "1,5 kg"]
