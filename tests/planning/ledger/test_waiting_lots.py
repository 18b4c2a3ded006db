"""Lots that are in the kitchen but cannot be used yet."""

import json
from decimal import Decimal

import pytest

from engine.triggers import Trigger
from planning.branches.revisions import locked
from planning.ledger.checkpoints import keep_checkpoints, latest_position
from planning.ledger.journal import Draft, Item, append
from planning.ledger.models import FactKind
from planning.ledger.verifying import differences
from planning.plans.freezing import freeze
from tests.kitchen import MON, SAT, SUN, TUE, WED, StirFry, key

pytestmark = pytest.mark.django_db


@pytest.fixture
def kitchen():
    kitchen = StirFry()
    kitchen.braise = kitchen.ingredient("Braise", shelf_life_days=5)
    kitchen.count({kitchen.braise: 2})
    with locked(kitchen.branch):
        draft = Draft(kind=FactKind.BATCH, key=key(), items=[Item(kitchen.braise, Decimal(10), ready_on=TUE)])
        append(kitchen.branch, [draft], actor=kitchen.owner, trigger=Trigger.CORRECTION, summary="Started a braise")
    return kitchen


def lots(kitchen):
    return [(lot.quantity, lot.ready_on, lot.use_by) for lot in kitchen.stock(kitchen.braise).lots]


def planned(kitchen):
    own = (lot for lot in freeze(kitchen.branch).lots if lot.ingredient == str(kitchen.braise.pk))
    return [(lot.quantity, lot.usable_from) for lot in own]


def test_an_overnight_braise_keeps_from_the_day_it_is_ready_and_is_planned_from_then(kitchen):
    assert lots(kitchen) == [(2, None, WED), (10, TUE, SAT)]
    assert planned(kitchen) == [(2, None), (10, TUE)]
    kitchen.sell(MON, {kitchen.stir_fry: 0})
    kitchen.set_clock(TUE, "08:00")
    assert planned(kitchen) == [(2, None), (10, None)]


def test_a_count_leaves_what_is_still_cooking_as_it_is(kitchen):
    kitchen.count({kitchen.braise: 11})
    assert lots(kitchen) == [(1, None, WED), (10, TUE, SAT)]


def test_a_checkpoint_keeps_the_day_and_one_from_before_such_days_still_loads(kitchen):
    kitchen.set_clock(SUN, "08:00")
    keep_checkpoints(kitchen.branch)
    assert lots(kitchen)[-1] == (10, TUE, SAT)
    assert list(differences(kitchen.branch)) == []

    for checkpoint in kitchen.branch.checkpoints.all():
        position = json.loads(checkpoint.position)
        for lot in position["books"][str(kitchen.braise.pk)]["inventory"]["lots"]:
            del lot["ready_on"], lot["state"], lot["days_left"]
        checkpoint.position = json.dumps(position)
        checkpoint.save()
    assert latest_position(kitchen.branch).books[kitchen.braise.pk].inventory.total == 12
