import json
from decimal import Decimal

import pytest

from engine.planner import plan
from engine.reading import SnapshotError, read_snapshot
from tests.engine.kitchens import coming, ingredient, kitchen, lot, offer, supplier

GOOD = kitchen().model_dump(mode="json")


def written(**fields):
    return json.dumps(GOOD | fields, default=str)


def test_a_snapshot_survives_being_written_and_read():
    assert read_snapshot(kitchen().model_dump_json()) == kitchen()


@pytest.mark.parametrize("number", ["0.1", '"0.1"', "4.35", "0.30000000000000000001", "1e-3"])
def test_numbers_are_read_as_exact_decimals(number):
    snapshot = read_snapshot(written(lots=[lot("?")]).replace('"?"', number))
    assert snapshot.lots[0].quantity == Decimal(number.strip('"'))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_with_a_byte_order_mark_is_read(encoding):
    assert read_snapshot(written().encode(encoding)) == kitchen()


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "snapshot: is not valid JSON"),
        (written()[:-9], "snapshot: is not valid JSON"),
        ("[]", "snapshot: should be an object"),
        ('{"name": "crème"}'.encode("latin-1"), "snapshot: is not UTF-8 text"),
        ("{}", "now: is required"),
        (written(colour="red"), "colour: is not a field"),
        (written(days=0), "days: should be greater than or equal to 1"),
        (written(days=True), "days: should be a whole number"),
        (written(start=0), "start: should be written like"),
        (written(start="9999-12-31"), "start: the year must be"),
        (written(now="2027-06-07T10:00Z"), "now: should not have timezone"),
        (written(next_run="2027-06-06T10:00"), "next_run: is before now"),
        (written(sales={"yesterday": {}}), "sales.yesterday: should be a valid date"),
        (written(sales={"2027-06-01": {"veg dish": -1}}), "sales.2027-06-01.veg dish: should be greater"),
        (written(lots=[lot("NaN")]), "lots[0].quantity: should be a finite number"),
        (written(lots=[lot("2,5")]), "lots[0].quantity: should be a number"),
        (written(lots=[lot(1, "fish")]), "lots[0].ingredient: there is no ingredient 'fish'"),
        (written(commitments=[coming(1, "2027-06-07", supplier="x")]), "commitments[0].supplier: there is no supplier"),
        (written(ingredients=[ingredient(), ingredient()]), "ingredients[1].id: 'veg' is used twice"),
        (
            written(dishes=[{"id": "veg dish", "recipe": {"fish": 1}}]),
            "dishes[0].recipe: there is no ingredient 'fish'",
        ),
        (written(demand={"2027-06-07": {"soup": 1}}), "demand.2027-06-07: there is no dish 'soup'"),
        (written(offers=[offer("farm")]), "offers[0].supplier: there is no supplier 'farm'"),
        (written(offers=[offer(size=0)]), "offers[0].pack_size: should be greater than 0"),
        (written(offers=[offer(size="1e-999")]), "offers[0].pack_size: is too small"),
        (written(offers=[offer(min_packs=3, max_packs=2)]), "offers[0].max_packs: is below min_packs"),
        (written(suppliers=[supplier(cutoff="15:00Z")]), "suppliers[0].cutoff: is local time"),
        (written(pins={"veg": "farm"}), "pins: there is no supplier 'farm'"),
    ],
    ids=lambda value: value if len(value) < 70 else "",
)
def test_a_malformed_snapshot_names_the_field_and_the_fault(text, error):
    with pytest.raises(SnapshotError) as raised:
        read_snapshot(text)
    assert str(raised.value).startswith(error)


@pytest.mark.parametrize(
    ("dish", "error"), [({}, "price: soup needs a price"), ({"recipe": {"leek": 1}}, "recipe: there is no ingredient")]
)
def test_enough_for_a_forecast_is_not_enough_for_a_plan(dish, error):
    text = json.dumps({"now": GOOD["now"], "start": GOOD["start"], "days": 1, "dishes": [{"id": "soup"} | dish]})
    snapshot = read_snapshot(text)
    with pytest.raises(SnapshotError, match=error):
        plan(snapshot)
