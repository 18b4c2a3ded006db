"""Checking a change against the two-approver amount of every branch that it touches."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from engine.consequences.menu import availability_stake, price_stake
from planning.branches.edits import validate
from planning.branches.models import DAY, Branch
from planning.catalogue.costing import Costs
from planning.catalogue.models import Dish
from planning.house.models import HouseRules
from planning.house.two_approvers import needs_two, require_one_is_enough
from planning.ledger.models import Fact
from planning.proposals import lookups, payloads
from planning.proposals.costing import WEEK, last_sold, menu_item, week_to


def needs_two_at(branch: Branch, payload: payloads.Payload, stake: Decimal | None) -> Branch | None:
    """A branch whose rule asks for two approvers. `stake` is that at `branch`, as the card gives it."""
    if needs_two(branch, stake):
        return branch
    if not isinstance(payload, payloads.PriceChange | payloads.MenuAvailability):
        return None
    dish = lookups.dish_of(payload)
    price, active = (
        (payload.price, dish.active) if isinstance(payload, payloads.PriceChange) else (dish.price, payload.available)
    )
    return next((at for at, worth in _menu_stakes(dish, price, active) if needs_two(at, worth)), None)


def check_dish_edit(dish: Dish, here: Branch) -> None:
    """Before it is saved. Branches share the menu, so it makes no difference at which one the edit is made."""
    stored = Dish.objects.filter(pk=dish.pk).first()
    if not stored:
        return
    today = here.today()
    cut_short = stored.active and _runs_all_week(stored, today) and not _runs_all_week(dish, today)
    active = dish.active and not cut_short
    if (stored.price, stored.active) != (dish.price, active):
        validate(dish)
        for branch, worth in _menu_stakes(stored, dish.price, active):
            require_one_is_enough(branch, worth, f"This change to {stored}")


def _runs_all_week(dish: Dish, today: date) -> bool:
    """Outside its first and last days nothing is bought for it, just as if it were off the menu."""
    return (dish.first_day or today) <= today and today + WEEK <= (dish.last_day or date.max)


def check_correction(correction: Fact, branch: Branch) -> None:
    """Stock added does not cancel stock taken away."""
    costs, lines = Costs.load(), list(correction.stock_lines.all())
    values = [abs(line.quantity) * cost for line in lines if (cost := costs.of_unit(line.ingredient_id)) is not None]
    worth = sum(values, Decimal(0)) if len(values) == len(lines) else None
    instead = "Count the stock instead, or have a manager make the correction under Proposals."
    require_one_is_enough(branch, worth, "This correction", instead)


def _menu_stakes(dish: Dish, price: Decimal, active: bool) -> Iterator[tuple[Branch, Decimal | None]]:
    """Each branch that has the rule, with what rides there on giving the dish this price and place on the menu."""
    for rules in HouseRules.objects.exclude(two_approvers_above=None).select_related("branch").order_by("branch"):
        branch, item = rules.branch, menu_item(rules.branch, dish)
        sold = week_to(branch, branch.today() - DAY).portions(str(dish.pk))
        if active and not dish.active:
            sold = last_sold(branch, dish) or sold
        if sold == 0:
            continue
        if price != dish.price:
            yield branch, price_stake(item, sold, price, rules.elasticity)
        if active != dish.active:
            yield branch, availability_stake(item, sold)
