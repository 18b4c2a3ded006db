from playwright.sync_api import expect

from tests.journeys.conftest import QUIET, chromium
from tests.journeys.test_counting import UNTIL_THE_PAGE_IS_KEPT
from tests.kitchen import StirFry


def test_chromium_can_install_it_and_it_starts_on_today(browser, site, tmp_path):
    StirFry()
    # Chromium installs nothing from a private window, which is all that `browser` opens.
    with browser.browser_type.launch_persistent_context(tmp_path, executable_path=chromium(), args=QUIET) as phone:
        page = phone.new_page()
        tools = phone.new_cdp_session(page)

        def obstacles(address):
            page.goto(f"{site}{address}")
            return [error["errorId"] for error in tools.send("Page.getInstallabilityErrors")["installabilityErrors"]]

        assert "no-manifest" in obstacles("/offline/")
        assert obstacles("/login/") == []
        manifest = tools.send("Page.getAppManifest")["manifest"]
        assert manifest["startUrl"] == f"{site}/"
        for url in (*(icon["url"] for icon in manifest["icons"]), f"{site}/static/icons/apple-touch.png"):
            assert page.request.get(url).headers["content-type"] == "image/png"


def test_with_no_signal_it_says_so_and_the_count_sheet_still_opens(sign_in, problems):
    page = sign_in(StirFry().staff)
    page.goto("/")
    page.evaluate("navigator.serviceWorker.ready")
    page.goto("/stock/count/")
    page.evaluate(UNTIL_THE_PAGE_IS_KEPT)

    page.context.set_offline(True)
    page.goto("/")
    expect(page.get_by_role("heading", name="No connection")).to_be_visible()
    page.get_by_role("link", name="Open the count sheet").click()
    expect(page.get_by_role("textbox", name="Vegetables").first).to_be_visible()

    page.goto("/")
    page.context.set_offline(False)
    page.get_by_role("link", name="Try again").click()
    expect(page.get_by_role("heading", name="Today", exact=True)).to_be_visible()
    problems[:] = [problem for problem in problems if "ERR_" not in problem and "htmx:" not in problem]
