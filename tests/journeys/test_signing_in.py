from playwright.sync_api import expect

from tests.kitchen import StirFry
from tests.shell import PASSWORD


def test_an_owner_invites_a_cook_and_no_page_on_the_way_breaks_the_content_policy(sign_in, open_page):
    desk = sign_in(StirFry().owner, width=1440)
    desk.goto("/api/v1/docs")
    expect(desk.locator(".opblock").first).to_be_visible()
    desk.goto("/admin/catalogue/dish/add/")
    desk.goto("/admin/branches/membership/")
    desk.get_by_role("link", name="Invite someone by link").click()
    desk.get_by_label("Who is it for?").fill("Sam")
    desk.get_by_role("button", name="Make the link").click()

    phone = open_page()
    phone.goto(desk.locator("#link").inner_text())
    phone.get_by_label("Username").fill("sam")
    for box in phone.get_by_label("Password").all():
        box.fill(PASSWORD)
    phone.get_by_role("button", name="Join").click()
    expect(phone.get_by_text("Welcome to Test Kitchen.")).to_be_visible()
