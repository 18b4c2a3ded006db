import pytest

from planning.catalogue.models import Ingredient, PrepRoutine
from planning.catalogue.recipes import RecipeBook
from planning.imports.services.undoing import undo_import
from planning.ledger.services.prep_routines import routine_values, set_routine
from tests.importing import attempt, causes, load, xlsx
from tests.kitchen import dec

FILE = """Prep,Makes,Stocked,Station,Prep days,Ready in,Min batch,Ingredient,Qty,Instructions,Assume made
Braise,2 kg,yes,Wok,Mon Thu,overnight,1/2,Pork belly,3 kg,Sear the pork.,yes
Braise,,,,,,,Cream,200 ml,Add the cream.,
"""


def routine():
    return routine_values(PrepRoutine.of(Ingredient.objects.get(name="Braise")))


@pytest.fixture
def braise(stocked):
    prep = stocked.ingredient("Braise")
    set_routine(**stocked.as_manager, prep=prep, station="Oven")
    return prep


def test_a_file_of_preps_may_say_how_each_is_made_and_undoing_it_puts_that_back(stocked, braise):
    before = routine()
    load(stocked, "preps", FILE)
    assert routine() == {
        "station": "Wok",
        "days": ["mon", "thu"],
        "lead_days": 1,
        "step": dec(0.5),
        "method": "Sear the pork.\nAdd the cream.",
        "assumed_made": True,
    }
    undo_import(actor=stocked.manager, job=stocked.branch.imports.get())
    assert routine() == before


def test_a_spreadsheet_may_hold_the_smallest_batch_as_a_number(stocked, braise):
    rows = [["prep", "makes", "smallest_batch", "ingredient", "quantity"], ["Braise", "2 kg", 0.25, "Feta", "1 kg"]]
    load(stocked, "preps", xlsx(Preps=rows))
    assert routine()["step"] == dec(0.25)


def is_stocked(prep):
    return RecipeBook.load().version(("prep", prep.pk)).stocked


@pytest.mark.parametrize(
    ("heading", "cell", "in_batches"),
    [("Station", "Hot", True), ("Method", "Stir.", False), ("Station,Stocked", "Hot,no", False)],
)
def test_a_prep_book_that_names_a_station_puts_a_new_prep_on_the_list(stocked, braise, heading, cell, in_batches):
    load(stocked, "preps", f"Prep,Makes,Ingredient,Qty,{heading}\nBraise,2 kg,Pork belly,3 kg,{cell}")
    assert is_stocked(braise) == in_batches


def test_a_corrected_recipe_stays_on_the_prep_list(stocked, braise):
    load(stocked, "preps", FILE)
    load(stocked, "preps", "Prep,Makes,Ingredient,Qty\nBraise,2 kg,Pork belly,3.2 kg")
    assert is_stocked(braise)


def test_a_file_that_does_not_say_leaves_the_routine(stocked, braise):
    load(stocked, "preps", "prep,makes,stocked,ingredient,quantity\nBraise,2 kg,yes,Pork belly,3 kg")
    assert routine()["station"] == "Oven"


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (("1/2", "1/3"), "is not a part of a batch"),
        (("Braise,,,,", "Braise,,,Grill,"), "differ in their station"),
        (("1/2", "#REF!"), "#REF!"),
        (("overnight", "400"), "lead days"),
    ],
)
def test_a_routine_that_makes_no_sense_is_refused(stocked, braise, slip, cause):
    _, told = causes(attempt(stocked, "preps", FILE.replace(*slip)))[0]
    assert cause in told
