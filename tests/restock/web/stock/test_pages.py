import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from planning.ledger.models import FactKind, Transfer
from planning.ledger.trade import Trade
from tests.kitchen import MON, TUE, WED, Kitchen, dec, key


def words(response):
    return " ".join(strip_tags(response.text).split())


def sync(client, *typed):
    body = [entry.model_dump() for entry in typed]
    return client.post("/stock/count/sync/", body, content_type="application/json", headers={"HX-Request": "true"})


def undo(client, page):
    return client.post(re.search(r"/stock/entries/\d+/undo/", page.text)[0], follow=True)


def test_counted_estimated_unknown_and_ordered_are_told_apart(k, cook):
    k.waste(k.basil, 0.1)
    k.arrange(k.butter.offers.get(), 2, WED)
    k.prep("Herb butter", {k.butter: 1}, makes=1)
    page = words(cook.get("/stock/"))
    assert "Butter Use by Thu 5 Mar (estimated) 7 kg counted 10 kg committed Wed 4 Mar" in page
    assert "0.5 kg estimated" in page
    assert "Flour Never counted Unknown" in page
    assert "Herb butter" not in page


def test_selling_more_than_the_books_hold_asks_for_a_count(k, cook):
    """Kitchen case 13."""
    pasta = k.dish("Pasta", {k.basil: 0.01})
    k.set_clock(TUE, "10:00")
    k.sell(MON, {pasta: 100})
    assert "Basil Below zero: count it -0.4 kg" in words(cook.get("/stock/"))
    item = words(cook.get(f"/stock/items/{k.basil.pk}/"))
    assert "Count it to put the books right" in item
    assert "Used by salesMon 2 Mar, 22:00 · From the recipes -1 kg" in item


def test_past_date_stock_is_thrown_away_in_one_tap_and_only_once(k, cook):
    k.deliver(k.basil.offers.get(), 2, use_by=MON)
    k.set_clock(TUE, "10:00")
    assert "Past its date" in words(cook.get("/stock/"))
    tap = f"/stock/waste/{k.basil.pk}/past-date/"
    assert [cook.post(tap, {"key": name}).status_code for name in ("mine", "mine", "theirs")] == [302, 302, 409]
    assert k.stock(k.basil).quantity == dec("0.6")


def test_waste_takes_three_taps_and_can_be_undone(k, cook):
    page = cook.get(f"/stock/waste/{k.butter.pk}/")
    assert "0.25 kg 1 block" in words(page)
    taps = {"tapped": "0.25", "reason": "Spoiled"}
    cook.submit(page, taps)
    listing = cook.submit(page, taps)
    assert k.stock(k.butter).quantity == dec("6.75")
    assert "Most likely Butter" in words(listing)
    undo(cook, listing)
    assert k.stock(k.butter).quantity == 7


@pytest.mark.parametrize(("typed", "said"), [("", "Tap or type how much"), ("2 tubs", "How many kg of Butter")])
def test_waste_without_a_readable_quantity_saves_nothing(k, cook, typed, said):
    page = cook.submit(f"/stock/waste/{k.butter.pk}/", {"typed": typed, "reason": "Spoiled"})
    assert (page.status_code, said in words(page), k.stock(k.butter).quantity) == (422, True, 7)


def test_a_dish_is_sold_out_with_one_button(k, cook):
    pasta = k.dish("Pasta", {k.basil: 0.01})
    page = cook.post(f"/stock/sold-out/{pasta.pk}/", {"key": key()}, follow=True)
    assert Trade.load(k.branch).on(MON).sold_out == {pasta.pk}
    assert "Sold out: Pasta" in words(undo(cook, page))
    assert not Trade.load(k.branch).on(MON).sold_out


def test_a_batch_uses_its_ingredients_and_adds_what_it_came_to(k, cook):
    pesto = k.prep("Pesto", {k.basil: 0.2}, makes=1, stocked=True)
    passing = k.prep("Herb butter", {k.butter: 1}, makes=1)
    k.count({pesto: 0})
    page = cook.submit(f"/stock/batches/{pesto.pk}/", {"batches": "2", "made": "1800 g"})
    assert (k.stock(pesto).quantity, k.stock(k.basil).quantity) == (dec("1.8"), dec("0.2"))
    assert "staff made 1.8 kg at 10:00" in words(page)
    assert cook.get(f"/stock/batches/{passing.pk}/").status_code == 404


def test_the_sheet_answers_with_totals_and_what_a_colleague_has_recorded(k, cook):
    k.type(k.line, k.butter, "400 g")
    answer = sync(cook, k.typed(k.walk_in, k.butter, "1 case, 3 blocks")).json()
    place = f"{k.walk_in.pk}-{k.butter.pk}"
    assert (answer["figures"][place]["amount"], answer["figures"][place]["whole"]) == ("5.75 kg", "6.15 kg in all.")

    result = cook.post("/stock/count/finish/", {"key": key()}, follow=True)
    assert "Counted 6.15 kg; the books said 7 kg −S$10.20" in words(result)
    assert sync(cook).json()["recorded"][place]["text"] == "1 case, 3 blocks"
    assert "Nothing is ready to record" in words(cook.post("/stock/count/finish/", {"key": key()}, follow=True))


@pytest.mark.parametrize("body", ["", "{}", '[{"key": "k", "area": null, "ingredient": 1, "text": "1", "age": NaN}]'])
def test_a_damaged_message_saves_nothing(k, cook, body):
    assert cook.post("/stock/count/sync/", body, content_type="application/json").status_code == 422
    assert not k.branch.figures.exists()


def test_only_a_manager_answers_a_missing_conversion(k, cook, person):
    k.type(None, k.flour, "2 litres")
    [figure] = sync(cook).json()["figures"].values()
    url, answer = f"/stock/count/units/{k.flour.pk}/", {"name": figure["unit"], "quantity": "0,6"}
    assert cook.post(url, answer).status_code == 403
    assert person(k.manager).post(url, answer | {"quantity": "0"}).status_code == 422
    assert person(k.manager).post(url, answer).status_code == 204
    assert sync(cook).json()["figures"][f"0-{k.flour.pk}"]["amount"] == "1.2 kg"


def test_the_printed_sheet_has_the_shelves_and_units_but_not_the_books(k, cook):
    page = words(cook.get("/stock/count/print/"))
    assert "Thyme kg, g Butter case (5 kg), kg, block (0.25 kg), g Basil" in page
    assert "7 kg" not in page


def test_a_transfer_is_sent_and_received_short_and_outsiders_see_nothing(k, cook, person):
    harbour, hill = (Kitchen(name, owner=k.owner) for name in ("Harbour", "Hill"))
    harbour.count({k.butter: 0})
    to, field = {"destination": harbour.branch.pk}, f"item-{k.butter.pk}"
    refused = cook.submit("/stock/transfers/new/", to | {field: "2 cases"})
    assert "Only 7 kg of Butter is on the books" in words(refused)
    assert "In transit" in words(cook.submit(refused, {field: "1 case"}))

    transfer, theirs = Transfer.objects.get(), person(harbour.staff)
    url, line = f"/stock/transfers/{transfer.pk}/", f"line-{transfer.sent.stock_lines.get().pk}"
    assert person(hill.staff).get(url).status_code == 404
    assert "1 transfer is on the way here" in words(theirs.get("/stock/"))
    assert theirs.submit(url, {line: ""}).status_code == 422
    assert "S$6.00 lost on the way" in words(theirs.submit(url, {line: "4.5"}))
    assert (k.stock(k.butter).quantity, harbour.stock(k.butter).quantity) == (2, 4.5)


def test_an_auditor_reads_and_cannot_record(k, person):
    auditor = person(k.auditor)
    assert "/stock/waste/" not in auditor.get("/stock/").text
    assert {auditor.get(f"/stock/{page}/").status_code for page in ("count", "waste", "transfers/new")} == {403}
    assert auditor.post(f"/stock/entries/{k.waste(k.basil, 0.1).pk}/undo/").status_code == 403


def test_more_items_take_no_more_queries(k, cook):
    other = Kitchen("Harbour", owner=k.owner)

    def queries_with(more):
        items = [k.ingredient(key()) for _ in range(more)]
        area = k.area(key(), *items)
        for item in items:
            k.arrange(k.offer(k.grocer, item, 1, 2, pack_name="bag"), 1, WED)
            k.waste(item, 1)
        with CaptureQueriesContext(connection) as queries:
            sync(cook, *(k.typed(area, item, "2 bags") for item in items))
            for page in ("", "count/", "count/print/", "waste/", "batches/"):
                assert cook.get(f"/stock/{page}").status_code == 200
            cook.post("/stock/count/finish/", {"key": key()}, follow=True)
            sending = {f"item-{item.pk}": "1" for item in items} | {"destination": other.branch.pk}
            assert "In transit" in words(cook.submit("/stock/transfers/new/", sending))
        assert k.branch.facts.filter(kind=FactKind.COUNT, stock_lines__ingredient__in=items).count() == more
        return len(queries)

    assert queries_with(2) == queries_with(12)
