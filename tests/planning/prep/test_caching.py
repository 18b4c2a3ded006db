"""A live till moves the revision with every ticket, and the list must not be worked out for each."""

import pytest

from engine.triggers import Trigger
from planning.branches.revisions import locked
from planning.ledger.journal import Draft, append
from planning.ledger.models import FactKind
from tests.kitchen import MON, dec, key


@pytest.fixture
def drawn_up(k, django_capture_on_commit_callbacks):
    def drawn_up():
        with django_capture_on_commit_callbacks(execute=True):
            return k.prep_list

    return drawn_up


def ring_up(k, bowls):
    with locked(k.branch):
        ticket = Draft(kind=FactKind.PART_DAY, key=key(), portions={k.ramen: dec(bowls)}, rung_up=True)
        append(k.branch, [ticket], actor=k.staff, trigger=Trigger.SALES, summary="A ticket")


def test_tickets_show_within_ten_minutes_and_a_cooks_entry_at_once(k, drawn_up):
    k.set_clock(MON, "12:00")
    first = drawn_up()
    ring_up(k, 5)
    assert drawn_up().drawn_up == first.drawn_up
    k.set_clock(MON, "12:10")
    assert drawn_up().row_of(k.braise).line.on_hand == dec(1.5)
    k.waste(k.braise, 0.5)
    assert drawn_up().row_of(k.braise).line.on_hand == 1
