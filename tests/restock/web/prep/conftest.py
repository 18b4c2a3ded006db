import pytest

from tests.noodle_bar import NoodleBar
from tests.restock.web.orders.conftest import Person


@pytest.fixture
def k(db):
    return NoodleBar()


@pytest.fixture
def cook(k):
    return Person(k.staff)


@pytest.fixture
def manager(k):
    return Person(k.manager)
