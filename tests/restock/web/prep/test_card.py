"""The recipe card, its form, and the label."""

import pytest

from planning.catalogue.services import set_prep_recipe
from planning.ledger.services.retractions import retract
from planning.prep.scaling import measurable
from tests.kitchen import MON, TUE, dec, key
from tests.restock.web.prep.reading import words


def card(prep):
    return f"/prep/{prep.pk}/"


def test_the_card_is_for_todays_amount_in_the_units_it_was_written_in(k, cook):
    paste = k.prep("Spice paste", {k.ingredient("Chillies"): 0.8}, makes=1)
    lines, units = {k.bone_stock: dec(4), k.miso: dec("0.453592"), paste: dec(0.05)}, {k.miso: "lb", k.bone_stock: "ml"}
    set_prep_recipe(**k.as_manager, prep=k.broth, quantities=lines, units=units, makes=dec(4), stocked=True)
    k.routine(k.broth, method="Whisk in the miso.\nNever boil <it>.")
    told = words(cook.get(card(k.broth)))
    assert "To make 8 L Stock 8000 ml Miso 2 lb Spice paste 100 g Chillies 80 g" in told
    assert "Whisk in the miso. Never boil <it>." in told
    assert "To make 1.5 L Stock 1500 ml Miso 0.38 lb" in words(cook.get(card(k.broth), {"amount": "1500 ml"}))


@pytest.mark.parametrize("amount", ["0", "-2", "a lot", "3 eggs"])
def test_an_amount_that_cannot_be_read_leaves_todays(k, cook, amount):
    page = cook.get(card(k.broth), {"amount": amount})
    assert "To make 8 L" in words(page)
    assert page.context["scale"].errors


@pytest.mark.parametrize(
    ("written", "times", "unit", "shown"),
    [
        (1237, 3, "g", 3711),
        (1000, "0.33333", "g", 333),
        (7, "0.4", "each", 3),
        (1, "0.25", "each", "0.25"),
        ("0.5", "0.01", "g", "0.005"),
    ],
)
def test_a_part_of_a_batch_is_rounded_to_what_can_be_measured(written, times, unit, shown):
    assert measurable(dec(written), dec(times), unit) == dec(shown)


def test_the_form_starts_from_the_lists_batches_and_takes_a_real_yield(k, cook):
    k.count({k.bone_stock: 10})
    cook.submit(card(k.broth), {"made": "7.5"})
    assert k.holds(k.broth, k.bone_stock) == [dec(7.5), 2]


def test_the_form_asks_if_someone_recorded_a_batch_while_it_was_open(k, cook):
    opened = cook.get(card(k.bone_stock))
    k.make(k.bone_stock)
    asked = cook.submit(opened)
    assert "staff already recorded 10 L Stock at 10:00." in words(asked)
    cook.submit(asked, {"believed": asked.context["form"].doubts["token"]})
    assert k.holds(k.bone_stock) == [20]


def test_a_prep_that_goes_negative_can_be_assumed_and_then_logged_late(k, cook, manager):
    k.count({k.bone_stock: 10})
    k.set_clock(TUE, "07:00")
    k.sell(MON, {k.ramen: 15})
    assert "6 L more has been used than was recorded as made." in words(cook.get("/"))
    assert "Assume batches" not in words(cook.get("/prep/"))
    for page in ("/prep/", f"/stock/items/{k.broth.pk}/"):
        assert "Assume batches that nobody records" in words(manager.get(page))
    manager.post(f"/prep/{k.broth.pk}/assume/")
    for page in ("/prep/", f"/stock/items/{k.broth.pk}/"):
        assert "Its stock is an estimate: 8 L is assumed made on Mon 2 Mar." in words(cook.get(page))
    assert "Went into an assumed batch" in words(cook.get(f"/stock/items/{k.miso.pk}/"))
    assert "An estimate: nobody recorded the batch" in words(cook.get("/stock/"))
    asked = cook.submit(card(k.broth), {"batches": "2"})
    assert "choose that day, or it will count twice" in words(asked)
    cook.submit(asked, {"when": MON})
    assert (k.holds(k.broth, k.miso), k.stock(k.broth).assumed_batch) == ([2, 4], None)


def test_a_batch_that_a_count_has_found_is_not_added_unasked(k, cook):
    k.routine(k.bone_stock, assumed_made=True)
    k.set_clock(TUE, "08:00")
    k.sell(MON, {k.ramen: 0})
    k.count({k.bone_stock: 10})
    assert "The count at 08:00 found a batch" in words(cook.submit(card(k.bone_stock)))
    assert k.holds(k.bone_stock, k.bones) == [10, 16]


def test_the_label_has_both_names_the_dates_and_the_cook(k, cook):
    k.edit(k.braise, second_name="Cerdo estofado")
    fact = k.make(k.braise)
    k.edit(k.braise, shelf_life_days=9)
    label = "Braised pork Cerdo estofado Made Mon 2 Mar, 10:00 Ready Tue 3 Mar Use by Thu 5 Mar 2026 By staff · 2 kg"
    assert label in words(cook.get(f"/prep/batches/{fact.pk}/label/"))
    retract(**k.as_staff, facts=[fact], note="Wrong line")
    assert cook.get(f"/prep/batches/{fact.pk}/label/").status_code == 404


def test_a_far_out_yield_is_queried_in_the_cooks_language_and_none_at_all_is_explained(k, cook):
    assert "Say what it came to." in words(cook.post(card(k.broth), {"key": key(), "batches": 1, "made": 0}))
    k.staff.language = "es"
    k.staff.save()
    told = words(cook.post(card(k.broth), {"key": key(), "batches": 1, "made": "0,4"}))
    assert "¿De verdad salieron 0,4 L? Según la receta son 4 L." in told


def test_a_late_batch_is_not_said_to_be_in_stock(k, cook):
    k.set_clock(TUE, "09:00")
    cook.post(card(k.bone_stock), {"key": key(), "batches": 1, "when": MON})
    assert "Recorded for Mon 2 Mar: 10 L Stock." in words(cook.get("/prep/"))


def test_what_the_list_asks_for_is_not_queried_though_counts_only_ever_found_dregs(k, cook):
    k.count({k.broth: 0.1})
    assert "Is it really 400 L?" in words(cook.post(card(k.broth), {"key": key(), "batches": 100}))
    cook.post(card(k.broth), {"key": key(), "batches": 2})
    assert k.holds(k.broth) == [dec(8.1)]


def test_a_label_does_not_repeat_a_name_that_is_the_same_in_both_languages(k, cook):
    batch = k.make(k.edit(k.broth, second_name="Broth"))
    assert words(cook.get(f"/prep/batches/{batch.pk}/label/")).count("Broth") == 1
