import pytest
from django.test import Client

from tests.kitchen import StirFry
from tests.restock.web.plans.phone import Phone


@pytest.fixture
def kitchen(db):
    return StirFry()


@pytest.fixture
def phone_of():
    return lambda user: Phone(Client(), user)


@pytest.fixture
def phone(kitchen, phone_of):
    return phone_of(kitchen.manager)
