import html
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from planning.ledger.services.sales import record_closed_day
from planning.orders.models import Status
from planning.plans import worker
from planning.plans.models import PlanLine
from tests.built_once import built_once
from tests.kitchen import MON, THU, TUE, WED, Kitchen, StirFry, dec, key
from tests.restock.web.plans.phone import field, text


@pytest.fixture(autouse=True)
def _no_tick(monkeypatch):
    monkeypatch.setattr("restock.web.plans.pulse.TICK_SECONDS", 10**12)


@pytest.fixture
@built_once
def week(db):
    """Fresh vegetables for Monday, which are firm, and for Thursday, which can wait."""
    kitchen = StirFry(days=4)
    kitchen.edit(kitchen.veg, shelf_life_days=1)
    kitchen.edit(kitchen.grocer, emergency_fee=dec(4))
    for day in (TUE, WED):
        record_closed_day(**kitchen.as_manager, day=day, key=key())
    kitchen.expect({kitchen.stir_fry: 25}, THU)
    kitchen.plan()
    return kitchen


def line_url(kitchen, then=""):
    return f"/plan/lines/{PlanLine.objects.filter(delivery__version=kitchen.version).first().pk}/{then}"


def test_each_line_explains_itself_and_the_button_shows_the_amount(kitchen, phone):
    kitchen.count({kitchen.veg: 3})
    kitchen.arrange(kitchen.kilo, 2, MON)
    kitchen.plan()

    card = phone.open()

    assert (
        "5 × 1 kg. 3 kg in stock. On order: 2 kg for Mon 2 Mar. You use about 10 kg a day, so this lasts to Mon 2 Mar. "
        "You need all of it by Mon 2 Mar."
    ) in text(card)
    assert "New-purchase cash S$10.00" in text(card)
    assert "Approve S$10.00" in text(card)
    for look, figure in [("counted", "3 kg"), ("committed", "2 kg"), ("proposed", "5 kg")]:
        assert f'title="{look}">{figure}' in card.text
    assert '"label": "Expected use"' in phone.get(line_url(kitchen)).text


def test_stock_worked_out_from_the_books_looks_estimated(kitchen, phone):
    kitchen.count({kitchen.veg: 4})
    kitchen.waste(kitchen.veg, 1)
    kitchen.plan()
    assert 'title="estimated">3 kg' in phone.open().text


def test_approving_leads_to_the_order_and_a_second_tap_adds_nothing(kitchen, phone):
    kitchen.plan()
    card = phone.open()

    phone.approve(card)
    approved = phone.approve(card)

    assert [order.status for order in kitchen.branch.orders.all()] == [Status.APPROVED]
    assert "Approved, not sent" in text(approved)
    assert 'href="/orders/1/"' in approved.text
    assert "Approve S$" not in text(approved)


def test_the_outlook_is_totalled_apart_until_it_is_ticked(week, phone_of):
    phone = phone_of(week.manager)
    card = phone.open()
    assert "Approve S$24.00" in text(card)
    assert "These may still change. S$10.00" in text(card)
    outlook = phone.unfold(card, "outlook")
    assert "Left until Thu 5 Mar itself, this order also pays an emergency fee of S$4.00" in text(outlook)

    choose = html.unescape(re.search(r'hx-get="([^"]*choose[^"]*)"', outlook.text)[1])
    button = phone.get(f"{choose}&early={field(outlook, 'early')[0]}")
    assert "Approve S$34.00" in text(button)
    phone.approve(button)

    assert sum(order.total for order in week.branch.orders.all()) == 34


def test_a_superseded_version_gets_409_and_the_new_card(kitchen, phone):
    kitchen.plan()
    card = phone.open()
    kitchen.count({kitchen.veg: 4})
    kitchen.assess()

    answer = phone.approve(card)

    assert answer.status_code == 409
    assert "Nothing was approved. Version 2 has replaced version 1" in text(answer)
    assert "Vegetables: 10 → 6 × 1 kg" in text(answer)
    assert "Counted Vegetables 4 kg" in text(answer)
    assert not kitchen.branch.orders.exists()


def test_a_stale_version_gets_409_and_its_successor_follows_by_itself(kitchen, phone):
    kitchen.plan()
    card = phone.open()
    kitchen.count({kitchen.veg: 4})

    answer = phone.approve(card)
    assert answer.status_code == 409
    assert "Working out the new plan" in text(answer)
    assert "Approve S$" not in text(answer)

    kitchen.assess()
    fresh = phone.poll(answer)
    assert fresh["HX-Retarget"] == "#live"
    assert "Nothing was approved. This is the new version." in text(fresh)
    assert "Approve S$12.00" in text(fresh)


def test_a_version_awaiting_a_decision_is_never_replaced_unasked(kitchen, phone):
    kitchen.plan()
    card = phone.open()
    assert phone.poll(card).status_code == 204

    kitchen.count({kitchen.veg: 4})
    checking = phone.poll(card)
    assert "Checking the plan" in text(checking)
    assert "every 100ms" in checking.text

    kitchen.assess()
    strip = phone.poll(checking)
    assert "HX-Retarget" not in strip
    assert "Version 2 has replaced the one below" in text(strip)
    assert "10 → 6" in text(strip)
    assert "Approve" not in text(strip)
    assert phone.poll(strip).status_code == 204


def test_an_open_card_reads_no_stock_until_a_change_has_been_checked(kitchen, phone):
    kitchen.plan()
    card = phone.open()
    kitchen.count({kitchen.veg: 0.1})

    with CaptureQueriesContext(connection) as queries:
        checking = phone.poll(card)
    assert "Checking the plan" in text(checking)
    assert not [query for query in queries if "ledger_" in query["sql"]]


def test_someone_who_cannot_approve_sees_the_new_version_at_once(kitchen, phone_of):
    kitchen.plan()
    phone = phone_of(kitchen.staff)
    card = phone.open()
    assert "Approve" not in text(card)
    kitchen.count({kitchen.veg: 4})
    kitchen.assess()

    assert "6 × 1 kg. 4 kg in stock." in text(phone.poll(card))
    assert phone.post("/plan/versions/2/approve/", delivery=[kitchen.version.deliveries.get().pk]).status_code == 403


def test_a_harmless_change_says_that_the_plan_stands_and_leaves_the_card_alone(kitchen, phone):
    kitchen.plan()
    card = phone.open()
    kitchen.count({kitchen.veg: 0})
    kitchen.assess()

    status = phone.poll(card)

    assert text(status).strip() == "The plan still stands. Checked at 10:00 against: Counted Vegetables 0 kg"
    assert "HX-Retarget" not in status
    assert phone.approve(card).status_code == 200


def test_rejecting_takes_a_reason(kitchen, phone):
    kitchen.plan()
    assert phone.post("/plan/versions/1/reject/", reason=" ").status_code == 422

    card = phone.post("/plan/versions/1/reject/", reason="<b>Too dear</b>")

    assert "Rejected by manager" in text(card)
    assert "&lt;b&gt;Too dear" in card.text
    assert "Approve S$" not in text(card)
    assert phone.post("/plan/versions/1/reject/", reason="Again").status_code == 409


def test_cutting_a_line_shows_the_dish_that_runs_short_and_can_be_undone(kitchen, phone):
    kitchen.policy(objective="economic")
    kitchen.plan()
    assert phone.post(line_url(kitchen, "packs/"), packs="2.5").status_code == 422

    waiting = phone.post(line_url(kitchen, "packs/?version=1"), packs=7)
    kitchen.assess()
    card = text(phone.poll(waiting))
    assert "7 × 1 kg. None in stock. You use about 10 kg a day, so this lasts to Mon 2 Mar. Set by hand." in card
    assert "Stir-fry on Mon 2 Mar Vegetables: 3 kg short" in card

    waiting = phone.post(f"/plan/edits/{kitchen.branch.line_edits.get().pk}/undo/?version=2")
    kitchen.assess()
    assert "Vegetables: 7 → 10" in text(phone.poll(waiting))


def test_pinning_a_supplier_moves_the_line_until_it_is_unpinned(kitchen, phone):
    market = kitchen.supplier("Market")
    kitchen.offer(market, kitchen.veg, 1, 3)
    kitchen.plan()

    waiting = phone.post(f"/plan/ingredients/{kitchen.veg.pk}/pin/?version=1", supplier=market.pk)
    kitchen.assess()
    card = text(phone.poll(waiting))
    assert "Vegetables only from Market" in card
    assert "S$20.00 → S$30.00" in card

    phone.post(f"/plan/ingredients/{kitchen.veg.pk}/unpin/?version=2")
    kitchen.assess()
    assert "Approve S$20.00" in text(phone.open())


def test_a_new_price_is_a_difference(kitchen, phone):
    kitchen.plan()
    kitchen.edit(kitchen.kilo, pack_price=dec("2.50"))
    kitchen.assess()
    assert "10 × 1 kg at S$2.00 → S$2.50" in text(phone.unfold(phone.open(), "changes"))


def test_a_line_that_was_sent_is_not_called_dropped(week, phone_of):
    week.send(*week.approve())
    week.expect({week.stir_fry: 25}, THU)
    week.assess()

    phone = phone_of(week.manager)

    changes = text(phone.unfold(phone.open(), "changes"))

    assert "The order to Grocer for Mon 2 Mar was sent" in changes
    assert "drops" not in changes


def test_goods_on_order_that_are_no_longer_needed_link_to_their_order(kitchen, phone):
    kitchen.edit(kitchen.veg, shelf_life_days=2)
    kitchen.arrange(kitchen.kilo, 10, MON)
    kitchen.count({kitchen.veg: 30})
    kitchen.plan()

    card = text(phone.open())

    assert "Nothing to buy" in card
    assert "Amend order 1 to Grocer" in card


def test_an_uncounted_ingredient_is_named_and_holds_up_nothing_else(kitchen, phone):
    kitchen.policy(objective="economic")
    kitchen.recipe(kitchen.stir_fry, {kitchen.veg: 0.2, kitchen.ingredient("Ginger"): 0.01})
    kitchen.assess()

    card = text(phone.open())

    assert "Left out of the plan Ginger The stock is unknown. Count it" in card
    assert "Approve S$20.00" in card


def test_plan_now_brings_the_first_plan_without_a_reload(kitchen, phone):
    waiting = phone.post("/plan/now/")
    assert "Working out the first plan" in text(waiting)
    kitchen.assess()
    assert "Approve S$20.00" in text(phone.poll(waiting))


def test_an_escalation_names_its_remedy_and_offers_no_stale_approval(kitchen, phone):
    kitchen.plan()
    kitchen.edit(kitchen.grocer, approved=False)
    kitchen.assess()

    card = text(phone.open())

    assert "No plan could be made" in card
    assert "Buy it elsewhere and record the purchase" in card
    assert "Approve S$" not in card
    assert "awaits approval" not in text(phone.open("/"))


def test_a_failure_is_owned_and_says_nothing_of_stock(kitchen, phone, monkeypatch):
    monkeypatch.setattr(worker, "assess", lambda case: 1 / 0)
    run = worker.assess_branch(kitchen.branch.pk)

    for url in ("/", "/plan/", f"/plan/assessments/{run.pk}/"):
        assert "a fault of ours, and says nothing about your stock" in text(phone.open(url))


def test_another_branch_sees_none_of_it(kitchen, phone_of):
    kitchen.plan()
    other = Kitchen("Elsewhere", owner=kitchen.owner)
    outsider, run = phone_of(other.manager), kitchen.version.assessment_id

    for url in (line_url(kitchen), "/plan/versions/1/", f"/plan/assessments/{run}/snapshot.json"):
        assert outsider.get(url).status_code == 404
    assert outsider.post(line_url(kitchen, "packs/"), packs=1).status_code == 404


@pytest.mark.parametrize("url", ["/", "/plan/", "/plan/versions/{}/"])
def test_more_lines_take_no_more_queries(kitchen, phone, url):
    def queries(more):
        goods = [kitchen.ingredient(f"Spice {more}.{n}") for n in range(more)]
        for item in goods:
            kitchen.offer(kitchen.supplier(f"{item} Ltd"), item, 1, 1)
        kitchen.expect({kitchen.dish(f"Curry {more}", dict.fromkeys(goods, 0.1)): 10}, MON)
        kitchen.count(dict.fromkeys(goods, 0))
        number = kitchen.plan().number
        with CaptureQueriesContext(connection) as captured:
            phone.open(url.format(number))
        return len(captured)

    kitchen.plan()
    # With fewer, the snapshot has no field long enough to be stored apart, which saves a query.
    assert queries(8) == queries(9)


def test_one_plan_mixes_recipes_par_levels_usage_and_preps_and_each_line_says_which(client, db):
    kitchen = StirFry(objective="economic")
    tahini, oil, tomatoes = (kitchen.ingredient(name, shelf_life_days=90) for name in ("Tahini", "Oil", "Tomatoes"))
    sauce = kitchen.prep("Sauce", {tomatoes: 5}, makes=4, stocked=True)
    kitchen.recipe(kitchen.stir_fry, {kitchen.veg: 0.2, sauce: 0.1})
    for item, size in ((tahini, 6), (oil, 1), (tomatoes, 5)):
        kitchen.offer(kitchen.grocer, item, size, 5)
    kitchen.buy_by("par", tahini, 2, 5)
    kitchen.buy_by("usage", oil)
    kitchen.count({oil: 4}, at=kitchen.at(MON - timedelta(days=2), "09:00"))
    kitchen.count({tahini: 1, oil: 0, tomatoes: 0, sauce: 0})
    kitchen.plan()
    client.force_login(kitchen.manager)
    words = text(client.get("/plan/"))
    assert (
        "1 × 6 kg. 1 kg in stock. Its par level is 2 kg to 5 kg. Over that: 2 kg to fill the pack. "
        "It takes stock to 7 kg, past its maximum."
    ) in words
    assert "2 × 5 kg. None in stock. You use" in words
    assert "Counts show about 2 kg a day" in words
    assert "2 batches" in words


def test_a_gap_that_the_outlook_leaves_by_choice_is_no_alarm_until_it_must_be_decided(db, phone_of):
    kitchen = StirFry(objective="economic", days=2, in_stock=10)
    kitchen.expect({kitchen.stir_fry: 2}, TUE)
    kitchen.edit(kitchen.grocer, delivery_fee=dec(100))
    phone = phone_of(kitchen.manager)

    kitchen.plan()
    assert [short.day for short in kitchen.version.assessment.result.candidate.shortfalls] == [TUE]
    assert "Runs short" not in text(phone.open())

    kitchen.set_clock(MON, "15:30")
    kitchen.plan()
    assert "Covering it would cost more than it earns" in text(phone.open())


def test_an_edit_is_not_explained_by_the_old_plan_breaking_it(kitchen, phone):
    kitchen.policy(objective="economic")
    kitchen.plan()
    phone.post(line_url(kitchen, "packs/"), packs=0)
    kitchen.assess()
    card = text(phone.open())
    assert "Drop 10 × 1 kg Vegetables from Grocer on Mon 2 Mar" in card
    assert "as the manager set it" not in card


def test_a_line_that_is_all_safety_stock_is_not_put_down_to_the_expected_need(db, phone_of):
    kitchen = Kitchen(objective="economic", days=1)
    veg = kitchen.ingredient("Vegetables")
    dish = kitchen.dish("Stir-fry", {veg: 0.2})
    kitchen.offer(kitchen.supplier("Grocer"), veg, 1, 2)
    for back in range(1, 21):
        kitchen.sell(MON - timedelta(days=back), {dish: 30 + 40 * (back % 2)})
    kitchen.count({veg: 13})
    kitchen.plan()
    assert re.search(
        r"You need none by Mon 2 Mar. It is \d+ kg in case it is busy.", text(phone_of(kitchen.manager).open())
    )


def test_a_gap_left_by_a_dropped_line_says_so_and_offers_to_record_a_purchase(kitchen, phone):
    kitchen.policy(objective="economic")
    kitchen.plan()
    phone.post(line_url(kitchen, "packs/"), packs=0)
    kitchen.assess()
    assert '<a href="/orders/arrange/">Record a purchase</a>' in phone.open().text
    assert "Short of Vegetables. Its delivery was set by hand." in text(phone.open("/"))
