from playwright.sync_api import expect

from planning.branches.models import User
from planning.demo.restaurant import open_demo
from planning.plans.selectors import last_finished


def test_a_short_rescue_buys_only_the_missing_two_kilos(sign_in, worker):
    branch = open_demo(password="sesame").branch
    manager = User.objects.get(username="manager")
    today, card = sign_in(manager), sign_in(manager)
    today.goto("/")
    today.get_by_role("button", name="Next").click()
    expect(today.get_by_text("Tour · 2 of 4")).to_be_visible()
    with today.expect_response("**/tour/end/"):
        today.get_by_role("button", name="Skip the tour").click()
    today.reload()
    expect(today.locator("#tour")).to_have_count(0)

    today.get_by_role("button", name="Play a short delivery").click()
    expect(today.get_by_text("brought 6 kg of the 10 ordered")).to_be_visible(timeout=60_000)
    card.goto("/plan/")
    expect(card.locator("[data-poll]")).to_have_attribute("hx-trigger", "every 750ms")
    expect(card.get_by_text("The plan still stands").first).to_be_visible()
    stands = last_finished(branch)
    expect(card.get_by_role("button", name="Approve")).to_have_count(0)

    today.get_by_role("button", name="Cut the rescue to 2 kg").click()
    expect(card.get_by_role("button", name="Approve S$11.00")).to_be_visible()
    expect(card.locator(".headline > div", has_text="New-purchase cash")).to_contain_text("S$11.00")
    purchase = card.locator(".delivery:visible", has_text="Emergency fee")
    for words in ("Morning Market", "Vegetables", "2 kg", "S$3.00", "S$4.00"):
        expect(purchase).to_contain_text(words)
    fixed = last_finished(branch)
    assert (stands.outcome, fixed.outcome, fixed.route) == ("KEEP_CURRENT_PLAN", "REVISE_PLAN", "rescue")
    assert stands.route in ("harmless", "rescue")
    assert stands.result.specialist_calls == fixed.result.specialist_calls == 0
