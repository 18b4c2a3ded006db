from datetime import time

import pytest

from planning.catalogue.models import Ingredient, Supplier
from planning.imports.services.undoing import undo_import
from tests.importing import asked, attempt, load, packs, xlsx
from tests.kitchen import MON, TUE, Kitchen, dec


@pytest.mark.parametrize(
    ("text", "column", "reply", "kilos"),
    [
        ("Item,Qty,Rate,Amount\nFeta,4,9.00,36.00", "Amount", "Qty", 4),
        ("Item,In stock,Counted,Variance\nFeta,5,4,-1", "In stock", "Counted", 4),
        ("Item,Unit,Qty (Bar),Qty (Cellar)\nFeta,g,500,500", "Qty (Cellar)", "add", 1),
        ("Item,Qty,Qty\nFeta,1,3", "Qty, column 3", "add", 4),
        ("Item,Qty,Cellar\nFeta,1,3", "Cellar", "add", 4),
        ("Item,Count,Pack size\nFeta,2,6/500 G", "Pack size", "unit", 6),
        ("Item,Count (tubs)\nFeta,2", "Count (tubs)", "900 g", 1.8),
        ("Item,Unit,Qty (g)\nFeta,kg,800", "Qty (g)", "heading", 0.8),
        ("Item,Qty (fridge)\nFeta,4", "Qty (fridge)", "rows", 4),
    ],
)
def test_a_count_is_asked_about_by_its_column(stocked, text, column, reply, kilos):
    [question] = attempt(stocked, "counts", text).findings.problems
    assert f"“{column}”" in question.cause
    load(stocked, "counts", text, replies={question.asks: reply})
    assert stocked.stock(stocked.items["Feta"]).quantity == dec(kilos)


def test_cases_and_loose_kilos_add_up_and_the_answer_is_remembered(stocked):
    feta = stocked.items["Feta"]
    stocked.offer(stocked.dale, feta, 5, 45, pack_name="case")
    load(stocked, "counts", "Item,Cases,kg\nFeta,1,2", replies={"column for quantity": "add"})
    stocked.set_clock(MON, "10:30")
    load(stocked, "counts", "Item,Cases,kg\nFeta,2,0.5")
    assert stocked.stock(feta).quantity == dec("10.5")


def test_an_item_is_not_counted_from_some_of_its_rows(stocked):
    report = load(stocked, "counts", "Item,Qty\nFeta,2\nFeta,lots\nEggs,30", skip_odd_rows=True)
    assert [stocked.stock(stocked.items[name]).quantity for name in ("Feta", "Eggs")] == [None, 30]
    assert [problem.row for problem in report.findings.skipped] == [3]


def test_a_count_far_above_the_usual_is_pointed_out(stocked):
    stocked.buy_by("par", stocked.items["Feta"], 4)
    [doubt] = load(stocked, "counts", "Item,Qty\nFeta,400").doubts
    assert (doubt.row, doubt.text) == (2, "Feta: Is it really 400 kg? You usually have about 4 kg.")


@pytest.mark.parametrize("cell", ["Wednesdays", "every Wednesday", "Wed only"])
def test_a_weekly_suppliers_day_is_read_as_people_say_it(stocked, cell):
    load(stocked, "suppliers", f"Supplier,Delivers\nHill Farm,{cell}")
    assert Supplier.objects.get(name="Hill Farm").delivery_days == ["wed"]


def test_an_unread_column_of_times_never_becomes_the_usual_cut_off(stocked):
    text = "Supplier,Rep,Days,Ring by,Minimum\nHill Farm,Jo,Mon-Fri,noon,n/a"
    assert asked(attempt(stocked, "suppliers", text))["column Ring by"].choices.keys() == {"cutoff", "ignore"}

    report = load(stocked, "suppliers", text, replies={"column Ring by": "cutoff"})

    assert Supplier.objects.get(name="Hill Farm").cutoff == time(12)
    assert (report.uses["Ring by"], report.unused) == ("cut-off", ["Rep"])


def test_sales_name_their_unused_columns_and_ask_between_two_quantities(stocked):
    stocked.set_clock(TUE, "10:00")
    text = f"Date,Item,Qty,Sold,Server\n{MON},Quiche,9,4,Ann"
    assert asked(attempt(stocked, "sales", text)).keys() == {"column for quantity"}
    report = load(stocked, "sales", text, replies={"column for quantity": "Sold"})
    assert (report.summary.startswith("4 sold"), report.unused) == (True, ["Qty", "Server"])


@pytest.mark.parametrize(
    ("heading", "cell", "days"),
    [("Keeps", "4 days", 4), ("Keeps", "2 wks", 14), ("Keeps", "48h", 2), ("Shelf life (months)", "6", 180)],
)
def test_a_shelf_life_keeps_its_unit(stocked, heading, cell, days):
    load(stocked, "ingredients", f"Item,{heading}\nFeta,{cell}")
    assert Ingredient.objects.get(name="Feta").shelf_life_days == days


def test_a_par_of_zero_takes_the_level_away_and_a_blank_does_not(stocked):
    load(stocked, "ingredients", "Item,Par (g)\nFeta,500\nPork belly,4000")
    load(stocked, "ingredients", "Item,Par\nFeta,0\nPork belly,n/a")
    assert list(stocked.branch.buying_rules.filter(basis="par").values_list("minimum", flat=True)) == [4]


@pytest.mark.parametrize("titles", [("FRUIT", "BAKERY"), ("Fruit", "Bakery")])
def test_section_rows_become_categories(stocked, titles):
    load(stocked, "ingredients", "Item,Unit,Par\n{},,\nLimes,each,40\n{},,\nRye,loaf,6".format(*titles), shelf_life=5)
    assert dict(Ingredient.objects.exclude(category="").values_list("name", "category")) == {
        "Limes": "Fruit",
        "Rye": "Bakery",
    }


WORKBOOK = xlsx(
    Costs=[["Vendor", "Product", "Pack", "Cost"], ["Annies Veg", "limes", "4 doz", 12]],
    Sheet2=[["Item", "Unit", "Par"], ["Limes", "each", 40]],
    Contacts=[["Supplier", "Delivers", "Order by", "Delivery charge"], ["Annie's Veg", "daily", "9pm", "free"]],
    Rota=[["Who", "When"], ["Sam", "Mondays"]],
)


def test_a_workbook_is_one_import_whose_sheets_are_loaded_in_their_order(db):
    kitchen = Kitchen()
    assert asked(attempt(kitchen, "workbook", WORKBOOK)).keys() == {"sheet Rota", "shelf_life"}
    assert not Supplier.objects.exists()

    report = load(kitchen, "workbook", WORKBOOK, shelf_life=10, replies={"sheet Rota": "ignore"})

    assert report.summary == "1 ingredient: 1 new; 1 supplier: 1 new; 1 offer: 1 new"
    assert packs() == {"Limes": (48, 12)}
    undo_import(actor=kitchen.manager, job=kitchen.branch.imports.get())
    assert (Ingredient.objects.get().active, Supplier.objects.get().approved) == (False, False)
