import re
from datetime import datetime, timedelta

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.kitchen import MON, PASSWORD, dec
from tests.larder import Larder

UNTIL_THE_PAGE_IS_KEPT = """async () => {
  const files = performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname);
  const paths = [location.pathname, ...files.filter((path) => path.startsWith("/static/"))];
  const giveUp = performance.now() + 30000;
  for (const path of paths) {
    while (!(await caches.match(path, { ignoreVary: true }))) {
      if (performance.now() > giveUp) throw new Error(`${path} was not kept`);
    }
  }
}"""


def line(page, area, ingredient):
    return page.locator(f'[data-place="{area.pk if area else 0}-{ingredient.pk}"]')


def count(page, area, ingredient, text):
    box = line(page, area, ingredient).get_by_label(ingredient.name)
    box.fill(text)
    box.blur()


def test_a_count_survives_the_walk_in_a_reload_and_a_lapsed_login(sign_in, problems):
    k = Larder()
    page = sign_in(k.staff, has_touch=True)
    phone_time = datetime(2019, 6, 1, 12)
    page.clock.set_system_time(phone_time)
    page.goto("/stock/")
    page.get_by_role("link", name="Count", exact=True).tap()
    status = page.locator("#sheet [role=status]")
    count(page, k.line, k.butter, "400 g")
    expect(status).to_contain_text("1 saved, none waiting")
    page.evaluate(UNTIL_THE_PAGE_IS_KEPT)

    page.context.set_offline(True)
    butter = line(page, k.walk_in, k.butter)
    butter.get_by_label("Butter").tap()
    for number, unit in (("1", "case"), ("3", "block")):
        page.keyboard.type(number)
        butter.get_by_role("button", name=unit).tap()
    expect(butter).to_contain_text("5.75 kg · Waiting on this phone")
    line(page, k.walk_in, k.basil).get_by_label("Basil").fill("0")
    page.reload()
    expect(status).to_contain_text("1 saved, 2 waiting on this phone No signal.")
    expect(butter.get_by_label("Butter")).to_have_value("1 case, 3 block")
    expect(line(page, k.line, k.butter).get_by_label("Butter")).to_have_value("400 g")

    Session.objects.all().delete()
    k.set_clock(MON, "10:20")
    page.clock.set_system_time(phone_time + timedelta(minutes=20))
    page.context.set_offline(False)
    expect(status).to_contain_text("You are signed out. Nothing is lost.")
    status.get_by_role("link", name="Sign in again").tap()
    page.get_by_label("Username").fill(k.staff.username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").tap()
    expect(status).to_contain_text("3 saved, none waiting")
    expect(butter).to_contain_text("6.15 kg in all")

    page.get_by_role("button", name="Finish").tap()
    expect(page.get_by_role("heading", name="2 items counted")).to_be_visible()
    expect(page.locator(".figures")).to_contain_text("S$22.20")
    assert [k.stock(item).quantity for item in (k.basil, k.thyme, k.butter)] == [0, dec("0.2"), dec("6.15")]
    assert abs(k.stock(k.basil).counted_at - k.at(MON, "10:00")) < timedelta(minutes=3)
    problems[:] = [problem for problem in problems if "ERR_INTERNET_DISCONNECTED" not in problem]


def test_what_is_typed_before_the_sheets_script_arrives_is_kept(sign_in):
    k = Larder()
    page = sign_in(k.staff)
    held = []
    page.route("**/js/counting.js", lambda route: held.append(route))
    with page.expect_request("**/js/counting.js"):
        page.goto("/stock/count/", wait_until="commit")
    count(page, k.line, k.butter, "400 g")
    count(page, k.walk_in, k.basil, "0.5")
    held[0].continue_()
    expect(page.locator("#sheet [role=status]")).to_contain_text("2 saved, none waiting")
    expect(line(page, k.walk_in, k.basil).get_by_label("Basil")).to_have_value("0.5")


def test_two_people_settle_a_clash_a_slip_and_an_unknown_unit_on_the_sheet(sign_in):
    k = Larder()
    page = sign_in(k.manager)
    page.goto("/stock/count/")
    basil, thyme, flour = line(page, k.walk_in, k.basil), line(page, k.walk_in, k.thyme), line(page, None, k.flour)

    basil.get_by_label("Basil").focus()
    k.type(k.walk_in, k.basil, "0.3")
    count(page, k.walk_in, k.basil, "200 g")
    expect(basil).to_contain_text(re.compile(r"staff also counted this, at 10:\d\d: “0.3”"))
    basil.get_by_role("button", name="Add both").click()
    expect(basil).to_contain_text("0.5 kg · Saved by manager")

    count(page, k.walk_in, k.thyme, "150")
    expect(thyme).to_contain_text("Is it really 150 kg?")
    thyme.get_by_role("button", name="No, type it again").click()
    page.keyboard.type("150 g\n")
    expect(thyme).to_contain_text("0.15 kg · Saved")

    count(page, None, k.flour, "2 sacks")
    page.get_by_role("link", name="1 question to answer").click()
    expect(basil).to_be_hidden()
    flour.get_by_label("How many").fill("16")
    flour.get_by_role("button", name="Remember it").click()
    expect(flour).to_contain_text("32 kg · Saved")
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_role("heading", name="3 items counted")).to_be_visible()


def test_a_colleague_finishes_while_this_phone_is_in_the_walk_in(sign_in, problems):
    k = Larder()
    page = sign_in(k.manager)
    page.goto("/stock/count/")
    status, butter = page.locator("#sheet [role=status]"), line(page, k.walk_in, k.butter)
    expect(status).to_contain_text("0 saved")
    page.context.set_offline(True)
    count(page, k.walk_in, k.butter, "1 case")
    expect(status).to_contain_text("No signal.")

    k.type(k.walk_in, k.butter, "1 case")
    k.type(k.line, k.butter, "400 g")
    k.finish()
    page.context.set_offline(False)
    expect(butter).to_contain_text(
        re.compile(r"staff also counted this, at 10:\d\d: “1 case”. That has been recorded.")
    )
    assert k.stock(k.butter).quantity == dec("5.4")

    butter.get_by_role("button", name="Add both").click()
    expect(butter).to_contain_text("10.4 kg in all")
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_role("heading", name="1 item counted")).to_be_visible()
    assert k.stock(k.butter).quantity == dec("10.4")
    problems[:] = [problem for problem in problems if "ERR_INTERNET_DISCONNECTED" not in problem]


def test_a_cook_counts_in_spanish_with_no_signal(sign_in, problems):
    k = Larder()
    k.staff.language = "es"
    k.staff.save()
    page = sign_in(k.staff, has_touch=True)
    page.goto("/stock/count/")
    status = page.locator("#sheet [role=status]")
    count(page, k.line, k.butter, "0,4")
    expect(status).to_contain_text("1 guardado, nada en espera")
    page.evaluate(UNTIL_THE_PAGE_IS_KEPT)

    page.context.set_offline(True)
    page.reload()
    butter = line(page, k.walk_in, k.butter)
    butter.get_by_label("Butter").tap()
    for number, unit in (("1,5", "caja"), ("3", "bloque")):
        page.keyboard.type(number)
        butter.get_by_role("button", name=unit).tap()
    expect(butter).to_contain_text("8,25 kg · En espera en este teléfono")
    count(page, k.walk_in, k.basil, "60")
    expect(status).to_contain_text("1 guardado, 2 en espera en este teléfono Sin señal.")

    page.context.set_offline(False)
    basil = line(page, k.walk_in, k.basil)
    expect(basil).to_contain_text("¿De verdad son 60 kg? Sueles tener cerca de 0,6 kg.")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    basil.get_by_role("button", name="No, corregirlo").tap()
    count(page, k.walk_in, k.basil, "0,6")
    expect(status).to_contain_text("2 artículos listos para registrar")
    page.get_by_role("button", name="Terminar").tap()
    expect(page.get_by_role("heading", name="2 artículos contados")).to_be_visible()
    assert [k.stock(item).quantity for item in (k.basil, k.butter)] == [dec("0.6"), dec("8.65")]
    problems[:] = [problem for problem in problems if "ERR_INTERNET_DISCONNECTED" not in problem]
