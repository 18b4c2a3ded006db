from playwright.sync_api import expect

from planning.ledger.verifying import differences
from tests.kitchen import dec
from tests.noodle_bar import NoodleBar

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def test_a_cook_works_through_the_mornings_prep(sign_in):
    k = NoodleBar()
    oil = k.batched("Chilli oil", "L", 30, {k.miso: 0.1}, makes=1)
    k.recipe(k.ramen, {k.broth: 0.4, k.braise: 0.1, oil: 0.01})
    page = sign_in(k.staff)
    page.goto("/")
    prep = page.get_by_role("region", name="Prep")
    assert page.evaluate(OVERFLOW) == 0

    prep.get_by_role("link", name="Count Chilli oil").click()
    page.get_by_label("Chilli oil on hand").fill("2,5")
    page.get_by_role("button", name="Save the count").click()
    expect(page.get_by_role("listitem").filter(has_text="Chilli oil")).to_contain_text("There is enough")
    page.goto("/")
    expect(prep).not_to_contain_text("Chilli oil")

    prep.get_by_role("button", name="Made Broth").click()
    prep.get_by_role("button", name="Undo").click()
    expect(prep).not_to_contain_text("staff made")
    prep.get_by_role("button", name="Made Stock").click()
    expect(prep).to_contain_text("staff made 10 L")
    prep.get_by_role("button", name="Started Braised pork").click()
    expect(prep).to_contain_text("staff started 2 kg, ready on Tue 3 Mar")

    prep.get_by_role("link", name="Broth").click()
    expect(page.get_by_role("heading", name="To make 8 L")).to_be_visible()
    page.get_by_label("What it came to").fill("8,2")
    page.get_by_role("button", name="Add to stock").click()
    page.get_by_role("listitem").filter(has_text="staff made 8.2 L").get_by_role("link", name="Label").click()
    expect(page.locator(".prep-label")).to_contain_text("Tue 3 Mar 2026")

    assert k.holds(oil, k.bone_stock, k.broth, k.belly) == [dec(2.5), 2, dec(8.2), 9]
    assert not list(differences(k.branch))
