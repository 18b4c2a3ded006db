from datetime import UTC, datetime
from decimal import Decimal

import pytest

from engine.triggers import Trigger
from planning.ledger.books import Books, apply
from planning.ledger.fact_kinds import ASSUMED_BATCH, ASSUMED_USE, DAILY_USAGE, STOCK_EFFECTS, FactKind
from planning.ledger.journal import Draft, Item, append
from planning.ledger.lots import Lots, Part
from planning.ledger.movements import Movement
from tests.kitchen import Kitchen

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


def after(kind: str, quantity: int) -> Books:
    """The books of something that was counted at ten."""
    books = Books(Lots(shelf_life_days=5))
    for own_kind, own_quantity in ((FactKind.COUNT, 10), (kind, quantity)):
        apply(Movement(NOON, 1, own_kind, NOON.date(), 1, [Part(Decimal(own_quantity))]), books)
    return books


def test_every_kind_of_fact_states_its_effect_on_stock():
    assert set(STOCK_EFFECTS) == {*FactKind, DAILY_USAGE, ASSUMED_BATCH, ASSUMED_USE}


@pytest.mark.parametrize(
    ("kind", "quantity", "balance", "tallies"),
    [
        (FactKind.COUNT, 3, 3, {}),
        (FactKind.RECEIPT, 3, 13, {}),
        (FactKind.TRANSFER_IN, 3, 13, {}),
        (FactKind.TRANSFER_OUT, 3, 7, {}),
        (FactKind.RETURN, 3, 7, {}),
        (FactKind.WASTE, 3, 7, {"waste": 3}),
        (FactKind.CORRECTION, 3, 13, {"correction": 3}),
        (FactKind.CORRECTION, -3, 7, {"correction": -3}),
        (FactKind.BATCH, 3, 13, {}),
        (FactKind.BATCH, -3, 7, {"sales": 3}),
        (FactKind.SALES, 12, -2, {"sales": 12}),
        (FactKind.SALES, -3, 13, {"sales": -3}),
        (DAILY_USAGE, 12, 0, {}),
    ],
)
def test_a_line_moves_the_balance_as_its_kind_says(kind, quantity, balance, tallies):
    books = after(kind, quantity)

    assert (books.inventory.total, books.moved) == (balance, tallies)


@pytest.mark.parametrize(("kind", "quantity"), [("no_such_kind", 3), (FactKind.BOOKING, 3), (FactKind.WASTE, -3)])
def test_a_line_that_the_table_does_not_provide_for_is_an_error_and_not_more_stock(kind, quantity):
    with pytest.raises(LookupError, match=f"a line of {quantity} in a “{kind}” fact"):
        after(kind, quantity)


def test_a_line_that_could_not_be_replayed_is_never_saved(db):
    kitchen = Kitchen()
    draft = Draft(kind=FactKind.BOOKING, key="party", items=[Item(kitchen.ingredient("Chicken"), Decimal(3))])

    with pytest.raises(LookupError):
        append(kitchen.branch, [draft], actor=kitchen.manager, trigger=Trigger.PROMOTION, summary="A party")

    assert not kitchen.branch.facts.filter(key="party").exists()
