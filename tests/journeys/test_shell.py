import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from restock.web.setup import setup_link
from tests.shell import PASSWORD, branch_with_owner

pytestmark = pytest.mark.urls("tests.shell")


@pytest.fixture
def owner(site):
    return branch_with_owner()[1]


@pytest.fixture
def page(sign_in, owner):
    page = sign_in(owner)
    page.goto("/bench/")
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_signing_in_leads_to_the_page_that_was_asked_for_and_signing_out_leaves_it(open_page, owner):
    page = open_page()
    page.goto("/more/")
    page.get_by_label("Username").fill(owner.username)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_text("Owner at Quay")).to_be_visible()
    press(page, "Sign out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_the_set_up_page_guesses_the_time_zone_and_signs_the_new_owner_in(open_page):
    page = open_page(timezone_id="Europe/Lisbon")
    page.goto(setup_link())
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Lisbon")
    page.get_by_label("Restaurant name").fill("Cais")
    page.get_by_label("Currency").select_option("EUR")
    page.get_by_label("Username").fill("olive")
    for field in page.get_by_label("Password").all():
        field.fill(PASSWORD)
    press(page, "Open the kitchen")
    expect(page.get_by_role("status")).to_contain_text("Cais is set up, and you are its owner.")


def test_answers_arrive_without_a_reload_and_a_refusal_leaves_the_card_alone(page):
    press(page, "save")
    expect(page.get_by_role("status")).to_contain_text("Saved 2 × leeks.")
    press(page, "stale")
    expect(page.locator("#answer")).to_have_text("A fresh card")
    for refusal in ("conflict", "refused", "forbidden"):
        press(page, refusal)
        expect(page.get_by_role("status")).to_contain_text(f"The <b>leeks</b> say {refusal}.")
        press(page, "Dismiss")
    expect(page.locator("#answer")).to_have_text("A fresh card")


def test_a_fault_a_lost_connection_and_a_lapsed_login_are_each_said_aloud(page, problems):
    press(page, "fault")
    expect(page.get_by_role("status")).to_contain_text("Something went wrong")
    assert "500 from /bench/fault/" in problems

    page.context.set_offline(True)
    press(page, "save")
    expect(page.get_by_text("ReStock cannot be reached")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("may not have been saved")
    page.context.set_offline(False)
    for _ in range(2):
        page.get_by_role("button", name="Dismiss").first.click()

    Session.objects.all().delete()
    press(page, "save")
    expect(page.get_by_role("link", name="Sign in again")).to_have_attribute("href", "/login/?next=%2Fbench%2F")
    expect(page.get_by_text("ReStock cannot be reached")).to_be_hidden()
    problems.clear()


def test_a_chart_is_drawn_when_its_line_is_opened_and_again_after_a_refresh(page):
    drawn = "() => document.querySelector('restock-chart').chart?.data.datasets[0].data[0] === 4.5"
    assert not page.evaluate(drawn)
    page.get_by_text("Why").click()
    page.wait_for_function(drawn)
    page.evaluate("document.querySelector('#answer').textContent = 'old'")
    press(page, "refresh")
    expect(page.locator("#answer")).to_be_empty()
    page.wait_for_function(drawn)
    assert page.evaluate("Object.keys(Chart.instances).length") == 1


def test_a_cut_off_counts_down_rightly_on_a_phone_whose_clock_is_wrong(sign_in, owner):
    page = sign_in(owner)
    page.clock.install(time="2001-01-01")
    page.goto("/bench/")
    expect(page.locator("restock-countdown")).to_have_text("in 2 h 05 min")
    page.clock.fast_forward("02:06:00")
    expect(page.locator("restock-countdown")).to_have_text("passed")


def test_switching_branch_in_another_tab_does_not_move_this_tabs_entries(page, owner):
    branch_with_owner("Wharf", owner, "Europe/London")
    other_tab = page.context.new_page()
    other_tab.goto("/bench/")
    other_tab.locator(".switcher summary").click()
    press(other_tab, "Wharf")
    expect(other_tab.locator(".switcher summary")).to_contain_text("Wharf")
    press(other_tab, "where")
    expect(other_tab.locator("#answer")).to_have_text("Wharf in Europe/London")

    press(page, "where")
    expect(page.locator("#answer")).to_have_text("Quay in Asia/Singapore")
    press(page, "plain form")
    expect(page.locator("body")).to_have_text("Quay in Asia/Singapore")
