"""The prep list on Today, on its own page and on paper."""

import pytest

from planning.ledger.models import FactKind
from planning.ledger.services.freezer import freeze_stock
from restock.prep_readings import read_prep
from tests.kitchen import FRI, MON, THU, dec, key
from tests.noodle_bar import NoodleBar
from tests.restock.web.orders.conftest import Person
from tests.restock.web.prep.reading import words

ON_TODAY = {"HX-Request": "true", "HX-Target": "prep-today"}


def tap(person, prep, batches=1, **given):
    line = {"batches": batches, "day": MON, "last_batch": 0, **given}
    return person.post(f"/prep/{prep.pk}/made/", line, headers=ON_TODAY)


@pytest.mark.parametrize("page", ["/", "/prep/", "/prep/print/", "/stock/batches/"])
def test_each_line_says_how_much_and_why(cook, page):
    told = words(cook.get(page))
    assert "2 batches, 8 L" in told
    assert "First make Stock. Without it you would be about 8 L short." in told
    assert "8 L goes into Broth." in told
    assert "Start today, ready tomorrow." in told


def test_today_leaves_out_what_there_is_enough_of(k, cook):
    k.count({k.braise: 5})
    assert [f'id="prep-{prep.pk}"' in cook.get("/").text for prep in (k.broth, k.braise)] == [True, False]
    assert "There is enough." in words(cook.get("/prep/"))


def test_a_tap_shows_the_line_as_done_and_can_be_undone(k, cook):
    assert "staff made 10 L at 10:00 Label Undo" in words(tap(cook, k.bone_stock))
    fact = k.branch.facts.get(kind=FactKind.BATCH)
    assert "1 batch, 10 L" in words(cook.post(f"/prep/batches/{fact.pk}/undo/", headers=ON_TODAY))
    assert k.holds(k.bones, k.bone_stock) == [20, 0]


def test_the_second_cook_is_told_who_was_first(k, cook, manager):
    tap(cook, k.bone_stock)
    assert "staff already recorded 10 L Stock at 10:00." in tap(manager, k.bone_stock)["X-Toasts"]
    assert k.holds(k.bone_stock) == [10]


@pytest.mark.parametrize("slip", [{"batches": "0"}, {"batches": "NaN"}, {"day": "2026-03-01"}, {"last_batch": "x"}])
def test_a_tap_that_makes_no_sense_records_nothing(k, cook, slip):
    assert tap(cook, k.bone_stock, **slip).status_code in (409, 422)
    assert k.holds(k.bone_stock) == [0]


def test_missing_ingredients_are_told_with_what_is_due_and_what_can_be_made(k, cook):
    k.count({k.miso: 0.6, k.belly: 1})
    k.arrange(k.belly_slab, 1, MON)
    told = words(cook.get("/prep/"))
    assert "Miso is 0.4 kg short. You can make 4 L with what is left. Made only 4 L" in told
    assert "Pork belly is 2 kg short, and 3 kg is due today. None can be made with what is left." in told


def test_a_prep_that_is_not_made_today_says_that_it_will_run_out(k, cook):
    k.routine(k.broth, days=["wed"])
    k.count({k.broth: 10})
    assert "It is not made today, and will run about 6 L short before the next batch." in words(cook.get("/"))


def test_after_closing_the_paper_says_what_is_for_tonight(k, cook):
    k.set_clock(MON, "22:30")
    told = words(cook.get("/prep/print/"))
    assert "Tue 3 Mar" in told.partition("Why")[0]
    assert "Start tonight, ready on Tue 3 Mar." in told


def test_a_prep_that_may_need_no_batch_keeps_no_ingredients_from_the_others(k):
    oil = k.batched("Chilli oil", "L", 30, {k.miso: 5}, makes=1)
    k.recipe(k.ramen, {k.broth: 0.4, oil: 0.01})
    assert k.prep_list.row_of(k.broth).lacking == []


def test_programs_read_the_same_list(k):
    broth = read_prep(k.branch)[-1]
    assert (broth.prep, broth.station, broth.on_hand, broth.needed, broth.batches) == ("Broth", "Noodles", 0, 8, 2)


def test_unknown_stock_is_counted_in_place(k, cook):
    oil = k.batched("Chilli oil", "L", 30, {k.miso: 0.1}, makes=1)
    k.recipe(k.ramen, {k.broth: 0.4, k.braise: 0.1, oil: 0.01})
    assert "Chilli oil Count it to see whether any must be made. Save the count" in words(cook.get("/prep/"))
    assert "Count Chilli oil to see how much to make." in words(cook.get("/"))
    cook.post(f"/prep/{oil.pk}/count/", {"key": "one", "counted": "some"}, headers=ON_TODAY)
    assert k.holds(oil) == [None]
    page = cook.post(f"/prep/{oil.pk}/count/", {"key": "one", "counted": "100 ml"}, headers=ON_TODAY)
    assert k.holds(oil) == [dec(0.1)]
    assert "Chilli oil 1 batch, 1 L" in words(page)


def test_a_line_is_not_needed_to_a_day_on_which_the_kitchen_is_closed(k, cook):
    k.branch.closed_weekdays = ["fri"]
    k.branch.save(update_fields=["closed_weekdays"])
    k.set_clock(THU, "09:00")
    k.count({k.bone_stock: 10, k.broth: 1, k.braise: 9})
    assert k.prep_list.row_of(k.broth).line.until == FRI
    assert "On hand 1 L · Needed today 8 L" in words(cook.get("/prep/"))


def test_a_short_ingredient_says_what_the_freezer_has_in_figures_that_a_cook_would_use(k, cook):
    k.count({k.belly: 12.431})
    freeze_stock(**k.as_staff, ingredient=k.belly, quantity=dec(10), keeps_days=30, key=key())
    assert "Pork belly is 0.57 kg short. The freezer has 10 kg." in words(cook.get("/prep/"))
    assert [lack.short for line in read_prep(k.branch) for lack in line.lacking] == [dec("0.569")]


def test_preps_with_no_station_come_last(k):
    k.routine(k.braise, station="")
    assert list(k.prep_list.stations) == ["Stove", "Noodles", ""]


def test_a_line_says_why_it_makes_more_than_is_short_and_only_then(db):
    k, margin = NoodleBar(objective="economic"), "The rest is in case it is busy."
    assert margin not in words(Person(k.staff).get("/prep/"))
    k.set_clock(FRI, "08:00")
    sambal = k.batched("Sambal", "kg", 3, {k.miso: 0.1}, makes=1, step=dec(0.25))
    k.history({k.ramen: 20, k.dish("Wings", {sambal: 0.1}): 30})
    k.count({sambal: 0, k.bone_stock: 50, k.broth: 50, k.braise: 50})
    k.branch.refresh_from_db()
    assert margin in words(Person(k.staff).get("/prep/"))
