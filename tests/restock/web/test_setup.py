import pytest

from planning.branches.models import Branch, Membership, Role, User
from restock.web.setup import setup_link
from tests.shell import PASSWORD, set_up_form

pytestmark = pytest.mark.django_db


def test_whoever_has_the_link_becomes_the_owner_and_the_link_is_then_spent(client):
    assert "set-up link" in client.get("/login/").text
    client.post(setup_link(), set_up_form(closed_weekdays=["mon"]))
    membership = Membership.objects.get()
    assert (membership.role, membership.branch.closed_weekdays) == (Role.OWNER, ["mon"])
    assert membership.user.check_password(PASSWORD)
    assert "Owner at Quay" in client.get("/more/").text

    client.logout()
    client.post(setup_link(), set_up_form(name="Wharf", username="late"))
    assert (User.objects.count(), Branch.objects.count()) == (1, 1)


@pytest.mark.parametrize("token", ["0" * 32, "é"])
def test_a_passer_by_cannot_claim_the_restaurant(client, token):
    assert client.post(f"/setup/{token}/", set_up_form()).status_code == 403
    assert setup_link().split("/")[-2] not in client.get("/more/", follow=True).text
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"password1": "password", "password2": "password"}, "too common"),
        ({"currency": "DEM"}, "not one of the available choices"),
        ({"day_ends_at": "15:00"}, "between closing and opening"),
        ({"opens_at": "noon"}, "valid time"),
    ],
)
def test_a_mistake_is_pointed_out_and_nothing_is_saved(client, mistake, cause):
    assert cause in client.post(setup_link(), set_up_form(**mistake)).text
    assert not User.objects.exists()
    assert not Branch.objects.exists()
