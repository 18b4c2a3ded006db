"""The plan card in a browser, through the real worker."""

from django.urls import reverse
from playwright.sync_api import expect

from planning.orders.models import Status
from tests.kitchen import StirFry


def test_a_low_count_turns_an_approval_into_a_409_and_a_new_version(transactional_db, sign_in, request):
    kitchen = StirFry(in_stock=6)
    kitchen.plan()
    request.getfixturevalue("worker")
    manager = sign_in(kitchen.manager)
    manager.goto("/plan/")
    old_button = manager.get_by_role("button", name="Approve S$8.00")
    expect(old_button).to_be_in_viewport()

    staff = sign_in(kitchen.staff)
    staff.goto(reverse("admin:ledger_count_add"))
    staff.get_by_label("Vegetables").fill("1")
    staff.get_by_label("Vegetables").press("Enter")

    expect(manager.get_by_text("Version 2 has replaced the one below")).to_be_in_viewport()
    with manager.expect_response("**/approve/") as refused:
        old_button.click()
    assert refused.value.status == 409
    expect(manager.get_by_role("alert").filter(has_text="Nothing was approved")).to_be_visible()
    expect(manager.get_by_text("Vegetables: 4 → 9 × 1 kg")).to_be_visible()
    assert not kitchen.branch.orders.exists()

    manager.get_by_role("button", name="Approve S$18.00").click()
    expect(manager.get_by_role("link", name="Send order 1")).to_be_visible()

    order = kitchen.branch.orders.get()
    assert (order.status, order.total, order.attempts.count()) == (Status.APPROVED, 18, 0)
    assert kitchen.stock(kitchen.veg).quantity == 1
