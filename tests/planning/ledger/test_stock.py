from datetime import timedelta

import pytest

from planning.branches.errors import ConflictError, NotAllowedError, RefusedError
from planning.ledger.journal import Item
from planning.ledger.services.retractions import retract
from planning.ledger.services.stock import record_correction, record_count, record_waste
from tests.kitchen import FRI, MON, SAT, SUN, THU, TUE, WED, StirFry, dec, key

pytestmark = pytest.mark.django_db
WEEK = timedelta(days=7)


@pytest.fixture
def kitchen():
    return StirFry(in_stock=3)


def lots(kitchen):
    return [(lot.quantity, lot.use_by, lot.date_estimated) for lot in kitchen.stock(kitchen.veg).lots]


def test_an_item_never_counted_is_unknown_whatever_was_delivered(kitchen):
    rice = kitchen.ingredient("Rice")
    kitchen.deliver(kitchen.offer(kitchen.grocer, rice, 5, 7), 1)
    assert kitchen.stock(rice).quantity is None


def test_a_late_entry_dated_before_a_count_changes_the_variance_and_not_the_stock(kitchen):
    kitchen.set_clock(TUE + WEEK, "09:00")
    kitchen.count({kitchen.veg: 11}, at=kitchen.at(SUN, "23:00"))
    kitchen.sell(MON + WEEK, {kitchen.stir_fry: 10})
    assert kitchen.stock(kitchen.veg).counts[-1].variance == 8
    kitchen.deliver(kitchen.kilo, 10, at=kitchen.at(SAT, "08:00"))
    stock = kitchen.stock(kitchen.veg)
    assert (stock.quantity, stock.counts[-1].variance, stock.estimated) == (9, -2, True)


def test_a_count_is_spread_over_the_newest_lots(kitchen):
    kitchen.count({kitchen.veg: 0})
    kitchen.deliver(kitchen.kilo, 4, use_by=WED)
    kitchen.deliver(kitchen.kilo, 5, use_by=FRI)
    kitchen.count({kitchen.veg: 6})
    assert lots(kitchen) == [(1, WED, False), (5, FRI, False)]


def test_stock_with_no_known_date_is_labelled_and_gets_no_younger_by_being_counted(kitchen):
    assert lots(kitchen) == [(3, THU, True)]
    kitchen.set_clock(WED, "09:00")
    kitchen.count({kitchen.veg: 2})
    assert lots(kitchen) == [(2, THU, True)]


def test_a_count_does_not_bring_back_food_past_its_printed_date(kitchen):
    kitchen.count({kitchen.veg: 0})
    kitchen.deliver(kitchen.kilo, 4, use_by=MON)
    kitchen.set_clock(TUE, "09:00")
    kitchen.count({kitchen.veg: 4})
    assert lots(kitchen) == [(4, MON, False)]


def test_sales_use_the_lot_that_expires_first(kitchen):
    kitchen.deliver(kitchen.kilo, 4, use_by=TUE)
    kitchen.set_clock(MON, "23:00")
    kitchen.sell(MON, {kitchen.stir_fry: 25})
    assert lots(kitchen) == [(2, THU, True)]


def test_selling_more_than_the_books_hold_is_accepted_and_shows_below_zero(kitchen):
    kitchen.set_clock(MON, "23:00")
    kitchen.sell(MON, {kitchen.stir_fry: 25})
    assert (kitchen.stock(kitchen.veg).quantity, lots(kitchen)) == (-2, [])
    kitchen.count({kitchen.veg: 1})
    assert kitchen.stock(kitchen.veg).quantity == 1


def test_editing_a_recipe_leaves_the_past_alone(kitchen):
    kitchen.set_clock(TUE, "09:00")
    kitchen.recipe(kitchen.stir_fry, {kitchen.veg: 0.1})
    kitchen.set_clock(WED, "09:00")
    kitchen.sell(MON, {kitchen.stir_fry: 5})
    kitchen.sell(TUE, {kitchen.stir_fry: 5})
    assert kitchen.stock(kitchen.veg).quantity == dec("1.5")


def test_a_correction_needs_a_reason_and_may_go_either_way(kitchen):
    with pytest.raises(RefusedError, match="Say why"):
        record_correction(**kitchen.as_staff, items=[Item(kitchen.veg, dec(1))], note="", key=key())
    for change in (2, -0.5):
        record_correction(**kitchen.as_staff, items=[Item(kitchen.veg, dec(change))], note="Found.", key=key())
    assert kitchen.stock(kitchen.veg).quantity == dec("4.5")


def test_a_repeated_request_records_one_fact_and_a_reused_key_is_refused(kitchen):
    def waste(quantity):
        return record_waste(**kitchen.as_staff, items=[Item(kitchen.veg, dec(quantity))], key="tap")

    first, revision = waste(1), kitchen.branch.revision
    assert (waste(1), kitchen.branch.revision, kitchen.stock(kitchen.veg).quantity) == (first, revision, 2)
    with pytest.raises(ConflictError, match="other figures"):
        waste(2)


@pytest.mark.parametrize("quantity", ["-1", "NaN", "Infinity", "1e9"])
def test_an_impossible_quantity_is_refused_by_name_and_nothing_is_kept(kitchen, quantity):
    rice, facts = kitchen.ingredient("Rice"), kitchen.branch.facts.count()
    with pytest.raises(RefusedError, match="Vegetables"):
        kitchen.count({rice: 1, kitchen.veg: quantity})
    assert kitchen.branch.facts.count() == facts


def test_a_count_cannot_be_dated_in_the_future(kitchen):
    with pytest.raises(RefusedError, match="still to come"):
        kitchen.count({kitchen.veg: 1}, at=kitchen.at(MON, "18:00"))


def test_an_auditor_records_nothing(kitchen):
    with pytest.raises(NotAllowedError):
        record_count(actor=kitchen.auditor, branch=kitchen.branch, items=[Item(kitchen.veg, dec(1))], key=key())


def test_a_fact_taken_back_stays_in_the_ledger_and_stops_counting(kitchen):
    typo = kitchen.count({kitchen.veg: 300})
    for _ in range(2):
        retract(**kitchen.as_staff, facts=[typo], note="A slip of the thumb.")
    assert kitchen.stock(kitchen.veg).quantity == 3
    assert kitchen.branch.facts.filter(kind__in=["count", "retraction"]).count() == 3


def test_staff_cannot_take_back_someone_elses_entry(kitchen):
    with pytest.raises(NotAllowedError):
        retract(**kitchen.as_staff, facts=[kitchen.branch.facts.get(kind="booking")], note="Not mine.")


def test_usage_is_learned_between_counts_and_comes_off_the_days_since(kitchen):
    oil = kitchen.ingredient("Oil", "L", shelf_life_days=90)
    kitchen.buy_by("usage", oil)
    kitchen.count({oil: 10})
    assert kitchen.stock(oil).daily_usage is None
    kitchen.set_clock(THU, "09:00")
    kitchen.deliver(kitchen.offer(kitchen.grocer, oil, 5, 20), 1)
    kitchen.waste(oil, 1)
    kitchen.count({oil: 8})
    kitchen.set_clock(SAT, "09:00")
    stock = kitchen.stock(oil)
    assert (stock.daily_usage, stock.quantity, stock.estimated) == (2, 4, True)
