"""One till's tickets count once, by whichever ways they come. A second till's add."""

from itertools import permutations

import pytest

from planning.imports.reading.sales import SaleLine
from planning.imports.services.tickets import post_ticket_lines
from tests.built_once import built_once
from tests.kitchen import MON, dec, key
from tests.planning.imports.diner import TICKETS, ConnectedDiner

SOLD = {12: 2, 13: 1, 15: 4, 19: 1}
"""Burgers, by the hour of their ticket."""


@pytest.fixture
@built_once
def diner(db):
    return ConnectedDiner()


def post(diner, prefix, sold=SOLD):
    lines = [SaleLine(diner.at(MON, f"{h}:00"), "Burger", dec(n), ticket=f"{prefix}{h}") for h, n in sold.items()]
    post_ticket_lines(**diner.as_staff, lines=lines, key=key())


def connect(diner, _=""):
    """The till times a ticket when it is paid."""
    diner.send(*(diner.ticket(hour, count, clock=f"{hour}:40") for hour, count in SOLD.items()))


def export(diner, _=""):
    diner.sales(TICKETS + "".join(f"{MON},{hour}:20,{hour},Burger,{n}\n" for hour, n in SOLD.items()), whole_days=True)


def burgers(diner):
    return diner.burgers(MON) or diner.so_far()


@pytest.mark.parametrize("prefix", ["", "P-"])
@pytest.mark.parametrize(
    "ways", list(permutations([post, connect, export])), ids=lambda ways: "-".join(w.__name__ for w in ways)
)
def test_the_same_tickets_count_once_in_any_order(diner, ways, prefix):
    for way in ways:
        way(diner, prefix)
        assert burgers(diner) == 8
    diner.close()
    assert (burgers(diner), sum(quantity for *_, quantity in diner.orders())) == (8, 8)


@pytest.mark.parametrize("prefix", ["", "id-"])
def test_the_connected_tills_edits_and_voids_go_before_what_it_posted(diner, prefix):
    post(diner, prefix)
    connect(diner)
    diner.send(diner.ticket(12, 5, clock="12:40", edit=1), diner.ticket(15, clock="15:40", edit=1))
    assert burgers(diner) == 7


@pytest.mark.parametrize("prefix", ["", "web-"])
def test_another_tills_posts_add_though_one_looks_like_a_ticket(diner, prefix):
    connect(diner)
    post(diner, prefix, {11: 3, 13: 1, 14: 6, 16: 3, 20: 5})
    assert burgers(diner) == 26


def test_what_was_posted_and_is_not_on_the_till_stays(diner):
    post(diner, "P-", SOLD | {21: 7})
    connect(diner)
    assert burgers(diner) == 15


def test_the_posts_count_again_when_all_of_the_tills_tickets_are_taken_back(diner):
    post(diner, "")
    connect(diner)
    diner.send(*(diner.ticket(hour, clock=f"{hour}:40", edit=1) for hour in SOLD))
    assert burgers(diner) == 8
