import pytest
from django.urls import reverse

from planning.branches.models import Branch, User
from planning.branches.services import choose_language
from planning.catalogue.models import Dish, Offer
from planning.catalogue.recipes import RecipeBook
from planning.ledger.trade import Trade
from planning.plans.freezing import freeze
from planning.plans.selectors import policy_of
from restock.admin.entry_forms import FORMS
from restock.admin.menu import SECTIONS
from restock.admin.site import site
from tests.kitchen import MON, PASSWORD, TUE, Kitchen, StirFry, dec

HISTORY = {"fact", "assessment", "planversion", "decision", "purchaseorder", "receipt", "auditentry", "policy"}


@pytest.fixture
def kitchen(db):
    return StirFry(in_stock=6)


def url(name, *args):
    return reverse(f"admin:{name}", args=args)


def edit(client, address, **values):
    """Open a form, change some of its fields and save it."""
    page = client.get(address).context
    forms = [page["adminform"].form]
    for inline in page["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset]
    shown = {field.html_name: field.value() for form in forms for field in form if field.value() is not None}
    return client.post(address, shown | values)


def test_the_only_sign_in_page_is_the_sites(client, kitchen):
    page = client.get(url("ledger_count_add"), follow=True)
    assert page.request["PATH_INFO"] == reverse("login")
    assert page.context["next"] == url("ledger_count_add")


def test_every_entry_form_has_a_link_under_records():
    assert {f"admin:ledger_{name}_add" for name in FORMS} <= {entry.url_name for entry in SECTIONS["Enter"]}


def test_every_page_opens_and_history_is_read_only_even_for_a_superuser(client, kitchen):
    kitchen.plan()
    kitchen.receive(kitchen.send(*kitchen.approve()))
    client.force_login(User.objects.create_superuser("root"))
    for address in [url("index"), *(entry.url for entries in SECTIONS.values() for entry in entries)]:
        assert client.get(address).status_code == client.get(address, {"q": "veg"}).status_code == 200, address
    for model in site._registry:
        name, row = f"{model._meta.app_label}_{model._meta.model_name}", model.objects.first()
        if row:
            assert client.get(url(f"{name}_change", row.pk)).status_code == 200
            assert client.post(url(f"{name}_delete", row.pk), {"post": "yes"}).status_code == 403
        if model._meta.model_name in HISTORY:
            assert client.post(url(f"{name}_change", row.pk), {}).status_code == 403


@pytest.mark.parametrize(
    ("role", "statuses"),
    [("auditor", [403, 403, 403]), ("staff", [200, 403, 403]), ("manager", [200, 200, 403]), ("owner", [200] * 3)],
)
def test_the_role_decides_what_opens(client, kitchen, role, statuses):
    client.force_login(getattr(kitchen, role))
    pages = ("ledger_count_add", "catalogue_dish_add", "branches_membership_add")
    assert [client.get(url(page)).status_code for page in pages] == statuses
    assert "Vegetables" in client.get(url("catalogue_dish_change", kitchen.stir_fry.pk)).text


def test_another_branchs_entries_cannot_be_seen_or_taken_back(client, kitchen):
    client.force_login(Kitchen("Uptown", owner=kitchen.owner).manager)
    fact = kitchen.branch.facts.last()
    assert not client.get(url("ledger_fact_changelist")).context["cl"].result_list
    assert client.get(url("ledger_fact_change", fact.pk)).status_code == 302
    assert client.post(url("ledger_fact_retract", fact.pk), {"note": "Not mine"}).status_code == 404


def test_a_blank_is_not_counted_a_zero_is_and_a_double_tap_counts_once(client, kitchen):
    rice = kitchen.ingredient("Rice")
    client.force_login(kitchen.staff)
    for _ in range(2):
        client.post(url("ledger_count_add"), {"key": "k", f"figure_{kitchen.veg.pk}": "0", f"figure_{rice.pk}": ""})
    assert (kitchen.stock(kitchen.veg).quantity, kitchen.stock(rice).quantity) == (0, None)
    assert len(kitchen.stock(kitchen.veg).counts) == 2


def test_a_count_takes_its_time_on_the_kitchens_clock(client, kitchen):
    client.force_login(kitchen.staff)
    client.post(url("ledger_count_add"), {"key": "k", f"figure_{kitchen.veg.pk}": "9", "at": f"{MON}T08:30"})
    assert kitchen.branch.facts.get(key="k").happened_at == kitchen.at(MON, "08:30")


def test_waste_and_a_correction_move_stock_until_they_are_taken_back(client, kitchen):
    client.force_login(kitchen.staff)
    client.post(url("ledger_waste_add"), {"key": "w", f"figure_{kitchen.veg.pk}": "1"})
    client.post(url("ledger_correction_add"), {"key": "c", f"figure_{kitchen.veg.pk}": "-2", "note": "Staff meal"})
    assert kitchen.stock(kitchen.veg).quantity == 3
    client.post(url("ledger_fact_retract", kitchen.branch.facts.get(key="c").pk), {"note": "That was last week"})
    assert kitchen.stock(kitchen.veg).quantity == 5


@pytest.mark.parametrize(
    ("sheet", "typed", "left"),
    [("count", "5,5", "5.5"), ("waste", "1,5", "4.5"), ("correction", "-1,5", "4.5"), ("correction", "1,5", "7.5")],
)
def test_a_sheet_reads_a_decimal_comma(client, kitchen, sheet, typed, left):
    client.force_login(kitchen.staff)
    address = url(f"ledger_{sheet}_add")
    assert 'type="number"' not in client.get(address).text
    client.post(address, {"key": "k", f"figure_{kitchen.veg.pk}": typed, "note": "Seen"})
    assert kitchen.stock(kitchen.veg).quantity == dec(left)


@pytest.mark.parametrize(
    ("sheet", "typed", "answer"),
    [
        ("count", "1,250", "Is that 1250 or 1.250?"),
        ("correction", "-1,250", "Is that -1250 or -1.250?"),
        ("correction", "--1", "Enter a number"),
        ("waste", "-1,5", "greater than or equal to 0"),
    ],
)
def test_a_sheet_saves_no_figure_that_it_would_have_to_guess(client, kitchen, sheet, typed, answer):
    client.force_login(kitchen.staff)
    page = client.post(url(f"ledger_{sheet}_add"), {"key": "k", f"figure_{kitchen.veg.pk}": typed, "note": "Seen"})
    assert (answer in page.text, kitchen.stock(kitchen.veg).quantity) == (True, 6)


def test_a_price_under_records_reads_a_decimal_comma(client, kitchen):
    client.force_login(kitchen.manager)
    address = url("catalogue_offer_change", kitchen.kilo.pk)
    assert client.get(address).context["adminform"].form["pack_price"].widget_type != "number"
    edit(client, address, pack_price="2,1")
    kitchen.kilo.refresh_from_db()
    assert kitchen.kilo.pack_price == dec("2.10")


@pytest.mark.parametrize(("typed", "soups"), [("", 10), ("0", 0), ("12", 12)])
def test_a_dish_left_blank_at_closing_keeps_its_sales_so_far(client, kitchen, typed, soups):
    soup = kitchen.dish("Soup", {kitchen.veg: 0.1})
    kitchen.set_clock(MON, "15:00")
    kitchen.sell_so_far({kitchen.stir_fry: 5, soup: 10})
    kitchen.set_clock(MON, "22:30")
    client.force_login(kitchen.staff)
    sheet = {"day": MON, "stage": "closing", f"figure_{kitchen.stir_fry.pk}": "20"}
    for _ in range(2):
        assert client.post(url("ledger_sales_add"), sheet | {"key": "k", f"figure_{soup.pk}": typed}).status_code == 302
    assert Trade.load(kitchen.branch).on(MON).sales == {kitchen.stir_fry.pk: 20, soup.pk: soups}
    client.post(url("ledger_sales_add"), sheet | {"key": "again", f"figure_{kitchen.stir_fry.pk}": "21"})
    assert Trade.load(kitchen.branch).on(MON).sales == {kitchen.stir_fry.pk: 21, soup.pk: soups}


def test_a_cook_enters_sales_from_stock_in_their_own_language_and_is_led_back(client, kitchen):
    kitchen.edit(kitchen.stir_fry, second_name="Salteado")
    kitchen.set_clock(MON, "15:00")
    choose_language(kitchen.staff, "es")
    client.force_login(kitchen.staff)
    assert "Salteado" in client.get("/stock/sales/").text
    sheet = {"key": "k", "day": MON, "stage": "so_far", f"figure_{kitchen.stir_fry.pk}": "12,5"}
    page = client.post("/stock/sales/", sheet, follow=True)
    assert (page.redirect_chain, "Guardado: Ventas." in page.text) == ([("/stock/", 302)], True)
    assert Trade.load(kitchen.branch).on(MON).sold_so_far == {kitchen.stir_fry.pk: 12.5}


def test_refused_sales_leave_no_sold_out_tick_behind(client, kitchen):
    client.force_login(kitchen.staff)
    dish, before = kitchen.stir_fry.pk, kitchen.branch.facts.count()
    sheet = {"key": "k", "day": "2026-03-01", f"figure_{dish}": "12", f"sold_out_{dish}": "on"}
    assert "for today only" in client.post(url("ledger_sales_add"), sheet | {"stage": "so_far"}).text
    assert kitchen.branch.facts.count() == before
    client.post(url("ledger_sales_add"), sheet | {"stage": "closing"})
    client.post(url("ledger_closed_add"), {"key": "shut", "day": TUE})
    assert [fact.kind for fact in kitchen.branch.facts.order_by("id")[before:]] == ["sold_out", "sales", "closed"]


def test_a_new_dish_goes_on_to_the_recipe_editor_and_an_edit_here_leaves_its_recipe(client, kitchen):
    client.force_login(kitchen.manager)
    added = client.post(url("catalogue_dish_add"), {"name": "Soup", "price": "5"})
    assert added.url == reverse("dish-edit", args=[Dish.objects.get(name="Soup").pk])
    edit(client, url("catalogue_dish_change", kitchen.stir_fry.pk), price="13")
    assert RecipeBook.load().current(kitchen.stir_fry.pk) == {kitchen.veg.pk: dec("0.2")}


def test_an_offer_takes_the_suppliers_notation(client, kitchen):
    client.force_login(kitchen.manager)
    page = url("catalogue_offer_change", kitchen.kilo.pk)
    assert "How many kg of Vegetables is 1 ct" in edit(client, page, pack_size="24 ct").text
    edit(client, page, pack_size="2/9-11 LBA", pack_price="18")
    kitchen.kilo.refresh_from_db()
    assert (kitchen.kilo.pack_size, kitchen.kilo.catch_weight) == (dec("9.071847"), True)
    assert kitchen.kilo.pack == "2/9-11 LBA"


def test_catalogue_edits_are_audited_by_their_services(client, kitchen):
    client.force_login(kitchen.manager)
    before = kitchen.branch.audit_entries.count()
    edit(client, url("catalogue_offer_change", kitchen.kilo.pk), pack_price="2.50")
    closure = {"closures-0-first_day": TUE, "closures-0-last_day": TUE}
    edit(client, url("catalogue_supplier_change", kitchen.grocer.pk), **closure)
    edit(client, url("catalogue_storagearea_add"), name="Chiller", item_0=kitchen.veg.pk, quantity_0="1")
    edit(client, url("catalogue_buyingrule_add"), ingredient=kitchen.veg.pk, basis="par", minimum="5")
    assert "cannot change" in edit(client, url("catalogue_ingredient_change", kitchen.veg.pk), unit="g").text
    actions = [entry.action for entry in kitchen.branch.audit_entries.order_by("id")[before:]]
    assert actions == ["offer.save", "closure.save", "storage.save", "buying_rule.set"]


def test_an_owner_adds_a_cook_resets_their_password_and_lets_them_go(client, kitchen):
    client.force_login(kitchen.owner)
    edit(client, url("branches_membership_add"), username="cook", password=PASSWORD)
    cook = kitchen.branch.memberships.get(user__username="cook", role="staff")
    edit(client, url("branches_membership_change", cook.pk), password="another long password")
    assert User.objects.get(username="cook").check_password("another long password")
    edit(client, url("branches_membership_change", cook.pk), new_role="none")
    assert not cook.user.memberships.exists()
    own = kitchen.owner.memberships.get()
    assert "needs an owner" in edit(client, url("branches_membership_change", own.pk), new_role="staff").text


def test_an_owner_cannot_set_the_password_of_someone_with_more_branches(client, kitchen):
    Kitchen("Uptown", owner=kitchen.owner)
    client.force_login(kitchen.person("partner", "owner"))
    address = url("branches_membership_change", kitchen.branch.memberships.get(user=kitchen.owner).pk)
    assert "beyond your branches" in edit(client, address, password="another long password").text
    assert "beyond your branches" in edit(client, address, email="partner@example.com").text
    edit(client, url("branches_membership_change", kitchen.staff.memberships.get().pk), email="cook@example.com")
    assert kitchen.branch.memberships.get(user=kitchen.staff).user.email == "cook@example.com"


def test_an_owner_edits_the_branch_and_the_policy_and_opens_another(client, kitchen):
    client.force_login(kitchen.owner)
    edit(client, url("branches_branch_change", kitchen.branch.pk), closed_weekdays=["sun"])
    edit(client, url("plans_policy_add"), budget="300")
    edit(client, url("branches_branch_add"), name="Uptown")
    assert [branch.closed_weekdays for branch in Branch.objects.all()] == [["sun"], []]
    assert (policy_of(kitchen.branch).budget, policy_of(kitchen.branch).objective) == (300, "cash")


def test_what_an_owner_says_a_delivery_costs_in_work_reaches_the_snapshot(client, kitchen):
    client.force_login(kitchen.owner)
    assert freeze(kitchen.branch).policy.delivery_work == 0
    edit(client, url("plans_policy_add"), delivery_work="7.50")
    edit(client, url("plans_policy_add"), budget="300")
    assert freeze(kitchen.branch).policy.delivery_work == dec("7.50")
    edit(client, url("plans_policy_add"), delivery_work="")
    assert freeze(kitchen.branch).policy.delivery_work == 0


def test_an_item_marked_as_a_garnish_says_so_and_reaches_the_snapshot(client, kitchen):
    client.force_login(kitchen.manager)
    page = f"/menu/items/{kitchen.veg.pk}/"
    assert "Its dishes cannot be served" in client.get(page).text
    edit(client, url("catalogue_ingredient_change", kitchen.veg.pk), garnish="on")
    assert [item.garnish for item in freeze(kitchen.branch).ingredients] == [True]
    assert "Its dishes are served without it" in client.get(page).text

    client.post(f"{page}edit/", {"name": "Vegetables", "unit": "kg", "shelf_life_days": 7, "active": "on"})
    assert [item.garnish for item in freeze(kitchen.branch).ingredients] == [False]


def test_a_list_goes_by_its_name_in_the_menu_and_says_why_it_is_empty(client, kitchen):
    client.force_login(kitchen.owner)
    people = url("branches_membership_changelist")
    assert "<h1>People" in client.get(people).text
    assert "memberships" not in client.get(people).text.lower()
    assert "Nothing matches" in client.get(people, {"q": "nobody"}).text
    assert "There are none yet" in client.get(url("house_refund_changelist")).text


@pytest.mark.parametrize(("role", "offered"), [("auditor", 0), ("staff", 1), ("manager", 2)])
def test_only_those_who_may_take_an_entry_back_are_offered_it(db, client, role, offered):
    kitchen = StirFry()  # a manager's booking, and a count by staff
    client.force_login(getattr(kitchen, role))
    assert client.get("/admin/ledger/fact/").text.count("Take it back") == offered


def test_money_has_its_currencys_places_in_lists_forms_and_the_trail(client, kitchen):
    dish = Dish.objects.get()
    page = url("catalogue_dish_change", dish.pk)
    client.force_login(kitchen.manager)
    edit(client, page, price="13,5", active=False)
    assert "→ 13.50, on the menu yes → no" in kitchen.branch.audit_entries.latest("id").summary
    assert 'value="13.50"' in client.get(page).text
    client.force_login(kitchen.staff)
    for address in (page, url("catalogue_dish_changelist") + "?o=2"):
        assert ">13.50<" in client.get(address).text


def test_someone_who_only_reads_sees_sizes_and_weekdays_as_a_kitchen_writes_them(client, kitchen):
    offer = Offer.objects.get()
    client.force_login(kitchen.staff)
    assert ".000000" not in client.get(url("catalogue_offer_change", offer.pk)).text
    assert "Mon Tue" in client.get(url("catalogue_supplier_change", offer.supplier_id)).text
