"""The cards' warnings and unknowns, each on figures small enough to work by hand."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from engine.consequences.correction import Correction, stock_correction
from engine.consequences.menu import MenuItem, price_change, putting_back
from engine.consequences.purchase import purchase
from engine.consequences.refund import Bill, refund
from engine.consequences.replanning import plan_effect
from engine.consequences.rota import Rota, Stint, shift_change
from engine.consequences.week import Week
from engine.procurement.calendar import Calendar
from engine.snapshot import WEEKDAYS, Snapshot

MON = date(2026, 3, 2)
LONDON = ZoneInfo("Europe/London")
# Ten portions a day at 10.00 is 700.00 a week.
WEEK = Week(days=[{"stew": Decimal(10)}] * 7, prices={"stew": Decimal(10)})
BILL = Bill("ticket 7", "Two stews.", paid=Decimal(20), refunded=Decimal(0))


def money(value):
    return f"£{value:.2f}"


def stewpot(beef=10, **changes):
    """It uses 2 kg of beef a day. Beef keeps three days, costs 10.00 a kilo and takes two days to come."""
    return Snapshot.model_validate(
        {
            "now": "2026-03-02T10:00",
            "start": MON,
            "days": 5,
            "ingredients": [{"id": "beef", "unit": "kg", "shelf_life_days": 3}],
            "dishes": [{"id": "stew", "price": 10, "recipe": {"beef": "0.2"}}],
            "suppliers": [{"id": "farm", "delivery_days": WEEKDAYS, "lead_days": 2, "cutoff": "15:00"}],
            "offers": [{"id": "kilo", "supplier": "farm", "ingredient": "beef", "pack_size": 1, "pack_price": 10}],
            "lots": [{"ingredient": "beef", "quantity": beef}],
            "demand": {MON + timedelta(days=k): {"stew": 10} for k in range(5)},
            "policy": {"objective": "cash"},
            **changes,
        }
    )


def said(costing):
    return {warning.key.split("/")[0]: (warning.risk, warning.message) for warning in costing.card.warnings}


def shown(costing, key):
    return next(figure.text for figure in costing.card.figures if figure.key == key)


def priced(price, *, cost=Decimal(2), week=WEEK, elasticity="0.8"):
    kitchen = stewpot()
    return price_change(kitchen, week, MenuItem(kitchen.dishes[0], cost), Decimal(price), Decimal(elasticity), money)


def corrected(change, *, beef=10, books=None):
    kitchen = stewpot(beef)
    books = None if beef is None else Decimal(books or beef)
    correction = Correction(kitchen.ingredients[0], Decimal(change), books, Decimal(10), "Counted today.")
    return stock_correction(kitchen, WEEK, correction, money)


def ordered(packs, *, in_days=2, **changes):
    kitchen = stewpot(**changes)
    slot = Calendar(kitchen).terms(kitchen.suppliers[0], MON + timedelta(days=in_days))
    return purchase(kitchen, WEEK, slot, {kitchen.offers[0]: packs}, money)


def at(hour, day=3):
    return datetime(2026, 3, day, hour, tzinfo=LONDON)


def rostered(before, after, others=()):
    return shift_change(WEEK, Rota(others, (at(0, 2), at(0, 9)), [(at(11), at(22))]), before, after, money)


def test_a_price_below_cost_names_both_and_a_price_at_cost_is_not_below_it():
    assert said(priced("1.99"))["below_cost"] == (
        "high",
        "The price is below cost: it sells for £1.99, and its ingredients cost £2.00.",
    )
    assert "below_cost" not in said(priced(2))


def test_a_move_of_over_a_fifth_is_beyond_what_an_elasticity_describes():
    assert said(priced("12.50"))["big_move"][1].startswith("The price moves by 25%.")
    assert "big_move" not in said(priced(12))


def test_sales_never_fall_below_nothing():
    costing = priced(30, elasticity=1)
    assert (shown(costing, "portions"), shown(costing, "weekly_margin")) == ("−70", "−£560.00")


def test_no_elasticity_talks_the_stake_down():
    # At 10/9, the margin of 70 × 8 is the same after a rise of 1.00, which is still 70.00 a week from guests.
    costing = priced(11, elasticity="1.1111111")
    assert (round(costing.card.figures[0].value, 2), costing.card.stake) == (0, 70)


@pytest.mark.parametrize("unknown", [{"cost": None}, {"week": replace(WEEK, days=[None] * 7)}])
def test_a_margin_that_cannot_be_worked_out_is_unknown_and_never_safe(unknown):
    costing = priced(11, **unknown)
    assert (shown(costing, "weekly_margin"), costing.card.stake, costing.card.risk) == ("unknown", None, "high")


def test_a_day_with_missing_sales_counts_as_an_average_one_and_no_tickets_are_not_no_orders():
    week = replace(WEEK, days=[{"stew": Decimal(10)}, {"stew": Decimal(20)}, None])
    assert week.portions("stew") == 45
    assert shown(priced(11, week=week), "orders_touched") == "unknown"


@pytest.mark.parametrize(
    ("amount", "risk"), [("70", "low"), ("70.01", "medium"), ("175", "medium"), ("175.01", "high")]
)
def test_the_risk_grows_at_a_tenth_and_at_a_quarter_of_a_weeks_revenue(amount, risk):
    assert refund(WEEK, replace(BILL, paid=Decimal(500)), Decimal(amount), money).card.risk == risk


def test_a_week_with_no_sales_is_no_yardstick():
    costing = refund(replace(WEEK, days=[]), BILL, Decimal(1), money)
    assert said(costing) == {"size": ("medium", "There are no sales last week to weigh this against.")}


def test_a_refund_above_what_was_paid_counts_the_earlier_ones():
    once = replace(BILL, refunded=Decimal(15))
    assert not said(refund(WEEK, BILL, Decimal(20), money))
    assert said(refund(WEEK, BILL, Decimal(21), money)) == {
        "above_paid": ("high", "£21.00 would go back, which is more than the £20.00 that was paid.")
    }
    assert said(refund(WEEK, once, Decimal(6), money))["above_paid"][1].startswith("With earlier refunds, £21.00")
    assert said(refund(WEEK, once, Decimal(5), money)) == {
        "refunded_before": ("medium", "This ticket has had £15.00 refunded already.")
    }


def test_a_bill_taken_from_the_menu_says_so():
    assert said(refund(WEEK, replace(BILL, estimated=True), Decimal(5), money)).keys() == {"estimated_bill"}


def test_a_correction_that_leaves_less_than_the_lead_time_says_so():
    assert said(corrected(-2, beef=5))["runs_out"][1] == (
        "beef runs out before a new order can arrive: there is cover for 1.5 days, "
        "and the lead time to Wednesday 4 March is 2 days."
    )
    assert not said(corrected(-1, beef=5))


def test_a_correction_is_weighed_against_the_books():
    assert said(corrected(-6)) == {
        "large_correction": ("medium", "That is 60% of what the books hold. A count would be surer.")
    }
    assert said(corrected(-11))["below_zero"] == ("high", "It takes away 11 kg, and the books hold only 10 kg.")


def test_writing_off_what_is_past_its_date_loses_no_portion():
    assert shown(corrected(-3, beef=6, books=9), "portions") == "0"


def test_stock_that_is_found_first_makes_up_a_deficit():
    assert shown(corrected(3, beef=0, books=-1), "portions") == "+10"


def test_uncounted_stock_has_unknown_cover():
    costing = corrected(-1, beef=None)
    assert [shown(costing, key) for key in ("stock", "days_of_cover", "portions")] == ["unknown"] * 3
    assert said(costing) == {"unknown_cover": ("medium", "How long beef lasts is unknown. Count beef.")}


def test_an_order_that_arrives_just_in_time_and_is_all_used_has_no_warning():
    costing = ordered(6, beef=4)
    assert (said(costing), shown(costing, "portions"), shown(costing, "days_of_cover")) == ({}, "+30", "2 days")


def test_an_order_for_more_than_can_be_used_names_the_waste():
    assert said(ordered(10, beef=4))["wasted"][1] == "About 4 kg of the 10 kg of beef would pass its date unused."


def test_an_order_is_held_against_the_budget_and_the_days_planned():
    assert said(ordered(6, beef=4, policy={"budget": 50})) == {
        "over_budget": ("high", "It costs £60.00, and the budget for a whole plan is £50.00.")
    }
    assert said(ordered(1, in_days=5)).keys() == {"beyond_the_plan"}


def test_a_dish_put_back_brings_its_beef_back_into_the_plan():
    without = stewpot(beef=4, dishes=[], demand={})
    costing = putting_back(without, WEEK, MenuItem(stewpot().dishes[0], Decimal(2)), Decimal(70), money)
    assert costing.whole_card(money).plan.lines == ("beef: 6 kg instead of 0 kg",)


def test_a_change_that_no_plan_survives_says_why():
    effect = plan_effect(stewpot(10), stewpot(1), money)
    assert effect.cash is None
    assert effect.summary.startswith("With this change, no plan could be made. beef runs short on Monday")


def test_cancelling_the_only_lunch_shift_leaves_nobody():
    costing = rostered(Stint("Cook", at(9), at(18), Decimal(20)), None, [Stint("Waiter", at(14), at(22), Decimal(15))])
    assert (shown(costing, "labour_cost"), shown(costing, "cover")) == ("−£180.00", "0")
    assert said(costing)["thin_cover"] == ("high", "It leaves nobody on service from 11:00 to 14:00.")


def test_a_swap_costs_the_difference_in_pay_and_keeps_the_cover():
    shift = Stint("Cook", at(11), at(15), Decimal(20))
    costing = rostered(shift, replace(shift, person="Chef", hourly_cost=Decimal(25)))
    assert (shown(costing, "labour_cost"), shown(costing, "cover"), said(costing)) == ("+£20.00", "1", {})


def test_long_hours_are_named():
    earlier = [Stint("Cook", at(12, day), at(22, day), Decimal(1)) for day in (4, 5, 6, 7)]
    assert said(rostered(None, Stint("Cook", at(11), at(22), Decimal(1)), earlier)) == {
        "long_shift": ("medium", "The shift lasts 11 hours."),
        "long_week": ("medium", "Cook would work 51 hours that week."),
    }


def test_the_night_that_the_clocks_go_forward_is_an_hour_shorter():
    assert Stint("Baker", at(22, 28), at(6, 29), Decimal(10)).hours == 7
