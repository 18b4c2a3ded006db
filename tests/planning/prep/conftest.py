import pytest

from tests.noodle_bar import NoodleBar


@pytest.fixture
def k(db):
    return NoodleBar()
