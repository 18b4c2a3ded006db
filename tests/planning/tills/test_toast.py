from datetime import timedelta

import pytest

from planning.branches.errors import RefusedError
from planning.imports.till.live_tickets import SoldLine, SoldModifier
from planning.tills.toast import replies
from tests.kitchen import MON, TUE, dec
from tests.stand_in_tills.kitchen import kitchen, toast, trade
from tests.stand_in_tills.toast import error

__all__ = ["kitchen", "toast"]


def chosen(name, quantity=2, *modifiers, **more):
    return {"item": {"guid": name.lower()}, "displayName": name, "quantity": quantity, "modifiers": modifiers, **more}


def lines_of(*selections, check=(), **more):
    times = dict.fromkeys(["openedDate", "modifiedDate"], "2026-03-02T04:00:00.000+0000")
    order = {"guid": "o", **times, "checks": [{"selections": selections, **dict(check)}], **more}
    return replies.Order.model_validate(order).ticket({"no": "NO"}).lines


def test_modifiers_are_counted_for_each_portion_however_they_nest():
    pizza = chosen(
        "Pizza",
        2,
        chosen("Large"),
        chosen("Salad", 2, chosen("Dressing", 4)),
        chosen("Onion", preModifier={"guid": "no"}),
        chosen("NO Olive", preModifier={"guid": "no"}),
        chosen("Left half", 2, chosen("Ham"), selectionType="PORTION"),
        chosen("Anchovy", voided=True),
        chosen("Well done please", selectionType="SPECIAL_REQUEST", item=None),
        preDiscountPrice=dec(31),
    )
    modifiers = (
        SoldModifier("large", "Large"),
        SoldModifier("salad", "Salad"),
        SoldModifier("dressing", "Dressing", 2),
        SoldModifier("onion/no", "NO Onion"),
        SoldModifier("no olive/no", "NO Olive"),
        SoldModifier("ham/Left half", "Left half Ham"),
    )
    assert lines_of(pizza) == (SoldLine("pizza", "Pizza", 2, "", 31, modifiers),)


@pytest.mark.parametrize("flag", ["voided", "deleted", "createdInTestMode", "excessFood"])
def test_an_order_that_is_no_sale_has_no_lines(flag):
    assert lines_of(chosen("Soup"), **{flag: True}) == ()


def test_void_checks_void_lines_and_gift_cards_are_left_out():
    assert lines_of(chosen("Soup"), check={"voided": True}) == lines_of(chosen("Soup"), check={"deleted": True}) == ()
    assert lines_of(chosen("Soup", voided=True), chosen("Card", selectionType="TOAST_CARD_SELL")) == ()


def test_an_order_that_slips_onto_a_page_already_read_is_still_found(kitchen, toast):
    trade(kitchen, toast, days_ago=[5, 6])
    kitchen.connect(toast)
    while not toast.calls_to("ordersBulk"):
        kitchen.turn()
    toast.edit(toast.sales["sale-4"], portions={"Soup": 9})
    kitchen.sync()
    kitchen.set_clock(MON, "10:05")
    kitchen.sync()
    assert kitchen.closing_figures() == toast.totals(kitchen.branch)


def test_old_orders_are_read_once_with_five_seconds_between_calls(kitchen, toast):
    trade(kitchen, toast, days_ago=[5, 6])
    kitchen.connect(toast)
    while not toast.calls_to("ordersBulk"):
        connection = kitchen.turn()
    assert connection.till.history_pause >= timedelta(seconds=5)
    kitchen.sync()
    assert [call.query["page"] for call in toast.calls_to("ordersBulk")] == ["1", "2", "3", "1", "1"]


def test_the_token_is_kept_between_runs_and_replaced_when_it_runs_out(kitchen, toast):
    kitchen.connect(toast)
    for day, clock, logins in ((MON, "10:00", 1), (MON, "22:00", 1), (TUE, "10:30", 2), (TUE, "15:00", 2)):
        kitchen.set_clock(day, clock)
        kitchen.sync()
        assert len(toast.calls_to("login")) == logins
    assert 401 not in [answer.status for _, answer in toast.answers]


def test_a_withdrawn_token_is_replaced_but_never_more_than_twice_an_hour(kitchen, toast):
    kitchen.connect(toast)
    toast.tokens.clear()
    assert not kitchen.turn().problem
    toast.tokens.clear()
    kitchen.turn()
    assert len(toast.calls_to("login")) == 2
    assert kitchen.wait() > 3000
    kitchen.set_clock(MON, "11:05")
    kitchen.sync()
    assert len(toast.calls_to("login")) == 3


def test_a_429_with_only_its_reset_time_is_waited_out(kitchen, toast):
    kitchen.connect(toast)
    toast.meddle = lambda _: error(429, **{"X-Toast-RateLimit-Reset": int(toast.now().timestamp()) + 600})
    kitchen.turn()
    assert 500 < kitchen.wait() <= 600


def test_an_unchanged_menu_is_not_fetched_again(kitchen, toast):
    kitchen.connect(toast)
    for clock in ("10:00", "12:00"):
        kitchen.set_clock(MON, clock)
        kitchen.sync()
    assert (len(toast.calls_to("metadata")), len(toast.calls_to("/v2/menus"))) == (2, 1)


def test_a_wrong_location_is_named_as_the_cause(kitchen, toast):
    toast.key["locations"] = "quay elsewhere"
    with pytest.raises(RefusedError, match="GUID number 2 in the list"):
        kitchen.connect(toast)
