"""Freezing and thawing move a lot's date, and nothing else."""

import random
from contextlib import suppress
from datetime import date

import pytest

from planning.branches.errors import ConflictError, NotAllowedError, RefusedError
from planning.branches.models import DAY
from planning.counting.services import Typed, enter_figures
from planning.counting.sheet import CountSheet
from planning.counting.usual import count_doubts
from planning.ledger.checkpoints import keep_checkpoints
from planning.ledger.journal import Item
from planning.ledger.models import FactKind
from planning.ledger.services.freezer import discard_frozen
from planning.ledger.services.retractions import retract
from planning.ledger.services.stock import record_count
from planning.ledger.services.transfers import receive_transfer, send_transfer
from planning.ledger.verifying import differences
from planning.orders.services.credits import return_goods
from planning.plans.services.merging import merge_items
from planning.reports.valuation import value_stock
from tests.bao_house import BaoHouse
from tests.kitchen import FRI, MON, SAT, SUN, THU, TUE, WED, dec, key

pytestmark = pytest.mark.django_db

MAY_30 = date(2026, 5, 30)


@pytest.fixture
def k():
    return BaoHouse()


def test_four_kilos_are_frozen_on_monday_thawed_on_wednesday_and_eaten_by_friday(k):
    k.freeze(4)
    assert k.lots() == [(6, "fresh", WED), (4, "frozen", MAY_30)]
    for day in (MON, TUE, WED):
        k.serve(day)
    assert k.lots() == [(4, "frozen", MAY_30)]

    k.thaw(4)
    assert k.lots() == [(4, "thawed", SAT)], "it had three days left when it was frozen"
    k.serve(THU)
    keep_checkpoints(k.branch)
    assert k.lots() == [(2, "thawed", SAT)]
    assert list(differences(k.branch)) == []

    k.serve(FRI)
    k.count({k.pork: 0})
    count = k.stock(k.pork).counts[-1]
    assert (count.used, count.wasted, count.corrected, count.variance) == (10, 0, 0, 0)


def test_an_items_own_days_decide_when_it_is_ready_and_how_long_it_then_keeps(k):
    k.edit(k.pork, thaw_days=2, thawed_life_days=1)
    k.freeze(10)
    line = k.thaw(3).stock_lines.get()
    assert (line.ready_on, line.use_by) == (WED, WED)


def test_each_piece_keeps_its_own_cost_and_a_counted_total_stays_counted(k):
    k.deliver(k.edit(k.kilo, pack_price=dec(15)), 4, use_by=THU)
    k.count({k.pork: 14})
    k.freeze(12)
    k.thaw(11)
    k.serve(MON, 0)
    assert (value_stock(k.branch, MON).value_of(), k.stock(k.pork).quantity) == (180, 14)
    assert not k.stock(k.pork).estimated


def test_sales_reach_the_freezer_last_and_a_count_that_finds_it_whole_puts_it_back(k):
    k.freeze(7)
    k.thaw(1)
    k.serve(MON, 50)
    assert k.lots() == [(5, "frozen", MAY_30)]
    k.count({k.pork: 6.5})
    assert k.lots() == [(0.5, "thawed", THU), (6, "frozen", MAY_30)]


@pytest.mark.parametrize(("found", "fresh", "frozen"), [(10, 6, 4), (7, 3, 4), (4, 0, 4), (3, 0, 3), (13, 9, 4)])
def test_a_count_moves_the_fresh_stock_and_the_freezer_only_if_it_must(k, found, fresh, frozen):
    k.freeze(4)
    k.count({k.pork: found})
    assert (k.stock(k.pork).quantity - k.stock(k.pork).frozen, k.stock(k.pork).frozen) == (fresh, frozen)


def test_a_count_by_date_leaves_a_frozen_lot_frozen(k):
    k.freeze(4)
    record_count(**k.as_staff, items=[Item(k.pork, dec(5), WED), Item(k.pork, dec(3), MAY_30)], key=key())
    assert k.lots() == [(5, "fresh", WED), (3, "frozen", MAY_30)]


def test_a_count_that_seems_to_forget_the_freezer_is_queried(k):
    k.freeze(4)
    question = "Is 6 kg all of it? Include the 4 kg in the freezer."
    assert count_doubts(k.branch, [Item(k.pork, dec(6))]) == [f"Pork: {question}"]
    assert count_doubts(k.branch, [Item(k.pork, dec(9))]) == []
    seen = key()
    for confirmed, obstacle in ((False, question), (True, "")):
        typed = Typed(
            key=f"{confirmed}-{seen}",
            area=None,
            ingredient=k.pork.pk,
            text="6",
            confirmed=confirmed,
            replaces=[f"False-{seen}"],
        )
        enter_figures(**k.as_staff, typed=[typed])
        assert [tally.obstacle for tally in CountSheet(k.branch).tallies] == [obstacle]


def test_waste_and_returns_come_from_the_fridge_unless_the_freezer_is_named(k):
    k.freeze(4)
    k.waste(k.pork, 1)
    return_goods(actor=k.staff, line=k.branch.receipts.get().lines.get(), quantity=dec(2), reason="", key=key())
    discard_frozen(**k.as_staff, ingredient=k.pork, quantity=dec(1), key=key())
    assert k.lots() == [(3, "fresh", WED), (3, "frozen", MAY_30)]
    k.count({k.pork: 7})
    assert k.stock(k.pork).frozen == 3


def test_it_arrives_frozen_at_another_branch_and_thaws_there_with_the_life_it_had(k):
    harbour = k.next_door(1)
    k.freeze(9)
    sent = send_transfer(**k.as_staff, destination=harbour.branch, quantities={k.pork: dec(4)}, key=key())
    receive_transfer(actor=harbour.staff, transfer=sent)
    assert (k.lots(), harbour.stock(k.pork).frozen) == ([(6, "frozen", MAY_30)], 3)
    assert k.thaw(3, **harbour.as_staff).stock_lines.get().use_by == THU


def test_it_stays_frozen_when_its_item_is_merged_into_another(k):
    belly = k.ingredient("Pork belly", "g")
    k.count({belly: 0})
    k.freeze(4)
    merge_items(**k.as_manager, duplicate=k.pork, kept=belly)
    assert (k.stock(belly).frozen, k.stock(belly).ingredient.frozen_life_days, k.lots()) == (4000, 90, [])


def test_a_late_entry_that_leaves_less_than_was_frozen_changes_no_total(k):
    k.set_clock(MON, "15:00")
    k.freeze(8)
    k.waste(k.pork, 5, at=k.at(MON, "12:00"))
    assert k.lots() == [(5, "frozen", MAY_30)]


def test_a_second_tap_does_nothing_and_taking_it_back_restores_the_date(k):
    fact = k.freeze(4, key="tap")
    assert k.freeze(4, key="tap") == fact
    with pytest.raises(ConflictError, match="other figures"):
        k.freeze(5, key="tap")
    k.thaw(1)
    retract(**k.as_staff, facts=[fact], note="Wrong tray")
    assert k.lots() == [(10, "fresh", WED)]
    with pytest.raises(ConflictError, match="taken this back"):
        k.freeze(4, key="tap")


def test_without_a_frozen_life_the_cook_must_say_how_long_it_keeps(k):
    k.edit(k.pork, frozen_life_days=None)
    with pytest.raises(RefusedError, match="how many days Pork keeps frozen"):
        k.freeze(4)
    assert k.freeze(4, keeps_days=7).stock_lines.get().use_by == SUN


def test_what_has_been_thawed_is_frozen_again_only_on_purpose(k):
    k.freeze(10)
    k.thaw(2)
    with pytest.raises(RefusedError, match="frozen once already"):
        k.freeze(2)
    k.freeze(2, again=True)
    assert k.stock(k.pork).frozen == 10


@pytest.mark.parametrize("quantity", [0, -1, 10.5, "NaN", "1e30"])
def test_an_amount_that_is_not_there_is_refused(k, quantity):
    for move in (k.freeze, k.thaw):
        with pytest.raises(RefusedError):
            move(quantity)
    assert k.lots() == [(10, "fresh", WED)]


def test_food_past_its_date_is_neither_frozen_nor_thawed_and_an_auditor_moves_none(k):
    with pytest.raises(NotAllowedError):
        k.freeze(1, actor=k.auditor)
    k.freeze(4, keeps_days=1)
    k.set_clock(THU, "09:00")
    for move in (k.freeze, k.thaw):
        with pytest.raises(RefusedError, match="past its date"):
            move(1)


@pytest.mark.parametrize("seed", range(3))
def test_over_an_untidy_week_the_books_equal_a_replay_and_those_of_a_kitchen_with_no_freezer(k, seed):
    rng = random.Random(seed)

    def some():
        return rng.randint(1, 40) / 10

    def take_back():
        moves = list(k.branch.facts.in_force().filter(kind__in=(FactKind.FREEZE, FactKind.THAW)).order_by("id"))
        retract(**k.as_manager, facts=rng.sample(moves, min(len(moves), 1)), note="A slip")

    acts = [
        *[lambda: k.freeze(some(), again=True)] * 3,
        *[lambda: k.thaw(some())] * 2,
        lambda: k.waste(k.pork, some(), at=k.branch.now() - rng.choice([0, 1]) * DAY),
        lambda: k.deliver(k.kilo, rng.randint(2, 8)),
        lambda: k.count({k.pork: 3 * some()}),
        take_back,
    ]
    for day in (MON, TUE, WED, THU, FRI):
        k.set_clock(day, "10:30")
        for act in rng.choices(acts, k=5):
            with suppress(RefusedError):
                act()
        k.serve(day, rng.randint(0, 40))
        keep_checkpoints(k.branch)
        assert list(differences(k.branch)) == []
        assert all(0 <= lot.quantity <= lot.received for lot in k.stock(k.pork).inventory.lots)

    stock, moves = k.stock(k.pork), k.branch.facts.in_force().filter(kind__in=(FactKind.FREEZE, FactKind.THAW))
    assert moves
    retract(**k.as_manager, facts=list(moves), note="As if there were no freezer")
    without = k.stock(k.pork)
    assert (stock.quantity, stock.moved) == (without.quantity, without.moved)
    assert [(c.variance, c.used, c.wasted) for c in stock.counts] == [
        (c.variance, c.used, c.wasted) for c in without.counts
    ]
