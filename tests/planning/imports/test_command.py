import io
import json
import shutil
from datetime import date

import pytest
from django.core.management import CommandError, call_command

from planning.branches.models import AuditEntry
from planning.catalogue.models import Ingredient
from planning.imports.models import Import
from planning.plans.selectors import deliveries_of
from tests.importing import EXAMPLE
from tests.kitchen import MON, Kitchen


def run(*arguments):
    out = io.StringIO()
    call_command("import", *map(str, arguments), stdout=out)
    return out.getvalue()


@pytest.mark.parametrize("today", [MON, date(2029, 6, 4)])
def test_the_example_folder_imports_into_a_plan_with_one_assessment(db, today):
    kitchen = Kitchen(days=7)
    kitchen.set_clock(today, "10:00")

    assert "ingredients.csv: 9 ingredients: 9 new" in run(EXAMPLE)

    kitchen.assess()
    bought = {line.offer.ingredient.name for due in deliveries_of(kitchen.version) for line in due.lines.all()}
    assert {"Beef mince", "Burger buns"} <= bought
    assert not kitchen.branch.changes.filter(assessed=False).exists()


def test_importing_the_folder_again_changes_nothing(db):
    kitchen = Kitchen()
    run(EXAMPLE)
    changes = kitchen.branch.changes.count()

    assert "9 offers: 9 as before" in run(EXAMPLE)
    assert kitchen.branch.changes.count() == changes


def test_every_fault_in_a_folder_is_named_at_once_and_nothing_changes(db, tmp_path):
    Kitchen()
    folder = shutil.copytree(EXAMPLE, tmp_path / "bistro")
    for name, old, new in [("ingredients", "Cheddar,kg,30", "Cheddar,kg,long"), ("recipes", "Potatoes", "Potatos")]:
        path = folder / f"{name}.csv"
        path.write_text(path.read_text().replace(old, new))
    audited = AuditEntry.objects.count()

    with pytest.raises(CommandError) as refusal:
        run(folder)

    assert str(refusal.value).splitlines() == [
        "Nothing was imported.",
        "ingredients.csv, row 3: Shelf life days: “long” is not a number.",
        "recipes.csv, row 11: There is no ingredient called “Potatos”. Do you mean Potatoes?",
    ]
    assert (Ingredient.objects.count(), Import.objects.count(), AuditEntry.objects.count()) == (0, 0, audited)


def test_a_dry_run_changes_nothing(db):
    Kitchen()
    assert "4 dishes: 4 new" in run(EXAMPLE, "--dry-run")
    assert not Ingredient.objects.exists()


def test_with_no_restaurant_it_says_how_to_set_one_up(db):
    with pytest.raises(CommandError, match="Run `restock serve`"):
        run(EXAMPLE)


def test_with_two_branches_it_asks_which_and_staff_may_not_import(db):
    Kitchen("Quay", owner=Kitchen("Hill").owner)
    with pytest.raises(CommandError, match="--branch: Hill, Quay"):
        run(EXAMPLE)
    with pytest.raises(CommandError, match="Ask an owner"):
        run(EXAMPLE, "--branch", "hill", "--user", "staff")
    assert "Imported into Quay" in run(EXAMPLE, "--branch", "quay")


def test_a_file_of_no_known_kind_is_not_passed_over(tmp_path):
    (tmp_path / "stocktake.csv").write_text("ingredient,quantity\n")
    with pytest.raises(CommandError, match=r"What is in stocktake\.csv"):
        run(tmp_path)


def test_rows_are_listed_with_no_database_and_a_question_names_its_option(tmp_path):
    path = tmp_path / "till.csv"
    path.write_text("Date,Item,Qty\n03/04/2026,Soup,2\n03/04/2026,Soup,1.5\n")

    with pytest.raises(CommandError, match=r"row 2: Is “03/04/2026” 3 April 2026 or 4 March 2026\? .* --date-order"):
        run("sales", path, "--dry-run", "--json")
    listed = json.loads(run("sales", path, "--dry-run", "--json", "--date-order", "day-first"))

    assert (listed["rows"], listed["problems"]) == ([{"date": "2026-04-03", "item": "Soup", "quantity": 3.5}], [])
