import re
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from planning.branches.access import role_of
from planning.branches.errors import ConflictError
from planning.branches.models import Role, User
from planning.branches.services import revoke_role
from restock.invitations import accept, find_open
from restock.models import Invitation
from tests.shell import PASSWORD, branch_with_owner, member

SAM = {"username": "sam", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def quay(db, client):
    branch, branch.owner = branch_with_owner()
    client.force_login(branch.owner)
    return branch


@pytest.fixture
def link(quay, client):
    return re.search(r"/join/[\w-]+/", client.post("/invitations/", {"name": "Sam", "role": "manager"}).text)[0]


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def test_sam_joins_with_a_password_of_their_own_and_the_link_then_opens_nothing(quay, link, client):
    assert "/invitations/" in client.get("/admin/branches/membership/").text
    assert link.split("/")[2] not in str([Invitation.objects.values(), list(quay.audit_entries.values())])
    phone = Client()
    assert "Join Quay" in phone.get(link).text
    assert phone.post(link, SAM | {"username": "olive"}).status_code == 422
    assert phone.post(link, SAM).status_code == 302
    assert "Manager at Quay" in phone.get("/more/").text
    assert Client().post(link, SAM | {"username": "tom"}).status_code == 404


def test_of_two_people_who_opened_one_link_only_the_first_joins(link):
    first, second = (find_open(link.split("/")[2]) for _ in range(2))
    accept(invitation=first, user=User(username="sam", password="!"))
    with pytest.raises(ConflictError):
        accept(invitation=second, user=User(username="tom", password="!"))
    assert not User.objects.filter(username="tom").exists()


def test_a_link_lasts_a_week(link):
    for days, status in ((6, 200), (7, 404)):
        with time_machine.travel(timezone.now() + timedelta(days=days, seconds=1)):
            assert Client().get(link).status_code == status


def test_a_withdrawn_link_opens_nothing(link, client):
    address = re.search(r"/invitations/\d+/withdraw/", client.get("/invitations/").text)[0]
    assert [client.post(address).status_code for _ in range(2)] == [302, 409]
    assert Client().get(link).status_code == 404


def test_a_link_dies_with_its_owners_role(quay, link):
    revoke_role(actor=member(quay, Role.OWNER), branch=quay, user=quay.owner)
    assert Client().post(link, SAM).status_code == 404


def test_a_cook_from_another_branch_keeps_their_login_and_an_owner_is_not_demoted(quay, link, client):
    assert client.post(link, {"go": ""}).status_code == 422
    cook = member(branch_with_owner("Hill", quay.owner)[0], Role.STAFF)
    assert signed_in(cook).post(link, {"go": ""}).status_code == 302
    assert (role_of(cook, quay), role_of(quay.owner, quay)) == (Role.MANAGER, Role.OWNER)


def test_only_the_branchs_owners_invite_and_withdraw(quay, link):
    withdraw = f"/invitations/{Invitation.objects.get().pk}/withdraw/"
    manager = signed_in(member(quay, Role.MANAGER))
    assert manager.post("/invitations/", {"name": "Me", "role": "owner"}).status_code == 403
    assert manager.post(withdraw).status_code == 403
    assert signed_in(member(branch_with_owner("Hill", quay.owner)[0], Role.OWNER)).post(withdraw).status_code == 404
