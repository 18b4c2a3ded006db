from playwright.sync_api import expect

from tests.kitchen import StirFry

UNTIL_THE_SHEET_IS_KEPT = """async () => {
  const paths = [location.pathname, ...[...document.styleSheets].map(({ href }) => href)];
  const kept = () => Promise.all(paths.map((path) => caches.match(path, { ignoreVary: true })));
  while (!(await kept()).every(Boolean)) await new Promise((resolve) => setTimeout(resolve, 50));
}"""


def test_chromium_can_install_it_and_it_starts_on_today(sign_in, site):
    page = sign_in(StirFry().staff)
    page.goto("/stock/")
    tools = page.context.new_cdp_session(page)

    manifest = tools.send("Page.getAppManifest")
    errors = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]

    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], f"{site}/")
    # Every window that Playwright opens is a private one.
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    for url in (*(icon["url"] for icon in manifest["manifest"]["icons"]), "/static/icons/apple-touch.png"):
        assert page.request.get(url).headers["content-type"] == "image/png"


def test_with_no_signal_it_says_so_and_the_count_sheet_still_opens(sign_in, problems):
    page = sign_in(StirFry().staff)
    page.goto("/")
    page.evaluate("navigator.serviceWorker.ready")
    page.goto("/stock/count/")
    page.evaluate(UNTIL_THE_SHEET_IS_KEPT)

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
