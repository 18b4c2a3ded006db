import pytest
from django.urls import reverse

from planning.tills import tasks
from planning.tills.models import Account, Connection, PastLocation
from tests.kitchen import MON
from tests.stand_in_tills.kitchen import kitchen, square, till, trade
from tests.stand_in_tills.server import HANG_UP

__all__ = ["kitchen", "square", "till"]


def test_an_owner_mistypes_the_key_tries_again_connects_and_disconnects(client, kitchen, till):
    trade(kitchen, till, days_ago=[1])
    client.force_login(kitchen.owner)
    address = reverse("till-key", args=[till.name])
    assert address in client.get(reverse("till")).text

    wrong = client.post(address, {name: value.replace("first", "wrong") for name, value in till.key.items()})
    assert (wrong.status_code, Account.objects.count()) == (422, 0)
    assert "refused the key" in wrong.text

    choosing = client.post(address, {name: f" {value}\n" for name, value in till.key.items()}, follow=True)
    assert "The Hill" in choosing.text
    connected = client.post(choosing.request["PATH_INFO"], {"location-0": kitchen.branch.pk}, follow=True)
    assert "The menu comes first" in connected.text
    assert "0% so far" in client.get(reverse("today")).text
    assert not any(f"-{till.name}-secret" in page.text for page in (wrong, choosing, connected))

    kitchen.sync()
    assert "<progress" not in client.get(reverse("till")).text
    assert "Connect your till" in client.post(reverse("till-disconnect"), follow=True).text
    assert (Account.objects.count(), Connection.objects.count()) == (0, 0)
    assert kitchen.closing_figures() == till.totals(kitchen.branch)


@pytest.mark.parametrize("pasted", ['"{}"', "“{}”", "Bearer {}", "{}\u200b"])
def test_a_key_is_taken_out_of_what_was_copied_with_it(client, kitchen, square, pasted):
    client.force_login(kitchen.owner)
    client.post(reverse("till-key", args=["square"]), {"token": pasted.format(square.key["token"])})
    assert Account.objects.exists()


@pytest.mark.parametrize("ticked", [False, True])
def test_the_wrong_locations_sales_are_shown_until_they_are_taken_back(client, kitchen, square, ticked):
    for location in square.places:
        square.ring_up(kitchen.at(MON, "09:00"), {"Soup": 1}, location=location)
    kitchen.connect(square)
    kitchen.sync()
    client.force_login(kitchen.owner)
    client.post(reverse("till-disconnect"), {"take_back": "on"} if ticked else {})
    kitchen.connect(square, location=1)
    assert "None yet" in client.get(reverse("till")).text
    kitchen.sync()
    wrong = PastLocation.objects.get()
    if not ticked:
        assert "added together on 1 day" in client.get(reverse("till")).text
        client.post(reverse("till-take-back", args=[wrong.pk]))
    polled = {"HX-Request": "true", "HX-Target": "till-past"}
    assert "with 1 ticket to go" in client.get(reverse("till"), headers=polled).text
    tasks.take_back(wrong.pk)
    assert "The Quay" not in client.get(reverse("till")).text
    assert kitchen.sold() == {MON: {"Soup": 1}}


def test_a_till_that_cannot_be_reached_is_not_blamed_on_the_key(client, kitchen, square):
    client.force_login(kitchen.owner)
    square.meddle = lambda _: HANG_UP
    assert "could not be tested" in client.post(reverse("till-key", args=["square"]), square.key).text


@pytest.mark.parametrize(
    ("who", "trouble", "advice"),
    [("manager", "Square refuses its key", "Open the till"), ("staff", "Sales are not arriving", "Tell a manager")],
)
def test_today_says_that_the_key_is_refused_and_the_sales_unknown(client, kitchen, square, who, trouble, advice):
    square.ring_up(kitchen.at(MON, "09:00"), {"Soup": 1})
    kitchen.connect(square)
    kitchen.sync()
    client.force_login(getattr(kitchen, who))
    assert "till-trouble" not in client.get(reverse("today")).text
    square.expire_key()
    kitchen.set_clock(MON, "10:05")
    kitchen.turn()
    today = client.get(reverse("today")).text
    assert all(words in today for words in (trouble, "are unknown", advice))


def test_a_manager_need_not_wait_an_hour_to_try_a_refused_key_again(client, kitchen, square):
    kitchen.connect(square)
    square.expire_key()
    kitchen.turn()
    assert kitchen.wait() > 3000
    client.force_login(kitchen.manager)
    assert "Ask an owner" in client.post(reverse("till-retry"), follow=True).text
    assert kitchen.wait() <= 0


def test_the_sample_restaurant_takes_no_real_key(client, kitchen, square):
    kitchen.branch.is_demo = True
    kitchen.branch.save()
    client.force_login(kitchen.owner)
    assert "takes no real till" in client.post(reverse("till-key", args=["square"]), square.key).text
    assert not square.requests
