"""A batch that nobody recorded must not teach the plan that portions are small."""

import pytest

from planning.ledger.stock import stock_of
from planning.plans.real_use import real_use_of
from tests.kitchen import MON, TUE, WED, Kitchen


@pytest.mark.parametrize(("found", "is_learned_from"), [(1.4, True), (4, False)])
def test_a_count_that_finds_a_whole_batch_teaches_nothing(db, found, is_learned_from):
    kitchen = Kitchen()
    sauce = kitchen.prep("Béchamel", {kitchen.ingredient("Milk", "L"): 1}, makes=3, stocked=True)
    moussaka = kitchen.dish("Moussaka", {sauce: 0.1})
    kitchen.count({sauce: 6})
    for day in (MON, TUE):
        kitchen.set_clock(day, "23:30")
        kitchen.sell(day, {moussaka: 50 if day == MON else 5})
        if day == MON:
            kitchen.set_clock(TUE, "09:00")
            kitchen.count({sauce: found})
    kitchen.set_clock(WED, "09:00")

    learned = real_use_of(kitchen.branch, stock_of(kitchen.branch))[sauce.pk]

    assert (len(learned.evidence), learned.doubt.ratio < 1) == (is_learned_from, is_learned_from)
    assert not learned.set_aside
