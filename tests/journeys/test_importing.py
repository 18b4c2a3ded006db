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

    page.goto("/imports/")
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
