"""Takes the manual's pictures from a fresh demo: `.venv/bin/python -m docs.take_pictures`. It needs chromium."""

import re
import shutil
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import Locator, Page, sync_playwright

from tests.servers import Installation

IMAGES = Path(__file__).with_name("images")
PHONE = {"width": 390, "height": 780}
DESK = {"width": 1440, "height": 900}
GAP = 24
BELOW_THE_TOP = "element => scrollBy(0, element.getBoundingClientRect().top - 80)"
# Each picture is some of the screens, side by side.
PICTURES = {
    "day": ("today", "count", "plan", "receiving"),
    "setting-up": ("checklist", "import", "items"),
    "ordering": ("today", "line", "sending"),
    "deliveries": ("orders", "receiving", "delivery"),
    "stock": ("stock", "count", "waste"),
    "sales": ("sales", "booking", "forecast"),
    "plan": ("desk",),
}


def take_screens(page: Page) -> dict[str, Image.Image]:
    screens = {}

    def take(name: str, scrolled_to: Locator | None = None) -> None:
        page.wait_for_load_state("networkidle")
        if scrolled_to:
            scrolled_to.evaluate(BELOW_THE_TOP)
        screens[name] = Image.open(BytesIO(page.screenshot(animations="disabled")))

    addresses = {
        "today": "/",
        "checklist": "/start/",
        "import": "/imports/",
        "items": "/menu/items/",
        "stock": "/stock/",
        "forecast": "/forecast/",
        "sales": "/admin/ledger/sales/add/",
        "orders": "/orders/",
        "plan": "/plan/",
    }
    for name, address in addresses.items():
        page.goto(address)
        take(name)
    page.set_viewport_size(DESK)
    take("desk")
    page.set_viewport_size(PHONE)

    line = page.locator(".delivery summary").first
    line.click()
    page.locator(".delivery canvas").first.wait_for()
    take("line", line)
    page.get_by_role("button", name="Approve").first.click()
    page.get_by_role("link", name="Send order").first.click()
    take("sending")

    page.goto("/")
    page.get_by_label("Tell ReStock something").fill("party of 40 on Saturday")
    page.get_by_role("button", name="Go", exact=True).click()
    take("booking")

    page.goto("/stock/waste/")
    page.get_by_role("link", name="Vegetables").first.click()
    take("waste")

    page.goto("/stock/count/")
    page.get_by_label("Eggs").fill("1100")
    page.get_by_label("Spice paste").fill("29.5")
    page.get_by_label("Rice").focus()
    page.get_by_text("2 saved").wait_for()
    take("count", page.get_by_role("navigation", name="Storage areas"))

    page.goto("/orders/")
    page.get_by_role("link", name=re.compile("Harbour Fresh.*Confirmed")).first.click()
    page.get_by_role("link", name="Receive").first.click()
    take("receiving")
    receive = page.get_by_role("button", name="Receive all as ordered")
    receive.click()
    page.wait_for_load_state("networkidle")
    if (not_due_yet := page.get_by_label("Yes, that is right")).count():
        not_due_yet.check()
        receive.click()
    take("delivery")
    return screens


def save_side_by_side(screens: list[Image.Image], path: Path) -> None:
    framed = [ImageOps.expand(screen.convert("RGB"), 1, "silver") for screen in screens]
    width, height = framed[0].size
    picture = Image.new("RGB", (len(framed) * (width + GAP) - GAP, height), "white")
    for index, screen in enumerate(framed):
        picture.paste(screen, (index * (width + GAP), 0))
    picture.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as data, Installation(data) as installation, sync_playwright() as playwright:
        demo = installation.serve("--full", verb="demo", seconds=600)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=demo.url, viewport=PHONE)
        page.goto("/login/")
        page.get_by_label("Username").fill("manager")
        page.get_by_label("Password").fill(demo.expect(r"Password: (\S+)")[1])
        page.get_by_role("button", name="Sign in").click()
        with page.expect_response("**/tour/end/"):
            page.get_by_role("button", name="Skip the tour").click()
        screens = take_screens(page)
    for name, shown in PICTURES.items():
        save_side_by_side([screens[screen] for screen in shown], IMAGES / f"{name}.png")


if __name__ == "__main__":
    main()
