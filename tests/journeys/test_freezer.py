from playwright.sync_api import expect

from tests.bao_house import BaoHouse
from tests.kitchen import MON, THU, TUE, WED


def test_a_cook_freezes_mondays_surplus_and_pulls_it_on_wednesday_night(sign_in):
    k = BaoHouse()
    k.plan()
    page = sign_in(k.staff)
    page.goto("/")
    save = page.get_by_role("region", name="Save it before it spoils")
    expect(save).to_contain_text("S$48.00")
    save.get_by_role("button", name="Freeze 4 kg").click()
    expect(page.get_by_text("Label it with its new date, Sat 30 May.")).to_be_visible()
    expect(save.get_by_role("button", name="Freeze")).to_have_count(0)

    for day in (MON, TUE, WED):
        k.serve(day)
    page.goto("/")
    pull = page.get_by_role("region", name="Take out of the freezer tonight")
    expect(pull).to_contain_text("About 2 kg will be used on Thu 5 Mar.")
    pull.get_by_role("button", name="Taken out").click()
    expect(pull).to_contain_text("Thawing until Thu 5 Mar")
    pull.get_by_role("button", name="Undo").click()

    page.get_by_role("link", name="Thaw").click()
    page.get_by_label("How much, in kg").fill("2,5")
    page.get_by_role("button", name="Taken out").click()
    expect(page.get_by_text("Nothing needs to come out tonight.")).to_be_visible()
    k.serve(THU)
    assert [lot[:2] for lot in k.lots()] == [(0.5, "thawed"), (1.5, "frozen")]
