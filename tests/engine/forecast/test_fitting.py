import numpy as np
import pytest

from engine.forecast import forecast_answer, forecast_demand
from tests.engine.forecast.sales import WEEK, day, snapshot, steady, trading


def means(sales, dishes=None, **fields):
    return forecast_demand(snapshot(sales, dishes, **fields)).mean


def test_saturday_is_busier_than_monday():
    assert means(trading(laksa=60, satay=30))[:, 0] == pytest.approx(60 * WEEK, rel=0.1)


def test_a_slow_seller_borrows_the_weekdays_of_the_restaurant():
    crab = means(trading(56, laksa=80, satay=60, rice=70, crab=0.5))[:, 3]
    assert crab / crab.mean() == pytest.approx(WEEK, rel=0.25)


def test_the_sunday_roast_keeps_its_own_weekday():
    sales = trading(laksa=40, satay=30)
    for when, sold in sales.items():
        sold["roast"] = 30 * (when.weekday() == 6)
    roast = means(sales)[:, 2]
    assert roast[6] == pytest.approx(30, rel=0.15)
    assert roast[:6].max() < 0.5


@pytest.mark.parametrize("factor", [0.5, 2])
def test_a_change_in_all_trade_is_followed_within_ten_days(factor):
    sales = trading(laksa=60, satay=30) | trading(10, seed=1, laksa=60 * factor, satay=30 * factor)
    assert means(sales).mean(axis=0) == pytest.approx([60 * factor, 30 * factor], rel=0.2)


def test_a_dish_that_stopped_selling_fades_and_the_others_stay():
    sales = trading(laksa=60, rice=40, satay=200) | trading(28, seed=1, laksa=60, rice=40)
    laksa, _, satay = means(sales).mean(axis=0)
    assert satay < 4
    assert laksa == pytest.approx(60, rel=0.1)


def test_a_dish_that_started_three_days_ago_is_not_dragged_down_by_its_absence():
    sales = trading(laksa=60) | trading(3, seed=1, laksa=60, satay=30)
    assert means(sales).mean(axis=0) == pytest.approx([60, 30], rel=0.2)


def test_a_seasonal_dish_comes_back_at_its_old_level():
    sales = trading(200, laksa=60, soup=20) | trading(100, laksa=60) | trading(4, laksa=60, soup=20)
    assert means(sales)[:, 1].mean() == pytest.approx(20, rel=0.2)


def test_a_monthly_platter_is_not_taken_for_a_daily_one():
    sales = trading(laksa=60)
    for k in (-121, -91, -61, -31, -1):
        sales[day(k)]["platter"] = 30
    assert means(sales)[:, 1].mean() < 4


def test_a_season_seen_twice_is_expected_again():
    flat = trading(750, laksa=100)
    seasonal = {when: {"laksa": sold["laksa"] * (1.5 if when.month == 3 else 1)} for when, sold in flat.items()}
    assert means(seasonal, days=21)[7:].sum() > 1.1 * means(flat, days=21)[7:].sum()


@pytest.mark.parametrize("history", [10, 140])
@pytest.mark.parametrize("spiked", [["laksa"], ["laksa", "satay"]])
def test_a_fifty_fold_spike_yesterday_barely_moves_next_week(history, spiked):
    sales = trading(history, laksa=40, satay=30)
    before = means(sales).sum(axis=0)
    for dish in spiked:
        sales[day(-1)][dish] *= 50
    assert means(sales).sum(axis=0) == pytest.approx(before, rel=0.15 if history > 28 else 0.6)


def test_a_long_closure_is_not_a_run_of_zeros():
    sales = {when: sold for when, sold in trading(300, laksa=40).items() if when < day(-180)}
    stale, fresh = forecast_demand(snapshot(sales)), forecast_demand(snapshot(trading(120, laksa=40)))
    assert stale.mean.mean() == pytest.approx(40, rel=0.1)
    assert stale.quantiles([0.95]).sum() > fresh.quantiles([0.95]).sum()


def test_sales_that_are_not_the_past_of_this_menu_are_ignored():
    sales = trading(laksa=40)
    noisy = {when: sold | {"retired": 99} for when, sold in sales.items()} | {day(0): {"laksa": 500}, day(3): {}}
    assert np.array_equal(means(noisy, ["laksa"]), means(sales))


def test_sold_out_days_count_as_lower_bounds():
    wanted = trading(laksa=40, satay=30, rice=50)
    sales = {when: sold | {"laksa": min(sold["laksa"], 42)} for when, sold in wanted.items()}
    sold_out = {when: ["laksa"] for when, sold in wanted.items() if sold["laksa"] > 42}
    truth = means(wanted)[:, 0].sum()
    assert means(sales)[:, 0].sum() < 0.9 * truth
    assert means(sales, sold_out=sold_out)[:, 0].sum() == pytest.approx(truth, rel=0.06)


def test_a_week_without_stock_does_not_kill_a_dish():
    sales = trading(laksa=40, satay=30) | trading(8, laksa=0, satay=30)
    sold_out = {day(k): ["laksa"] for k in range(-8, 0)}
    assert means(sales, sold_out=sold_out)[:, 0].mean() == pytest.approx(40, rel=0.12)


def test_no_history_is_unknown_and_never_zero():
    answer = forecast_answer(snapshot({}, ["laksa"], closed=[day(1)]))["forecast"]
    assert answer[str(day(0))]["laksa"] == dict.fromkeys(["mean", "p50", "p80", "p90", "p95"])
    assert answer[str(day(1))]["laksa"]["p95"] == 0


def test_one_day_of_history_gives_that_level_with_a_wide_band():
    forecast = forecast_demand(snapshot(steady(1, laksa=40)))
    assert forecast.mean == pytest.approx(40, rel=0.05)
    assert forecast.quantiles([0.95]).min() > 55


@pytest.mark.parametrize("others", [0, 40])
def test_a_dish_that_never_sold_is_known_and_zero(others):
    forecast = forecast_demand(snapshot(steady(laksa=others), ["laksa", "crab"]))
    assert forecast.known.all()
    assert forecast.mean[:, 1].max() == 0
    assert forecast.quantiles([0.95])[..., 1].max() == 0


def test_what_sells_by_weight_is_not_rounded_to_whole_portions():
    sales = {when: sold | {"caviar": sold["caviar"] / 100} for when, sold in trading(laksa=40, caviar=40).items()}
    low, high = forecast_demand(snapshot(sales)).quantiles([0.1, 0.9])[:, 3, 1]
    assert 0.25 < low < 0.4 < high < 0.55


def test_a_standing_order_gets_a_narrow_band():
    low, high = forecast_demand(snapshot(steady(rolls=100))).quantiles([0.05, 0.95])
    assert 88 < low.min() <= high.max() < 112  # Poisson counts would span 84 to 117


def test_one_freak_day_is_not_a_change_of_level():
    sales = trading(laksa=60, satay=30) | trading(1, seed=1, laksa=150, satay=75)
    assert means(sales).mean(axis=0) == pytest.approx([60, 30], rel=0.15)
