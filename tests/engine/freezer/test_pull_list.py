from datetime import timedelta
from decimal import Decimal

from engine.freezer.pull_list import Thawing, pull_list
from tests.engine.kitchens import MON, THU, TUE, WED, changed, coming, ingredient, kitchen, lot, trading

OVERNIGHT = Thawing(days=1, life=3)


def frozen(quantity, of="veg"):
    return lot(quantity, of, usable_from=TUE, frozen=True)


def pull(snapshot, thawing=OVERNIGHT, of="veg", tonight=MON):
    [line] = pull_list(snapshot, tonight, {of: thawing})
    return line


def test_it_is_what_tomorrow_lacks_after_today_has_had_its_share_and_the_van_has_come():
    line = pull(kitchen((10, 10, 10), lots=[lot(13), frozen(50)], commitments=[coming(2, TUE)]))
    assert (line.quantity, line.needed, line.covered, line.ready, line.until) == (5, 10, 5, TUE, TUE)


def test_fresh_stock_that_passes_its_date_tonight_covers_nothing():
    assert pull(kitchen((1, 10), lots=[lot(30, use_by=MON), frozen(50)])).quantity == 10


def test_a_slow_thaw_is_for_a_later_day_and_allows_for_what_is_thawing_already():
    line = pull(kitchen((0, 10, 20, 30), lots=[lot(14, usable_from=TUE), frozen(50)]), Thawing(days=2, life=3))
    assert (line.quantity, line.ready, line.until) == (16, WED, WED)


def test_nobody_pulls_on_a_closed_day_so_the_night_before_covers_the_day_after():
    snapshot = kitchen((0, 0, 10, 10), closed=[TUE], lots=[frozen(50)])
    assert (pull(snapshot).quantity, pull(snapshot).until) == (10, WED)
    assert pull(snapshot, Thawing(days=1, life=1)).quantity == 0


def test_once_the_days_sales_are_in_it_is_still_for_tomorrow():
    assert pull(kitchen((10, 30), start=TUE, lots=[lot(4), frozen(50)])).quantity == 6


def test_it_takes_no_more_than_there_is_and_leaves_no_scrap():
    for held in ("4.3", "10.4"):
        line = pull(kitchen((0, 10), lots=[frozen(held)]))
        assert (line.quantity, line.is_all) == (Decimal(held), True)


def test_with_uncertain_sales_it_allows_for_a_busy_day_the_more_so_if_it_keeps():
    snapshot = trading(lots=[frozen(200)])
    one_day, three_days = (pull(snapshot, Thawing(days=1, life=life)) for life in (1, 3))
    assert one_day.needed < one_day.quantity < three_days.quantity < 2 * one_day.needed
    pulled = lot(three_days.quantity, usable_from=TUE, use_by=THU)
    assert pull(changed(snapshot, lots=[frozen(170), pulled])).quantity == 0


def braising(need, **fields):
    braise = ingredient("braise", life=1) | {"batch": {"makes": 5, "recipe": {"pork": 8}}}
    return kitchen({"braise": need}, ingredients=[braise, ingredient("pork")], offers=[], **fields)


def test_it_includes_what_tomorrows_batches_take():
    assert pull(braising((0, 10), lots=[frozen(50, "pork")]), of="pork").quantity == 16


def test_a_frozen_prep_is_pulled_for_the_dishes_that_take_it():
    assert pull(braising((0, 10), lots=[frozen(30, "braise")]), of="braise").quantity == 10


def test_an_item_kept_by_par_level_is_pulled_for_its_dishes():
    items = [ingredient() | {"par": {"minimum": 10}}]
    assert pull(kitchen((0, 6), ingredients=items, lots=[frozen(30)])).quantity == 6


def test_unknown_stock_or_use_is_named_and_not_taken_for_nothing():
    assert pull(kitchen((5, 5), lots=[lot(None)])).unknown == "stock"
    assert pull(kitchen((5, 5), demand={MON + timedelta(days=9): {}}, lots=[frozen(9)])).unknown == "demand"
