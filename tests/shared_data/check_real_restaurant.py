import csv
from datetime import date, timedelta

from django.core.management import call_command
from playwright.sync_api import expect

from planning.ledger.trade import Trade
from planning.plans.selectors import deliveries_of
from tests.kitchen import Kitchen

# The sales are by main ingredient. The portions, prices and suppliers are made up.
MENU = {"calamari": 14, "chicken": 8, "fish": 19, "koefte": 11, "lamb": 17, "shrimp": 21, "steak": 24}
CATALOGUE = {
    "ingredients": ["name,unit,shelf life", *(f"Raw {dish},kg,4" for dish in MENU)],
    "dishes": ["name,price", *(f"{dish.title()},{8 + cost / 2}" for dish, cost in MENU.items())],
    "recipes": ["dish,ingredient,quantity", *(f"{dish},Raw {dish},200 g" for dish in MENU)],
    "suppliers": ["name,delivery days,lead days,cut-off,delivery fee", "Example Markt,daily,0,15:00,10"],
    "offers": ["supplier,ingredient,pack,price", *(f"Example Markt,Raw {d},2 kg,{2 * c}" for d, c in MENU.items())],
    "counts": ["ingredient,quantity", *(f"Raw {dish},3" for dish in MENU)],
}


def test_two_years_of_real_sales_give_a_plan_that_a_manager_approves(shared, tmp_path, sign_in, worker):
    kitchen = Kitchen(days=7, time_zone="Europe/Berlin", currency="EUR")
    with (shared / "sales" / "yaz.csv").open() as file:
        sales = [(date.fromisoformat(row["date"]), row["item"], row["quantity"]) for row in csv.DictReader(file)]
    last = max(day for day, _, _ in sales)
    shift = timedelta(weeks=(kitchen.branch.today() - last).days // 7)
    kitchen.set_clock(last + shift + timedelta(days=1), "10:00")
    rows = ["date,item,quantity", *(f"{day + shift},{item},{quantity}" for day, item, quantity in sales)]
    for kind, lines in (CATALOGUE | {"sales": rows}).items():
        (tmp_path / f"{kind}.csv").write_text("\n".join(lines))

    call_command("import", tmp_path)

    assert sum(day.sales is not None for day in Trade.load(kitchen.branch).days.values()) == 760
    page = sign_in(kitchen.manager)
    page.goto("/plan/")
    page.get_by_role("button", name="Approve €").click()
    expect(page.get_by_text("Approved by manager").first).to_be_visible()
    assert "Raw chicken" in {
        line.offer.ingredient.name for due in deliveries_of(kitchen.version) for line in due.lines.all()
    }
