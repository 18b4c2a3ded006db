"""Plans, margins and reports are on prices without tax, and only food is in the food cost."""

import pytest
from django.urls import reverse

from planning.catalogue.models import Dish, Ingredient
from planning.imports.models import Import
from planning.imports.services.undoing import undo_import
from planning.plans.freezing import freeze
from planning.proposals import payloads
from planning.proposals.costing import glance
from planning.reports.money import food_cost
from planning.reports.table import Period
from restock.api_schemas import read_stock
from restock.tools import registry
from restock.tools.contract import Caller
from tests.importing import attempt, causes, load
from tests.kitchen import MON, Kitchen, dec

pytestmark = pytest.mark.django_db


class Takeaway(Kitchen):
    """Chips sell at 6.00, which is 5.00 and tax. They take 1.00 of potatoes and a box at 0.25."""

    def __init__(self):
        super().__init__(prices_include_tax=True, sales_tax_percent=dec(20))
        self.grocer = self.supplier("Grocer")
        self.potatoes = self.ingredient("Potatoes")
        self.box = self.edit(self.ingredient("Box", "each"), cost_category="packaging")
        self.sack, self.boxes = (
            self.offer(self.grocer, self.potatoes, 10, 20),
            self.offer(self.grocer, self.box, 100, 25),
        )
        self.chips = self.dish("Chips", {self.potatoes: 0.5, self.box: 1}, 6)
        self.history({self.chips: 10}, days=7)


def test_a_plan_weighs_a_lost_sale_without_its_tax():
    assert freeze(Takeaway().branch).dishes[0].price == 5


def test_the_box_comes_off_the_margin_and_is_no_part_of_the_food_cost(client):
    k = Takeaway()
    [chips] = registry.call(Caller(k.manager), "list_menu", {}).items
    assert (chips.price, chips.net_price, chips.margin) == (6, 5, dec("3.75"))
    assert (chips.food_cost, chips.food_cost_percent, chips.portion_cost) == (1, 20, dec("1.25"))
    client.force_login(k.auditor)
    page = client.get(reverse("dish", args=[k.chips.pk])).text
    assert all(words in page for words in ("S$6.00", "S$5.00 without tax", "S$3.75", "20%", "without packaging"))


def test_a_drink_shows_its_drink_cost(client):
    k = Takeaway()
    can = k.edit(k.ingredient("Cola", "each"), cost_category="drink")
    k.offer(k.grocer, can, 24, 12)
    k.dish("Can of cola", {can: 1}, "2.40")
    client.force_login(k.auditor)
    assert "<small>Drink cost</small>25%" in client.get(reverse("menu")).text


def test_the_food_cost_report_leaves_out_tax_and_boxes():
    k = Takeaway()
    k.sell(MON, {k.chips: 20})
    k.deliver(k.sack, 2)
    k.deliver(k.boxes, 1)
    report = food_cost(k.branch, Period(MON, MON))
    assert [line.value for line in report.headlines] == [100, 20, 40]
    assert report.rows == [("Chips", 20, 100, 20, 20)]


def test_a_proposed_price_is_the_menus_and_its_margin_is_without_tax():
    k = Takeaway()
    card = glance(k.branch, payloads.PriceChange(dish_id=k.chips.pk, price=dec("6.60")))
    margin = next(figure for figure in card.figures if figure.key == "portion_margin")
    assert card.title == "Raise Chips from S$6.00 to S$6.60"
    assert (margin.value, margin.note) == (dec("4.25"), "after S$1.10 of tax and S$1.25 of ingredients")


def test_programs_read_what_an_item_counts_as():
    k = Takeaway()
    wanted = {"Potatoes": "food", "Box": "packaging"}
    assert {row.ingredient: row.cost_category for row in read_stock(k.branch)} == wanted
    listed = registry.call(Caller(k.manager), "list_stock", {}).items
    assert {row.ingredient: row.cost_category for row in listed} == wanted


def categories():
    return dict(Ingredient.objects.values_list("name", "cost_category"))


def test_the_downloaded_items_can_be_edited_imported_and_undone(client):
    k = Takeaway()
    client.force_login(k.manager)
    text = client.get(reverse("items-csv")).content.decode("utf-8-sig")
    assert load(k, "ingredients", text).summary == "2 ingredients: 2 as before"
    load(k, "ingredients", text.replace("packaging", "Cleaning"))
    assert categories() == {"Potatoes": "food", "Box": "cleaning"}
    undo_import(actor=k.manager, job=Import.objects.latest("id"))
    assert categories()["Box"] == "packaging"


def test_a_files_own_category_sorts_new_items_and_leaves_known_ones_alone():
    k = Takeaway()
    report = load(k, "ingredients", "name,unit,keeps,category\nBleach,L,300,Chemicals\nPotatoes,kg,7,Drinks\n")
    load(
        k,
        "offers",
        "supplier,ingredient,pack,price,category\nGrocer,Lager,30 L,90,Drinks\n",
        shelf_life=90,
        all_products=True,
    )
    assert categories() == {"Potatoes": "food", "Box": "packaging", "Bleach": "cleaning", "Lager": "drink"}
    assert any("Chemicals count as cleaning" in note for note in report.findings.notes)


def test_a_category_that_is_none_of_the_four_is_refused_by_row():
    report = attempt(Takeaway(), "ingredients", "name,unit,counts as\nPotatoes,kg,Veg\n")
    assert causes(report) == [(2, "Counts as: “Veg” is not food, drink, packaging or cleaning.")]


def test_a_dishs_own_rate_is_imported():
    k = Takeaway()
    load(k, "dishes", "name,price,tax_percent\nChips,6.30,5\n")
    assert Dish.objects.get().net_price(k.branch) == 6
