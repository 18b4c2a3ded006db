import re

import pytest
from django.test import Client
from django.urls import reverse

from planning.branches.models import DAY
from planning.branches.tokens import authenticate
from restock.tools import registry
from restock.tools.contract import Caller
from tests.kitchen import MON, Kitchen, StirFry
from tests.outside_agent import token_for


@pytest.fixture
def kitchen(db):
    return StirFry(in_stock=4)


def test_an_owner_sees_a_new_token_once_and_only_for_their_own_branches(client, kitchen):
    uptown = Kitchen("Uptown", owner=kitchen.owner)
    client.force_login(kitchen.person("partner", "owner"))
    asked = {"name": "Sous", "purpose": "agent"}
    assert client.post(reverse("tokens"), asked | {"branches": [uptown.branch.pk]}).status_code == 422

    made = client.post(reverse("tokens"), asked | {"branches": [kitchen.branch.pk]})
    secret = re.search(r"restock_[\w-]+", made.text)[0]
    assert list(authenticate(secret).branches.all()) == [kitchen.branch]
    assert "/mcp" in made.text
    assert "no-store" in made["Cache-Control"]
    listed = client.get(reverse("tokens")).text
    assert "Sous" in listed
    assert secret not in listed


def test_only_an_owner_revokes_a_token_and_its_cards_go_with_it(client, kitchen):
    token, secret = token_for(kitchen)
    asked = {"dish_id": kitchen.stir_fry.pk, "price": 13, "reason": "Costs rose."}
    registry.call(Caller(token.user, token), "propose_price_change", asked)
    client.force_login(kitchen.manager)
    assert client.get(reverse("tokens")).status_code == 403
    assert client.post(reverse("token-revoke", args=[token.pk])).status_code == 403
    assert authenticate(secret)

    client.force_login(kitchen.owner)
    client.post(reverse("token-revoke", args=[token.pk]))
    assert not authenticate(secret)
    assert kitchen.branch.proposals.get().status == "withdrawn"


def test_a_pages_call_needs_its_csrf_token_and_a_json_object(client, kitchen):
    address, forged = reverse("tool", args=["list_menu"]), Client(enforce_csrf_checks=True)
    for visitor in (client, forged):
        visitor.force_login(kitchen.manager)
    assert forged.post(address, {}, "application/json").status_code == 403
    assert client.post(address, {}, "application/json").json()["reply"]["total"] == 1
    assert "not JSON" in client.post(address, "{", "application/json").json()["reply"]["error"]
    assert "a JSON object" in client.post(address, "[1]", "application/json").json()["reply"]["error"]


def test_the_overview_adds_up_only_the_branches_of_its_reader(client, kitchen):
    uptown = Kitchen("Uptown", owner=kitchen.owner)
    yesterday = MON - DAY
    kitchen.sell(yesterday, {kitchen.stir_fry: 10})
    uptown.sell(yesterday, {kitchen.stir_fry: 5})
    client.force_login(kitchen.owner)
    assert all(words in client.get(reverse("branches")).text for words in ("S$180.00", "S$60.00", "Vegetables"))
    client.force_login(kitchen.manager)
    assert "Uptown" not in client.get(reverse("branches")).text


def test_a_restaurant_with_nothing_in_it_can_still_be_read(client, db):
    kitchen = Kitchen()
    client.force_login(kitchen.auditor)
    assert client.get(reverse("console")).status_code == 200
    reply = client.post(reverse("tool", args=["get_business_snapshot"]), {}, "application/json").json()["reply"]
    assert (reply["takings_yesterday"], reply["plan_version"]) == (None, None)
