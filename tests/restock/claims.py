"""What Today, the card, Stock, the API and the tools claim at one moment, held against the ledger and each other.

The expected answers are worked out here from the ledger's lots, the order lines and the run's expected use, without the
modules that the pages use. To add a check, write a function of a `Look` and put it in `CHECKS`.
"""

import re
from collections import Counter, defaultdict
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from types import SimpleNamespace

from django.test import Client

from engine.wording import between
from planning.branches.models import DAY, Purpose
from planning.branches.tokens import create_token
from planning.branches.wording import money, short_day
from planning.ledger.stock import stock_of
from planning.ledger.trade import Trade
from planning.orders.models import COMMITTED, UNSENT, OrderLine
from planning.plans.real_use import real_use_of
from planning.plans.selectors import confirmation_of
from restock.api_schemas import DeliveryReading
from restock.tools.contract import Caller
from restock.tools.registry import call
from tests.restock.web.plans.phone import Phone, text

SOON = 3 * DAY
# The run's figures are rounded, so a smaller shortage than this proves nothing either way.
CRUMB = Decimal("0.02")
LABELS = {"awaiting_approval": "Awaiting approval", "outlook": "Can wait", "approved": "Approved, not sent"}


class Reader:
    """The manager, with a phone and a script's token."""

    def __init__(self, kitchen):
        self.kitchen, self.phone = kitchen, Phone(Client(), kitchen.manager)
        _, secret = create_token(actor=kitchen.owner, name="Script", purpose=Purpose.SCRIPT, branches=[kitchen.branch])
        self._script = Client(headers={"Authorization": f"Bearer {secret}"})

    def api(self, path):
        return self._script.get(f"/api/v1/branches/{self.kitchen.branch.pk}/{path}").json()

    def tool(self, name, **arguments):
        caller = Caller(self.kitchen.manager, branch_on_screen=self.kitchen.branch)
        return call(caller, name, arguments).model_dump(mode="json")


class Look:
    """All that is said at one moment, beside the books."""

    def __init__(self, reader):
        kitchen, phone = reader.kitchen, reader.phone
        self.branch, self.version = kitchen.branch, kitchen.version
        self.now, self.day = self.branch.now(), self.branch.today()

        card = phone.open("/plan/")
        self.today, self.card, self.stock_page = phone.open("/").text, card.text, phone.open("/stock/").text
        self.outlook = phone.unfold(card, "outlook").text if 'id="outlook"' in card.text else ""
        self.plan, self.stock = reader.api("plan"), {row["ingredient"]: row for row in reader.api("stock")}
        self.previous = reader.api(f"plan/versions/{self.version.number - 1}") if self.version.number > 1 else None
        self.tool_plan, self.business = reader.tool("get_plan", limit=20), reader.tool("get_business_snapshot")
        self.tool_stock = {row["ingredient"]: row for row in reader.tool("list_stock", limit=20)["items"]}

        self.ledger = {held.ingredient.name: held for held in stock_of(self.branch).values()}
        self.garnishes = {name for name, held in self.ledger.items() if held.ingredient.garnish}
        self.run = confirmation_of(self.version).basis
        self.unsent = list(self.branch.orders.filter(status__in=UNSENT))
        lines = OrderLine.objects.filter(order__branch=self.branch, order__status__in=COMMITTED, packs_to_come__gt=0)
        self.open_lines = list(lines.select_related("ingredient", "order__supplier").order_by("due"))
        self._real_use = real_use_of(self.branch, stock_of(self.branch))
        self.short = {name: self._short_days(name) for name in self.ledger}

    def money(self, value):
        return money(Decimal(value), self.branch.currency)

    def arrivals(self, name):
        by_day = defaultdict(Decimal)
        for line in self.open_lines:
            if line.ingredient.name == name:
                by_day[line.due] += line.packs_to_come * line.pack_size
        return dict(by_day)

    def deliveries(self, *states):
        return [due for due in self.plan["deliveries"] if due["state"] in states]

    def _short_days(self, name):
        """What each day lacks with the likely stock and the sent orders alone, using the oldest lot first."""
        held = self.ledger[name]
        life = (held.ingredient.shelf_life_days - 1) * DAY
        lots = [[lot.use_by, self.day, lot.quantity] for lot in held.lots if lot.use_by >= self.day]
        gone = use.doubt.unrecorded if (use := self._real_use.get(held.ingredient.pk)) else 0
        for lot in lots:
            lot[2], gone = lot[2] - min(gone, lot[2]), gone - min(gone, lot[2])
        lots += [[day + life, day, quantity] for day, quantity in self.arrivals(name).items() if day >= self.day]
        short = {}
        for row in self.run.result.candidate.explanation.stock.get(str(held.ingredient.pk), ()):
            wanted = row.need * self._still_to_serve() if row.day == self.day else row.need * (row.day > self.day)
            for lot in sorted(lots):
                taken = min(wanted, lot[2]) if lot[1] <= row.day <= lot[0] else 0
                wanted, lot[2] = wanted - taken, lot[2] - taken
            if wanted:
                short[row.day] = wanted
        return short

    def _still_to_serve(self):
        """Of what the run expected for today. Lunch may have been rung up since."""
        trading = Trade.load(self.branch, since=self.day).on(self.day)
        rung_up = [at for at, _ in trading.part_days if at > self.run.started_at]
        return 1 - trading.share_served(rung_up[-1]) if rung_up else 1


@lru_cache(maxsize=256)
def words(markup):
    return text(SimpleNamespace(text=markup.replace("><", "> <")))


def section(page, label):
    return "".join(re.findall(rf'<section[^>]*aria-label="{re.escape(label)}".*?</section>', page, re.DOTALL))


def rows(markup):
    return re.findall(r"<li\b.*?</li>", markup, re.DOTALL)


def heading(row):
    return words(re.search(r"<strong>.*?</strong>", row, re.DOTALL)[0])


def names_in(listing):
    return [name for name in re.split(r", | and ", listing) if not name.endswith(" others")]


def written(quantity, unit):
    if unit == "each":
        return str(quantity.quantize(1, ROUND_HALF_UP)) if quantity >= 0.5 or not quantity else "under 1"
    return f"{quantity.quantize(Decimal('0.001')).normalize():f} {unit}"


def day_of(iso):
    return iso and date.fromisoformat(iso)


def stock_is_the_ledgers(look):
    shown = {heading(row): words(row) for row in rows(look.stock_page) if "data-name" in row}
    for name, held in look.ledger.items():
        assert Decimal(look.stock[name]["quantity"]) == Decimal(look.tool_stock[name]["quantity"]) == held.quantity, (
            name
        )
        assert held.quantity < 0.1 or f" {written(held.quantity, held.ingredient.unit)}" in shown[name], shown[name]


def each_order_is_under_its_own_day(look):
    for row in (row for row in rows(look.stock_page) if "data-name" in row):
        name = heading(row)
        arrivals, unit = look.arrivals(name), look.ledger[name].ingredient.unit
        expected = [f"{written(n, unit)} {'late' if day < look.day else short_day(day)}" for day, n in arrivals.items()]
        if later := sum(list(arrivals.values())[2:]):
            expected[2:] = [f"{written(later, unit)} later"]
        assert [words(part) for part in re.findall(r'<small><span class="qty committed".*?</small>', row)] == expected
        read = Counter()
        for due in look.stock[name]["due"]:
            read[day_of(due["day"])] += Decimal(due["quantity"])
        assert (dict(read), Decimal(look.stock[name]["on_order"])) == (arrivals, sum(arrivals.values())), name


def an_item_runs_short_on_one_day(look):
    shown = {heading(row): words(row) for row in rows(look.stock_page) if "data-name" in row}
    for name, short in look.short.items():
        day = day_of(look.stock[name]["runs_short_on"])
        certainly = min((day for day, lacking in short.items() if lacking > CRUMB), default=date.max)
        assert (day in short and day <= certainly) if day else certainly == date.max, f"{name}: {day}, not {short}"
        if look.stock[name]["days_of_cover"] is not None:
            assert day_of(look.tool_stock[name]["runs_short_on"]) == day, name
        if day and day <= look.day + SOON and name not in look.garnishes:
            assert f"Runs short {'today' if day == look.day else 'on ' + short_day(day)}" in shown[name]
        else:
            assert "Runs short" not in shown[name], shown[name]


def what_saves_an_item_can_still_be_ordered(look):
    for name, item in look.stock.items():
        if refill := item["saved_by"]:
            unsent = look.deliveries("awaiting_approval", "outlook", "approved")
            [due] = [
                due for due in unsent if (due["supplier"], due["arrives"]) == (refill["supplier"], refill["arrives"])
            ]
            assert name in [line["ingredient"] for line in due["lines"]]
            assert due["arrives"] <= item["runs_short_on"]
            assert datetime.fromisoformat(due["order_by"]) >= look.now


def today_names_what_runs_out_and_nothing_else(look):
    soon = {name: day for name, item in look.stock.items() if (day := day_of(item["runs_short_on"]))}
    soon = {name: day for name, day in soon.items() if day <= look.day + SOON and name not in look.garnishes}
    listed, named = rows(section(look.today, "Running out")), set()
    for row in (row for row in listed if 'class="nowrap"' in row and "row danger" not in row):
        for name in names_in(heading(row)):
            assert name in soon, f"Today says that {name} runs out"
            assert words(row).endswith("Today" if soon[name] == look.day else short_day(soon[name])), words(row)
            refill = look.stock[name]["saved_by"]
            assert refill["supplier"] in words(row) if refill else "Unless" not in words(row), words(row)
            named.add(name)
    if not re.search(r"\d+ (more|others)\b(?! day)", words("".join(listed))):
        assert soon.keys() <= named | {gap["ingredient"] for gap in look.plan["shortfalls"]}, "Today leaves one out"


def a_gap_is_a_real_shortage(look):
    for gap in look.plan["shortfalls"]:
        name = gap["ingredient"]
        if look.stock[name]["days_of_cover"] is not None:
            assert set(map(day_of, gap["days"])) <= look.short[name].keys(), gap
    alarms = section(look.today, "Running out") + section(look.today, "Needs you now")
    for name in look.garnishes:
        assert name not in alarms + section(look.card, "What runs short"), f"{name} raises an alarm"


def one_amount_awaits_approval(look):
    awaiting = look.deliveries("awaiting_approval")
    total = sum(Decimal(due["total"]) for due in awaiting)
    assert total == Decimal(look.plan["awaiting_approval"]) == Decimal(look.business["plan_awaiting_approval"])
    assert re.findall(r"(\S+) awaits approval(?!\.)", words(look.today)) == [look.money(total)] * bool(awaiting)
    assert re.findall(r"Approve (\$\S+)", words(look.card)) == [look.money(total)] * bool(awaiting)
    assert [heading(row) for row in rows(section(look.today, "The plan"))] == [due["supplier"] for due in awaiting]
    assert f"New-purchase cash {look.money(total + sum(order.total for order in look.unsent))}" in words(look.card)
    if not awaiting:
        assert "before you approve" not in words(section(look.today, "For your review") + look.card)


def a_delivery_has_one_state(look):
    by_tool, by_api = (
        map(DeliveryReading.model_validate, own["deliveries"][:20]) for own in (look.tool_plan, look.plan)
    )
    assert list(by_tool) == list(by_api)
    for due in look.plan["deliveries"]:
        shown = words(section(look.card + look.outlook, f"{due['supplier']} for {short_day(day_of(due['arrives']))}"))
        assert shown.startswith(f"{due['supplier']} {LABELS.get(due['state'], due['state'].capitalize()[:3])}"), shown
        goods = sum(line["packs"] * Decimal(line["pack_price"]) for line in due["lines"])
        assert f"Total {look.money(goods + Decimal(due['fees']))}" in shown
        if due["order_number"]:
            assert due["state"] == look.branch.orders.get(number=due["order_number"]).status
        else:
            assert (due["state"] == "cutoff_passed") == (datetime.fromisoformat(due["order_by"]) < look.now), due
    if look.previous:
        assert Decimal(look.previous["awaiting_approval"]) == 0
        assert "awaiting_approval" not in [due["state"] for due in look.previous["deliveries"]]


def waiting_names_its_fee(look):
    fees = {due.supplier.name: due.supplier.emergency_fee for due in look.version.deliveries.all()}
    for due in look.deliveries("outlook"):
        arrives, fee = day_of(due["arrives"]), fees[due["supplier"]]
        if fee and arrives > look.day:
            shown = words(section(look.outlook, f"{due['supplier']} for {short_day(arrives)}"))
            assert Decimal(due["fee_if_it_waits"]) == fee
            assert f"Can wait to {short_day(arrives - DAY)}" in shown
            for page in (shown, words(look.today), words(look.card)) if arrives == look.day + DAY else (shown,):
                assert f"emergency fee of {look.money(fee)}" in page


def today_lists_each_order_once(look):
    due = {line.order.number for line in look.open_lines if line.due <= look.day}
    lists = "".join(section(look.today, label) for label in ("Orders to send", "Late deliveries", "Deliveries"))
    listed = [int(number) for number in re.findall(r'href="/orders/(\d+)/"', lists)]
    assert sorted(listed) == sorted(due | {order.number for order in look.unsent})
    assert (look.business["deliveries_due"], look.business["orders_to_send"]) == (len(due), len(look.unsent))
    for row in rows(section(look.today, "Late deliveries") + section(look.today, "Deliveries")):
        lines = [line for line in look.open_lines if f'"/orders/{line.order.number}/"' in row]
        first = lines[0].due
        assert ("Due today" if first == look.day else f"Late since {short_day(first)}") in words(row)
        goods = re.findall(r'(?:<small>| · )([^<]*) <span class="nowrap">', row)
        assert len(goods) == len(set(goods)), goods
        assert set(goods) <= {line.ingredient.name for line in lines}


def today_minds_the_ledgers_dates(look):
    for label, first, last in (("Past its date", date.min, look.day - DAY), ("Use first", look.day, look.day + DAY)):
        lots = [name for name, held in look.ledger.items() for lot in held.lots if first <= lot.use_by <= last]
        shown = [heading(row) for row in rows(section(look.today, label)) if "<strong>" in row]
        if last < look.day and len(lots) > 1:
            together = re.findall(r'(?:<small>| · )([^<]*) <span class="nowrap">', section(look.today, label))
            assert Counter(together) == Counter(lots)
        else:
            assert Counter(shown) <= Counter(lots), label
            assert len(shown) == min(len(lots), 6), label


def a_warning_of_spoilage_is_about_an_open_order(look):
    for name, on_order, spoils in spoilage_warnings(look):
        coming = sum(quantity for day, quantity in look.arrivals(name).items() if day >= look.day)
        assert 0 < spoils <= on_order == coming, name


def spoilage_warnings(look):
    warning = r"(\w+) ?: less is needed.*? the ([\d.]+).*? on order, about ([\d.]+)"
    return [(name, Decimal(ordered), Decimal(lost)) for name, ordered, lost in re.findall(warning, words(look.card))]


def a_line_tells_the_ledgers_stock_and_adds_up(look):
    for due in look.deliveries("awaiting_approval", "outlook", "approved"):
        shown = section(look.card + look.outlook, f"{due['supplier']} for {short_day(day_of(due['arrives']))}")
        for line, row in zip(due["lines"], map(words, rows(shown)), strict=True):
            name, why = line["ingredient"], line["why"]
            held = sum(lot.quantity for lot in look.ledger[name].lots if lot.use_by >= look.day)
            said = re.search(r"(under 1|[\d.]+)[a-z ]* in stock", row)
            if likely := look.stock[name]["likely"]:
                assert f"Probably {between(*map(Decimal, likely), line['unit'])} in stock" in row
            else:
                assert abs(Decimal(said[1].removeprefix("under ") if said else 0) - held) <= max(held / 100, 1), row
            coming = [(day, n) for day, n in sorted(look.arrivals(name).items()) if day >= look.day]
            assert ("On order" in row) == bool(coming), row
            for day, quantity in coming[:3]:
                assert re.search(rf"{written(quantity, line['unit'])} ?,? for {short_day(day)}", row), row
            assert why["in_words"] in row
            if why["needed"] is not None:
                parts = Decimal(why["needed"]) + sum(Decimal(extra["quantity"]) for extra in why["extras"])
                assert parts == line["packs"] * Decimal(line["pack_size"]), row
                life = look.ledger[name].ingredient.shelf_life_days * DAY
                assert (day_of(why["lasts_until"]) or look.day) < day_of(due["arrives"]) + life, row


def expected_waste_is_its_items(look):
    assert sum(map(Decimal, look.plan["waste"].values())) == Decimal(look.plan["expected_waste"])
    assert f"Expected waste {look.money(look.plan['expected_waste'])}" in words(look.card)


def eggs_are_whole(look):
    counted = "|".join(name for name, held in look.ledger.items() if held.ingredient.unit == "each")
    for page in (look.today, look.card + look.outlook, look.stock_page):
        assert not re.findall(
            rf"\d\.\d+ (?:of )?(?:{counted})|(?:{counted}) (?:is )?\d+\.\d+", words_without_money(page)
        )
        for row in rows(page):
            if "<strong>" in row and re.fullmatch(counted, heading(row)):
                assert not re.findall(r"\d\.\d", words_without_money(row)), words(row)


def words_without_money(markup):
    return re.sub(r"\$[\d,.]+", "$", words(markup))


CHECKS = [
    stock_is_the_ledgers,
    each_order_is_under_its_own_day,
    an_item_runs_short_on_one_day,
    what_saves_an_item_can_still_be_ordered,
    today_names_what_runs_out_and_nothing_else,
    a_gap_is_a_real_shortage,
    one_amount_awaits_approval,
    a_delivery_has_one_state,
    waiting_names_its_fee,
    today_lists_each_order_once,
    today_minds_the_ledgers_dates,
    a_warning_of_spoilage_is_about_an_open_order,
    a_line_tells_the_ledgers_stock_and_adds_up,
    expected_waste_is_its_items,
    eggs_are_whole,
]
