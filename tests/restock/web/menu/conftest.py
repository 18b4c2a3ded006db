import pytest

from tests.kitchen import StirFry


@pytest.fixture
def kitchen(db, client):
    """With its manager signed in on `client`."""
    kitchen = StirFry()
    client.force_login(kitchen.manager)
    return kitchen
