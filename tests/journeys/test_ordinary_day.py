"""One manager does a whole day alone, on a phone. The browser counts the taps, with those on a field to type in."""

from datetime import time

import pytest
from playwright.sync_api import expect

from planning.branches.models import DAY
from planning.ledger.models import FactKind
from planning.ledger.services.freezer import freeze_stock
from planning.plans.selectors import waiting_changes
from tests.heavy_handed_kitchen import PRICES, HeavyHanded
from tests.kitchen import dec, key

MOST_TAPS = 25


@pytest.fixture
def grill(site, settings):
    """At 10:00, with five dishes, three preps, squid in the freezer and two vans due."""
    settings.MAIL_CONFIGURED = True
    k = HeavyHanded(PRICES)
    k.trade(4)
    k.trade(5, count_every=0)
    buns, squid, oil = (
        k.ingredient(name, shelf_life_days=days) for name, days in (("Buns", 1), ("Squid", 2), ("Oil", 90))
    )
    k.edit(squid, frozen_life_days=90, thaw_days=1)
    sauces = [k.prep(name, {oil: 1}, makes=2, stocked=True) for name in ("Aioli", "Chilli jam", "Pesto")]
    k.dish("Squid roll", {buns: 0.1, squid: 0.1, **dict.fromkeys(sauces, 0.05)}, expected_daily=20)
    k.count({buns: 0, squid: 42, oil: 60, **dict.fromkeys(sauces, 0)})
    freeze_stock(**k.as_staff, ingredient=squid, quantity=dec(40), key=key())
    k.arrange(k.offer(k.supplier("Bakery", lead_days=1, cutoff=time(16)), buns, 1, 3), 3, k.day)
    k.arrange(k.offers["Peppers"], 12, k.day)
    k.plan_for_three_days()
    return k


def test_an_ordinary_day_takes_few_taps(grill, sign_in, worker, mailoutbox):
    page, taps, began = sign_in(grill.manager, has_touch=True), [], grill.branch.facts.latest("pk").pk
    page.expose_function("noteTap", lambda: taps.append(1))
    page.add_init_script("addEventListener('pointerdown', () => noteTap(), true)")

    def tap_each(button, times):
        buttons = page.get_by_role("button", name=button)
        for left in range(times, 0, -1):
            expect(buttons).to_have_count(left)
            buttons.first.tap()
        expect(buttons).to_have_count(0)

    def type_in(boxes, figures):
        expect(boxes).to_have_count(len(figures))
        for box, figure in zip(boxes.all(), figures, strict=True):
            box.tap()
            page.keyboard.type(figure)

    def until_the_plan_is_checked():
        while waiting_changes(grill.branch).exists():
            page.wait_for_timeout(100)
        page.reload()

    page.goto("/")
    expect(page.get_by_role("link", name="Approve the Butcher order by 15:00")).to_be_in_viewport(ratio=1)
    tap_each("It all came", 2)
    tap_each("Made", 3)

    until_the_plan_is_checked()
    type_in(page.get_by_role("region", name="Worth counting").get_by_role("textbox"), ("9", "9.5", "10"))
    page.get_by_role("button", name="Save and update the plan").tap()
    page.get_by_role("button", name="Approve S$").tap()
    page.get_by_role("button", name="E-mail the order to Butcher").tap()
    tap_each("Send by e-mail", 1)

    page.get_by_role("link", name="Waste", exact=True).tap()
    page.get_by_role("link", name="Peppers").first.tap()
    page.get_by_text("0.5 kg", exact=True).tap()
    page.get_by_role("button", name="Dropped or spilt").tap()
    expect(page.get_by_text("Thrown away:")).to_be_visible()
    grill.set_clock(grill.day, "22:15")
    page.get_by_role("link", name="Today", exact=True).tap()

    tap_each("Taken out", 1)
    type_in(page.get_by_role("region", name="Close the day").get_by_role("textbox"), ("50", "48", "51", "49", "20"))
    tap_each("Save the sales", 1)

    done = grill.branch.facts.filter(pk__gt=began).values_list("kind", flat=True)
    kinds = FactKind.RECEIPT, FactKind.BATCH, FactKind.COUNT, FactKind.WASTE, FactKind.THAW, FactKind.SALES
    assert [list(done).count(kind) for kind in kinds] == [2, 3, 1, 1, 1, 1]
    assert grill.branch.orders.filter(arrives=grill.day + DAY, status="sent").count() == 2
    assert sum(bool(mail.attachments) for mail in mailoutbox) == 2
    assert len(taps) <= MOST_TAPS
