from playwright.sync_api import expect

from planning.ledger.trade import Trade
from tests.kitchen import MON, THU, Kitchen

TILL = "Umsatz;;\n\nWann;Was;Wieviel\n02/03/2026;Burger;40\n02/03/2026;Cheese Burger XL;2,5\nSumme;;42,5\n"


def test_a_manager_maps_a_strange_export_matches_a_name_and_undoes_it_all(sign_in, worker):
    kitchen = Kitchen()
    kitchen.set_clock(THU, "10:00")
    beef = kitchen.ingredient("Beef")
    burger, cheeseburger = kitchen.dish("Burger", {beef: 0.16}), kitchen.dish("Cheeseburger XL", {beef: 0.2})
    page = sign_in(kitchen.manager)

    page.goto("/imports/?kind=sales")
    page.get_by_label("File").set_input_files({"name": "kasse.csv", "mimeType": "text/csv", "buffer": TILL.encode()})
    page.get_by_role("button", name="Preview").click()
    for field, heading in {"Date": "Wann", "Item": "Was", "Quantity": "Wieviel"}.items():
        page.get_by_label(field, exact=True).select_option(heading)
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("2 March 2026").check()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("heading", name="42.5 sold on Mon 2 Mar 2026")).to_be_visible()
    assert Trade.load(kitchen.branch).on(MON).sales is None

    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Match 1 name").click()
    page.get_by_role("button", name="Match").click()
    expect(page.get_by_role("heading", name="Nothing is waiting")).to_be_visible()
    assert Trade.load(kitchen.branch).on(MON).sales == {burger.pk: 40, cheeseburger.pk: 2.5}

    page.goto("/imports/")
    page.get_by_role("link", name="kasse.csv").click()
    page.get_by_text("Was it the wrong file?").click()
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_role("heading", name="This import was undone")).to_be_visible()
    assert Trade.load(kitchen.branch).on(MON).sales is None


def test_a_monthly_summary_becomes_a_menu_in_a_few_taps(sign_in, worker):
    kitchen = Kitchen()
    ramen = kitchen.dish("Pork Ramen", {kitchen.ingredient("Pork"): 0.1})
    page = sign_in(kitchen.manager)
    summary = "Item Name,Count,Amount\nPork Buns,56,364.00\nRamen for two,14,308.00\nIced tea,28,84.00\nBag,9,0\n"

    page.goto("/imports/?kind=sales")
    page.get_by_label("File").set_input_files({"name": "mix.csv", "mimeType": "text/csv", "buffer": summary.encode()})
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("The file has no dates").fill("2026-02-01")
    page.get_by_label("Last day").fill("2026-02-28")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("heading", name="107 sold over 28 days")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Match 4 names").click()

    page.get_by_role("link", name="Ramen for two: combo").click()
    page.get_by_label("Dish 1").select_option(label="Pork Ramen")
    page.get_by_label("How many").first.fill("2")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_label("Pork Buns counts as")).to_have_value("")
    page.get_by_label("Bag counts as").select_option(label="Ignore for good")
    page.get_by_label("Tick all").check()
    page.get_by_label("The ticked names are").select_option(label="New on the menu")
    page.get_by_role("button", name="Save matches").click()

    expect(page.get_by_role("heading", name="Nothing is waiting")).to_be_visible()
    assert {(rate.dish.name, rate.dish.price, rate.portions) for rate in kitchen.branch.sales_rates.all()} == {
        (ramen.name, 12, 1),
        ("Pork Buns", 6.5, 2),
        ("Iced tea", 3, 1),
    }
