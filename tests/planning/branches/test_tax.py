import pytest

from planning.branches.errors import NotAllowedError, RefusedError
from planning.branches.services import edit_branch
from planning.branches.tax import cost_to_kitchen, net_of_tax
from tests.kitchen import Kitchen, dec

pytestmark = pytest.mark.django_db


def test_until_an_owner_says_otherwise_tax_changes_no_figure():
    branch = Kitchen().branch
    assert cost_to_kitchen(branch, dec(100), dec(20)) == 100
    assert net_of_tax(branch, dec("12.50"), dec(20)) == dec("12.50")


def test_tax_that_is_not_reclaimed_is_a_cost():
    assert cost_to_kitchen(Kitchen(reclaims_tax=False).branch, dec(100), dec(20)) == 120


def test_tax_comes_off_a_menu_price_at_the_usual_rate_or_the_dishs_own():
    k = Kitchen(prices_include_tax=True, sales_tax_percent=dec(20))
    bread = k.ingredient("Bread")
    toastie, loaf = k.dish("Toastie", {bread: 0.1}, "12.50"), k.dish("Loaf", {bread: 1}, 4, tax_percent=dec(0))
    assert (toastie.net_price(k.branch), loaf.net_price(k.branch)) == (dec("10.42"), 4)
    assert toastie.net_price(k.branch, dec(600)) == 6250


def test_only_an_owner_says_that_prices_include_tax_and_must_give_the_rate():
    k = Kitchen()
    with pytest.raises(NotAllowedError):
        edit_branch(**k.as_manager, reclaims_tax=False)
    with pytest.raises(RefusedError, match="Give the rate"):
        edit_branch(actor=k.owner, branch=k.branch, prices_include_tax=True)
