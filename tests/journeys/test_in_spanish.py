import re

from playwright.sync_api import expect

from planning.ledger.verifying import differences
from tests.kitchen import MON, PASSWORD, dec
from tests.noodle_bar import NoodleBar
from tests.restock.languages.cantina import Cantina
from tests.restock.languages.marking import english_in, translations_marked

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def test_a_cook_counts_preps_freezes_and_receives_in_spanish(open_page):
    k = NoodleBar()
    names = {k.bones: "Huesos", k.belly: "Panceta", k.bone_stock: "Fondo", k.broth: "Caldo", k.braise: "Cerdo guisado"}
    for item, name in names.items():
        k.edit(item, second_name=name)
    k.edit(k.belly, frozen_life_days=90)
    k.edit(k.bone_bag, pack_name="bag")
    k.arrange(k.belly_slab, 3, MON)

    page, overflows = open_page(has_touch=True), []
    page.on("load", lambda: overflows.append(page.evaluate(OVERFLOW)))
    page.goto("/")
    page.get_by_role("button", name="Español (1.234,5)").tap()
    page.get_by_label("Nombre de usuario").fill("staff")
    page.get_by_label("Contraseña").fill(PASSWORD)
    page.get_by_role("button", name="Entrar").tap()
    tabs = page.get_by_role("navigation", name="Principal")

    tabs.get_by_role("link", name="Existencias").tap()
    page.get_by_role("link", name="Contar", exact=True).tap()
    page.get_by_label("Huesos").tap()
    page.keyboard.type("4")
    page.get_by_role("button", name="bolsa").tap()
    page.keyboard.type("1,5 kilos")
    page.get_by_label("Panceta").fill("11,25")
    page.get_by_label("Miso").fill("4.500 g")
    page.get_by_label("Miso").blur()
    expect(page.get_by_text("¿Es 4500 o 4,500?")).to_be_visible()
    page.get_by_label("Miso").fill("4500 g")
    page.get_by_label("Miso").blur()
    expect(page.get_by_text("3 artículos listos para registrar")).to_be_visible()
    page.get_by_role("button", name="Terminar").tap()
    expect(page.get_by_role("heading", name="3 artículos contados")).to_be_visible()
    assert k.holds(k.bones, k.belly, k.miso) == [dec(17.5), dec(11.25), dec(4.5)]

    tabs.get_by_role("link", name="Hoy").tap()
    page.get_by_role("button", name="Hecho Fondo").tap()
    expect(page.get_by_text("staff hizo 10 L")).to_be_visible()
    page.get_by_role("link", name="Caldo").tap()
    page.get_by_label("Cuánto salió").fill("8,2")
    page.get_by_role("button", name="Sumar a las existencias").tap()
    expect(page.get_by_text("staff hizo 8,2 L")).to_be_visible()

    tabs.get_by_role("link", name="Existencias").tap()
    page.get_by_role("link", name="Congelador").tap()
    page.get_by_role("searchbox").fill("pork")
    page.locator("restock-finder").get_by_role("link", name="Panceta").tap()
    page.get_by_label("Cuánto, en kg").fill("2,5")
    page.get_by_role("button", name="Congelar").tap()
    expect(page.get_by_text("Al congelador: 2,5 kg de Panceta.")).to_be_visible()

    tabs.get_by_role("link", name="Hoy").tap()
    page.get_by_role("link", name="Revisar cada línea").tap()
    page.locator("restock-arrival").get_by_text("Como se pidió").tap()
    page.get_by_label("Paquetes que llegaron").fill("2")
    page.get_by_label("No", exact=True).check()
    page.get_by_role("button", name="Recibir, con 1 diferencia").tap()
    expect(page.get_by_text(re.compile(r"ya está en existencias\. A pagar: 48,00\sS\$"))).to_be_visible()

    assert k.holds(k.bones, k.miso, k.bone_stock, k.broth) == [dec(13.5), dec(3.5), 2, dec(8.2)]
    belly = k.stock(k.belly)
    assert (belly.quantity, [lot.quantity for lot in belly.frozen_lots]) == (dec(17.25), [dec(2.5)])
    assert not list(differences(k.branch))
    assert set(overflows) == {0}
    assert not [entry for entry in k.branch.audit_entries.filter(actor=k.staff) if "Panceta" in entry.summary]


def test_the_pages_scripts_say_no_english_either(sign_in, problems):
    k = Cantina()
    order = k.branch.orders.get(lines__ingredient=k.eggs)
    with translations_marked():
        page = sign_in(k.staff)

        def english():
            return [line for line in page.locator("body").inner_text().splitlines() if english_in(line)]

        page.goto(f"/orders/{k.unsent.number}/")
        expect(page.locator("restock-countdown[data-state]")).to_be_visible()
        assert not english()

        page.goto(f"/orders/{order.number}/receive/")
        page.locator("restock-arrival summary").first.click()
        page.locator("restock-arrival [name$='-packs']").fill("1")
        expect(page.locator("[data-verdict].warning")).to_be_visible()
        assert not english()

        page.goto("/stock/count/")
        boxes = page.locator(".place > input")
        for number, text in enumerate(("2", "99999", "1.500")):
            boxes.nth(number).fill(text)
        boxes.nth(3).focus()
        expect(page.locator(f"[data-place]:has(#{boxes.nth(2).get_attribute('id')}) .callout")).to_be_visible()
        assert not english()

        page.context.set_offline(True)
        boxes.nth(3).fill("1,5")
        boxes.nth(3).blur()
        expect(page.locator("form.sticky.warning")).to_be_visible()
        assert not english()
        page.close()
    problems[:] = [problem for problem in problems if "ERR_INTERNET_DISCONNECTED" not in problem]
