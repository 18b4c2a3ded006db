import pytest

from tests.kitchen import StirFry
from tests.planning.orders.postbox import Postbox


@pytest.fixture
def postbox(settings):
    with Postbox() as server:
        yield server.serve(settings)


@pytest.fixture
def kitchen(db):
    return StirFry()
