"""An agent reads, proposes and waits, while a manager in a browser approves one proposal and rejects another."""

import json

import pytest
from playwright.sync_api import expect

from restock.tools import registry
from tests.journeys.conftest import QUIET
from tests.kitchen import StirFry
from tests.outside_agent import connected, next_card, token_for
from tests.servers import PATIENCE_SECONDS, program, wait_until

YES, NO = "Vegetables have gone up.", "Not while the party is booked — ask me on Friday."
BEGIN = """async ([name, input]) => {
    const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
    window.cancelling = new AbortController();
    window.reply = document.modelContext.executeTool(tool, input, { signal: cancelling.signal }).catch(() => null);
}"""
TOOLS = "async () => (await document.modelContext.getTools()).map((tool) => [tool.name, tool.annotations])"


@pytest.fixture
def browser(browser, request):
    """With WebMCP switched on, for the test that is named after it."""
    if "webmcp" not in request.node.name:
        yield browser
        return
    native = browser.browser_type.launch(executable_path=program("chromium"), args=[*QUIET, "--enable-features=WebMCP"])
    yield native
    native.close()


@pytest.fixture
def kitchen(site):
    return StirFry(in_stock=20)


def new_price(kitchen):
    return {"dish_id": kitchen.stir_fry.pk, "price": "13.50", "reason": "The margin has slipped."}


def off_the_menu(kitchen):
    return {"dish_id": kitchen.stir_fry.pk, "available": False, "reason": "<b>Too much</b> work."}


def decide(screen, proposed, button, reason):
    tray = screen.locator("#proposal-tray details").filter(has_text=proposed["reason"])
    tray.locator("> summary").click()
    tray.get_by_label("Your reason").fill(reason)
    tray.get_by_role("button", name=button).click()


def assert_one_was_applied_and_one_refused(kitchen, approved, rejected):
    assert (approved["status"], approved["changed"], approved["manager_reason"]) == ("approved", True, YES)
    assert (rejected["status"], rejected["changed"], rejected["manager_reason"]) == ("rejected", False, NO)
    assert rejected["advice"].startswith("Do not retry")
    kitchen.stir_fry.refresh_from_db()
    assert (str(kitchen.stir_fry.price), kitchen.stir_fry.active) == ("13.50", True)


def assert_the_third_is_withdrawn(kitchen):
    statuses = kitchen.branch.proposals.order_by("id").values_list("status", flat=True)
    wait_until(lambda: list(statuses.all()) == ["approved", "rejected", "withdrawn"], "the withdrawal")


def test_the_official_mcp_client_receives_the_managers_sentences(kitchen, site, sign_in):
    page = sign_in(kitchen.manager)
    page.goto("/stock/")
    with connected(site, token_for(kitchen)[1]) as agent:
        assert agent.call("list_menu")["items"][0]["price"] == "12.00"
        first = agent.begin("propose_price_change", **new_price(kitchen))
        next_card(kitchen.branch)
        assert agent.call("list_menu")["items"][0]["price"] == "12.00"
        assert not first.done()
        decide(page, new_price(kitchen), "Approve", YES)
        approved = first.result(PATIENCE_SECONDS)
        second = agent.begin("propose_menu_availability", **off_the_menu(kitchen))
        decide(page, off_the_menu(kitchen), "Reject", NO)
        assert_one_was_applied_and_one_refused(kitchen, approved, second.result(PATIENCE_SECONDS))


def test_native_webmcp_waits_while_the_manager_looks_at_other_pages(kitchen, site, sign_in):
    page = sign_in(kitchen.manager)
    page.goto("/more/")
    if not page.evaluate("Boolean(document.modelContext?.executeTool)"):
        pytest.skip("This Chromium has no WebMCP.")
    wait_until(lambda: len(page.evaluate(TOOLS)) == len(registry.TOOLS), "the tools")
    hints = dict(page.evaluate(TOOLS))
    assert hints["list_stock"].items() >= {"readOnlyHint": True, "untrustedContentHint": True}.items()
    assert not hints["propose_refund"]["readOnlyHint"]
    screen = page.frame_locator("iframe")

    def begin(name, arguments):
        page.evaluate(BEGIN, [name, arguments])

    def reply():
        return json.loads(page.evaluate("reply"))

    begin("list_menu", {"limit": 0})
    assert "limit: Input should be greater than or equal to 1" in reply()["error"]
    begin("propose_price_change", new_price(kitchen))
    page.get_by_role("link", name="Stock", exact=True).click()
    expect(page).to_have_url(f"{site}/stock/")
    screen.get_by_role("link", name="Orders", exact=True).click()
    expect(page).to_have_title("Orders · ReStock")
    for heading in ("Stock", "More"):
        page.evaluate("history.back()")
        expect(screen.get_by_role("heading", level=1)).to_have_text(heading)
    decide(screen, new_price(kitchen), "Approve", YES)
    approved = reply()

    begin("show_section", {"section": "stock"})
    expect(screen.get_by_role("heading", level=1)).to_have_text("Stock")
    begin("propose_menu_availability", off_the_menu(kitchen))
    decide(screen, off_the_menu(kitchen), "Reject", NO)
    assert_one_was_applied_and_one_refused(kitchen, approved, reply())
    assert len(page.evaluate(TOOLS)) == len(registry.TOOLS)

    begin("propose_price_change", new_price(kitchen) | {"price": 14})
    next_card(kitchen.branch)
    page.evaluate("cancelling.abort()")
    assert_the_third_is_withdrawn(kitchen)

    # A reload starts afresh, and a form is then the first thing to leave the page.
    page.goto("/more/")
    wait_until(lambda: len(page.evaluate(TOOLS)) == len(registry.TOOLS), "the tools")
    begin("list_menu", {})
    assert reply()["items"][0]["price"] == "13.50"
    page.get_by_role("button", name="Sign out").click()
    expect(page).to_have_url(f"{site}/login/")
    begin("list_menu", {})
    assert "signed out" in reply()["error"]


def test_the_console_waits_too_and_goes_on_after_a_look_at_another_page(kitchen, sign_in):
    page = sign_in(kitchen.manager)
    page.goto("/agents/")
    newest = page.locator("#calls > li").first

    def call(tool, arguments, shows):
        page.get_by_label("Tool", exact=True).select_option(tool)
        page.get_by_label("Arguments").fill(json.dumps(arguments))
        page.get_by_role("button", name="Call the tool").click()
        return reply(shows)

    def reply(shows):
        expect(newest.get_by_role("status")).to_have_text(shows)
        return json.loads(newest.locator("pre").inner_text())

    assert call("list_menu", {}, "Done")["items"][0]["price"] == "12.00"
    call("propose_price_change", new_price(kitchen), "Waiting for a manager")
    page.goto("/stock/")
    page.goto("/agents/")
    reply("Waiting for a manager")
    decide(page, new_price(kitchen), "Approve", YES)
    approved = reply("Approved")
    page.reload()
    call("propose_menu_availability", off_the_menu(kitchen), "Waiting for a manager")
    decide(page, off_the_menu(kitchen), "Reject", NO)
    assert_one_was_applied_and_one_refused(kitchen, approved, reply("Rejected"))

    page.reload()
    call("propose_price_change", new_price(kitchen) | {"price": 14}, "Waiting for a manager")
    newest.get_by_role("button", name="Cancel the call").click()
    reply("Withdrawn")
    assert_the_third_is_withdrawn(kitchen)
